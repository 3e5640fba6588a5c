package markdown

import (
	"cmp"
	"fmt"
	"strings"
)

// target is the (address "title") of a link or image.
type target struct {
	address, title string
	length         int
}

// readTarget stops at the next link's bracket, so that a line of unfinished links is read once.
func readTarget(text string) (t target, ok bool) {
	if !startsWithAny(text, "(") {
		return t, false
	}
	for i, depth := 0, 0; i < len(text) && !strings.HasPrefix(text[i:], "]("); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				t.length, t.address = i+1, strings.TrimSpace(text[1:i])
				if quote := t.address[max(len(t.address)-1, 0):]; quote == `"` || quote == "'" {
					t.address, t.title, _ = strings.Cut(t.address, " "+quote)
					t.title = strings.TrimSuffix(t.title, quote)
				}
				t.address = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(t.address), "<"), ">")
				return t, t.address != ""
			}
		}
	}
	return t, false
}

// String is harmless also where Lute sees no link.
func (t target) String() string {
	var address strings.Builder
	plain := strings.NewReplacer(`\(`, "%28", `\)`, "%29", `\_`, "_", "((", "%28%28").Replace(t.address)
	if strings.Count(plain, "(") != strings.Count(plain, ")") {
		plain = strings.NewReplacer("(", "%28", ")", "%29").Replace(plain)
	}
	for i := range len(plain) {
		if c := plain[i]; strings.IndexByte(specials+"\t", c) >= 0 || c == '\'' && i > 0 && plain[i-1] == ' ' {
			fmt.Fprintf(&address, "%%%02X", c)
		} else {
			address.WriteByte(c)
		}
	}
	if t.title == "" {
		return "(" + address.String() + ")"
	}
	return "(" + address.String() + ` "` + widen(t.title) + `")`
}

func (s *scanner) openBracket() {
	s.keep(1)
	s.brackets = append(s.brackets, len(s.out))
}

func (s *scanner) closeBracket() {
	textStart := -1
	if open := len(s.brackets); open > 0 {
		textStart, s.brackets = s.brackets[open-1], s.brackets[:open-1]
	}
	t, ok := readTarget(s.rest()[1:])
	switch {
	case !strings.HasPrefix(s.rest(), "]("):
		s.keep(1)
	case !ok || textStart < 0 || !s.mayLink(t.address):
		s.keep(1)
		s.escape(1)
	default:
		if textStart == len(s.out) {
			s.replace(0, Escape(t.address))
		}
		s.brackets = nil // Links do not nest.
		s.finishLink(1+t.length, t)
	}
}

func (s *scanner) finishLink(length int, t target) {
	if s.replace(length, "]"+t.String()); startsWithAny(s.rest(), `"`) {
		s.escape(1) // Lute sees no link before a quote.
	}
}

func (s *scanner) mayLink(address string) bool {
	lower := strings.ToLower(address)
	written := target{address: address}.String()
	isRelative := !strings.ContainsAny(lower+written, `:&\%`) && !strings.Contains(lower, "..") && !startsWithAny(lower, "/~")
	if isRelative || isAsset(address) || hasPrefix(lower, "http://", "https://", "mailto:", "tel:", "siyuan://blocks/", "#") ||
		!strings.Contains(lower, "script") && !strings.HasPrefix(lower, "data:") && s.holds("]"+address) || strings.HasPrefix(lower, "file:") && s.holds("]"+address) {
		return true
	}
	s.notice(linkDisabled, address)
	return false
}

func isAsset(address string) bool {
	return strings.HasPrefix(address, "assets/") && !strings.ContainsAny(address, "\\&?\t") && !strings.Contains(address, "..") && !strings.Contains(strings.ToLower(address), "%2e")
}

func (s *scanner) image() {
	if !strings.HasPrefix(s.rest(), "![") {
		// What follows may become a link.
		s.escapeIf(strings.HasPrefix(s.rest(), "!!["))
		return
	}
	end := s.next("](", s.at)
	if end == len(s.line) || s.next("![", s.at+2) < end || s.line[end-1] == '\\' || len(unpairedBrackets(s.line[s.at+2:end])) > 0 {
		s.escape(1)
		return
	}
	t, ok := readTarget(s.line[end+1:])
	switch alt := strings.ReplaceAll(strings.ReplaceAll(s.line[s.at+2:end], `\[`, "["), `\]`, "]"); {
	case !ok:
		s.escape(1)
	case isAsset(t.address) || s.holds("!"+t.address):
		s.replace(end-s.at, "!["+widen(alt))
		s.finishLink(1+t.length, t)
	case len(s.brackets) > 0: // It is a link's text.
		s.notice(imageLinked, t.address)
		s.replace(end-s.at+1+t.length, Escape(cmp.Or(strings.TrimSpace(alt), t.address)))
	default:
		s.notice(imageLinked, t.address)
		s.at++
	}
}

func (s *scanner) reference() {
	switch id, anchor, quote, length := s.readReference(); {
	case id == "":
		s.keep(1)
	case length == 0:
		s.escape(2)
	case quote == "":
		s.replace(length, "(("+id+"))")
	default:
		s.replace(length, reference(id, anchor, quote))
	}
}

// readReference gives only the id of one that is begun and not finished.
func (s *scanner) readReference() (id, anchor, quote string, length int) {
	inner, isDouble := strings.CutPrefix(s.rest(), "((")
	if inner = strings.TrimLeft(inner, " \t"); !isDouble || !startsWithID(inner) {
		return "", "", "", 0
	}
	id, after := inner[:idLength], strings.TrimLeft(inner[idLength:], " ")
	start := len(s.line) - len(after)
	if strings.HasPrefix(after, "))") {
		return id, "", "", start + 2 - s.at
	}
	if startsWithAny(after, `"'`) {
		if end := s.next(after[:1]+"))", start+1); end < len(s.line) {
			return id, s.line[start+1 : end], after[:1], end + 3 - s.at
		}
	}
	return id, "", "", 0
}
