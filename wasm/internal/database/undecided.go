package database

import "siyuan-copilot/wasm/internal/diag"

var (
	notSaved = diag.Define(diag.Warning, "database.not-saved", "“{row}” is not saved. {reason}", "“{row}”没有保存。{reason}").
			WithFix("To decide, run the skill in this note.", "如需决定，请在该笔记中单独运行技能。")
	cellKept = diag.Define(diag.Warning, "database.cell-kept", "In the row “{row}”, “{column}” stays “{was}”, though the notes say “{now}”.", "“{row}”一行的“{column}”仍为“{was}”，而笔记中是“{now}”。").
			WithFix("To decide, run the skill in this note.", "如需决定，请在该笔记中单独运行技能。")
	remarked = diag.Define(diag.Warning, "database.remark", "“{row}”: {remark}", "“{row}”：{remark}")
)

// Undecided tells what a preview would have shown besides the changes, for a host that has none.
func (p Proposal) Undecided() (warnings diag.List) {
	for _, row := range p.Rows {
		for i, remark := range row.Remarks {
			if row.Skip && i == len(row.Remarks)-1 {
				warnings = append(warnings, notSaved.New(p.titleOf(row), remark))
			} else {
				warnings = append(warnings, remarked.New(p.titleOf(row), remark))
			}
		}
		for _, column := range p.Columns {
			if cell := row.Cells[column.ID]; cell.Skip && !row.Skip {
				warnings = append(warnings, cellKept.New(p.titleOf(row), column.Name, cell.Was, cell.Now))
			}
		}
	}
	return warnings
}
