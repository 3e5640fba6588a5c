package markdown

import (
	"maps"
	"slices"
	"strings"
)

// Reader turns Markdown into nodes. It filters nothing: see Guard.
type Reader struct {
	// Answer says that the text is a model's own, so that its ways to write formulas, bold and nested lists are understood.
	Answer bool
	// Literal holds the marks of lists and headings that are only text here, such as "1." and "#".
	Literal map[string]bool
}

// Read never fails: what is no Markdown is text.
func (r Reader) Read(text string) []*Node {
	p := parser{source: sourceLines(text), latex: r.Answer, literal: r.Literal}
	if r.Answer {
		p.mayNest = func(string) bool { return true }
	}
	b := treeBuilder{Reader: r, holders: []*Node{{}}, made: map[*container]*Node{}}
	for _, block := range p.parse() {
		b.add(block)
	}
	return b.holders[0].Children
}

// Unfenced is a whole answer without the markdown fence that a model puts around it, unless its input had one.
func Unfenced(text, input string) string {
	return strings.Join(answerLines(text, input), "\n")
}

type treeBuilder struct {
	Reader
	// holders are the text itself and its open super blocks.
	holders []*Node
	made    map[*container]*Node
	// endsList is set by the attributes of a list, after which an item starts another.
	endsList bool
}

func (b *treeBuilder) add(block *block) {
	parent := b.parentOf(block.path)
	if block.kind == blank {
		return
	}
	b.endsList = false
	first := strings.Join(block.lines[:min(len(block.lines), 1)], "")
	switch block.kind {
	case rule:
		parent.add(&Node{Kind: Rule})
	case heading:
		parent.add(b.heading(first))
	case code:
		language, _, _ := strings.Cut(block.info, " ")
		parent.add(&Node{Kind: Code, Info: language, Source: strings.Join(block.lines, "\n")})
	case formula:
		parent.add(&Node{Kind: Formula, Source: strings.TrimSpace(strings.Join(block.lines, "\n"))})
	case html:
		parent.add(&Node{Kind: Raw, Source: strings.Join(block.lines, "\n")})
	case attributes:
		if count := len(parent.Children); count > 0 && parent.Children[count-1].Kind == Item {
			b.endsList = true
		} else if count > 0 && parent.Children[count-1].Attrs == nil {
			parent.Children[count-1].Attrs = attributeMap(first)
		}
	case superBlock:
		b.superBlock(first, parent)
	case paragraph:
		b.paragraph(parent, block.lines)
	}
}

func (n *Node) add(child *Node) { n.Children = append(n.Children, child) }

func (b *treeBuilder) parentOf(path []*container) *Node {
	parent := b.holders[len(b.holders)-1]
	for _, c := range path {
		if b.made[c] == nil {
			b.made[c] = &Node{Kind: Quote}
			if !c.isQuote() {
				b.made[c] = &Node{Kind: Item, Info: strings.TrimSpace(c.marker), Apart: b.endsList, Attrs: attributeMap(c.attributes)}
			}
			parent.add(b.made[c])
		}
		parent = b.made[c]
	}
	return parent
}

func attributeMap(text string) map[string]string {
	list, _ := readAttributes(strings.TrimPrefix(text, "{:"))
	if list == nil {
		return nil
	}
	return maps.Collect(func(yield func(string, string) bool) {
		for _, a := range list {
			yield(a.name, decodeEntities(a.value))
		}
	})
}

func (b *treeBuilder) superBlock(line string, parent *Node) {
	switch {
	case line != "}}}":
		opened := &Node{Kind: SuperBlock, Info: "row"}
		if line == "{{{col" {
			opened.Info = "col"
		}
		parent.add(opened)
		b.holders = append(b.holders, opened)
	case len(b.holders) > 1:
		b.holders = b.holders[:len(b.holders)-1]
	default:
		parent.add(&Node{Text: []Span{{Text: line, Escaped: true}}})
	}
}

func (b *treeBuilder) heading(line string) *Node {
	marks := headingMarker(line)
	return &Node{Kind: Heading, Info: marks, Text: b.spans(line[len(marks):])}
}

func (b *treeBuilder) paragraph(parent *Node, lines []string) {
	if len(parent.Children) == 0 {
		lines = b.opening(parent, lines)
	}
	for rows, rule := range tablesApart(lines) {
		text := strings.Join(rows, "\n")
		switch trimmed := strings.TrimSpace(text); {
		case rule > 0:
			parent.add(b.table(rows, rule))
		case strings.HasPrefix(trimmed, "{{") && strings.HasSuffix(trimmed, "}}"):
			parent.add(&Node{Kind: Raw, Source: trimmed})
		case trimmed != "":
			parent.add(&Node{Text: b.spans(text)})
		}
	}
}

// opening takes an item's box or a callout's first line off the paragraph that begins it.
func (b *treeBuilder) opening(parent *Node, lines []string) []string {
	first := lines[0]
	switch task := taskBox(first); {
	case parent.Kind == Item && parent.Task == "" && task != "":
		parent.Task, first = task, strings.TrimLeft(first[len("[ ]"):], " ")
		if marks := headingMarker(first); marks != "" && !b.Literal[marks] {
			parent.add(b.heading(first))
			return lines[1:]
		}
		return append([]string{first}, lines[1:]...)
	case parent.Kind == Quote && strings.HasPrefix(first, "[!") && isCallout(first):
		name, title, _ := strings.Cut(first[len("[!"):], "]")
		parent.Kind, parent.Info = Callout, name
		if spans := b.spans(title); spans != nil {
			parent.add(&Node{Kind: Title, Text: spans})
		}
		return lines[1:]
	}
	return lines
}

// taskBox is what is in the box that a line starts with. A digit or letter in brackets is a label, as in "[1] Source".
func taskBox(line string) string {
	if len(line) < 3 || line[0] != '[' || line[2] != ']' || !endsWord(line[3:]) {
		return ""
	}
	if mark := line[1:2]; IsTaskMark(mark) {
		return mark
	}
	return ""
}

// IsTaskMark is true of what a task's box may hold.
func IsTaskMark(mark string) bool {
	return len(mark) == 1 && (startsWithAny(mark, " xX") || isPunctuation(mark[0]) && !startsWithAny(mark, `"<>&\[]`))
}

func (b *treeBuilder) table(rows []string, rule int) *Node {
	table := &Node{Kind: Table}
	width := 0
	for i, row := range rows {
		if i == rule {
			continue
		}
		var cells [][]Span
		for _, cell := range splitCells(row) {
			cells = append(cells, b.spans(cell[len(attributeList(cell)):]))
		}
		table.Rows, width = append(table.Rows, cells), min(max(width, len(cells)), mostColumns)
	}
	for i, row := range table.Rows {
		// What lies past the limit joins the last cell, so that no text is lost.
		if len(row) > width {
			row[width-1] = slices.Concat(row[width-1:]...)
		}
		table.Rows[i] = append(row, make([][]Span, max(width-len(row), 0))...)[:width]
	}
	table.Align = make([]string, width)
	for i, dashes := range splitCells(rows[rule]) {
		if i < width {
			table.Align[i] = alignments[[2]bool{strings.HasPrefix(dashes, ":"), strings.HasSuffix(dashes, ":")}]
		}
	}
	return table
}

// alignments go by whether a column's rule has a colon on the left and on the right.
var alignments = map[[2]bool]string{{true, false}: "left", {true, true}: "center", {false, true}: "right"}

func splitCells(row string) []string {
	const escapedPipe = "\x00"
	row = strings.ReplaceAll(strings.TrimSpace(row), `\|`, escapedPipe)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedPipe, "|")
	}
	return cells
}
