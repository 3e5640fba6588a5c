package tool

import (
	"context"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
)

func TestAnErrorThatAScriptPassesOnIsInTheUsersWords(t *testing.T) {
	refused := diag.Define(diag.Error, "test.refused", "No SiYuan.", "没有思源。").WithFix("Start it.", "请启动。").WithCommandFix("Set SIYUAN_BASE_URL.")
	threw := diag.Define(diag.Error, "test.threw", "Failed: {cause}", "出错：{cause}")
	job := Job{Run: func(_ context.Context, trace *Trace) (Result, error) {
		return Result{}, threw.New(trace.Quote(refused.New()))
	}}
	trace := job.trace(t.Context(), "script", "{}")
	shown := trace.Diagnostics[0]
	if shown.Text() != diag.Words("Failed: No SiYuan.", "出错：没有思源。") || shown.Fix.Zh != "请启动。" {
		t.Errorf("the user reads %+v", shown)
	}
	if !strings.HasSuffix(trace.Result, "No SiYuan. Set SIYUAN_BASE_URL.") {
		t.Errorf("the model reads %s", trace.Result)
	}
}
