package ask

import "siyuan-copilot/wasm/internal/skill"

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
	// Skill is empty when none fits.
	Skill string `json:"skill,omitempty"`
	// Values are the parameters that the request gives. Each is one that the skill accepts.
	Values map[string]string `json:"values,omitempty"`
}
