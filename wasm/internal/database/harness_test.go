package database

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

var todoFields = []Field{
	{Key: "task", Kind: Title, Names: []string{"Task", "任务"}},
	{Key: "owner", Kind: Text, Names: []string{"Owner", "负责人", "Assignee"}, Identifies: true},
	{Key: "due", Kind: Date, Names: []string{"Due", "截止日期", "Deadline"}},
	{Key: "priority", Kind: Select, Names: []string{"Priority", "优先级"}, Choices: []Choice{
		{Key: "high", Names: []string{"High", "高", "P0"}}, {Key: "medium", Names: []string{"Medium", "中", "P1"}},
	}},
	{Key: "status", Kind: Select, Names: []string{"Status", "状态"}, Choices: []Choice{
		{Key: "open", Names: []string{"To do", "待办", "未开始"}},
		{Key: "done", Names: []string{"Done", "已完成", "完成"}, Closes: true},
		{Key: "cancelled", Names: []string{"Cancelled", "已取消"}, Closes: true},
	}},
	SourceField("source", []string{"Source", "来源"}),
}

// desk is a database, its ledger and its user.
type desk struct {
	t       testing.TB
	table   Table
	ledger  Ledger
	answers []string
	asked   []string
	rematch bool
	// text stands in for the sentences of a run.
	text string
}

// todo reads "block|sentence|task|owner|due|status|priority".
func todo(line string) Item {
	parts := append(strings.Split(line, "|"), "", "", "", "")
	return Item{
		Values:   map[string]string{"task": parts[2], "owner": parts[3], "due": parts[4], "status": parts[5], "priority": parts[6]},
		Defaults: map[string]string{"priority": "medium", "status": "open"},
		Source:   Source{Block: fmt.Sprintf("20261201000000-%07s", parts[0]), Text: parts[1]},
	}
}

func (d *desk) target() *Target {
	return &Target{
		Table: d.table, New: d.table.Columns == nil, Ledger: d.ledger, Skill: "todos", Fields: todoFields, Chinese: true, Rematch: d.rematch,
		Keep: func(matches map[string]string) error { d.ledger = d.ledger.Matched(matches); return nil },
		Ask: func(question string, options []string) (answer string, _ error) {
			if d.asked = append(d.asked, question+strings.Join(options, "/")); len(d.answers) > 0 {
				answer, d.answers = d.answers[0], d.answers[1:]
			}
			return answer, nil
		},
	}
}

func (d *desk) propose(day string, lines ...string) *Proposal {
	d.t.Helper()
	target, items := d.target(), []Item{}
	if _, err := target.Fit(); err != nil {
		d.t.Fatal(err)
	}
	text := ""
	for _, line := range lines {
		items, text = append(items, todo(line)), text+todo(line).Source.Text
	}
	proposal, _, err := target.Propose(items, Occasion{Day: day, Label: day, Text: cmp.Or(d.text, text)})
	if err != nil {
		d.t.Fatal(err)
	}
	return proposal
}

// accept returns the table as it was, for an undo.
func (d *desk) accept(p *Proposal) (before Table) {
	d.t.Helper()
	write, err := p.Write(d.table)
	if err != nil {
		d.t.Fatal(err)
	}
	before, d.ledger = d.table, d.ledger.With(*p, d.table)
	d.table.Columns, d.table.Rows = slices.Concat(d.table.Columns, write.Columns), slices.Concat(d.table.Rows, write.Rows)
	for i := range d.table.Columns {
		d.table.Columns[i].New = false
	}
	for _, cell := range write.Cells {
		d.put(slices.IndexFunc(d.table.Rows, func(row Row) bool { return row.ID == cell.Row }), cell.Column, cell.Now)
	}
	return before
}

func (d *desk) run(day string, lines ...string) Table {
	d.t.Helper()
	return d.accept(d.propose(day, lines...))
}

func (d *desk) put(row int, column, value string) {
	d.table.Rows = slices.Clone(d.table.Rows)
	d.table.Rows[row].Cells = maps.Clone(d.table.Rows[row].Cells)
	d.table.Rows[row].Cells[column] = value
}

func (d *desk) edit(row int, name, value string) {
	d.put(row, d.table.Columns[slices.IndexFunc(d.table.Columns, func(c Column) bool { return c.Name == name })].ID, value)
}

// want compares all columns but those of links.
func (d *desk) want(rows ...string) {
	d.t.Helper()
	var got []string
	for _, row := range d.table.Rows {
		var cells []string
		for _, column := range d.table.Columns {
			if column.Kind != Links {
				cells = append(cells, row.Cells[column.ID])
			}
		}
		got = append(got, strings.Join(cells, "|"))
	}
	if !slices.Equal(got, rows) {
		d.t.Errorf("the table has\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(rows, "\n"))
	}
}

// outline is each row's status, with ? if it is unticked and ! if a cell of it is.
func outline(p *Proposal) string {
	var rows []string
	for _, row := range p.Rows {
		text := string(row.Status)
		if row.Skip {
			text += "?"
		}
		if slices.ContainsFunc(slices.Collect(maps.Values(row.Cells)), func(cell Cell) bool { return cell.Skip }) {
			text += "!"
		}
		rows = append(rows, text)
	}
	return strings.Join(rows, " ")
}

func (d *desk) wantOutline(p *Proposal, want string) *Proposal {
	d.t.Helper()
	if got := outline(p); got != want {
		d.t.Errorf("proposed %q, want %q", got, want)
	}
	return p
}
