package database

import (
	"encoding/json"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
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
	// Retried is true when the user has asked for another answer to it.
	Retried bool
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
	isRepeat := !occasion.Retried && slices.ContainsFunc(t.Ledger.standing(t.Table), func(e entry) bool { return e.Text == p.basis.Text && e.wrote() })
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
