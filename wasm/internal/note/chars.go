package note

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// char is a character of a block's text, or an image or formula in it.
type char struct {
	text string
	*look
	// object is the element of an image or formula. With no text, it is something unknown, which is never removed.
	object            *element
	escaped, selected bool
}

// look is shared by the characters of one span.
type look struct {
	markdown.Style
	unseen
	attrs []html.Attribute
}

// unseen is what a model is not shown of a span.
type unseen struct{ css, memo string }

var plain = &look{}

func (c char) isHidden() bool {
	r := textutil.FirstRune(c.text)
	return !c.IsObject() && (r < ' ' && r != '\n' && r != '\t' || strings.ContainsRune("\u200b\u2060\ufeff‸", r))
}

func (c char) isSpace() bool { return !c.IsObject() && unicode.IsSpace(textutil.FirstRune(c.text)) }

func (c char) isInk() bool { return !c.isHidden() && !c.isSpace() }

func hasInk(chars []char) bool { return slices.ContainsFunc(chars, char.isInk) }

// charsOf reads the text in an element. It follows the marks of a selection in selected, unless that is nil.
func charsOf(area *element, selected *bool) []char {
	if selected == nil {
		selected = new(bool)
	}
	chars := appendChars(nil, area, char{look: plain}, selected)
	for at := 1; at < len(chars); at++ {
		// The kernel puts a joiner before a fence inside code.
		if chars[at].text == "`" && chars[at-1].text == "\u200d" {
			chars[at-1].text = zeroWidth
		}
	}
	return chars
}

func appendChars(chars []char, parent *element, like char, selected *bool) []char {
	for n := range parent.ChildNodes() {
		c := like
		c.selected = *selected
		switch kind := typeOf(n); {
		case n.Type == html.CommentNode:
			follow(n, selected)
		case n.Type == html.TextNode:
			for rest := n.Data; rest != ""; rest = rest[len(c.text):] {
				_, size := utf8.DecodeRuneInString(rest)
				c.text = rest[:size]
				chars = append(chars, c)
			}
		case n.DataAtom == atom.Br:
			c.text = "\n"
			chars = append(chars, c)
		case isSwallowedText(n):
			tag, _, _ := strings.Cut(render(&element{Type: html.ElementNode, Data: n.Data, Attr: n.Attr}), "</")
			chars = appendChars(appendChars(chars, adopt(newElement("span"), newText(tag)), c, selected), n, c, selected)
		case kind == "backslash":
			c.escaped = true
			chars = appendChars(chars, n, c, selected)
		case kind == "img" || strings.Contains(kind, "inline-math") || n.DataAtom != atom.Span:
			c = objectChar(n)
			c.selected = followAll(n, selected)
			chars = append(chars, c)
		case kind == "" && get(n, "style") == "": // the colours of code, or an editor's own wrapper
			chars = appendChars(chars, n, c, selected)
		default:
			c.look = lookOf(n, like.look)
			chars = appendChars(chars, n, c, selected)
		}
	}
	return chars
}

// isSwallowedText is true of text such as <name> that the kernel stored unescaped, and so draws as a tag.
func isSwallowedText(n *element) bool { return n.Type == html.ElementNode && n.DataAtom == 0 }

func lookOf(span *element, outer *look) *look {
	whole := &element{Attr: slices.Clone(span.Attr)}
	for _, a := range outer.attrs {
		if own := get(whole, a.Key); a.Key == "data-type" || own == "" {
			set(whole, a.Key, strings.TrimSpace(a.Val+" "+own))
		}
	}
	attribute := func(name string) string { return get(whole, name) }
	return &look{markdown.StyleOf(attribute), unseen{attribute("style"), attribute("data-inline-memo-content")}, whole.Attr}
}

func objectChar(n *element) char {
	if image := partWhere(n, ofTag(atom.Img)); image != nil && typeOf(n) == "img" {
		style := markdown.Style{Target: markdown.Image, Address: get(image, "data-src"), Title: get(image, "title")}
		return char{text: get(image, "alt"), look: &look{Style: style}, object: n}
	}
	if source := strings.TrimSpace(sourceOf(n)); source != "" && strings.Contains(typeOf(n), "inline-math") {
		return char{text: source, look: lookOf(n, plain), object: n}
	}
	return char{look: plain, object: n}
}

// spansOf gives the text as a model sees it. With memos, each follows its words in brackets.
func spansOf(chars []char, memos bool) (spans []markdown.Span) {
	chars = slices.DeleteFunc(slices.Clone(chars), char.isHidden)
	for start, end := 0, 1; start < len(chars); start, end = end, end+1 {
		first := chars[start]
		for end < len(chars) && chars[end].look == first.look && !first.IsObject() {
			end++
		}
		spans = append(spans, markdown.Span{Text: plainText(chars[start:end]), Style: first.Style})
		if memos && first.memo != "" && (end == len(chars) || chars[end].memo != first.memo) {
			spans = append(spans, memoSpan(first.memo))
		}
	}
	return spans
}

func memoSpan(memo string) markdown.Span {
	return markdown.Span{Text: "(" + textutil.OneLine(unescapeSource(memo)) + ")", Style: markdown.Style{Marks: markdown.Superscript}}
}

func plainText(chars []char) string {
	var out strings.Builder
	for _, c := range chars {
		out.WriteString(c.text)
	}
	return out.String()
}

// writeChars makes the characters the content of an element.
func writeChars(area *element, chars []char) {
	var content []*element
	for start, end := 0, 1; start < len(chars); start, end = end, end+1 {
		first := chars[start]
		for end < len(chars) && first.object == nil && !first.escaped && chars[end].look == first.look && chars[end].object == nil && !chars[end].escaped {
			end++
		}
		run := chars[start:end]
		switch {
		case first.object != nil:
			content = append(content, clone(first.object, nil))
		case first.attrs == nil && first.escaped:
			content = append(content, adopt(newElement("span", "data-type", "backslash"), newText(first.text)))
		case first.attrs == nil:
			content = append(content, textNodes(area, plainText(run))...)
		case slices.ContainsFunc(run, func(c char) bool { return !c.isHidden() }):
			span := newElement("span")
			span.Attr = slices.Clone(first.attrs)
			content = append(content, adopt(span, textNodes(area, plainText(run))...))
		}
	}
	fill(area, content...)
}

// textNodes writes a line break as a tag in a table's cell, and as it is elsewhere.
func textNodes(area *element, text string) (nodes []*element) {
	if !isCell(area) {
		return []*element{newText(text)}
	}
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			nodes = append(nodes, newElement("br"))
		}
		nodes = append(nodes, newText(line))
	}
	return nodes
}
