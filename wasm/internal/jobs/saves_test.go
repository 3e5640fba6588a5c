package jobs_test

import (
	"strings"
	"testing"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func TestHostBatchesOfCardsAndTags(t *testing.T) {
	kernel := siyuantest.Start(t)
	id := kernel.Create(t, "/学习/橡树", "橡树在春天开花。")
	batchOf := func(reply, skill, args, collect string) (*stored, *run.Runner, *modeltest.Server) {
		runner, server := runnerOf(t, kernel, modeltest.Text(reply))
		runner.Places.Bundled = skills.Bundled
		order := jobs.Order{Request: run.Request{Skill: skill, Args: args}, Kind: jobs.FromFolder, Source: "/学习", Collect: collect}
		return &stored{batch: plan(t, runner, order)}, runner, server
	}
	expect := func(cards int64, tags string) {
		t.Helper()
		queued := kernel.API(t, "riff/getRiffCards", "id", "20230218211946-2kw8jgx", "page", 1).Get("total").Int()
		if held := kernel.API(t, "attr/getBlockAttrs", "id", id).Get("tags").Str; queued != cards || held != tags {
			t.Fatalf("got %d cards and the tags %q", queued, held)
		}
	}

	const card = `{"cards": [{"question": "橡树何时开花？", "answer": "春天", "source": 1}]}`
	cards, runner, _ := batchOf(card, "flashcards", "", "")
	cards.expect(t, runner, "written")
	expect(1, "")
	again, runner, server := batchOf(card, "flashcards", "", "")
	again.expect(t, runner, "empty")
	if sent := server.Requests()[0].JSON.Get("messages.@reverse.0.content").Str; strings.Contains(sent, "何时") || strings.Contains(sent, "flashcards") {
		t.Errorf("the earlier result or its heading was read: %q", sent)
	}
	collected, runner, _ := batchOf(card, "flashcards", "", "/汇总")
	collected.expect(t, runner, "written")
	expect(2, "")
	collected.undo(t, runner)
	cards.undo(t, runner)
	expect(0, "")

	first, runner, server := batchOf(`{"keywords": ["橡树"]}`, "keywords", "--tag", "")
	first.expect(t, runner, "written")
	if first.expect(t, runner, "written"); len(server.Requests()) != 1 || strings.TrimSpace(kernel.Text(t, id)) != "橡树在春天开花。" {
		t.Errorf("after %d calls the note says %q", len(server.Requests()), kernel.Text(t, id))
	}
	second, runner, _ := batchOf(`{"keywords": ["橡树", "春天"]}`, "keywords", "--tag", "")
	second.expect(t, runner, "written")
	expect(0, "橡树,春天")
	first.undo(t, runner)
	expect(0, "春天")
}
