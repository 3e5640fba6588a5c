package markdown

import (
	"strings"
	"unicode"
)

const (
	digits   = "0123456789"
	idLength = len("20240610090000-abcdefg")
)

// IsID reports whether text has the form of a SiYuan block id.
func IsID(text string) bool { return len(text) == idLength && startsWithID(text) }

func startsWithID(text string) bool {
	return len(text) >= idLength && strings.Trim(text[:14], digits) == "" && text[14] == '-' &&
		strings.Trim(text[15:idLength], digits+"abcdefghijklmnopqrstuvwxyz") == ""
}

// Reference writes a block reference with a fixed anchor text.
func Reference(id, title string) string {
	title = strings.Join(strings.Fields(title), " ")
	if title == "" {
		title = id
	}
	var anchor strings.Builder
	for _, r := range title {
		// These would end the reference or its table cell, or be taken for HTML; their wide forms read the same.
		if strings.ContainsRune("\"|<>\\`{}[]$", r) {
			r += '！' - '!'
		}
		anchor.WriteRune(r)
	}
	return "((" + id + ` "` + anchor.String() + `"))`
}

func startsWithAny(text, characters string) bool {
	return text != "" && strings.IndexByte(characters, text[0]) >= 0
}

func endsWord(rest string) bool { return rest == "" || startsWithAny(rest, " \t\n") }

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// opensTag reports whether a text that starts with "<" could be HTML to any parser.
func opensTag(text string) bool {
	return len(text) > 1 && (isLetter(text[1]) || startsWithAny(text[1:], "/!?<") || strings.HasPrefix(text[1:], caret))
}

// caret is the character that Lute takes for the editor's cursor, and removes before it looks for marks.
const caret = "‸"

// isNameThen reports whether text starts with a short name, as of an entity or emoji, and then the given character.
func isNameThen(text string, end byte) bool {
	const longestName = 40
	for i := range min(len(text), longestName) {
		if !isLetter(text[i]) && !startsWithAny(text[i:], digits+"_+-") {
			return i > 0 && text[i] == end
		}
	}
	return false
}
