package database

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	columnGone = diag.Define(diag.Error, "database.column-gone",
		"The column “{column}” of “{database}” has been deleted, or given another type, so nothing was written.",
		"“{database}”的“{column}”列已被删除或改了类型，因此没有写入。").WithFix("Run the skill again.", "请重新运行技能。")
	rowChanged = diag.Define(diag.Error, "database.row-changed",
		"The row “{row}” of “{database}” changed in the meantime, so nothing was written.",
		"“{database}”中的“{row}”一行在此期间发生了变化，因此没有写入。").WithFix("Run the skill again.", "请重新运行技能。")
	addedMeanwhile = diag.Define(diag.Error, "database.added-meanwhile",
		"A row like “{row}” was added to “{database}” in the meantime, so nothing was written.",
		"在此期间，已有与“{row}”相同的行加入“{database}”，因此没有写入。").WithFix("Run the skill again.", "请重新运行技能。")
	badCell = diag.Define(diag.Error, "database.bad-cell", "Nothing was written. In the row “{row}”: {cause}", "没有写入。“{row}”一行：{cause}")
)

// Write is what is left to do of an accepted Proposal. Its values suit their columns.
type Write struct {
	// Columns are to be added, with the ids that they have here.
	Columns []Column
	// Rows are to be added at the end, with the ids that they have here.
	Rows  []Row
	Cells []CellChange
}

// CellChange is a new value for a row that exists. An empty Now clears the cell.
type CellChange struct{ Row, Column, Was, Now string }

// Idle is true when nothing would change.
func (w Write) Idle() bool { return w.Rows == nil && w.Cells == nil }

// Write checks the proposal against the table as it is now, which is the zero Table if that is yet to be created.
// What has been done already is left out, so accepting twice does no harm.
func (p Proposal) Write(now Table) (write Write, err error) {
	present, before, kin := now.RowsByID(), p.basis(), p.kin(now)
	for _, row := range p.Rows {
		held, exists := present[row.ID]
		if row.Skip || exists && row.Status == Added {
			continue
		}
		if p.Basis != nil && row.Status == Added && kin[row.ID] > before.Kin[row.ID] {
			return Write{}, addedMeanwhile.New(p.titleOf(row), p.Database.Name)
		}
		added := Row{ID: row.ID, Cells: map[string]string{}}
		for _, shown := range p.Columns {
			cell := row.Cells[shown.ID]
			if cell.Skip || cell.Now == cell.Was {
				continue
			}
			column, there := now.Column(shown.ID)
			if !there && shown.New {
				column = shown
			} else if column.Kind != shown.Kind {
				return Write{}, columnGone.New(shown.Name, p.Database.Name)
			}
			value, err := column.Accept(cell.Now)
			switch {
			case err != nil:
				return Write{}, badCell.New(p.titleOf(row), err)
			case row.Status == Added:
				added.Cells[column.ID] = value
			case !exists, held.Cells[column.ID] != cell.Was && held.Cells[column.ID] != value:
				return Write{}, rowChanged.New(p.titleOf(row), p.Database.Name)
			case held.Cells[column.ID] != value:
				write.Cells = append(write.Cells, CellChange{row.ID, column.ID, cell.Was, value})
			}
		}
		if row.Status == Added {
			write.Rows = append(write.Rows, added)
		}
	}
	if !write.Idle() {
		write.Columns = slices.DeleteFunc(slices.Clone(p.Columns), func(column Column) bool {
			_, there := now.Column(column.ID)
			return there || !column.New
		})
	}
	return write, nil
}

// Writes is true if accepting it would change a cell.
func (p Proposal) Writes() bool { return slices.ContainsFunc(p.Rows, ProposedRow.writes) }

func (row ProposedRow) writes() bool {
	for _, cell := range row.Cells {
		if !row.Skip && !cell.Skip && cell.Now != cell.Was {
			return true
		}
	}
	return false
}

func (p Proposal) titleOf(row ProposedRow) string {
	return textutil.Cut(row.Cells[p.Columns[0].ID].Now, 60)
}

// kin counts, for each row that could be added, the table's rows with its title or its source. If there are more
// when it is accepted, another run has added it meanwhile.
func (p Proposal) kin(table Table) map[string]int {
	counts, kin := map[string]int{}, map[string]int{}
	for _, row := range table.Rows {
		counts[fold(row.Cells[table.Columns[0].ID])]++
		for _, cell := range row.Cells {
			for _, block := range blocksIn(cell) {
				counts[block]++
			}
		}
	}
	delete(counts, "")
	for _, row := range p.Rows {
		if row.Status != Added && row.Other != nil {
			row = *row.Other
		}
		if count := counts[fold(row.Cells[p.Columns[0].ID].Now)] + counts[row.Source.Block]; row.Status == Added && count > 0 {
			kin[row.ID] = count
		}
	}
	return kin
}
