package markdown

import (
	"slices"
	"strings"
)

// deepestNesting bounds quotes and lists. Markers past it are text.
const deepestNesting = 32

type kind int

const (
	blank kind = iota
	paragraph
	heading
	rule
	code
	formula
	html
	attributes
	superBlock // its opening or closing line
)

// container is a quote or a list item.
type container struct {
	marker     string // how its first line starts, with no tab and at most three spaces before it
	indent     int    // the columns before an item's marker in the source
	width      int    // an item's indentation in the source; 0 for a quote
	attributes string // an item's {: ...}
	empty      bool
	written    bool
}

func (c *container) isQuote() bool { return c.width == 0 }

// block is a leaf block. Its lines are without the marks of its containers.
type block struct {
	kind        kind
	path        []*container
	indent      int
	lines       []string
	fence, info string // for a formula, fence is its opening mark
	apart       bool   // Lute sees it only after a blank line
	start, end  int    // lines of the source
}

// parser reads blocks as CommonMark does, but as a model means them where the two differ:
// indentation never makes code, and what is in a list item may be indented too little.
type parser struct {
	source  []string
	at      int
	latex   bool                   // \[ opens a formula
	mayNest func(line string) bool // whether a line that is indented too little may join an item; nil for never
	literal map[string]bool        // marks of lists and headings that are text
	open    []*container
	blocks  []*block
}

func parse(source []string, latex bool, mayNest func(line string) bool) []*block {
	return (&parser{source: source, latex: latex, mayNest: mayNest}).parse()
}

func (p *parser) parse() []*block {
	for ; p.at < len(p.source); p.at++ {
		p.line()
	}
	return p.blocks
}

// match takes the marks of the open containers off a line, and counts those that go on.
func (p *parser) match(line string) (rest string, matched int) {
	for _, c := range p.open {
		indent, text := indentation(line)
		switch {
		case c.isQuote() && strings.HasPrefix(text, ">"):
			line = dedent(text[1:], 1)
		case c.width > 0 && (text == "" && !c.empty || text != "" && indent >= c.width):
			line = dedent(line, c.width)
		default:
			return line, matched
		}
		matched++
	}
	return line, matched
}

// matchLoosely is match, once each item that the line is meant to be in has taken on the line's indentation.
func (p *parser) matchLoosely(line string) (rest string, matched int) {
	for {
		rest, matched = p.match(line)
		if matched == len(p.open) || p.mayNest == nil || !p.open[matched].isMeantToHold(rest) || !p.mayNest(line) {
			return rest, matched
		}
		p.open[matched].width, _ = indentation(rest)
	}
}

// isMeantToHold is true of a line two spaces deeper than the item's marker, however wide that is.
// One space is enough for a list of the other kind, and none is for the item's own next number.
func (c *container) isMeantToHold(line string) bool {
	indent, text := indentation(line)
	if c.isQuote() || text == "" {
		return false
	}
	marker := listMarker(text)
	own, isNumbered := itemNumber(c.marker)
	switch number, hasNumber := itemNumber(marker); {
	case isNumbered && hasNumber && number == own+1:
		return false
	case marker != "" && isNumbered != hasNumber:
		return indent > c.indent
	}
	return indent >= c.indent+2
}

func (p *parser) line() {
	rest, matched := p.matchLoosely(p.source[p.at])
	before := p.open
	var last *block
	if len(p.blocks) > 0 && p.blocks[len(p.blocks)-1].kind == paragraph {
		last = p.blocks[len(p.blocks)-1]
	}
	p.open = slices.Clip(before[:matched])
	b := &block{start: p.at}
	rest = p.openContainers(b, rest, last != nil && matched == len(before))
	opened := len(p.open) > matched
	b.path = p.open
	p.leaf(b, rest)
	b.end = p.at + 1
	if b.kind == paragraph && last != nil && !opened {
		p.open, last.lines, last.end = before, append(last.lines, strings.Repeat(" ", b.indent)+b.lines[0]), b.end
		return
	}
	if b.kind != paragraph || opened || matched < len(before) {
		b.indent = min(b.indent, 3)
	}
	if opened && p.open[len(p.open)-1].width > 0 {
		b.indent = 0
	}
	p.blocks = append(p.blocks, b)
}

func (p *parser) openContainers(b *block, line string, interrupts bool) string {
	mayHaveAttributes := true
	for _, c := range p.open {
		c.empty = c.empty && strings.Trim(line, " \t") == ""
	}
	for ; len(p.open) < deepestNesting; interrupts = false {
		indent, text := indentation(line)
		margin := strings.Repeat(" ", min(indent, 3))
		if strings.HasPrefix(text, ">") {
			p.open, line = append(p.open, &container{marker: margin + "> "}), dedent(text[1:], 1)
			continue
		}
		marker := listMarker(text)
		gap, content := indentation(text[len(marker):])
		if marker == "" || p.literal[marker] || isRule(text) || interrupts && (content == "" || len(marker) > len("999.")) {
			break
		}
		if gap > 4 || content == "" || strings.HasPrefix(text[len(marker):], "\t") {
			gap = 1
		}
		item := &container{marker: margin + marker + strings.Repeat(" ", gap), indent: indent, width: indent + len(marker) + gap}
		if list := attributeList(content); mayHaveAttributes && list != "" && (list == content || strings.Trim(content[len(list):], " \t-*") != "") {
			item.attributes, content, mayHaveAttributes = list, strings.TrimLeft(content[len(list):], " \t"), false
		}
		item.empty = content == ""
		b.apart = b.apart || interrupts && (item.empty || len(marker) > 1 && marker[:len(marker)-1] != "1")
		p.open, line = append(p.open, item), content
	}
	return line
}

func (p *parser) leaf(b *block, line string) {
	indent, text := indentation(line)
	b.indent, b.lines = indent, []string{text}
	switch trimmed := strings.TrimRight(text, " \t"); {
	case text == "":
		b.kind, b.indent = blank, 0
	case isRule(text):
		b.kind = rule
	case headingMarker(text) != "" && !p.literal[headingMarker(text)]:
		b.kind = heading
	case openingFence(text) != "":
		p.code(b, text)
	case p.formula(b, trimmed):
	case attributeList(text) == trimmed:
		b.kind = attributes
	case len(p.open) == 0 && slices.Contains([]string{"{{{", "{{{row", "{{{col", "}}}"}, trimmed):
		b.kind, b.lines[0] = superBlock, trimmed
	case opensHTMLBlock(text):
		p.html(b)
	default:
		b.kind = paragraph
	}
}

func opensHTMLBlock(text string) bool {
	return slices.Contains([]string{"div", "iframe", "video", "audio"}, tagName(text))
}

func (p *parser) code(b *block, opener string) {
	b.kind, b.fence, b.lines = code, openingFence(opener), nil
	b.info = strings.TrimSpace(opener[len(b.fence):])
	for ; p.at+1 < len(p.source); p.at++ {
		line, matched := p.match(p.source[p.at+1])
		indent, text := indentation(line)
		if unmatched := p.open[matched:]; len(unmatched) > 0 &&
			(listMarker(text) != "" || slices.ContainsFunc(unmatched, (*container).isQuote)) {
			return
		}
		if indent < b.indent+4 && closesFence(text, b.fence) {
			p.at++
			return
		}
		b.lines = append(b.lines, dedent(line, b.indent))
	}
}

// formula reads a formula that has its lines to itself. The search for its end stops at the next opening mark.
func (p *parser) formula(b *block, text string) bool {
	opener, closer := "$$", "$$"
	if p.latex && strings.HasPrefix(text, `\[`) {
		opener, closer = `\[`, `\]`
	}
	text, opens := strings.CutPrefix(text, opener)
	var lines []string
	for at := p.at; opens; at++ {
		if content, after, closed := strings.Cut(text, closer); closed {
			lines = append(lines, content)
			if whole := strings.Join(lines, "\n"); strings.Trim(after, " \t.,。，") != "" || strings.TrimSpace(whole) == "" || opener == `\[` && len(lines) == 1 && !looksLikeTeX(whole) {
				return false
			}
			lines[len(lines)-1] += strings.TrimSpace(after)
			b.kind, b.fence, b.lines, p.at = formula, opener, lines, at
			return true
		}
		if at+1 == len(p.source) {
			break
		}
		line, matched := p.match(p.source[at+1])
		_, bare := indentation(line)
		lines, text = append(lines, text), dedent(line, b.indent)
		opens = matched == len(p.open) && openingFence(bare) == "" && (opener == closer || !strings.Contains(strings.ReplaceAll(text, `\\`, ""), opener))
	}
	return false
}

func (p *parser) html(b *block) {
	for b.kind = html; p.at+1 < len(p.source); p.at++ {
		line, matched := p.match(p.source[p.at+1])
		if _, text := indentation(line); text == "" || matched < len(p.open) || attributeList(text) == text {
			return
		}
		b.lines = append(b.lines, line)
	}
}
