package markdown

import (
	"slices"
	"strings"
)

// Line is a line of a text that has words.
type Line struct {
	// Kind is Paragraph, Heading, Table for a row, Code, or Raw for a formula or HTML.
	Kind Kind
	// Text is without Markdown's marks. A row's cells are parted by " | ".
	Text string
	// Index counts the text's lines from 0, and At is the byte of that line where the words begin.
	// For Code, both give the end of its opening fence.
	Index, At int
	// Level is a heading's. Depth counts the list items that the line is in, and Indent the columns before it in them.
	Level, Depth, Indent int
	// Opens is true of the first line of a list item, and of a table's head.
	Opens bool
}

// Lines lists what a text says, line by line. It also gives the lines as they are written.
func Lines(text string) (lines []Line, source []string) {
	source = sourceLines(text)
	opened := map[*container]bool{}
	for _, b := range parse(source, false, nil) {
		line := Line{Index: b.start}
		for _, c := range b.path {
			if !c.isQuote() {
				line.Depth++
				line.Opens, opened[c] = !opened[c], opened[c] || b.kind != blank
			}
		}
		switch b.kind {
		case heading:
			line.Kind, line.Level = Heading, len(headingMarker(b.lines[0]))
			lines = append(lines, line.saying(b.lines[0][line.Level:], source))
		case paragraph:
			lines = append(lines, line.paragraph(b.lines, source)...)
		case code, formula, html:
			if line.Kind, line.At = Raw, len(source[b.start]); b.kind == code {
				line.Kind = Code
			}
			for _, text := range b.lines {
				line.Text = strings.TrimSpace(text)
				lines, line.Opens = append(lines, line), false
			}
		}
	}
	return slices.DeleteFunc(lines, func(line Line) bool { return strings.Trim(line.Text, "| \u200b\u200d") == "" }), source
}

func (l Line) paragraph(written, source []string) (lines []Line) {
	for rows, rule := range tablesApart(written) {
		for i, row := range rows {
			indent, text := indentation(row)
			switch line := l; {
			case rule == 0:
				if line.Indent = indent; l.Opens && taskBox(text) != "" {
					text = text[len("[ ]"):]
				} else if strings.HasPrefix(text, "[!") && isCallout(text) {
					_, text, _ = strings.Cut(text, "]")
				}
				lines = append(lines, line.saying(text, source))
			case i != rule:
				line = line.saying(strings.TrimPrefix(text, "|"), source)
				cells := splitCells(text)
				for j, cell := range cells {
					cells[j] = plainLine(cell[len(attributeList(cell)):])
				}
				line.Kind, line.Opens, line.Text = Table, i == 0, strings.TrimSpace(strings.Join(cells, " | "))
				lines = append(lines, line)
			}
			l.Index, l.Opens = l.Index+1, false
		}
	}
	return lines
}

// saying takes the end of the line as it is written.
func (l Line) saying(words string, source []string) Line {
	words = strings.TrimSpace(words)
	l.Text, l.At = plainLine(words), max(strings.LastIndex(source[l.Index], words), 0)
	return l
}

func plainLine(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(PlainText(Reader{}.spans(text)), "\n", " "))
}

// Task is what is in the box of the item that the line opens, or empty. source is as Lines gives it.
func (l Line) Task(source []string) string {
	before := strings.TrimRight(source[l.Index][:l.At], " \t")
	if !l.Opens || l.Kind != Paragraph {
		return ""
	}
	return taskBox(before[max(len(before)-len("[ ]"), 0):])
}

// Cells has the styled text of each cell of a row. Any other line is one cell.
func (l Line) Cells(source []string) (cells [][]Span) {
	words := source[l.Index][l.At:]
	if l.Kind != Table {
		return [][]Span{Reader{}.spans(words)}
	}
	for _, cell := range splitCells("|" + words) {
		cells = append(cells, Reader{}.spans(cell[len(attributeList(cell)):]))
	}
	return cells
}
