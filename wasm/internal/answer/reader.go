package answer

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

const deepestValue = 64

// reader reads JSON as people and small models write it: with comments, trailing commas, bare keys, other quotes,
// full-width punctuation, Python's constants and line breaks in strings. It never supplies a missing end.
type reader struct {
	text   string
	at     int
	fault  *diag.Diagnostic
	sawKey bool // so the text is meant as JSON, and is not prose in brackets
	lax    int  // the offset of the first thing that strict JSON forbids, if there is one
}

func (r *reader) rest() string { return r.text[r.at:] }

func (r *reader) fail(fault *diag.Diagnostic) {
	if r.fault == nil {
		r.fault = fault
	}
}

func (r *reader) expected(what string) {
	if r.rest() == "" {
		r.fail(cutOff.New())
		return
	}
	found, _, _ := strings.Cut(textutil.Cut(r.rest(), 20), "\n")
	r.fail(badSyntax.New(what, found))
}

func (r *reader) forgive() {
	if r.lax == 0 {
		r.lax = r.at
	}
}

func (r *reader) skipSpace() {
	for {
		r.at = len(r.text) - len(strings.TrimLeftFunc(r.rest(), unicode.IsSpace))
		end := "\n"
		if strings.HasPrefix(r.rest(), "/*") {
			end = "*/"
		} else if !strings.HasPrefix(r.rest(), "//") {
			return
		}
		r.forgive()
		_, after, _ := strings.Cut(r.rest()[2:], end)
		r.at = len(r.text) - len(after)
	}
}

// take consumes a punctuation mark, or its full-width form.
func (r *reader) take(mark rune) bool {
	r.skipSpace()
	next, size := utf8.DecodeRuneInString(r.rest())
	if textutil.Narrow(next) != mark {
		return false
	}
	if next != mark {
		r.forgive()
	}
	r.at += size
	return true
}

func (r *reader) value(depth int) *node {
	r.skipSpace()
	n := &node{offset: r.at}
	switch {
	case depth > deepestValue:
		r.fail(tooDeep.New(deepestValue))
	case r.take('{'):
		n.kind = kindObject
		r.members(n, depth)
	case r.take('['):
		n.kind = kindArray
		r.sequence(']', func() { n.children = append(n.children, r.value(depth+1)) })
	case r.closingQuote() != 0:
		n.kind, n.text = kindString, r.quoted()
	default:
		n.kind, n.text = r.literal()
	}
	return n
}

func (r *reader) sequence(closer rune, element func()) {
	for r.fault == nil && !r.take(closer) {
		if element(); r.fault != nil || r.take(closer) {
			return
		}
		if !r.take(',') {
			r.expected("`,` / `" + string(closer) + "`")
		} else if strings.HasPrefix(strings.TrimLeft(r.rest(), " \t\r\n"), string(closer)) {
			r.forgive()
		}
	}
}

func (r *reader) members(object *node, depth int) {
	seen := map[string]bool{}
	r.sequence('}', func() {
		start, key := r.at, r.key()
		if r.fault == nil && !r.take(':') {
			r.expected("`:`")
		}
		if r.fault != nil {
			return
		}
		if r.sawKey = true; seen[key] {
			r.at = start
			r.fail(repeatedKey.New(textutil.Cut(key, 40)))
			return
		}
		member := r.value(depth + 1)
		member.key, seen[key] = key, true
		object.children = append(object.children, member)
	})
}

func (r *reader) key() string {
	if r.closingQuote() != 0 {
		return r.quoted()
	}
	r.forgive()
	word := r.word()
	if r.at += len(word); word == "" {
		r.expected("`\"name\"`")
	}
	return word
}

func (r *reader) word() string {
	after := strings.TrimLeftFunc(r.rest(), func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("_$+-.", c)
	})
	return r.text[r.at : len(r.text)-len(after)]
}

func (r *reader) literal() (kind, text string) {
	text = r.word()
	switch lower := strings.ToLower(text); {
	case len(text) == len(r.rest()):
		r.at = len(r.text)
		r.fail(cutOff.New())
		return "", ""
	case lower == "true" || lower == "false":
		kind = kindBoolean
	case lower == "null" || lower == "none":
		kind = kindNull
	case json.Unmarshal([]byte(text), new(float64)) == nil:
		kind = kindNumber
	default:
		r.expected("`\"text\"` / `1` / `true` / `[` / `{`")
		return "", ""
	}
	if kind != kindNumber && text != strings.ToLower(text) {
		r.forgive()
	}
	r.at += len(text)
	return kind, strings.Replace(strings.ToLower(text), "none", "null", 1)
}

func (r *reader) closingQuote() rune {
	switch opener, _ := utf8.DecodeRuneInString(r.rest()); opener {
	case '"', '\'':
		return opener
	case '“':
		return '”'
	}
	return 0
}

func (r *reader) quoted() string {
	closer := r.closingQuote()
	if closer != '"' {
		r.forgive()
	}
	r.at += utf8.RuneLen(closer)
	var out strings.Builder
	for r.rest() != "" {
		c, size := utf8.DecodeRuneInString(r.rest())
		switch c {
		case closer:
			r.at += size
			return out.String()
		case '\\':
			out.WriteString(r.escape())
		default:
			out.WriteRune(c)
			r.at += size
		}
	}
	r.fail(cutOff.New())
	return ""
}

// escape keeps a backslash that JSON gives no meaning, as in C:\Users or \alpha.
func (r *reader) escape() string {
	rest, length := r.rest(), len(`\n`)
	if strings.HasPrefix(rest, `\'`) {
		r.at += length
		return "'"
	}
	if strings.HasPrefix(rest, `\u`) {
		length = len(`\u0000`)
		if len(rest) >= 2*length && strings.ToLower(rest[:4]) >= `\ud8` && strings.ToLower(rest[:4]) <= `\udb` && rest[length:length+2] == `\u` {
			length *= 2 // a surrogate pair
		}
	}
	var text string
	if len(rest) < length || json.Unmarshal([]byte(`"`+rest[:length]+`"`), &text) != nil {
		r.forgive()
		text, length = `\`, 1
	}
	r.at += length
	return text
}
