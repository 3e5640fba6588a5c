package workspace

import (
	"context"

	"siyuan-copilot/wasm/internal/note"
)

// planAppending is PlanInsertion for the end of a note, in four requests. Any note has an end, so the question needs only its
// attributes. In its turn one request gives both the lock and the last block, and the write and its reading back are the other two.
func (w *Workspace) planAppending(ctx context.Context, noteID string, attrs map[string]string, text Text) (*Write, error) {
	if err := requireUnlocked(attrs); err != nil {
		return nil, err
	}
	write, dom, added, err := w.newBlocks(ctx, text)
	if err != nil {
		return nil, err
	}
	write.Summary, write.adds = addText(atEndOf(attrs["title"])), true
	edit := func(now *note.Outline) ([]note.Edit, error) {
		edits, _, err := now.Insert(note.Gap{Parent: noteID}, dom)
		return markedFor(ctx, added, edits), err
	}
	notes := []string{noteID}
	return write.doneBy(notes, func(ctx context.Context) (Outcome, error) {
		kramdown, err := w.Kramdown(ctx, noteID)
		if err != nil {
			return Outcome{}, err
		}
		if end, plain := note.OpenEnd(noteID, kramdown); plain {
			return w.commit(ctx, notes, end, edit, attrChange{})
		}
		return w.transact(ctx, notes, edit, attrChange{})
	}, func(done *Outcome) { done.Data, done.Added = object{"ids": added}, added }), nil
}
