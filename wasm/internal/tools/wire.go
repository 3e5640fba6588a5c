package tools

import "siyuan-copilot/wasm/internal/diag"

// ConsentRequest describes something that a skill wants to do, in words that a user can judge.
type ConsentRequest struct {
	Skill   string    `json:"skill"`
	Tool    string    `json:"tool"`
	Summary diag.Text `json:"summary"`
	Before  string    `json:"before,omitempty"`
	After   string    `json:"after,omitempty"`
}

// Decision is the user's answer to a ConsentRequest.
type Decision string

// The decisions. AllowAlways lapses when the skill or its scripts change.
const (
	Deny        Decision = "deny"
	AllowOnce   Decision = "once"
	AllowRun    Decision = "run"
	AllowAlways Decision = "always"
)

// Question is what the askUser tool asks.
type Question struct {
	Skill   string   `json:"skill"`
	Text    string   `json:"text"`
	Options []string `json:"options,omitempty"`
}

// Grant is a remembered permission.
type Grant struct {
	Skill string `json:"skill"`
	// Fingerprint covers the skill and its scripts.
	Fingerprint string `json:"fingerprint"`
	Right       string `json:"right"`
}

// JournalEntry records one write and how to take it back.
type JournalEntry struct {
	Summary diag.Text `json:"summary"`
}

// Trace records one tool call.
type Trace struct {
	Name      string   `json:"name"`
	Arguments string   `json:"arguments"`
	Result    string   `json:"result"`
	OK        bool     `json:"ok"`
	Logs      []string `json:"logs,omitempty"`
	Millis    int64    `json:"millis"`
}
