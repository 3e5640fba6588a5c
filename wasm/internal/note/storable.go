package note

import (
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// unescapedMarks are the styles whose text the kernel stores, and later draws, as HTML.
const unescapedMarks = markdown.Strong | markdown.Emphasis | markdown.Strike | markdown.Highlight | markdown.Superscript | markdown.Subscript

// makeStorable rewrites the few forms of text that the kernel would save as something else.
func makeStorable(blocks []*element) {
	for _, block := range allBlocks(blocks...) {
		for _, area := range areasOf(block) {
			swallowed := partWhere(area, func(n *element) bool { return isSwallowedText(n) && n.Namespace == "" }) != nil
			if chars := charsOf(area, nil); typeOf(block) != codeBlock && (mendForKernel(chars, isCell(area)) || swallowed) {
				writeChars(area, chars)
			}
		}
	}
}

// signs are those that Markdown gives a meaning inside a line.
const signs = "<&\\*_~=^#$`[({:|"

func mendForKernel(chars []char, inCell bool) (changed bool) {
	const longestEntity = 12
	for start, end := 0, 1; start < len(chars); start, end = end, end+1 {
		first := chars[start]
		for end < len(chars) && chars[end].look == first.look && !first.IsObject() {
			end++
		}
		run := chars[start:end]
		switch {
		case first.IsObject():
		case first.Marks&unescapedMarks != 0 && first.Marks&markdown.Monospace == 0:
			// A sign that would begin a tag or an entity does without these styles. So do the spaces at the ends, or it may drop them.
			head, _, tail := trimmed(run)
			style := first.Style
			style.Marks &^= unescapedMarks
			bare := lookOf(newSpan(style, first.unseen), plain)
			for at, c := range run {
				isOuterSpace := c.isSpace() && (at < len(head) || at >= len(run)-len(tail))
				if isOuterSpace || (c.text == "<" || c.text == "&") && markdown.OpensHTML(plainText(shown(chars[start+at:min(start+at+longestEntity, len(chars))]))) {
					run[at].look, changed = bare, true
				}
			}
		case typeOf(&element{Attr: first.attrs}) == "u" && strings.ContainsAny(plainText(run), signs):
			// It reads text that is only underlined as Markdown.
			underlined := lookOf(newElement("span", "data-type", "text"), first.look)
			for at := range run {
				run[at].look, changed = underlined, true
			}
		case first.attrs == nil:
			// It doubles a backslash before a span, or alone in a cell, where it also drops a leading bar.
			// Outside a span, it makes a plain space of a no-break one.
			for at, c := range run {
				if c.text == "\u00a0" {
					run[at].look, changed = lookOf(newElement("span", "data-type", "text"), plain), true
				}
				next := chars[start+at+1 : min(start+at+2, len(chars))]
				endsText := len(next) > 0 && (at+1 == len(run) || next[0].escaped)
				mayBeAlone := inCell && (len(next) == 0 || !isSpelled(textutil.FirstRune(next[0].text)))
				if !c.escaped && (c.text == `\` && (endsText || mayBeAlone) || c.text == "|" && inCell) {
					run[at].escaped, changed = true, true
				}
			}
		}
	}
	return changed
}
