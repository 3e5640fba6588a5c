package skill

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	strayLine = diag.Define(diag.Warning, "skill.unindented-line", "this line has no key, so it is read as more of {key}", "此行没有键名，已作为 {key} 的后续内容").
			WithFix("Indent it.", "请缩进此行。")
	missingSpace = diag.Define(diag.Warning, "skill.missing-space", "a space is missing after `{text}`", "`{text}` 后面缺少半角空格").
			WithFix("Add the space.", "请加上空格。")
	wideColon = diag.Define(diag.Warning, "skill.full-width-colon", "the colon after {key} is full-width", "{key} 后面是全角冒号").
			WithFix("Write an ASCII colon and a space.", "请改用英文冒号加一个空格。")
	needsQuotes = diag.Define(diag.Warning, "skill.needs-quotes", "the value of {key} holds `{mark}`, which YAML reads as syntax; it is taken as plain text", "{key} 的值含有 YAML 语法符号 `{mark}`，已按普通文本读取").
			WithFix("Put the value in double quotes.", "请用英文双引号把值括起来。")
	curlyQuotes = diag.Define(diag.Warning, "skill.curly-quotes", "the value of {key} is in curly quotes", "{key} 的值使用了中文引号").
			WithFix("Use straight quotes.", "请改用英文引号。")
)

var (
	// keyLine captures the indentation with any list dash, the key, the colon, the gap and the value.
	keyLine     = textutil.Pattern(`^( *(?:- +)?)([\pL_][\pL\pN_.-]*) *([:：])([\s\p{Zs}]*)(.*)$`)
	blockHeader = textutil.Pattern(`^[|>][+\-\d]{0,2}(?:\s+#.*)?$`)
	tightItem   = textutil.Pattern(`^ *-[\pL"']`)
	curlyValue  = textutil.Pattern(`^[“‘]([^“”‘’]*)[”’]$`)
)

var (
	// proseKeys hold free text, in which a # or a bracket is the author's own.
	proseKeys = []string{"name", "description", "usage", "title", "about", "system", "combine", "argument-hint"}
	// nestingKeys hold further keys. Under any other key, `a:b` is a value.
	nestingKeys = []string{"params", "remember", "steps", "zh", "introduction", "metadata"}
)

// repairLines mends what people type for YAML, with a warning each time. Every line stays on its line.
func (l *loader) repairLines() {
	lines := l.front.lines
	l.indentStrayProse(lines)
	l.repairIndents(lines)
	top, topIndent := "", -1
	for i := 0; i < len(lines); i++ {
		line := &lines[i]
		if tightItem().MatchString(line.text) {
			l.repairItem(line)
		}
		parts := keyLine().FindStringSubmatch(line.text)
		if parts == nil {
			continue
		}
		indent, key, isItem := len(parts[1]), parts[2], strings.Contains(parts[1], "-")
		if topIndent < 0 || indent <= topIndent {
			top, topIndent = canonicalKey(key, keyNames), indent
		} else if !slices.Contains(nestingKeys, top) || isItem && (top != "steps" && top != "params") {
			continue
		}
		more := continuation(lines[i+1:], indent)
		if !slices.Contains(proseKeys, key) || indent > topIndent && top == "params" && key != "description" {
			if value := strings.TrimSpace(parts[5]); value == "" || value[0] == '#' || value[0] == '&' {
				more = nil // what follows is nested under the key
			}
		}
		l.repairEntry(line, parts, more)
		i += len(more)
	}
}

// indentStrayProse mends a description that was pasted in with its line breaks.
func (l *loader) indentStrayProse(lines []yamlLine) {
	key, indent := "", ""
	for i := range lines {
		line := &lines[i]
		rest := trimLeft(line.text)
		firstWord, _, _ := strings.Cut(rest, " ")
		switch parts := keyLine().FindStringSubmatch(line.text); {
		case rest == "" || rest[0] == '#':
		case rest != line.text:
			indent = cmp.Or(indent, line.text[:len(line.text)-len(strings.TrimLeft(line.text, " "))])
		case parts != nil && parts[1] == "":
			key, indent = parts[2], ""
		case key == "description" && opensEntry(rest) && !strings.Contains(rest+" ", ": ") && diag.Nearest(firstWord, keyNames) == "":
			indent = cmp.Or(indent, "  ")
			line.text, line.keyShift = indent+rest, len(indent)
			l.report(strayLine.New(key), line.start).FixedLine = line.text
		default:
			key = ""
		}
	}
}

func (l *loader) repairItem(line *yamlLine) {
	dash := strings.IndexByte(line.text, '-')
	line.text = line.text[:dash+1] + " " + line.text[dash+1:]
	l.report(missingSpace.New("-"), l.offsetIn(line, dash)).FixedLine = line.text
	line.keyShift++
}

// offsetIn is the file offset of a byte in a line's text, when no more than its beginning has been repaired.
func (l *loader) offsetIn(line *yamlLine, index int) int {
	return line.start + l.file.Slice(line.start, l.file.End).Offset(1, utf8.RuneCountInString(line.text[:index])+1-line.keyShift)
}

// continuation returns the lines that carry on the value of a key at this indentation.
func continuation(lines []yamlLine, indent int) []yamlLine {
	count := 0
	for i, line := range lines {
		rest := strings.TrimLeft(line.text, " ")
		if rest == "" {
			continue
		}
		if len(line.text)-len(rest) <= indent && rest[0] != ']' && rest[0] != '}' {
			break
		}
		count = i + 1
	}
	return lines[:count]
}

func (l *loader) repairEntry(line *yamlLine, parts []string, more []yamlLine) {
	key, colon, gap, value := parts[2], parts[3], parts[4], strings.TrimSpace(parts[5])
	valueAt := len(line.text) - len(parts[5])
	head := parts[1] + key + ": "
	var repairs []*diag.Diagnostic
	switch {
	case colon != ":":
		repairs = append(repairs, l.report(wideColon.New(key), l.offsetIn(line, valueAt-len(gap)-len(colon))))
	case strings.Trim(gap, " \t") != "" || gap == "" && value != "":
		repairs = append(repairs, l.report(missingSpace.New(key+":"), l.offsetIn(line, valueAt-len(gap))))
	}
	wasOneLine := true
	if inner := curlyValue().FindStringSubmatch(value); inner != nil && len(more) == 0 {
		repairs = append(repairs, l.report(curlyQuotes.New(key), l.offsetIn(line, valueAt)))
		value = strconv.Quote(inner[1])
	} else if whole, mark := l.misreadValue(key, value, more); mark != "" {
		at := l.offsetIn(line, valueAt+max(strings.Index(value, mark), 0))
		repairs = append(repairs, l.report(needsQuotes.New(key, mark), at))
		value, wasOneLine = strconv.Quote(whole), len(more) == 0
		for i := range more {
			more[i].text = ""
		}
	}
	if repairs == nil {
		return
	}
	line.valueColumn = utf8.RuneCountInString(head) + 1
	line.valueShift = line.keyShift + line.valueColumn - 1 - utf8.RuneCountInString(line.text[:valueAt])
	line.text = strings.TrimRight(head+value, " ")
	for _, d := range repairs {
		if wasOneLine {
			d.FixedLine = line.text
		}
	}
}

// misreadValue finds the mark that makes YAML refuse or cut a value that was meant as text, and returns that text.
func (l *loader) misreadValue(key, value string, more []yamlLine) (whole, mark string) {
	if blockHeader().MatchString(value) {
		return "", ""
	}
	pieces, isProse := []string{value}, slices.Contains(proseKeys, key)
	for _, line := range more {
		next := keyLine().FindStringSubmatch(line.text)
		if next != nil && (!isProse || slices.Contains(keyNames, next[2]) || value == "" && len(next[2]) == 2) {
			return "", "" // a key that is indented by mistake, or a language code
		}
		if text := strings.TrimSpace(line.text); text != "" && text[0] != '#' {
			pieces = append(pieces, text)
		}
	}
	whole = strings.TrimSpace(strings.Join(pieces, " "))
	switch {
	case whole == "" || !isProse && whole[0] == '#' || value == "" && whole[0] == '-':
		return "", ""
	case strings.HasPrefix(whole, "{{"):
		return whole, "{{"
	case strings.ContainsAny(whole[:1], "\"'[{*&!|>@`%,-?"):
		if l.misreadOpening(key, whole) {
			return whole, whole[:1]
		}
		if !strings.ContainsAny(whole[:1], "-?") {
			return "", ""
		}
	}
	plain, comment, commented := strings.Cut(" "+whole, " #")
	if commented && (key == "description" || isProse && !strings.HasPrefix(comment, " ")) {
		return whole, "#"
	}
	if strings.Contains(plain+" ", ": ") {
		return strings.TrimSpace(plain), ": "
	}
	return "", ""
}

// misreadOpening reports whether a value that opens with YAML syntax is text all the same.
// A quote or bracket that is left open is a mistake with no certain repair.
func (l *loader) misreadOpening(key, value string) bool {
	isProse := slices.Contains(proseKeys, key)
	root, err := parseLines([]yamlLine{{text: "k: " + value}})
	switch opening := value[:1]; {
	case err == nil:
		return isProse && (opening == "[" || opening == "!" && !strings.HasPrefix(value, "!!")) && len(root.Content) == 2
	case l.onlyLacksAnchor(err):
		return false
	case opening == `"` || opening == "'":
		return strings.Contains(value[1:], opening)
	case opening == "[" || opening == "{":
		balanced := strings.Count(value, "[") == strings.Count(value, "]") && strings.Count(value, "{") == strings.Count(value, "}")
		return balanced && (isProse || key == "default" || key == "input" || strings.HasPrefix(value, "{%"))
	}
	return true
}
