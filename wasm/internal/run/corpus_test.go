package run_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

// The corpus has the shapes that SKILL.md files written for other programs have, also those that YAML or Jinja would refuse.
func TestSkillsOfOtherProgramsLoadAndAreSentAsWritten(t *testing.T) {
	descriptionEnds := map[string]string{
		"kitchen/colon-in-description": "Use when: the user lists what is in the fridge",
		"kitchen/hash-in-description":  "#soup or #bread",
		"kitchen/no-frontmatter":       "",
		"office/arguments":             "an agenda for a meeting.",
		"office/braces":                "that nothing fills.",
		"office/会议纪要":                  "先列结论，再列待办",
	}
	for _, lineEnd := range []string{"\n", "\r\n"} {
		for folder, end := range descriptionEnds {
			file := folder + "/SKILL.md"
			data, err := fs.ReadFile(os.DirFS("testdata/corpus"), file)
			equal(t, err, nil)
			b := newBench(t, nil, modeltest.Text("Done."))
			b.Places.User = fstest.MapFS{file: {Data: []byte(strings.ReplaceAll(string(data), "\n", lineEnd))}}
			skills, problems := b.Places.Scan(b.ctx, nil, b.Now)
			if len(skills) != 1 || problems != nil {
				t.Fatalf("%s: %d skills\n%s", file, len(skills), problems.Report())
			}
			s := skills[0]
			contains(t, s.Description.En, end)
			equal(t, b.succeed(run.Request{Skill: s.ID, Location: &s.Location, Input: run.Input{Selection: "The note."}}).Markdown, "Done.")

			body := string(data)
			if strings.HasPrefix(body, "---\n") {
				_, body, _ = strings.Cut(body, "\n---\n")
			}
			body = strings.NewReplacer("$ARGUMENTS", "", "${CLAUDE_SKILL_DIR}", ".").Replace(strings.TrimSpace(body))
			if sent := b.lastPrompt(); !strings.Contains(sent, body) || !strings.HasSuffix(sent, "The note.") {
				t.Errorf("%s was not sent as it is written, with the input after it:\n%s", file, sent)
			}
		}
	}
}
