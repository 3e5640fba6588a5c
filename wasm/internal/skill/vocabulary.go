package skill

import (
	"path"
	"slices"
	"strings"
)

// Keys lists the frontmatter keys.
func Keys() []string {
	return []string{
		"name", "description", "version", "introduction", "aliases", "zh",
		"model", "temperature", "top_p", "max_tokens", "system", "template",
		"params", "input", "insert", "combine", "remember",
		"tools", "allowed-tools", "hosts", "max_tool_calls", "tool_timeout",
		"trigger", "scope", "prerequisites", "dependencies", "steps",
	}
}

// Sections lists the names that open a section, as in <!-- prompt -->.
func Sections() []string { return []string{"usage", "prompt", "tools", "output", "template"} }

// Variables lists what a run gives every template.
func Variables() []string {
	return slices.Concat(inputVariables, []string{
		"inputLanguage", "title", "filePath", "blockId", "docId", "notebookId", "tags", "backlinks",
		"today", "now", "params", "arguments", "attrs",
	})
}

var (
	inputVariables = []string{"selection", "input", "blockContent", "document"}
	// resultVariables exist once the model has answered, beside the properties of a JSON answer.
	resultVariables = []string{"text", "data"}
)

// Variables lists what this skill's prompt may print: the common variables, its parameters and what it remembers.
func (s *Skill) Variables() []string {
	names := Variables()
	for _, param := range s.Params {
		names = append(names, variableName(param.Name))
	}
	for _, remembered := range s.Remember {
		names = append(names, remembered.Name)
	}
	if len(s.Steps) > 0 {
		names = append(names, "steps")
	}
	return names
}

// variableName is how a template spells a parameter: --due-date is due_date.
func variableName(param string) string { return strings.ReplaceAll(param, "-", "_") }

// TestFiles lists where the skill's tests may be, by paths within its place. New tests belong in the first.
// The last is test_cases.md, which for a lone file is shared with the other skills in its folder.
func (l Location) TestFiles() []string {
	name := l.command() + ".tests.yaml"
	if dialectOf(l.File) != sectioned {
		name = "tests.yaml"
	}
	return []string{path.Join(path.Dir(l.File), name), path.Join(path.Dir(l.File), "test_cases.md")}
}
