package skill

import (
	"time"

	"siyuan-copilot/wasm/internal/diag"
)

// CheckValues finds what Bind would refuse among a form's values, by the parameter's name. It needs no note.
func (s *Skill) CheckValues(values map[string]string, now time.Time) map[string]diag.List {
	problems := map[string]diag.List{}
	for _, param := range s.Params {
		b := &binder{Skill: s, now: now}
		if b.set(&Bound{Values: map[string]any{}}, param, values[param.Name], true); b.problems != nil {
			problems[param.Name] = b.problems
		}
	}
	return problems
}
