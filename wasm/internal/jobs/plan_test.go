package jobs_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func TestABatchStartedByAnAliasResumes(t *testing.T) {
	kernel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data := `{}`
		if strings.Contains(r.URL.Path, "sql") {
			data = `[{"id":"20240610090000-aaaaaaa","root_id":"20240610090000-aaaaaaa","box":"20240610090000-bbbbbbb","hpath":"/a"}]`
		}
		_, _ = fmt.Fprintf(w, `{"code":0,"data":%s}`, data)
	}))
	defer kernel.Close()
	runner, _ := runnerOf(t, &siyuantest.Kernel{Client: &siyuan.Client{BaseURL: kernel.URL, Transport: http.DefaultTransport}})
	runner.Places.Bundled = skills.Bundled
	order := jobs.Order{Request: run.Request{Skill: "summarise"}, Kind: jobs.FromTag, Source: "x"}
	batch := plan(t, runner, order)
	for _, want := range []string{"summarize", ""} { // The second was stored without the id.
		stored, _ := json.Marshal(batch)
		if resumed, err := jobs.Resume(stored, order); err != nil || resumed.SkillID != want {
			t.Errorf("resumed %q, want %q: %v", resumed.SkillID, want, err)
		}
		batch.SkillID = ""
	}
}
