// Package skill parses each of the three dialects into one Skill, and binds arguments to its parameters.
// Loading forgives what it can and reports all of it; nothing after this package knows the dialect.
package skill

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"time"
	"unicode"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/prose"
	"siyuan-copilot/wasm/internal/template"
)

// Skill is a loaded skill file. It must not run while Diagnostics holds an error.
type Skill struct {
	Summary
	Temperature, TopP *float64
	MaxTokens         *int
	System            *template.Template
	Examples          []Example
	// Instruction is what an Instructed skill is told before any free words.
	Instruction []string
	// Prompt is nil when the skill is verbatim or has no prompt.
	Prompt *template.Template
	// Body is the prompt's source. It is empty when the skill has no prompt.
	Body     string
	Output   *answer.Spec
	Template *template.Template
	// Tools is what the model may call. StepTools is what the steps call, and is not offered to the model.
	Tools, StepTools []Tool
	MaxToolCalls     int
	ToolTimeout      time.Duration
	Needs            []Need
	Remember         []Remember
	Save             Save
	Search           *Search
	From             *From
	Outline          *Outline
	Rules            *Rules
	Steps            []Step
	Combine          Combine
	// Dialogue is nil unless the file says; see Asking.
	Dialogue *bool
	// Mentions are where a verbatim body may name other skills.
	Mentions []prose.Mention
	// Extra keeps the frontmatter keys that mean nothing to us.
	Extra map[string]any
	// Folder is what readSkillFile reads. It is nil for a lone file.
	Folder fs.FS
	// Fingerprint changes with the file and with any of its scripts.
	Fingerprint string

	verbatim     bool
	systemSource string
	templates    []*template.Template
}

// Tool is a declared tool. Description and Parameters are empty unless the tools section gives them.
type Tool struct {
	Name, Description string
	Parameters        json.RawMessage
	// Script is nil for a built-in.
	Script *Script
	// Implied is true of a tool that the skill did not ask for, and can do without.
	Implied bool
}

// Script is the JavaScript or TypeScript behind a tool.
type Script struct{ File, Source string }

// Need is a skill or a tool that must exist before a run. Kind is "skill" or "tool".
type Need struct{ Kind, Name string }

// Remember is a value that an accepted answer stores in the note's attribute Attr.
type Remember struct {
	Name, Attr string
	Value      *template.Template
}

// Step is one step of a workflow. Exactly one of Skill and Tool is set.
type Step struct {
	ID, Skill, Tool string
	// With holds a *template.Template wherever the file has a string, at any depth.
	With      map[string]any
	Input, If *template.Template
	// After lists the steps whose results this one reads.
	After []string
}

// Combine says how the answers for the parts of a long note are joined. Prompt sees `parts`.
type Combine struct {
	Concat bool
	Prompt *template.Template
}

// Uses reports whether any template of the skill reads the variable, so that a run fetches only what is used.
func (s *Skill) Uses(variable string) bool {
	return s.Output.Reads(variable) || slices.ContainsFunc(s.templates, func(t *template.Template) bool { return t.Uses(variable) })
}

// Answers reports whether the command is the skill's id or one of its aliases, in any letter case.
func (s *Summary) Answers(command string) bool {
	return strings.EqualFold(s.ID, command) || containsFold(s.Aliases, command)
}

// AttrName returns the note attribute that holds a remembered name: lastMeetingDate is custom-last-meeting-date.
func AttrName(remembered string) string {
	attr, previous := []rune("custom-"), '-'
	for _, r := range strings.ReplaceAll(remembered, "_", "-") {
		if unicode.IsUpper(r) && previous != '-' && !unicode.IsUpper(previous) {
			attr = append(attr, '-')
		}
		attr, previous = append(attr, unicode.ToLower(r)), r
	}
	return string(attr)
}
