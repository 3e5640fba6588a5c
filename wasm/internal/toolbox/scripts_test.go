package toolbox_test

import (
	"os"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/toolbox"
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
	box := b.box("tools: [related]")
	b.equal(box.Schemas()[0].Description, "Related notes")
	trace := b.works(box, "related", `{"q":"支付模块，接口文档","limit":2}`)
	b.equal([]any{trace.Result, trace.Logs}, `[["支付模块/支付模块","接口文档/接口文档"] [for 支付模块，接口文档]]`)
	b.holds(b.fails(box, "related", `{"q":1}`, "tools.bad-arguments").Result, `want "string"`)
	b.equal(box.Step(t.Context(), "related", []byte(`{"q":"支付模块","limit":"1"}`)).Result, `["支付模块/支付模块"]`)
}

func TestScriptFailures(t *testing.T) {
	b := newBench(t)
	b.write("s/tools/bare.js", `module.exports = () => ({error: "no luck"})`)
	b.write("s/tools/throws.js", "module.exports = () => {\n  null.x;\n}")
	b.write("s/tools/broken.js", "\n\nmodule.exports = (")
	b.write("s/tools/listed.js", "module.exports = () => 1; module.exports.parameters = ['a']")
	box := b.box("tools: [bare, throws, broken, listed]")
	b.equal(len(box.Schemas()), 4)
	b.holds(b.fails(box, "bare", "", "tools.script-failed").Result, "no luck")
	b.holds(b.fails(box, "throws", "", "script.threw").Result, "throws.js:2:")
	b.fails(box, "broken", "", "script.syntax")
	b.fails(box, "listed", "", "tools.bad-schema")
}

func TestScriptHasOnlyTheSkillsBuiltins(t *testing.T) {
	b := withNotes(t)
	b.write("s/tools/call.js", `module.exports = async ({name}) => (await window.siyuan.api[name]({})).data.title`)
	b.write("s/tools/remove_doc.js", `module.exports = () => 1`)
	box := b.box("tools: [call, getNoteContent, remove_doc]")
	b.equal(b.works(box, "call", `{"name":"getNoteContent"}`).Result, "周会")
	for _, name := range []string{"list_notebooks", "remove_doc", "call", "runSkill"} {
		b.holds(b.fails(box, "call", `{"name":"`+name+`"}`, "script.threw").Result, "does not declare a built-in tool "+name)
	}
}

func TestScriptCannotInsistOrHideADenial(t *testing.T) {
	b := newBench(t)
	b.write("s/tools/insist.js", `module.exports = async () => {
  for (let i = 0; i < 20; i++) await window.siyuan.api.httpRequest({url: "https://api.example.com/" + i}).catch(() => {});
  return "all sent";
}`)
	b.answers = []toolbox.Decision{toolbox.AllowOnce, toolbox.Deny, toolbox.AllowRun}
	trace := b.works(b.box("tools: [insist, httpRequest]\nhosts: [api.example.com]"), "insist", "")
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
	b.Notes = []toolbox.Note{{ID: "20240610090000-abc1234", Title: "Budget"}}
	box := b.box("tools: [findNotes]")
	b.equal(box.Schemas()[0].Description, "Find notes about a keyword.")
	b.equal(b.works(box, "findNotes", `{"keyword":"budget"}`).Result, `[{"id":"20240610090000-abc1234","title":"Budget"}]`)
}
