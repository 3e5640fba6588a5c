package workspace_test

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/database"
)

// groups gives the titles in each group of the block's view that has any, by the group's name.
func (h *host) groups(place database.Place) map[string]string {
	groups := map[string]string{}
	for _, group := range h.API(h, "av/renderAttributeView", "id", place.ID, "blockID", place.Block, "pageSize", 1000).Get("view.groups").Array() {
		var titles []string
		for _, title := range append(group.Get("rows.#.cells.0.value.block.content").Array(), group.Get("cards.#.values.0.value.block.content").Array()...) {
			titles = append(titles, title.Str)
		}
		if titles != nil {
			groups[group.Get("name").Str] = strings.Join(titles, " ")
		}
	}
	return groups
}

func (h *host) groupBy(table database.Table, column, method int) {
	h.transact(table.Place, object{"action": "setAttrViewGroup", "data": object{"field": table.Columns[column].ID, "method": method, "order": 0}})
}

// testGroups moves few rows and many, which are written differently.
func testGroups(h *host) {
	const byMonth = 5
	titles := numbered(28, "%d")
	for _, c := range []struct {
		kind, was, now string
		method         int
	}{{"select", "", "Done", 0}, {"select", "To do", "Done", 0}, {"text", "old", "new", 0}, {"date", "2026-01-05", "2026-03", byMonth}} {
		p := h.creating("Grouped "+h.id(), h.columns("T:title", "V:"+c.kind), numbered(len(titles), "%d|"+c.was)...)
		h.apply(p)
		table, value := h.table(p.Database), c.now
		if h.groupBy(table, 1, c.method); c.method == byMonth {
			value += "-05"
		} else if c.kind == "select" {
			h.API(h, "av/changeAttrViewLayout", "avID", table.ID, "blockID", table.Block, "layoutType", "kanban")
			h.groupBy(table, 1, 0)
		}
		before := h.groups(table.Place)
		for _, count := range []int{10, 26} {
			entry := h.apply(changing(table, nil, append([]string{"="}, slices.Repeat([]string{"new title|" + value}, count)...)...))
			h.expect(strings.Count(h.groups(table.Place)[c.now], "new title"), count)
			h.check(h.undo(entry))
			entry = h.apply(changing(table, nil, append([]string{"="}, slices.Repeat([]string{"=|" + value}, count)...)...))
			h.expect(h.groups(table.Place)[c.now], strings.Join(titles[1:count+1], " "))
			h.check(h.undo(entry))
			h.expect(h.groups(table.Place), before)
		}
	}
}

func testOrderInGroups(h *host) {
	table := h.tasks("Sorted", "a|To do", "b|To do", "c|To do", "d|To do", "e|Done")
	board := h.id()
	h.transact(table.Place, object{"action": "addAttrViewView", "id": board, "layout": "kanban"})
	show := func(view string) { h.transact(table.Place, object{"action": "setAttrViewBlockView", "id": view}) }
	putFirst := func(row int) {
		group := h.API(h, "av/renderAttributeView", "id", table.ID, "blockID", table.Block).Get(`view.groups.#(name="To do").id`).Str
		h.transact(table.Place, object{"action": "sortAttrViewRow", "id": table.Rows[row].ID, "groupID": group, "targetGroupID": group})
	}
	show(board)
	putFirst(2)
	moving := changing(table, nil, "=", "=|Done", "=|Done")
	for _, shown := range []string{board, table.ID} {
		show(shown)
		h.check(h.undo(h.apply(moving)))
		h.expect(h.API(h, "attr/getBlockAttrs", "id", table.Block).Get("custom-sy-av-view"), shown)
		show(table.ID)
		h.expect(h.rows(table.Place), "[a|To do| b|To do| c|To do| d|To do| e|Done|]")
		show(board)
		h.expect(h.groups(table.Place), "map[Done:e To do:c a b d]")
	}
	// What the user has sorted since stays.
	entry := h.apply(moving)
	putFirst(3)
	h.check(h.undo(entry))
	h.expect(h.groups(table.Place)["To do"], "c d a b")
}
