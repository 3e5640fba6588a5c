package siyuan

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	databasesFolder = "/data/storage/av"
	// searchLimit is how many databases the kernel looks at for one search, counting those that no note shows any more.
	searchLimit = 12
	allRows     = 1 << 30
)

var (
	shownDatabase = textutil.Pattern(`^<div [^>]*\bdata-av-id="([^"]+)"`)
	anyID         = textutil.Pattern(`\d{14}-[0-9a-z]{7}`)
)

// Database is a database as the kernel keeps it. It has no value that is computed.
type Database struct {
	ID, Name, ViewID string
	KeyValues        []KeyValues
	Views            []View
	cells            map[[2]string]*Value
}

// KeyValues is a column and its cells.
type KeyValues struct {
	Key    Key
	Values []Value
}

// View is one way to show a database.
type View struct {
	ID, Type string
	ItemIDs  []string
	Sorts    []struct{}
	Group    *struct{ Field string }
	Groups   []Group
	Table    struct{ Columns []field }
	Gallery  struct{ Fields []field }
	Kanban   struct{ Fields []field }
}

type field struct{ ID string }

// Database is nil if there is none with the id.
func (c *Client) Database(ctx context.Context, id string) (*Database, error) {
	data, err := get[struct{ AV *Database }](ctx, c, "av/getAttributeView", object{"id": id})
	if err != nil || data.AV == nil {
		return nil, err
	}
	data.AV.cells = map[[2]string]*Value{}
	for _, column := range data.AV.KeyValues {
		// Of two values for one cell, SiYuan shows the first.
		for i := range slices.Backward(column.Values) {
			value := &column.Values[i]
			value.Type, data.AV.cells[[2]string{value.Row, column.Key.ID}] = column.Key.Type, value
		}
	}
	return data.AV, nil
}

// Cell is false for one that was never given a value.
func (d *Database) Cell(row, key string) (Value, bool) {
	if value := d.cells[[2]string{row, key}]; value != nil {
		return *value, true
	}
	return Value{}, false
}

// Key finds a column by its id.
func (d *Database) Key(id string) (Key, bool) {
	for _, column := range d.KeyValues {
		if column.Key.ID == id {
			return column.Key, true
		}
	}
	return Key{}, false
}

// Titles is the primary column, which has a value for each row.
func (d *Database) Titles() KeyValues {
	for _, column := range d.KeyValues {
		if column.Key.Type == "block" {
			return column
		}
	}
	return KeyValues{}
}

// View gives the view with the id, or else the one that SiYuan would show.
func (d *Database) View(id string) View {
	for _, wanted := range []string{id, d.ViewID} {
		for _, view := range d.Views {
			if view.ID == wanted {
				return view
			}
		}
	}
	if len(d.Views) > 0 {
		return d.Views[0]
	}
	return View{}
}

// Keys lists the ids of the view's columns, hidden ones too, from left to right.
func (v View) Keys() (ids []string) {
	fields := v.Table.Columns
	switch v.Type {
	case "gallery":
		fields = v.Gallery.Fields
	case "kanban":
		fields = v.Kanban.Fields
	}
	for _, field := range fields {
		ids = append(ids, field.ID)
	}
	return ids
}

// Rendered is a row with its computed values.
type Rendered struct {
	ID            string
	Cells, Values []struct{ Value Value }
}

type renderedView struct {
	Rows, Cards []Rendered
	Groups      []renderedView
	GroupHidden int
}

// render gives the groups of a view, and last the view itself, which has the rows if there are none.
func (c *Client) render(ctx context.Context, place database.Place, view, search string) ([]renderedView, error) {
	// With a target, the kernel does not make this view the database's current one.
	body := object{"id": place.ID, "blockID": place.Block, "viewID": view, "pageSize": allRows, "createIfNotExist": false, "targetItemID": unusedID}
	if search != "" {
		body["query"] = search
	}
	data, err := get[struct{ View renderedView }](ctx, c, "av/renderAttributeView", body)
	return append(data.View.Groups, data.View), err
}

// Render gives the rows that pass a view's filters, in its order. One that is in two groups comes twice.
func (c *Client) Render(ctx context.Context, place database.Place, view string) (rows []Rendered, err error) {
	groups, err := c.render(ctx, place, view, "")
	for _, group := range groups {
		rows = append(append(rows, group.Rows...), group.Cards...)
	}
	return rows, err
}

// Shown is Render for the block's own view as the user sees it: without hidden groups, and narrowed by its search field.
func (c *Client) Shown(ctx context.Context, place database.Place, search string) (ids []string, err error) {
	groups, err := c.render(ctx, place, "", search)
	for _, group := range groups {
		for _, row := range append(group.Rows, group.Cards...) {
			if group.GroupHidden == 0 {
				ids = append(ids, row.ID)
			}
		}
	}
	return ids, err
}

// RenderRow gives the values of one row, whatever hides it. It costs as much as rendering all.
func (c *Client) RenderRow(ctx context.Context, id, row string) (values []Value, err error) {
	data, err := get[[]Database](ctx, c, "av/getAttributeViewKeys", object{"id": row, "avID": id, "itemID": row})
	for _, found := range data {
		for _, column := range found.KeyValues {
			values = append(values, column.Values...)
		}
	}
	return values, err
}

// DatabaseIn gives the id of the database that a block's DOM or Markdown shows, if it is such a block.
func DatabaseIn(block string) string {
	if match := shownDatabase().FindStringSubmatch(block); match != nil {
		return match[1]
	}
	return ""
}

// IndexedDatabases lists the blocks that show a database, or any for no id. The places have only ID and Block.
// Unlike Mirrors and SearchDatabases, it knows of a block that a program has appended.
func (c *Client) IndexedDatabases(ctx context.Context, id string) (places []database.Place, err error) {
	if err := c.Flush(ctx); err != nil {
		return nil, err
	}
	statement := "SELECT id, markdown FROM blocks WHERE type = 'av' AND instr(markdown, " + quoted(id) + ") ORDER BY id LIMIT 1000000"
	blocks, err := get[[]Child](ctx, c, "query/sql", object{"stmt": statement, "mode": "readonly"})
	for _, block := range blocks {
		places = append(places, database.Place{ID: DatabaseIn(block.Markdown), Block: block.ID})
	}
	return places, err
}

// Mirrors lists the blocks that the kernel has registered as showing a database.
func (c *Client) Mirrors(ctx context.Context, id string) (blocks []string, err error) {
	data, err := get[struct{ RefDefs []struct{ RefID string } }](ctx, c, "av/getMirrorDatabaseBlocks", object{"avID": id})
	for _, mirror := range data.RefDefs {
		blocks = append(blocks, mirror.RefID)
	}
	slices.Sort(blocks)
	return blocks, err
}

// Relating lists some databases, among them all that have a relation to this one.
func (c *Client) Relating(ctx context.Context, id string) (ids []string, err error) {
	if secret, err := c.HasUnlocked(ctx); err != nil {
		return nil, err
	} else if secret { // An encrypted notebook's register of relations cannot be read.
		places, err := c.SearchDatabases(ctx, "")
		for _, other := range places {
			ids = append(ids, other.ID)
		}
		return ids, err
	}
	register, err := fs.ReadFile(c.FS(ctx, databasesFolder), "relations.msgpack")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if ids = anyID().FindAllString(string(register), -1); !slices.Contains(ids, id) {
		return nil, err
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// Related lists the rows of another database, or of this one, that the rows of this one are related to.
func (d *Database) Related(other string) (rows []string) {
	for _, column := range d.KeyValues {
		for _, value := range column.Values {
			if column.Key.Type == "relation" && column.Key.Relation.AvID == other && value.Relation != nil {
				rows = append(rows, value.Relation.BlockIDs...)
			}
		}
	}
	return rows
}

// SearchDatabases lists those that some note shows and whose name holds each word of the keyword. It needs no index.
// The places lack their Note.
func (c *Client) SearchDatabases(ctx context.Context, keyword string) (places []database.Place, err error) {
	search := func(from string, excludes []string) (ids []string, err error) {
		data, err := get[struct {
			Results []struct{ AvID, AvName, BlockID, HPath string }
		}](ctx, c, "av/searchAttributeView", object{"keyword": keyword, "blockID": from, "excludes": append([]string{}, excludes...)})
		for _, found := range data.Results {
			ids, places = append(ids, found.AvID), append(places, database.Place{ID: found.AvID, Name: found.AvName, Block: found.BlockID, Path: found.HPath})
		}
		return ids, err
	}
	files, err := fs.ReadDir(c.FS(ctx, databasesFolder), ".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []string
	for _, file := range files {
		if id, is := strings.CutSuffix(file.Name(), ".json"); is {
			all = append(all, id)
		}
	}
	for from := 0; from < len(all); from += searchLimit {
		if _, err := search("", slices.Concat(all[:from], all[min(from+searchLimit, len(all)):])); err != nil {
			return nil, err
		}
	}
	// An encrypted notebook keeps its own, in a folder that cannot be listed. They are searched from one of its notes.
	notes, err := c.unlockedNotes(ctx)
	for _, from := range notes {
		for seen := []string{}; err == nil; {
			var more []string
			if more, err = search(from, slices.Concat(all, seen)); more == nil {
				break
			}
			seen = append(seen, more...)
		}
	}
	return places, err
}
