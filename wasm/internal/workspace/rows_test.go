package workspace_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/workspace"
)

// mixed changes a cell, fills and clears others, and adds a row, an option and a column.
func (h *host) mixed(table database.Table) database.Proposal {
	return h.adding(changing(table, h.columns("Due:date"), "=|Done|first|2026-12-07", "b2|Blocked|"), "c|To do||2026-12-08")
}

var mixedRows = []string{"a|Done|first|2026-12-07", "b2|Blocked||", "c|To do||2026-12-08"}

func testExactUndo(h *host) {
	table := h.tasks("Exact", "a|To do", "b||second")
	meeting := h.Create(h, "/Meeting", "notes")
	before, text := h.stored(table.Place), h.State(h, meeting)
	p := h.mixed(table)
	addition := workspace.Addition{Change: workspace.Change{Note: meeting, Rows: &p}, ID: h.id(), Markdown: "minutes"}
	entry, err := h.w.Add(h.Context(), addition)
	h.check(err)
	h.expect(entry.Summary.En, "Write rows of the database “Exact”: 1 new, 2 changed")
	h.expect(h.rows(table.Place), mixedRows)
	h.expect(h.Text(h, meeting), "notes\n\nminutes")
	again, err := h.w.Add(h.Context(), addition)
	h.expect([]any{again, err}, "[<nil> <nil>]")
	for range 2 {
		h.check(h.undo(entry))
		h.expect(h.stored(table.Place), before)
		h.expect(h.State(h, meeting), text)
	}

	// A new database goes with its block, and can be made again.
	p = h.creating("Passing", h.columns("Task:title"), "a", "b")
	text = h.State(h, p.Database.Note)
	for _, rows := range []string{"[a b]", "[b]"} {
		entry, err = h.w.Add(h.Context(), workspace.Addition{Change: workspace.Change{Note: p.Database.Note, Rows: &p}})
		h.check(err)
		h.expect(h.rows(p.Database), rows)
		h.check(h.undo(entry))
		h.check(h.undo(entry))
		h.expect(h.State(h, p.Database.Note), text)
		h.expect(h.stored(p.Database), "null")
		p.Rows[0].Skip = true
	}
}

func numbered(count int, format string) []string {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(format, i)
	}
	return rows
}

func testManyCells(h *host) {
	p := h.creating("Many", h.columns("Task:title", "Status:select", "Gone:select", "Old:text", "Due:date", "New:text", "Kind:select"),
		numbered(30, "task %d|To do|x|old|2026-12-07")...)
	h.apply(p)
	before, rows := h.stored(p.Database), numbered(30, "job %[1]d|Done||text %[1]d|2026-12-08|note %[1]d|plain")
	entry := h.apply(changing(h.table(p.Database), nil, rows...))
	h.expect(h.rows(p.Database), rows)
	h.expect(strings.Count(h.stored(p.Database), `"type":"text"`), 2+2*30)
	h.check(h.undo(entry))
	// Many options are written as new values.
	h.expect(optionValues.ReplaceAllString(h.stored(p.Database), "$1"), optionValues.ReplaceAllString(before, "$1"))
}

var optionValues = regexp.MustCompile(`"createdAt":\d+,"id":"[^"]+",("isDetached":true,"keyID":"[^"]+","mSelect")`)

// TestHostEditsDuringASave is not replayed, since its calls come in any order.
func TestHostEditsDuringASave(t *testing.T) {
	h := newHost(t, siyuantest.Start(t), 0)
	table := h.tasks("Busy", numbered(300, "%d|To do|x")...)
	var typing sync.WaitGroup
	typed := 0
	// The user types in the middle of each call that saves more than once.
	h.w = &workspace.Workspace{Client: &siyuan.Client{BaseURL: h.BaseURL, Token: h.Token, Transport: watching(func(request string) {
		typing.Wait()
		if strings.Count(request, `"rowID"`)+strings.Count(request, `"itemID"`)-strings.Count(request, `"mSelect":[{"content":""`) > 1 {
			row := table.Rows[typed].ID
			typed++
			typing.Go(func() {
				time.Sleep(20 * time.Millisecond)
				h.transact(table.Place, object{"action": "updateAttrViewCell", "keyID": table.Columns[2].ID, "rowID": row, "data": object{"text": object{"content": "mine"}}})
			})
		}
	})}}
	h.apply(changing(table, nil, numbered(200, "job %d|Done")...))
	h.apply(changing(h.table(table.Place), nil, slices.Repeat([]string{"=|To do"}, 25)...))
	rows := strings.Join(h.rows(table.Place), "\n")
	h.expect([]int{strings.Count(rows, "job"), strings.Count(rows, "Done"), strings.Count(rows, "mine")}, []int{200, 175, max(typed, 1)})
}

// TestHostEditsWhileAMeetingIsSaved is not replayed either.
func TestHostEditsWhileAMeetingIsSaved(t *testing.T) {
	h := newHost(t, siyuantest.Start(t), 0)
	table := h.tasks("Shared", numbered(300, "%d|To do|x")...)
	saving, stop := context.WithCancel(t.Context())
	var typing sync.WaitGroup
	typed := 0
	typing.Go(func() {
		for ; saving.Err() == nil && typed < 200; typed++ {
			h.transact(table.Place, object{"action": "updateAttrViewCell", "keyID": table.Columns[2].ID, "rowID": table.Rows[100+typed].ID, "data": object{"text": object{"content": "mine"}}})
		}
	})
	for range 3 {
		h.apply(h.adding(changing(table, nil), numbered(10, "added %d|To do|y")...))
	}
	h.apply(changing(table, nil, slices.Repeat([]string{"=|Done"}, 40)...))
	stop()
	typing.Wait()
	rows := strings.Join(h.rows(table.Place), "\n")
	h.expect([]int{strings.Count(rows, "added"), strings.Count(rows, "Done"), strings.Count(rows, "mine")}, []int{30, 40, max(typed, 1)})
}

type watching func(request string)

func (see watching) RoundTrip(r *http.Request) (*http.Response, error) {
	see(requestOf(r))
	return http.DefaultTransport.RoundTrip(r)
}

func requestOf(r *http.Request) string {
	copied, _ := r.GetBody()
	body, _ := io.ReadAll(copied)
	return r.URL.Path + string(body)
}

func (h *host) lock(noteID, locked string) {
	h.API(h, "attr/setBlockAttrs", "id", noteID, "attrs", object{"custom-sy-readonly": locked})
}

func testRefusals(h *host) {
	table := h.tasks("Guarded", "a|To do", "b||second")
	meeting := h.Create(h, "/Locked meeting", "notes")
	p := h.mixed(table)
	refuses := func(code string, change workspace.Change, markdown string) {
		h.Helper()
		before, text := h.stored(table.Place), h.State(h, change.Note)
		_, err := h.w.Add(h.Context(), workspace.Addition{Change: change, Markdown: markdown})
		h.fails(code, err)
		h.expect(h.stored(table.Place)+h.State(h, change.Note), before+text)
	}
	change := workspace.Change{Note: meeting, Rows: &p}
	h.lock(table.Note, "true")
	refuses("siyuan.read-only", change, "minutes")
	h.lock(table.Note, "")
	h.lock(meeting, "true")
	refuses("siyuan.read-only", change, "minutes")
	entry, err := h.w.Apply(h.Context(), change)
	h.check(err)
	h.check(h.undo(entry))
	h.lock(meeting, "")

	for _, name := range []string{"Guarded", "<img src=x>"} {
		other := h.adding(database.Proposal{Database: database.Place{ID: h.id(), Block: h.id(), Name: name}, New: true, Columns: h.columns("T:title")}, "a")
		refuses(map[bool]string{true: "database.exists", false: "database.markup-name"}[name == table.Name], workspace.Change{Note: meeting, Rows: &other}, "")
		h.expect(h.stored(other.Database), "null")
	}
	p.Rows[2].ID = "row"
	refuses("database.bad-id", change, "")
	p.Rows[2].ID = h.id()

	before := h.stored(table.Place)
	_, err = h.w.Apply(h.Context(), workspace.Change{Note: meeting, Rows: &p, Edits: []note.Edit{{From: note.Anchor(h.id()), To: `<div data-node-id="` + h.id() + `"></div>`}}})
	h.fails("note.deleted", err)
	h.expect(h.stored(table.Place), before)

	h.set(table, 1, 2, object{"text": object{"content": "mine"}})
	refuses("database.row-changed", change, "minutes")
	h.API(h, "av/removeAttributeViewKey", "avID", table.ID, "keyID", table.Columns[1].ID)
	refuses("database.column-gone", change, "minutes")
	h.Delete(h, table.Block)
	refuses("database.gone", change, "minutes")
}

// swallowing answers some calls as a success without making them, as the kernel does with many failures.
type swallowing struct{ sign string }

func (s swallowing) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(requestOf(r), s.sign) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"code":0}`))}, nil
	}
	return http.DefaultTransport.RoundTrip(r)
}

func testFailures(h *host) {
	table := h.tasks("Failing", "a|To do", "b||second")
	before := h.stored(table.Place)
	for _, sign := range []string{"insertAttrViewBlock", `"action":"insert"`} {
		h.Transport = swallowing{sign}
		for _, p := range []database.Proposal{h.mixed(table), h.creating("Never", h.columns("Task:title"), "a")} {
			text := h.State(h, p.Database.Note)
			entry, err := h.w.Add(h.Context(), workspace.Addition{Change: workspace.Change{Note: p.Database.Note, Rows: &p}, Markdown: "minutes"})
			h.fails("siyuan.no-effect", err)
			h.expect(entry, "<nil>")
			h.expect(h.stored(p.Database), map[bool]string{true: "null", false: before}[p.New])
			h.expect(h.State(h, p.Database.Note), text)
		}
	}
}

func testLaterEdits(h *host) {
	table := h.tasks("Edited", "a|To do", "b||second", "z")
	entry := h.apply(h.mixed(table))
	table = h.table(table.Place)
	text := func(content string) object { return object{"text": object{"content": content}} }
	due := func(isSet bool) object { return object{"date": object{"content": 1, "isNotEmpty": isSet}} }
	for _, edit := range []struct {
		row, column int
		made, back  object
	}{{0, 2, text("mine"), text("first")}, {3, 2, text("mine"), text("")}, {2, 3, due(true), due(false)}} {
		h.set(table, edit.row, edit.column, edit.made)
		before := h.stored(table.Place)
		if err := h.undo(entry); !strings.Contains(fmt.Sprint(err), "changed since") {
			h.Errorf("%v: undo gave %v", edit, err)
		}
		h.expect(h.stored(table.Place), before)
		h.set(table, edit.row, edit.column, edit.back)
	}
	// An edit of another cell stays, with the option that it took.
	h.set(table, 2, 1, object{"mSelect": []object{{"content": "Blocked"}}})
	h.check(h.undo(entry))
	h.expect(h.rows(table.Place), []string{"a|To do|", "b||second", "z|Blocked|"})

	p := h.creating("Grown", h.columns("Task:title"), "a")
	first := h.apply(p)
	second := h.apply(h.adding(changing(h.table(p.Database), nil), "b"))
	h.fails("tools.not-undone", h.undo(first))
	h.expect(h.rows(p.Database), "[a b]")
	h.check(h.undo(second))
	h.check(h.undo(first))
	h.expect(h.found("Grown"), "[]")
}

func testBoundTitles(h *host) {
	table, bound := h.tasks("Bound", "a"), h.Create(h, "/Report", "text")
	h.API(h, "av/addAttributeViewBlocks", "avID", table.ID, "blockID", table.Block, "srcs", []object{{"id": bound, "itemID": h.id(), "isDetached": false}})
	table = h.table(table.Place)
	h.expect([]string{table.Rows[0].Bound, table.Rows[1].Bound}, []string{bound, ""})
	before := h.State(h, bound)
	entry := h.apply(changing(table, nil, "Renamed|Done"))
	h.expect(h.rows(table.Place), []string{"Renamed|Done|", "a||"})
	h.expect(h.table(table.Place).Rows[0].Bound, bound)
	_, err := h.try(changing(h.table(table.Place), nil, ""))
	h.fails("database.bound-title", err)
	h.lock(bound, "true")
	h.fails("tools.not-undone", h.undo(entry))
	h.expect(h.rows(table.Place), []string{"Renamed|Done|", "a||"})
	h.lock(bound, "")
	h.check(h.undo(entry))
	h.expect(h.rows(table.Place), []string{"Report||", "a||"})
	h.expect(h.State(h, bound), before)

	h.apply(h.adding(changing(table, nil), numbered(30, "%d")...))
	rows := h.rows(table.Place)
	entry = h.apply(changing(h.table(table.Place), nil, numbered(32, "job %d")...))
	h.expect(h.rows(table.Place), numbered(32, "job %d||"))
	h.expect(h.API(h, "attr/getBlockAttrs", "id", bound).Get("custom-sy-av-s-text-"+table.ID), "job 0")
	h.check(h.undo(entry))
	h.expect(h.rows(table.Place), rows)
	h.expect(h.State(h, bound), before)
}

func testRelations(h *host) {
	people, tasks := h.tasks("Related", "Ann"), h.tasks("Relating", "a")
	for _, from := range []database.Table{tasks, people} {
		column := h.id()
		h.transact(from.Place, object{"action": "addAttrViewCol", "id": column, "name": "Who", "type": "relation", "previousID": from.Columns[2].ID},
			object{"action": "updateAttrViewColRelation", "id": people.ID, "keyID": column, "format": "Who"})
		relate := func(row string) {
			h.transact(from.Place, object{"action": "updateAttrViewCell", "keyID": column, "rowID": from.Rows[0].ID, "data": object{"relation": object{"blockIDs": []string{row}}}})
		}
		p := h.adding(changing(people, nil), "Bo")
		entry := h.apply(p)
		relate(p.Rows[0].ID)
		if err := h.undo(entry); !strings.Contains(fmt.Sprint(err), "“Bo” has since been chosen in a relation of “"+from.Name) {
			h.Errorf("undo gave %v", err)
		}
		h.expect(h.table(from.Place).Rows[0].Cells[column], "Bo")
		relate(people.Rows[0].ID)
		h.check(h.undo(entry))
		h.expect(len(h.table(people.Place).Rows), 1)
	}
}

// post does what an editor does with a prepared change.
func (h *host) post(noteID string, p database.Proposal) workspace.Prepared {
	h.Helper()
	prepared, err := h.w.Prepare(h.Context(), workspace.Change{Note: noteID, Rows: &p}, "")
	h.check(err)
	h.API(h, "transactions", "reqId", 1, "transactions", []object{{"doOperations": prepared.Do, "undoOperations": prepared.Undo}})
	return prepared
}

// press has the kernel replay a step, and does what the plugin does on hearing of that.
func (h *host) press(key, noteID string) (err error) {
	h.Helper()
	asked := h.API(h, "transactions/"+key, "rootID", noteID).Get(`doOperations.#(action=="setAttrs").context`)
	if key == "undo" {
		var entry workspace.JournalEntry
		h.check(json.Unmarshal([]byte(asked.Get("copilotUndo").String()), &entry))
		return h.undo(&entry)
	}
	var change workspace.Change
	h.check(json.Unmarshal([]byte(asked.Get("copilotApply").String()), &change))
	_, err = h.w.Apply(h.Context(), change)
	return err
}

func testEditor(h *host) {
	table := h.tasks("Typed", "a|To do", "b||second")
	meeting, before := h.Create(h, "/Open meeting", "notes"), h.stored(table.Place)
	p := h.mixed(table)
	p.Time = 1 // It is part of what is recorded.
	prepared := h.post(meeting, p)
	for range 2 {
		h.expect(h.rows(table.Place), mixedRows)
		h.check(h.press("undo", meeting))
		h.expect(h.stored(table.Place), before)
		h.check(h.undo(prepared.Entry))
		h.check(h.press("redo", meeting))
	}
	h.check(h.undo(prepared.Entry))
	h.expect(h.stored(table.Place), before)

	h.check(h.press("undo", meeting))
	h.set(table, 0, 2, object{"text": object{"content": "mine"}})
	h.fails("database.row-changed", h.press("redo", meeting))
	h.fails("tools.not-undone", h.press("undo", meeting))
	h.expect(h.rows(table.Place), []string{"a|To do|mine", "b||second"})
}

// BenchmarkHostRows reports the milliseconds of each job on a table with six columns.
func BenchmarkHostRows(b *testing.B) {
	h := newHost(b, siyuantest.Start(b), 0)
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			h.TB = b
			spent := map[string]time.Duration{}
			timed := func(job string, work func()) {
				began := time.Now()
				work()
				spent[job] += time.Since(began)
			}
			for b.Loop() {
				p := h.creating("Tasks "+h.id(), h.columns("Task:title", "Owner:text", "Due:date", "Status:select", "Source:links", "Summary:text"), "first")
				h.apply(p)
				adding := h.adding(changing(h.table(p.Database), nil), numbered(count, "task %d|Ann|2026-12-07|To do|siyuan://blocks/20230101000000-aaaaaaa Meeting")...)
				var added, filled, changed *workspace.JournalEntry
				var table database.Table
				timed("add", func() { added = h.apply(adding) })
				timed("rerun", func() { table = h.table(p.Database); h.expect(h.apply(adding), "<nil>") })
				filling := changing(table, nil, numbered(count, "=|=|=|=|=|summary %d")...)
				timed("fill", func() { filled = h.apply(filling) })
				timed("undo-fill", func() { h.check(h.undo(filled)) })
				timed("overwrite", func() { changed = h.apply(changing(table, nil, numbered(count, "=|owner %d")...)) })
				timed("undo-overwrite", func() { h.check(h.undo(changed)) })
				timed("overwrite-options", func() { changed = h.apply(changing(table, nil, slices.Repeat([]string{"=|=|=|Done"}, count)...)) })
				h.check(h.undo(changed))
				timed("overwrite-titles", func() { changed = h.apply(changing(table, nil, numbered(count, "job %d")...)) })
				h.check(h.undo(changed))
				h.post(table.Note, filling)
				timed("ctrl-z-fill", func() { h.check(h.press("undo", table.Note)) })
				timed("ctrl-y-fill", func() { h.check(h.press("redo", table.Note)) })
				h.check(h.press("undo", table.Note))
				timed("undo-add", func() { h.check(h.undo(added)) })
				timed("editor-add", func() { h.post(table.Note, adding) })
				timed("ctrl-z-add", func() { h.check(h.press("undo", table.Note)) })
				h.expect(len(h.table(p.Database).Rows), 1)
			}
			for job, total := range spent {
				b.ReportMetric(float64(total.Milliseconds())/float64(b.N), "ms/"+job)
			}
		})
	}
}
