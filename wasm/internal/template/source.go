package template

import (
	"slices"
	"sort"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// The library's parser recurses once for each operator and elif, and wasm has a small stack.
const (
	longestExpression = 4000
	deepestNesting    = 200
)

// source is a template's text, its tags, and the text that the library is given.
type source struct {
	span     diag.Span
	tags     []tag
	prepared string
	shifts   []shift
}

type tag struct {
	start, end int
	text       string
	place      place
	lead       int // bytes at the start of text that the author did not write
}

// shift says that from an offset in the prepared text on, the author's text is that much behind.
type shift struct{ from, by int }

func (t tag) isStatement() bool { return t.text[1] == '%' }
func (t tag) isPrint() bool     { return t.text[1] == '{' }
func (t tag) inside() string    { return strings.Trim(t.text[2:len(t.text)-2], "-+ \t\r\n") }

func (t tag) keyword() string {
	if !t.isStatement() {
		return ""
	}
	return t.inside()[:nameLength(t.inside())]
}

func (t tag) opensBlock() bool {
	target, _, _ := strings.Cut(t.text, "|")
	return slices.Contains([]string{"if", "for", "macro", "call", "filter", "with", "raw", "autoescape"}, t.keyword()) ||
		t.keyword() == "set" && !strings.Contains(target, "=")
}

func (t tag) controlsWhitespace() bool { return t.text[2] == '-' || t.text[len(t.text)-3] == '-' }

func scan(span diag.Span) (*source, *diag.Diagnostic) {
	s := &source{span: span}
	text := span.Text()
	var context markdownContext
	for at := 0; ; {
		start := nextTag(text, at, len(s.tags) > 0 && s.tags[len(s.tags)-1].keyword() == "raw")
		if start < 0 {
			break
		}
		end, problem := tagEnd(text, start)
		if problem != nil {
			return nil, problem.At(span, start)
		}
		s.tags = append(s.tags, tag{start: start, end: end, text: text[start:end], place: context.advance(text[at:start])})
		at = end
	}
	if problem := s.checkNesting(); problem != nil {
		return nil, problem
	}
	s.prepare()
	return s, nil
}

func scanCondition(span diag.Span) (*source, *diag.Diagnostic) {
	const opening = "{% if "
	text := opening + span.Text() + " %}"
	if end, problem := tagEnd(text, 0); problem != nil || end != len(text) {
		return nil, badCondition.New().At(span, 0)
	}
	return &source{
		span:     span,
		tags:     []tag{{text: "{{ " + span.Text() + " }}", lead: len("{{ ")}},
		prepared: text + "yes{% endif %}",
		shifts:   []shift{{0, len(opening)}},
	}, nil
}

func nextTag(text string, at int, inRaw bool) int {
	for ; at+1 < len(text); at++ {
		switch {
		case text[at] != '{':
		case inRaw && text[at+1] == '%' && strings.HasPrefix(strings.TrimLeft(text[at+2:], "-+ \t\r\n"), "endraw"):
			return at
		case !inRaw && strings.IndexByte("{%#", text[at+1]) >= 0:
			return at
		}
	}
	return -1
}

func tagEnd(text string, start int) (int, *diag.Diagnostic) {
	opener := text[start : start+2]
	closer := strings.Replace(opener[1:], "{", "}", 1) + "}"
	var quote byte
	code, braces := 0, 0
	for i := start + 2; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case braces <= 0 && strings.HasPrefix(text[i:], closer):
			if code > longestExpression {
				return 0, tooComplex.New()
			}
			return i + 2, nil
		case opener == "{#" || c <= ' ':
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			braces++
		case c == '}':
			braces--
		default:
			code++
		}
	}
	return 0, unclosedTag.New(opener, closer)
}

// checkNesting points at the tag that was left open, where the library would point at the end of the file.
func (s *source) checkNesting() *diag.Diagnostic {
	var open []tag
	for _, t := range s.tags {
		switch keyword := t.keyword(); {
		case slices.Contains([]string{"include", "import", "from", "extends", "block"}, keyword):
			return otherFiles.New(keyword).At(s.span, t.start)
		case keyword == "elif" || t.opensBlock():
			if open = append(open, t); len(open) > deepestNesting {
				return tooComplex.New().At(s.span, t.start)
			}
		case strings.HasPrefix(keyword, "end"):
			open = withoutElifs(open)
			if len(open) == 0 {
				return strayEnd.New(keyword).At(s.span, t.start)
			}
			if last := open[len(open)-1]; keyword != "end"+last.keyword() {
				return s.unclosed(last)
			}
			open = open[:len(open)-1]
		}
	}
	if open = withoutElifs(open); len(open) > 0 {
		return s.unclosed(open[len(open)-1])
	}
	return nil
}

func (s *source) unclosed(t tag) *diag.Diagnostic {
	return unclosedTag.New("{% "+t.keyword()+" %}", "{% end"+t.keyword()+" %}").At(s.span, t.start)
}

func withoutElifs(open []tag) []tag {
	for len(open) > 0 && open[len(open)-1].keyword() == "elif" {
		open = open[:len(open)-1]
	}
	return open
}

// prepare drops the line of a statement that stands alone, because a blank line would end a table.
// An author who writes {%- or -%} has Jinja's own rules in mind, and keeps them.
func (s *source) prepare() {
	text := s.span.Text()
	dropLines := !slices.ContainsFunc(s.tags, tag.controlsWhitespace)
	var out strings.Builder
	at := 0
	for i, t := range s.tags {
		before, next := text[at:t.start], t.end
		if dropLines && !t.isPrint() {
			unindented, after := strings.TrimRight(before, " \t"), strings.TrimLeft(text[t.end:], " \t\r")
			if lineStart := at + len(unindented); (lineStart == 0 || text[lineStart-1] == '\n') && strings.HasPrefix(after, "\n") {
				before, next = unindented, len(text)-len(after)+1
			}
		}
		out.WriteString(before)
		if t.keyword() != "endraw" {
			out.WriteString(signpost(i, t))
		}
		s.shifts = append(s.shifts, shift{out.Len(), out.Len() - t.start})
		out.WriteString(t.text)
		at = next
	}
	s.prepared = out.String() + text[at:]
}

// signpost prints nothing. At every tag the library's lexer looks for the next of each kind of tag,
// which takes quadratic time unless one of each is always near.
func signpost(index int, next tag) string {
	const interval = 64
	switch {
	case index%interval != interval-1:
		return ""
	case next.text[2] == '-':
		return `{{-""}}{# #}{%if 0%}{%endif%}`
	}
	return `{{""}}{# #}{%if 0%}{%endif%}`
}

// original turns an offset in the prepared text into one in the author's, and finds the tag there.
func (s *source) original(offset int) (int, tag) {
	i := max(sort.Search(len(s.shifts), func(i int) bool { return s.shifts[i].from > offset })-1, 0)
	return max(offset-s.shifts[i].by, 0), s.tags[i]
}

func nameLength(text string) int {
	return len(text) - len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"))
}
