package database

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/textutil"
)

// MaxItems bounds the rows of one run.
const MaxItems = 5000

var (
	tooManyItems = diag.Define(diag.Error, "database.too-many-rows", "The answer has {count} rows, more than the limit of {limit}.", "回答有 {count} 行，超过 {limit} 行的上限。").
			WithFix("Select less text.", "请少选一些文本。")
	untitled    = diag.Define(diag.Warning, "database.untitled", "{count} items have no title, and are not saved.", "有 {count} 项没有标题，不会保存。")
	overAlready = diag.Define(diag.Info, "database.over-already", "These are over and have no row, so they are not added: {titles}", "以下事项已经结束，数据库中也没有对应的行，因此不添加：{titles}")
)

// Occasion is the text that items come from.
type Occasion struct {
	// Day is the text's own, as YYYY-MM-DD. What a later day says wins over what an earlier one did.
	Day string
	// Label is shown for a link to it.
	Label string
	Text  string
}

// proposer builds one Proposal.
type proposer struct {
	*Target
	Occasion
	basis basis
	// terms are those of the text.
	terms map[string]bool
}

// Propose compares items with the table. It may ask which option is meant.
func (t *Target) Propose(items []Item, occasion Occasion) (*Proposal, diag.List, error) {
	if len(items) > MaxItems {
		return nil, nil, tooManyItems.New(len(items), MaxItems)
	}
	p := proposer{t, occasion, basis{Day: occasion.Day, Matches: t.matches, Mentions: map[string]mention{}}, map[string]bool{}}
	for _, term := range wordingOf(occasion.Text).terms {
		p.terms[term] = true
	}
	var candidates []*candidate
	var notices diag.List
	for _, item := range items {
		c, err := p.read(item)
		if err != nil {
			return nil, nil, err
		}
		if c.values[p.titleID()] != "" {
			candidates = append(candidates, c)
		}
	}
	if lost := len(items) - len(candidates); lost > 0 {
		notices = append(notices, untitled.New(lost))
	}
	rows, unwanted := t.track()
	t.pair(candidates, rows)
	proposal, over := &Proposal{Database: t.Table.Place, New: t.New}, []string{}
	for _, c := range candidates {
		if c.row == nil && c.closes && c.nearScore < similar {
			over = append(over, c.values[p.titleID()])
			continue
		}
		row, err := p.rowFor(c, unwanted)
		if err != nil {
			return nil, nil, err
		}
		proposal.Rows = append(proposal.Rows, row)
	}
	if len(over) > 0 {
		notices = append(notices, overAlready.New(textutil.Cut(strings.Join(over, "; "), 200)))
	}
	for _, field := range t.Fields {
		if !t.isOpen(field) {
			proposal.Columns = append(proposal.Columns, t.columns[field.Key])
		}
	}
	p.basis.Kin = proposal.kin(t.Table)
	proposal.Basis = json.RawMessage(textutil.JSON(p.basis))
	return proposal, notices, nil
}

func (t *Target) titleID() string { return t.columns[t.Fields[0].Key].ID }

func (p proposer) read(item Item) (*candidate, error) {
	m := mention{Block: item.Source.Block, Sentence: digest(fold(item.Source.Text)), Said: map[string]string{}}
	c := &candidate{statement: latest(p.Day, m), values: map[string]string{}, defaults: item.Defaults, source: item.Source, sentence: wordingOf(item.Source.Text)}
	for _, field := range p.Fields {
		value, column := strings.TrimSpace(item.Values[field.Key]), p.columns[field.Key]
		choice, _ := field.choice(value)
		if c.closes = c.closes || choice.Closes; value == "" || p.isOpen(field) {
			continue
		}
		cell, remark, err := p.cell(field, value)
		if err != nil {
			return nil, err
		}
		if remark != nil {
			c.remarks = append(c.remarks, remark.Text())
		} else if cell != "" {
			c.values[column.ID], m.Said[column.ID] = cell, digest(cell)
		}
	}
	c.title = wordingOf(c.values[p.titleID()])
	c.isChange, c.isHandover = c.closes || postpones().MatchString(item.Source.Text), handsOver().MatchString(item.Source.Text)
	return c, nil
}

// rowFor is the likelier reading of an item, with the other one to switch to.
func (p proposer) rowFor(c *candidate, unwanted map[string][]mention) (ProposedRow, error) {
	if c.row != nil {
		row := p.changed(c, c.row)
		isTie := c.near != nil && c.score < byBlock && c.score-c.nearScore < tooClose
		// A small model repeats the open rows that it was shown, whether the text speaks of them or not.
		isUnmentioned := c.score < byBlock && !slices.ContainsFunc(c.title.terms, func(term string) bool { return p.terms[term] })
		if row.Status == Changed && (c.score < byWords || isTie || isUnmentioned) {
			row.Skip = true
			row.Remarks = append(row.Remarks, diag.Words("It is not certain that “{item}” means this row.", "不能确定“{item}”指的就是这一行。", c.values[p.titleID()]))
		}
		if c.closes || c.score >= repeated {
			return row, nil
		}
		other, err := p.added(c, note.NewID(), false)
		row.Other = &other
		return row, err
	}
	id, remark := note.NewID(), diag.Text{}
	if earlier := unwanted[c.Block+c.Sentence]; c.Sentence != "" && len(earlier) > 0 {
		at := max(slices.IndexFunc(earlier, func(m mention) bool { return m.Said[p.titleID()] == c.Said[p.titleID()] }), 0)
		id, remark = earlier[at].Row, diag.Words("You unticked or deleted this row before.", "你之前取消勾选或删除过这一行。")
		unwanted[c.Block+c.Sentence] = slices.DeleteFunc(earlier, func(m mention) bool { return m.Row == id })
	}
	row, err := p.added(c, id, true)
	if row.Skip = remark.En != "" || c.closes || c.nearScore >= byWords; remark.En != "" {
		row.Remarks = append(row.Remarks, remark)
	} else if c.near != nil {
		row.Remarks = append(row.Remarks, diag.Words("It resembles the row “{row}”.", "与已有的“{row}”一行相似。", textutil.Cut(c.near.Cells[p.titleID()], 60)))
	}
	if c.near != nil && !c.near.taken {
		c.near.taken, row.Other = true, new(p.changed(c, c.near))
	}
	return row, err
}

// added asks about a default's option only for a row that is likely to be added.
func (p proposer) added(c *candidate, id string, mayAsk bool) (ProposedRow, error) {
	row := ProposedRow{ID: id, Status: Added, Cells: map[string]Cell{}, Source: c.source, Remarks: slices.Clone(c.remarks)}
	for _, field := range p.Fields {
		column, fallback := p.columns[field.Key], c.defaults[field.Key]
		cell := c.values[column.ID]
		choice, declared := field.choice(fallback)
		var remark *diag.Diagnostic
		var err error
		switch {
		case p.isOpen(field), cell != "":
		case field.IsSource:
			cell = p.link(column, "", c.source)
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
	row := ProposedRow{ID: old.ID, Status: Unchanged, Cells: map[string]Cell{}, Source: c.source}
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
		default:
			// Whoever reports a task as done need not be its owner.
			cell.Now, cell.Skip = value, said || !old.isOurs(column.ID) || c.closes && field.Identifies && cell.Was != ""
			row.Status, writes = Changed, writes || !cell.Skip
		}
		row.Cells[column.ID] = cell
	}
	if at := slices.IndexFunc(p.Fields, func(f Field) bool { return f.IsSource && !p.isOpen(f) }); at >= 0 && writes {
		column := p.columns[p.Fields[at].Key]
		row.Cells[column.ID] = Cell{Was: old.Cells[column.ID], Now: p.link(column, old.Cells[column.ID], c.source)}
	}
	if !slices.Contains(old.blocks, c.Block) || c.Block == "" {
		row.Remarks = slices.Clone(c.remarks)
	}
	p.note(c, row)
	return row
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
		return source.Text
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
