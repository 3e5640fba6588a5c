package answer

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	placeholderMark = textutil.Pattern(`\[([\pL\pN_][\pL\pN_ -]*)\]`)
	formatLead      = textutil.Pattern("^[^\\[]*[:：]\\s*(`?(?:[-*+|>]|#+) .*)$|^[^\\[]*(?:格式[^\\[:：]+|输出格式|(?i:(?:this|output|following) format|like this))[:：]\\s*(.*)$")
	listItemStart   = textutil.Pattern(`^(?:[-*+]|\d+[.)]) `)
)

// fieldLine is a line of a prompt that shows the format with placeholders: "- **[ACTION]** · [DUE]".
type fieldLine struct {
	text string
	head string // the header and rule above it, if it is a table's row
	// names maps the placeholders that stand for a property to it.
	names map[string]string
}

func fieldLines(promptSource string) (lines []fieldLine) {
	source := strings.Split(promptSource, "\n")
	for i, text := range source {
		if !strings.Contains(text, "[") {
			continue
		}
		// "Use this format: `- [ACTION]`" is the format with words and quoting around it.
		line := fieldLine{text: formatLead().ReplaceAllString(strings.TrimSpace(text), "$1$2")}
		if strings.Count(line.text, "`") == 2 && line.text[0] == '`' && strings.HasSuffix(line.text, "`") {
			line.text = strings.Trim(line.text, "`")
		}
		if i >= 2 && strings.Contains(source[i-1], "|") && strings.Trim(source[i-1], "|-: \t\r") == "" {
			line.head = strings.TrimSpace(source[i-2]) + "\n" + strings.TrimSpace(source[i-1])
		}
		lines = append(lines, line)
	}
	return lines
}

// bestLine picks the line with the most placeholders, at least one of them for an own property.
// Of equals it takes the last, since a prompt explains its fields before it shows the format.
func bestLine(lines []fieldLine, own, outer []string) (best fieldLine, found bool) {
	properties := map[string]string{}
	for _, name := range slices.Concat(outer, own) {
		properties[fieldKey(name)] = name
	}
	for _, line := range lines {
		line.names = map[string]string{}
		hasOwn := false
		for _, placeholder := range placeholderMark().FindAllString(line.text, -1) {
			if name, known := properties[fieldKey(placeholder)]; known && !strings.Contains(line.text, placeholder+"(") {
				line.names[placeholder], hasOwn = name, hasOwn || slices.Contains(own, name)
			}
		}
		if hasOwn && len(line.names) >= len(best.names) {
			best, found = line, true
		}
	}
	return best, found
}

// fieldKey makes [DUE_DATE], [Due date] and dueDate the same.
func fieldKey(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("[]_- ", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// fill writes the line once for each record, and notes the top-level properties that it placed.
func (l fieldLine) fill(records []*node, outer *node, placed map[string]bool) string {
	isRow := l.head != "" || strings.HasPrefix(l.text, "|")
	segments := []string{l.text}
	if !isRow {
		segments = strings.Split(l.text, " · ")
	}
	var rows []string
	for _, record := range records {
		var kept []string
		for i, segment := range segments {
			text, blank := l.fillSegment(segment, isRow, func(name string) *node {
				if record.get(name) == nil && outer.get(name) != nil {
					placed[name] = true
					return outer.get(name)
				}
				placed[name] = placed[name] || outer == nil
				return record.get(name)
			})
			if i == 0 || !blank {
				kept = append(kept, text)
			}
		}
		rows = append(rows, strings.TrimSpace(strings.Join(kept, " · ")))
	}
	switch {
	case isRow:
		return l.tableHead() + "\n" + strings.Join(rows, "\n")
	case listItemStart().MatchString(l.text):
		return strings.Join(rows, "\n")
	}
	return strings.Join(rows, "\n\n")
}

// fillSegment also reports whether the segment has placeholders, and nothing for any of them.
func (l fieldLine) fillSegment(segment string, isRow bool, value func(name string) *node) (text string, blank bool) {
	var out strings.Builder
	at, fields, filled, inCode := 0, 0, 0, false
	for _, span := range placeholderMark().FindAllStringIndex(segment, -1) {
		name, known := l.names[segment[span[0]:span[1]]]
		if !known {
			continue
		}
		given := value(name)
		start, end, content := span[0], span[1], inline(given)
		// Marks around nothing would show as marks.
		for content == "" {
			size := enclosingMark(segment[at:start], segment[end:])
			if start, end = start-size, end+size; size == 0 {
				break
			}
		}
		out.WriteString(segment[at:start])
		if inCode = inCode != (strings.Count(segment[at:start], "`")%2 == 1); inCode {
			out.WriteString(markdown.EscapeCode(content, isRow))
		} else {
			out.WriteString(written(given))
		}
		at, fields, filled = end, fields+1, filled+len(content)
	}
	return out.String() + segment[at:], fields > 0 && filled == 0
}

// enclosingMark returns the size of the mark that ends before and is closed by the start of after, or 0.
func enclosingMark(before, after string) int {
	for pair := range strings.FieldsSeq("** __ `` ~~ == () （） 【】") {
		if size := len(pair) / 2; strings.HasSuffix(before, pair[:size]) && strings.HasPrefix(after, pair[size:]) {
			return size
		}
	}
	return 0
}

func (l fieldLine) tableHead() string {
	if l.head != "" {
		return l.head
	}
	titles := strings.Split(strings.Trim(l.text, "| "), "|")
	for i, cell := range titles {
		titles[i] = l.names[placeholderMark().FindString(cell)]
	}
	return tableHead(titles)
}
