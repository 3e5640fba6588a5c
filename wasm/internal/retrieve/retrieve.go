// Package retrieve finds the passages of a workspace that bear on a question or a text.
package retrieve

import (
	"cmp"
	"context"
	"sort"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/workspace"
)

// DefaultBudget leaves room for the instructions and the question in a request of 6,000 characters.
const DefaultBudget = 5200

// Query is what to look for, and where.
type Query struct {
	// Text is a question, or a passage whose most telling terms are used.
	Text string
	// Notebook is a name or an id, Folder a path or an id, and Tag includes those below it.
	Notebook, Folder, Tag string
	// From and To are the first and the last day. Either may be zero.
	From, To     time.Time
	ExceptNote   string
	ExceptBlocks []string
	// Budget is the characters of all passages, each with its title, heading and 20 more for its number and date.
	Budget     int
	OnePerNote bool
	Now        time.Time
}

// Passage is neighbouring blocks of one note.
type Passage struct {
	// ID is the block that matched best.
	ID, NoteID, Title, Path, Heading string
	// Date is the day that it speaks from, and zero where that is unknown.
	Date     time.Time
	Markdown string
	Blocks   []string
	// Own is true of what a skill wrote.
	Own bool
}

// Find gives the best passage first, and none when nothing is relevant.
func Find(ctx context.Context, notes workspace.Reader, query Query) ([]Passage, error) {
	var found []Passage
	scores := map[string]float64{}
	for word := range strings.FieldsFuncSeq(query.Text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		terms := []string{word}
		if runes := []rune(word); textutil.CountHan(word) > 2 {
			terms = nil
			for i := range len(runes) - 1 {
				terms = append(terms, string(runes[i:i+2]))
			}
		}
		for _, term := range terms {
			hits, total, err := notes.Search(ctx, term, 32)
			if err != nil {
				return nil, err
			}
			for _, hit := range hits {
				if hit.Markdown == "" || hit.NoteID == query.ExceptNote || strings.HasPrefix(hit.Markdown, "/") {
					continue
				}
				if scores[hit.ID] == 0 {
					day, _ := time.Parse("20060102", hit.ID[:min(8, len(hit.ID))])
					found = append(found, Passage{ID: hit.ID, NoteID: hit.NoteID, Title: hit.Title, Path: hit.Path, Date: day, Markdown: hit.Markdown, Blocks: []string{hit.ID}})
				}
				scores[hit.ID] += 1 / float64(1+total)
			}
		}
	}
	sort.SliceStable(found, func(a, b int) bool { return scores[found[a].ID] > scores[found[b].ID] })
	left := cmp.Or(query.Budget, DefaultBudget)
	for i, passage := range found {
		if left -= utf8.RuneCountInString(passage.Title+passage.Markdown) + 20; left < 0 {
			return found[:i], nil
		}
	}
	return found, nil
}
