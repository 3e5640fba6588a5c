package run_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
)

const (
	addTo     = `{"markdown": "Noted"}`
	writeStep = "---\nsteps:\n  - {id: add, tool: createBlock, with: {markdown: Noted}}\n---\n"
	noText    = "<!-- template -->\n{% if false %}never{% endif %}"
)

var actors = map[string]string{
	"writer":   "---\ntools: [createBlock, getNoteContent, httpRequest]\nhosts: [example.org]\n---\nFile {{ selection }}",
	"caller":   "---\ntools: [runSkill]\n---\nPass on {{ selection }}",
	"flow":     writeStep + noText,
	"outer":    "---\nsteps:\n  - {id: inner, skill: flow}\n---\n",
	"prompted": writeStep + "Sum up {{ selection }}",
}

func actingBench(t *testing.T, replies ...modeltest.Reply) *bench {
	b := newBench(t, actors, append(replies, modeltest.Text(""))...)
	b.Tools.Intercept = func(call toolbox.Call) (tool.Result, bool) { return tool.Result{Text: "ok"}, call.Builtin }
	return b
}

func TestASkillThatOnlyActsSucceedsAndSaysWithWhat(t *testing.T) {
	for name, c := range map[string]struct {
		skill, acted string
		replies      []modeltest.Reply
	}{
		"a write":        {"writer", "createBlock", []modeltest.Reply{modeltest.Calls("createBlock", addTo, "createBlock", addTo)}},
		"a POST":         {"writer", "httpRequest", []modeltest.Reply{modeltest.Calls("httpRequest", `{"url": "https://example.org", "method": "POST"}`)}},
		"a nested skill": {"caller", "createBlock", []modeltest.Reply{modeltest.Calls("runSkill", `{"skillName": "flow"}`)}},
		"a step":         {"flow", "createBlock", nil},
		"a step's steps": {"outer", "createBlock", nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := actingBench(t, c.replies...)
			result := b.succeed(on(c.skill, "x"))
			equal(t, result.Markdown, "")
			equal(t, strings.Join(result.Acted, " "), c.acted)
			b.noticed("run.only-acted")
		})
	}
}

func TestAnEmptyAnswerStillFailsWhenItsModelDidNothing(t *testing.T) {
	for _, call := range [][]string{
		{"getNoteContent", `{"id": "` + noteID + `"}`}, {"httpRequest", `{"url": "https://example.org"}`}, {"createBlock", `{}`},
	} {
		actingBench(t, modeltest.Calls(call...)).fail(on("writer", "x"), "run.empty-answer")
	}
	actingBench(t).fail(on("prompted", "x"), "run.empty-answer")
}
