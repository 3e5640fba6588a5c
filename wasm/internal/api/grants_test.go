package api

import (
	"slices"
	"testing"

	"siyuan-copilot/wasm/internal/tool"
)

func TestAGrantLapsesWhenItsSkillOrScriptChangesOrGoes(t *testing.T) {
	files := map[string]string{
		"agents/same.md": "Work.", "agents/edited.md": "Work.", "agents/gone.md": "Work.",
		"agents/scripted.md": "---\ntools: [count]\n---\nWork.", "tools/count.js": "",
	}
	c := call{Environment: Environment{Files: files}}
	var grants []tool.Grant
	for _, id := range []string{"same", "edited", "gone", "scripted"} {
		found, err := c.places(t.Context()).Find(t.Context(), id, nil)
		if err != nil {
			t.Fatal(err)
		}
		grants = append(grants, tool.Grant{Skill: id, Fingerprint: found.Fingerprint, Right: "createBlock"})
	}
	if got, err := lapsedGrants(t.Context(), c, grants); err != nil || len(got) != 0 {
		t.Fatalf("with no change: %v, %v", got, err)
	}
	files["agents/edited.md"], files["tools/count.js"] = "Work more.", "// changed"
	delete(files, "agents/gone.md")
	if got, err := lapsedGrants(t.Context(), c, grants); err != nil || !slices.Equal(got, grants[1:]) {
		t.Errorf("got %v, %v", got, err)
	}
}
