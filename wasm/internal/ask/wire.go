package ask

import (
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
)

// Request asks which skill fits some words.
type Request struct {
	Text string `json:"text"`
	// Skills are those that the user may run.
	Skills []skill.Summary `json:"skills"`
	// Model stands in for the default model.
	Model string `json:"model,omitempty"`
}

// Choice is a proposal, for the user to see before anything runs.
type Choice struct {
	// Skill is empty when none fits. The request is then an instruction for /do.
	Skill string `json:"skill,omitempty"`
	// Values are the parameters that the request gives. Each is one that the skill accepts.
	Values map[string]string `json:"values,omitempty"`
}

// KeepRequest asks for a run's instruction as a skill of its own.
type KeepRequest struct {
	Run run.Request `json:"run"`
	// Name is empty to have one suggested.
	Name string `json:"name,omitempty"`
	// Known is the last list of skills, so that unchanged files are not read again.
	Known []skill.Summary `json:"known,omitempty"`
}

// Kept is a new skill whose command no other has. File is its path in agents/.
type Kept struct {
	Name        string   `json:"name"`
	Command     string   `json:"command"`
	File        string   `json:"file"`
	Text        string   `json:"text"`
	Instruction []string `json:"instruction"`
}
