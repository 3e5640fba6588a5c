package run_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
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

func TestTheReferenceExamplesRun(t *testing.T) {
	newExamples(t).run(readReference(t))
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
