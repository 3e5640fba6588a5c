package skill

import (
	"strings"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	// maxFrontmatterItems bounds the frontmatter's lines, and its values once aliases are expanded.
	maxFrontmatterItems = 5000
	// maxSearchedEntry bounds the quadratic search for the line on which an entry goes wrong.
	maxSearchedEntry = 4 << 10
)

var (
	blankAbove = diag.Define(diag.Warning, "skill.blank-above-frontmatter", "there are blank lines above the frontmatter", "frontmatter 上方有空行").
			WithFix("Make --- the first line of the file.", "请让 --- 位于文件第一行。")
	fencedFile = diag.Define(diag.Warning, "skill.fenced-file", "the whole file is inside a code fence, which is left out", "整个文件位于代码块之中，已忽略外层的代码块标记").
			WithFix("Delete the first and the last line.", "请删除第一行和最后一行。")
	oddRule = diag.Define(diag.Warning, "skill.frontmatter-rule", "this line is read as ---", "此行按 --- 处理").
		WithFix("Write exactly three hyphens.", "请写三个英文连字符。")
	unclosedFrontmatter = diag.Define(diag.Error, "skill.unclosed-frontmatter", "the frontmatter is never closed", "frontmatter 没有结束").
				WithFix("Add a line of --- after its last key.", "请在最后一个字段之后加一行 ---。")
	lateFrontmatter = diag.Define(diag.Warning, "skill.late-frontmatter", "this looks like frontmatter, but it does not open the file, so its keys have no effect", "这里像是 frontmatter，但不在文件开头，其中的字段不会生效").
			WithFix("Put the keys between two lines of ---, with nothing above them.", "请把字段放在两行 --- 之间，上方不要有其他内容。")
	badYAML = diag.Define(diag.Error, "skill.bad-yaml", "the frontmatter is not valid YAML: {cause}", "frontmatter 不是有效的 YAML：{cause}").
		WithFix("Write each entry as `key: value`, and check its indentation, quotes and brackets.", "每一项请写成 `键: 值`，并检查缩进、引号和括号。")
	hugeYAML = diag.Define(diag.Error, "skill.frontmatter-too-large",
		"the frontmatter passes the limit of 5,000 lines or values, or of 1 MB, with its YAML aliases expanded",
		"frontmatter 在展开 YAML 别名后超过 5,000 行（或 5,000 个值、1 MB）的上限")
)

var (
	ruleLine   = textutil.Pattern(`^(?:-{3,}|[—–－][—–－-]*)$`)
	anyKeyLine = textutil.Pattern(`(?m)^[ \t]*["']?[A-Za-z_][\w-]*["']?[ \t]*[:：]`)
	lateKeys   = textutil.Pattern(`(?m)\Aname[:：]|^---\n(?:name|description)[:：]`)
	yamlPrefix = textutil.Pattern(`^yaml: (?:line \d+: )?`)
)

// frontmatter holds one entry for each line from the top of the file, so that YAML's line numbers are the file's.
type frontmatter struct {
	lines []yamlLine
	// zh is read last, since it names parameters that the usage section may declare.
	zh *yaml.Node
}

type yamlLine struct {
	// text is what YAML is given, after repairs.
	text string
	// start is the line's byte offset in the file.
	start int
	// Repairs moved the characters before valueColumn right by keyShift, and the rest by valueShift.
	keyShift, valueColumn, valueShift int
}

// splitFrontmatter keeps the frontmatter's lines and returns the body.
func (l *loader) splitFrontmatter() (body diag.Span) {
	text := l.file.Whole
	open := len(text) - len(trimLeft(text))
	fenced := unfence(trimSpan(l.file))
	if fenced.Start > open && strings.HasPrefix(fenced.Text(), "---\n") { // as copied from a chat
		l.report(fencedFile.New(), open)
		text, open = text[:fenced.End], fenced.Start
	}
	rule, _, _ := strings.Cut(text[open:], "\n")
	if !ruleLine().MatchString(strings.TrimSpace(rule)) {
		if at := lateKeys().FindStringIndex(text[:min(len(text), 500)]); at != nil {
			l.report(lateFrontmatter.New(), at[0])
		}
		return l.file
	}
	start := min(open+len(rule)+1, len(text))
	end, closing := findClosingRule(text, start)
	inside := text[start:end]
	if closing == "" {
		inside, _, _ = strings.Cut(trimLeft(inside), "\n")
	}
	if !anyKeyLine().MatchString(inside) && (closing == "" || !onlyHeadings(inside)) {
		return l.file // a body that begins with a horizontal rule
	}
	if strings.Contains(text[:open], "\n") && trimLeft(text[:open]) == "" {
		l.report(blankAbove.New(), 0)
	}
	l.checkRule(rule, open)
	if closing == "" {
		return l.closeAtBlankLine(open, start)
	}
	l.checkRule(closing, end)
	l.keepLines(start, end)
	return l.file.Slice(end+len(closing), len(text))
}

// closeAtBlankLine ends a frontmatter that was left open at its first blank line, unless more keys may follow that.
func (l *loader) closeAtBlankLine(open, start int) (body diag.Span) {
	keys, rest, _ := strings.Cut(l.file.Whole[start:], "\n\n")
	next, _, _ := strings.Cut(strings.TrimLeft(rest, "\n"), "\n")
	if next == "" || trimLeft(next) != next || anyKeyLine().MatchString(next) {
		l.report(unclosedFrontmatter.New(), open)
		return l.file.Slice(l.file.End, l.file.End)
	}
	end := start + len(keys) + 1
	l.report(unclosedFrontmatter.New().WithSeverity(diag.Warning), end).FixedLine = "---"
	l.keepLines(start, end)
	return l.file.Slice(end, l.file.End)
}

func findClosingRule(text string, start int) (offset int, line string) {
	offset = start
	for line := range strings.Lines(text[start:]) {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(line, trimmed) && (trimmed == "..." || ruleLine().MatchString(trimmed)) {
			return offset, line
		}
		offset += len(line)
	}
	return offset, ""
}

func (l *loader) checkRule(line string, offset int) {
	if rule := strings.TrimSpace(line); rule != "---" && rule != "..." {
		l.report(oddRule.New(), offset).FixedLine = "---"
	}
}

func (l *loader) keepLines(start, end int) {
	if strings.Count(l.file.Whole[:end], "\n") > maxFrontmatterItems {
		l.report(hugeYAML.New(), start)
		return
	}
	offset := 0
	for line := range strings.Lines(l.file.Whole[:end]) {
		kept := yamlLine{start: offset}
		if offset >= start {
			kept.text = strings.TrimSuffix(line, "\n")
		}
		l.front.lines = append(l.front.lines, kept)
		offset += len(line)
	}
}

// parseFrontmatter returns the top-level mapping, less any entries that are not YAML.
func (l *loader) parseFrontmatter() *yaml.Node {
	l.repairLines()
	root, err := parseLines(l.front.lines)
	if err != nil || root.Kind != yaml.MappingNode {
		l.dropBadEntries()
		if root, err = parseLines(l.front.lines); err != nil {
			l.reportYAML(err, 0)
			return &yaml.Node{Kind: yaml.MappingNode}
		}
	}
	if items, size := maxFrontmatterItems, MaxFileSize; !fits(root, &items, &size) {
		l.report(hugeYAML.New(), l.offset(root))
		return &yaml.Node{Kind: yaml.MappingNode}
	}
	return root
}

func parseLines(lines []yamlLine) (*yaml.Node, error) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.text + "\n")
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text.String()), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	return document.Content[0], nil
}

// dropBadEntries parses each top-level entry alone. YAML stops at its first error, and often names the wrong line.
func (l *loader) dropBadEntries() {
	lines := l.front.lines
	for start, end := 0, 0; start < len(lines); start = end {
		for end = start + 1; end < len(lines) && !opensEntry(lines[end].text); {
			end++
		}
		entry := lines[start:end]
		root, err := parseLines(entry)
		switch {
		case err == nil && root.Kind == yaml.MappingNode || l.onlyLacksAnchor(err):
			continue
		case err == nil:
			l.report(badYAML.New(diag.Words("this line has no key", "此行没有键名")), l.offset(&yaml.Node{Line: start + root.Line, Column: root.Column}))
		default:
			l.reportYAML(err, entry[firstBadLine(entry)].start)
		}
		for i := range entry {
			entry[i].text = ""
		}
	}
}

func opensEntry(line string) bool { return line != "" && !strings.ContainsAny(line[:1], " \t#-]}") }

// onlyLacksAnchor reports whether a piece failed to parse just because its anchor is elsewhere in the file.
func (l *loader) onlyLacksAnchor(err error) bool {
	if err == nil {
		return false
	}
	_, rest, lacks := strings.Cut(err.Error(), "unknown anchor '")
	anchor, _, _ := strings.Cut(rest, "'")
	return lacks && strings.Contains(l.file.Whole[:l.front.lines[len(l.front.lines)-1].start], "&"+anchor)
}

// firstBadLine is the index of the line after the longest beginning that parses.
func firstBadLine(entry []yamlLine) int {
	if entry[len(entry)-1].start-entry[0].start > maxSearchedEntry {
		return 0
	}
	for good := len(entry) - 1; good > 0; good-- {
		if _, err := parseLines(entry[:good]); err == nil {
			return good
		}
	}
	return 0
}

func (l *loader) reportYAML(err error, lineStart int) {
	rest := l.file.Whole[lineStart:]
	l.report(badYAML.New(diag.Cause(yamlPrefix().ReplaceAllString(err.Error(), ""))), lineStart+len(rest)-len(strings.TrimLeft(rest, " \t")))
}

// fits walks the tree as a reader would, through aliases, until a budget is spent. It also stops an alias that holds itself.
func fits(node *yaml.Node, items, size *int) bool {
	*items--
	*size -= len(node.Value)
	if *items < 0 || *size < 0 {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, items, size)
	}
	for _, child := range node.Content {
		if !fits(child, items, size) {
			return false
		}
	}
	return true
}

// offset is where a node stands in the file as it was typed.
func (l *loader) offset(node *yaml.Node) int {
	if len(l.front.lines) == 0 {
		return 0
	}
	line := l.front.lines[min(max(node.Line, 1), len(l.front.lines))-1]
	column := node.Column - line.keyShift
	if line.valueColumn > 0 && node.Column >= line.valueColumn {
		column = node.Column - line.valueShift
	}
	return line.start + l.file.Slice(line.start, l.file.End).Offset(1, column)
}
