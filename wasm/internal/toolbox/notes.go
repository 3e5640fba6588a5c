package toolbox

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
)

var (
	errNoPlace = diag.Define(diag.Error, "tools.no-current-note",
		"The skill is not running in a note, so {param} is needed.", "该技能不是在文档中运行的，因此需要 {param}。")
	errNoNote = diag.Define(diag.Error, "tools.no-note", "No note has the id {id}.", "没有 ID 为 {id} 的文档。")
)

func noteTools() []builtin {
	noteID := func(name string, aliases ...string) siyuan.Param {
		return siyuan.Param{Name: name, Kind: siyuan.Text, Optional: true, About: "default: the current note", Aliases: append(aliases, "noteId", "docId")}
	}
	return []builtin{
		{use: (*Box).searchNotes, Action: siyuan.Action{
			Name: "searchNotes", Description: "Find the user's other notes. Each keyword is searched on its own.",
			Params: siyuan.Params{{Name: "keywords", Kind: siyuan.Texts, Aliases: []string{"keyword", "query", "q"}}, searchLimit()},
		}},
		{use: (*Box).noteContent, Action: siyuan.Action{
			Name: "getNoteContent", Description: "Read a note as Markdown.", Params: siyuan.Params{noteID("id", "blockId")},
		}},
		{Action: siyuan.QueryNotes()},
		{use: (*Box).createBlock, asks: true, Action: siyuan.Action{
			Name: "createBlock", Description: "Add Markdown at the end of a note.",
			Params: siyuan.Params{{Name: "markdown", Kind: siyuan.Text, Aliases: []string{"content", "text", "data"}}, noteID("parentID", "id")},
		}},
	}
}

func (b *Box) noteOrCurrent(args siyuan.Args, param string) (string, error) {
	id := cmp.Or(strings.TrimSpace(args.Text(param)), b.place.DocID)
	if id == "" {
		return "", errNoPlace.New(param)
	}
	return id, nil
}

func (b *Box) noteContent(ctx context.Context, args siyuan.Args) (siyuan.Result, error) {
	id, err := b.noteOrCurrent(args, "id")
	if err != nil {
		return siyuan.Result{}, err
	}
	note, err := b.read(ctx, id)
	return siyuan.Result{
		Text: "# " + note.Title + "\n\n" + note.Content,
		Data: map[string]string{"id": id, "title": note.Title, "content": note.Content},
	}, err
}

func (s *Session) read(ctx context.Context, id string) (Note, error) {
	if s.host.Kernel != nil {
		export, err := s.host.Kernel.Export(ctx, id)
		return Note{id, export.Path[strings.LastIndex(export.Path, "/")+1:], export.Content}, err
	}
	note, found := s.note(id)
	switch {
	case s.host.Notes == nil:
		return note, errNoKernel.New()
	case !found:
		return note, errNoNote.New(id)
	}
	return note, nil
}

func (b *Box) createBlock(ctx context.Context, args siyuan.Args) (siyuan.Result, error) {
	if b.host.Kernel == nil {
		return siyuan.Result{}, errNoKernel.New()
	}
	id, err := b.noteOrCurrent(args, "parentID")
	if err != nil {
		return siyuan.Result{}, err
	}
	action, _ := siyuan.Find("append_block")
	return b.write(ctx, "createBlock", action, siyuan.Args{"data": args.Text("markdown"), "parentID": id})
}

// searcher is the kernel's search, or the same over the notes in memory.
func (s *Session) searcher() siyuan.Searcher {
	if s.host.Kernel != nil {
		return s.host.Kernel.Search
	}
	return s.searchMemory
}

func (s *Session) searchMemory(_ context.Context, keyword string, limit int) ([]siyuan.Hit, int, error) {
	if s.host.Notes == nil {
		return nil, 0, errNoKernel.New()
	}
	words := strings.Fields(strings.ToLower(keyword))
	lacks := func(text string) func(string) bool {
		text = strings.ToLower(text)
		return func(word string) bool { return !strings.Contains(text, word) }
	}
	titles, lines := []siyuan.Hit{}, []siyuan.Hit{}
	for _, note := range s.host.Notes {
		if slices.ContainsFunc(words, lacks(note.Title+"\n"+note.Content)) {
			continue
		}
		hit := siyuan.Hit{ID: note.ID, NoteID: note.ID, Title: note.Title, Path: "/" + note.Title}
		if !lacks(note.Title)(words[0]) {
			titles = append(titles, hit)
		}
		for line := range strings.Lines(note.Content) {
			if hit.Markdown = strings.TrimSpace(line); !lacks(line)(words[0]) {
				lines = append(lines, hit)
			}
		}
	}
	hits := slices.Concat(titles, lines)
	return hits[:min(len(hits), limit)], len(hits), nil
}

func (b *Box) fulltextSearch(ctx context.Context, args siyuan.Args) (siyuan.Result, error) {
	return b.request(args).FulltextSearch(ctx, b.searcher())
}
