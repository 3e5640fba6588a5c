package workspace_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/workspace"
)

func TestHostDatabases(t *testing.T) { testDatabases(t, siyuantest.Start(t).Recorded) }

func TestReplayedDatabases(t *testing.T) { testDatabases(t, siyuantest.Replayed) }

func testDatabases(t *testing.T, kernel siyuantest.Source) {
	for i, part := range []struct {
		name string
		test func(*host)
	}{
		{"finding", testFinding}, {"every kind", testEveryKind}, {"views", testViews},
		{"exact undo", testExactUndo}, {"many cells", testManyCells}, {"refusals", testRefusals},
		{"failures", testFailures}, {"later edits", testLaterEdits}, {"bound titles", testBoundTitles}, {"editor", testEditor},
		{"groups", testGroups}, {"order in groups", testOrderInGroups}, {"markup", testMarkup}, {"numbers", testNumbers}, {"relations", testRelations},
	} {
		t.Run(part.name, func(t *testing.T) { part.test(newHost(t, kernel(t), i)) })
	}
}

type host struct {
	testing.TB
	*siyuantest.Kernel
	w    *workspace.Workspace
	part int
	ids  int
}

func newHost(t testing.TB, kernel *siyuantest.Kernel, part int) *host {
	kernel.Zone = time.FixedZone("", 8*3600)
	return &host{TB: t, Kernel: kernel, w: &workspace.Workspace{Client: kernel.Client}, part: part}
}

// id is older than any that a recording respells.
func (h *host) id() string {
	h.ids++
	return fmt.Sprintf("202301010000%02d-%07d", h.part, h.ids)
}

func (h *host) check(err error) {
	if h.Helper(); err != nil {
		h.Fatal(err)
	}
}

func (h *host) expect(got, want any) {
	if h.Helper(); fmt.Sprint(got) != fmt.Sprint(want) {
		h.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func (h *host) fails(code string, err error) {
	if h.Helper(); err == nil || diag.From(err)[0].Code != code {
		h.Errorf("got %v, want %s", err, code)
	}
}

// columns reads such as "Status:select:To do,Done".
func (h *host) columns(specs ...string) (columns []database.Column) {
	for _, spec := range specs {
		parts := strings.Split(spec, ":")
		column := database.Column{ID: h.id(), Name: parts[0], Kind: database.Kind(parts[1]), New: true}
		if len(parts) > 2 {
			column.Options = strings.Split(parts[2], ",")
		}
		columns = append(columns, column)
	}
	return columns
}

// adding has a row for each text, whose cells are parted by |.
func (h *host) adding(p database.Proposal, rows ...string) database.Proposal {
	for _, text := range rows {
		row := database.ProposedRow{ID: h.id(), Status: database.Added, Cells: map[string]database.Cell{}}
		for i, value := range strings.Split(text, "|") {
			row.Cells[p.Columns[i].ID] = database.Cell{Now: value}
		}
		p.Rows = append(p.Rows, row)
	}
	return p
}

// changing gives the table's first rows these cells, where they are not "=", and adds the columns.
func changing(table database.Table, added []database.Column, rows ...string) database.Proposal {
	p := database.Proposal{Database: table.Place, Columns: append(slices.Clip(table.Columns), added...)}
	for at, text := range rows {
		held := table.Rows[at]
		row := database.ProposedRow{ID: held.ID, Status: database.Changed, Cells: map[string]database.Cell{}}
		for i, value := range strings.Split(text, "|") {
			if id := p.Columns[i].ID; value != "=" {
				row.Cells[id] = database.Cell{Was: held.Cells[id], Now: value}
			}
		}
		p.Rows = append(p.Rows, row)
	}
	return p
}

// creating is for a database in a new note of the same name.
func (h *host) creating(name string, columns []database.Column, rows ...string) database.Proposal {
	place := database.Place{ID: h.id(), Block: h.id(), Name: name, Note: h.Create(h, "/"+name, "text")}
	return h.adding(database.Proposal{Database: place, New: true, Columns: columns}, rows...)
}

func (h *host) try(p database.Proposal) (*workspace.JournalEntry, error) {
	return h.w.Apply(h.Context(), workspace.Change{Note: p.Database.Note, Rows: &p})
}

func (h *host) apply(p database.Proposal) *workspace.JournalEntry {
	h.Helper()
	entry, err := h.try(p)
	h.check(err)
	return entry
}

func (h *host) tasks(name string, rows ...string) database.Table {
	h.Helper()
	p := h.creating(name, h.columns("Task:title", "Status:select:To do,Done", "Notes:text"), rows...)
	h.apply(p)
	return h.table(p.Database)
}

func (h *host) undo(entry *workspace.JournalEntry) error {
	_, problems := h.w.Undo(h.Context(), []workspace.JournalEntry{*entry})
	return problems.Err()
}

func (h *host) table(place database.Place) database.Table {
	h.Helper()
	table, err := h.w.Table(h.Context(), place)
	h.check(err)
	return table
}

func (h *host) rows(place database.Place) (rows []string) {
	h.Helper()
	table := h.table(place)
	for _, row := range table.Rows {
		var cells []string
		for _, column := range table.Columns {
			cells = append(cells, row.Cells[column.ID])
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return rows
}

var timesOfChange = regexp.MustCompile(`,?"updated(At)?":\d+`)

// stored is all that the kernel has of a database, but for the times of change.
func (h *host) stored(place database.Place) string {
	return timesOfChange.ReplaceAllString(h.API(h, "av/getAttributeView", "id", place.ID).Get("av").Raw, "")
}

type object = map[string]any

func (h *host) transact(place database.Place, operations ...object) {
	for _, operation := range operations {
		operation["avID"], operation["blockID"] = place.ID, place.Block
	}
	h.API(h, "transactions", "reqId", 1, "transactions", []object{{"doOperations": operations}})
}

func (h *host) set(table database.Table, row, column int, value object) {
	h.API(h, "av/setAttributeViewBlockAttr", "avID", table.ID, "keyID", table.Columns[column].ID, "itemID", table.Rows[row].ID, "value", value)
}

func (h *host) found(name string) (paths []string) {
	h.Helper()
	places, err := h.w.Databases(h.Context(), name)
	h.check(err)
	for _, place := range places {
		paths = append(paths, place.Name+" in "+place.Path)
	}
	return paths
}

func (h *host) mirror(place database.Place, path string) (block string) {
	block = h.id()
	h.API(h, "block/appendBlock", "parentID", h.Create(h, path, "text"), "dataType", "dom",
		"data", `<div data-type="NodeAttributeView" data-av-type="table" data-node-id="`+block+`" data-av-id="`+place.ID+`"></div>`)
	return block
}

func testFinding(h *host) {
	kept := h.tasks("Team list", "a")
	h.expect(h.found("team LIST"), "[Team list in Notes/Team list]")
	h.expect(h.found("list team"), "[]")
	h.expect(h.found(kept.ID), "[Team list in Notes/Team list]")
	h.expect(h.found(kept.Note), "[]")
	h.expect(h.found(h.Child(h, kept.Note, "text")), "[]")
	h.expect(h.found(h.id()), "[]")

	// More than one search holds, and those whose notes are gone count against it.
	for i := range 13 {
		h.API(h, "filetree/removeDocByID", "id", h.tasks(fmt.Sprint("Team list ", i), "a").Note)
	}
	h.expect(h.found(""), "[Team list in Notes/Team list]")

	mirror := h.mirror(kept.Place, "/Mirror")
	h.expect(h.found(mirror), "[Team list in Notes/Mirror]")
	h.Delete(h, kept.Block)
	h.expect(h.found("Team"), "[Team list in Notes/Mirror]")
	h.expect(h.table(kept.Place).Block, mirror)
	h.Delete(h, mirror)
	h.expect(h.found("Team"), "[]")
	h.expect(h.found(kept.ID), "[]")

	unknown := database.Place{ID: h.id(), Block: h.Child(h, kept.Note, "text")}
	_, err := h.w.Table(h.Context(), unknown)
	h.fails("database.gone", err)
	h.expect(h.stored(unknown), "null")
}

func testEveryKind(h *host) {
	full := "a < b & c|one\ntwo|-1.5|2026-12-07|High|x\ny|true|https://example.com/?a=1&b=2|a@example.com|+86 10 1234|siyuan://blocks/20230101000000-aaaaaaa the source"
	periods := "periods||0|2026-12-07 09:30 ~ 2026-12-08 18:00|||||||"
	empty := "||||||||||"
	p := h.creating("Kinds", h.columns("T:title", "Text:text", "N:number", "D:date", "S:select:Low,High", "M:multi-select",
		"C:checkbox", "U:url", "E:email", "P:phone", "L:links"), full, periods, empty)
	h.apply(p)
	h.expect(h.rows(p.Database), []string{full, periods, empty})
	drawn := h.API(h, "av/renderAttributeView", "id", p.Database.ID, "blockID", p.Database.Block)
	h.expect(drawn.Get("name"), "Kinds")
	h.expect(drawn.Get("view.columns.#(wrap==true)#.name"), `["T","Text","L"]`)
	h.expect(drawn.Get("view.columns.#.name"), `["T","Text","N","D","S","M","C","U","E","P","L"]`)
	h.expect(drawn.Get("view.columns.4.options.#.name").Raw+drawn.Get("view.columns.4.options.#.color").Raw, `["Low","High"]["4","1"]`)
	h.expect(drawn.Get("view.rows.0.cells.3.value.date.content").Int(), time.Date(2026, 12, 7, 0, 0, 0, 0, h.Zone).UnixMilli())
	h.expect(h.apply(p), "<nil>")

	before := h.stored(p.Database)
	entry := h.apply(changing(h.table(p.Database), nil, empty, full, periods))
	h.expect(h.rows(p.Database), []string{empty, full, periods})
	h.check(h.undo(entry))
	h.expect(h.rows(p.Database), []string{full, periods, empty})
	h.expect(strings.Count(h.stored(p.Database), `"keyID"`), strings.Count(before, `"keyID"`))

	h.apply(changing(h.table(p.Database), nil, strings.Repeat("=|", 10)+"https://example.com <img src=x> &lt;b"))
	h.expect(h.table(p.Database).Rows[0].Cells[p.Columns[10].ID], "https://example.com ＜img src=x> ＆lt;b")
}

func testViews(h *host) {
	people, tasks := h.tasks("People", "Ann||team A"), h.tasks("Viewed", "b|To do", "c|Done", "a|To do")
	title, status := tasks.Columns[0].ID, tasks.Columns[1].ID
	relation, rollup, template, line := h.id(), h.id(), h.id(), h.id()
	h.transact(tasks.Place,
		object{"action": "addAttrViewCol", "id": relation, "name": "Who", "type": "relation", "previousID": tasks.Columns[2].ID},
		object{"action": "updateAttrViewColRelation", "id": people.ID, "keyID": relation, "format": "Who"},
		object{"action": "addAttrViewCol", "id": rollup, "name": "Team", "type": "rollup", "previousID": relation},
		object{"action": "updateAttrViewColRollup", "id": rollup, "parentID": relation, "keyID": people.Columns[2].ID, "data": object{}},
		object{"action": "addAttrViewCol", "id": template, "name": "Loud", "type": "template", "previousID": rollup},
		object{"action": "updateAttrViewColTemplate", "id": template, "type": "template", "data": "<b>.action{.Task}!</b>"},
		object{"action": "addAttrViewCol", "id": line, "name": "#", "type": "lineNumber", "previousID": template},
		object{"action": "updateAttrViewCell", "keyID": relation, "rowID": tasks.Rows[1].ID, "data": object{"relation": object{"blockIDs": []string{people.Rows[0].ID}}}},
		object{"action": "setAttrViewPageSize", "data": 1},
	)
	h.expect(h.rows(tasks.Place), []string{"b|To do||||b!|1", "c|Done||Ann|team A|c!|2", "a|To do||||a!|3"})

	h.transact(tasks.Place,
		object{"action": "setAttrViewSorts", "data": []object{{"column": title, "order": "ASC"}}},
		object{"action": "setAttrViewFilters", "data": []object{{"column": status, "operator": "=", "value": object{"type": "select", "mSelect": []object{{"content": "To do"}}}}}},
	)
	h.expect(h.API(h, "av/renderAttributeView", "id", tasks.ID).Get("view.rowCount"), 2)
	for _, layout := range []string{"table", "gallery", "kanban"} {
		h.API(h, "av/changeAttrViewLayout", "avID", tasks.ID, "blockID", tasks.Block, "layoutType", layout)
		h.expect(h.rows(tasks.Place), []string{"a|To do||||a!|1", "b|To do||||b!|2", "c|Done||Ann|team A|c!|3"})
	}

	// A new option is a new group of the board.
	before := h.rows(tasks.Place)
	entry := h.apply(h.adding(changing(h.table(tasks.Place), nil), "d|Blocked"))
	h.expect(h.rows(tasks.Place), append(before, "d|Blocked||||d!|4"))
	h.check(h.undo(entry))
	h.expect(h.rows(tasks.Place), before)

	created := h.id()
	h.transact(people.Place, object{"action": "addAttrViewCol", "id": created, "name": "Since", "type": "created", "previousID": people.Columns[0].ID})
	_, err := time.Parse(database.MinuteLayout, h.table(people.Place).Rows[0].Cells[created])
	h.check(err)
}

func testMarkup(h *host) {
	const live, inert = `<img src=x onerror=f()></b><!-- 1<2 &lt;b>`, `＜img src=x onerror=f()>＜/b>＜!-- 1<2 &lt;b>`
	table := h.tasks("Markup", "a", "b")
	h.set(table, 1, 2, object{"text": object{"content": "<b>mine</b>"}})
	table = h.table(table.Place)
	entry := h.apply(changing(table, nil, live+"|"+live+"|"+live, "=|=|ours"))
	for column := range 3 {
		h.groupBy(table, column, 0)
		h.expect(h.groups(table.Place)[inert], inert)
	}
	h.check(h.undo(entry))
	h.expect(h.rows(table.Place), []string{"b||<b>mine</b>", "a||"})
}

func testNumbers(h *host) {
	p := h.creating("Numbers", h.columns("T:title", "Share:number", "Count:number"), "a|0.07", "b", "c")
	h.apply(p)
	h.transact(p.Database, object{"action": "updateAttrViewColNumberFormat", "id": p.Columns[1].ID, "format": "percent", "type": "number"})
	h.expect(h.table(p.Database).Columns[1].Format, database.Percent)
	entry := h.apply(changing(h.table(p.Database), nil, "=", "=|14.5 ％|1,234.50", "=|80|2.5e3"))
	h.expect(h.rows(p.Database), []string{"a|7%|", "b|14.5%|1234.5", "c|80%|2500"})
	h.expect(h.API(h, "av/renderAttributeView", "id", p.Database.ID).Get("view.rows.#.cells.1.value.number.formattedContent"), `["7%","14.5%","80%"]`)
	for _, row := range []string{"=|0.8", "=|%", "=|=|80%", "=|=|110101199003071234", "=|=|110101199003071230", "=|=|0.12345678901234567891", "=|=|NaN"} {
		_, err := h.try(changing(h.table(p.Database), nil, row))
		h.fails("database.bad-cell", err)
	}
	h.check(h.undo(entry))
	h.expect(h.rows(p.Database), []string{"a|7%|", "b||", "c||"})
}
