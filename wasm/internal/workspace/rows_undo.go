package workspace

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
)

var errRelatedSince = diag.Define(diag.Error, "database.related-since",
	"The row “{row}” has since been chosen in a relation of “{database}”, so nothing was undone.", "此后，“{database}”中已有行关联到“{row}”，因此没有撤销。").
	WithFix("Remove that relation, and undo again.", "请先移除该关联，再撤销。")

// rowsReversal is how to take back a write to a database. What was written is kept as its Gist.
type rowsReversal struct {
	Database database.Place `json:"database"`
	Created  bool           `json:"created,omitempty"`
	// Columns, Options and Rows were added. A row's cells are by column.
	Columns []string                     `json:"columns,omitempty"`
	Options []siyuan.Key                 `json:"options,omitempty"`
	Rows    map[string]map[string]string `json:"rows,omitempty"`
	Cells   []cellReversal               `json:"cells,omitempty"`
	// Orders are those of the groups that a row may have left.
	Orders []groupOrder `json:"orders,omitempty"`
}

type cellReversal struct {
	Row      string       `json:"row"`
	Key      string       `json:"key"`
	Was      siyuan.Value `json:"was"`
	WasUnset bool         `json:"wasUnset,omitempty"`
	// Followed is true of a title that showed the text of its row's block.
	Followed bool   `json:"followed,omitempty"`
	Now      string `json:"now"`
	// bound is the block that the row of a title stands for now. Only standing sets it.
	bound string
}

func gistOf(stored *siyuan.Database, row, key string) string {
	value, _ := stored.Cell(row, key)
	return value.Gist()
}

// edit takes all of it back.
func (r *rowsReversal) edit() siyuan.DatabaseEdit {
	edit := siyuan.DatabaseEdit{ID: r.Database.ID, RemovedRows: slices.Sorted(maps.Keys(r.Rows)), RemovedOptions: r.Options, RemovedKeys: r.Columns}
	for _, cell := range r.Cells {
		if cell.Followed && cell.bound != "" {
			cell.Was = siyuan.Key{Type: cell.Was.Type}.Restoring(siyuan.Value{})
		}
		if !slices.Contains(r.Columns, cell.Key) {
			edit.Cells = append(edit.Cells, siyuan.CellEdit{Row: cell.Row, Key: cell.Key, Value: cell.Was, IsErased: cell.WasUnset, IsBound: cell.bound != ""})
		}
	}
	return edit
}

// standing is the part of the write that is still there. An option that another cell has taken since is left to that cell.
func (r *rowsReversal) standing(stored *siyuan.Database) *rowsReversal {
	left, titles := &rowsReversal{Database: r.Database, Rows: map[string]map[string]string{}}, stored.Titles().Key.ID
	for id, cells := range r.Rows {
		if _, there := stored.Cell(id, titles); there {
			left.Rows[id] = cells
		}
	}
	restored := map[[2]string]bool{}
	for _, cell := range r.Cells {
		if value, there := stored.Cell(cell.Row, cell.Key); there && value.Gist() != cell.Was.Gist() {
			cell.bound = value.Bound()
			left.Cells, restored[[2]string{cell.Row, cell.Key}] = append(left.Cells, cell), true
		}
	}
	for _, column := range stored.KeyValues {
		id := column.Key.ID
		if slices.Contains(r.Columns, id) && id != titles {
			left.Columns = append(left.Columns, id)
		}
		at := keyIndex(r.Options, id)
		if at < 0 {
			continue
		}
		var taken []string
		for _, value := range column.Values {
			if left.Rows[value.Row] == nil && !restored[[2]string{value.Row, id}] {
				taken = append(taken, siyuan.Lines(value.Gist())...)
			}
		}
		unused := slices.DeleteFunc(slices.Clone(r.Options[at].Options), func(option siyuan.Option) bool {
			return column.Key.Option(option.Name) < 0 || slices.Contains(taken, option.Name)
		})
		if len(unused) > 0 {
			left.Options = append(left.Options, siyuan.Key{ID: id, Options: unused})
		}
	}
	return left
}

// isEdited reports whether taking the write back would lose something that it did not write.
func (r *rowsReversal) isEdited(stored *siyuan.Database) bool {
	cells := map[[2]string]cellReversal{}
	for _, cell := range r.Cells {
		cells[[2]string{cell.Row, cell.Key}] = cell
	}
	for _, title := range stored.Titles().Values {
		written, isAdded := r.Rows[title.Row]
		if isAdded && title.Bound() != "" || !isAdded && r.Created {
			return true
		}
		for _, column := range stored.KeyValues {
			key := column.Key.ID
			now := gistOf(stored, title.Row, key)
			switch cell, isChanged := cells[[2]string{title.Row, key}]; {
			case isChanged && now != cell.Now && now != cell.Was.Gist(),
				isAdded && now != "" && now != written[key],
				!isChanged && !isAdded && now != "" && slices.Contains(r.Columns, key):
				return true
			}
		}
	}
	return r.Created && slices.ContainsFunc(stored.KeyValues, func(column siyuan.KeyValues) bool { return !slices.Contains(r.Columns, column.Key.ID) })
}

// tookEffect reports whether all of the write is there.
func (r *rowsReversal) tookEffect(stored *siyuan.Database) bool {
	for id, cells := range r.Rows {
		for key, gist := range cells {
			if value, there := stored.Cell(id, key); !there || value.Gist() != gist {
				return false
			}
		}
	}
	return !slices.ContainsFunc(r.Columns, func(id string) bool { _, there := stored.Key(id); return !there }) &&
		!slices.ContainsFunc(r.Cells, func(cell cellReversal) bool { return gistOf(stored, cell.Row, cell.Key) != cell.Now })
}

// reverseRows takes back rows with the blocks and attributes that went with them, or none of it.
func (w *Workspace) reverseRows(ctx context.Context, back reversal, notes []string) error {
	rows := back.Rows
	place, err := w.showing(ctx, rows.Database)
	if err == nil && place.Block != "" {
		_, err = w.Writable(ctx, place.Note)
	}
	if err != nil {
		return err
	}
	stored, err := w.Database(ctx, place.ID)
	if err != nil {
		return err
	}
	// A database whose block has been undone or deleted is left for the editor to bring back.
	stands := stored != nil && (!rows.Created || place.Block != "" || back.Edits == nil)
	if stands {
		if err := w.requireReversible(ctx, rows, stored); err != nil {
			return err
		}
	}
	if back.Rows = nil; back.Edits != nil {
		back.Edits.mayBeUndone = true
	}
	if back.Edits != nil || back.Attrs != nil {
		err = w.reverse(ctx, back, notes)
	}
	if err != nil || !stands {
		return err
	}
	return w.takeBack(ctx, rows, stored)
}

// requireReversible refuses to lose a later edit, to write a title to a locked note, or to remove a row that a relation names.
func (w *Workspace) requireReversible(ctx context.Context, r *rowsReversal, stored *siyuan.Database) error {
	if r.isEdited(stored) {
		return errEditedSince.New()
	}
	left := r.standing(stored)
	for _, cell := range left.Cells {
		if cell.bound == "" {
			continue
		}
		if _, err := w.Writable(ctx, cell.bound); err != nil {
			return err
		}
	}
	if len(left.Rows) == 0 {
		return nil
	}
	ids, err := w.Relating(ctx, stored.ID)
	for _, id := range ids {
		_, other, err := w.open(ctx, database.Place{ID: id})
		if errNoDatabase.Matches(err) {
			continue
		} else if err != nil {
			return err
		}
		for _, row := range other.Related(stored.ID) {
			if left.Rows[row] != nil {
				return errRelatedSince.New(gistOf(stored, row, stored.Titles().Key.ID), other.Name)
			}
		}
	}
	return err
}

// takeBack asks nothing about later edits. stored is the database as it is, or nil to have it read.
func (w *Workspace) takeBack(ctx context.Context, r *rowsReversal, stored *siyuan.Database) (err error) {
	if r.Created {
		if place, err := w.showing(ctx, r.Database); err != nil {
			return err
		} else if place.Block == "" {
			return w.RemoveDatabase(ctx, place.ID)
		}
	}
	if stored == nil {
		if stored, err = w.Database(ctx, r.Database.ID); stored == nil {
			return err
		}
	}
	edit := r.standing(stored).edit()
	if edit.IsIdle() {
		return nil
	}
	failure := w.EditDatabase(ctx, edit)
	now, err := w.Database(ctx, r.Database.ID)
	if now != nil && r.standing(now).edit().IsIdle() {
		return w.restoreOrders(ctx, r, stored, now)
	}
	return siyuan.TookEffect(false, cmp.Or(failure, err))
}
