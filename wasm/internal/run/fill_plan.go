package run

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/template"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

var (
	fillNested = diag.Define(diag.Error, "fill.nested",
		"/{skill} fills a database, so it cannot run inside another skill.", "/{skill} 用于填写数据库，不能在其他技能中运行。")
	fillNoSiYuan = diag.Define(diag.Error, "fill.no-siyuan",
		"/{skill} fills a database in SiYuan, and this run is not connected to it.", "/{skill} 用于填写思源中的数据库，但本次运行没有连接思源。").
		WithFix("Run it in SiYuan.", "请在思源中运行。").
		WithCommandFix("Run it in SiYuan, or set SIYUAN_BASE_URL for the command.")
	whichDatabase = diag.Define(diag.Error, "fill.which-database",
		"No database is selected. There are: {names}.", "没有选中数据库。现有的数据库：{names}。").
		WithFix("Select one, type the command below it, or name it with --database.", "请选中一个数据库、在它下方输入命令，或用 --database 指定。")
	noDatabases = diag.Define(diag.Error, "fill.no-databases", "There is no database to fill.", "没有可以填写的数据库。")
	whichColumn = diag.Define(diag.Error, "fill.which-column",
		"No column of “{database}” was chosen. It has: {columns}.", "没有选择“{database}”的列。可选的列：{columns}。").
		WithFix("Name one with --column.", "请用 --column 指定一列。")
	ticksUnseen = diag.Define(diag.Error, "fill.ticks-unseen",
		"{count} rows are ticked, but SiYuan has drawn only {drawn} of them, so the others cannot be told.", "勾选了 {count} 行，但思源只绘制了其中 {drawn} 行，无法得知其余是哪些。").
		WithFix("Tick rows that are near each other, or filter the view and tick none.", "请勾选相邻的行，或筛选视图后不勾选任何行。")
	fillsRows = diag.Define(diag.Info, "fill.rows",
		"Rows of “{database}” to read, with their notes, for “{column}”: {count}.", "为填写“{column}”列，读取“{database}”的 {count} 行及其绑定的文档。")
	nothingToFill = diag.Define(diag.Info, "fill.nothing", "There is no cell to fill in “{column}” of “{database}”.", "“{database}”的“{column}”列没有需要填写的单元格。")
	onlyTicked    = diag.Define(diag.Info, "fill.only-ticked", "Only the ticked rows are read: {count} of {total}.", "只读取勾选的行：{total} 行中的 {count} 行。")
	rowsHidden    = diag.Define(diag.Info, "fill.rows-hidden", "Rows that the view hides are left out: {count}.", "视图隐藏的 {count} 行不在其中。")
	cellsKept     = diag.Define(diag.Info, "fill.cells-kept", "Cells that have a value are kept: {count}.", "已有值的 {count} 个单元格保持不变。").
			WithFix("/fill --overwrite replaces them.", "如需替换，请用 /fill --overwrite。")
)

// planFill settles the database, the column and the rows, and refuses all that can be refused without a model.
func (j *job) planFill(ctx context.Context) (*filling, error) {
	switch {
	case j.outer != nil:
		return nil, fillNested.New(j.skill.ID)
	case j.tools.Notes() == nil:
		return nil, fillNoSiYuan.New(j.skill.ID)
	}
	wanted, err := j.fillSettings(ctx)
	if err != nil {
		return nil, err
	}
	place, grid, err := j.databaseToFill(ctx, wanted.database)
	if err != nil {
		return nil, err
	}
	if j.Tools.Kernel != nil {
		if _, err := j.Tools.Workspace().Writable(ctx, place.Note); err != nil {
			return nil, err
		}
	}
	f := &filling{job: j}
	if f.table, err = j.tools.Notes().Table(ctx, place); err != nil {
		return nil, err
	}
	if f.column, err = f.columnToFill(ctx, cmp.Or(wanted.column, grid.Column)); err != nil {
		return nil, err
	}
	if f.rows, err = f.rowsToFill(ctx, grid); err != nil {
		return nil, err
	}
	all := len(f.rows)
	f.rows = slices.DeleteFunc(f.rows, func(row database.Row) bool { return !wanted.overwrite && !blank(row.Cells[f.column.ID]) })
	if len(f.rows) == 0 {
		j.notify(nothingToFill.New(f.column.Name, f.table.Name))
	} else {
		j.notify(fillsRows.New(f.table.Name, f.column.Name, len(f.rows)))
	}
	if kept := all - len(f.rows); kept > 0 {
		j.notify(cellsKept.New(kept))
	}
	return f, nil
}

// fillSettings is save.fill with the run's arguments.
type fillSettings struct {
	database, column string
	overwrite        bool
}

func (j *job) fillSettings(ctx context.Context) (wanted fillSettings, err error) {
	fill := j.skill.Save.Fill
	for text, source := range map[*string]*template.Template{&wanted.database: fill.Database, &wanted.column: fill.Column} {
		if source != nil {
			if *text, err = source.Render(ctx, j.vars, j.Now); err != nil {
				return wanted, err
			}
			*text = strings.TrimSpace(*text)
		}
	}
	if fill.Overwrite != nil {
		wanted.overwrite, err = fill.Overwrite.Holds(ctx, j.vars, j.Now)
	}
	return wanted, err
}

// databaseToFill also gives what the user has marked in the database, if the run's note shows it.
func (j *job) databaseToFill(ctx context.Context, name string) (database.Place, note.Grid, error) {
	grids, meant, err := j.grids(ctx)
	if err != nil {
		return database.Place{}, note.Grid{}, err
	}
	if name != "" {
		place, err := workspace.OneDatabase(ctx, j.tools.Notes(), name, isShown(grids))
		if err != nil {
			return place, note.Grid{}, err
		}
		// Several blocks may show it, each with its own view.
		if meant < 0 || grids[meant].Database != place.ID {
			meant = slices.IndexFunc(grids, func(grid note.Grid) bool { return grid.Database == place.ID })
		}
		if meant < 0 || name == place.Block && name != grids[meant].Block {
			return place, note.Grid{}, nil
		}
	}
	if meant < 0 && len(grids) == 1 {
		meant = 0
	}
	if meant >= 0 {
		place, err := workspace.OneDatabase(ctx, j.tools.Notes(), grids[meant].Block, isShown(grids))
		return place, grids[meant], err
	}
	place, err := j.unmarkedDatabase(ctx, grids)
	return place, note.Grid{}, err
}

// grids are the databases of the run's note. An editor holds only part of a long note, so the kernel is asked when that does not settle it.
func (j *job) grids(ctx context.Context) (grids []note.Grid, meant int, err error) {
	caret := j.request.Input.BlockID
	if meant = -1; j.pages.shown != nil {
		if grids, meant = j.pages.shown.Grids(caret); meant >= 0 {
			return grids, meant, nil
		}
	}
	if err = j.readWhole(ctx); j.pages.whole != nil {
		grids, meant = j.pages.whole.Grids(caret)
	}
	return grids, meant, err
}

// unmarkedDatabase is the only one of a test case. In SiYuan the user is told what there is to choose from.
func (j *job) unmarkedDatabase(ctx context.Context, grids []note.Grid) (database.Place, error) {
	places, err := j.tools.Notes().Databases(ctx, "")
	switch {
	case err != nil:
		return database.Place{}, err
	case len(places) == 0:
		return database.Place{}, noDatabases.New()
	case len(places) == 1 && j.Tools.Kernel == nil:
		return places[0], nil
	}
	places = slices.DeleteFunc(places, func(place database.Place) bool { return len(grids) > 0 && !isShown(grids)(place) })
	return database.Place{}, whichDatabase.New(workspace.DatabaseNames(places))
}

func isShown(grids []note.Grid) func(database.Place) bool {
	return func(place database.Place) bool {
		return slices.ContainsFunc(grids, func(grid note.Grid) bool { return grid.Database == place.ID })
	}
}

func (f *filling) columnToFill(ctx context.Context, name string) (_ database.Column, err error) {
	if name != "" {
		return f.table.Writable(name)
	}
	var names []string
	// The title comes last: it is seldom the one.
	for _, column := range slices.Concat(f.table.Columns[1:], f.table.Columns[:1]) {
		if column.Kind != database.Computed {
			names = append(names, column.Name)
		}
	}
	if f.Tools.AskUser != nil {
		question := diag.Words("Which column of “{database}” should be filled?", "要填写“{database}”的哪一列？", f.table.Name)
		if LanguageOf(f.table.Name+" "+strings.Join(names, " ")) == "Chinese" {
			question.En = question.Zh
		}
		name, err = f.Tools.AskUser(ctx, tool.Question{Skill: f.skill.ID, Text: question.En, Options: names, Closed: true})
	}
	if name == "" {
		return database.Column{}, cmp.Or[error](err, whichColumn.New(f.table.Name, names))
	}
	return f.table.Writable(name)
}

// rowsToFill are the ticked ones, or else those of the block's view, in its order.
func (f *filling) rowsToFill(ctx context.Context, grid note.Grid) (rows []database.Row, err error) {
	if f.Tools.Kernel == nil {
		return slices.Clone(f.table.Rows), nil
	}
	ids := grid.Ticked
	if grid.Count > len(ids) && !grid.AllTicked {
		return nil, ticksUnseen.New(grid.Count, len(ids))
	}
	if len(ids) == 0 || grid.Count > len(ids) {
		if ids, err = f.Tools.Kernel.Shown(ctx, f.table.Place, grid.Search); err != nil {
			return nil, err
		}
		if grid.Count > 0 {
			ids = ids[:min(grid.Count, len(ids))]
		}
	}
	byID := f.table.RowsByID()
	for _, id := range ids {
		if row, there := byID[id]; there {
			rows = append(rows, row)
			delete(byID, id)
		}
	}
	if grid.Count > 0 || len(grid.Ticked) > 0 {
		f.notify(onlyTicked.New(len(rows), len(f.table.Rows)))
	} else if len(byID) > 0 {
		f.notify(rowsHidden.New(len(byID)))
	}
	return rows, nil
}
