package markdown

import (
	"slices"
	"strings"
)

const codeElement = `<span data-type="code">`

// asCodeElement is SiYuan's other form of a code span, in which nothing is parsed.
func asCodeElement(code string) string {
	return codeElement + entities(code, "&("+specials) + "</span>"
}

// isTextMark reports whether SiYuan reads a tag as a style of text.
func isTextMark(name string) bool {
	return slices.Contains([]string{"u", "kbd", "sup", "sub", "mark", "b", "strong", "i", "em", "s", "del", "strike"}, name)
}

// losesText reports whether Lute, which parses Markdown inside a code span, would drop or change some of it.
func losesText(code string) bool {
	lastCloser := strings.LastIndexByte(code, '>')
	for i := range len(code) {
		switch rest := code[i:]; {
		case rest[0] == '<' && i < lastCloser && (isTextMark(tagName(rest)) || tagName(rest) == "br" || hasPrefix(rest, "<span data-type", "<http")),
			rest[0] == '(' && startsWithID(rest[1:]), endsMailAddress(rest):
			return true
		}
	}
	return false
}

// endsMailAddress matches "@host>". If a paragraph starts with such an address, Lute skips text at each later "<".
func endsMailAddress(text string) bool {
	return startsWithAny(text, "@") && startsWithAny(strings.TrimLeftFunc(text[1:], func(r rune) bool { return isWordRune(r) || r == '.' || r == '-' }), ">")
}

// mayOpen is true of a tag, and of what Lute could take for an address: anything with no space, up to a ">" in the block.
func (s *scanner) mayOpen() bool {
	return opensTag(s.rest()) || s.closesAngle && !strings.HasPrefix(strings.TrimLeft(s.rest()[1:], "=-"+digits), " ")
}

func isLineBreak(tag string) bool { return tag == "<br>" || tag == "<br/>" || tag == "<br />" }

func (s *scanner) angle() {
	end := s.next(">", s.at) + 1
	if end > len(s.line) || s.next("<", s.at+2) < end {
		s.escapeIf(s.mayOpen())
		return
	}
	switch tag := s.line[s.at:end]; {
	case isLineBreak(tag):
		s.keep(len(tag))
	case hasPrefix(tag, "<http://", "<https://", "<mailto:") && isInert(tag[1:len(tag)-1]) && !strings.ContainsAny(tag, "\" \t"):
		s.keep(len(tag))
	case strings.HasPrefix(tag, "<<assets/") && startsWithAny(s.line[end:], ">") && isInert(tag[2:len(tag)-1]) && s.holds(tag):
		s.keep(len(tag) + 1) // a PDF annotation
	case s.element(tag):
	default:
		if tagName(tag) != "" && strings.Contains(tag, "=") || tagName(tag) == "script" || tagName(tag) == "style" {
			s.notice(htmlShown, tag)
		}
		s.escapeIf(s.mayOpen())
	}
}

// element keeps a style around plain text. Lute reads no Markdown in one, so it would not see a backslash there.
func (s *scanner) element(tag string) bool {
	name, start := tagName(tag), s.at+len(tag)
	end, closer := s.next("<", start), "</"+name+">"
	if !strings.HasPrefix(s.line[end:], closer) || end == start || s.place == inTable && strings.Contains(s.line[s.at:end], "|") {
		return false
	}
	content := s.line[start:end]
	isPlain := isInert(content) && (!hasEntity(content) || tag == codeElement)
	switch {
	case isPlain && (tag == codeElement || isTextMark(name) && tag == "<"+name+">"):
	case name != "span" && !isTextMark(name) || !hasHarmlessAttributes(tag[1+len(name):len(tag)-1]):
		return false
	case !s.holds(tag) || !s.holds(tag+content) && !isPlain:
		return false
	}
	s.keep(end + len(closer) - s.at)
	return true
}
