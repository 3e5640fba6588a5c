package workspace

import (
	"cmp"
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
)

// A write goes into the editor's own transaction, where Ctrl+Y can repeat it, if that takes the kernel a second or two.
// It saves every cell of the database for each operation.
const (
	maxRedoneOperations = 250
	maxRedoneSaves      = 500_000
)

// prepareRows adds the rows to what an editor is to post. Those that its transaction does not write are written now.
func (w *Workspace) prepareRows(ctx context.Context, change Change, prepared *Prepared) (*rowsReversal, error) {
	rows, err := w.planRows(ctx, *change.Rows, change.Note)
	if err != nil {
		return nil, err
	}
	if rows.back == nil || rows.creates() { // A new database comes and goes with its block.
		_, err := w.writeRows(ctx, rows)
		return rows.back, err
	}
	do, err := w.DatabaseOperations(ctx, rows.edit)
	undo, failure := w.DatabaseOperations(ctx, rows.back.edit())
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	var first []note.Operation
	cells := (len(rows.before.Rows) + len(rows.write.Rows)) * (len(rows.before.Columns) + len(rows.write.Columns))
	back := rows.back
	if len(do) <= maxRedoneOperations && len(do)*cells <= maxRedoneSaves {
		err = w.record(ctx, rows.proposal, rows.before)
	} else {
		// Ctrl+Y must not bring back the rest without the rows. It fails as a whole on a column that can be removed only once.
		once := siyuan.Key{ID: note.NewID(), Name: "…", Type: "text"}
		do, first = nil, []note.Operation{{Action: "removeAttrViewCol", AvID: rows.edit.ID, ID: once.ID}}
		rows.edit.Keys, back.Columns = append(slices.Clip(rows.edit.Keys), once), append(back.Columns, once.ID)
		_, err = w.writeRows(ctx, rows)
	}
	// The kernel keeps no undo step for a transaction that writes to no note. It rolls back blocks, but not rows, so they come last.
	touch := []note.Operation{{Action: "setAttrs", ID: change.Note, Data: "{}"}}
	prepared.Do = note.PastShortcut(slices.Concat(touch, first, prepared.Do, do))
	prepared.Undo = note.PastShortcut(slices.Concat(touch, prepared.Undo, undo))
	return back, err
}
