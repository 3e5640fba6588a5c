package toolbox_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

const tasks = `{"parentID":%q,"name":%q,"rows":[{"任务":"写文档","状态":"待办"}],"columns":[{"name":"任务"},
	{"name":"状态","type":"select","options":["待办","完成"]},{"name":"截止","type":"date"},{"name":"工时","type":"number"}]}`

func testDatabases(h host) {
	note := h.note("项目", "开头")
	before := h.State(h, note)
	created := h.do("create_database", tasks, note, "团队任务")
	cells := func(where string) string {
		return h.do("get_database", `{"database":"团队任务","where":%s}`, where).data.Get("rows.#.cells").Raw
	}
	h.equal(h.do("list_databases", `{"name":"团队"}`).data.Get("#.[name,note]").Value(), [][]string{{"团队任务", note}})
	added := h.do("add_database_rows", `{"database":"团队任务","rows":[{"任务":"压测 <b>","截止":"2026/12/7","工时":1.5},{"任务":"上线","状态":"完成"}]}`)
	h.equal(cells(`{"状态":""}`), `[{"任务":"压测 ＜b>","工时":"1.5","截止":"2026-12-07"}]`)
	whole, id := cells(`{}`), added.data.Get("added.0").Str

	const update = `{"database":"团队任务","rows":[{"id":%q,"cells":%s}],"addOptions":%t}`
	h.fails("tools.bad-row", "update_database_rows", update, id, `{"工时":2,"状态":"暂停"}`, false)
	h.fails("tools.bad-row", "update_database_rows", update, unknownID, `{"工时":2}`, false)
	h.fails("tools.bad-row", "add_database_rows", `{"database":"团队任务","rows":[{"任务":"好的"},{"任务":"坏的","截止":"下周"}]}`)
	h.fails("database.exists", "create_database", tasks, note, "团队任务")
	h.fails("tools.bad-column", "create_database", `{"parentID":%q,"name":"x","columns":[{"name":"a"},{"name":"a"}],"rows":[{"a":"b"}]}`, note)
	h.fails("database.not-found", "get_database", `{"database":"团队任物"}`)
	h.fails("unknown-parameter", "list_databases", `{"query":"团队"}`)
	h.equal(cells(`{}`), whole)

	updated := h.do("update_database_rows", update, id, `{"工时":null,"状态":"暂停"}`, true)
	h.equal(cells(`{"任务":"压测"}`), `[{"任务":"压测 ＜b>","截止":"2026-12-07","状态":"暂停"}]`)
	h.undo(updated)
	h.equal(cells(`{}`), whole)
	h.undo(added)
	h.undo(created)
	h.equal(h.State(h, note), before)
}

func testRowQuestionsAndRetries(b *bench, k *siyuantest.Kernel) {
	const list = "tools: [create_database, add_database_rows, update_database_rows, get_database]"
	tools := b.bind(list)
	b.answers = []tool.Decision{tool.AllowOnce, tool.AllowOnce}
	b.works(tools, "create_database", fmt.Sprintf(tasks, k.Create(b, "/周会", "开头"), "周会任务"))
	added := b.works(tools, "add_database_rows", `{"database":"周会任务","rows":[{"任务":"完成支付模块压测","工时":2},{"任务":"上线"}]}`)
	b.equal(b.asked[1].Review, []tool.Difference{{After: "任务: 完成支付模块压测\n工时: 2"}, {After: "任务: 上线"}})
	id := gjson.GetBytes(added.Data, "added.0").Str
	b.fails(tools, "update_database_rows", `{"database":"周会任务","rows":[{"id":"`+id+`","cells":{"工时":3}}]}`, "tools.denied")
	b.equal([]string{b.asked[2].Before, b.asked[2].After}, "[任务: 完成支付模块压测\n工时: 2 任务: 完成支付模块压测\n工时: 3]")
	b.holds(b.fails(tools, "add_database_rows", `{"database":"周会任务","rows":[{"任务":"a","状况":"待办"},{"状态":"做完"}]}`, "tools.bad-row").Result,
		"Did you mean 状态?\nNothing was written. Row 2: “做完” is not an option of the column “状态”, which has: 待办, 完成.")

	b.Earlier, b.answers = b.journal, []tool.Decision{tool.AllowOnce}
	retry := b.start("s")
	b.works(retry, "add_database_rows", `{"database":"周会任务","rows":[{"任务":"上线"}]}`)
	b.equal(len(b.asked), 3)
	b.works(retry, "add_database_rows", `{"database":"周会任务","rows":[{"任务":"复盘"},{"任务":"支付模块压测"}]}`)
	b.equal(gjson.GetBytes(b.works(retry, "get_database", `{"database":"周会任务"}`).Data, "rows.#.cells.任务").Value(), "[写文档 完成支付模块压测 上线 复盘]")
}

func TestALongDatabaseIsReadInPagesThatAreNeverCut(t *testing.T) {
	table := database.Table{Place: database.Place{ID: "db", Name: "Long"}, Columns: []database.Column{
		{ID: "t", Name: "Title", Kind: database.Title}, {ID: "k", Name: "Tags", Kind: database.MultiSelect, Options: []string{"odd", "any"}},
	}}
	for i := range 1000 {
		cells := map[string]string{"t": strings.Repeat("word ", 40), "k": []string{"any", "odd\nany"}[i%2]}
		table.Rows = append(table.Rows, database.Row{ID: fmt.Sprint(i), Cells: cells})
	}
	b := newBench(t)
	b.Notes = workspace.Memory{{ID: "n", Tables: []database.Table{table}}}
	tools := b.bind("tools: [get_database]")
	b.holds(b.works(tools, "get_database", `{"database":"long"}`).Result, "950 more rows are left out. For those, call again with offset 50.")
	var ids []gjson.Result
	for offset := "0"; offset != ""; {
		page := b.works(tools, "get_database", `{"database":"Long","limit":1000,"where":{"tags":"ODD"},"offset":`+offset+`}`)
		b.equal(page.Withheld, "")
		ids, offset = append(ids, gjson.GetBytes(page.Data, "rows.#.id").Array()...), gjson.GetBytes(page.Data, "nextOffset").Raw
	}
	b.equal([]any{len(ids), ids[0], ids[499]}, "[500 1 999]")
	b.fails(tools, "get_database", `{"database":"Long","where":{"Tags":"even"}}`, "database.no-option")
}
