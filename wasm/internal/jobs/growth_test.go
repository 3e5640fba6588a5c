package jobs_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/textutil"
)

// BenchmarkGrowth gives the kernel's processor time for 100 notes and for 1,000, each in a new workspace.
func BenchmarkGrowth(b *testing.B) {
	type work struct {
		name string
		do   func(*testing.B, *siyuantest.Kernel)
	}
	for _, layout := range []struct {
		name     string
		inFolder int
		works    []work
	}{
		{"folders-of-100", 100, []work{{"batch", batchInto("")}, {"collected", batchInto("/Results")}}},
		{"one-folder", 1000, []work{{"batch", batchInto("")}, {"bare-writes", appendToEach}}},
	} {
		forHundred := map[string]time.Duration{}
		for _, count := range []int{100, 1000} {
			b.Run(fmt.Sprint(layout.name, "/", count), func(b *testing.B) {
				kernel := workspaceOf(b, count, layout.inFolder)
				for _, work := range layout.works {
					b.Run(work.name, func(b *testing.B) {
						before := kernel.CPU(b)
						work.do(b, kernel)
						used := kernel.CPU(b) - before
						b.ReportMetric(0, "ns/op")
						b.ReportMetric(used.Seconds(), "kernel-s")
						if count == 100 {
							forHundred[work.name] = used
						} else if forHundred[work.name] > 0 {
							b.ReportMetric(used.Seconds()/forHundred[work.name].Seconds(), "times-100")
						}
					})
				}
			})
		}
	}
}

func workspaceOf(b *testing.B, count, inFolder int) *siyuantest.Kernel {
	kernel := siyuantest.Start(b)
	for n := range count {
		kernel.API(b, "filetree/createDocWithMd", "notebook", kernel.Notebook, "path", fmt.Sprintf("/Meetings/%d/note %04d", n/inFolder, n),
			"markdown", fmt.Sprintf("周会 %d\n\n- 张三周五前提交报告\n- 李四跟进合同", n))
	}
	return kernel
}

// batchInto stores its progress in the workspace, as the plugin does.
func batchInto(collect string) func(*testing.B, *siyuantest.Kernel) {
	return func(b *testing.B, kernel *siyuantest.Kernel) {
		runner, _ := runnerOf(b, kernel, answer)
		planned := plan(b, runner, jobs.Order{Request: run.Request{Skill: "sum"}, Kind: jobs.FromSearch, Source: "周会", Collect: collect})
		var last jobs.Batch
		err := jobs.Run(b.Context(), *runner, planned, jobs.Host{
			Concurrency: jobs.DefaultConcurrency, Journal: func(context.Context, jobs.Write) {}, Emit: func(jobs.Event) {},
			Save: func(ctx context.Context, progress jobs.Batch) error {
				last = progress
				return kernel.WriteFile(ctx, "/data/storage/petal/copilot/batch.json", []byte(textutil.JSON(progress)))
			},
		})
		if at := slices.IndexFunc(last.Notes, func(note jobs.Note) bool { return note.Status != jobs.Written }); err != nil || at >= 0 {
			b.Fatalf("note %d was not written: %v", at, err)
		}
	}
}

// appendToEach is the least that writing to each note can cost: one request, with no reading and no guard.
func appendToEach(b *testing.B, kernel *siyuantest.Kernel) {
	for _, note := range kernel.API(b, "query/sql", "stmt", "SELECT id, content FROM blocks WHERE type = 'd' LIMIT 10000").Array() {
		if strings.HasPrefix(note.Get("content").Str, "note") {
			kernel.API(b, "block/appendBlock", "parentID", note.Get("id").Str, "dataType", "markdown", "data", "Result")
		}
	}
}
