package workspace

import (
	"context"

	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
)

// Reader is notes to search and read: a Workspace, or Memory.
type Reader interface {
	Search(ctx context.Context, keyword string, limit int) (hits []siyuan.Hit, total int, err error)
	Read(ctx context.Context, id string) (Reading, error)
	// Title is the text that a reference to a note or block would show.
	Title(ctx context.Context, id string) (title string, found bool, err error)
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

// Holds reports whether a block is part of what was read.
func (r Reading) Holds(id string) bool { return r.blocks != nil && r.blocks.Holds(r.ID, id) }
