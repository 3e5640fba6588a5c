package run_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/textutil"
)

func lastTurn(r modeltest.Request) string {
	return r.JSON.Get("messages.@reverse.0.content").String()
}

// withIDs writes <a> as the attributes of a block, and &a as a source's reference to that block.
func withIDs(text string) string {
	text = regexp.MustCompile(`<(\w)>`).ReplaceAllString(text, `{: id="20240610090000-aaaaaa$1"}`)
	return regexp.MustCompile(`&(\w)`).ReplaceAllString(text, `((20240610090000-aaaaaa$1 "↗"))`)
}

func onAll(id, kramdown string) run.Request {
	request := inEditor(id, "", kramdown)
	request.Input.Whole = true
	// Lute gives a table an id of its own.
	request.Input.Page = regexp.MustCompile(`data-node-id="[^"]+"([^>]*NodeTable)`).ReplaceAllString(request.Input.Page, `data-node-id="20240610090000-aaaaaad"$1`)
	return request
}

const meeting = "# 周会\n<h>\n\n会议决定周五上线。磁盘可能不够用。\n<a>\n\n* 林晓\n  <b>\n\n  * 整理报价单，明天\n    <c>\n\n" +
	"| 事项 | 负责人 |\n|---|---|\n| 联系客户 | 周航 |\n<d>\n"

const meetingAnswer = `{"summary": ["周会"], "decisions": ["周五上线"],
	"todos": [{"action": "整理报价单", "owner": "林晓", "deadline": "明天", "source": 4}, {"action": "联系客户", "owner": "林晓", "deadline": ""}],
	"risks": [{"risk": "磁盘可能不够用。", "text": "磁盘可能不够用。", "level": "low", "response": "扩容"}],
	"cards": [{"question": "When is the launch?", "answer": "on Friday", "source": 2}], "keywords": ["报价单"], "related": []}`

func TestEachItemEndsInAReferenceToItsBlock(t *testing.T) {
	const todos = "- ✅ **整理报价单** · 林晓 · 2024-06-11 · ⚡ medium &c\n- ✅ **联系客户** · 周航 · ⚡ medium &d"
	for id, want := range map[string][]string{
		"todo-extractor":  {todos},
		"meeting-minutes": {"- 周五上线 &a\n", "· 林晓 · 2024-06-11 &c\n", "· 待确认 &d\n", "- 磁盘可能不够用。 &a"},
		"risk-assessor":   {"| 磁盘可能不够用。 | 扩容 &a |"},
		"flashcards":      {"- When is the launch?\n  - on Friday &a"},
		"both":            {todos, "扩容 &a |"},
	} {
		b := bundledBench(t, modeltest.Text(meetingAnswer))
		b.Places.User = newBench(t, map[string]string{"both": "---\nsteps: [{skill: todo-extractor}, {skill: risk-assessor}]\n---\n"}).Places.User
		markdown := b.succeed(onAll(id, withIDs(meeting))).Markdown
		for _, part := range want {
			contains(t, markdown, withIDs(part))
		}
	}
}

func TestPlainTextIsNumberedLikeTheExamplesAndHasNoIDs(t *testing.T) {
	b := bundledBench(t, modeltest.Text(`{"todos": [{"action": "[§2] send the quote", "owner": "Dana", "deadline": "Friday"}]}`))
	result := b.succeed(on("todo-extractor", "# Sync 2024-05-06\n1. Prices rose. Dana will send the quote by Friday."))
	equal(t, result.Markdown, "- ✅ **send the quote** · Dana · 2024-05-10 · ⚡ medium")
	equal(t, gjson.GetBytes(result.Data, "todos.0.source").Raw, `{"id":"","text":"Dana will send the quote by Friday."}`)
	contains(t, b.lastPrompt(), "[§1] Greta: The map is out of date.\n[§2] Oscar", "# [§1] Sync 2024-05-06\n1. [§2] Prices rose.")
	equal(t, strings.Contains(b.lastPrompt(), "status"), false)
}

func TestAnExamplesTodoIsDroppedThoughItHasANumber(t *testing.T) {
	b := bundledBench(t, modeltest.Text(`{"todos": [{"action": "粉刷围墙", "owner": "", "deadline": "", "source": 1},
		{"action": "跟进买家", "owner": "周航", "deadline": "", "source": 1}], "summary": [], "decisions": [], "risks": []}`))
	contains(t, b.succeed(on("meeting-minutes", "周航联系客户。")).Markdown, "## 待办\n\n- [ ] **跟进买家** · 周航\n\n")
	b.noticed("output.not-in-input")
}

func TestNumbersHoldAcrossPartsAndRefinements(t *testing.T) {
	const count = 60
	var text, want strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%sTODO task%d\n{: id=\"20240610090000-%07d\"}\n\n", strings.Repeat("Nothing much was said. ", 5+i/(count-1)*400), i, i)
		fmt.Fprintf(&want, "- ✅ **第%d件** · ⚡ medium ((20240610090000-%07d \"↗\"))\n", 1000+i, i)
	}
	// The model's words are in no sentence, so only the numbers can lead to the blocks.
	b := bundledBench(t, func(w http.ResponseWriter, r modeltest.Request) {
		todos := []map[string]any{}
		for _, match := range regexp.MustCompile(`\[§(\d+)\][^§]*?TODO task(\d+)`).FindAllStringSubmatch(r.Prompt(), -1) {
			todos = append(todos, map[string]any{"action": fmt.Sprintf("第1%03s件", match[2]), "owner": "", "deadline": "", "source": match[1]})
		}
		modeltest.Text(textutil.JSON(map[string]any{"todos": todos}))(w, r)
	}).withContext(2000)
	request, result := b.refinable(onAll("todo-extractor", text.String()))
	b.noticed("run.split")
	equal(t, result.Markdown+"\n", want.String())
	_, result = b.refine(request, result, "Again.")
	equal(t, result.Markdown+"\n", want.String())
}

func TestAStringWithASourceStillPrintsAsAString(t *testing.T) {
	b := bundledBench(t, modeltest.Text(meetingAnswer))
	b.Places.User = newBench(t, map[string]string{"brief": "---\nsteps: [{id: m, skill: meeting-minutes}]\n---\n<!-- template -->\n" +
		"{% set all = steps.m.data.decisions %}{{ all[0] }}, {{ all | join }}, {{ all }}, {{ all[0] | upper }}, {{ all[0].source.text }}{{ all[0].source | ref }}"}).Places.User
	equal(t, b.succeed(on("brief", "会议决定周五上线。")).Markdown, "周五上线, 周五上线, 周五上线, 周五上线, 会议决定周五上线。")
}

func TestAConditionalPropertyFollowsItsParameter(t *testing.T) {
	b := newBench(t, map[string]string{"a": "---\nparams: {full: boolean}\nexamples: [{input: x, answer: '{\"a\": \"x\", \"extra\": 1}'}]\n---\n<!-- prompt -->\n{{ selection }}\n" +
		"<!-- output -->\n" + `{"schema": {"type": "object", "properties": {"a": "string", "extra": {"type": "number", "when": "full"}, "odd": {"when": "ful"}}}}`}, modeltest.Text(`{"a": "b"}`))
	for args, want := range map[string]int{"": 0, "--full": 2} {
		request := on("a", "text")
		request.Args = args
		b.succeed(request)
		equal(t, strings.Count(b.lastPrompt(), `"extra"`), want)
		equal(t, lastTurn(b.server.Requests()[b.calls()-1]), "text")
	}
	skills, _ := b.Places.Lint(b.ctx, "")
	contains(t, skills[0].Diagnostics.Report(), "`ful`", "output.unknown-when")
}

func TestHostAStoredNoteHasSources(t *testing.T) {
	kernel := siyuantest.Start(t)
	other := kernel.Create(t, "/报价", "模板在这里。")
	id := kernel.Create(t, "/周会", withIDs(strings.Replace(meeting, "明天", `明天，见((`+other+` "模板"))`, 1)))
	for _, c := range [][2]string{{"todo-extractor", id}, {"project-dashboard", id}, {"todo-extractor", "20240610090000-aaaaaah"}} {
		b := bundledBench(t, modeltest.Text(meetingAnswer))
		b.Tools.Kernel, b.Tools.Notes = kernel.Client, nil
		markdown := b.succeed(run.Request{Skill: c[0], Input: run.Input{BlockID: c[1], Stored: true}}).Markdown
		contains(t, markdown, withIDs("· 林晓 · 2024-06-11 · ⚡ medium &c\n- ✅ **联系客户** · 周航 · ⚡ medium &d"))
	}
}
