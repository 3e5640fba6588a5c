package run

import "siyuan-copilot/wasm/internal/skill"

// AheadRequest names a skill that the user may be about to run.
type AheadRequest struct {
	Skill    string          `json:"skill"`
	Location *skill.Location `json:"location,omitempty"`
	// Input is read only for its language.
	Input Input `json:"input"`
	// Send is false while the model has other work.
	Send bool `json:"send,omitempty"`
	// Sent is that of an earlier reply, if the server is thought to have it still.
	Sent string `json:"sent,omitempty"`
}

// AheadReply has a Sent if the server has the start of the skill's request.
type AheadReply struct {
	Sent string `json:"sent,omitempty"`
}
