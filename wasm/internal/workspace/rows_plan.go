package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/siyuan"
)

var (
	errDatabaseThere = diag.Define(diag.Error, "database.exists",
		"There is already a database called “{database}”, so nothing was written.", "已有名为“{database}”的数据库，因此没有写入。").
		WithFix("Run again to add the rows to that one, or choose another name.", "请重新运行以把行添加到该数据库，或换一个名称。")
	errBoundTitle = diag.Define(diag.Error, "database.bound-title",
		"The row “{row}” stands for a note or block, so its title cannot be empty. Nothing was written.",
		"“{row}”一行绑定了文档或块，标题不能为空，因此没有写入。").WithFix("Give it a title, or leave it as it is.", "请给出标题，或保持原样。")
	errCreateEncrypted = diag.Define(diag.Error, "database.encrypted",
		"A database cannot be created in an encrypted notebook.", "无法在加密笔记本中创建数据库。").
		WithFix("Insert an empty database there, name it “{database}”, and run the skill again.", "请先在其中插入一个空数据库并命名为“{database}”，再重新运行技能。")
	errMarkupName = diag.Define(diag.Error, "database.markup-name",
		`“{name}” cannot be the name of a new database or column: SiYuan would draw its < or " as HTML.`,
		`“{name}”不能用作新数据库或新列的名称：思源会把其中的 < 或 " 当作 HTML 显示。`).WithFix("Choose a name without them.", "请换一个不含这些符号的名称。")
	errBadID = diag.Define(diag.Error, "database.bad-id", "“{id}” is not a SiYuan id, so nothing was written.", "“{id}”不是思源的 ID，因此没有写入。")
)

// rowsPlan is a proposal that has passed the guard, against its database as it is now.
type rowsPlan struct {
	proposal database.Proposal
	before   database.Table
	write    database.Write
	edit     siyuan.DatabaseEdit
	// back is nil when nothing would change.
	back *rowsReversal
}

func (rows *rowsPlan) creates() bool { return rows.back != nil && rows.back.Created }

// planRows writes nothing. A new database would be shown in the note.
func (w *Workspace) planRows(ctx context.Context, p database.Proposal, noteID string) (*rowsPlan, error) {
	place, stored, err := w.open(ctx, p.Database)
	creates := p.New && errNoDatabase.Matches(err)
	switch {
	case creates:
		place, stored = p.Database, &siyuan.Database{}
		place.Note = noteID
		err = w.requireCreatable(ctx, place)
	case err == nil:
		_, err = w.Writable(ctx, place.Note)
	}
	if err != nil {
		return nil, err
	}
	p.Database, p.Time = place, cmp.Or(p.Time, time.Now().UnixMilli())
	rows := &rowsPlan{proposal: p, before: w.tableOf(place, stored, stored.View(""))}
	if rows.write, err = p.Write(rows.before); err != nil || rows.write.Idle() {
		return rows, err
	}
	rows.edit.ID, rows.back = place.ID, &rowsReversal{Database: place, Created: creates, Rows: map[string]map[string]string{}}
	if columns := rows.before.Columns; len(columns) > 0 {
		rows.edit.Previous = columns[len(columns)-1].ID
	}
	keys := rows.planColumns(stored)
	for _, row := range rows.write.Rows {
		w.planRow(rows, keys, row)
	}
	for _, cell := range rows.write.Cells {
		if err := w.planCell(ctx, rows, stored, keys[keyIndex(keys, cell.Column)], cell); err != nil {
			return nil, err
		}
	}
	rows.back.Orders = ordersIn(stored, rows.write.Cells)
	return rows, rows.check()
}

func (w *Workspace) requireCreatable(ctx context.Context, place database.Place) error {
	if secret, err := w.IsEncrypted(ctx, place.Note); err != nil {
		return err
	} else if secret {
		return errCreateEncrypted.New(place.Name)
	}
	others, err := w.Databases(ctx, "")
	if len(database.Named(others, place.Name)) > 0 {
		return errDatabaseThere.New(place.Name)
	}
	return err
}

// check is for the names and ids that SiYuan would take on trust.
func (rows *rowsPlan) check() error {
	var names []string
	if rows.creates() {
		names = append(names, rows.back.Database.Name)
	}
	for _, key := range rows.edit.Keys {
		names = append(names, key.Name)
	}
	if at := slices.IndexFunc(names, func(name string) bool { return strings.ContainsAny(name, `<"`) }); at >= 0 {
		return errMarkupName.New(names[at])
	}
	ids := append([]string{rows.edit.ID, rows.back.Database.Block}, rows.back.Columns...)
	for _, row := range rows.write.Rows {
		ids = append(ids, row.ID)
	}
	if at := slices.IndexFunc(ids, func(id string) bool { return !markdown.IsID(id) }); at >= 0 {
		return errBadID.New(ids[at])
	}
	return nil
}

func keyIndex(keys []siyuan.Key, id string) int {
	return slices.IndexFunc(keys, func(key siyuan.Key) bool { return key.ID == id })
}

// planColumns gives every column as the write will leave it, with the options that it adds.
func (rows *rowsPlan) planColumns(stored *siyuan.Database) (keys []siyuan.Key) {
	for _, column := range rows.before.Columns {
		key, _ := stored.Key(column.ID)
		keys = append(keys, key)
	}
	held := len(keys)
	for _, column := range rows.write.Columns {
		key := siyuan.NewKey(column)
		for _, name := range column.Options {
			key = withOption(key, name)
		}
		keys, rows.back.Columns = append(keys, key), append(rows.back.Columns, key.ID)
	}
	for i, key := range keys {
		if kind := key.Column().Kind; kind != database.Select && kind != database.MultiSelect {
			continue
		}
		for _, name := range rows.chosen(key.ID) {
			keys[i] = withOption(keys[i], name)
		}
		if added := keys[i].Options[len(key.Options):]; len(added) > 0 && i < held {
			rows.back.Options = append(rows.back.Options, siyuan.Key{ID: key.ID, Options: added})
		}
	}
	rows.edit.Keys = keys[held:]
	return keys
}

// chosen lists the options that are written to a column.
func (rows *rowsPlan) chosen(column string) (names []string) {
	for _, row := range rows.write.Rows {
		names = append(names, siyuan.Lines(row.Cells[column])...)
	}
	for _, cell := range rows.write.Cells {
		if cell.Column == column {
			names = append(names, siyuan.Lines(cell.Now)...)
		}
	}
	return names
}

// planRow fills a date that is set to default to now, as SiYuan does for a row that the user adds.
func (w *Workspace) planRow(rows *rowsPlan, keys []siyuan.Key, row database.Row) {
	var values []siyuan.Value
	gists := map[string]string{}
	for i, key := range keys {
		value := key.Value(row.Cells[key.ID], siyuan.Value{}, w.Zone)
		if row.Cells[key.ID] == "" && key.Type == "date" && key.Date.AutoFillNow {
			value = key.At(time.UnixMilli(rows.proposal.Time))
		}
		if gist := value.Gist(); gist != "" || i == 0 {
			value.KeyID, value.Row = key.ID, row.ID
			values, gists[key.ID] = append(values, value), gist
		}
	}
	rows.edit.Rows, rows.back.Rows[row.ID] = append(rows.edit.Rows, values), gists
}

func (w *Workspace) planCell(ctx context.Context, rows *rowsPlan, stored *siyuan.Database, key siyuan.Key, cell database.CellChange) error {
	old, isSet := stored.Cell(cell.Row, key.ID)
	value := key.Value(cell.Now, old, w.Zone)
	back := cellReversal{Row: cell.Row, Key: key.ID, Was: key.Restoring(old), WasUnset: !isSet, Now: value.Gist()}
	// The title of a bound row follows its block until it is given a text of its own, which the block keeps.
	if bound := old.Bound(); bound != "" {
		if cell.Now == "" {
			return errBoundTitle.New(cell.Was)
		}
		if _, err := w.Writable(ctx, bound); err != nil {
			return err
		}
		attrs, err := w.Attrs(ctx, bound)
		if err != nil {
			return err
		}
		back.Followed = strings.TrimSpace(attrs["custom-sy-av-s-text-"+stored.ID]) == ""
	}
	rows.edit.Cells = append(rows.edit.Cells, siyuan.CellEdit{Row: cell.Row, Key: key.ID, Value: value, IsFirst: !isSet, IsBound: old.Bound() != ""})
	rows.back.Cells = append(rows.back.Cells, back)
	return nil
}
