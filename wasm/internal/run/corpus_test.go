package run_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

// publicSkills holds other people's SKILL.md files, which are no part of the repository.
const publicSkills = "../../../../shared/corpus"

func TestPublicSkillsLoadAndRun(t *testing.T) {
	corpus := os.DirFS(publicSkills)
	files, _ := fs.Glob(corpus, "*/*/SKILL.md")
	if len(files) == 0 {
		t.Skip("SKIPPED: no public skills in ../shared/corpus")
	}
	b := newBench(t, nil, modeltest.Text("Done."))
	b.Places.User = corpus
	skills, problems := b.Places.Scan(b.ctx, nil, b.Now)
	equal(t, problems.Report(), "")
	equal(t, len(skills), len(files))
	for _, s := range skills {
		if s.Description.En == "" {
			t.Errorf("%s has no description", s.File)
		}
		request := run.Request{Skill: s.ID, Location: &s.Location, Input: run.Input{Selection: "The note."}}
		equal(t, b.succeed(request).Markdown, "Done.")
		text, _ := fs.ReadFile(corpus, s.File)
		_, body, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n---\n")
		body = strings.NewReplacer("$ARGUMENTS", "", "${CLAUDE_SKILL_DIR}", ".").Replace(strings.TrimSpace(body))
		if sent := b.lastPrompt(); !strings.Contains(sent, body) || !strings.HasSuffix(sent, "The note.") {
			t.Errorf("%s was not sent as it is written, with the input after it", s.File)
		}
	}
	t.Logf("ran %d public skills", len(skills))
}
