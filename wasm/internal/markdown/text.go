package markdown

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/textutil"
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
	return reference(id, cmp.Or(textutil.OneLine(title), id), `"`)
}

// reference uses entities because Lute copies the anchor into its HTML as it is.
func reference(id, anchor, quote string) string {
	return "((" + id + " " + quote + entities(anchor, "\"<>|\\`$"+quote) + quote + "))"
}

// specials could open, close or cut through something that holds raw text.
const specials = "\"<>`$\\|{}[]"

func isInert(text string) bool {
	return !strings.ContainsAny(text, specials[1:]) && !strings.Contains(text, "((")
}

func entities(text, characters string) string {
	var out strings.Builder
	for _, r := range text {
		switch name := strings.IndexRune(`"<>&`, r); {
		case !strings.ContainsRune(characters, r):
			out.WriteRune(r)
		case name >= 0:
			out.WriteString([]string{"&quot;", "&lt;", "&gt;", "&amp;"}[name])
		default:
			out.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		}
	}
	return out.String()
}

// widen is for a title or an image's description, where no escape works. The full-width forms read the same.
func widen(text string) string {
	encoded := hasEntity(text)
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(specials, r) || r == '&' && encoded {
			return r + ('！' - '!')
		}
		return r
	}, strings.ReplaceAll(text, "((", "（（"))
}

// hasEntity also knows those that browsers read with no semicolon.
func hasEntity(text string) bool {
	for _, rest := range strings.Split(strings.ToLower(text), "&")[1:] {
		if isNameThen(rest, ';') || hasPrefix(rest, "#", "lt", "gt", "quot", "amp") {
			return true
		}
	}
	return false
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// trimSpaceLeft also takes the zero-width characters that Lute skips.
func trimSpaceLeft(text string) string {
	return strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\u200d' || r == '\ufeff' })
}

func isPunctuation(c byte) bool { return c > ' ' && c <= '~' && !isWordRune(rune(c)) }

func startsWithAny(text, characters string) bool {
	return text != "" && strings.IndexByte(characters, text[0]) >= 0
}

func endsWord(rest string) bool { return rest == "" || startsWithAny(rest, " \t\n") }

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// opensTag reports whether a text that starts with "<" could be HTML to any parser.
func opensTag(text string) bool {
	return len(text) > 1 && (isLetter(text[1]) || startsWithAny(text[1:], "/!?<"))
}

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
