package skill

import (
	"slices"
	"strings"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/diag"
)

var oddIndent = diag.Define(diag.Warning, "skill.indentation", "YAML is indented with plain spaces, not tabs or full-width spaces", "YAML 只能用半角空格缩进，不能用制表符或全角空格").
	WithFix("Indent it with spaces, as the lines around it are.", "请用半角空格缩进，并与相邻的行对齐。")

// tabWidths are the spaces that a tab or a full-width space may stand for, the likeliest first.
var tabWidths = []int{2, 4, 3, 5, 6, 7, 8, 9, 10, 12, 1, 0}

// What a reading of the indentation costs for each line that YAML would refuse, that the loader would, and that is
// merely unusual: a key with nothing under it, or text that stands out from its block.
const (
	brokenLine = 4
	oddField   = 2
	unusual    = 1
)

// repairIndents gives the tabs of each top-level entry the width at which its lines fit together best.
func (l *loader) repairIndents(lines []yamlLine) {
	for start, end := 0, 0; start < len(lines); start = end {
		for end = start + 1; end < len(lines) && (!opensEntry(lines[end].text) || hasOddIndent(lines[end])); {
			end++
		}
		entry := lines[start:end]
		if !slices.ContainsFunc(entry, hasOddIndent) {
			continue
		}
		best, least := reindent(entry, tabWidths[0])
		for _, width := range tabWidths[1:] {
			if least == 0 {
				break
			}
			if texts, cost := reindent(entry, width); cost < least {
				best, least = texts, cost
			}
		}
		for i, text := range best {
			line := &entry[i]
			if text != line.text && text != "" {
				line.keyShift = len(indentOf(text)) - utf8.RuneCountInString(indentOf(line.text))
				l.report(oddIndent.New(), line.start).FixedLine = text
			}
			line.text = text
		}
	}
}

func indentOf(line string) string { return line[:len(line)-len(trimLeft(line))] }

func hasOddIndent(line yamlLine) bool { return strings.Trim(indentOf(line.text), " ") != "" }

func leadingSpaces(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// reindent reads an entry with tabs of one width. In a block scalar, what follows the indentation is text, and stays.
func reindent(entry []yamlLine, width int) (texts []string, cost int) {
	tab := strings.Repeat(" ", width)
	widen := strings.NewReplacer("\t", tab, "\u3000", tab, "\u00a0", " ", "\u200b", "", "\ufeff", "")
	shape := nesting{margin: -1}
	for _, line := range entry {
		text, rest := line.text, trimLeft(line.text)
		switch {
		case shape.isText(leadingSpaces(text)):
		case rest == "":
			text = ""
		default:
			text = widen.Replace(indentOf(text)) + rest
		}
		if rest != "" && len(texts) > 0 && indentOf(text) == "" && rest[0] != '-' && strings.ContainsAny(indentOf(line.text), "\t\u3000") {
			cost += brokenLine
		}
		if rest != "" {
			cost += shape.take(text)
		}
		texts = append(texts, text)
	}
	return texts, cost
}

// nesting follows the lists and maps that are open, closely enough to compare two readings of the same lines.
type nesting struct {
	levels []level
	// opens is true after a key or dash whose value is on the lines below.
	opens bool
	// margin is the indentation of a block scalar's text: 0 before its first line, and -1 outside one.
	margin int
}

type level struct {
	column int
	isList bool
	key    string
}

func (n *nesting) column() int {
	if len(n.levels) == 0 {
		return -1
	}
	return n.levels[len(n.levels)-1].column
}

func (n *nesting) isText(indent int) bool {
	return n.margin >= 0 && indent > n.column() && indent >= n.margin
}

// take returns the cost of the next line.
func (n *nesting) take(line string) (cost int) {
	indent, rest := leadingSpaces(line), trimLeft(line)
	if n.isText(indent) {
		if n.margin == 0 {
			n.margin = indent
		}
		return min(indent-n.margin, unusual)
	}
	if n.margin >= 0 && indent > n.column() {
		return brokenLine
	}
	n.margin = -1
	parts := keyLine().FindStringSubmatch(line)
	switch {
	case rest[0] == '#':
		return 0
	case rest[0] == '-':
		cost = n.enter(level{column: indent, isList: true})
		n.opens = parts != nil || rest == "-"
		if blockHeader().MatchString(strings.TrimSpace(rest[1:])) {
			n.margin = 0
		}
	case parts == nil && indent <= n.column():
		return brokenLine
	}
	if parts == nil {
		return cost
	}
	cost += n.enter(level{column: len(parts[1]), key: parts[2]})
	value := strings.TrimSpace(parts[5])
	n.opens = value == "" || strings.ContainsAny(value[:1], "#&") || value == "{" || value == "["
	if blockHeader().MatchString(value) {
		n.margin = 0
	}
	// A parameter and its fields are both keys with a value, so only their names tell the level.
	if isField := slices.Contains(names(paramTerms), parts[2]); n.levels[0].key == "params" && !slices.ContainsFunc(n.levels, isList) {
		if depth := len(n.levels); depth == 2 && isField && !n.opens && typeNamed(value) == "" || depth == 3 && !isField {
			cost += oddField
		}
	}
	return cost
}

func isList(l level) bool { return l.isList }

// enter closes the levels that a key or a dash ends, and returns the cost of its standing where it does.
func (n *nesting) enter(next level) (cost int) {
	// A list may stand at the column of its key.
	if len(n.levels) == 0 || n.opens && (next.column > n.column() || next.column == n.column() && next.isList) {
		n.levels = append(n.levels, next)
		return 0
	}
	if n.opens {
		cost = unusual
	}
	for n.column() > next.column || n.column() == next.column && !next.isList && n.levels[len(n.levels)-1].isList {
		n.levels = n.levels[:len(n.levels)-1]
	}
	if last := len(n.levels) - 1; n.column() == next.column && n.levels[last].isList == next.isList {
		n.levels[last] = next
		return cost
	}
	n.levels = append(n.levels, next)
	return brokenLine
}
