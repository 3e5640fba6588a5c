package note

import (
	"slices"
	"strconv"
	"strings"
)

const databaseBlock = "NodeAttributeView"

// Grid is the block of a database, with what the user has marked in it. Only an editor's DOM has marks.
type Grid struct {
	Block, Database string
	// Column is that of the selected cell, and Search is what the block's search field holds.
	Column, Search string
	// Ticked are the ticked rows that are drawn. Of a long table SiYuan draws only a part, but Count counts them all.
	Ticked []string
	Count  int
	// AllTicked is true when an ungrouped table has every loaded row ticked, which are its first Count.
	AllTicked bool
}

// Grids lists the page's databases. meant is the one that the user at a block points to, or -1: the database that is
// that block, is selected or has a selected cell; or else the nearest above.
func (p *Page) Grids(caret string) (grids []Grid, meant int) {
	own, marked, above := -1, -1, -1
	selected := false
	for n := range p.root.Descendants() {
		if follow(n, &selected); !isBlock(n) {
			continue
		}
		switch {
		case typeOf(n) == databaseBlock:
			grid := shownGrid(n)
			if grid.Block == caret {
				own = len(grids)
			} else if selected || grid.Column != "" {
				marked = len(grids)
			}
			grids = append(grids, grid)
		case idOf(n) == caret && typeOf(n) == embedBlock:
			// It may show a database of another note, which the page does not hold.
			return nil, -1
		case idOf(n) == caret:
			above = len(grids) - 1
		}
	}
	for _, at := range []int{own, marked, above} {
		if at >= 0 {
			return grids, at
		}
	}
	return grids, -1
}

func shownGrid(block *element) Grid {
	grid := Grid{Block: idOf(block), Database: get(block, "data-av-id")}
	var headerTicks []bool
	for n := range block.Descendants() {
		switch {
		case hasClass(n, "av__row--header"):
			headerTicks = append(headerTicks, partWhere(n, func(icon *element) bool {
				return get(icon, "href") == "#iconCheck" && hasClass(icon.Parent.Parent, "av__firstcol")
			}) != nil)
		case hasClass(n, "av__row--select"), hasClass(n, "av__gallery-item--select"):
			grid.Ticked = append(grid.Ticked, get(n, "data-id"))
		case hasClass(n, "av__cell--select"):
			grid.Column = get(n, "data-col-id")
		case hasClass(n, "av__counter") && !hasClass(n, "fn__none"):
			count, _, _ := strings.Cut(textOf(n), " ")
			grid.Count, _ = strconv.Atoi(count)
		case typeOf(n) == "av-search":
			grid.Search = strings.TrimSpace(textOf(n))
		}
	}
	grid.AllTicked = slices.Equal(headerTicks, []bool{true})
	return grid
}
