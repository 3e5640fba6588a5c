package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/api"
)

const bundledFolder = "../../../skills"

// The recorded model fails some fair cases, so the replay holds every verdict to what it was, not to a pass.
func TestTheBundledCasesReplayToTheirPublishedVerdicts(t *testing.T) {
	published, err := os.ReadFile(bundledFolder + "/verdicts.txt")
	if err != nil {
		t.Fatal(err)
	}
	var progress strings.Builder
	replay := exec.CommandContext(t.Context(), "siyuan-copilot", "test", bundledFolder, "--min-pass", "0")
	replay.Stderr = &progress
	if table, err := replay.Output(); err != nil || string(table) != string(published) {
		t.Errorf("%v: the verdicts are not those of skills/verdicts.txt; docs/quality.md says how to record again\n%s\n%s", err, table, &progress)
	}

	bundled, problems := api.WorkspacePlaces(t.Context(), nil).Scan(t.Context(), nil, time.Now())
	for _, s := range bundled {
		problems = append(problems, s.Diagnostics...)
		if cases := strings.Count(string(published), "  "+s.ID+": "); cases < 2 || s.Version == "" || s.Usage.En == s.Usage.Zh {
			t.Errorf("%s needs a version, usage in both languages and two cases; it has %d", s.ID, cases)
		}
	}
	if len(bundled) == 0 || len(problems) > 0 {
		t.Errorf("%d bundled skills:\n%s", len(bundled), problems.Report())
	}
}
