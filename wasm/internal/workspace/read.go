package workspace

import (
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
)

// Reader is notes to search and read: a Workspace, or Memory.
type Reader interface {
	Search(ctx context.Context, keyword string, limit int) (hits []siyuan.Hit, total int, err error)
	Read(ctx context.Context, id string) (Reading, error)
	// Title is the text that a reference to a note or block would show.
	Title(ctx context.Context, id string) (title string, found bool, err error)
	Databases(ctx context.Context, name string) ([]database.Place, error)
	Table(ctx context.Context, place database.Place) (database.Table, error)
	Destination(ctx context.Context, place database.Place) (database.Table, database.Ledger, error)
}

// Reading is a note or block at one moment.
type Reading struct {
	ID, NoteID, Title string
	// Text is Markdown without the title. Given back to PlanRewrite, it changes nothing.
	Text string
	// Kramdown is the kernel's spelling of the same, for a caller who has read that too.
	Kramdown string
	blocks   *note.Outline
}

// Read implements Reader.
func (w *Workspace) Read(ctx context.Context, id string) (Reading, error) {
	found, err := w.Block(ctx, id)
	if err != nil {
		return Reading{}, err
	}
	blocks, err := w.outline(ctx, found.NoteID)
	if err != nil {
		return Reading{}, err
	}
	read, there := Reading{NoteID: found.NoteID, Title: found.Note, blocks: blocks}.Of(id)
	if !there {
		return read, siyuan.NoBlock.New(id)
	}
	return read, nil
}

// Of is a block of the same note, or that note, at the same moment.
func (r Reading) Of(id string) (read Reading, found bool) {
	if r.blocks == nil || !r.blocks.Has(id) {
		return Reading{}, false
	}
	if id != r.ID {
		r.ID, r.Text, r.Kramdown = id, r.blocks.Text(id), ""
	}
	return r, true
}

// Section is Text, and for a heading all that is under it too.
func (r Reading) Section() string {
	if r.blocks == nil || r.ID == r.NoteID {
		return r.Text
	}
	return r.blocks.Text(r.blocks.Section(r.ID)...)
}

// Following returns what brings a reading of a written note up to date with that write alone, so that the next
// write still tells what the user has typed from what the model changes. ok is false where that cannot be done.
func (o Outcome) Following() func(Reading) (after Reading, ok bool) {
	var edits []note.Edit
	if o.back != nil && o.back.Edits != nil {
		for _, inverse := range slices.Backward(o.back.Edits.Edits) {
			edits = append(edits, note.Edit{From: inverse.To, To: inverse.From})
		}
	}
	updated := map[*note.Outline]*note.Outline{}
	return func(r Reading) (Reading, bool) {
		if !slices.Contains(o.Notes, r.NoteID) {
			return r, true
		}
		if _, tried := updated[r.blocks]; !tried && r.blocks != nil {
			updated[r.blocks] = nil
			if dom, fits := note.Applied(r.blocks.DOM(r.NoteID), edits); fits {
				updated[r.blocks], _ = note.NewOutline(map[string]string{r.NoteID: dom}) // It was just parsed.
			}
		}
		return Reading{NoteID: r.NoteID, Title: r.Title, blocks: updated[r.blocks]}.Of(r.ID)
	}
}

// Holds reports whether a block is part of what was read.
func (r Reading) Holds(id string) bool { return r.blocks != nil && r.blocks.Holds(r.ID, id) }
