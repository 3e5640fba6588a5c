package jobs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/workspace"
)

var createdIn = diag.Define(diag.Warning, "batch.database-created", "The database “{database}” was created at the end of this note.", "已在这篇笔记末尾新建数据库“{database}”。")

// inOrderOfDays has a meeting that finishes a task come after the one that set it.
func inOrderOfDays(ctx context.Context, runner *run.Runner, notes []Note) error {
	keys, byKey := make([]string, len(notes)), map[string]Note{}
	for i, note := range notes {
		day, err := runner.DayOf(ctx, note.ID)
		if err != nil {
			return err
		}
		// An id begins with the time at which its note was created.
		keys[i] = day + note.ID[:stampLength] + note.Path + note.ID
		byKey[keys[i]] = note
	}
	slices.Sort(keys)
	for i, key := range keys {
		notes[i] = byKey[key]
	}
	return nil
}

// hasRows is false of a note that has not run: its rows may be saved twice, which adds nothing.
func (w *worker) hasRows(ctx context.Context, index int) bool {
	databaseID, rowID, _ := strings.Cut(w.FirstRow, " ")
	if w.Notes[index].Status != Written || rowID == "" {
		return false
	}
	table, _ := w.notes.StoredTable(ctx, database.Place{ID: databaseID}) // One that is gone has no rows.
	return slices.ContainsFunc(table.Rows, func(row database.Row) bool { return row.ID == rowID })
}

// writeRows saves what is ticked from the start, and warns of the rest: nobody reviews a batch.
func (w *worker) writeRows(ctx context.Context, index int, result *run.Result) (*workspace.JournalEntry, diag.List, error) {
	rows, change := result.Rows, workspace.Change{Note: w.Notes[index].ID, Rows: result.Rows}
	if w.Collect != "" {
		change.Note = w.ID
	} else if result.Markdown == "" {
		change.Attrs = result.Remember
	}
	entry, err := w.notes.Apply(ctx, change)
	warnings := rows.Undecided()
	if entry == nil || err != nil {
		return entry, warnings, err
	}
	if rows.New && w.Collect == "" {
		warnings = append(warnings, createdIn.New(rows.Database.Name))
	}
	if at := slices.IndexFunc(rows.Rows, func(row database.ProposedRow) bool { return row.Status == database.Added && !row.Skip }); at >= 0 {
		w.progress.change(func(b *Batch) { b.FirstRow = cmp.Or(b.FirstRow, rows.Database.ID+" "+rows.Rows[at].ID) })
	}
	return entry, warnings, nil
}
