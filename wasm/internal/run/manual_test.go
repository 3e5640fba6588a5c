package run_test

import (
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/workspace"
)

// pageExamples runs the fenced examples of a page of the manual, with the page's own replies as the model.
type pageExamples struct {
	*bench
	replies chan string
	// shown gives a result as the page prints it.
	shown func(markdown string) string
}

func newExamples(t *testing.T) *pageExamples {
	replies := make(chan string, 8)
	b := newBench(t, nil, func(w http.ResponseWriter, r modeltest.Request) {
		select {
		case reply := <-replies:
			modeltest.Text(reply)(w, r)
		default:
			modeltest.Error(http.StatusBadRequest, "the page shows no reply for this call")(w, r)
		}
	})
	return &pageExamples{bench: b, replies: replies, shown: func(markdown string) string { return markdown }}
}

// The second word of a fence says what the block is: a file, another note, the report of lint, or a run's input, command,
// reply, prompt, result or rows. A reply that would only distract a reader stands in an HTML comment.
func (e *pageExamples) run(page string) {
	t, files, attrs := e.t, fstest.MapFS{}, map[string]string{}
	e.Places.User = files
	notes := e.Tools.Notes.(workspace.Memory)
	request := run.Request{Input: run.Input{Attrs: attrs}}
	var shownReports string
	fences := regexp.MustCompile("(?ms)^```\\w+ (\\S+)\n(.*?)\n```$").FindAllStringSubmatch(page, -1)
	equal(t, 2*len(fences), strings.Count(page, "\n```"))
	for _, fence := range fences {
		switch role, text := fence[1], fence[2]; role {
		case "note":
			title, content, _ := strings.Cut(strings.TrimPrefix(text, "# "), "\n\n")
			notes = append(notes, workspace.Note{ID: dayID(len(notes)), Title: title, Content: content})
			e.Tools.Notes = notes
		case "input":
			request.Input.Above = text
		case "command":
			request.Skill, request.Args, _ = strings.Cut(text, " ")
		case "reply":
			e.replies <- text
		case "prompt":
			e.replies <- "Done."
			e.try(request)
			equal(t, e.lastPrompt(), text)
		case "result":
			result := e.succeed(request)
			equal(t, e.shown(result.Markdown), text)
			equal(t, len(e.replies), 0)
			maps.Copy(attrs, result.Remember)
		case "rows":
			equal(t, filledCells(e.succeed(request).Rows), text)
			equal(t, len(e.replies), 0)
		case "lint":
			shownReports += text + "\n"
		default:
			files[strings.TrimPrefix(role, "agents/")] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	var reports string
	linted, _ := e.Places.Lint(e.ctx, "")
	for _, s := range linted {
		reports += s.Diagnostics.Report()
	}
	equal(t, len(linted), len(files))
	equal(t, reports, shownReports)
}

func filledCells(proposal *database.Proposal) string {
	var lines []string
	for _, row := range proposal.Rows {
		var cells []string
		for _, column := range proposal.Columns {
			if value := row.Cells[column.ID].Now; value != "" {
				cells = append(cells, column.Name+"："+value)
			}
		}
		lines = append(lines, strings.Join(cells, "，"))
	}
	return strings.Join(lines, "\n")
}

func TestTheChineseExamplesRun(t *testing.T) {
	reference := regexp.MustCompile(`\(\(\S+ "(.*?)"\)\)`)
	for _, name := range []string{"zh/getting-started", "zh/recipes"} {
		t.Run(name, func(t *testing.T) {
			e := newExamples(t)
			e.withWeek().Places.Bundled = skills.Bundled
			e.shown = func(markdown string) string { return reference.ReplaceAllString(markdown, "$1") }
			e.run(readPage(t, name))
		})
	}
}

// The READMEs' examples are not fenced, and nor are the variations in the guides.
func TestTheGuidesNameOnlyCommandsAndFlagsThatExist(t *testing.T) {
	b := newBench(t, nil)
	b.Places.Bundled = skills.Bundled
	command := regexp.MustCompile("`/([a-z-]+) ([^`]+)`")
	for _, name := range []string{"../README", "../plugin/README", "../plugin/README_zh_CN", "zh/getting-started", "zh/recipes"} {
		for _, typed := range command.FindAllStringSubmatch(readPage(t, name), -1) {
			found, err := b.Places.Find(b.ctx, typed[1], nil)
			if err == nil {
				_, err = found.Bind(skill.Arguments{Typed: typed[2]}, nil, b.Now)
			}
			if err != nil {
				t.Errorf("%s has %s: %v", name, typed[0], err)
			}
		}
	}
}
