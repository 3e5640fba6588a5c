package jobs_test

import (
	"testing"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func TestHostANoteIsNotDoneUntilAModelHasReadIt(t *testing.T) {
	kernel := siyuantest.Start(t)
	id := kernel.Create(t, "/无模型/a", "方圆明天整理报价单。\n\n- [ ] 续签合同")
	before := kernel.Text(t, id)
	runner, _ := runnerOf(t, kernel, modeltest.Text(`{"todos": []}`))
	models := runner.Models
	runner.Places.Bundled, runner.Models = skills.Bundled, model.Settings{}
	s := &stored{batch: plan(t, runner, jobs.Order{Request: run.Request{Skill: "todo-extractor"}, Kind: jobs.FromFolder, Source: "/无模型"})}
	s.expect(t, runner, "failed")
	if !model.NoneSetUp(s.batch.Notes[0].Diagnostics) || kernel.Text(t, id) != before {
		t.Fatalf("got %v, and the note is %q", s.batch.Notes[0].Diagnostics, kernel.Text(t, id))
	}
	runner.Models = models
	s.expect(t, runner, "written")
}
