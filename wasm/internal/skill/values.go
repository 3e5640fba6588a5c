package skill

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/template"
)

var (
	badValue    = diag.Define(diag.Error, "skill.bad-value", "{key} must be {expected}", "{key} 必须是{expected}")
	unknownKey  = diag.Define(diag.Warning, "skill.unknown-key", "the key {key} is not known, and has no effect", "未知字段 {key}，不会生效")
	respeltKey  = diag.Define(diag.Warning, "skill.key-spelling", "{typed} is read as {key}", "{typed} 按 {key} 处理")
	repeatedKey = diag.Define(diag.Warning, "skill.repeated-key", "{key} is given twice; the first is used", "{key} 出现了两次，以第一次为准").
			WithFix("Remove one of them.", "请删除其中一个。")
)

var (
	wantText    = diag.Words("text", "文本")
	wantMap     = diag.Words("a map of `key: value` entries", "由 `键: 值` 组成的映射")
	wantBoolean = diag.Words("true or false", " true 或 false")
	wantNumber  = diag.Words("a number", "数字")
)

func wantOneOf(choices []string) diag.Text {
	return diag.Words("one of {choices}", "以下之一：{choices}", choices)
}

// entry is one `key: value` of a mapping.
type entry struct {
	key     string
	keyNode *yaml.Node
	*yaml.Node
}

func (e entry) isEmpty() bool { return e.Tag == "!!null" }

// with returns an item of the entry's value, under the entry's name.
func (e entry) with(item *yaml.Node) entry { return entry{e.key, item, resolve(item)} }

func resolve(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

// refuse reports a value of the wrong kind. Other programs give the keys of a SKILL.md other meanings, so there it only warns.
func (l *loader) refuse(e entry, expected diag.Text) *diag.Diagnostic {
	d := badValue.New(e.key, expected)
	if l.verbatim {
		d.WithSeverity(diag.Warning)
	}
	return l.report(d, l.offset(e.Node))
}

// canonicalKey returns the known key that differs from key only in letter case and separators, or else key.
func canonicalKey(key string, known []string) string {
	bare := func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "-", ""), "_", "") }
	if !slices.Contains(known, key) {
		if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(bare(k), bare(key)) }); i >= 0 {
			return known[i]
		}
	}
	return key
}

// entries lists a mapping, with merge keys applied and the known keys respelt.
func (l *loader) entries(parent entry, known ...string) []entry {
	if parent.Kind != yaml.MappingNode {
		if !parent.isEmpty() {
			l.refuse(parent, wantMap)
		}
		return nil
	}
	var list, merged []entry
	seen := map[string]bool{}
	for pair := range slices.Chunk(parent.Content, 2) {
		e := l.splitTightEntry(entry{pair[0].Value, pair[0], resolve(pair[1])})
		if key := canonicalKey(e.key, known); key != e.key {
			mend(l.report(respeltKey.New(e.key, key), l.offset(e.keyNode)), e.key, key)
			e.key = key
		}
		switch {
		case pair[0].Tag == "!!merge":
			for _, item := range items(e) {
				merged = append(merged, l.entries(item, known...)...)
			}
		case seen[e.key]:
			l.report(repeatedKey.New(e.key), l.offset(e.keyNode))
		default:
			list, seen[e.key] = append(list, e), true
		}
	}
	for _, e := range merged {
		if !seen[e.key] {
			list, seen[e.key] = append(list, e), true
		}
	}
	return list
}

// splitTightEntry mends {type:date}, which YAML reads as a key with no value.
func (l *loader) splitTightEntry(e entry) entry {
	key, value, tight := strings.Cut(strings.Replace(e.key, "：", ":", 1), ":")
	if !tight || !e.isEmpty() || e.keyNode.Style != 0 {
		return e
	}
	mend(l.report(missingSpace.New(key+":"), l.offset(e.keyNode)), e.key, key+": "+value)
	column := e.keyNode.Column + utf8.RuneCountInString(key) + 1
	return entry{key, e.keyNode, &yaml.Node{Kind: yaml.ScalarNode, Value: strings.TrimSpace(value), Line: e.keyNode.Line, Column: column}}
}

// fields lists the entries of a mapping that have a value, and warns of keys other than the known ones.
func (l *loader) fields(parent entry, known ...string) map[string]entry {
	found := map[string]entry{}
	for _, e := range l.entries(parent, known...) {
		if !slices.Contains(known, e.key) {
			Suggest(l.report(unknownKey.New(e.key), l.offset(e.keyNode)), e.key, known)
		} else if !e.isEmpty() {
			found[e.key] = e
		}
	}
	return found
}

// items lists a sequence. A lone value is a list of one.
func items(e entry) []entry {
	if e.Node == nil || e.isEmpty() {
		return nil
	}
	if e.Kind != yaml.SequenceNode {
		return []entry{e}
	}
	list := make([]entry, len(e.Content))
	for i, item := range e.Content {
		list[i] = e.with(item)
	}
	return list
}

// text returns a scalar as it was written, so that 1.10 stays 1.10. An absent entry is empty.
func (l *loader) text(e entry) string {
	if e.Node == nil || e.isEmpty() {
		return ""
	}
	if e.Kind != yaml.ScalarNode {
		l.refuse(e, wantText)
	}
	return strings.TrimSpace(e.Value)
}

// sentence is text that may hold a colon, which in a list item makes YAML see a map.
func (l *loader) sentence(e entry) string {
	if e.Kind != yaml.MappingNode && e.Kind != yaml.SequenceNode {
		return l.text(e)
	}
	var pieces []string
	for i, child := range e.Content {
		piece := l.sentence(e.with(child))
		if e.Kind == yaml.MappingNode && i%2 == 1 {
			pieces[len(pieces)-1] += ": " + piece
		} else {
			pieces = append(pieces, piece)
		}
	}
	return strings.Join(pieces, ", ")
}

// eachName visits the names in a list, or in one line with commas.
func (l *loader) eachName(e entry, visit func(name string, offset int)) {
	for _, item := range items(e) {
		from := l.offset(item.Node)
		for _, name := range splitOn(l.text(item), ",，、\n") {
			from = l.seek(name, from)
			visit(name, from)
		}
	}
}

// seek returns the offset of text if it stands close after from, or else from.
func (l *loader) seek(text string, from int) int {
	const closeBy = 400
	return from + max(strings.Index(l.file.Whole[from:min(from+closeBy, l.file.End)], text), 0)
}

func (l *loader) choice(e entry, of Term, fallback string) string {
	typed := strings.TrimSpace(e.Value)
	if value := canonicalKey(typed, of.Values); slices.Contains(of.Values, value) {
		return value
	}
	Suggest(l.refuse(e, wantOneOf(of.Values)), typed, of.Values)
	return fallback
}

func parseNumber(text string) (float64, bool) {
	n, err := strconv.ParseFloat(narrow(strings.TrimSpace(text)), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

func (l *loader) boolean(e entry) bool {
	if e.Node == nil {
		return false
	}
	value, ok := parseBoolean(e.Value)
	if !ok {
		l.refuse(e, wantBoolean)
	}
	return value
}

func (l *loader) fraction(e entry, most int) *float64 {
	if n, ok := parseNumber(e.Value); ok && n >= 0 && n <= float64(most) {
		return &n
	}
	l.refuse(e, diag.Words("a number from 0 to {most}", " 0 到 {most} 之间的数字", most))
	return nil
}

func (l *loader) count(e entry) *int {
	if n, ok := parseNumber(e.Value); ok && n >= 1 && n <= math.MaxInt32 && n == math.Trunc(n) {
		return new(int(n))
	}
	l.refuse(e, diag.Words("a whole number above 0", "大于 0 的整数"))
	return nil
}

// tree turns a value into maps, slices and scalars, with each string passed through leaf.
func (l *loader) tree(e entry, leaf func(entry) any) any {
	switch e.Kind {
	case yaml.MappingNode:
		tree := map[string]any{}
		for _, child := range l.entries(e) {
			tree[child.key] = l.tree(child, leaf)
		}
		return tree
	case yaml.SequenceNode:
		list := []any{}
		for _, item := range items(e) {
			list = append(list, l.tree(item, leaf))
		}
		return list
	}
	// A number that would not be written back the same, such as 1.10 or 010, is text.
	var scalar any
	if e.Tag != "!!str" && e.Decode(&scalar) == nil && (scalar == nil || strings.EqualFold(fmt.Sprint(scalar), e.Value)) {
		return scalar
	}
	return leaf(e)
}

// template compiles a YAML string. Quoting and indentation make it differ from the file's text,
// so it is compiled as a file of its own, on the same line, and its problems are moved back.
func (l *loader) template(compile compiler, e entry, extra ...string) *template.Template {
	if e.Node == nil {
		return nil
	}
	if e.Kind != yaml.ScalarNode {
		l.refuse(e, wantText)
		return nil
	}
	above := max(e.Line-1, 0)
	if e.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		above++
	}
	text := strings.Repeat("\n", above) + e.Value
	return l.compile(compile, diag.WholeFile(l.File, text).Slice(above, len(text)), func(d *diag.Diagnostic) {
		from, piece, column, fixed := l.offset(e.Node), d.SourceLine, d.Column, d.FixedLine
		if d.Line > e.Line {
			from = l.offset(&yaml.Node{Line: d.Line})
		}
		line, _, _ := strings.Cut(l.file.Whole[from:], "\n")
		at := strings.Index(line, piece)
		d.FixedLine = ""
		if d.At(l.file, from+max(at, 0)); at < 0 {
			return
		}
		if fixed != "" {
			mend(d, piece, fixed)
		}
		d.Column += column - 1
	}, extra...)
}
