package skill

import (
	"strings"

	"siyuan-copilot/wasm/internal/prose"
)

// Asking is how much the skill has the model ask the user: what its `dialogue` key says, or else what its own words do.
func (s *Skill) Asking() prose.Asking {
	switch {
	case s.Dialogue != nil && *s.Dialogue:
		return prose.Always
	case s.Dialogue != nil, s.Output != nil, s.Save.Fill != nil, s.Body == "":
		return prose.Never
	}
	asking := prose.AskingOf(strings.Join(append([]string{s.Description.En, s.systemSource, s.Body}, s.Prerequisites...), "\n"))
	if s.Declares("askUser") { // Its questions are over by the time that it answers.
		return min(asking, prose.Sometimes)
	}
	return asking
}
