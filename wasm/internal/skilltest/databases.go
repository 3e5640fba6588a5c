package skilltest

// The databases that a case gives.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/sorting"
	"siyuan-copilot/wasm/internal/workspace"
)

var (
	databaseKeys = []string{"name", "id", "columns", "rows", "matches"}
	columnKeys   = []string{"type", "options"}
	givenRowKeys = []string{"cells", "note", "source", "edited"}
	columnTypes  = []string{"title", "text", "number", "date", "select", "multi-select", "checkbox", "url", "email", "phone", "links", "computed"}
)

type givenDatabase struct {
	database.Table
	pasts   map[string]database.Past
	matches map[string]string
	// bound are the notes of its rows.
	bound workspace.Memory
}

// memory has the case's databases in the note that the skill runs in.
func (c testCase) memory(skillID string) workspace.Memory {
	if c.databases == nil {
		return c.notes
	}
	own := workspace.Note{ID: noteID(0), Title: c.title, Content: cmp.Or(c.document, c.Input), Ledgers: map[string]database.Ledger{}}
	notes := slices.Clone(c.notes)
	for _, given := range c.databases {
		own.Tables, notes = append(own.Tables, given.Table), append(notes, given.bound...)
		own.Ledgers[given.ID] = given.Supposed(skillID, given.pasts, given.matches)
	}
	return append(notes, own)
}

// partID is in SiYuan's form, and the same in every run.
func partID(kind rune, base, number int) string {
	return fmt.Sprintf("20240101%06d-%c%06d", base, kind, number)
}

func (r *reader) databases(node *yaml.Node) (databases []givenDatabase) {
	for i, item := range r.list(node, "databases", aList) {
		fields, ok := r.fields(item, diag.Words("a database", "数据库"), databaseKeys...)
		if !ok {
			continue
		}
		id := cmp.Or(r.text(fields["id"], "id"), partID('d', i, 0))
		d := givenDatabase{pasts: map[string]database.Past{}}
		d.Place = database.Place{ID: id, Name: r.text(fields["name"], "name"), Block: partID('b', i, 0), Note: noteID(0)}
		if d.Columns = r.columns(cmp.Or(fields["columns"], &yaml.Node{Kind: yaml.MappingNode, Line: item.Line, Column: item.Column}), i); d.Columns == nil {
			continue
		}
		for j, row := range r.list(fields["rows"], "rows", aList) {
			r.row(&d, row, partID('r', i, j+1), partID('n', i, j+1))
		}
		d.gatherOptions()
		d.matches = r.matches(d.Table, fields["matches"])
		databases = append(databases, d)
	}
	return databases
}

// columns has the title first. It is nil after an error, which would bring one more for each cell.
func (r *reader) columns(node *yaml.Node, base int) (columns []database.Column) {
	before, titles := len(r.problems), 0
	declared, _ := r.fields(node, "columns")
	for i, name := range inFileOrder(declared) {
		fields := map[string]*yaml.Node{"type": declared[name]} // `Due: date`
		if value := given(declared[name]); value != nil && value.Kind != yaml.ScalarNode {
			fields, _ = r.fields(value, name, columnKeys...)
		}
		column := database.Column{ID: partID('c', base, i+1), Name: name, Kind: database.Text, Options: r.textList(fields["options"], "options")}
		if column.Options != nil {
			column.Kind = database.Select
		}
		column.Kind = cmp.Or(database.Kind(r.oneOf(fields["type"], "type", columnTypes)), column.Kind)
		if column.Options != nil && !hasOptions(column) {
			r.report(unknownKey.New("options", columnKeys[:1]), fields["options"])
		}
		if column.Kind == database.Title {
			columns, titles = slices.Insert(columns, 0, column), titles+1
		} else {
			columns = append(columns, column)
		}
	}
	if titles != 1 && r.problems[before:].Err() == nil {
		r.report(oneTitle.New(), node)
	}
	if r.problems[before:].Err() != nil {
		return nil
	}
	return columns
}

func hasOptions(column database.Column) bool {
	return column.Kind == database.Select || column.Kind == database.MultiSelect
}

// row reads a map of cells, or a map that has one under `cells`.
func (r *reader) row(d *givenDatabase, node *yaml.Node, id, idOfNote string) {
	what := diag.Words("a row", "行")
	cells, _ := r.fields(node, what)
	var fields map[string]*yaml.Node
	if inner := given(cells["cells"]); inner != nil && inner.Kind == yaml.MappingNode {
		fields, _ = r.fields(node, what, givenRowKeys...)
		cells, _ = r.fields(inner, "cells")
	}
	row := database.Row{ID: id, Cells: map[string]string{}}
	for _, name := range inFileOrder(cells) {
		column, err := d.Named(name)
		cell := r.cell(cells[name], name)
		if err == nil && column.Kind != database.Computed {
			cell, err = column.AcceptKnown(cell)
		}
		if r.reportAll(err, cells[name]); cell != "" {
			row.Cells[column.ID] = cell
		}
	}
	past := database.Past{Source: r.text(fields["source"], "source")}
	for _, name := range r.textList(fields["edited"], "edited") {
		column, err := d.Named(name)
		r.reportAll(err, fields["edited"])
		past.Edited = append(past.Edited, column.ID)
	}
	if fields["note"] != nil {
		row.Bound = idOfNote
		d.bound = append(d.bound, workspace.Note{ID: row.Bound, Title: row.Cells[d.Columns[0].ID], Content: r.text(fields["note"], "note")})
	}
	d.Rows, d.pasts[id] = append(d.Rows, row), past
}

// cell has the items of a list each on a line.
func (r *reader) cell(node *yaml.Node, column string) string {
	if value := given(node); value != nil && value.Kind == yaml.SequenceNode {
		return strings.Join(r.textList(value, column), "\n")
	}
	return r.text(node, column)
}

// gatherOptions gives a column that declares none those that its cells have, as typing them in SiYuan would.
func (d *givenDatabase) gatherOptions() {
	for i, column := range d.Columns {
		for _, row := range d.Rows {
			d.Columns[i] = withOptions(d.Columns[i], row.Cells[column.ID])
		}
	}
}

func withOptions(column database.Column, cell string) database.Column {
	for option := range strings.SplitSeq(cell, "\n") {
		if option != "" && hasOptions(column) && !slices.Contains(column.Options, option) {
			column.Options = append(slices.Clip(column.Options), option)
		}
	}
	return column
}

func (r *reader) matches(table database.Table, node *yaml.Node) map[string]string {
	fields, _ := r.fields(node, "matches")
	matches := map[string]string{}
	for _, key := range inFileOrder(fields) {
		var options []string
		for _, column := range table.Columns {
			options = append(options, column.Options...)
		}
		if strings.Contains(key, ".") {
			matches[key] = r.oneOf(fields[key], key, options)
		} else if matches[key] = r.text(fields[key], key); matches[key] != "" {
			_, err := table.Named(matches[key])
			r.reportAll(err, fields[key])
		}
	}
	return matches
}

// oneOf may also be empty.
func (r *reader) oneOf(node *yaml.Node, what string, choices []string) string {
	text := r.text(node, what)
	if text != "" && !slices.Contains(choices, text) {
		skill.Suggest(r.report(notOneOf.New(what, choices, text), node), text, choices)
	}
	return text
}

func inFileOrder(fields map[string]*yaml.Node) []string {
	return sorting.Stable(slices.Collect(maps.Keys(fields)), func(a, b string) int {
		return cmp.Or(fields[a].Line-fields[b].Line, fields[a].Column-fields[b].Column)
	})
}
