// Package database turns the items of an answer into rows: which column takes what, which row is meant, and what
// would change. It does no I/O.
package database

import "slices"

// Table is a database at one moment, with every row whatever its views hide.
type Table struct {
	Place
	// Columns has the title first.
	Columns []Column
	Rows    []Row
	// Uncomputed counts the rows that the view hides and whose computed cells were not read.
	Uncomputed int
}

// Row is one item of a database.
type Row struct {
	ID string
	// Bound is the note or block that the row stands for, if any.
	Bound string
	// Cells is by column id, and lacks the empty ones.
	Cells map[string]string
}

// Column finds a column by its id.
func (t Table) Column(id string) (Column, bool) {
	if at := slices.IndexFunc(t.Columns, func(c Column) bool { return c.ID == id }); at >= 0 {
		return t.Columns[at], true
	}
	return Column{}, false
}

// RowsByID has each row under its id.
func (t Table) RowsByID() map[string]Row {
	rows := make(map[string]Row, len(t.Rows))
	for _, row := range t.Rows {
		rows[row.ID] = row
	}
	return rows
}
