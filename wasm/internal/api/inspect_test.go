package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/skill"
)

func TestInspectListsWhatASkillIsMadeOf(t *testing.T) {
	const usesTools, cases = "---\ntools: [own, common]\n---\nWork.", "- assert: [{type: contains, value: a}]"
	library := map[string]string{
		"tools/common.js": "", "agents/tools/own.js": "", "agents/README.md": "",
		"agents/top.md": usesTools, "agents/top.tests.yaml": cases + "\n  input_file: in.txt", "agents/in.txt": "a", "agents/recordings/top.json": "{}",
		"agents/one/one.md": usesTools, "agents/one/tools/own.js": "", "agents/one/CHANGELOG.md": "", "agents/one/below/other.md": "Hi.",
		"agents/two/a.md": usesTools, "agents/two/b.md": "Hi.", "agents/two/tools/own.js": "", "agents/two/README.md": "",
		"agents/broken.md": "---\ntools: [own, common\n---\nWork.", "tools/own.js": "", "tools/unused.js": "",
		"agents/new/new.md": "Hi.", "agents/new/tools/notNamedYet.js": "",
		"agents/twin.md": "Hi.", "agents/twin.v2.md": "Hi.", "agents/twin.tests.yaml": cases,
		"agents/pack/SKILL.md": "Hi.", "agents/pack/tests.yaml": cases, "agents/pack/notes/deep.md": "", "agents/pack/.git/config": "",
	}
	for file, want := range map[string][]string{
		"top.md":        {"skill agents/top.md", "tests agents/top.tests.yaml", "shared script agents/tools/own.js", "shared script tools/common.js", "shared other agents/in.txt", "recording agents/recordings/top.json"},
		"one/one.md":    {"skill agents/one/one.md", "script agents/one/tools/own.js", "shared script tools/common.js", "document agents/one/CHANGELOG.md"},
		"two/a.md":      {"skill agents/two/a.md", "shared script agents/two/tools/own.js", "shared script tools/common.js", "shared document agents/two/README.md"},
		"broken.md":     {"skill agents/broken.md", "shared script agents/tools/own.js", "shared script tools/common.js"},
		"new/new.md":    {"skill agents/new/new.md", "script agents/new/tools/notNamedYet.js"},
		"twin.v2.md":    {"skill agents/twin.v2.md", "shared tests agents/twin.tests.yaml"},
		"pack/SKILL.md": {"skill agents/pack/SKILL.md", "tests agents/pack/tests.yaml", "other agents/pack/notes/deep.md"},
	} {
		reply, err := inspect(t.Context(), call{Environment: Environment{Files: library}}, skill.Location{Source: skill.FromUser, File: file})
		var got []string
		for _, f := range reply.Files {
			got = append(got, fmt.Sprint(map[bool]string{true: "shared "}[f.Shared], f.Role, " ", f.Path))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", file, got, err, want)
		}
	}
}

func TestInspectGivesTheTextOfABundledSkill(t *testing.T) {
	bundled, _ := listSkills(t.Context(), call{}, LibraryRequest{})
	for _, summary := range bundled.Skills {
		reply, err := inspect(t.Context(), call{}, summary.Location)
		if err != nil || len(reply.Files[0].Content) == 0 || !strings.Contains(string(reply.Files[0].Content), reply.Prompt) {
			t.Errorf("%s: the file does not hold its prompt: %v", summary.ID, err)
		}
	}
}

func TestInspectListsTheScriptsOfRules(t *testing.T) {
	reply, err := inspect(t.Context(), call{}, skill.Location{Source: skill.FromBundled, File: "todo-extractor.md"})
	var scripts []string
	for _, file := range reply.Files {
		if file.Role == RoleScript && len(file.Content) > 0 {
			scripts = append(scripts, file.Path)
		}
	}
	if err != nil || !slices.Contains(scripts, "agents/tools/readTodos.js") || !slices.Contains(scripts, "agents/tools/todoNames.js") {
		t.Errorf("got %v, %v", scripts, err)
	}
}

func TestInspectFindsAStepWhoseSkillIsMissing(t *testing.T) {
	files := map[string]string{"agents/flow.md": "---\nname: Flow\nsteps: [{skill: nowhere}]\n---\n"}
	reply, err := inspect(t.Context(), call{Environment: Environment{Files: files}}, skill.Location{Source: skill.FromUser, File: "flow.md"})
	if err != nil || len(reply.Skill.Diagnostics) != 1 || reply.Skill.Diagnostics[0].Code != "skill.missing-skill" {
		t.Errorf("got %v, %v", reply.Skill.Diagnostics, err)
	}
}

func TestInspectListsTheScriptsOfARepository(t *testing.T) {
	files := map[string]string{
		"agents/team/LICENSE": "", "agents/team/tools/own.js": "", "agents/team/tools/unused.js": "", "agents/team/tools/needed.js": "", "tools/own.js": "",
		"agents/team/skills/a.md": "---\ntools: own\nprerequisites: [tool:needed]\n---\nWork.", "agents/team/skills/说明.md": "# 说明", "agents/team/skills/test_cases.md": "",
		"agents/team/top.md": "Work.",
	}
	for file, want := range map[string]string{
		"team/skills/a.md": "[{agents/team/skills/a.md skill false []} {agents/team/skills/test_cases.md tests false []} {agents/team/tools/needed.js script true []} {agents/team/tools/own.js script true []}]",
		// It must not take along the scripts of the skills below it.
		"team/top.md": "[{agents/team/top.md skill false []}]",
	} {
		reply, err := inspect(t.Context(), call{Environment: Environment{Files: files}}, skill.Location{Source: skill.FromUser, File: file})
		if got := fmt.Sprint(reply.Files); err != nil || got != want {
			t.Errorf("%s: got %s, %v", file, got, err)
		}
	}
}

func BenchmarkListARepositoryOfDrafts(b *testing.B) {
	for _, count := range []int{300, 3000} {
		files := map[string]string{"agents/team/LICENSE": ""}
		for i := range count {
			files[fmt.Sprintf("agents/team/skills/s%d/SKILL.md", i)] = "Work."
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				_, _ = listSkills(b.Context(), call{Environment: Environment{Files: files}}, LibraryRequest{})
			}
		})
	}
}
