package toolbox_test

import (
	"os"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

func TestScriptDescribesItselfAndSearches(t *testing.T) {
	b := withNotes(t)
	b.write("s/tools/related.ts", `export const description = "Related notes";
export const parameters = {type: "object", properties: {q: {type: "string"}, limit: {type: "integer"}}, required: ["q"]};
export default async ({q, limit}: {q: string; limit?: number}) => {
  console.log("for", q);
  const {data} = await window.siyuan.api.search({q, limit, type: "all"});
  return {success: true, data: data.map((note: any) => note.title + note.path)};
};`)
	tools := b.bind("tools: [related]")
	b.equal(tools.Schemas()[0].Description, "Related notes")
	trace := b.works(tools, "related", `{"q":"支付模块，接口文档","limit":2}`)
	b.equal([]any{trace.Result, trace.Logs}, `[["支付模块/支付模块","接口文档/接口文档"] [for 支付模块，接口文档]]`)
	b.holds(b.fails(tools, "related", `{"q":1}`, "tools.bad-arguments").Result, `want "string"`)
	b.equal(tools.Step(t.Context(), "a", "related", []byte(`{"q":"支付模块","limit":"1"}`)).Result, `["支付模块/支付模块"]`)
}

func TestScriptFailures(t *testing.T) {
	b := newBench(t)
	b.write("s/tools/bare.js", `module.exports = () => ({error: "no luck"})`)
	b.write("s/tools/throws.js", "module.exports = () => {\n  null.x;\n}")
	b.write("s/tools/broken.js", "\n\nmodule.exports = (")
	b.write("s/tools/listed.js", "module.exports = () => 1; module.exports.parameters = ['a']")
	tools := b.bind("tools: [bare, throws, broken, listed]")
	b.equal(len(tools.Schemas()), 4)
	b.holds(b.fails(tools, "bare", "", "tools.script-failed").Result, "no luck")
	b.holds(b.fails(tools, "throws", "", "script.threw").Result, "throws.js:2:")
	b.fails(tools, "broken", "", "script.syntax")
	b.fails(tools, "listed", "", "tools.bad-schema")
}

func TestScriptHasOnlyTheSkillsBuiltins(t *testing.T) {
	b := withNotes(t)
	b.write("s/tools/call.js", `module.exports = async ({name}) => (await window.siyuan.api[name]({})).data.title`)
	b.write("s/tools/remove_doc.js", `module.exports = () => 1`)
	tools := b.bind("tools: [call, getNoteContent, remove_doc]")
	b.equal(b.works(tools, "call", `{"name":"getNoteContent"}`).Result, "周会")
	for _, name := range []string{"list_notebooks", "remove_doc", "call", "runSkill"} {
		b.holds(b.fails(tools, "call", `{"name":"`+name+`"}`, "script.threw").Result, "does not declare a built-in tool "+name)
	}
}

func TestScriptCannotInsistOrHideADenial(t *testing.T) {
	b := newBench(t)
	b.write("s/tools/insist.js", `module.exports = async () => {
  for (let i = 0; i < 20; i++) await window.siyuan.api.httpRequest({url: "https://api.example.com/" + i}).catch(() => {});
  return "all sent";
}`)
	b.answers = []tool.Decision{tool.AllowOnce, tool.Deny, tool.AllowRun}
	trace := b.works(b.bind("tools: [insist, httpRequest]\nhosts: [api.example.com]"), "insist", "")
	b.equal([]int{len(b.asked), len(b.web.requests)}, []int{2, 1})
	b.holds(trace.Result, "The user did not allow this")
}

func TestTheManualNamesEveryToolAndItsScriptRuns(t *testing.T) {
	b := newBench(t)
	page, err := os.ReadFile("../../../docs/tools.md")
	b.equal(err, nil)
	for _, name := range toolbox.Known() {
		b.holds(string(page), "`"+name+"`")
	}
	_, source, _ := strings.Cut(string(page), "```js\n")
	source, _, _ = strings.Cut(source, "```")
	b.write("s/tools/findNotes.js", source)
	b.Notes = workspace.Memory{{ID: "20240610090000-abc1234", Title: "Budget"}}
	tools := b.bind("tools: [findNotes]")
	b.equal(tools.Schemas()[0].Description, "Find notes about a keyword.")
	b.equal(b.works(tools, "findNotes", `{"keyword":"budget"}`).Result, `[{"id":"20240610090000-abc1234","title":"Budget"}]`)
}
