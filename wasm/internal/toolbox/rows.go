package toolbox

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/workspace"
)

// maxRowMistakes is how many of a call's mistakes are told.
const maxRowMistakes = 10

var (
	errInRow = diag.Define(diag.Error, "tools.bad-row", "Nothing was written. Row {number}: {cause}", "没有写入。第 {number} 行：{cause}")
	errNoRow = diag.Define(diag.Error, "tools.no-row", "“{database}” has no row with the id “{id}”.", "“{database}”中没有 ID 为“{id}”的行。").
			WithFix("get_database gives each row's id.", "可用 get_database 查看各行的 ID。")
	errRowTwice   = diag.Define(diag.Error, "tools.row-twice", "The row {id} is given twice.", "行 {id} 出现了两次。")
	errNoCells    = diag.Define(diag.Error, "tools.no-cells", "It gives no cell a value.", "没有给出任何单元格的值。")
	errCellsApart = diag.Define(diag.Error, "tools.cells-apart", "Give all its values in cells, by column name.", "请把各列的值都按列名写在 cells 中。")
	errNotACell   = diag.Define(diag.Error, "tools.not-a-cell",
		"The value for “{column}” must be text, a number, true or false, or a list of options. Put a long number in quotes.",
		"“{column}”列的值必须是文本、数字、true 或 false，或选项的列表。很长的数字请加引号。")
	errBadColumn = diag.Define(diag.Error, "tools.bad-column",
		"Column {number} needs a name of its own, and one of these types: {types}. The first is the title, and takes text.",
		"第 {number} 列需要一个不重复的名称，类型须是以下之一：{types}。第一列是标题，只能是文本。")
	addedEarlier = diag.Define(diag.Info, "tools.rows-added-earlier",
		"Rows that an earlier attempt added are left as they are, and not added again: {count}.", "先前的尝试已添加其中 {count} 行，它们保持不变，不再重复添加。")
)

var columnTypes = []string{"text", "number", "date", "select", "multi-select", "checkbox", "url", "email", "phone"}

func (s *Set) createDatabase(ctx context.Context, r request) (*workspace.Write, error) {
	parent, err := s.noteOrCurrent(r.Args, "parentID")
	if err != nil {
		return nil, err
	}
	table := database.Table{Place: database.Place{ID: note.NewID(), Name: textutil.OneLine(r.Text("name")), Block: note.NewID()}}
	if table.Note, err = s.workspace.NoteOf(ctx, parent); err != nil {
		return nil, err
	}
	for i, given := range r.Objects("columns") {
		name, _ := given["name"].(string)
		kind, _ := given["type"].(string)
		column := database.Column{ID: note.NewID(), Name: textutil.OneLine(name), Kind: database.Kind(cmp.Or(kind, "text")), New: true}
		if i == 0 && (column.Kind == database.Text || column.Kind == database.Title) {
			column.Kind = database.Title
		} else if i == 0 || !slices.Contains(columnTypes, string(column.Kind)) {
			column.Name = ""
		}
		if options, _ := database.CellText(given["options"]); options != "" && (column.Kind == database.Select || column.Kind == database.MultiSelect) {
			column.Options = strings.Split(database.Inert(options), "\n")
		}
		table.Columns = append(table.Columns, column)
		if _, err := table.Named(column.Name); err != nil || column.Name == "" {
			return nil, errBadColumn.New(i+1, columnTypes)
		}
	}
	proposal, err := propose(table, r, newRow)
	if err != nil {
		return nil, err
	}
	proposal.New = true
	return s.workspace.PlanRows(ctx, proposal)
}

func (s *Set) addRows(ctx context.Context, r request) (*workspace.Write, error) {
	table, err := s.table(ctx, r.Args)
	if err != nil {
		return nil, err
	}
	proposal, err := propose(table, r, newRow)
	if err != nil {
		return nil, err
	}
	skipped := skipEarlier(table, proposal.Rows, r.earlierRows)
	write, err := s.workspace.PlanRows(ctx, proposal)
	if err == nil && skipped > 0 {
		write.Notices = append(write.Notices, addedEarlier.New(skipped))
	}
	return write, err
}

// newRow also takes a row in the form that get_database gives.
func newRow(given object) (database.Row, object, error) {
	if cells, nested := given["cells"].(object); nested && len(given) == 1 {
		given = cells
	}
	return database.Row{}, given, nil
}

// skipEarlier unticks one row for each that an earlier attempt added and that is still there. Equal titles pair before like ones.
func skipEarlier(table database.Table, rows []database.ProposedRow, earlier []string) (skipped int) {
	title, standing := table.Columns[0].ID, table.RowsByID()
	for _, same := range []func(a, b string) bool{strings.EqualFold, func(a, b string) bool { return database.Likeness(a, b) >= database.Same }} {
		for _, id := range earlier {
			added, there := standing[id]
			if at := slices.IndexFunc(rows, func(row database.ProposedRow) bool {
				return there && !row.Skip && same(row.Cells[title].Now, added.Cells[title])
			}); at >= 0 {
				rows[at].Skip, skipped = true, skipped+1
				delete(standing, id)
			}
		}
	}
	return skipped
}

func (s *Set) updateRows(ctx context.Context, r request) (*workspace.Write, error) {
	table, err := s.table(ctx, r.Args)
	if err != nil {
		return nil, err
	}
	rows, taken := table.RowsByID(), map[string]bool{}
	proposal, err := propose(table, r, func(given object) (database.Row, object, error) {
		id, _ := given["id"].(string)
		row, there := rows[id]
		cells, nested := given["cells"].(object)
		switch delete(given, "block"); {
		case !there:
			return row, nil, errNoRow.New(table.Name, id)
		case taken[id]:
			return row, nil, errRowTwice.New(id)
		case !nested || len(given) > 2:
			return row, nil, errCellsApart.New()
		}
		taken[id] = true
		return row, cells, nil
	})
	if err != nil {
		return nil, err
	}
	write, err := s.workspace.PlanRows(ctx, proposal)
	if err != nil {
		return nil, err
	}
	return write, s.seen.require(write, "")
}

// propose tells of the mistakes in all the rows at once. find gives the row that an entry means, with no id for a new one, and its cells.
func propose(table database.Table, r request, find func(object) (database.Row, object, error)) (database.Proposal, error) {
	proposal := database.Proposal{Database: table.Place, Columns: table.Columns}
	var mistakes diag.List
	for i, given := range r.Objects("rows") {
		row, cells, err := find(maps.Clone(given))
		var proposed database.ProposedRow
		if err == nil {
			proposed, err = proposeRow(table, row, cells, r.Flag("addOptions"))
		}
		for _, cause := range diag.From(err) {
			mistake := errInRow.New(i+1, cause)
			mistake.Fix = cause.Fix
			mistakes = append(mistakes, mistake)
		}
		proposal.Rows = append(proposal.Rows, proposed)
	}
	return proposal, mistakes[:min(len(mistakes), maxRowMistakes)].Err()
}

func proposeRow(table database.Table, row database.Row, given object, addOptions bool) (database.ProposedRow, error) {
	title := table.Columns[0].ID
	proposed := database.ProposedRow{ID: row.ID, Status: database.Changed, Cells: map[string]database.Cell{title: {Was: row.Cells[title], Now: row.Cells[title]}}}
	if row.ID == "" {
		proposed.ID, proposed.Status = note.NewID(), database.Added
	}
	var mistakes diag.List
	hasValue := false
	for _, name := range slices.Sorted(maps.Keys(given)) {
		column, err := table.Named(name)
		var value string
		if err == nil {
			value, err = cellText(column, given[name])
		}
		// What is given back as it was read stays, even where no call could write it.
		if was := row.Cells[column.ID]; err == nil && value != was {
			value, err = accepted(column, value, addOptions)
		}
		mistakes, hasValue = append(mistakes, diag.From(err)...), hasValue || value != "" || row.ID != ""
		proposed.Cells[column.ID] = database.Cell{Was: row.Cells[column.ID], Now: value}
	}
	if mistakes == nil && !hasValue {
		return proposed, errNoCells.New()
	}
	return proposed, mistakes.Err()
}

func accepted(column database.Column, value string, addOptions bool) (string, error) {
	cell, err := column.Accept(value)
	if err != nil || addOptions {
		return cell, err
	}
	if _, err := column.AcceptKnown(cell); err != nil {
		mistake := diag.From(err)[0]
		mistake.Fix = diag.Words("Use one of those, or set addOptions.", "请使用现有选项，或设置 addOptions。")
		return "", mistake
	}
	return cell, nil
}

func cellText(column database.Column, value any) (string, error) {
	text, ok := database.CellText(value)
	if !ok {
		return "", errNotACell.New(column.Name)
	}
	return text, nil
}
