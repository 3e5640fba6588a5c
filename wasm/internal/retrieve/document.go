package retrieve

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/siyuan"
)

// document is a note that was read, or the parts of a long one that match.
type document struct {
	siyuan.Labelled
	// blocks has those with text in reading order, headings too.
	blocks []*block
	// answers is true if a block of it speaks of enough of the question.
	answers bool
}

type block struct {
	id, kind, text string
	note           *document
	// index is its place in the note's blocks, and follows is false after a part that was not read.
	index   int
	follows bool
	// heading is the one that it is under, and lead the line that brings in its list, table or code.
	heading, lead *block
	// marker has its indent and its list item's bullet, number or box.
	marker string
	// isSource is false of what only gives context: a heading with text under it, and what the query leaves out.
	isSource, own bool
	counts        counts
	score         float64
	day           string
}

func holdsText(blockType string) bool {
	return slices.Contains([]string{"p", "h", "t", "c", "m", "av", "html"}, blockType)
}

// newDocument puts the rows of the index in order. An id with no row is of a part that was not read.
func newDocument(label siyuan.Labelled, order []string, rows map[string]*siyuan.Indexed) *document {
	d := &document{Labelled: label}
	// first has the first block of each container, and a heading under its own id.
	first := map[string]*block{}
	follows, seen := true, map[string]bool{}
	for _, id := range order {
		row := rows[id]
		if row == nil {
			follows = false
		}
		if row == nil || row.Note != d.ID || !holdsText(row.Type) || seen[id] {
			continue
		}
		seen[id] = true
		b := &block{id: id, kind: row.Type, text: textOf(row.Type, row.Text), note: d, index: len(d.blocks), follows: follows, own: row.Own == 1}
		if b.text == "" || b.kind == "p" && isCommand(b.text) {
			continue
		}
		b.isSource, follows = row.Outside == 0, true
		d.blocks, first[id] = append(d.blocks, b), b
		b.settle(rows, first)
	}
	if root := rows[d.ID]; len(d.blocks) == 0 && root != nil {
		d.blocks = []*block{{id: d.ID, kind: "d", text: d.Title, note: d, isSource: root.Outside == 0}}
	}
	return d
}

// settle takes from all that a block is under.
func (b *block) settle(rows map[string]*siyuan.Indexed, first map[string]*block) {
	const deepest = 64
	up := rows[rows[b.id].Parent]
	for depth := 0; up != nil && depth < deepest; up, depth = rows[up.Parent], depth+1 {
		if up.Type == "h" {
			if heading := first[up.ID]; b.heading == nil && heading != nil {
				b.heading, heading.isSource = heading, false
			}
			continue
		}
		// What people write under our heading is theirs, so only a container's mark counts.
		b.own = b.own || up.Own == 1
		if first[up.ID] == nil {
			first[up.ID] = b
		}
		switch opener := first[up.ID]; {
		case up.Type == "i" && opener == b:
			b.marker = bulletOf(up.Text) + b.marker
		case up.Type == "i":
			if b.marker = "  " + b.marker; b.lead == nil {
				b.lead = opener
			}
		case up.Type == "b" || up.Type == "callout":
			b.marker = "> " + b.marker
		case up.Type == "l" && b.lead == nil && (rows[up.Parent] == nil || rows[up.Parent].Type != "i"):
			b.lead = opener.leadIn()
		}
	}
	if b.lead == nil && b.kind != "p" && b.kind != "h" {
		b.lead = b.leadIn()
	}
}

// leadIn is the paragraph just above, unless that ends another list.
func (b *block) leadIn() *block {
	if b.index == 0 || !b.follows {
		return nil
	}
	if above := b.note.blocks[b.index-1]; above.kind == "p" && above.marker == "" {
		return above
	}
	return nil
}

func bulletOf(item string) string {
	bullet, rest, _ := strings.Cut(strings.TrimSpace(item), " ")
	if bullet == "" || bullet[0] < '0' || bullet[0] > '9' {
		bullet = "-"
	}
	if len(rest) > 2 && rest[0] == '[' && rest[2] == ']' && !strings.HasPrefix(rest[3:], "(") {
		bullet += " " + rest[:3]
	}
	return bullet + " "
}

// section is the heading that a block is under, or is.
func (b *block) section() *block {
	if b.kind == "h" {
		return b
	}
	return b.heading
}

// add scores a note that was read, without what lies outside the period.
func (s *search) add(d *document) {
	for _, b := range d.blocks {
		b.isSource = b.isSource && (!s.calendar.limited || s.calendar.has(s.calendar.date(b)))
	}
	s.score(d)
	s.read = append(s.read, d)
}
