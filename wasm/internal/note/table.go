package note

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
)

var (
	otherSize = diag.Define(diag.Error, "note.cells", "The answer is not a table of the same size as the selected cells.", "结果不是与所选单元格行列数相同的表格。")
	notText   = diag.Define(diag.Error, "note.cell", "A table cell holds only text, and this answer has other blocks.", "表格单元格只能容纳文本，而结果中含有其他块。")
	unmerged  = diag.Define(diag.Warning, "note.unmerged", "A merged cell is split, because the answer parts or fills the cells that it covers.", "结果拆开或填写了合并单元格覆盖的格子，因此该单元格被拆分。")
)

// covered is the class of a cell that a merged one lies over.
const covered = "fn__none"

// grid is a table's cells, or a rectangle of them.
type grid struct {
	cells   [][]*element
	isWhole bool
}

var isCell = ofTag(atom.Th, atom.Td)

// hasRichCells is true from SiYuan 3.8 on, of a table that draws a cell's blocks from an attribute.
func hasRichCells(table *element) bool {
	return partWhere(table, func(n *element) bool { return get(n, "data-sy-table-cell-rich") != "" }) != nil
}

// gridOf is the rectangle around the given cells, or else all of the table.
func gridOf(table *element, corners []*element) *grid {
	g := &grid{}
	var rows, columns []int
	for i, row := range partsWhere(table, ofTag(atom.Tr)) {
		g.cells = append(g.cells, partsWhere(row, isCell))
		for j, cell := range g.cells[i] {
			if slices.Contains(corners, cell) {
				rows, columns = append(rows, i), append(columns, j)
			}
		}
	}
	count := len(slices.Concat(g.cells...))
	if rows != nil {
		g.cells = g.cells[slices.Min(rows) : slices.Max(rows)+1]
		for i, row := range g.cells {
			g.cells[i] = row[min(slices.Min(columns), len(row)):min(slices.Max(columns)+1, len(row))]
		}
	}
	g.isWhole = len(slices.Concat(g.cells...)) == count
	return g
}

func (g *grid) node(memos bool) *markdown.Node {
	n := &markdown.Node{Kind: markdown.Table}
	for _, row := range g.cells {
		var cells [][]markdown.Span
		for j, cell := range row {
			if cells = append(cells, spansOf(charsOf(cell, nil), memos)); j == len(n.Align) {
				n.Align = append(n.Align, get(cell, "align"))
			}
		}
		n.Rows = append(n.Rows, cells)
	}
	return n
}

func (s *Selection) viewOfTable(table *element, marks []*element, inline bool) view {
	var corners []*element
	for _, mark := range marks {
		for outer := range mark.Ancestors() {
			if inline && isCell(outer) {
				corners = append(corners, outer)
			}
		}
	}
	if len(corners) < len(marks) {
		corners = nil
	}
	if corners != nil && len(slices.Compact(slices.Clone(corners))) == 1 {
		return s.viewOfText(&markdown.Node{}, table, corners[0], new(bool), true)
	}
	g := gridOf(table, corners)
	if len(g.cells) == 0 {
		return view{}
	}
	n := g.node(false)
	s.origins[n] = &origin{block: table, grid: g}
	return view{[]*markdown.Node{n}, []*markdown.Node{g.node(true)}}
}

func (t *typist) newTable(n *markdown.Node) *element {
	head, body, columns := newElement("thead"), newElement("tbody"), newElement("colgroup")
	for i, cells := range n.Rows {
		section, tag, row := body, "td", newElement("tr")
		if i == 0 {
			section, tag = head, "th"
		}
		for j, text := range cells {
			cell := newElement(tag, "align", n.Align[j])
			writeChars(cell, withCaretRoom(t.reword(nil, text)))
			row.AppendChild(cell)
		}
		section.AppendChild(row)
	}
	for range n.Align {
		columns.AppendChild(newElement("col"))
	}
	table := adopt(newElement("table", "contenteditable", "true", "spellcheck", "false"), columns, head, body)
	tools := adopt(newElement("div", "class", "protyle-action__table"), newElement("div", "class", "table__resize"), newElement("div", "class", "table__select"))
	return newBlock(tableBlock, "table", adopt(newElement("div", "contenteditable", "false"), table, tools))
}

func sameSize(a, b *markdown.Node) bool {
	return b.Kind == markdown.Table && len(a.Rows) == len(b.Rows) && len(a.Align) == len(b.Align)
}

// updateTable keeps each row and column that the answer still has, with its colours, width and merged cells.
func (e *editing) updateTable(old, fresh *markdown.Node) {
	o := e.origins[old]
	cells := make([][]*element, len(o.grid.cells))
	for i, row := range o.grid.cells {
		for _, cell := range row {
			cells[i] = append(cells[i], e.twins[cell])
		}
	}
	rows, columns := identity(len(old.Rows)), identity(len(old.Align))
	if o.grid.isWhole {
		columns = lineUp(columnTexts(old), columnTexts(fresh))
		rows = []int{0}
		for _, i := range lineUp(rowTexts(old)[1:], rowTexts(fresh)[1:]) {
			if i >= 0 {
				i++
			}
			rows = append(rows, i)
		}
	}
	e.splitBrokenCells(cells, fresh, rows, columns)
	if !slices.Equal(rows, identity(len(old.Rows))) || !slices.Equal(columns, identity(len(old.Align))) {
		cells = rearrange(e.twins[o.block], cells, rows, columns)
	}
	for i, row := range cells {
		for j, cell := range row {
			isNew := rows[i] < 0 || columns[j] < 0
			if isNew || !sameText(old.Rows[rows[i]][columns[j]], fresh.Rows[i][j]) {
				head, body, tail := trimmed(charsOf(cell, nil))
				writeChars(cell, slices.Concat(head, e.reword(body, fresh.Rows[i][j]), tail))
			}
			// Models often leave out the colons of a rule.
			switch wanted := fresh.Align[j]; {
			case wanted != "" && (isNew || wanted != old.Align[columns[j]]):
				set(cell, "align", wanted)
			case isNew && columns[j] >= 0:
				set(cell, "align", old.Align[columns[j]])
			}
		}
	}
}

func trimmed(chars []char) (head, body, tail []char) {
	start, end := max(slices.IndexFunc(chars, char.isInk), 0), len(chars)
	for end > start && !chars[end-1].isInk() {
		end--
	}
	return chars[:start:start], chars[start:end:end], chars[end:]
}

func sameText(a, b []markdown.Span) bool {
	return (&markdown.Node{Text: a}).Key() == (&markdown.Node{Text: b}).Key()
}

func identity(count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

func rowTexts(table *markdown.Node) (texts []string) {
	for i := range table.Rows {
		texts = append(texts, (&markdown.Node{Rows: table.Rows[i : i+1]}).Plain())
	}
	return texts
}

func columnTexts(table *markdown.Node) []string {
	texts := make([]string, len(table.Align))
	for j := range texts {
		var column strings.Builder
		for _, row := range table.Rows {
			column.WriteString(markdown.PlainText(row[j]) + "\n")
		}
		texts[j] = column.String()
	}
	return texts
}

// lineUp gives, for each new text, the index of the old one that it continues, or -1. Of as many as before, none is new.
func lineUp(old, fresh []string) []int {
	asNodes := func(texts []string) (nodes []*markdown.Node) {
		for _, text := range texts {
			nodes = append(nodes, &markdown.Node{Text: []markdown.Span{{Text: text}}})
		}
		return nodes
	}
	m := matchLeaves(asNodes(old), asNodes(fresh), nil, false)
	if free := m.unpairedOld(); len(old) == len(fresh) {
		for j, i := range m.oldOf {
			if i < 0 {
				m.oldOf[j], free = free[0], free[1:]
			}
		}
	}
	return m.oldOf
}

// splitBrokenCells splits each merged cell whose covered cells no longer lie together under it, or would hide new text.
func (e *editing) splitBrokenCells(cells [][]*element, fresh *markdown.Node, rows, columns []int) {
	extent := func(cell *element, name string) int {
		count, _ := strconv.Atoi(get(cell, name))
		return max(count, 1)
	}
	for i, row := range cells {
		for j, cell := range row {
			height, width := min(extent(cell, "rowspan"), len(cells)-i), min(extent(cell, "colspan"), len(row)-j)
			if height*width == 1 {
				continue
			}
			top, left := slices.Index(rows, i), slices.Index(columns, j)
			var under []*element
			intact := top >= 0 && left >= 0 && top+height <= len(rows) && left+width <= len(columns)
			for at := 1; at < height*width; at++ {
				down, across := at/width, at%width
				hidden := cells[i+down][j+across]
				under = append(under, hidden)
				intact = intact && rows[top+down] == i+down && columns[left+across] == j+across &&
					sameText(fresh.Rows[top+down][left+across], spansOf(charsOf(hidden, nil), false))
			}
			if intact {
				continue
			}
			set(cell, "rowspan", "")
			set(cell, "colspan", "")
			for _, hidden := range under {
				setClass(hidden, covered, false)
			}
			if top >= 0 && left >= 0 {
				e.notify(unmerged.New())
			}
		}
	}
}

func rearrange(table *element, cells [][]*element, rows, columns []int) (arranged [][]*element) {
	oldRows, head := partsWhere(table, ofTag(atom.Tr)), newElement("thead")
	body := newElement("tbody")
	for at, i := range rows {
		section, tag, row := body, atom.Td, newElement("tr")
		if at == 0 || body.FirstChild == nil && i >= 0 && oldRows[i].Parent.DataAtom == atom.Thead {
			section, tag = head, atom.Th
		}
		if i >= 0 {
			row.Attr = oldRows[i].Attr
		}
		for _, j := range columns {
			cell := newElement("td")
			if i >= 0 && j >= 0 {
				cell = cells[i][j]
			}
			cell.Data, cell.DataAtom = tag.String(), tag
			adopt(row, cell)
		}
		section.AppendChild(row)
		arranged = append(arranged, slices.Collect(row.ChildNodes()))
	}
	oldColumns, group := partsWhere(table, ofTag(atom.Col)), newElement("colgroup")
	for _, j := range columns {
		if j >= 0 && j < len(oldColumns) {
			adopt(group, oldColumns[j])
		} else {
			adopt(group, newElement("col"))
		}
	}
	if !slices.Equal(columns, identity(len(oldColumns))) {
		set(table, "colgroup", "") // The kernel writes it again from the columns.
	}
	frame := partWhere(table, ofTag(atom.Table))
	fill(frame, append(partsWhere(frame, ofTag(atom.Caption)), group, head, body)...)
	return arranged
}
