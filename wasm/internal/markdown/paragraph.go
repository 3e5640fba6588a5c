package markdown

import (
	"iter"
	"slices"
	"strings"
)

const mostColumns = 200

// paragraph sets tables apart, since Lute misses or shortens one that touches other text.
func (f *filter) paragraph(lines []string) {
	for rows, rule := range tablesApart(lines) {
		if rule > 0 {
			f.table(rows, rule)
		} else {
			f.text(rows)
		}
	}
}

// tablesApart yields each table with the index of its rule, and the text between them with 0.
func tablesApart(lines []string) iter.Seq2[[]string, int] {
	return func(yield func([]string, int) bool) {
		start := 0
		for at := 0; at < len(lines); {
			end := at
			for end < len(lines) && strings.Contains(lines[end], "|") {
				end++
			}
			if found := slices.IndexFunc(lines[min(at+1, end):end], isTableRule); found >= 0 {
				head := at + found
				for head > at && startsWithAny(strings.TrimSpace(lines[head-1]), "|") {
					head--
				}
				if !yield(lines[start:head], 0) || !yield(lines[head:end], at+found+1-head) {
					return
				}
				start = end
			}
			at = max(end, at+1)
		}
		yield(lines[start:], 0)
	}
}

func (f *filter) text(lines []string) {
	for _, line := range lines {
		indent, text := indentation(line)
		if embed := strings.TrimSpace(text); strings.HasPrefix(embed, "{{") && strings.HasSuffix(embed, "}}") {
			if f.holds(embed) && !strings.HasPrefix(embed, "{{{") {
				f.standalone(embed)
				continue
			}
			f.notice(embedShown, embed)
		}
		// A formula block in the middle of the line comes back between line breaks.
		pieces := strings.Split(f.inline(text, inParagraph), "\n")
		for i, piece := range pieces {
			if len(pieces) > 1 {
				piece, indent = strings.TrimSpace(piece), 0
			}
			if i%2 == 1 {
				f.formula(piece, false)
			} else if piece != "" {
				f.write(strings.Repeat(" ", indent) + asText(piece, slices.ContainsFunc(f.path, (*container).isQuote)))
			}
		}
	}
}

// asText keeps a line from starting a block, also behind a task's box, where Lute looks for blocks again.
func asText(line string, inQuote bool) string {
	start := len(line) - len(trimSpaceLeft(line))
	if rest := line[start:]; len(rest) > 2 && rest[0] == '[' && rest[2] == ']' {
		start = len(line) - len(trimSpaceLeft(rest[3:]))
	}
	switch text := line[start:]; {
	case listMarker(text) != "":
		start += len(listMarker(text)) - 1
	case inQuote && strings.HasPrefix(text, "[!") && !isCallout(text):
	case !isTableRule(text) && !isRule(text) && headingMarker(text) == "" && !hasPrefix(text, ">", "{{", "}}}", "~~~"):
		return line
	}
	return line[:start] + `\` + line[start:]
}

// isCallout checks the callout's type, which Lute copies into an attribute.
func isCallout(text string) bool {
	name, _, closed := strings.Cut(text[len("[!"):], "]")
	return closed && strings.TrimFunc(name, func(r rune) bool { return isWordRune(r) || r == '-' || r == ' ' }) == ""
}

// table widens the head to the longest row, since Lute drops the cells beyond it.
func (f *filter) table(rows []string, rule int) {
	written, widths := make([]string, len(rows)), make([]int, len(rows))
	for i, row := range rows {
		if written[i] = strings.TrimSpace(row); i != rule {
			written[i] = f.inline(written[i], inTable)
		}
		if !strings.HasPrefix(written[i], "|") {
			written[i] = "| " + written[i]
		}
		if _, closed := countCells(written[i]); !closed {
			written[i] += " |"
		}
		widths[i], _ = countCells(written[i])
	}
	width := max(min(slices.Max(widths), mostColumns), 1)
	for i := range rule {
		written[i] += strings.Repeat("  |", max(width-widths[i], 0))
	}
	written[rule] = tableRule(written[rule], width)
	f.standalone(written...)
}

func countCells(row string) (cells int, closed bool) {
	for i := 1; i < len(row); i++ {
		if closed = row[i] == '|'; closed {
			cells++
		} else if row[i] == '\\' {
			i++
		}
	}
	return cells, closed
}

func tableRule(row string, width int) string {
	cells := strings.Split(row[1:len(row)-1], "|")
	for len(cells) < width {
		cells = append(cells, "")
	}
	for i, cell := range cells {
		if dashes := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(cell), ":"), ":"); dashes == "" || strings.Trim(dashes, "-") != "" {
			cells[i] = " --- "
		}
	}
	return "|" + strings.Join(cells, "|") + "|"
}
