package skill

import (
	"path"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

type dialect int

const (
	sectioned dialect = iota
	agentSkills
	nocoBase
)

func dialectOf(file string) dialect {
	switch strings.ToLower(path.Base(file)) {
	case "skill.md":
		return agentSkills
	case "skills.md":
		return nocoBase
	}
	return sectioned
}

// OwnsFolder reports whether the skill is a SKILL.md or SKILLS.md, whose folder gives its command and belongs to it.
func (l Location) OwnsFolder() bool { return dialectOf(l.File) != sectioned && path.Dir(l.File) != "." }

// command is the id of the skill in the file.
func (l Location) command() string {
	if l.OwnsFolder() {
		return path.Base(path.Dir(l.File))
	}
	stem, _, _ := strings.Cut(path.Base(l.File), ".")
	return strings.TrimSpace(stem)
}

// TestFiles lists where the skill's tests may be, by paths within its place. New tests belong in the first.
// The last is test_cases.md, which for a lone file is shared with the other skills in its folder.
func (l Location) TestFiles() []string {
	name := l.command() + ".tests.yaml"
	if dialectOf(l.File) != sectioned {
		name = "tests.yaml"
	}
	return []string{path.Join(path.Dir(l.File), name), path.Join(path.Dir(l.File), "test_cases.md")}
}

// scriptFolders lists where a skill's scripts may be, its own folder first.
func (l Location) scriptFolders() []folder {
	return []folder{{l.Source, path.Join(path.Dir(l.File), "tools")}, {sharedTools, "."}}
}

func (l Location) describe() diag.Text {
	switch l.Source {
	case FromBundled:
		return diag.Text{En: "the bundled " + l.File, Zh: "内置的 " + l.File}
	case FromSiYuan:
		return diag.Text{En: "SiYuan's " + l.File, Zh: "思源的 " + l.File}
	}
	return inBoth(l.File)
}
