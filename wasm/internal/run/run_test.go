package run_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
)

func TestEventsTellTheWholeRun(t *testing.T) {
	b := newBench(t, map[string]string{"say": "---\ntemperature: 0\n---\nSay {{ selection }}"},
		modeltest.Events(modeltest.Content("```markdown\n# Hi"), modeltest.Content("\n```"), modeltest.Finish("stop"), modeltest.Usage(7, 3), modeltest.Done))
	result := b.succeed(on("say", "{{ 1 + 1 }}"))
	equal(t, result.Markdown, "# Hi")
	equal(t, result.Usage.PromptTokens, 7)
	equal(t, b.lastPrompt(), "Say {{ 1 + 1 }}")
	equal(t, b.server.Requests()[0].JSON.Get("temperature").Raw, "0")
	equal(t, b.events[0].Start.Model, modeltest.Model)
	equal(t, b.events[1].Request.Messages[0].Content, b.lastPrompt())
	equal(t, b.events[len(b.events)-1].Result, result)
	streamed := ""
	for _, event := range b.events {
		streamed += event.Text
	}
	equal(t, streamed, result.Reply)
}

func TestScopes(t *testing.T) {
	all := run.Input{Selection: "word", Block: "block", Above: "above", Document: "document"}
	for _, c := range []struct {
		declared string
		input    run.Input
		want     string
		scope    skill.InputScope
	}{
		{"auto", all, "[word]", "selection"},
		{"auto", run.Input{Block: "block", Above: "above"}, "[block]", "block"},
		{"auto", run.Input{Block: "\u200b", Above: "above"}, "[above]", "above"},
		{"block", all, "[block]", "block"},
		{"block", run.Input{Above: "above"}, "[above]", "above"},
		{"document", all, "[document]", "document"},
		{"none", all, "[]", "none"},
	} {
		b := newBench(t, map[string]string{"s": "---\ninput: " + c.declared + "\n---\n[{{ selection }}]"}, modeltest.Text("ok"))
		b.succeed(run.Request{Skill: "s", Input: c.input})
		equal(t, b.lastPrompt(), c.want)
		equal(t, b.events[0].Start.Scope, c.scope)
	}
}

func TestRefusalsCallNoModel(t *testing.T) {
	b := newBench(t, map[string]string{
		"reads":    "Fix {{ selection }}",
		"selected": "---\ninput: selection\n---\nFix it",
		"broken":   "{% if %}",
		"needy":    "---\nprerequisites: [\"skill:absent\"]\n---\nHi",
		"asks":     "---\nparams:\n  who: {required: true}\n  level: {type: enum, options: [a, b]}\n---\nHi {{ who }}",
	}, modeltest.Text("ok"))
	b.fail(on("reads", " \n"), "run.no-input")
	b.fail(run.Request{Skill: "selected", Input: run.Input{Block: "wider"}}, "run.no-selection")
	b.fail(on("reads", strings.Repeat("x", run.MaxInput+1)), "run.input-too-large")
	b.fail(on("raeds", "x"), "skill.not-found")
	b.fail(on("needy", "x"), "run.unmet-prerequisite")
	b.fail(run.Request{Skill: "asks", Args: "--who me --level c"}, "skill.bad-argument")
	equal(t, strings.Join(b.fail(on("asks", "x"), "run.missing-value").Missing, ","), "who")
	if _, failure := b.try(on("broken", "x")); failure == nil || failure.Diagnostics[0].Line != 4 {
		t.Errorf("want an error on line 4, got %+v", failure)
	}
	equal(t, b.calls(), 0)
}

func TestASkillThatGuardsItsInputRunsWithoutOne(t *testing.T) {
	b := newBench(t, map[string]string{"s": "Write about {{ selection or 'anything' }}"}, echo)
	equal(t, b.succeed(on("s", "")).Markdown, "Write about anything")
}

func TestAnAnswerThatIsNotWholeIsNoResult(t *testing.T) {
	skills := map[string]string{"s": "Go", "blank": "<!-- prompt -->\nGo\n<!-- template -->\n{% if false %}x{% endif %}"}
	cut := newBench(t, skills, modeltest.Events(modeltest.Content("Half <img src=x onerror=alert(1)>"), modeltest.Finish("length"), modeltest.Done))
	partial := cut.fail(on("s", "x"), "chat.cut-by-server").Partial
	if !strings.HasPrefix(partial, "Half") || strings.Contains(partial, " <img") {
		t.Errorf("want the filtered text, got %q", partial)
	}
	newBench(t, skills, modeltest.Text(" \n")).fail(on("s", "x"), "run.empty-answer")
	newBench(t, skills, modeltest.Text("ok")).fail(on("blank", "x"), "run.empty-result")
}

func TestStopClosesTheConnection(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	hungUp := make(chan struct{})
	b := newBench(t, map[string]string{"s": "Go"}, modeltest.Stall(func() { close(hungUp) }, modeltest.Content("Once upon a time, ")))
	_, failure := b.Run(ctx, on("s", "x"), func(event run.Event) {
		if event.Text != "" {
			stop()
		}
	})
	stop()
	<-hungUp
	equal(t, failure.Diagnostics[0].Code, "run.stopped")
	contains(t, failure.Partial, "Once upon")
}

func TestJSONIsRepairedOnceAndGrounded(t *testing.T) {
	b := newBench(t, map[string]string{"todo": todoSkill},
		modeltest.Text(`{"todos": [{"owner": "张三"}]}`),
		modeltest.Text(`Here: {"todos": [{"action": "写文档", "owner": "张三"}, {"action": "a\nb", "owner": "王五"}]}`))
	result := b.succeed(on("todo", "张三：写文档"))
	contains(t, result.Markdown, "- 写文档 (张三)\n- a", "b (nobody)")
	equal(t, strings.Count(result.Markdown, "\n"), 1)
	contains(t, b.lastPrompt(), "action", "Answer again")
	b.noticed("run.repairing")

	twice := newBench(t, map[string]string{"todo": todoSkill}, modeltest.Text("no"))
	equal(t, twice.fail(on("todo", "x"), "run.malformed").Partial, "")
	equal(t, twice.calls(), 2)
}

func TestAnEmptyListInsertsNothing(t *testing.T) {
	b := newBench(t, map[string]string{"todo": todoSkill}, modeltest.Text(`{"todos": []}`))
	equal(t, b.succeed(on("todo", "x")).Markdown, "")
	b.noticed("run.none-found")
}

func TestRememberedValuesComeBack(t *testing.T) {
	b := newBench(t, map[string]string{
		"meet":  "---\nparams:\n  date: {type: date}\nremember:\n  lastMeetingDate: \"{{ date }}\"\n---\n{{ title }} on {{ date }}",
		"other": "---\nparams:\n  date: {type: date}\n---\n{{ date }}",
	}, echo)
	request := run.Request{Skill: "meet", Args: "--date 2024-06-30", Input: run.Input{Title: "Sync"}}
	first := b.succeed(request)
	equal(t, first.Remember["custom-last-meeting-date"], "2024-06-30")
	request.Args, request.Input.Attrs = "--date {{ lastMeetingDate | date_add(days=1) }}", first.Remember
	equal(t, b.succeed(request).Markdown, "Sync on 2024-07-01")
	request.Skill = "other"
	equal(t, b.succeed(request).Markdown, "2024-07-01")

	request.Input.Attrs = nil
	if _, failure := b.try(request); failure == nil || !strings.Contains(failure.Diagnostics.Report(), "lastMeetingDate") {
		t.Errorf("want a failure that names the variable, got %+v", failure)
	}
	equal(t, len(b.succeed(on("meet", "x")).Remember), 0)
}

func TestOnlyNamedAttributesAreReportedAsRead(t *testing.T) {
	b := newBench(t, map[string]string{"one": `{{ attrs["custom-a"] }} {{ selection }}`, "all": "{% for k in attrs %}{{ k }}{% endfor %}"}, echo)
	for id, want := range map[string]int{"one": 1, "all": 2} {
		request := on(id, "text")
		request.Input.Attrs = map[string]string{"custom-a": "1", "custom-private": "1"}
		b.succeed(request)
		equal(t, len(b.events[0].Start.Read.Attrs), want)
	}
}

func TestInputLanguage(t *testing.T) {
	b := newBench(t, map[string]string{"s": "{{ inputLanguage }}:{{ selection }}"}, echo)
	for text, want := range map[string]string{
		"张三 review 支付模块的 API design": "Chinese", "Ask 张三 about the launch": "English", "明日までに資料を送る": "Japanese", "내일까지 보내기": "Korean",
	} {
		equal(t, b.succeed(on("s", text)).Markdown, want+":"+text)
	}
}

func TestRefiningContinuesTheConversation(t *testing.T) {
	b := newBench(t, map[string]string{"s": "Fix {{ selection }}"}, modeltest.Text("short"))
	request := on("s", "text")
	request.Refinements = []run.Refinement{{Reply: "long", Instruction: "shorter"}}
	b.succeed(request)
	equal(t, b.server.Requests()[0].JSON.Get("messages.#.role").Raw, `["user","assistant","user"]`)
	equal(t, b.lastPrompt(), "Fix text\nlong\nshorter")
}

func TestToolResultsEndInReferences(t *testing.T) {
	b := newBench(t, map[string]string{"link": "---\ntools: [searchNotes]\n---\nLink {{ selection }}"},
		modeltest.Calls("searchNotes", `{"keyword": "支付模块"}`, "delete_doc", `{}`),
		modeltest.Text("[["+noteID+"]] [[20240101120000-zzzzzzz]]"))
	contains(t, b.succeed(on("link", "x")).Markdown, `((`+noteID+` "支付模块"))`, "20240101120000-zzzzzzz]]")
	first, second := b.server.Requests()[0].JSON, b.server.Requests()[1].JSON
	equal(t, first.Get("tools.#.function.name").Raw, `["searchNotes"]`)
	equal(t, second.Get("messages.#.role").Raw, `["user","assistant","tool","tool"]`)
	contains(t, second.Get("messages.2.content").Str, noteID)
	contains(t, second.Get("messages.3.content").Str, "delete_doc")
}

func TestAtTheToolBudgetTheModelMustAnswer(t *testing.T) {
	search := []string{"searchNotes", `{"keyword": "a"}`}
	b := newBench(t, map[string]string{"s": "---\ntools: [searchNotes]\nmax_tool_calls: 3\n---\nGo"},
		func(w http.ResponseWriter, r modeltest.Request) {
			if r.JSON.Get("tools").Exists() {
				modeltest.Calls(append(search, search...)...)(w, r)
			} else {
				modeltest.Text("done")(w, r)
			}
		})
	equal(t, b.succeed(on("s", "x")).Markdown, "done")
	equal(t, b.calls(), 3)
	equal(t, strings.Count(b.lastPrompt(), "Not run"), 1)
	b.noticed("run.tool-budget")
}

func TestRenderShowsTheFirstRequestAndCallsNothing(t *testing.T) {
	b := newBench(t, map[string]string{"todo": todoSkill}, modeltest.Text(`{"todos": []}`))
	rendered, err := b.Render(t.Context(), on("todo", "张三"), func(run.Event) {})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, b.calls(), 0)
	b.succeed(on("todo", "张三"))
	equal(t, rendered.Messages[0].Content, b.lastPrompt())
}
