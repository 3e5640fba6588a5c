package markdown

import (
	"strings"
	"unicode/utf8"
)

// Escape makes text stay text wherever it is put in a line: in a paragraph, list item, heading or table cell.
// It adds a backslash only where SiYuan could read a mark, and writes a line break as <br>.
func Escape(text string) string {
	text = strings.Trim(unixLines(text), "\n")
	marker, unpaired := blockMarker(text), unpairedBrackets(text)
	var out strings.Builder
	for i := range len(text) {
		if text[i] == '\n' {
			out.WriteString("<br>")
			continue
		}
		if text[i] == '<' && tagName(text[i:]) == "br" {
			out.WriteString("&lt;") // In a table, no backslash escapes this tag.
			continue
		}
		if i == marker || unpaired[i] || isMark(text, i) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func isMark(text string, i int) bool {
	before, after := text[:i], text[i+1:]
	switch text[i] {
	case '\\', '`', '*', '|', '~', '^', '$', '#':
		return true
	case '_':
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		return !isWordRune(previous) || !isWordRune(next)
	case '=':
		return startsWithAny(after, "=") || strings.HasSuffix(before, "=")
	case '{':
		return after == "" || startsWithAny(after, "{:") || strings.HasSuffix(before, "{")
	case '<':
		return opensTag(text[i:])
	case ']':
		// Escaping the opening bracket too would spell a LaTeX formula.
		return startsWithAny(after, "([:")
	case '(':
		return strings.HasSuffix(before, "(") && startsWithID(strings.TrimLeft(after, " "))
	case '&':
		return isNameThen(strings.TrimPrefix(after, "#"), ';')
	case ':':
		return isNameThen(after, ':') && !startsWithAny(after, digits)
	}
	return false
}

// blockMarker finds the character that would start a list, quote, rule or task if the text began a line.
func blockMarker(text string) int {
	rest := strings.TrimLeft(text, " \t")
	start := len(text) - len(rest)
	afterNumber := strings.TrimLeft(rest, digits)
	switch {
	case startsWithAny(rest, ">"), strings.HasPrefix(rest, "}}}"), strings.HasPrefix(rest, ";;;"), strings.HasPrefix(rest, "--"):
		return start
	case startsWithAny(rest, "-+") && endsWord(rest[1:]):
		return start
	case afterNumber != rest && startsWithAny(afterNumber, ".)") && endsWord(afterNumber[1:]):
		return len(text) - len(afterNumber)
	case len(rest) > 2 && rest[0] == '[' && rest[2] == ']':
		return start + 2
	}
	return -1
}

// unpairedBrackets would end or prolong a link that the text is put into.
func unpairedBrackets(text string) map[int]bool {
	unpaired := map[int]bool{}
	var open []int
	for i := range len(text) {
		switch {
		case text[i] == '[':
			open = append(open, i)
		case text[i] == ']' && len(open) > 0:
			open = open[:len(open)-1]
		case text[i] == ']':
			unpaired[i] = true
		}
	}
	for _, i := range open {
		unpaired[i] = true
	}
	return unpaired
}

// EscapeCode makes text fit inside a code span, where a backslash would show.
func EscapeCode(text string, inTable bool) string {
	if inTable {
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	return strings.NewReplacer("\n", " ", "`", "｀").Replace(unixLines(text))
}
