package main

import (
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/markdown"
)

// tableOf writes a proposal as a Markdown table, with each row as accepting would leave it.
func tableOf(proposal *database.Proposal) string {
	line := func(first string, cell func(database.Column) string) string {
		cells := []string{first}
		for _, column := range proposal.Columns {
			cells = append(cells, cell(column))
		}
		return "| " + strings.Join(cells, " | ") + " |"
	}
	lines := []string{
		line("", func(column database.Column) string { return markdown.Escape(column.Name) }),
		line("---", func(database.Column) string { return "---" }),
	}
	for _, row := range proposal.Rows {
		status := string(row.Status)
		if row.Skip {
			status = "not saved"
		}
		lines = append(lines, line(status, func(column database.Column) string {
			cell := row.Cells[column.ID]
			if cell.Skip {
				cell.Now = cell.Was
			}
			return markdown.Escape(strings.ReplaceAll(cell.Now, "\n", "; "))
		}))
	}
	return strings.Join(lines, "\n")
}
