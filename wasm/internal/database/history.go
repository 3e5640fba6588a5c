package database

import (
	"math"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// blockLink is the start of an address that opens a block.
const blockLink = "siyuan://blocks/"

var linkedBlock = textutil.Pattern(blockLink + `(\d{14}-[0-9a-z]{7})`)

// statement is a mention with its place in time.
type statement struct {
	mention
	day   string
	order int
}

func (s statement) isBefore(other statement) bool {
	return s.day < other.day || s.day == other.day && s.order < other.order
}

// tracked is a row of the table, with all that has been said of it.
type tracked struct {
	Row
	title wording
	// blocks are those that it comes from, by the ledger or by its own links.
	blocks     []string
	statements []statement
	// closedIn is the column that says that the row is over, if one does.
	closedIn string
	takenBy  *candidate
}

// track also lists the new rows that the user unticked or has deleted, by their sentence and by their day and title.
func (t *Target) track() (rows []*tracked, unwanted map[string][]mention) {
	byID, closing := map[string]*tracked{}, t.closing()
	for _, row := range t.Table.Rows {
		r := &tracked{Row: row, title: wordingOf(row.Cells[t.Table.Columns[0].ID]), blocks: t.linkedBlocks(row)}
		for column, cells := range closing {
			if slices.Contains(cells, row.Cells[column]) {
				r.closedIn = column
			}
		}
		rows, byID[row.ID] = append(rows, r), r
	}
	unwanted = map[string][]mention{}
	for order, e := range t.Ledger.standing(t.Table) {
		for _, m := range e.Mentions {
			if r := byID[m.Row]; r != nil {
				r.statements, r.blocks = append(r.statements, r.placed(statement{m, e.Day, order})), append(r.blocks, m.Block)
			} else {
				for _, key := range t.unwantedKeys(statement{m, e.Day, order}) {
					unwanted[key] = append(unwanted[key], m)
				}
			}
		}
	}
	return rows, unwanted
}

func (t *Target) unwantedKeys(s statement) []string {
	keys := []string{s.day + s.Said[t.titleID()]}
	if s.Sentence != "" {
		keys = append(keys, s.Block+s.Sentence)
	}
	return keys
}

func (t *Target) linkedBlocks(row Row) (blocks []string) {
	if row.Bound != "" {
		blocks = append(blocks, row.Bound)
	}
	for _, field := range t.Fields {
		if field.IsSource {
			blocks = append(blocks, blocksIn(row.Cells[t.columns[field.Key].ID])...)
		}
	}
	return blocks
}

func blocksIn(cell string) (blocks []string) {
	if strings.Contains(cell, blockLink) {
		for _, link := range linkedBlock().FindAllStringSubmatch(cell, -1) {
			blocks = append(blocks, link[1])
		}
	}
	return blocks
}

// placed gives a statement the time at which its sentence first spoke of the row, so that reading it again makes it no newer.
func (r *tracked) placed(s statement) statement {
	if at := slices.IndexFunc(r.statements, func(old statement) bool { return old.isFrom(s.mention) && old.Sentence == s.Sentence }); at >= 0 {
		s.day, s.order = r.statements[at].day, r.statements[at].order
	}
	return s
}

func latest(day string, m mention) statement {
	return statement{m, day, math.MaxInt}
}

// isOutdated is true if a later source has spoken of the column, or with no column of the row at all.
func (r *tracked) isOutdated(s statement, column string) bool {
	s = r.placed(s)
	return slices.ContainsFunc(r.statements, func(other statement) bool {
		return (column == "" || other.Said[column] != "") && s.isBefore(other)
	})
}

// isOurs is true of a cell that is as we last wrote it, or that is empty and has never been written.
func (r *tracked) isOurs(column string) bool {
	for _, s := range slices.Backward(r.statements) {
		if wrote, did := s.Wrote[column]; did {
			return wrote == digest(r.Cells[column])
		}
	}
	return r.Cells[column] == ""
}

// hasSaid reports whether a source has given a column this value before, and whether it was then written.
func (r *tracked) hasSaid(m mention, column string) (said, written bool) {
	for _, s := range r.statements {
		if s.isFrom(m) {
			same := s.Said[column] == m.Said[column]
			_, wrote := s.Wrote[column]
			said, written = same, same && (written || wrote)
		}
	}
	return said, written
}

// OpenRows lists the rows that are not over, by field key: at most so many, those that the text most likely speaks of.
func (t *Target) OpenRows(text string, most int) (open []map[string]string) {
	const steps = 10
	rows, _ := t.track()
	words, byShare := wordingOf(text), [steps + 1][]*tracked{}
	for _, r := range slices.Backward(rows) {
		if step := steps - int(steps*r.title.within(words)); r.closedIn == "" && r.title.size > 0 {
			byShare[step] = append(byShare[step], r)
		}
	}
	likeliest := slices.Concat(byShare[:]...)
	for _, r := range likeliest[:min(len(likeliest), most)] {
		values := map[string]string{}
		for _, field := range t.Fields {
			if !field.IsSource {
				values[field.Key] = textutil.Cut(textutil.OneLine(r.Cells[t.columns[field.Key].ID]), 120)
			}
		}
		open = append(open, values)
	}
	return open
}
