package note

import (
	"cmp"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
)

// Part is as much of a selection as one request takes.
type Part struct {
	selection *Selection
	nodes     []*markdown.Node
	// whole is the table, code or paragraph that nodes holds a piece of, and gap the text between this piece and the one before.
	whole *markdown.Node
	gap   string
}

// Markdown is what the part's request holds.
func (p Part) Markdown() string {
	text, _ := markdown.Write(p.nodes)
	return text
}

// Blocks counts the part's innermost blocks.
func (p Part) Blocks() int { return len(markdown.Leaves(p.nodes)) }

// Lost counts the blocks that an answer has nothing for.
func (p Part) Lost(answer string, o Options) (count int) {
	fresh := p.selection.read(p.nodes, answer, o)
	if p.whole != nil {
		if p.piece(fresh) == nil {
			return 1
		}
		return 0
	}
	r := p.selection.match(p.nodes, fresh, o.Translation || o.Beside)
	return len(r.lostText(r.lost(), o))
}

// piece is the answer to a piece, or nil if it could not be joined to the others.
func (p Part) piece(fresh []*markdown.Node) *markdown.Node {
	r := p.selection.match(p.nodes, fresh, true)
	if len(r.lost()) > 0 {
		return nil
	}
	piece := r.freshLeaves[r.freshOf[0]]
	if piece.IsText() {
		piece = &markdown.Node{}
		for at, n := range r.freshLeaves {
			if at > 0 {
				piece.Text = append(piece.Text, markdown.Span{Text: "\n"})
			}
			piece.Text = append(piece.Text, n.Text...)
		}
	}
	if len(piece.Align) != len(p.whole.Align) {
		return nil
	}
	return piece
}

// Parts cuts the selection between blocks into parts of about the usual size. A block is cut only past the largest,
// and its pieces are joined again, so one table, list or code block stays one.
func (s *Selection) Parts(usual, largest int, tokens func(string) int) []Part {
	c := cutter{Selection: s, usual: min(usual, largest), largest: largest, tokens: tokens}
	c.add(s.nodes)
	return c.parts
}

type cutter struct {
	*Selection
	usual, largest int
	tokens         func(string) int
	parts          []Part
	// room is what the last part can still take.
	room int
}

func (c *cutter) size(n *markdown.Node) int {
	return c.tokens(Part{nodes: []*markdown.Node{n}}.Markdown()) + 1
}

func (c *cutter) add(nodes []*markdown.Node) {
	for _, n := range nodes {
		switch size := c.size(n); {
		case size <= c.room:
			last := &c.parts[len(c.parts)-1]
			last.nodes, c.room = append(last.nodes, n), c.room-size
		case size > c.largest && n.IsLeaf():
			c.cutLeaf(n)
			c.room = 0
		case size > c.usual && !n.IsLeaf():
			// Its blocks are asked for without it, and so stay in it.
			c.room = 0
			if body := withoutTitle(n); len(body) < len(n.Children) {
				title := *n.Children[0]
				title.Kind = markdown.Paragraph
				c.origins[&title] = c.origins[n.Children[0]]
				c.parts = append(c.parts, Part{selection: c.Selection, nodes: []*markdown.Node{&title}})
			}
			c.add(withoutTitle(n))
			c.room = 0
		default:
			c.parts, c.room = append(c.parts, Part{selection: c.Selection, nodes: []*markdown.Node{n}}), c.usual-size
		}
	}
}

func (c *cutter) cutLeaf(n *markdown.Node) {
	add := func(piece markdown.Node, gap string) {
		c.parts = append(c.parts, Part{c.Selection, []*markdown.Node{&piece}, n, gap})
	}
	switch n.Kind {
	case markdown.Table:
		rowSize := func(row [][]markdown.Span) int {
			return c.size(&markdown.Node{Kind: markdown.Table, Rows: [][][]markdown.Span{row}, Align: n.Align})
		}
		for _, rows := range groups(n.Rows[1:], c.usual-rowSize(n.Rows[0]), rowSize) {
			add(markdown.Node{Kind: markdown.Table, Rows: slices.Concat(n.Rows[:1], rows), Align: n.Align}, "")
		}
	case markdown.Code:
		for _, lines := range groups(strings.Split(n.Source, "\n"), c.usual, func(line string) int { return c.tokens(line) + 1 }) {
			add(markdown.Node{Kind: markdown.Code, Info: n.Info, Source: strings.Join(lines, "\n")}, "\n")
		}
	case markdown.Paragraph:
		gap := ""
		for _, spans := range groups(sentences(n.Text), c.usual, func(span markdown.Span) int { return c.tokens(span.Text+span.Address) + 1 }) {
			text := markdown.PlainText(spans)
			add(markdown.Node{Text: spans}, gap+text[:len(text)-len(strings.TrimLeft(text, " \t\n"))])
			gap = text[len(strings.TrimRight(text, " \t\n")):]
		}
	default:
		c.parts = append(c.parts, Part{selection: c.Selection, nodes: []*markdown.Node{n}})
	}
}

func groups[T any](items []T, budget int, size func(T) int) [][]T {
	all, used := [][]T{nil}, 0
	for _, item := range items {
		own := size(item)
		if used > 0 && used+own > budget {
			all, used = append(all, nil), 0
		}
		all[len(all)-1], used = append(all[len(all)-1], item), used+own
	}
	return all
}

func sentences(spans []markdown.Span) (cut []markdown.Span) {
	for _, span := range spans {
		for rest := span.Text; span.Style == (markdown.Style{}) && rest != ""; rest = rest[len(span.Text):] {
			span.Text = markdown.FirstSentence(rest)
			cut = append(cut, span)
		}
		if span.Style != (markdown.Style{}) {
			cut = append(cut, span)
		}
	}
	return cut
}

// wholeAnswer is the answer to some whole blocks. lost has those of which a piece was not answered, and stands as it was.
type wholeAnswer struct{ old, fresh, lost []*markdown.Node }

func joinParts(parts []Part, answers []string, o Options) (wholes []wholeAnswer) {
	for at, p := range parts {
		fresh := p.selection.read(p.nodes, answers[at], o)
		if p.whole == nil {
			wholes = append(wholes, wholeAnswer{old: p.nodes, fresh: fresh})
			continue
		}
		piece, isFirst := p.piece(fresh), at == 0 || parts[at-1].whole != p.whole
		if isFirst {
			wholes = append(wholes, wholeAnswer{old: []*markdown.Node{p.whole}, fresh: []*markdown.Node{{Kind: p.whole.Kind, Info: p.whole.Info, Align: p.whole.Align}}})
		}
		whole := &wholes[len(wholes)-1]
		if piece == nil {
			piece, whole.lost = p.selection.read(p.nodes, p.Markdown(), Options{})[0], whole.old
		}
		joined := whole.fresh[0]
		switch {
		case isFirst:
			joined.Text, joined.Source, joined.Rows = slices.Clone(piece.Text), piece.Source, slices.Clone(piece.Rows)
		case joined.Kind == markdown.Table:
			joined.Rows = append(joined.Rows, piece.Rows[1:]...)
		case joined.Kind == markdown.Code:
			joined.Source += p.gap + piece.Source
		default:
			gap := cmp.Or(p.gap, markdown.SentenceGap(markdown.PlainText(piece.Text)))
			joined.Text = append(append(joined.Text, markdown.Span{Text: gap}), piece.Text...)
		}
	}
	return wholes
}
