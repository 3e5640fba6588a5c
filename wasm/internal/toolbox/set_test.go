package toolbox_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

var notes = workspace.Memory{
	{ID: "20240101000000-current", Title: "周会", Content: "张三：完成支付模块\n李四：评审接口文档"},
	{ID: "20240101000000-mention", Title: "杂记", Content: "支付模块要重写\n支付模块很旧"},
	{ID: "20240101000000-payment", Title: "支付模块", Content: "设计"},
	{ID: "20240101000000-apidocs", Title: "接口文档", Content: "API Guide"},
}

func withNotes(t *testing.T) *bench {
	b := newBench(t)
	b.Notes, b.place.DocID = notes, notes[0].ID
	return b
}

// kernelOver is a client whose kernel is the bench's recording network.
func (b *bench) kernelOver(address string) {
	b.Kernel = &siyuan.Client{BaseURL: address, Token: "secret-token", Transport: b.web}
}

func TestOnlyDeclaredToolsAreOfferedAndCalled(t *testing.T) {
	b := withNotes(t)
	tools := b.bind("tools: [searchNotes, Bash]\nsteps:\n  - {id: a, tool: getNoteContent}")
	b.equal(len(tools.Schemas()), 1)
	b.holds(b.fails(tools, "remove_doc", `{}`, "tools.undeclared").Result, `["searchNotes"]`)
	b.fails(tools, "getNoteContent", `{}`, "tools.undeclared")
	b.holds(tools.Step(t.Context(), "a", "getNoteContent", nil).Result, "# 周会\n\n张三")
}

func TestSchemasAreShortAndValid(t *testing.T) {
	b := newBench(t)
	schemas := b.bind("hosts: [a.example]\ntools: [" + strings.Join(toolbox.Known(), ", ") + "]").Schemas()
	b.equal(len(schemas), 34+7)
	for _, schema := range schemas {
		if size := len(schema.Description) + len(schema.Parameters); size > 400 || !json.Valid(schema.Parameters) {
			t.Errorf("%s: %d bytes: %s", schema.Name, size, schema.Parameters)
		}
	}
}

func TestMistakesGoBackToTheModel(t *testing.T) {
	b := withNotes(t)
	tools := b.bind("tools: [searchNotes, fulltext_search]")
	b.fails(tools, "searchNotes", `{"keywords": ["a"`, "siyuan.bad-arguments")
	b.fails(tools, "searchNotes", `["a"]`, "siyuan.bad-arguments")
	b.fails(tools, "searchNotes", ``, "siyuan.missing-parameter")
	b.fails(tools, "searchNotes", `{"keywords":"`+strings.Repeat("a,", 21)+`"}`, "tools.too-many-keywords")
	all := b.fails(tools, "fulltext_search", `{"limit":"many","word":"a"}`, "siyuan.unknown-parameter").Result
	b.holds(all, "limit must be a whole number")
	b.holds(all, "keyword is required")
}

func TestSearchNotes(t *testing.T) {
	b := withNotes(t)
	tools := b.bind("tools: [searchNotes, fulltext_search]")
	for arguments, want := range map[string]string{
		`{"keywords":["支付模块","api guide","无"]}`: `[["支付模块","杂记"],["接口文档"],[]]`,
		`{"keyword":"支付模块、接口文档","limit":"1"}`:   `[["支付模块"],["接口文档"]]`,
		`{"query":"重写 guide"}`:                  `[[],["杂记"],["接口文档"]]`,
	} {
		b.equal(gjson.Get(b.works(tools, "searchNotes", arguments).Result, "#.notes.#.title"), want)
	}
	b.equal(gjson.Get(b.works(tools, "fulltext_search", `{"keyword":"很旧"}`).Result, "#.markdown"), `["支付模块很旧"]`)
}

func TestFailedSearchIsNotAnEmptyOne(t *testing.T) {
	b := newBench(t)
	tools := b.bind("tools: [searchNotes, getNoteContent, list_notebooks, createBlock]")
	for name, arguments := range map[string]string{
		"searchNotes": `{"keywords":["a"]}`, "getNoteContent": `{"id":"x"}`, "list_notebooks": `{}`, "createBlock": `{"markdown":"a"}`,
	} {
		b.fails(tools, name, arguments, "tools.no-siyuan")
	}
	b.kernelOver("http://kernel.test")
	for body, code := range map[string]string{
		``: "siyuan.bad-reply", `{"code":0,"data":null}`: "siyuan.no-data", `{"code":-1,"msg":"indexing"}`: "siyuan.refused",
	} {
		b.web.serve = func(*http.Request) (*http.Response, error) { return response(http.StatusOK, body), nil }
		b.fails(b.start("s"), "searchNotes", `{"keywords":["a"]}`, code)
	}
}

func TestAuthorsSchemaForABuiltin(t *testing.T) {
	b := withNotes(t)
	sectioned := func(properties string) *toolbox.Set {
		b.write("own.md", "---\nname: own\n---\n<!-- prompt -->\nGo\n<!-- tools -->\n"+
			`[{"name":"searchNotes","parameters":{"type":"object","properties":{`+properties+`}}}]`)
		return b.start("own")
	}
	tools := sectioned(`"keyword":{"type":"string","enum":["支付模块"]}`)
	b.holds(string(tools.Schemas()[0].Parameters), `"enum"`)
	b.holds(b.works(tools, "searchNotes", `{"keyword":"支付模块"}`).Result, notes[2].ID)
	b.fails(tools, "searchNotes", `{"keyword":"接口文档"}`, "tools.bad-arguments")

	tools = sectioned(`"topic":{"type":"string"}`)
	b.holds(string(tools.Schemas()[0].Parameters), `"keywords"`)
	b.equal(hasCode(b.works(tools, "searchNotes", `{"keywords":["a"]}`), "tools.schema-replaced"), true)

	b.fails(sectioned(`"keyword":{"$ref":"https://schemas.test/a.json"}`), "searchNotes", `{"keyword":"a"}`, "tools.bad-schema")
}

func TestLongResultIsCutAndMarked(t *testing.T) {
	b := newBench(t)
	b.Notes = workspace.Memory{{ID: "long", Title: "L", Content: strings.Repeat("长", 20_000)}}
	tools := b.bind("tools: [getNoteContent]")
	trace := b.works(tools, "getNoteContent", `{"id":"long"}`)
	b.equal([]any{len(trace.Result) <= 32<<10, len(trace.Result) > 31<<10, utf8.ValidString(trace.Result)}, []any{true, true, true})
	b.holds(trace.Result, "[Cut here: the whole result is 60005 bytes.]")
	b.equal(hasCode(trace, "tools.result-cut"), true)
	b.equal(len(tools.Step(t.Context(), "a", "getNoteContent", []byte(`{"id":"long"}`)).Result), 60005)
}

// Each read waits for the other, so they finish only if they run at once.
func TestReadsRunTogetherAndOthersAlone(t *testing.T) {
	b := newBench(t)
	b.kernelOver("http://kernel.test")
	var pairs [2]sync.WaitGroup
	pairs[0].Add(2)
	pairs[1].Add(2)
	round := 0
	b.web.serve = func(*http.Request) (*http.Response, error) {
		pair := &pairs[round]
		pair.Done()
		pair.Wait()
		return response(http.StatusOK, `{"code":0,"data":"3.7.3"}`), nil
	}
	b.AskUser = func(_ context.Context, question tool.Question) (string, error) {
		b.equal([]any{len(b.web.requests), question.Text, question.Options}, []any{2, "Which?", []string{"a", "b"}})
		b.equal(b.reported, "[get_version get_version]")
		round++
		return "b", nil
	}
	var results []string
	for _, trace := range b.calls(b.bind("tools: [get_version, askUser]"), "get_version", "", "get_version", "",
		"askUser", `{"question":"Which?","options":["a","b"]}`, "get_version", "", "get_version", "") {
		results = append(results, trace.Result)
	}
	b.equal(results, "[3.7.3 3.7.3 b 3.7.3 3.7.3]")
	b.equal(len(b.reported), 5)
}

func TestTimeoutFailsOnlyItsOwnCall(t *testing.T) {
	b := newBench(t)
	b.kernelOver("http://kernel.test")
	b.web.serve = func(request *http.Request) (*http.Response, error) {
		<-request.Context().Done()
		return nil, request.Context().Err()
	}
	b.declare("s", "tools: [searchNotes, delete_block, httpRequest, runSkill]\nhosts: [a.example]\ntool_timeout: 0.05")
	tools := b.open(toolbox.NewSession(b.Host), "s", false, toolbox.Extra{Schema: model.ToolSchema{Name: "runSkill"},
		Run: func(ctx context.Context, _ json.RawMessage) (string, error) {
			_, limited := ctx.Deadline()
			b.equal(limited, false)
			return "ran", nil
		}})
	b.answers = []tool.Decision{tool.AllowOnce}
	b.holds(b.fails(tools, "searchNotes", `{"keywords":["a"]}`, "tools.timeout").Result, "0.05 s")
	b.fails(tools, "delete_block", `{"id":"20240101000000-abcdefg"}`, "tools.timeout")
	b.fails(tools, "httpRequest", `{"url":"https://a.example"}`, "tools.timeout")
	b.equal(b.works(tools, "runSkill", "").Result, "ran")
}

func TestAHostMayAnswerACallThatIsInOrder(t *testing.T) {
	b := newBench(t)
	b.Intercept = func(toolbox.Call) (tool.Result, bool) { return tool.Result{Text: `[{"n":1}]`}, true }
	tools := b.bind("tools: [sql_query]")
	b.equal(b.works(tools, "sql_query", `{"sql":"DELETE FROM blocks"}`).Result, `[{"n":1}]`)
	b.fails(tools, "sql_query", `{}`, "siyuan.missing-parameter")
	b.equal(len(b.asked), 0)
}

func TestReadSkillFile(t *testing.T) {
	b := newBench(t)
	b.write("s/references/指南.md", "\uFEFFa\r\nb")
	b.write("s/.env", "KEY")
	b.write("s/logo.png", "\x89PNG\x00")
	b.write("other/secret.md", "KEY")
	b.files["s/link"] = &fstest.MapFile{Data: []byte("../other"), Mode: fs.ModeSymlink}
	tools := b.bind("tools: [readSkillFile]")
	read := func(path string) string { return textutil.JSON(map[string]string{"path": path}) }
	for _, path := range []string{"references/指南.md", "./references/指南.md", `references\指南.md`} {
		b.equal(b.works(tools, "readSkillFile", read(path)).Result, "a\nb")
	}
	b.equal(b.works(tools, "readSkillFile", read("references/")).Result, `["指南.md"]`)
	for _, path := range []string{"../other/secret.md", `..\` + `other\secret.md`, "references/../../other/secret.md", "/other/secret.md", ".env", "link/secret.md"} {
		b.fails(tools, "readSkillFile", read(path), "tools.outside-folder")
	}
	b.holds(b.fails(tools, "readSkillFile", read("references/guide.md"), "tools.no-file").Result, "指南.md")
	b.fails(tools, "readSkillFile", read("logo.png"), "tools.not-text")

	b.write("lone.md", "---\nname: lone\ntools: [readSkillFile]\n---\nGo")
	b.fails(b.start("lone"), "readSkillFile", read("other/secret.md"), "tools.no-folder")
}

func TestNothingIsCalledMissingWhileSiYuanIndexes(t *testing.T) {
	b := newBench(t)
	b.kernelOver("http://kernel.test")
	b.web.serve = func(request *http.Request) (*http.Response, error) {
		if strings.HasSuffix(request.URL.Path, "/getPathByID") {
			return response(http.StatusOK, `{"code":-1,"msg":"indexing"}`), nil
		}
		if strings.HasSuffix(request.URL.Path, "/checkBlockExist") {
			return response(http.StatusOK, `{"code":0,"data":false}`), nil
		}
		return response(http.StatusOK, `{"code":0,"data":{}}`), nil
	}
	tools := b.bind("tools: [searchNotes, getNoteContent]\ntool_timeout: 100ms")
	b.fails(tools, "searchNotes", `{"keywords":"a"}`, "siyuan.indexing")
	b.fails(tools, "getNoteContent", `{"id":"20240610090000-abc1234"}`, "siyuan.indexing")
}
