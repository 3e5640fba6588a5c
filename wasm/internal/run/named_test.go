package run_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/tool"
)

const weekly = "1. 调用minute-taker整理群聊里的决定 2. 调用task-counter统计任务 3. 合并两部分结果"

var nameable = map[string]string{"minute-taker": "MINUTES {{ selection }}", "task-counter": "TASKS {{ selection }}", "translate": "TRANSLATE {{ selection }}", "secret": "SECRET"}

// byPrompt answers the named skills itself, and leaves the outer one to a script.
func byPrompt(outer ...modeltest.Reply) modeltest.Reply {
	return func(w http.ResponseWriter, r modeltest.Request) {
		if r.JSON.Get("messages.0.role").Str != "system" {
			modeltest.Text("("+strings.ToLower(r.Prompt())+")")(w, r)
			return
		}
		next := outer[0]
		outer = outer[min(1, len(outer)-1):]
		next(w, r)
	}
}

func refusesTools(w http.ResponseWriter, r modeltest.Request) {
	if r.JSON.Get("tools").Exists() || r.JSON.Get(`messages.#(role=="tool")`).Exists() {
		modeltest.Error(400, "this model does not support tools")(w, r)
	} else {
		modeltest.Text("周报")(w, r)
	}
}

func TestNamedSkillsRunWhateverTheModelCan(t *testing.T) {
	call := func(id string) modeltest.Reply { return modeltest.Calls("runSkill", `{"skillName":"`+id+`"}`) }
	report := modeltest.Text("周报")
	for name, c := range map[string]struct {
		outer []modeltest.Reply
		calls int
	}{
		"calls both":     {[]modeltest.Reply{call("minute-taker"), call("task-counter"), report}, 5},
		"calls one":      {[]modeltest.Reply{call("minute-taker"), report}, 5},
		"calls none":     {[]modeltest.Reply{modeltest.Text("好的"), report}, 4},
		"tools refused":  {[]modeltest.Reply{refusesTools}, 4},
		"calls a stray ": {[]modeltest.Reply{call("secret"), report}, 5},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, nameable, byPrompt(c.outer...)).withFolder("weekly", weekly)
			request, result := b.refinable(on("weekly", "群聊"))
			equal(t, result.Markdown, "周报")
			equal(t, b.calls(), c.calls)
			equal(t, b.server.Requests()[0].JSON.Get("tools.0.function.parameters.properties.skillName.enum").Raw, `["minute-taker","task-counter"]`)
			b.refine(request, result, "短一点")
			equal(t, b.toolCalls(), 0)
			contains(t, b.lastPrompt(), "(minutes 群聊)", "(tasks 群聊)")
			equal(t, strings.Contains(b.lastPrompt(), "(secret"), false)
		})
	}
}

func TestAStepMayWorkOnTheResultBeforeIt(t *testing.T) {
	b := newBench(t, nameable, byPrompt(refusesTools)).withFolder("s", "1. Run minute-taker.\n2. Use the translate skill on the result.")
	b.succeed(run.Request{Skill: "s", Args: "we ship in may"})
	contains(t, b.lastPrompt(), "(translate (minutes we ship in may))")
}

func TestOnlyPlainStepsAreRunForTheModel(t *testing.T) {
	for _, body := range []string{"1. If it is a meeting, call minute-taker.", "Use the minute-taker skill when it helps.", "1. Call minute-taker.\n\nOr:\n\n1. Call task-counter."} {
		b := newBench(t, nameable, refusesTools).withFolder("s", body)
		equal(t, b.succeed(on("s", "text")).Markdown, "周报")
		equal(t, b.calls(), 2)
		b.noticed("run.without-tools")
	}
}

func TestWordsThatAreAlsoSkillsOfferNoTool(t *testing.T) {
	b := newBench(t, nameable, modeltest.Text("Done.")).withFolder("s", "1. Translate the text.\n2. Keep it `secret`. Never call task-counter.")
	b.succeed(on("s", "text"))
	equal(t, b.lastSent("tools"), "")
}

func TestAMissingNamedSkillIsAWarning(t *testing.T) {
	b := newBench(t, map[string]string{"minute-taker": nameable["minute-taker"]}, byPrompt(refusesTools)).withFolder("weekly", weekly)
	b.succeed(on("weekly", "群聊"))
	b.noticed("skill.named-missing")
	contains(t, b.lastPrompt(), "(minutes 群聊)", "Not installed: task-counter")

	linted, _ := b.Places.Lint(b.ctx, "weekly/SKILL.md")
	equal(t, linted[0].Diagnostics.Err(), nil)
	contains(t, linted[0].Diagnostics.Report(), "weekly/SKILL.md:4:", "calls the skill task-counter")
}

func TestASkillIsNamedByItsChineseName(t *testing.T) {
	b := newBench(t, map[string]string{"minutes": "---\nzh: {name: 会议纪要}\n---\nMINUTES {{ selection }}"}, byPrompt(refusesTools)).withFolder("s", "1. 调用会议纪要处理讨论\n2. 写周报")
	b.succeed(on("s", "群聊"))
	contains(t, b.lastPrompt(), "(minutes 群聊)")
}

func TestANamedStepThatFailsOrAsksEndsTheRun(t *testing.T) {
	b := newBench(t, map[string]string{"strict": "---\nparams: {who: {required: true}}\n---\n{{ who }}"}, refusesTools).
		withFolder("trip", tripPlanner).withFolder("a", "1. Call strict.").withFolder("b", "1. Call trip.")
	contains(t, b.fail(on("a", "text"), "run.named-failed").Diagnostics.Report(), "--who")
	b.fail(on("b", "text"), "run.needs-dialogue")
}

func TestTheTagsOfANamedSkillWaitForReview(t *testing.T) {
	b := newBench(t, nil, modeltest.Calls("runSkill", `{"skillName":"keywords","args":"--tag"}`), modeltest.Text(`{"keywords":["支付"]}`), modeltest.Text("Done.")).
		withFolder("s", "Use the keywords skill when it helps.")
	b.Places.Bundled = skills.Bundled
	result := b.succeed(on("s", "支付要支持退款。"))
	equal(t, strings.Join(result.Tags, ","), "支付")
	equal(t, result.Insert, skill.InsertPreview)
}

func TestANamedSkillAsksForItsRights(t *testing.T) {
	site := modeltest.New(t, modeltest.Text("unused"))
	b := newBench(t, map[string]string{"post-it": "---\ntools: [httpRequest]\nhosts: ['" + strings.Split(site.URL, "/")[2] + "']\n---\nPost {{ selection }}"},
		modeltest.Text("Done."), modeltest.Calls("httpRequest", `{"url":"`+site.URL+`","method":"POST"}`), modeltest.Text("Done.")).withFolder("s", "1. Call post-it.")
	var asked []string
	b.Tools.Transport, b.Tools.Granted = http.DefaultTransport, func(tool.Grant) {}
	b.Tools.Consent = func(_ context.Context, request tool.ConsentRequest) (tool.Decision, error) {
		asked = append(asked, fmt.Sprint(request.Skill, request.Choices))
		return tool.Deny, nil
	}
	b.succeed(on("s", "text"))
	equal(t, strings.Join(asked, ";"), "post-it[deny once run]")
	equal(t, len(site.Requests()), 0)
	equal(t, b.server.Requests()[0].JSON.Get("tools.#.function.name").Raw, `["runSkill"]`)
}
