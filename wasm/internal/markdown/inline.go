package markdown

import "strings"

type place int

const (
	inParagraph place = iota
	inHeading
	inTable
)

// scanner filters one line. Nothing that it lets through spans lines, so each line is safe by itself.
type scanner struct {
	*filter
	line     string
	at       int
	place    place
	out      []byte
	brackets []int // where in out each open [ ends
	spans    codeSpans
	ahead    map[string]int
	// For each of pairedMarks: where its open pair ends, and the next place where one could.
	pairEnds, nextCloser [len(pairedMarks)]int
}

const inlineMarks = "\\`$<![]({&@:" + pairedMarks

func (f *filter) scanner(line string, where place) *scanner {
	return &scanner{filter: f, line: line, place: where, out: make([]byte, 0, len(line)), ahead: map[string]int{}}
}

func (f *filter) inline(line string, where place) string {
	f.closersBelow.add(line, -1)
	if f.answer || f.collecting {
		line = f.withBold(line, where)
	}
	if !strings.ContainsAny(line, inlineMarks) {
		return line
	}
	s := f.scanner(line, where)
	for {
		plain := strings.IndexAny(s.rest(), inlineMarks)
		if plain < 0 {
			return string(s.out) + s.rest()
		}
		s.keep(plain)
		s.mark()
	}
}

func (s *scanner) rest() string { return s.line[s.at:] }

func (s *scanner) keep(length int) { s.replace(length, s.rest()[:length]) }

func (s *scanner) replace(length int, with string) {
	s.out, s.at = append(s.out, with...), s.at+length
}

func (s *scanner) escape(length int) {
	for range length {
		s.replace(1, `\`+s.rest()[:1])
	}
}

func (s *scanner) escapeIf(needed bool) {
	if needed {
		s.escape(1)
	} else {
		s.keep(1)
	}
}

// next finds a mark at or after an offset, or the end of the line. It remembers, so that many failed searches cost one.
func (s *scanner) next(mark string, from int) int {
	if known, ok := s.ahead[mark]; !ok || known < from {
		s.ahead[mark] = len(s.line)
		if i := strings.Index(s.line[min(from, len(s.line)):], mark); i >= 0 {
			s.ahead[mark] = from + i
		}
	}
	return s.ahead[mark]
}

func (s *scanner) mark() {
	switch rest := s.rest(); rest[0] {
	case '\\':
		s.backslash()
	case '`':
		s.codeSpan()
	case '$':
		s.dollar()
	case '<':
		s.angle()
	case '!':
		s.image()
	case '[':
		s.openBracket()
	case ']':
		s.closeBracket()
	case '(':
		s.reference()
	case '{':
		s.brace()
	case '&':
		// Lute takes everything up to a semicolon for an entity, marks included.
		end := s.next(";", s.at)
		s.escapeIf(end < s.next(" ", s.at) && !isNameThen(strings.TrimPrefix(rest[1:], "#"), ';'))
	case '@':
		s.escapeIf(endsMailAddress(rest))
	case ':':
		s.colon()
	default:
		s.pairedMark()
	}
}

func (s *scanner) backslash() {
	switch rest := s.rest(); {
	case s.answer && (s.latexFormula(`\(`, `\)`) || s.latexFormula(`\[`, `\]`)):
	case len(rest) > 1 && isPunctuation(rest[1]):
		s.keep(2)
	default:
		s.keep(1)
	}
}

func (s *scanner) codeSpan() {
	fence := len(run(s.rest()))
	end := s.spans.end(s.line, s.at)
	if end < 0 {
		s.escape(fence)
		return
	}
	s.replace(end-s.at, s.asCodeSpan(s.line[s.at:end], fence))
}

func (s *scanner) asCodeSpan(span string, fence int) string {
	content := span[fence : len(span)-fence]
	switch {
	case losesText(content) || fence > 2 && strings.Contains(content, "~"):
		if s.place == inTable {
			content = strings.ReplaceAll(content, `\|`, "|")
		}
		return asCodeElement(strings.TrimSpace(content))
	case s.place == inTable:
		return escapePipes(span)
	}
	return span
}

func escapePipes(text string) string {
	var out strings.Builder
	escaped := false
	for i := range len(text) {
		if text[i] == '|' && !escaped {
			out.WriteByte('\\')
		}
		escaped = text[i] == '\\' && !escaped
		out.WriteByte(text[i])
	}
	return out.String()
}

func (s *scanner) brace() {
	if !strings.HasPrefix(s.rest(), "{:") {
		s.keep(1)
		return
	}
	list := attributeList(s.rest())
	// At the start of a line it would be a block's, and make a block of the rest.
	if len(s.out) > 0 && s.out[len(s.out)-1] != '\n' && list != "" && isInert(list[1:len(list)-1]) && s.keptAttributes(list) == list {
		s.keep(len(list))
		return
	}
	s.replace(2, `{\:`)
}

// codeSpans finds where a line's code spans end, in time linear in the line.
type codeSpans struct{ runs map[int][]int }

func (c *codeSpans) end(line string, start int) int {
	if c.runs == nil {
		c.runs = map[int][]int{}
		for i := start; i < len(line); i++ {
			if line[i] == '`' {
				length := len(run(line[i:]))
				c.runs[length] = append(c.runs[length], i)
				i += length
			}
		}
	}
	length := len(run(line[start:]))
	for ; len(c.runs[length]) > 0; c.runs[length] = c.runs[length][1:] {
		if closer := c.runs[length][0]; closer > start {
			return closer + length
		}
	}
	return -1
}
