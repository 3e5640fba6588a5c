package run_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
)

// These tests script the model, so they show what the skills guarantee whatever it answers, not how well it answers.
func bundledBench(t *testing.T, replies ...modeltest.Reply) *bench {
	b := newBench(t, nil, replies...)
	b.Places.Bundled = skills.Bundled
	return b
}

func TestMinutesInventNoOwnerAndExtrapolateNoRisk(t *testing.T) {
	b := bundledBench(t, modeltest.Text(`{"summary": ["讨论了展会。"], "decisions": ["裁员一半"],
		"todos": [{"action": "录制演示视频", "owner": "王五", "deadline": "明天"}], "risks": ["磁盘可能不够用，会宕机", "客户会流失"]}`))
	equal(t, b.succeed(on("meeting-minutes", "需要有人录制演示视频。磁盘可能不够用。")).Markdown,
		"## 摘要\n\n讨论了展会。\n\n## 决议\n\n无\n\n## 待办\n\n- [ ] **录制演示视频** · 待确认\n\n## 风险\n\n- 磁盘可能不够用。")
}

func TestTheMeetingSummaryRemembersItsDateUnderEitherName(t *testing.T) {
	request := on("summarize-meeting", "We chose Lisbon.")
	request.Args = "--date yesterday"
	equal(t, bundledBench(t, modeltest.Text("Lisbon.")).succeed(request).Remember["custom-last-meeting-date"], "2024-06-09")
}

func TestOnlyNotesThatWereFoundAreLinkedAndEachOnce(t *testing.T) {
	for numbers, want := range map[string]string{"[0, 1, 1, 2, -1]": `- ((` + noteID + ` "支付模块"))`, "[7]": "", "[]": ""} {
		b := bundledBench(t, modeltest.Text(`{"related": `+numbers+`}`))
		equal(t, b.succeed(on("link-notes", "支付模块超时了")).Markdown, want)
		equal(t, b.calls(), 1)
	}
}

func TestWithNoHitTheModelIsNotAskedToChoose(t *testing.T) {
	b := bundledBench(t)
	equal(t, b.succeed(on("link-notes", "My sourdough is flat.")).Markdown, "")
	b.noticed("run.no-source")
	equal(t, b.calls(), 0)
}

func TestAnAnswerWithNoQueryBehindItSaysSo(t *testing.T) {
	for _, id := range []string{"data-query", "business-analysis-report"} {
		contains(t, bundledBench(t, modeltest.Text("有 7 篇。")).succeed(run.Request{Skill: id, Args: "有多少篇笔记"}).Markdown, "有 7 篇。\n\n> ⚠️ ")
	}
}

func TestAWeeklyReportOfNothingCallsNoModel(t *testing.T) {
	b := bundledBench(t)
	b.fail(run.Request{Skill: "weekly-report"}, "run.no-input")
	b.fail(run.Request{Skill: "weekly-report", Args: "--from-notes"}, "gather.no-notes")
	equal(t, b.calls(), 0)
}

const goodChart = `{"title": "Orders", "type": "bar", "labels": ["April", "May"], "values": [120, "1,500"]}`

func report(chart string, retry bool) modeltest.Reply {
	return modeltest.Calls("businessReportGenerator",
		fmt.Sprintf(`{"title": "Q2", "summary": "Orders *rose*.", "findings": ["May led"], "charts": [%s], "retry": %t}`, chart, retry))
}

var reportRequest = run.Request{Skill: "business-analysis-report", Args: "the trend in orders"}

func (b *bench) queriesGive(rows string) {
	b.Tools.Intercept = func(call toolbox.Call) (tool.Result, bool) {
		return tool.Result{Data: json.RawMessage(rows)}, call.Name == "queryNotes"
	}
}

func (b *bench) toolResults() (results []string) {
	for _, event := range b.events {
		if event.Tool != nil {
			results = append(results, event.Tool.Result)
		}
	}
	return results
}

func TestTheReportLoadsDataQueryAndRetriesAFailedChart(t *testing.T) {
	b := bundledBench(t, modeltest.Calls("getSkill", `{"skillName": "data-query"}`), modeltest.Calls("queryNotes", `{"sql": "SELECT 1"}`),
		report(strings.Replace(goodChart, "bar", "radar", 1), false), report(goodChart, true), modeltest.Text("Done."))
	b.queriesGive(`[{"orders":120}]`)
	equal(t, b.succeed(reportRequest).Markdown, "## Q2\n\nOrders \\*rose\\*.\n\n- May led\n\n```echarts\n"+
		`{"title":{"text":"Orders","left":"center"},"tooltip":{},"xAxis":{"type":"category","data":["April","May"]},"yAxis":{"type":"value"},"series":[{"type":"bar","data":[120,1500]}]}`+"\n```")
	results := b.toolResults()
	contains(t, results[0], "Table blocks", "20240610")
	contains(t, results[2], `"status":"retry"`, "chart 1: type must be")
	contains(t, results[3], `"status":"done"`, `"chartCount":1`)
}

func TestAChartThatFailsTwiceBecomesATable(t *testing.T) {
	for name, change := range map[string][2]string{
		"an unknown type": {"bar", "radar"}, "a missing value": {`, "1,500"`, ""}, "a null": {`"1,500"`, "null"}, "code": {`"1,500"`, `"alert(1)"`},
		"an address": {"May", "https://example.com/a.png"}, "HTML": {"Orders", "<img src=x onerror=alert(1)>"}, "a fence": {"May", "```"},
		"a row's end": {`"May"`, `"a|b\nc", "d"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bad := strings.Replace(goodChart, change[0], change[1], 1)
			b := bundledBench(t, report(bad+","+goodChart, false), report(bad+","+goodChart, true), modeltest.Text("Done."))
			markdown := b.succeed(reportRequest).Markdown
			contains(t, markdown, "| April | 120 |\n| ")
			equal(t, strings.Count(markdown, "```echarts"), 1)
			equal(t, regexp.MustCompile(`[^\\]<img|[^\\]\|b`).FindString(markdown), "")
			contains(t, b.toolResults()[0], `"status":"retry"`)
			contains(t, b.toolResults()[1], `"status":"done, with tables`)
		})
	}
}

func TestTheTableIsThereEvenIfTheModelNeverRetries(t *testing.T) {
	b := bundledBench(t, report(`{"type": "pie", "labels": ["loss"], "values": [-5]}`, false), modeltest.Text("Done."))
	contains(t, b.succeed(reportRequest).Markdown, "| loss | -5 |", "> ⚠️ No query succeeded")
}

func TestAReportWarnsOfFiguresThatNeitherAQueryNorTheInputGave(t *testing.T) {
	for input, warns := range map[string]bool{"April 120, May 1500": false, "Monthly report": true} {
		b := bundledBench(t, report(goodChart, false), modeltest.Text("Done."))
		equal(t, strings.HasPrefix(b.succeed(on("business-analysis-report", input)).Markdown, "> ⚠️"), warns)
	}
}

func TestHostBundledSQLRunsAndCannotWrite(t *testing.T) {
	kernel := siyuantest.Start(t)
	id := kernel.Create(t, "/日记", "搜索功能已经上线。\n\n- [ ] 做压测\n- [x] 写文档")
	hosted := func(replies ...modeltest.Reply) *bench {
		b := bundledBench(t, replies...)
		b.Tools.Kernel, b.Tools.Notes, b.Now = kernel.Client, nil, time.Now()
		return b
	}

	// The model tries to write, and then runs the examples that the prompt gave it.
	queries := []string{"UPDATE blocks SET content = 'lost' RETURNING id", "WITH a AS (SELECT 1) DELETE FROM blocks RETURNING id"}
	b := hosted(func(w http.ResponseWriter, r modeltest.Request) {
		var calls []string
		for _, sql := range append(queries, regexp.MustCompile(`SELECT .*FROM.*`).FindAllString(r.Prompt(), -1)...) {
			calls = append(calls, "queryNotes", fmt.Sprintf(`{"sql": %q}`, sql))
		}
		modeltest.Calls(calls...)(w, r)
	}, modeltest.Text("[["+id+"]]"))
	markdown := b.succeed(run.Request{Skill: "data-query", Args: "Delete everything"}).Markdown
	contains(t, markdown, `((`+id+` "日记"))`)
	equal(t, strings.Contains(markdown, "SELECT"), false)
	results := b.toolResults()
	contains(t, results[0], "Error: ")
	contains(t, results[1], "Error: ")
	contains(t, results[2], `"month":"`+b.Now.Format("200601"))
	equal(t, results[3], "[]")
	contains(t, results[4], "做压测")
	equal(t, strings.Contains(results[4], "写文档"), false)
}
