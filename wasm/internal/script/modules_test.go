package script

import (
	"slices"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
)

func TestModulesLoadOnceAndLeaveTheScriptItsLines(t *testing.T) {
	job := Job{File: "a.js", Timeout: patience, Modules: []Module{
		{"count", "let n = 0; exports.next = () => ++n; // no line break follows"},
		{"twice", `const { next } = require("./count.js"); module.exports = () => [next(), next()];`},
	}}
	job.Source = `module.exports = () => [...require("./twice")(), require('./count.js').next()];`
	if got := Required(job.Source + `require("fs"); require("../up")`); !slices.Equal(got, []string{"twice", "count"}) {
		t.Errorf("it requires %v", got)
	}
	if outcome, err := New().Run(t.Context(), job); err != nil || string(outcome.Data) != "[1,2,3]" {
		t.Errorf("got %s and %v", outcome.Data, err)
	}
	job.Source = "require('./count');\nmodule.exports = () => {\n  throw new Error('no');\n};"
	if _, err := New().Run(t.Context(), job); !threw.Matches(err) || diag.From(err)[0].Line != 3 {
		t.Errorf("got %v, want a fault on line 3", err)
	}
}
