package markdown

import (
	"slices"
	"strings"
	"unicode"
)

// care is how much is done to keep text from being misread.
type care int

const (
	asTyped care = iota
	withBackslashes
	withTags
)

// writeSpans gives the plainest form that reads back as the spans, once its line breaks are written by finish.
func writeSpans(spans []Span, finish func(string) string) (text string) {
	want := ""
	for _, level := range []care{asTyped, withBackslashes, withTags} {
		if text = finish(spanWriter{level}.write(spans)); !strings.ContainsAny(text, inlineMarks+"_"+wideStar) {
			break
		}
		if want == "" {
			want = spansKey(spans)
		}
		if spansKey(Reader{Answer: true}.spans(text)) == want {
			break
		}
	}
	return text
}

func inOneLine(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\n", "<br>") }

// withBreaks writes an empty line as tags, since it would end the paragraph.
func withBreaks(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	var out strings.Builder
	for i, line := range lines {
		switch {
		case i == 0:
		case strings.TrimSpace(line) == "" || strings.TrimSpace(lines[i-1]) == "":
			out.WriteString("<br>")
		default:
			out.WriteByte('\n')
		}
		out.WriteString(line)
	}
	return out.String()
}

// wrapper is a pair of signs around some text.
type wrapper struct{ opener, closer string }

type spanWriter struct{ care }

func (w spanWriter) write(spans []Span) string {
	var out strings.Builder
	var open []wrapper
	spaces := ""
	wrap := func(wanted []wrapper) {
		kept := 0
		for kept < len(open) && slices.Contains(wanted, open[kept]) {
			kept++
		}
		for _, closed := range slices.Backward(open[kept:]) {
			out.WriteString(closed.closer)
		}
		// Spaces stay outside the marks that end or begin beside them.
		out.WriteString(spaces)
		open, spaces = open[:kept], ""
		for _, opened := range wanted {
			if !slices.Contains(open, opened) {
				open = append(open, opened)
				out.WriteString(opened.opener)
			}
		}
	}
	for _, span := range joined(spans) {
		text := strings.TrimFunc(span.Text, unicode.IsSpace)
		if span.IsObject() {
			text = span.Text
		} else if text == "" {
			spaces += span.Text
			continue
		}
		before, after, _ := strings.Cut(span.Text, text)
		spaces += before
		wrap(w.wrappers(span.Style))
		out.WriteString(w.content(text, span.Style))
		spaces = after
	}
	wrap(nil)
	return out.String()
}

// joined makes one span of neighbours that Markdown cannot tell apart.
func joined(spans []Span) (all []Span) {
	for start, end := 0, 1; start < len(spans); start, end = end, end+1 {
		for end < len(spans) && spans[end].Style == spans[start].Style && !spans[start].IsObject() {
			end++
		}
		all = append(all, Span{Text: PlainText(spans[start:end]), Style: spans[start].Style})
	}
	return all
}

var markSigns = map[Marks]string{Strong: "**", Emphasis: "*", Strike: "~~", Highlight: "==", Tag: "#"}

func (w spanWriter) wrappers(style Style) (wrappers []wrapper) {
	for i, name := range MarkNames {
		switch mark := Marks(1) << i; {
		case style.Marks&mark == 0, mark == Math, mark == Monospace && w.usesBackticks(style):
		case markSigns[mark] != "" && w.care < withTags:
			wrappers = append(wrappers, wrapper{markSigns[mark], markSigns[mark]})
		default:
			wrappers = append(wrappers, wrapper{"<" + name + ">", "</" + name + ">"})
		}
	}
	if style.Target == Hyperlink {
		wrappers = append(wrappers, wrapper{"[", "]" + w.target(style)})
	}
	return wrappers
}

func (w spanWriter) usesBackticks(style Style) bool {
	return style.Marks&Monospace != 0 && w.care < withTags && style.Target <= Hyperlink && !style.IsObject()
}

func (w spanWriter) target(style Style) string {
	if style.Title == "" {
		return "(" + w.raw(style.Address) + ")"
	}
	return "(" + w.raw(style.Address) + ` "` + w.raw(style.Title) + `")`
}

// raw is for text in which a backslash escapes nothing.
func (w spanWriter) raw(text string) string {
	if w.care == asTyped {
		return text
	}
	return entities(text, "&()'*\n"+wideStar+specials)
}

func (w spanWriter) content(text string, style Style) string {
	switch {
	case style.Target == Image:
		return "![" + w.raw(text) + "]" + w.target(style)
	case style.Marks&Math != 0 && w.care == withTags:
		return `<span data-type="inline-math" data-content="` + w.raw(text) + `"></span>`
	case style.Marks&Math != 0:
		return "$" + text + "$"
	case style.Target == FixedReference:
		return "((" + style.Address + ` "` + w.raw(text) + `"))`
	case style.Target == LiveReference:
		return "((" + style.Address + " '" + w.raw(text) + "'))"
	case style.Target == Annotation:
		return "<<" + style.Address + ` "` + w.raw(text) + `">>`
	case w.usesBackticks(style):
		return inBackticks(text)
	case w.care == withTags:
		return entities(text, "&*_~=#!(\\`$<[]{"+wideStar)
	case w.care == withBackslashes:
		return backslashed(text)
	}
	return text
}

func inBackticks(code string) string {
	fence := "`"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	if fence != "`" {
		code = " " + code + " "
	}
	return fence + code + fence
}

func backslashed(text string) string {
	var out strings.Builder
	for i := range len(text) {
		if text[i] != '|' && text[i] != ':' && text[i] != '^' && isMark(text, i) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
