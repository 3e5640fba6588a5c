package run_test

import (
	"fmt"
	"strings"
	"testing"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

func TestKeywordsBecomeTags(t *testing.T) {
	flow := "---\nsteps:\n  - {id: a, skill: keywords, with: {tag: true}}\n---\n"
	b := newBench(t, map[string]string{"flow": flow}, modeltest.Text(`{"keywords":["支付","api","运维","#退款#","月球"]}`))
	b.Places.Bundled = skills.Bundled
	tag := func(skill, args string, held ...any) *run.Result {
		request := on(skill, "支付的 api 要支持退款。")
		request.Args, request.Input.Vars = args, map[string]any{"tags": held, "workspaceTags": []any{"项目/支付", "API", "运维"}}
		return b.succeed(request)
	}
	sent := func() string { return fmt.Sprint(b.server.Requests()[b.calls()-1]) }

	result := tag("keywords", "")
	equal(t, result.Markdown+strings.Join(result.Tags, ","), "#支付# #api#")
	equal(t, strings.Contains(sent(), "运维"), false)

	result = tag("keywords", "--tag", "Api")
	equal(t, result.Markdown+strings.Join(result.Tags, ","), "支付,运维,退款")
	contains(t, strings.Join(b.notices(), "\n"), "api → API")
	contains(t, sent(), "项目/支付, API, 运维")

	result = tag("keywords", "--tag", "Api", "支付", "运维", "退款")
	equal(t, result.Repeated && result.Tags == nil, true)
	b.noticed("run.tagged-already")

	result = tag("flow", "")
	equal(t, strings.Join(result.Tags, ","), "支付,API,运维,退款")
}

func TestATagKeepsTheSpellingOfTheText(t *testing.T) {
	b := bundledBench(t, modeltest.Text(`{"keywords":["IP","__init__","List<T>"]}`))
	request := on("keywords", "TCP/IP, __init__ 和 List<T>")
	request.Args, request.Input.Vars = "--tag", map[string]any{"tags": []any{}, "workspaceTags": []any{"TCP/IP", "init"}}
	equal(t, strings.Join(b.succeed(request).Tags, ","), "IP,__init__,List＜T＞")
	equal(t, strings.Join(b.notices(), "\n"), "Spelled otherwise as tags: List<T> → List＜T＞")
}

func TestFlashcardsAreQueuedUnlessToldNotTo(t *testing.T) {
	b := newBench(t, nil, modeltest.Text(cards("When do oaks flower?|in spring")))
	b.Places.Bundled = skills.Bundled
	request := on("flashcards", "Oaks flower in spring.")
	equal(t, b.succeed(request).Cards, true)
	request.Args = "--no-queue"
	equal(t, b.succeed(request).Cards, false)
}
