package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/run"
)

func TestAStateFileOfIDsHoldsNoTextAndResumes(t *testing.T) {
	f := batchFlags{state: filepath.Join(t.TempDir(), "state.json"), idsOnly: true}
	order := jobs.Order{Request: run.Request{Skill: "sum"}, Kind: jobs.FromFolder, Source: "/SECRET", Collect: "/SECRET/all"}
	note := jobs.Note{ID: "n", Path: "/SECRET/one", Status: jobs.Failed, Diagnostics: diag.List{{Message: "SECRET"}}}
	if err := f.save(jobs.Batch{Order: order, Notes: []jobs.Note{note}}); err != nil {
		t.Fatal(err)
	}
	if stored, _ := os.ReadFile(f.state); strings.Contains(string(stored), "SECRET") {
		t.Errorf("stored %s", stored)
	}
	if resumed, err := f.resumeOrPlan(t.Context(), nil, order); err != nil || resumed.Notes[0].ID != "n" {
		t.Errorf("resumed %+v, %v", resumed, err)
	}
	order.Source = "/another"
	if _, err := f.resumeOrPlan(t.Context(), nil, order); err == nil {
		t.Error("another batch was resumed from it")
	}
}
