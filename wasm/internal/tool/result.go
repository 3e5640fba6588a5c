package tool

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// Result is what a call came to.
type Result struct {
	Summary string
	// Text is the result for a reader, where that is shorter or clearer than Data as JSON.
	Text     string
	Data     any
	Warnings diag.List
}

// Readable is Text, or else Data as JSON.
func (r Result) Readable() string {
	if r.Text != "" || r.Data == nil {
		return r.Text
	}
	return textutil.JSON(r.Data)
}

// Envelope is a result as scripts and outside agents get it.
type Envelope struct {
	OK       bool           `json:"ok"`
	Action   string         `json:"action"`
	Summary  string         `json:"summary"`
	Text     string         `json:"text"`
	Data     any            `json:"data"`
	Warnings []string       `json:"warnings"`
	Meta     map[string]any `json:"meta"`
}

// Envelope wraps the result of the named action.
func (r Result) Envelope(action string) Envelope {
	warnings := []string{}
	for _, warning := range r.Warnings {
		warnings = append(warnings, Explain(warning))
	}
	return Envelope{true, action, r.Summary, r.Readable(), r.Data, warnings, map[string]any{}}
}

// Explain words an error for a model: each problem with its fix. That is the command's everywhere, so that a recording plays anywhere.
func Explain(err error) string {
	var lines []string
	for _, problem := range diag.From(err) {
		line := problem.Error()
		if fix := problem.CommandFix(); fix != "" {
			line = strings.TrimSuffix(line, ".") + ". " + fix
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
