package markdown

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// filter writes blocks again, each line behind the marks of all its containers.
type filter struct {
	input   string
	answer  bool // the text is a model's own, so its ways to write formulas and bold are mended
	notices diag.List

	held       map[string]bool // what is live in the input
	collecting bool            // this filter reads the input, to fill held
	usedIDs    map[string]bool

	lines        []string
	path         []*container
	afterBlank   bool
	needsBlank   bool
	superBlocks  bool
	closesAngle  bool    // the block has a ">"
	closersBelow closers // in the lines of the block that are still to come
}

// holds reports whether the input has the same thing, live: not in code, and not escaped.
func (f *filter) holds(thing string) bool {
	if f.collecting {
		f.held[thing] = true
	} else if f.held == nil {
		reader := filter{collecting: true, held: map[string]bool{}}
		reader.document(sourceLines(f.input))
		f.held = reader.held
	}
	return f.held[thing]
}

func (f *filter) document(source []string) string {
	blocks := parse(source, f.answer, func(line string) bool { return !f.holds("\n" + line) })
	f.superBlocks, f.usedIDs, f.afterBlank = superBlocksPair(blocks), map[string]bool{}, true
	for _, b := range blocks {
		f.path = b.path
		f.needsBlank = b.apart || f.needsBlank && b.kind != attributes
		f.closesAngle = slices.ContainsFunc(b.lines, func(line string) bool { return strings.Contains(line, ">") })
		f.block(b)
	}
	return strings.Join(f.lines, "\n")
}

// superBlocksPair also looks into code, because Lute ends a super block there too.
func superBlocksPair(blocks []*block) bool {
	depth := 0
	for _, b := range blocks {
		closes := slices.ContainsFunc(b.lines, func(line string) bool { return strings.TrimSpace(line) == "}}}" })
		switch {
		case closes && (b.kind != superBlock || depth == 0):
			return false
		case closes:
			depth--
		case b.kind == superBlock:
			depth++
		}
	}
	return depth == 0
}

func (f *filter) block(b *block) {
	margin, first := strings.Repeat(" ", b.indent), strings.Join(b.lines[:min(len(b.lines), 1)], "")
	switch b.kind {
	case blank, rule:
		f.write(margin + first)
	case heading:
		marker := headingMarker(first)
		f.write(margin + marker + f.inline(first[len(marker):], inHeading))
	case code:
		f.fenced(b, margin)
	case formula:
		f.formula(strings.Join(b.lines, "\n"), b.fence == "$$" && len(b.lines) == 1)
	case html:
		f.html(b)
	case attributes:
		f.write(f.keptAttributes(attributeList(first)))
	case superBlock:
		if f.superBlocks {
			f.write(first)
		} else {
			f.standalone(`\` + first)
		}
	case paragraph:
		f.closersBelow = closers{}
		f.closersBelow.add(strings.Join(b.lines, " "), 1)
		f.paragraph(append([]string{margin + first}, b.lines[1:]...))
	}
}

func (f *filter) write(line string) {
	if f.needsBlank && !f.afterBlank && (line != "" || slices.ContainsFunc(f.path, func(c *container) bool { return !c.written })) {
		f.lines = append(f.lines, strings.TrimRight(f.prefix(false), " "))
	}
	f.needsBlank, f.afterBlank = false, line == ""
	if line = f.prefix(true) + line; f.afterBlank {
		line = strings.TrimRight(line, " ")
	}
	f.lines = append(f.lines, line)
}

func (f *filter) prefix(mayOpen bool) string {
	var out strings.Builder
	for _, c := range f.path {
		switch {
		case !c.written && !mayOpen:
			return out.String()
		case !c.written || c.isQuote():
			out.WriteString(c.marker + f.keptAttributes(c.attributes))
		default:
			out.WriteString(strings.Repeat(" ", len(c.marker)))
		}
		c.written = true
	}
	return out.String()
}

// standalone writes lines that must not run on from, or into, a paragraph.
func (f *filter) standalone(lines ...string) {
	f.needsBlank = true
	for _, line := range lines {
		f.write(line)
	}
	f.needsBlank = true
}

func (f *filter) html(b *block) {
	if f.holds(strings.Join(b.lines, "\n")) {
		f.standalone(b.lines...)
		return
	}
	f.notice(htmlShown, b.lines[0])
	f.code("", "```", "html", b.lines)
}

func (f *filter) fenced(b *block, margin string) {
	language, info := b.info[:len(b.info)-len(strings.TrimLeftFunc(b.info, isLanguageRune))], b.info
	if rest := info[len(language):]; !startsWithAny(rest, " ") || strings.ContainsAny(rest, "`~") {
		info = language
	}
	source := strings.Join(b.lines, "\n")
	switch name := strings.ToLower(language); {
	case name == "math" && strings.TrimSpace(source) != "":
		f.formula(source, false)
		return
	case !IsDrawn(name):
	case isSafeDiagram(name, source):
		info = name
	case !f.holds(name + "\n" + source):
		f.notice(diagramShown, name)
		info = "text"
	}
	f.code(margin, b.fence, info, b.lines)
}

func isLanguageRune(r rune) bool { return isWordRune(r) || strings.ContainsRune("+#._-/:", r) }

func (f *filter) code(margin, fence, info string, lines []string) {
	for _, line := range lines {
		if text := strings.TrimSpace(line); strings.HasPrefix(text, fence) {
			fence = run(text) + fence[:1]
		}
	}
	f.write(margin + fence + info)
	if len(f.path) > 0 && len(lines) > 0 && strings.HasPrefix(lines[0], "{:") {
		f.write("") // Lute would take the first line for a list item's attributes.
	}
	for _, line := range lines {
		if line != "" {
			line = margin + line
		}
		f.write(line)
	}
	f.write(margin + fence)
}

func (f *filter) formula(source string, oneLine bool) {
	source = strings.TrimSpace(source)
	tex, ok := f.tex(source)
	switch {
	case !ok || strings.Contains(tex, "$$") || strings.HasPrefix(tex, "$") || strings.HasSuffix(tex, "$"):
		f.notice(formulaShown, source)
		f.code("", "```", "latex", strings.Split(source, "\n"))
	case oneLine:
		f.write("$$" + tex + "$$")
	default:
		for line := range strings.SplitSeq("$$\n"+tex+"\n$$", "\n") {
			f.write(line)
		}
	}
}
