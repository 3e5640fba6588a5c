package skilltest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
)

type draftCase struct {
	Name     string            `yaml:"name"`
	Input    quoted            `yaml:"input,omitempty"`
	Args     quoted            `yaml:"args,omitempty"`
	Params   map[string]quoted `yaml:"params,omitempty"`
	Now      time.Time         `yaml:"now"`
	Title    quoted            `yaml:"title,omitempty"`
	Document quoted            `yaml:"document,omitempty"`
	Attrs    map[string]quoted `yaml:"attrs,omitempty"`
	Assert   []draftAssertion  `yaml:"assert"`
}

type draftAssertion struct {
	Type  string `yaml:"type"`
	Value any    `yaml:"value"`
}

// quoted is a user's text. The YAML library's block style does not keep space at the start of a text, so that is quoted.
type quoted string

func (q quoted) MarshalYAML() (any, error) {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: string(q), Style: yaml.DoubleQuotedStyle}
	if strings.Contains(node.Value, "\n") && node.Value == strings.TrimSpace(node.Value) && !strings.ContainsAny(node.Value, "\u2028\u2029") {
		node.Style = yaml.LiteralStyle
	}
	return node, nil
}

func allQuoted(texts map[string]string) map[string]quoted {
	all := map[string]quoted{}
	for key, text := range texts {
		all[key] = quoted(text)
	}
	return all
}

// Add returns the skill's YAML test file with one more case, which expects the lines that a run gave.
// The text that is there already is kept as it is.
func (s *Suite) Add(draft Draft) (Save, error) {
	file := s.Skill.TestFiles()[0]
	if i := slices.IndexFunc(s.Diagnostics, func(d *diag.Diagnostic) bool { return d.Severity == diag.Error && d.Code != noCases.Code }); i >= 0 {
		return Save{}, cannotAppend.New(file, s.Diagnostics[i])
	}
	now, err := run.Clock(draft.Now)
	if err != nil {
		return Save{}, err
	}
	request, input := draft.Request, draft.input(cmp.Or(draft.Scope, s.Skill.Input))
	c := draftCase{
		Name: s.freeName(cmp.Or(strings.TrimSpace(draft.Name), firstWords(input), "case")), Now: now.Truncate(time.Second),
		Input: quoted(input), Args: quoted(request.Args), Params: allQuoted(request.Values),
		Title: quoted(request.Input.Title), Attrs: allQuoted(request.Input.Attrs), Assert: draft.assertions(),
	}
	if request.Input.Document != input {
		c.Document = quoted(request.Input.Document)
	}
	var text strings.Builder
	if earlier := strings.TrimRight(s.yamlText, "\n"); earlier != "" {
		text.WriteString(earlier + "\n\n")
	}
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode([]draftCase{c}), encoder.Close()); err != nil {
		return Save{}, err
	}
	if text.Len() > maxTestFile<<20 {
		return Save{}, cannotAppend.New(file, tooLarge.New(maxTestFile))
	}
	if _, problems := parseYAML(s.place, diag.WholeFile(file, text.String())); problems.Err() != nil {
		return Save{}, cannotAppend.New(file, diag.From(problems.Err())[0])
	}
	return Save{File: file, Text: text.String()}, nil
}

func (d Draft) input(scope skill.InputScope) string {
	in := d.Request.Input
	byScope := map[skill.InputScope]string{
		skill.InputSelection: in.Selection, skill.InputBlock: in.Block, skill.InputAbove: in.Above, skill.InputDocument: in.Document,
		skill.InputAuto: cmp.Or(in.Selection, in.Block, in.Above),
	}
	return byScope[scope]
}

func (d Draft) assertions() []draftAssertion {
	var lines []quoted
	for line := range strings.Lines(d.Markdown) {
		if line := quoted(strings.TrimSpace(line)); line != "" {
			lines = append(lines, line)
		}
	}
	assertions := []draftAssertion{{"contains-all", lines}}
	if lines == nil {
		assertions[0] = draftAssertion{"equals", ""}
	}
	if len(d.Tools) > 0 {
		assertions = append(assertions, draftAssertion{toolUsedType, slices.Compact(slices.Sorted(slices.Values(d.Tools)))})
	}
	return assertions
}

func firstWords(text string) string {
	const length = 30
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	runes := []rune(line)
	return strings.TrimSpace(string(runes[:min(len(runes), length)]))
}

func (s *Suite) freeName(wanted string) string {
	name := wanted
	for number := 2; s.has(name); number++ {
		name = fmt.Sprintf("%s (%d)", wanted, number)
	}
	return name
}
