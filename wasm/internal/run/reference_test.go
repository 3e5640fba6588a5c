package run_test

import (
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/template"
)

// readReference joins the pages on the skill language. An example may use a skill of an earlier page.
func readReference(t *testing.T) (reference string) {
	for _, name := range []string{
		"skills", "skill-files", "parameters", "templates", "structured-output", "sources",
		"searching", "remembering", "long-notes", "workflows", "mistakes",
	} {
		reference += readPage(t, name)
	}
	return reference
}

func readPage(t *testing.T, name string) string {
	page, err := os.ReadFile("../../../docs/" + name + ".md")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// The second word of a fence says what the block is: a file, or a run's input, command, reply, prompt or result.
func TestTheReferenceExamplesRun(t *testing.T) {
	files, replies, attrs := fstest.MapFS{}, make(chan string, 8), map[string]string{}
	b := newBench(t, nil, func(w http.ResponseWriter, r modeltest.Request) {
		select {
		case reply := <-replies:
			modeltest.Text(reply)(w, r)
		default:
			modeltest.Error(http.StatusBadRequest, "the page shows no reply for this call")(w, r)
		}
	})
	b.Places.User = files
	request := run.Request{Input: run.Input{Attrs: attrs}}
	var reports, shownReports string
	page := readReference(t)
	fences := regexp.MustCompile("(?ms)^```\\w+ (\\S+)\n(.*?)\n```$").FindAllStringSubmatch(page, -1)
	equal(t, 2*len(fences), strings.Count(page, "\n```"))
	for _, fence := range fences {
		switch role, text := fence[1], fence[2]; role {
		case "input":
			request.Input.Above = text
		case "command":
			request.Skill, request.Args, _ = strings.Cut(text, " ")
		case "reply":
			replies <- text
		case "prompt":
			replies <- "Done."
			b.Run(b.ctx, request, func(run.Event) {})
			equal(t, b.lastPrompt(), text)
		case "result":
			result := b.succeed(request)
			equal(t, result.Markdown, text)
			equal(t, len(replies), 0)
			maps.Copy(attrs, result.Remember)
		case "lint":
			shownReports += text + "\n"
		default:
			files[strings.TrimPrefix(role, "agents/")] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	skills, _ := b.Places.Lint(b.ctx, "")
	for _, s := range skills {
		reports += s.Diagnostics.Report()
	}
	equal(t, len(skills), len(files))
	equal(t, reports, shownReports)
}

// rowsUnder returns the two cells of each row of the table with this header.
func rowsUnder(t *testing.T, page, header string) (rows [][]string) {
	_, table, _ := strings.Cut(readPage(t, page), header+"\n|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	for row := range strings.SplitSeq(table, "\n") {
		cells := strings.Split(strings.Trim(row, "| "), " | ")
		if len(cells) != 2 {
			t.Fatalf("%s has the row %q", header, row)
		}
		rows = append(rows, []string{strings.ReplaceAll(strings.Trim(cells[0], "`"), `\|`, "|"), strings.Trim(cells[1], "`")})
	}
	return rows
}

func TestTheReferenceTablesHold(t *testing.T) {
	now := newBench(t, nil).Now
	render := func(source, phrase string) string {
		template, problems := template.Compile(diag.WholeFile("", source))
		if problems != nil {
			t.Fatal(problems)
		}
		text, err := template.Render(t.Context(), map[string]any{"phrase": phrase}, now)
		equal(t, err, nil)
		return text
	}
	for _, row := range rowsUnder(t, "templates", "| Template | Gives |") {
		equal(t, render(row[0], ""), row[1])
	}
	for _, row := range rowsUnder(t, "dates", "| Phrase | Day |") {
		for phrase := range strings.SplitSeq(row[0], "`, `") {
			equal(t, render("{{ phrase }} is {{ phrase | date }}", phrase), phrase+" is "+strings.Replace(row[1], "unchanged", phrase, 1))
		}
	}
}

func TestTheReferenceNamesEveryKeyAndVariable(t *testing.T) {
	page, language := readReference(t), skill.Language(nil)
	for _, term := range slices.Concat(language.Keys, language.Variables) {
		for _, named := range append([]skill.Term{term}, term.Keys...) {
			if !strings.Contains(page, "`"+named.Name+"`") {
				t.Errorf("the pages on the skill language do not name %s", named.Name)
			}
		}
	}
}
