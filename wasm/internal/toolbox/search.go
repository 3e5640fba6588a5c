package toolbox

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/tool"
)

const (
	maxKeywords       = 20
	defaultNotesFound = 5
	maxNotesFound     = 100
	// blocksSearched is many more than the notes wanted, since one note can hold most of the hits.
	blocksSearched = 200
	excerptRunes   = 80
)

var errTooManyKeywords = diag.Define(diag.Error, "tools.too-many-keywords",
	"Give 1 to {limit} keywords in one call.", "每次请给出 1 到 {limit} 个关键词。")

func searchLimit() tool.Param {
	return tool.Param{Name: "limit", Kind: tool.Count(1, maxNotesFound), Optional: true}
}

// foundNote is a note that a search found, with the start of its first matching block.
type foundNote struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Path    string `json:"path"`
	Excerpt string `json:"excerpt,omitempty"`
}

type keywordNotes struct {
	Keyword string      `json:"keyword"`
	Notes   []foundNote `json:"notes"`
}

func (s *Set) searchNotes(ctx context.Context, args tool.Args) (tool.Result, error) {
	found, err := s.search(ctx, args.List("keywords"), args.Count("limit"), false)
	return tool.Result{Data: found}, err
}

// search takes lists inside one text too, which is how a model batches keywords when its schema has one string.
func (s *Set) search(ctx context.Context, texts []string, limit int, titlesOnly bool) ([]keywordNotes, error) {
	keywords := strings.FieldsFunc(strings.Join(texts, "\n"), func(r rune) bool { return strings.ContainsRune(",，、;；|\n", r) })
	keywords = slices.DeleteFunc(keywords, func(keyword string) bool { return strings.TrimSpace(keyword) == "" })
	if len(keywords) == 0 || len(keywords) > maxKeywords {
		return nil, errTooManyKeywords.New(maxKeywords)
	}
	limit = cmp.Or(limit, defaultNotesFound)
	found, err := s.searchEach(ctx, keywords, limit, titlesOnly)
	// A lone phrase that no note holds may be a list with spaces.
	words := slices.DeleteFunc(strings.Fields(keywords[0]), func(word string) bool { return utf8.RuneCountInString(word) < 2 })
	if err != nil || len(found) > 1 || len(found[0].Notes) > 0 || len(words) < 2 || len(words) > maxKeywords {
		return found, err
	}
	byWord, err := s.searchEach(ctx, words, limit, titlesOnly)
	return append(found, byWord...), err
}

// searchEach leaves out the current note, which holds the keywords because they came from it.
func (s *Set) searchEach(ctx context.Context, keywords []string, limit int, titlesOnly bool) ([]keywordNotes, error) {
	found := make([]keywordNotes, len(keywords))
	var group errgroup.Group
	group.SetLimit(tool.MaxParallel)
	for i, keyword := range keywords {
		group.Go(func() error {
			hits, _, err := s.notes.Search(ctx, keyword, blocksSearched)
			notes := []foundNote{}
			for _, hit := range hits {
				listed := slices.ContainsFunc(notes, func(n foundNote) bool { return n.ID == hit.NoteID })
				if len(notes) < limit && !listed && hit.NoteID != s.place.DocID && (hit.Markdown == "" || !titlesOnly) {
					notes = append(notes, foundNote{hit.NoteID, hit.Title, hit.Path, siyuan.Excerpt(hit.Markdown, excerptRunes)})
				}
			}
			found[i] = keywordNotes{strings.TrimSpace(keyword), notes}
			return err
		})
	}
	return found, group.Wait()
}

// scriptSearch is window.siyuan.api.search, which every script may call.
func scriptSearch() Builtin {
	return Builtin{
		needs: needsNotes, Name: "search", Params: tool.Params{
			{Name: "q", Kind: tool.Texts, Aliases: []string{"query", "keyword"}}, searchLimit(),
			{Name: "type", Kind: tool.OneOf("all", "doc"), Optional: true},
		},
		use: func(s *Set, ctx context.Context, args tool.Args) (tool.Result, error) {
			found, err := s.search(ctx, args.List("q"), args.Count("limit"), args.Text("type") == "doc")
			return tool.Result{Data: interleave(found, cmp.Or(args.Count("limit"), defaultNotesFound))}, err
		},
	}
}

// interleave takes each keyword's best note before any keyword's second.
func interleave(found []keywordNotes, limit int) []foundNote {
	notes := []foundNote{}
	for rank := range limit {
		for _, of := range found {
			if rank < len(of.Notes) && !slices.ContainsFunc(notes, func(n foundNote) bool { return n.ID == of.Notes[rank].ID }) {
				notes = append(notes, of.Notes[rank])
			}
		}
	}
	return notes[:min(len(notes), limit)]
}
