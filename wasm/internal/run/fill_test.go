package run_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

// books is a database with the column Out, and a row for each title.
func books(out database.Column, titles ...string) database.Table {
	out.ID, out.Name = "out", "Out"
	table := database.Table{Place: database.Place{ID: "db", Name: "Books"}, Columns: []database.Column{
		{ID: "title", Name: "Title", Kind: database.Title}, out, {ID: "made", Name: "Made", Kind: database.Computed},
	}}
	for i, title := range titles {
		table.Rows = append(table.Rows, database.Row{ID: fmt.Sprint(i), Cells: map[string]string{"title": title, "made": "2024-01-01"}})
	}
	return table
}

var textColumn = database.Column{Kind: database.Text}

func (b *bench) withTable(table database.Table, bound string) *bench {
	b.Tools.Notes = workspace.Memory{{ID: noteID, Title: "Note", Content: bound, Tables: []database.Table{table}}}
	return b
}

func fillOut(args string) run.Request {
	return run.Request{Skill: "fill", Args: "--column Out " + args}
}

// outcomes has each row's value, or else why it has none.
func outcomes(proposal *database.Proposal) string {
	var all []string
	for _, row := range proposal.Rows {
		if row.Status == database.Changed {
			all = append(all, row.Cells["out"].Now)
		} else if len(row.Remarks) > 0 {
			all = append(all, "("+row.Remarks[0].En+")")
		}
	}
	return strings.Join(all, " | ")
}

func TestAFilledValueHasItsColumnsType(t *testing.T) {
	kinds, tags := []string{"Novel", "Unknown"}, []string{"A, B", "C"}
	const notTold = "(The row does not tell.)"
	for _, c := range []struct {
		kind        database.Kind
		options     []string
		reply, want string
		calls       int
	}{
		{database.Text, nil, `{"value": "好"}`, "好", 1},
		{database.Text, nil, "1.10", "1.10", 1},
		{database.Text, nil, "[1] is cited", "[1] is cited", 1},
		{database.Text, nil, "```json\n{\"Out\": \"a\"}\n```", "a", 1},
		{database.Text, nil, `Sure: {"why": "b", "value": "a"}.`, "a", 1},
		{database.Text, nil, `{"value": null}`, notTold, 1},
		{database.Text, nil, `{"value": "N/A"}`, notTold, 1},
		{database.Text, nil, `{"value": "cut`, `(The answer is not one value: {"value": "cut)`, 2},
		{database.Text, nil, `{"value": 12345678901234567891}`, `(The answer is not one value: {"value": 12345678901234567891})`, 2},
		{database.Number, nil, `{"value": "1,200"}`, "1200", 1},
		{database.Number, nil, `{"value": 0}`, "0", 1},
		{database.Number, nil, `about 12`, "(“about 12” does not suit the column “Out”, which takes a number.)", 2},
		{database.Date, nil, `{"value": "2026年12月7日"}`, "2026-12-07", 1},
		{database.Checkbox, nil, `{"value": true}`, "true", 1},
		{database.Checkbox, nil, `{"value": false}`, "", 1},
		{database.Select, kinds, `{"value": "unknown"}`, "Unknown", 1},
		{database.Select, kinds, `{"value": "Poem"}`, "(“Poem” is not an option of the column “Out”, which has: Novel, Unknown.)", 2},
		{database.Select, nil, `{"value": "Poem"}`, "Poem", 1},
		{database.MultiSelect, tags, `{"value": ["c", "A, B"]}`, "C\nA, B", 1},
		{database.MultiSelect, tags, `{"value": []}`, notTold, 1},
		{database.URL, nil, `{"value": "javascript:go()"}`, "(“javascript:go()” does not suit the column “Out”, which takes a web address or a siyuan:// link.)", 2},
	} {
		b := bundledBench(t, modeltest.Text(c.reply), modeltest.Text(c.reply)).withTable(books(database.Column{Kind: c.kind, Options: c.options}, "Dune"), "")
		equal(t, outcomes(b.succeed(fillOut("")).Rows), c.want)
		equal(t, b.calls(), c.calls)
	}
}

func TestAFillAsksForANumberInItsColumnsFormat(t *testing.T) {
	b := bundledBench(t, modeltest.Text(`{"value": 0.8}`), modeltest.Text(`{"value": "80%"}`), modeltest.Text("3"))
	b.withTable(books(database.Column{Kind: database.Number, Format: database.Percent}, "Dune"), "")
	equal(t, outcomes(b.succeed(fillOut("")).Rows), "80%")
	contains(t, b.lastPrompt(), `a percentage, such as "12.5%"`)
	b.withTable(books(database.Column{Kind: database.Number, Format: "CNY"}, "Dune"), "")
	equal(t, outcomes(b.succeed(fillOut("")).Rows), "3")
	contains(t, b.lastPrompt(), "a number, in CNY")
}

func TestAFillReadsTheRowAndItsNoteAndKeepsValues(t *testing.T) {
	table := books(database.Column{Kind: database.Select, Options: []string{"Novel"}, About: "the genre"}, "Dune", "Emma", "", "Lost")
	table.Rows[0].Bound, table.Rows[1].Cells["out"], table.Rows[3].Bound = noteID, "Novel", "gone"
	b := bundledBench(t, modeltest.Text("Story"), modeltest.Text("novel"), modeltest.Text("null")).withTable(table, "A desert planet.")
	equal(t, outcomes(b.succeed(fillOut("be strict")).Rows), "Novel | (The row has nothing to read.) | (Its note cannot be read: No note has the id gone.)")
	contains(t, b.lastPrompt(), "Title: Dune\nMade: 2024-01-01\n\nA desert planet.", "the genre", "Request: be strict", `one of ["Novel"]`, "“Story” is not an option")
	equal(t, strings.Contains(b.lastPrompt(), "--column"), false)
	b.noticed("fill.cells-kept")

	kept := b.succeed(fillOut("--overwrite")).Rows.Rows[1]
	equal(t, kept.Cells["out"], database.Cell{Was: "Novel", Now: "Novel"})
	equal(t, b.calls(), 4)
}

func TestAFillRefusesBeforeAnyCall(t *testing.T) {
	b := bundledBench(t).withTable(books(textColumn, "Dune"), "")
	for args, code := range map[string]string{
		"--column Oud": "database.no-column", "--column made": "database.computed-column", "": "fill.which-column", "--database Boks": "database.not-found",
	} {
		b.fail(run.Request{Skill: "fill", Args: args}, code)
	}
	contains(t, b.fail(run.Request{Skill: "fill", Args: "--column Oud"}, "database.no-column").Diagnostics.Report(), "Title, Out, Made", "Did you mean Out?")
	b.Tools.Notes = nil
	b.fail(fillOut(""), "fill.no-siyuan")
	equal(t, b.calls(), 0)
}

func TestAFillAsksForItsColumn(t *testing.T) {
	b := bundledBench(t, modeltest.Text("a")).withTable(books(textColumn, "Dune"), "")
	b.Tools.AskUser = func(_ context.Context, question tool.Question) (string, error) {
		equal(t, fmt.Sprint(question.Options), "[Out Title]")
		return "Out", nil
	}
	equal(t, outcomes(b.succeed(run.Request{Skill: "fill"}).Rows), "a")
}

func failingAt(title string) modeltest.Reply {
	return func(w http.ResponseWriter, r modeltest.Request) {
		if strings.Contains(r.Prompt(), "Title: "+title) {
			modeltest.Error(http.StatusBadRequest, "refused here")(w, r)
		} else {
			modeltest.Text("a")(w, r)
		}
	}
}

func (b *bench) filled() (rows []database.ProposedRow) {
	for _, event := range b.events {
		if event.Filled != nil {
			rows = append(rows, event.Filled.Rows...)
		}
	}
	return rows
}

func TestOneFailingRowLosesNoOtherAndSeveralStopTheFill(t *testing.T) {
	b := bundledBench(t, failingAt("bad")).withTable(books(textColumn, "good", "bad", "good"), "")
	contains(t, outcomes(b.succeed(fillOut("")).Rows), "a | (", "refused here", ") | a")

	b.withTable(books(textColumn, strings.Fields("good good good "+strings.Repeat("bad ", 30))...), "")
	contains(t, b.fail(fillOut(""), "fill.rows-failed").Diagnostics.Report(), "refused here")
	equal(t, strings.Count(outcomes(&database.Proposal{Rows: b.filled()})+" |", "a |"), 3)
	equal(t, len(b.filled()) < 15, true)

	_, failure := b.withTable(books(textColumn, "bad"), "").try(fillOut(""))
	contains(t, failure.Diagnostics.Report(), "refused here")
}

func TestARowsTextIsCutToWhatTheModelTakes(t *testing.T) {
	table := books(textColumn, "a", "b", "c", "d", "e", "f")
	for i := range table.Rows {
		table.Rows[i].Bound = noteID
	}
	for _, known := range []bool{true, false} {
		var refused atomic.Int32
		b := bundledBench(t, func(w http.ResponseWriter, r modeltest.Request) {
			if model.EstimateTokens(r.Prompt()) > 1000 {
				refused.Add(1)
				modeltest.Error(http.StatusBadRequest, "This model's maximum context length is 1000 tokens.")(w, r)
			} else {
				modeltest.Text("a")(w, r)
			}
		}).withTable(table, "开头"+strings.Repeat("很长的笔记。", 1000))
		if known {
			b.withContext(1000)
		}
		rows := b.succeed(fillOut("")).Rows
		equal(t, outcomes(rows), "a | a | a | a | a | a")
		contains(t, rows.Rows[5].Remarks[0].En, "Only the first")
		contains(t, b.lastPrompt(), "开头很长")
		b.noticed("fill.notes-cut")
		equal(t, refused.Load() == 0, known)
		equal(t, refused.Load() <= 2, true)
	}
}

func TestAThousandRowsAskOnceAndTraceOnlyTheFirst(t *testing.T) {
	b := bundledBench(t, modeltest.Text("a")).withTable(books(textColumn, strings.Fields(strings.Repeat("row ", 1000))...), "")
	b.fail(fillOut(""), "run.too-many-calls")
	equal(t, b.calls(), 0)
	b.Confirm = func(_ context.Context, asked run.Confirmation) (bool, error) {
		contains(t, asked.Question.Message, "1000 rows")
		return true, nil
	}
	equal(t, len(b.succeed(fillOut("")).Rows.Rows), 1000)
	requests, progress := 0, run.Progress{}
	for _, event := range b.events {
		if event.Request != nil {
			requests++
		} else if event.Progress != nil {
			progress = *event.Progress
		}
	}
	equal(t, fmt.Sprint(b.calls(), len(b.filled()), requests, progress), "1000 1000 20 {1000 1000}")
}

func TestAUsersSkillFillsByItsOwnOutputAndTemplate(t *testing.T) {
	b := newBench(t, map[string]string{"author": `---
save: {fill: {column: Out}}
---
<!-- prompt -->
Who wrote {{ row.Title }}, for {{ cell.column }}?
<!-- output -->
{"type": "json", "schema": {"name": {"type": "string", "grounded": true}}}
<!-- template -->
{{ "by " ~ name if name }}
`, "outer": "---\nsteps: [{id: a, skill: author}]\n---\n"}, modeltest.Text(`{"name": "Austen"}`)).withTable(books(textColumn, "Emma, Austen", "Dune"), "")
	equal(t, outcomes(b.succeed(on("author", "Austen is selected")).Rows), "by Austen | (The row does not tell.)")
	request, err := b.Render(b.ctx, on("author", ""), func(run.Event) {})
	equal(t, err, nil)
	contains(t, request.Messages[0].Content, "Who wrote Emma, Austen, for Out?\n\nTitle: Emma, Austen")
	b.fail(on("outer", "text"), "fill.nested")
}
