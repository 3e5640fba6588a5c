package toolbox_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func testSQL(h host) {
	note := h.note("Rows", strings.Repeat("row\n\n", 100))
	rows := func(sql string) outcome { return h.do("sql_query", `{"sql":%q}`, sql) }
	paragraphs := fmt.Sprintf("FROM blocks WHERE root_id = '%s' AND type = 'p'", note)
	h.equal(rows("SELECT id "+paragraphs).data.Get("#"), 100)
	h.equal(rows("select id "+paragraphs+" limit 3; -- three").data.Get("#"), 3)
	h.equal(rows("SELECT id "+paragraphs+" AND content = 'delete; update'").data, "[]")
	h.equal(rows("SELECT replace(content, 'r', 'c') AS word "+paragraphs+" LIMIT 1").data, `[{"word":"cow"}]`)
	h.equal(rows("SELECT 1 AS n UNION SELECT 2 ORDER BY n DESC").data, `[{"n":2},{"n":1}]`)
	many := rows("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1500) SELECT i FROM n")
	h.equal([]any{many.data.Get("#"), many.Warnings[0].Code}, []any{1000, "siyuan.more-rows"})

	for code, sql := range map[string]string{
		"refused": "SELECT nothing FROM nowhere", "sql-several": "SELECT 1; DELETE FROM blocks", "sql-kind": "DROP TABLE blocks",
	} {
		h.fails(code, "sql_query", `{"sql":%q}`, sql)
	}
	h.fails("refused", "sql_query", `{"sql":"DELETE FROM nowhere"}`)

	rows("UPDATE blocks SET memo = 'marked' WHERE root_id = '" + note + "'")
	h.equal(rows("SELECT count(*) AS n "+paragraphs+" AND memo = 'marked'").data.Get("0.n"), 100)
	rows("WITH old AS (SELECT id " + paragraphs + ") DELETE FROM blocks WHERE id IN old")
	h.equal(rows("SELECT id "+paragraphs).data, "[]")
	h.equal(strings.Count(h.Text(h, note), "row"), 100)
}

func testSearch(h host) {
	payments := h.note("项目/支付模块 & <退款>", "幂等性设计 100% 'done'")
	h.note("Needles", strings.Repeat("needle\n\n", 120))
	search := func(params string) outcome { return h.do("fulltext_search", "{%s}", params) }
	h.equal(search(`"keyword":"支付模块"`).data.Get("0.[rootID,title,hPath]").Value(), []string{payments, "支付模块 & <退款>", "/项目/支付模块 & <退款>"})
	h.equal(search(`"keyword":"幂等"`).data.Get("0.[rootID,title,markdown]").Value(), []string{payments, "支付模块 & <退款>", "幂等性设计 100% 'done'"})
	h.equal(search(`"keyword":"幂等 done"`).data.Get("0.[rootID,title]").Value(), []string{payments, "支付模块 & <退款>"})
	h.equal(search(`"keyword":"'done'"`).data.Get("0.rootID"), payments)
	for _, absent := range []string{`absent`, `a\"b' OR 1=1 --`, `%%`} {
		h.equal(search(`"keyword":"`+absent+`"`).data, "[]")
	}
	h.equal(search(`"keyword":"needle"`).data.Get("#"), 20)
	capped := search(`"keyword":"needle","limit":500`)
	h.equal([]any{capped.data.Get("#"), capped.Warnings[0].Code}, []any{100, "siyuan.more-hits"})
	h.fails("bad-parameter", "fulltext_search", `{"keyword":" "}`)

	h.do("append_block", `{"dataType":"markdown","data":"justwritten","parentID":%q}`, payments)
	h.equal(search(`"keyword":"justwritten"`).data.Get("0.rootID"), payments)
}

func testSystem(h host) {
	h.equal(h.do("get_version", `{}`).Text, h.API(h, "system/version").Str)
	h.fails("unknown-parameter", "get_version", `{"verbose":true}`)
	h.equal(h.do("push_msg", `{"msg":"hello","timeout":1000}`).data.Get("id").Exists(), true)
	h.fails("bad-parameter", "push_msg", `{"msg":"hello","timeout":600001}`)
}

func testFiles(h host) {
	root := filepath.Join(h.Workspace, "data", "folder")
	if err := errors.Join(os.MkdirAll(filepath.Join(root, "sub"), 0o755),
		os.WriteFile(filepath.Join(root, "sub", "a.json"), []byte(`{"code":404}`), 0o644),
		os.Symlink("sub", filepath.Join(root, "link"))); err != nil {
		h.Fatal(err)
	}
	folder := h.FS(h.Context(), "/data/folder")
	content, err := fs.ReadFile(folder, "sub/a.json")
	h.equal([]any{string(content), err}, []any{`{"code":404}`, nil})
	entries, err := fs.ReadDir(folder, ".")
	h.equal([]any{entries[0].Type()&fs.ModeSymlink != 0, entries[1].Type(), err}, []any{true, fs.ModeDir, nil})
	_, err = fs.ReadFile(folder, "missing")
	h.equal(errors.Is(err, fs.ErrNotExist), true)
	_, err = fs.ReadFile(folder, "../../conf/conf.json")
	h.equal(errors.Is(err, fs.ErrInvalid), true)
}
