package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/textutil"
)

// pairedMarks make a tag, superscript, subscript, italics or highlight. They are also ordinary text, as in C#和F#,
// x^2+y^2, 3~5 天 and 2*3*4, where SiYuan would pair them and drop them.
const pairedMarks = "#^~*="

// closers holds, for each of pairedMarks, a number of places where it could end a pair.
type closers [len(pairedMarks)]int

func (c *closers) add(line string, step int) {
	for i := range len(line) {
		if mark := strings.IndexByte(pairedMarks, line[i]); mark >= 0 && mayClose(line, i) {
			c[mark] += step
		}
	}
}

func markLength(mark byte) int {
	if mark == '=' {
		return len("==")
	}
	return 1
}

// mayClose is true of a mark that stands alone, right after some text.
func mayClose(line string, at int) bool {
	end := at + markLength(line[at])
	return at > 0 && end <= len(line) && line[end-1] == line[at] && !startsWithAny(line[end:], line[at:at+1]) &&
		line[at-1] != line[at] && !startsWithAny(line[at-1:], " \t\\")
}

func (s *scanner) pairedMark() {
	marks, kind := run(s.rest()), strings.IndexByte(pairedMarks, s.line[s.at])
	if s.at > 0 && s.at == s.pairEnds[kind] {
		s.keep(markLength(marks[0]))
		return
	}
	start := s.at + len(marks)
	if len(marks) != markLength(marks[0]) || endsWord(s.line[start:]) {
		s.keep(len(marks))
		return
	}
	end := s.next(marks, start)
	before, content, after := s.line[:s.at], s.line[start:end], s.line[min(end+len(marks), len(s.line)):]
	isClosed := end < len(s.line) && !startsWithAny(s.line[end-1:], " \t\\")
	switch {
	case isClosed && isMeantAsStyle(marks[0], before, content, after):
		s.pairEnds[kind] = end
	case mayBeText(marks[0], before, s.line[start:]) && s.closesLater(kind, start):
		if !isClosed || !s.holds(marks+content+marks) {
			s.escape(len(marks))
			return
		}
		s.pairEnds[kind] = end
	}
	s.keep(len(marks))
}

// closesLater also looks at the paragraph's later lines, since a pair may span them.
func (s *scanner) closesLater(kind, from int) bool {
	mark := pairedMarks[kind : kind+1]
	at := max(from, s.nextCloser[kind])
	for at < len(s.line) && (s.line[at] != mark[0] || !mayClose(s.line, at)) {
		at++
	}
	s.nextCloser[kind] = at
	return at < len(s.line) || s.place == inParagraph && s.closersBelow[kind] > 0
}

// mayBeText leaves * and == to Markdown, except inside a sum or a comparison.
func mayBeText(mark byte, before, after string) bool {
	switch mark {
	case '*':
		return startsWithAny(lastByte(before), digits) && startsWithAny(after, digits)
	case '=':
		return startsAlphanumeric(lastByte(before)) && startsAlphanumeric(after)
	}
	return true
}

func isMeantAsStyle(mark byte, before, content, after string) bool {
	switch mark {
	case '#':
		return !startsAlphanumeric(lastByte(before)) && lastByte(before) != "/" && !strings.ContainsAny(content, ",;|，。；、") &&
			(!startsAlphanumeric(content) || !startsAlphanumeric(after))
	case '^', '~':
		isRange := mark == '~' && !isLetterRune(lastRune(before)) && strings.ContainsFunc(content, textutil.IsHan)
		goesOn := startsWithAny(after, digits) || strings.Trim(content, digits) != "" && (startsAlphanumeric(after) || startsWithAny(after, "({"))
		return !isRange && !goesOn && strings.ContainsFunc(content, isWordRune) &&
			!strings.ContainsFunc(content, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("+-[](),.", r) })
	}
	return !mayBeText(mark, before, content)
}

// colon keeps the :key: in arn:aws:key:1 from becoming an emoji.
func (s *scanner) colon() {
	before, after := lastByte(s.line[:s.at]), s.rest()[1:]
	if !isNameThen(after, ':') || !startsAlphanumeric(before) && before != ":" {
		s.keep(1)
		return
	}
	name, rest, _ := strings.Cut(after, ":")
	s.escapeIf((isLetter(name[0]) || slices.Contains([]string{"100", "1234"}, name)) && (startsAlphanumeric(rest) || before == ":" && startsWithAny(rest, ":")))
}

func lastByte(text string) string { return text[max(len(text)-1, 0):] }

func isLetterRune(r rune) bool { return r < utf8.RuneSelf && isLetter(byte(r)) }

func startsAlphanumeric(text string) bool {
	return text != "" && isLetter(text[0]) || startsWithAny(text, digits)
}
