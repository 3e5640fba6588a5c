package tool

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Quote words an error for a script. If the script fails with these words, the user reads the error in their own.
func (t *Trace) Quote(err error) string {
	t.quoted = append(t.quoted, err)
	return Explain(err)
}

// forUser is a problem of the call, as a warning, with what was quoted in the user's words.
func (t *Trace) forUser(problem diag.Diagnostic) *diag.Diagnostic {
	for _, err := range t.quoted {
		said, shown := Explain(err), diag.Words("{cause}", "{cause}", diag.From(err))
		problem.Message = strings.Replace(problem.Message, said, shown.En, 1)
		problem.MessageZh = strings.Replace(problem.MessageZh, said, shown.Zh, 1)
		if problem.Fix.En == "" && strings.Contains(problem.MessageZh, shown.Zh) {
			problem.Fix = diag.From(err)[0].Fix
		}
	}
	return problem.WithSeverity(diag.Warning)
}
