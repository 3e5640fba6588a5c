package markdown

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	xhtml "golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/textutil"
)

// piece is text, or a sign that switches marks on or off. A sign that finds no partner stays text.
type piece struct {
	Span
	on, off Marks
}

// spanReader reads styles as SiYuan stores them, side by side and not nested, so each mark is simply on or off.
// Unlike CommonMark it asks only that no space is inside a mark: 这是**“重点”**内容 is bold.
type spanReader struct {
	*scanner
	pieces []piece
	// open holds, for each sign that waits for its partner, its piece and where it is in the line.
	open map[string]opener
}

type opener struct{ piece, at int }

func (r Reader) spans(text string) []Span {
	f := &filter{answer: r.Answer, held: map[string]bool{}}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		if lines[i] = strings.TrimRight(line, " \t"); r.Answer {
			lines[i] = f.withBold(lines[i], inParagraph)
		}
	}
	s := spanReader{scanner: f.scanner(strings.Join(lines, "\n"), inParagraph), open: map[string]opener{}}
	for s.at < len(s.line) {
		plain := strings.IndexAny(s.rest(), "\\`$<![]({&*_~=#")
		if plain < 0 {
			plain = len(s.rest())
		}
		if plain > 0 {
			s.text(plain)
		} else if !s.markup() {
			s.text(1)
		}
	}
	return s.styled()
}

func (s *spanReader) text(length int) { s.take(length, Span{Text: s.rest()[:length]}) }

func (s *spanReader) take(length int, span Span) bool {
	s.pieces, s.at = append(s.pieces, piece{Span: span}), s.at+length
	return true
}

func (s *spanReader) markup() bool {
	switch rest := s.rest(); rest[0] {
	case '\\':
		return s.answer && (s.latex(`\(`, `\)`) || s.latex(`\[`, `\]`)) ||
			len(rest) > 1 && isPunctuation(rest[1]) && s.take(2, Span{Text: rest[1:2], Escaped: true})
	case '`':
		return s.code()
	case '$':
		return s.math()
	case '<':
		return s.annotation() || s.tag()
	case '!':
		return strings.HasPrefix(rest, "![") && s.opens("![")
	case '[':
		return s.opens("[")
	case ']':
		return s.link()
	case '(':
		return s.blockReference()
	case '{':
		return s.attributes()
	case '&':
		text, length := entity(rest)
		return length > 0 && s.take(length, Span{Text: text})
	}
	return s.signs()
}

func (s *spanReader) opens(sign string) bool {
	s.open[sign] = opener{len(s.pieces), s.at}
	s.text(len(sign))
	return true
}

// closes pairs a sign with its opener, and drops both from the text.
func (s *spanReader) closes(sign string, length int, marks Marks) {
	s.pieces[s.open[sign].piece] = piece{on: marks}
	s.pieces, s.at = append(s.pieces, piece{off: marks}), s.at+length
	delete(s.open, sign)
}

var signMarks = map[string]Marks{"**": Strong, "__": Strong, "*": Emphasis, "_": Emphasis, "~~": Strike, "==": Highlight, "#": Tag}

func (s *spanReader) signs() bool {
	signs := run(s.rest())
	before, after := s.line[:s.at], s.line[s.at+len(signs):]
	mayOpen, mayClose := !unicode.IsSpace(firstRune(after)), !unicode.IsSpace(lastRune(before))
	if signs[0] == '_' {
		mayOpen, mayClose = mayOpen && !isWordRune(lastRune(before)), mayClose && !isWordRune(firstRune(after))
	}
	if len(signs) <= 2 && startsWithAny(signs, "*=") && mayBeText(signs[0], before, after) {
		mayOpen = false
	}
	parts := []string{signs}
	if len(signs) == 3 && startsWithAny(signs, "*_") {
		parts = []string{signs[:2], signs[:1]}
	}
	var unpaired []string
	for _, sign := range parts {
		opened, isOpen := s.open[sign]
		if isOpen && mayClose && (sign != "#" || isTag(s.line[:opened.at], s.line[opened.at+1:s.at], after)) {
			s.closes(sign, len(sign), signMarks[sign])
		} else {
			unpaired = append(unpaired, sign)
		}
	}
	for _, sign := range unpaired {
		if mayOpen && signMarks[sign] != 0 {
			s.opens(sign)
		} else {
			s.text(len(sign))
		}
	}
	return true
}

func isTag(before, content, after string) bool {
	const longest = 200
	return len(content) <= longest && !strings.Contains(content, "\n") && isMeantAsStyle('#', before, content, after)
}

func (s *spanReader) code() bool {
	fence, end := len(run(s.rest())), s.spans.end(s.line, s.at)
	if end < 0 {
		s.text(fence)
		return true
	}
	content := s.line[s.at+fence : end-fence]
	if strings.HasPrefix(content, " ") && strings.HasSuffix(content, " ") && strings.TrimSpace(content) != "" {
		content = content[1 : len(content)-1]
	}
	return s.take(end-s.at, Span{Text: content, Style: Style{Marks: Monospace}})
}

func (s *spanReader) math() bool {
	signs := run(s.rest())
	start := s.at + len(signs)
	end := s.next("$", start)
	for end < len(s.line) && s.line[end-1] == '\\' {
		end = s.next("$", end+1)
	}
	source, closed := s.line[start:end], strings.HasPrefix(s.line[end:], signs)
	if !closed || len(signs) > 2 || strings.TrimSpace(source) == "" || len(signs) == 1 && !s.isFormula(source, s.line[end+1:]) {
		s.text(len(signs))
		return true
	}
	return s.take(end+len(signs)-s.at, formulaSpan(source))
}

func formulaSpan(source string) Span {
	return Span{Text: strings.TrimSpace(source), Style: Style{Marks: Math}}
}

func (s *spanReader) latex(opener, closer string) bool {
	source, length := s.latexSource(opener, closer)
	return length > 0 && s.take(length, formulaSpan(source))
}

func (s *spanReader) link() bool {
	sign := "["
	if image, isOpen := s.open["!["]; isOpen && image.at >= s.open["["].at {
		sign = "!["
	}
	opened, isOpen := s.open[sign]
	delete(s.open, sign)
	t, hasTarget := readTarget(s.rest()[1:])
	if !isOpen || !hasTarget {
		return false
	}
	s.pieces[opened.piece], s.at = piece{}, s.at+1+t.length
	style := Style{Target: Hyperlink, Address: decodeEntities(t.address), Title: decodeEntities(t.title)}
	inside := s.pieces[opened.piece+1:]
	if sign == "![" {
		var description strings.Builder
		for i := range inside {
			description.WriteString(inside[i].Text)
			inside[i].Span = Span{}
		}
		for other, unclosed := range s.open {
			if unclosed.piece > opened.piece {
				delete(s.open, other)
			}
		}
		style.Target = Image
		return s.take(0, Span{Text: description.String(), Style: style})
	}
	if len(inside) == 0 {
		return s.take(0, Span{Text: style.Address, Style: style})
	}
	for i := range inside {
		if inside[i].Target == NoTarget {
			inside[i].Target, inside[i].Address, inside[i].Title = style.Target, style.Address, style.Title
		}
	}
	return true
}

func (s *spanReader) blockReference() bool {
	id, anchor, quote, length := s.readReference()
	if length == 0 {
		return false
	}
	span := Span{Text: decodeEntities(anchor), Style: Style{Target: LiveReference, Address: id}}
	if quote == `"` {
		span.Target = FixedReference
	}
	if span.Text == "" {
		span.Text = id
	}
	return s.take(length, span)
}

// annotation reads <<assets/file.pdf/ID "text">>.
func (s *spanReader) annotation() bool {
	if !strings.HasPrefix(s.rest(), "<<assets/") {
		return false
	}
	end := s.next(`">>`, s.at)
	if end == len(s.line) || s.next("<<", s.at+2) < end {
		return false
	}
	address, text, found := strings.Cut(s.line[s.at+2:end], ` "`)
	return found && s.take(end+3-s.at, Span{Text: decodeEntities(text), Style: Style{Target: Annotation, Address: address}})
}

var tagAliases = map[string]Marks{"b": Strong, "i": Emphasis, "del": Strike, "strike": Strike}

func (s *spanReader) tag() bool {
	end := s.next(">", s.at) + 1
	if end > len(s.line) || s.next("<", s.at+1) < end {
		return false
	}
	tag := s.line[s.at:end]
	name, isEnd := strings.CutPrefix(tag[1:len(tag)-1], "/")
	marks := (MarkNamed(name) | tagAliases[name]) &^ Math
	_, isOpen := s.open["<"+name+">"]
	switch {
	case isLineBreak(tag):
		// A break at the end of a line is that line's own.
		return s.take(len(s.rest())-len(strings.TrimPrefix(s.line[end:], "\n")), Span{Text: "\n"})
	case hasPrefix(tag, "<http://", "<https://", "<mailto:") && !strings.ContainsAny(tag, " \n"):
		return s.take(len(tag), Span{Text: name, Style: Style{Target: Hyperlink, Address: name}})
	case tagName(tag) == "span":
		return s.spanElement(tag)
	case marks != 0 && !isEnd:
		return s.opens(tag)
	case marks != 0 && isOpen:
		s.closes("<"+name+">", len(tag), marks)
		return true
	}
	return false
}

// spanElement reads SiYuan's own form, in which there is no Markdown.
func (s *spanReader) spanElement(tag string) bool {
	start := s.at + len(tag)
	end := s.next("<", start)
	attrs := attributeMap(tag[len("<span"):])
	if !strings.HasPrefix(s.line[end:], "</span>") || attrs["data-type"]+attrs["style"] == "" {
		return false
	}
	span := Span{Text: decodeEntities(s.line[start:end]), CSS: attrs["style"], Memo: attrs["data-inline-memo-content"]}
	if span.Style = StyleOf(func(name string) string { return attrs[name] }); span.Marks&Math != 0 {
		span.Text = attrs["data-content"]
	}
	return s.take(end+len("</span>")-s.at, span)
}

// StyleOf reads the attributes of one of SiYuan's span elements.
func StyleOf(attribute func(name string) string) (style Style) {
	for name := range strings.FieldsSeq(attribute("data-type")) {
		switch style.Marks |= MarkNamed(name); {
		case name == "a":
			style.Target, style.Address, style.Title = Hyperlink, attribute("data-href"), attribute("data-title")
		case name == "block-ref" && attribute("data-subtype") == "s":
			style = Style{Marks: style.Marks, Target: FixedReference, Address: attribute("data-id")}
		case name == "block-ref":
			style = Style{Marks: style.Marks, Target: LiveReference, Address: attribute("data-id")}
		case name == "file-annotation-ref":
			style = Style{Marks: style.Marks, Target: Annotation, Address: attribute("data-id")}
		}
	}
	return style
}

// attributes reads the list that follows a styled span.
func (s *spanReader) attributes() bool {
	list, last := attributeList(s.rest()), len(s.pieces)-1
	if list == "" || last < 0 || !startsWithAny(lastByte(s.line[:s.at]), "*_~=`$)>") {
		return false
	}
	first := last
	for off := s.pieces[last].off; off != 0 && s.pieces[first].on != off; {
		first--
	}
	if p := s.pieces[first]; p.on == 0 && p.Style == (Style{}) && !strings.HasSuffix(s.line[:s.at], "</span>") {
		return false
	}
	for i := first; i <= last; i++ {
		s.pieces[i].CSS = attributeMap(list)["style"]
	}
	s.at += len(list)
	return true
}

func (s *spanReader) styled() (spans []Span) {
	var depth [16]int
	var marks Marks
	var texts []string
	flush := func() {
		if len(texts) > 0 {
			spans[len(spans)-1].Text, texts = strings.Join(texts, ""), texts[:0]
		}
	}
	for _, p := range s.pieces {
		if switched := p.on | p.off; switched != 0 {
			bit := bits.TrailingZeros16(uint16(switched))
			depth[bit] += bits.OnesCount16(uint16(p.on)) - bits.OnesCount16(uint16(p.off))
			if marks &^= switched; depth[bit] > 0 {
				marks |= switched
			}
		}
		span := p.Span
		if span.Text == "" && span.Target != Image {
			continue
		}
		if span.Text = ""; span.Target != Image {
			span.Marks |= marks
		}
		if len(spans) == 0 || spans[len(spans)-1] != span || span.IsObject() {
			flush()
			spans = append(spans, span)
		}
		texts = append(texts, p.Text)
	}
	flush()
	return slices.Clip(spans)
}

// entity reads the character reference that a text starts with. One with no semicolon, as in ?a=1&copy=2, is none.
func entity(text string) (decoded string, length int) {
	if !isNameThen(strings.TrimPrefix(text[1:], "#"), ';') {
		return "", 0
	}
	length = strings.IndexByte(text, ';') + 1
	decoded = xhtml.UnescapeString(text[:length])
	if utf8.RuneCountInString(decoded) > 1 || decoded[0] < ' ' && !unicode.IsSpace(rune(decoded[0])) {
		return "", 0
	}
	return decoded, length
}

var anyEntity = textutil.Pattern(`&#?\w+;`)

func decodeEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return anyEntity().ReplaceAllStringFunc(text, func(found string) string {
		if decoded, length := entity(found); length > 0 {
			return decoded
		}
		return found
	})
}
