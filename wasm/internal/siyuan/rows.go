package siyuan

import (
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/textutil"
)

// savesAtOnce is how many operations make one transaction, behind which the user's own edits wait.
// For each, the kernel reads and saves the whole database.
const savesAtOnce = 25

// mostQueued is how many new cells, and how many changed ones, are written in transactions. Beyond it those cost too much.
const mostQueued = 120

// DatabaseEdit is a change of one database, or the taking back of one.
type DatabaseEdit struct {
	ID string
	// Keys are added after the column Previous.
	Keys     []Key
	Previous string
	// Rows are added at the end. The values of each have their KeyID and Row, and the title comes first.
	Rows  [][]Value
	Cells []CellEdit
	// The rest are removed. Options has of each key only those that go.
	RemovedRows    []string
	RemovedOptions []Key
	RemovedKeys    []string
}

// CellEdit writes a value to a row that exists.
type CellEdit struct {
	Row, Key string
	Value    Value
	// IsFirst says that the cell has never had a value, and IsErased that it is to be so again. Value is then blank.
	IsFirst, IsErased bool
	// IsBound is true of the title of a row that stands for a block, which is written too.
	IsBound bool
}

// IsIdle is true when nothing would change.
func (e DatabaseEdit) IsIdle() bool {
	return len(e.Keys)+len(e.Rows)+len(e.Cells)+len(e.RemovedRows)+len(e.RemovedOptions)+len(e.RemovedKeys) == 0
}

// forKernel reports whether that is 3.7, which saves the whole database after each cell, and lets a value change rows.
// There an erased value moves to a row that is then removed. Later kernels can only leave it blank.
func (c *Client) forKernel(ctx context.Context, e DatabaseEdit) (fitted DatabaseEdit, is37 bool, err error) {
	if len(e.Cells) == 0 {
		return e, false, nil
	}
	version, err := c.Version(ctx)
	if !strings.HasPrefix(version, "3.7.") {
		return e, false, err
	}
	e.Cells = slices.Clone(e.Cells)
	erases := false
	for i, cell := range e.Cells {
		if cell.IsErased {
			e.Cells[i].Value.Row, erases = unusedID, true
		}
	}
	if erases {
		e.RemovedRows = append(slices.Clip(e.RemovedRows), unusedID)
	}
	return e, true, nil
}

func (e DatabaseEdit) additions() (list []note.Operation) {
	previous := e.Previous
	for _, key := range e.Keys {
		list = append(list, note.Operation{Action: "addAttrViewCol", AvID: e.ID, ID: key.ID, Name: key.Name, Type: key.Type, PreviousID: previous})
		if previous = key.ID; len(key.Options) > 0 {
			list = append(list, note.Operation{Action: "updateAttrViewColOptions", AvID: e.ID, ID: key.ID, Data: key.Options})
		}
	}
	return list
}

func (e DatabaseEdit) removals() (list []note.Operation) {
	if len(e.RemovedRows) > 0 {
		list = append(list, note.Operation{Action: "removeAttrViewBlock", AvID: e.ID, SrcIDs: e.RemovedRows})
	}
	for _, key := range e.RemovedOptions {
		for _, option := range key.Options {
			list = append(list, note.Operation{Action: "removeAttrViewColOption", AvID: e.ID, ID: key.ID, Data: option.Name})
		}
	}
	for _, id := range e.RemovedKeys {
		list = append(list, note.Operation{Action: "removeAttrViewCol", AvID: e.ID, ID: id})
	}
	return list
}

// EditDatabase makes the edit, and has open tables drawn again. It may fail halfway, and does not always know that it failed.
// Only transactions take turns with the user's own edits. Any other call saves over those that are made while it lasts,
// so none is used that saves more than once.
func (c *Client) EditDatabase(ctx context.Context, e DatabaseEdit) error {
	e, is37, err := c.forKernel(ctx, e)
	if err == nil {
		err = c.inTurns(ctx, e.additions())
	}
	switch {
	case err != nil:
	case len(e.Cells) <= mostQueued:
		err = c.inTurns(ctx, cellOperations(e.ID, e.Cells))
	case is37:
		err = c.setCellsIn37(ctx, e.ID, e.Cells)
	default:
		err = c.setCells(ctx, e.ID, e.Cells)
	}
	if err == nil {
		err = c.addRows(ctx, e.ID, e.Rows)
	}
	if err == nil {
		err = c.inTurns(ctx, e.removals())
	}
	return err
}

func (c *Client) inTurns(ctx context.Context, list []note.Operation) (err error) {
	for at := 0; at < len(list) && err == nil; at += savesAtOnce {
		err = c.Transact(ctx, list[at:min(at+savesAtOnce, len(list))])
	}
	return err
}

// cellOperations writes equal values from the last to the first, since the kernel puts a row above those that joined its group before.
func cellOperations(id string, cells []CellEdit) (list []note.Operation) {
	var gists []string
	for _, cell := range cells {
		gist := cell.Key + cell.Value.Gist()
		at := slices.Index(gists, gist)
		if at < 0 {
			at = len(list)
		}
		gists = slices.Insert(gists, at, gist)
		list = slices.Insert(list, at, note.Operation{Action: "updateAttrViewCell", AvID: id, KeyID: cell.Key, RowID: cell.Row, Data: cell.Value})
	}
	return list
}

func (c *Client) addRows(ctx context.Context, id string, rows [][]Value) error {
	if len(rows) == 0 || len(slices.Concat(rows...)) > mostQueued {
		return c.appendRows(ctx, id, rows)
	}
	var list []note.Operation
	var cells []CellEdit
	for _, values := range rows {
		title := values[0]
		// After a row that does not exist means at the end. Without ignoreTip, an open table would take the keyboard.
		list = append(list, note.Operation{
			Action: "insertAttrViewBlock", AvID: id, PreviousID: unusedID, IgnoreDefaultFill: true, Context: map[string]string{"ignoreTip": "true"},
			Srcs: []note.NewRow{{ID: title.Row, ItemID: title.Row, Content: title.Block.Content, IsDetached: true}},
		})
		for _, value := range values[1:] {
			cells = append(cells, CellEdit{Row: value.Row, Key: value.KeyID, Value: value})
		}
	}
	// One transaction, so that no cell is written for a row that was not added.
	return c.Transact(ctx, append(list, cellOperations(id, cells)...))
}

func (c *Client) appendRows(ctx context.Context, id string, rows [][]Value) error {
	if len(rows) == 0 {
		return nil
	}
	return c.Call(ctx, "av/appendAttributeViewDetachedBlocksWithValues", object{"avID": id, "blocksValues": rows}, nil)
}

func (c *Client) setCells(ctx context.Context, id string, cells []CellEdit) error {
	if len(cells) == 0 {
		return nil
	}
	values := make([]object, len(cells))
	for i, cell := range cells {
		values[i] = object{"keyID": cell.Key, "itemID": cell.Row, "value": cell.Value}
	}
	return c.Call(ctx, "av/batchSetAttributeViewBlockAttrs", object{"avID": id, "values": values}, nil)
}

// setCellsIn37 spares that kernel its save after each cell, except for a title that a block keeps.
func (c *Client) setCellsIn37(ctx context.Context, id string, cells []CellEdit) error {
	var appended [][]Value
	var together, bound []CellEdit
	replaced := DatabaseEdit{ID: id}
	for _, cell := range cells {
		if cell.IsBound {
			bound = append(bound, cell)
			continue
		}
		if cell.IsFirst || len(cell.Value.Options) > 0 { // Appending a row that exists only gives it the values.
			cell.Value.Row, cell.Value.KeyID = cell.Row, cell.Key
			if appended = append(appended, []Value{cell.Value}); cell.IsFirst {
				continue
			}
			// A second value shows once the first is erased.
			cell.Value, replaced.RemovedRows = Value{Row: unusedID}, []string{unusedID}
		}
		// The kernel takes a value but does not save if it poses as an option with no name. So the last saves for all.
		if last := len(together) - 1; last >= 0 {
			together[last].Value.Type, together[last].Value.Options = "select", []choice{{}}
		}
		together = append(together, cell)
	}
	err := c.appendRows(ctx, id, appended)
	if err == nil {
		err = c.setCells(ctx, id, together)
	}
	if err == nil && together != nil { // Any rendering gives each value its column's type back.
		err = c.Call(ctx, "av/renderAttributeView", object{"id": id, "createIfNotExist": false, "ignoreRows": true}, nil)
	}
	if err == nil {
		err = c.inTurns(ctx, replaced.removals())
	}
	if err == nil {
		err = c.inTurns(ctx, cellOperations(id, bound))
	}
	return err
}

// CreateDatabase stores one with no rows, which no note shows yet. Its view has the database's own id.
// No call lets the title column be given an id, so this writes the file, in the format of 3.7, which later kernels upgrade.
func (c *Client) CreateDatabase(ctx context.Context, id, name, viewName string, keys []Key, widths []string) error {
	var keyValues, columns []object
	for i, key := range keys {
		keyValues = append(keyValues, object{"key": key})
		columns = append(columns, object{"id": key.ID, "width": widths[i], "wrap": key.Type == "block" || key.Type == "text" || key.Type == "mAsset"})
	}
	view := object{
		"id": id, "name": viewName, "type": "table", "pageSize": 50, "filters": []object{{"combination": "and"}},
		"table": object{"spec": 0, "id": note.NewID(), "showIcon": true, "columns": columns},
	}
	file := object{"spec": 5, "id": id, "name": name, "keyValues": keyValues, "viewID": id, "views": []object{view}}
	return c.WriteFile(ctx, databasesFolder+"/"+id+".json", []byte(textutil.JSON(file)))
}

// RemoveDatabase is for one that no note shows, which the kernel does not check. SiYuan's history keeps a copy.
func (c *Client) RemoveDatabase(ctx context.Context, id string) error {
	return c.Call(ctx, "av/removeUnusedAttributeView", object{"id": id}, nil)
}
