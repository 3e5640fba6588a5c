package workspace

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/sorting"
)

var errNoDatabase = diag.Define(diag.Error, "database.gone",
	"The database “{database}” has been deleted, or its notebook is closed.", "数据库“{database}”已被删除，或其笔记本已关闭。")

// Databases lists those that some note shows, and whose name holds name, or whose id or block's id it is.
func (w *Workspace) Databases(ctx context.Context, name string) ([]database.Place, error) {
	if err := w.AwaitIndex(ctx); err != nil {
		return nil, err
	}
	if name = strings.TrimSpace(name); markdown.IsID(name) {
		return w.databaseByID(ctx, name)
	}
	places, err := w.SearchDatabases(ctx, name)
	for i := 0; i < len(places) && err == nil; i++ {
		places[i].Note, err = w.NoteOf(ctx, places[i].Block)
	}
	if err == nil && (name == "" || !slices.ContainsFunc(places, func(place database.Place) bool { return place.Name == name })) {
		places, err = w.withUnregistered(ctx, places)
	}
	if err != nil {
		return nil, err
	}
	sort.SliceStable(places, func(a, b int) bool { return places[a].ID < places[b].ID })
	return slices.DeleteFunc(places, func(place database.Place) bool {
		return !strings.Contains(strings.ToLower(place.Name), strings.ToLower(name))
	}), nil
}

// withUnregistered adds the databases that only the index knows to be shown.
func (w *Workspace) withUnregistered(ctx context.Context, places []database.Place) ([]database.Place, error) {
	indexed, err := w.IndexedDatabases(ctx, "")
	for _, place := range indexed {
		if slices.ContainsFunc(places, func(found database.Place) bool { return found.ID == place.ID }) {
			continue
		}
		mirrors, err := w.Mirrors(ctx, place.ID)
		if err == nil && mirrors == nil {
			places, err = w.withPlace(ctx, places, place)
		}
		if err != nil {
			return nil, err
		}
	}
	return places, err
}

func (w *Workspace) databaseByID(ctx context.Context, id string) ([]database.Place, error) {
	dom, err := w.DOM(ctx, id)
	switch shown := siyuan.DatabaseIn(dom); {
	case siyuan.NoBlock.Matches(err):
		return w.withPlace(ctx, nil, database.Place{ID: id})
	case shown != "" && strings.Contains(dom, `data-node-id="`+id):
		return w.withPlace(ctx, nil, database.Place{ID: shown, Block: id})
	}
	return nil, err
}

// withPlace completes a place and adds it, unless no note shows its database.
func (w *Workspace) withPlace(ctx context.Context, places []database.Place, place database.Place) ([]database.Place, error) {
	place, _, err := w.open(ctx, place)
	if errNoDatabase.Matches(err) {
		return places, nil
	}
	if err == nil {
		err = w.Call(ctx, "filetree/getFullHPathByID", object{"id": place.Note}, &place.Path)
	}
	if err != nil {
		return nil, err
	}
	return append(places, place), nil
}

// showing finds the place's block, or else another that shows its database. Block is empty if there is none.
func (w *Workspace) showing(ctx context.Context, place database.Place) (_ database.Place, err error) {
	// settled stops at the first block that exists, and at a failure.
	settled := func(block string) bool {
		if block == "" {
			return false
		}
		place.Block = block
		place.Note, err = w.NoteOf(ctx, block)
		return !siyuan.NoBlock.Matches(err)
	}
	if settled(place.Block) {
		return place, err
	}
	mirrors, err := w.Mirrors(ctx, place.ID)
	if err != nil || slices.ContainsFunc(mirrors, settled) {
		return place, err
	}
	indexed, err := w.IndexedDatabases(ctx, place.ID)
	if err != nil || slices.ContainsFunc(indexed, func(other database.Place) bool { return settled(other.Block) }) {
		return place, err
	}
	place.Block = ""
	return place, nil
}

// open reads a database that some note shows, and brings its place up to date.
func (w *Workspace) open(ctx context.Context, place database.Place) (database.Place, *siyuan.Database, error) {
	place, err := w.showing(ctx, place)
	var stored *siyuan.Database
	if err == nil && place.Block != "" {
		stored, err = w.Database(ctx, place.ID)
	}
	if stored == nil {
		return place, nil, cmp.Or(err, error(errNoDatabase.New(cmp.Or(place.Name, place.ID))))
	}
	place.Name = stored.Name
	return place, stored, nil
}

// Table reads every row and column, in the order of the block's view. The rows that it filters out come last, if it sorts.
func (w *Workspace) Table(ctx context.Context, place database.Place) (database.Table, error) {
	place, stored, err := w.open(ctx, place)
	if err != nil {
		return database.Table{}, err
	}
	attrs, err := w.Attrs(ctx, place.Block)
	if err != nil {
		return database.Table{}, err
	}
	view := stored.View(attrs["custom-sy-av-view"])
	table := w.tableOf(place, stored, view)
	var computed, numbered []string
	for _, column := range stored.KeyValues {
		if column.Key.Type == "lineNumber" {
			numbered = append(numbered, column.Key.ID)
		} else if column.Key.Column().Kind == database.Computed {
			computed = append(computed, column.Key.ID)
		}
	}
	if isArranged := len(view.Sorts) > 0 || view.Group != nil; isArranged || computed != nil {
		rendered, err := w.Render(ctx, place, view.ID)
		if err == nil && computed != nil {
			err = w.compute(ctx, &table, computed, rendered)
		}
		if err != nil {
			return database.Table{}, err
		}
		if isArranged {
			ids := make([]string, len(rendered))
			for i, row := range rendered {
				ids[i] = row.ID
			}
			arrange(table.Rows, ids)
		}
	}
	for _, id := range numbered {
		for i, row := range table.Rows {
			row.Cells[id] = strconv.Itoa(i + 1)
		}
	}
	return table, nil
}

// StoredTable is Table without computed cells, and in the order that the rows were given. It is one read, whatever the views hide.
func (w *Workspace) StoredTable(ctx context.Context, place database.Place) (database.Table, error) {
	place, stored, err := w.open(ctx, place)
	if err != nil {
		return database.Table{}, err
	}
	return w.tableOf(place, stored, stored.View("")), nil
}

func (w *Workspace) tableOf(place database.Place, stored *siyuan.Database, view siyuan.View) database.Table {
	table, titles := database.Table{Place: place}, stored.Titles()
	ids := append([]string{titles.Key.ID}, view.Keys()...)
	for _, column := range stored.KeyValues {
		ids = append(ids, column.Key.ID)
	}
	for i, id := range ids {
		if key, found := stored.Key(id); found && slices.Index(ids, id) == i {
			table.Columns = append(table.Columns, key.Column())
		}
	}
	for _, title := range titles.Values {
		row := database.Row{ID: title.Row, Bound: title.Bound(), Cells: map[string]string{}}
		for _, column := range table.Columns {
			if value, found := stored.Cell(row.ID, column.ID); found && column.Kind != database.Computed {
				w.setCell(row, column, value)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	arrange(table.Rows, view.ItemIDs)
	return table
}

func (w *Workspace) setCell(row database.Row, column database.Column, value siyuan.Value) {
	if text := value.In(w.Zone); text != "" {
		row.Cells[column.ID] = column.Formatted(text)
	}
}

// arrange puts the rows with these ids first, in their order.
func arrange(rows []database.Row, ids []string) {
	rank := make(map[string]int, len(ids))
	for i, id := range slices.Backward(ids) {
		rank[id] = i - len(ids)
	}
	sorting.Stable(rows, func(a, b database.Row) int { return rank[a.ID] - rank[b.ID] })
}

// compute fills in what only the kernel can work out. For a row that the view filters out, that takes a call which
// costs as much as all rows do, so only the first few get one.
func (w *Workspace) compute(ctx context.Context, table *database.Table, columns []string, rendered []siyuan.Rendered) (err error) {
	shown := map[string][]siyuan.Value{}
	for _, row := range rendered {
		for _, cell := range append(row.Cells, row.Values...) {
			shown[row.ID] = append(shown[row.ID], cell.Value)
		}
	}
	calls := 20
	for _, row := range table.Rows {
		values, found := shown[row.ID]
		if !found && calls == 0 {
			table.Uncomputed++
		} else if !found {
			calls--
			if values, err = w.RenderRow(ctx, table.ID, row.ID); err != nil {
				return err
			}
		}
		for _, value := range values {
			if slices.Contains(columns, value.KeyID) {
				w.setCell(row, database.Column{ID: value.KeyID}, value)
			}
		}
	}
	return nil
}
