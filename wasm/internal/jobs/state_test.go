package jobs

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/textutil"
)

func TestAStateWithoutTextResumes(t *testing.T) {
	order := Order{Request: run.Request{Skill: "sum"}, Kind: FromFolder, Source: "/SECRET", Collect: "/SECRET/all"}
	note := Note{ID: "n", Path: "/SECRET/one", Status: Failed, Diagnostics: diag.List{{Message: "SECRET"}}}
	note.Calls = append(note.Calls, []byte(`{"place": "abc", "data": {"path": "/SECRET"}}`))
	batch := Batch{Version: version, ID: "20260101090000-abcdefg", Order: order, Notes: []Note{note}}
	// The plugin resumes from a state that has no source, and saves it again.
	stored := textutil.JSON(batch.withoutText().withoutText())
	if strings.Contains(stored, "SECRET") || !strings.Contains(stored, "abc") || batch.Notes[0].Path == "" {
		t.Errorf("stored %s of %+v", stored, batch)
	}
	if resumed, err := Resume([]byte(stored), order); err != nil || resumed.Notes[0].ID != "n" || resumed.Collect != order.Collect {
		t.Errorf("resumed %+v, %v", resumed, err)
	}
	order.Source = "/another"
	if _, err := Resume([]byte(stored), order); !otherOrder.Matches(err) {
		t.Errorf("another batch got %v", err)
	}
}
