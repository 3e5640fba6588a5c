package workspace

import (
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
)

var errNoNote = diag.Define(diag.Error, "tools.no-note", "No note has the id {id}.", "没有 ID 为 {id} 的文档。")

// Note is a note held in memory.
type Note struct {
	ID, Title, Content string
	// Tables are the databases that it shows, and Ledgers is by their ids.
	Tables  []database.Table
	Ledgers map[string]database.Ledger
}

// Memory is the notes of a skill's test case. They can only be read.
type Memory []Note

// Title implements Reader.
func (m Memory) Title(_ context.Context, id string) (string, bool, error) {
	if at := slices.IndexFunc(m, func(n Note) bool { return n.ID == id }); at >= 0 {
		return m[at].Title, true, nil
	}
	return "", false, nil
}

// Read implements Reader.
func (m Memory) Read(_ context.Context, id string) (Reading, error) {
	if at := slices.IndexFunc(m, func(n Note) bool { return n.ID == id }); at >= 0 {
		return Reading{ID: id, NoteID: id, Title: m[at].Title, Text: m[at].Content}, nil
	}
	return Reading{}, errNoNote.New(id)
}

// Databases implements Reader.
func (m Memory) Databases(_ context.Context, name string) (places []database.Place, _ error) {
	name = strings.ToLower(strings.TrimSpace(name))
	for _, note := range m {
		for _, table := range note.Tables {
			if name == table.ID || name == table.Block || strings.Contains(strings.ToLower(table.Name), name) {
				places = append(places, table.Place)
			}
		}
	}
	return places, nil
}

// Table implements Reader.
func (m Memory) Table(ctx context.Context, place database.Place) (database.Table, error) {
	table, _, err := m.Destination(ctx, place)
	return table, err
}

// Destination implements Reader.
func (m Memory) Destination(_ context.Context, place database.Place) (database.Table, database.Ledger, error) {
	for _, note := range m {
		for _, table := range note.Tables {
			if table.ID == place.ID {
				return table, note.Ledgers[table.ID], nil
			}
		}
	}
	return database.Table{}, database.Ledger{}, errNoDatabase.New(place.Name)
}

// Search implements Reader.
func (m Memory) Search(_ context.Context, keyword string, limit int) ([]siyuan.Hit, int, error) {
	words := strings.Fields(strings.ToLower(keyword))
	lacks := func(text string) func(string) bool {
		text = strings.ToLower(text)
		return func(word string) bool { return !strings.Contains(text, word) }
	}
	titles, lines := []siyuan.Hit{}, []siyuan.Hit{}
	for _, note := range m {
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
