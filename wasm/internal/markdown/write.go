package markdown

import (
	"slices"
	"strings"
)

// Write gives Markdown that the returned Reader reads as the same nodes. It escapes only what would be misread,
// since a model drops or doubles backslashes: a paragraph's "1. Scope" needs none where there is no numbered list.
func Write(nodes []*Node) (string, Reader) {
	w := writer{real: map[Kind]bool{}, literal: map[string]bool{}}
	w.survey(nodes)
	return strings.Join(w.blocks(nodes), "\n"), Reader{Answer: true, Literal: w.literal}
}

type writer struct {
	real              map[Kind]bool
	bullets, numbered bool
	literal           map[string]bool
}

func (w *writer) survey(nodes []*Node) {
	for _, n := range nodes {
		w.real[n.Kind] = true
		w.numbered, w.bullets = w.numbered || n.IsNumbered(), w.bullets || n.Kind == Item && !n.IsNumbered()
		w.survey(n.Children)
	}
}

func (w *writer) blocks(nodes []*Node) (lines []string) {
	for i, n := range nodes {
		if i > 0 && !followsClosely(nodes[i-1], n) {
			lines = append(lines, "")
		}
		lines = append(lines, w.block(n)...)
	}
	return lines
}

func followsClosely(before, n *Node) bool { return n.Kind == Item && before.Kind == Item && !n.Apart }

func (w *writer) block(n *Node) []string {
	switch n.Kind {
	case Heading:
		return []string{n.Info + " " + writeSpans(n.Text, inOneLine)}
	case Rule:
		return []string{"***"}
	case Code:
		fence := "```"
		for strings.Contains(n.Source, fence) {
			fence += "`"
		}
		return strings.Split(fence+n.Info+"\n"+n.Source+"\n"+fence, "\n")
	case Formula:
		return strings.Split("$$\n"+n.Source+"\n$$", "\n")
	case Raw:
		return strings.Split(n.Source, "\n")
	case Table:
		return writeTable(n)
	case Quote:
		return prefixed(w.blocks(n.Children), "> ", "> ")
	case Callout:
		return prefixed(w.callout(n), "> ", "> ")
	case Item:
		return w.item(n)
	case SuperBlock:
		return w.blocks(n.Children)
	}
	return strings.Split(writeSpans(n.Text, w.asParagraph), "\n")
}

func (w *writer) asParagraph(text string) string {
	lines := strings.Split(withBreaks(text), "\n")
	for i, line := range lines {
		lines[i] = w.asText(line)
	}
	return strings.Join(lines, "\n")
}

func (w *writer) callout(n *Node) []string {
	first, body := "[!"+n.Info+"]", n.Children
	if len(body) > 0 && body[0].Kind == Title {
		first, body = first+" "+writeSpans(body[0].Text, inOneLine), body[1:]
	}
	if len(body) > 0 && body[0].Kind != Paragraph {
		return append([]string{first, ""}, w.blocks(body)...)
	}
	return append([]string{first}, w.blocks(body)...)
}

func (w *writer) item(n *Node) []string {
	lines := w.blocks(n.Children)
	// A list right below its item's text is how people write it.
	if len(n.Children) > 1 && n.Children[0].Kind == Paragraph && n.Children[1].Kind == Item {
		if gap := slices.Index(lines, ""); gap >= 0 && len(n.Children[1].Info) <= len("999.") {
			lines = slices.Delete(lines, gap, gap+1)
		}
	}
	switch box := "[" + strings.ToUpper(n.Task) + "]"; { // SiYuan writes [X].
	case n.Task == "":
	case len(lines) > 0 && n.Children[0].Kind == Paragraph:
		lines[0] = box + " " + lines[0]
	default:
		lines = append([]string{box, ""}, lines...)
	}
	return prefixed(lines, n.Info+" ", strings.Repeat(" ", len(n.Info)+1))
}

func prefixed(lines []string, first, later string) []string {
	for i, line := range lines {
		if lines[i] = first + line; line == "" {
			lines[i] = strings.TrimRight(first, " ")
		}
		first = later
	}
	return lines
}

// asText keeps a paragraph's line from starting a block.
func (w *writer) asText(line string) string {
	_, text := indentation(line)
	at := len(line) - len(text)
	marker, marks := listMarker(text), headingMarker(text)
	_, isNumber := itemNumber(marker)
	switch {
	case isRule(text), isTableRule(text), openingFence(text) != "", hasPrefix(text, ">", "$$", "{:", "{{", "}}}"), opensHTMLBlock(text):
	case marker != "" && (isNumber && !w.numbered || !isNumber && !w.bullets), marks != "" && !w.real[Heading]:
		w.literal[marker+marks] = true
		return line
	case marker != "":
		at += len(marker) - 1
	case marks != "":
	case taskBox(text) != "" && w.real[Item]:
		at += len("[x")
	case strings.HasPrefix(text, "[!") && isCallout(text) && w.real[Quote]:
		at++
	default:
		return line
	}
	return line[:at] + `\` + line[at:]
}

func writeTable(n *Node) (lines []string) {
	line := func(cells []string) { lines = append(lines, "| "+strings.Join(cells, " | ")+" |") }
	for i, row := range n.Rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = strings.ReplaceAll(writeSpans(cell, inOneLine), "|", `\|`)
			if attributeList(cells[j]) != "" || i == 0 && isTableRule(cells[j]) {
				cells[j] = `\` + cells[j]
			}
		}
		if line(cells); i > 0 {
			continue
		}
		for j := range cells {
			cells[j] = map[string]string{"": "---", "left": ":---", "center": ":---:", "right": "---:"}[n.Align[j]]
		}
		line(cells)
	}
	return lines
}
