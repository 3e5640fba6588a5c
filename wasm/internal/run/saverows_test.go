package run_test

import (
	"context"
	"strings"
	"testing"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

func rowsOf(p *database.Proposal) string {
	var lines []string
	for _, row := range p.Rows {
		cells := []string{string(row.Status)}
		for _, column := range p.Columns {
			cells = append(cells, column.Name+"="+row.Cells[column.ID].Now)
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, "\n")
}

func withTable(b *bench, table database.Table) {
	b.Places.Bundled, b.Tools.Notes = skills.Bundled, workspace.Memory{{ID: noteID, Tables: []database.Table{table}}}
}

var ownTasks = database.Table{
	Place:   database.Place{ID: "db", Name: "团队任务"},
	Columns: []database.Column{{ID: "t", Name: "事项", Kind: database.Title}, {ID: "d", Name: "哪天", Kind: database.Date}},
	Rows:    []database.Row{{ID: "r", Cells: map[string]string{"t": "整理报价单"}}},
}

func TestAListNeedsOnlyItsColumnsToBecomeRows(t *testing.T) {
	b := newBench(t, map[string]string{"spend": `---
save:
  rows:
    to: Spending
    from: costs
    columns: {amount: number, what: title, paid: date, kinds: multi-select, claimed: checkbox}
---
<!-- prompt -->{{ selection }}<!-- endprompt -->
<!-- output -->{"type": "json", "schema": {"costs": {"type": "array"}}}<!-- endoutput -->`},
		modeltest.Text(`{"costs": [{"what": "Taxi", "amount": 12000000.5, "paid": "yesterday", "kinds": ["travel", "client"], "claimed": true}, {"amount": 1}]}`))
	result := b.succeed(on("spend", "A taxi yesterday."))
	equal(t, rowsOf(result.Rows), "new what=Taxi amount=12000000.5 paid=2024-06-09 kinds=travel\nclient claimed=true")
	equal(t, result.Markdown, "")
	b.noticed("database.untitled")
}

func TestTodosGoToTheUsersOwnTable(t *testing.T) {
	b := newBench(t, nil, modeltest.Text(`{"todos": [{"action": "整理报价单", "owner": "", "deadline": "周五", "source": 1}]}`))
	withTable(b, ownTasks)
	request := on("todo-extractor", "报价单推迟到周五。")
	request.Args = "--to 团队任务"
	b.fail(request, "database.unanswered")
	equal(t, b.calls(), 0)

	b.Tools.AskUser = func(_ context.Context, question tool.Question) (string, error) { return question.Options[0], nil }
	result := b.succeed(request)
	equal(t, rowsOf(result.Rows), "changed 事项=整理报价单 哪天=2024-06-14 来源=")
	equal(t, result.Markdown, "")
	contains(t, b.server.Requests()[0].JSON.Get("messages.0.content").String(), "- 整理报价单")
	b.noticed("database.fields-left-out")
	b.noticed("run.open-rows")

	request.Args = "--to 团对任务"
	equal(t, b.succeed(request).Rows.New, true)
	b.noticed("run.database-misspelt")
	request.Args = "--to 20240101120000-0000000"
	b.fail(request, "run.no-such-database")
}

func TestAWorkflowOffersTheRowsOfItsStep(t *testing.T) {
	step := "  - {id: %, skill: todo-extractor, with: {to: 新表}}\n"
	b := newBench(t, map[string]string{
		"once":  "---\nsteps:\n" + strings.Replace(step, "%", "a", 1) + "---\n",
		"twice": "---\nsteps:\n" + strings.Replace(step, "%", "a", 1) + strings.Replace(step, "%", "b", 1) + "---\n",
	}, modeltest.Text(`{"todos": [{"action": "整理报价单", "owner": "方圆", "deadline": ""}]}`))
	withTable(b, ownTasks)
	equal(t, rowsOf(b.succeed(on("once", "方圆整理报价单。")).Rows), "new 任务=整理报价单 负责人=方圆 截止日期= 优先级=中 状态=待办 来源=")
	equal(t, b.events[0].Start.Database, "新表")
	b.fail(on("twice", "方圆整理报价单。"), "run.two-proposals")
}

func TestMistakesInSaveAreNamed(t *testing.T) {
	const body = "\n---\n<!-- prompt -->{{ selection }}<!-- endprompt -->\n<!-- output -->{\"type\": \"json\", \"schema\": {\"todos\": {\"type\": \"array\"}}}<!-- endoutput -->"
	for save, code := range map[string]string{
		"{rows: {from: todos, columns: {a: title}}}":                                      "skill.missing-key",
		"{rows: {to: x, from: todo, columns: {a: title}}}":                                "skill.no-such-list",
		"{rows: {to: x, from: todos, columns: {a: text}}}":                                "skill.one-title",
		"{rows: {to: x, from: todos, columns: {a: title, b: money}}}":                     "skill.bad-value",
		"{rows: {to: x, from: todos, columns: {a: title, b: {options: [c], closed: d}}}}": "skill.bad-value",
		"{rows: {to: x, from: todos, columns: {a: title}}, fill: {}}":                     "skill.rows-and-fill",
	} {
		newBench(t, map[string]string{"s": "---\nsave: " + save + body}).fail(on("s", "text"), code)
	}
}
