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
	savedBefore = diag.Words("This text was saved before, and the model did not say this then.", "这段文字之前保存过，当时模型没有给出这项内容。")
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
	// unwanted is from track.
	unwanted map[string][]mention
}

// Propose compares items with the table. It may ask which option is meant.
func (t *Target) Propose(items []Item, occasion Occasion) (*Proposal, diag.List, error) {
	if len(items) > MaxItems {
		return nil, nil, tooManyItems.New(len(items), MaxItems)
	}
	p := proposer{Target: t, Occasion: occasion, basis: basis{Day: occasion.Day, Text: digest(t.Skill + occasion.Day + fold(occasion.Text)), Matches: t.matches, Mentions: map[string]mention{}}, terms: map[string]bool{}}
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
	var rows []*tracked
	rows, p.unwanted = t.track()
	t.joinTwins(candidates)
	t.pair(candidates, rows)
	isRepeat := slices.ContainsFunc(t.Ledger.standing(t.Table), func(e entry) bool { return e.Text == p.basis.Text && e.wrote() })
	proposal, over := &Proposal{Database: t.Table.Place, New: t.New}, []string{}
	for _, c := range candidates {
		var row ProposedRow
		var err error
		switch {
		case c.match.row != nil:
			row, err = p.existing(c)
		case c.twin != nil && (c.closes || c.postpones):
			continue
		case c.closes && c.rival.row == nil:
			over = append(over, c.values[p.titleID()])
			continue
		default:
			row, err = p.fresh(c)
		}
		if err != nil {
			return nil, nil, err
		}
		// What differs on a second reading of the same text is the model's whim.
		if isRepeat && row.writes() {
			row.Skip, row.Remarks = true, append(row.Remarks, savedBefore)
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
	c := &candidate{statement: latest(p.Day, m), item: item, values: map[string]string{}, sentence: wordingOf(item.Source.Text)}
	for _, field := range p.Fields {
		value, column := strings.TrimSpace(item.Values[field.Key]), p.columns[field.Key]
		choice, _ := field.choice(value)
		c.closes = c.closes || choice.Closes
		c.postpones = c.postpones || isDate(field) && value != "" && postponement().MatchString(item.Source.Text)
		c.handsOver = c.handsOver || field.Identifies && handsOverTo(value, item.Source.Text)
		if choice.Closes && p.isOpen(field) {
			c.remarks = append(c.remarks, diag.Words("No column can say “{value}”.", "没有可以表示“{value}”的列。", p.nameOf(choice.Names)))
		}
		if value == "" || p.isOpen(field) {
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
	return c, nil
}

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
