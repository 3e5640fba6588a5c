package jobs_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func TestHostABatchFeedsOneDatabase(t *testing.T) {
	kernel := siyuantest.Start(t)
	// Neither their paths nor their ages are in the order of their days.
	for _, meeting := range [][2]string{{"a", "时间：2026-03-16\n\n合同已经签好了。"}, {"b", "时间：2026-03-09\n\n报价单推迟到下周五。"}, {"c", "时间：2026-03-02\n\n方圆周五前整理报价单。\n\n江海续签合同。"}} {
		kernel.Create(t, "/周会/"+meeting[0], meeting[1])
	}
	runner, server := runnerOf(t, kernel, func(w http.ResponseWriter, r modeltest.Request) {
		todos := `{"action": "整理报价单", "owner": "方圆", "deadline": "周五前", "source": 2}, {"action": "续签合同", "owner": "江海", "deadline": "", "source": 3}`
		if strings.Contains(r.Prompt(), "推迟") {
			todos = `{"action": "整理报价单", "owner": "", "deadline": "下周五", "source": 2}`
		} else if strings.Contains(r.Prompt(), "签好") {
			todos = `{"action": "续签合同", "owner": "", "deadline": "", "status": "done", "source": 2}`
		}
		modeltest.Text(`{"todos": [`+todos+`]}`)(w, r)
	})
	runner.Places.Bundled = skills.Bundled
	notes := runner.Tools.Workspace()
	expect := func(want string) {
		t.Helper()
		var got []string
		places, err := notes.Databases(t.Context(), "团队任务")
		for _, place := range places {
			table, _ := notes.Table(t.Context(), place)
			for _, row := range table.Rows {
				for _, column := range table.Columns {
					if column.Kind != database.Links {
						got = append(got, row.Cells[column.ID])
					}
				}
			}
		}
		if strings.Join(got, " ") != want || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	}
	const right = "整理报价单 方圆 2026-03-20 中 待办 续签合同 江海  中 已完成"
	order := jobs.Order{Request: run.Request{Skill: "todo-extractor", Args: "--to 团队任务"}, Kind: jobs.FromFolder, Source: "/周会"}
	first := &stored{batch: plan(t, runner, order)}
	ctx, stop := context.WithCancel(t.Context())
	if err := first.run(ctx, runner, stop); err == nil {
		t.Fatal("it should have stopped")
	}
	first.expect(t, runner, "written written written")
	expect(right)
	view := jobs.Order{Request: run.Request{Skill: "sum"}, Kind: jobs.FromView, Source: "团队任务"}
	if _, err := jobs.Plan(t.Context(), runner, view); err == nil || !strings.Contains(err.Error(), "bound to a note") {
		t.Fatalf("a batch on detached rows: %v", err)
	}
	daily := kernel.Create(t, "/日记/2026-03-10", "签合同。")
	if notes := plan(t, runner, jobs.Order{Request: view.Request, Kind: jobs.FromDaily, Source: "2026-03"}).Notes; len(notes) != 1 || notes[0].ID != daily {
		t.Fatalf("a batch on daily notes: %+v", notes)
	}
	if calls := len(server.Requests()); calls != 3 {
		t.Errorf("resuming should ask about no note again, but there were %d calls", calls)
	}

	(&stored{batch: plan(t, runner, order)}).expect(t, runner, "empty empty empty")
	expect(right)
	if sent := server.Requests()[3].JSON.Get("messages.@reverse.0.content").Str; !strings.Contains(sent, "江海续签") || strings.Contains(sent, "|") {
		t.Errorf("the note that shows the database should be read without it: %s", sent)
	}

	first.undo(t, runner)
	expect("")
	first.expect(t, runner, "written written written")
	expect(right)
}
