package database

import (
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/textutil"
)

// existing proposes the change of an item's row, with a new row as the other reading.
func (p proposer) existing(c *candidate) (ProposedRow, error) {
	const tooCloseToTell = 0.05
	row := p.changed(c, c.match.row)
	isTie := c.rival.ground == c.match.ground && c.match.fit-c.rival.fit < tooCloseToTell
	// A small model repeats the open rows that it was shown, whether the text speaks of them or not.
	isUnmentioned := !slices.ContainsFunc(c.title.terms, func(term string) bool { return p.terms[term] })
	if row.Status == Changed && (c.match.ground == probably || c.match.ground == byWords && (isTie || isUnmentioned)) {
		row.Skip = true
		row.Remarks = append(row.Remarks, diag.Words("It is not certain that “{item}” means this row.", "不能确定“{item}”指的就是这一行。", c.values[p.titleID()]))
	}
	if c.closes || c.match.ground == repeated {
		return row, nil
	}
	other, err := p.added(c, note.NewID(), false)
	row.Other = &other
	return row, err
}

// fresh proposes a new row, with the change of one that it resembles as the other reading.
func (p proposer) fresh(c *candidate) (ProposedRow, error) {
	id, wasUnwanted := p.unwantedID(c)
	row, err := p.added(c, id, true)
	near := c.rival.row
	switch row.Skip = true; {
	case wasUnwanted:
		row.Remarks = append(row.Remarks, diag.Words("You unticked or deleted this row before.", "你之前取消勾选或删除过这一行。"))
	case c.twin != nil:
		row.Remarks = append(row.Remarks, diag.Words("The text says this twice, and a row above has it.", "文中两次提到这件事，上面已有对应的行。"))
	// In a table that only logs things, finished ones belong.
	case !c.closes && slices.ContainsFunc(p.Fields, Field.closes) && reportsFinished(c.title, c.item.Source.Text):
		row.Remarks = append(row.Remarks, diag.Words("Its sentence seems to say that this is finished.", "原句似乎是说这件事已经完成。"))
	case near != nil:
		row.Skip = c.closes || c.rival.ground >= byWords && !near.takenBy.closes
		row.Remarks = append(row.Remarks, diag.Words("It resembles the row “{row}”.", "与已有的“{row}”一行相似。", textutil.Cut(near.Cells[p.titleID()], 60)))
	default:
		row.Skip = false
	}
	if near != nil && near.takenBy == nil {
		near.takenBy, row.Other = c, new(p.changed(c, near))
	}
	return row, err
}

// unwantedID is that of the row which the item was before, if the user turned it down, and else a fresh one.
func (p proposer) unwantedID(c *candidate) (id string, found bool) {
	for _, key := range p.unwantedKeys(c.statement) {
		for _, m := range p.unwanted[key] {
			if _, taken := p.basis.Mentions[m.Row]; !taken && !p.differ(m.Said, c.Said, identifies) {
				return m.Row, true
			}
		}
	}
	return note.NewID(), false
}

// added asks about a default's option only for a row that is likely to be added.
func (p proposer) added(c *candidate, id string, mayAsk bool) (ProposedRow, error) {
	row := ProposedRow{ID: id, Status: Added, Cells: map[string]Cell{}, Source: c.item.Source, Remarks: slices.Clone(c.remarks)}
	for _, field := range p.Fields {
		column, fallback := p.columns[field.Key], c.item.Defaults[field.Key]
		cell := c.values[column.ID]
		choice, declared := field.choice(fallback)
		var remark *diag.Diagnostic
		var err error
		switch {
		case p.isOpen(field), c.item.Values[field.Key] != "", cell != "":
		case field.IsSource:
			cell = p.link(column, "", c.item.Source)
		case declared && !mayAsk:
			cell, _ = p.knownOption(field, choice)
		case fallback != "":
			if cell, remark, err = p.cell(field, fallback); err != nil {
				return row, err
			} else if remark != nil {
				row.Remarks = append(row.Remarks, remark.Text())
			}
		}
		if cell != "" {
			row.Cells[column.ID] = Cell{Now: cell}
		}
	}
	p.note(c, row)
	return row, nil
}

func (p proposer) changed(c *candidate, old *tracked) ProposedRow {
	row := ProposedRow{ID: old.ID, Status: Unchanged, Cells: map[string]Cell{}, Source: c.item.Source}
	writes := false
	for _, field := range p.Fields {
		column := p.columns[field.Key]
		if p.isOpen(field) {
			continue
		}
		cell := Cell{Was: old.Cells[column.ID], Now: old.Cells[column.ID]}
		said, written := old.hasSaid(c.mention, column.ID)
		switch value := c.values[column.ID]; {
		case column.Kind == Title, value == "", column.holds(cell.Was, value), written, old.isOutdated(c.statement, column.ID):
		case c.closes && isDate(field): // It is the day on which the work was done.
		case field.Identifies && cell.Was != "" && !c.changesOwner(old, cell.Was, value):
		default:
			cell.Now, cell.Skip = value, said || !old.isOurs(column.ID)
			row.Status, writes = Changed, writes || !cell.Skip
		}
		row.Cells[column.ID] = cell
	}
	if at := slices.IndexFunc(p.Fields, func(f Field) bool { return f.IsSource && !p.isOpen(f) }); at >= 0 && writes {
		column := p.columns[p.Fields[at].Key]
		row.Cells[column.ID] = Cell{Was: old.Cells[column.ID], Now: p.link(column, old.Cells[column.ID], c.item.Source)}
	}
	if !slices.Contains(old.blocks, c.Block) || c.Block == "" {
		row.Remarks = slices.Clone(c.remarks)
	}
	p.note(c, row)
	return row
}

// changesOwner is false of someone who only reports on a task, or is one of those who have it.
func (c *candidate) changesOwner(old *tracked, was, now string) bool {
	isReadAgain := old == c.match.row && c.match.ground >= byBlock
	isUsersChoice := old != c.match.row
	return c.handsOver || isReadAgain || isUsersChoice || hasAllNames(now, was)
}

// holds is true if a cell says a value already, though maybe more exactly or in another order.
func (c Column) holds(cell, value string) bool {
	switch c.Kind {
	case Date:
		_, end, isPeriod := strings.Cut(cell, PeriodMark)
		return cell == value || !isPeriod && strings.HasPrefix(cell, value) || strings.HasPrefix(end, value)
	case Text, MultiSelect, Select:
		held, said := namesIn(cell), namesIn(value)
		return cell == value || len(held) == len(said) && !slices.ContainsFunc(said, func(name string) bool { return !isNamed(name, held) })
	}
	return cell == value
}

// link adds a source to a cell. One that has room for a single address keeps the first.
func (p proposer) link(column Column, held string, source Source) string {
	address := blockLink + source.Block
	switch {
	case source.Block == "" && column.Kind == Text && held == "":
		return Inert(source.Text)
	case source.Block == "", strings.Contains(held, address):
	case column.Kind == Links:
		if linked, err := column.Accept(held + "\n" + address + " " + textutil.OneLine(p.Label)); err == nil {
			return linked
		}
	case held == "":
		return address
	}
	return held
}

// note keeps what the ledger is to learn if the row is accepted.
func (p proposer) note(c *candidate, row ProposedRow) {
	m := c.mention
	m.Row, m.Adds, m.Said, m.Wrote = row.ID, row.Status == Added, maps.Clone(c.Said), map[string]string{}
	for column, cell := range row.Cells {
		if cell.Now != cell.Was {
			m.Wrote[column] = digest(cell.Now)
		}
	}
	p.basis.Mentions[row.ID] = m
}
