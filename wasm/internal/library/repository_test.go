package library

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/skill"
)

const (
	page     = "# About\n\nWrite `{{ selection }}` in a prompt:\n\n```markdown\n---\nname: A\n---\n<!-- prompt -->\n{{ selection }}\n```\n"
	usesTool = "---\nname: A\ntools: [lookup, searchNotes]\n---\nHi"
)

// paperwork is what a repository holds besides its skills.
var paperwork = []string{
	"README.md", page, "README.zh-Hans.md", page, "CONTRIBUTING.md", page, "CHANGELOG.md", page, "LICENSE", "MIT", "CODE_OF_CONDUCT.md", page,
	"AGENTS.md", "You are an agent that works on this repository.", "GEMINI.md", "@./skills/a/SKILL.md", "RELEASE-NOTES.md", page,
	"说明.md", page, "安装指南.md", "\ufeff# 安装\r\n", "使用手册.md", "# \xca\xb9\xd3\xc3", "usage.md", "---\ntitle: Usage\ndescription: How\n---\nText",
	"docs/writing.md", "---\ntitle: Writing\ndescription: How\n---\n{{ broken", "docs/skills.md", page, "docs/deep/plan.md", "Plan it.", "docs/old.markdown", page,
	"文档/入门.md", "---\nname: 入门\n---\n先安装。", "templates/new.md", usesTool, ".github/ISSUE_TEMPLATE/bug.md", "---\nname: Bug\nabout: A bug\n---\nWhat?",
}

func under(folder string, namesAndTexts ...string) []string {
	moved := slices.Clone(namesAndTexts)
	for i := 0; i < len(moved); i += 2 {
		moved[i] = folder + moved[i]
	}
	return moved
}

// listed is the ids of a library's skills in order of name, with any problem but a missing name.
func listed(t *testing.T, places Places) string {
	skills, problems := places.Scan(t.Context(), nil, monday)
	var ids []string
	for _, s := range skills {
		ids = append(ids, strings.TrimSpace(s.ID+" "+strings.ReplaceAll(codes(s.Diagnostics), "no-name", "")))
	}
	slices.Sort(ids)
	return strings.TrimSpace(strings.Join(ids, " ") + " " + codes(problems))
}

func TestARepositoryGivesItsSkillsAndNothingElse(t *testing.T) {
	layouts := map[string][]string{
		"top":        {"a.md", usesTool, "b.md", "Shorten this."},
		"role":       {"a.md", usesTool, "b.md", "# Role\nAn editor"},
		"agents":     {"agents/a.john.md", usesTool, "agents/b.md", "# Editing\nBe brief.", "agents/README.md", page},
		"categories": {"会议/a.md", usesTool, "写作/中文/b.md", "# B\n```\n{{ selection }}\n```", "写作/README.md", page},
		"folders":    {"skills/a/SKILL.md", usesTool, "skills/a/LICENSE.txt", "", "skills/x/b/SKILL.md", "# B", "SKILLS.md", page, "template/SKILL.md", named("T")},
		"hidden":     {".claude/skills/a/SKILL.md", usesTool, ".agents/skills/b/SKILL.md", "Hi", ".claude/skills/b/SKILL.md", "Hi"},
	}
	for layout, files := range layouts {
		for _, folder := range []string{"agents/team/", "agents/vendor/team-main/", "agents/"} {
			all := under(folder, slices.Concat(files, paperwork, []string{"tools/lookup.js", "own", "tools/searchNotes.js", "own"})...)
			places := placesOf(filesOf(append(all, "tools/lookup.js", "shared")...))
			if got := listed(t, places); got != "a b" {
				t.Errorf("%s in %s: listed %q", layout, folder, got)
			}
			a, err := places.Find(t.Context(), "a", nil)
			if err != nil || len(a.Tools) != 2 || a.Tools[0].Script.Source != "own" || a.Tools[1].Script == nil {
				t.Errorf("%s in %s: found %v, %v", layout, folder, a, err)
			}
			if _, err := places.Find(t.Context(), "说明", nil); !NotFound.Matches(err) {
				t.Errorf("%s in %s: a document gave %v", layout, folder, err)
			}
		}
	}
}

func TestASubscriptionsHiddenFoldersReadAsAClones(t *testing.T) {
	for _, mark := range []string{".", "_"} {
		files := under("agents/team/", "LICENSE", "", mark+"claude/skills/a/SKILL.md", "Hi", "skills/b/SKILL.md", "Hi", mark+"agents/skills/b/SKILL.md", "Hi",
			mark+"claude/commands/c.md", named("C"), "site/"+mark+"claude/skills/d/SKILL.md", "Hi")
		if got := listed(t, placesOf(filesOf(files...))); got != "a b" {
			t.Errorf("with %s: listed %q", mark, got)
		}
	}
}

func TestWhatOnlyLooksLikePaperworkIsASkill(t *testing.T) {
	for want, files := range map[string][]string{
		// No repository: everything is read as it always was.
		"SWOT weekly 说明": {"work/docs/weekly.md", "# Weekly", "work/说明.md", "# 说明", "work/SWOT.md", "# SWOT"},
		// The user's own folder with its README, and their whole library under version control.
		"notes 说明":          {"work/README.md", page, "work/notes.md", "# Notes\nTidy them.", "work/说明.md", "解释一下。"},
		"deep notes weekly": {".git/HEAD", "", "templates/weekly.md", named("W") + "{{ selection }}", "notes.md", "# Notes\nTidy them.", "work/deep.md", "# Deep\nThink."},
		"docs faq release-notes security tested": under("team/", ".git/HEAD", "", "security.md", named("S"), "release-notes.md", named("R"), "文档/faq.md", named("F")+"{{ selection }}",
			"skills/docs/SKILL.md", named("D"), "docs/tested.md", "# T", "docs/tested.tests.yaml", "", "examples/sample.md", usesTool, "skill-template.md", usesTool, "design.md", page),
		"broken bad-yaml": {"team/.git/HEAD", "", "team/broken.md", "---\nname: [\n---\n# Title"},
		"one two":         {"one/LICENSE", "", "one/SKILL.md", named("One"), "one/notes.md", named("N"), "one/skills/two/SKILL.md", named("Two")},
	} {
		if got := listed(t, placesOf(filesOf(under("agents/", files...)...))); got != want {
			t.Errorf("listed %q, want %q", got, want)
		}
	}
}

func TestEachRepositoryKeepsToItself(t *testing.T) {
	const calls = "---\nname: C\nsteps: [{skill: helper}, {skill: short}]\n---\nHi"
	repository := func(name string) []string {
		return under("agents/"+name+"/", ".git/HEAD", "", "tools/lookup.js", name, "x/helper.md", "---\nname: H\naliases: short\ntools: lookup\n---\nHi",
			"x/"+name+".md", calls, name+"-prose/SKILL.md", "---\nname: P\n---\nUse the helper skill.")
	}
	// The user's helper calls red, which would be a cycle if red called it back.
	places := placesOf(filesOf(slices.Concat(repository("red"), repository("blue"), []string{"agents/helper.md", "---\nname: Mine\nsteps: [{skill: red}]\n---\nHi"})...))
	if got := listed(t, places); strings.Contains(got, "cycle") || strings.Contains(got, "missing") {
		t.Errorf("listed %q", got)
	}
	for _, name := range []string{"red", "blue"} {
		caller, _ := places.Find(t.Context(), name, nil)
		if helper, err := places.FindFrom(t.Context(), caller, "helper"); err != nil || helper.Tools[0].Script.Source != name {
			t.Errorf("%s called %v, %v", name, helper, err)
		}
		if helper, err := places.FindFrom(t.Context(), caller, "short"); err != nil || helper.Repository != name {
			t.Errorf("%s called the alias of %v, %v", name, helper, err)
		}
		caller, _ = places.Find(t.Context(), name+"-prose", nil)
		if named, _ := places.Named(t.Context(), caller); len(named) != 1 || named[0].Skill.File != name+"/x/helper.md" {
			t.Errorf("%s named %v", name, named)
		}
	}
}

func TestScriptsAboveAnOrdinarySkillOnlyFillGaps(t *testing.T) {
	a, _ := placesOf(filesOf("agents/work/deep/a.md", "---\ntools: [lookup, searchNotes, other]\n---\nHi", "tools/lookup.js", "shared",
		"agents/work/tools/lookup.js", "above", "agents/work/tools/searchNotes.js", "above", "agents/work/tools/other.js", "above")).Find(t.Context(), "a", nil)
	if len(a.Tools) != 3 || a.Tools[0].Script.Source != "shared" || a.Tools[1].Script != nil || a.Tools[2].Script.Source != "above" {
		t.Errorf("bound %v", a.Tools)
	}
}

func TestARescanFollowsARepository(t *testing.T) {
	p := newPicker(t)
	p.save("agents/team/x/a.md", "---\nname: A\ntools: lookup\n---\nHi")
	p.save("agents/team/design.md", page)
	p.wait()
	p.expect("design=design no-name late-frontmatter, a=A unknown-tool")
	p.save("agents/team/.git/HEAD", "")
	p.save("agents/team/tools/lookup.js", "")
	p.wait()
	p.expect("a=A")
	p.expect("a=A")
	if at := (skill.Location{Source: skill.FromUser, File: "team/x/a.md"}); p.known[0].Location != at || p.known[0].Repository != "team" {
		t.Errorf("listed %v", p.known[0])
	}
}

type noGitFS struct {
	fstest.MapFS
	t *testing.T
}

func (n noGitFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if strings.Contains(name, ".git") {
		n.t.Errorf("listed %s", name)
	}
	return n.MapFS.ReadDir(name)
}

func TestGitsOwnFolderIsNeverListed(t *testing.T) {
	files := filesOf("team/.git/refs/a.md", named("A"), ".git/b.md", named("B"), "team/c.md", named("C"))
	if got := listed(t, Places{User: noGitFS{files, t}}); got != "c" {
		t.Errorf("listed %q", got)
	}
}
