package api_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/api"
)

func TestTheRehearsalReachesTheEndOfARun(t *testing.T) {
	var events strings.Builder
	err := api.Rehearse(&events)
	if result := gjson.Get(events.String(), "..#.data.result.markdown").String(); err != nil || !strings.Contains(result, "**写周报** · 张三 · 2") {
		t.Errorf("got %v after\n%s", err, events.String())
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		if err := api.Rehearse(&strings.Builder{}); err != nil {
			b.Fatal(err)
		}
	}
}
