package library

import (
	"slices"
	"testing"

	"siyuan-copilot/wasm/internal/skill"
)

func TestATestsInputIsNoSkill(t *testing.T) {
	const cases = "- input_file: minutes.md\n- {input_file: \"./a.input.md\"}\n- input_file: &zh 输入/会议 记录.md # long\n---\n- input_file: *zh\n" +
		"- input_file: named.md\n- input_file: tested.md\n- input: |\n    input_file: plain.md\n"
	files := []string{
		"a.md", named("A"), "a.tests.yaml", cases, "minutes.md", "Sam books the room.", "a.input.md", "# Notes", "输入/会议 记录.md", "角色分工：小王订会议室。",
		"b/SKILL.md", named("B"), "b/tests.yaml", "- input_file: ../shared.md", "shared.md", "Lunch is at noon.",
		"named.md", named("N"), "tested.md", "Shorten this.", "tested.tests.yaml", "", "plain.md", "Shorten this.",
	}
	for _, sign := range []string{".git/HEAD", "REPOSITORY.txt", "none.txt"} {
		for _, folder := range []string{"agents/", "agents/team/"} {
			places := placesOf(filesOf(under(folder, slices.Concat(files, []string{sign, ""})...)...))
			if got := listed(t, places); got != "a b named plain tested" {
				t.Errorf("%s in %s: listed %q", sign, folder, got)
			}
			if a, err := places.Find(t.Context(), "a", nil); err != nil || a.Name.En != "A" {
				t.Errorf("%s in %s: found %v, %v", sign, folder, a, err)
			}
			if _, err := places.Find(t.Context(), "minutes", nil); !NotFound.Matches(err) {
				t.Errorf("%s in %s: an input gave %v", sign, folder, err)
			}
		}
	}
	places := placesOf(filesOf(under("agents/", files[:6]...)...))
	if !places.AloneInFolder(skill.Location{Source: skill.FromUser, File: "a.md"}) {
		t.Error("an input counts as a second skill")
	}
}

func TestARescanFollowsATestsInputs(t *testing.T) {
	p := newPicker(t)
	p.save("agents/a.md", named("A"))
	p.save("agents/in.md", "Text")
	for _, c := range [][2]string{{"", "a=A, in=in no-name"}, {"- input_file: in.md", "a=A"}, {"- input: Text", "a=A, in=in no-name"}} {
		if c[0] != "" {
			p.save("agents/a.tests.yaml", c[0])
		}
		p.wait()
		if p.expect(c[1]); c[0] != "" && slices.Contains(p.read, "agents/a.md") {
			t.Errorf("read %v", p.read)
		}
	}
	if p.expect("a=A, in=in no-name"); p.read != nil {
		t.Errorf("read %v", p.read)
	}
	p.known = nil
	if p.expect("a=A, in=in no-name"); len(p.read) != 3 {
		t.Errorf("read %v", p.read)
	}
}
