package tool

import (
	"encoding/json"

	"siyuan-copilot/wasm/internal/diag"
)

// ConsentRequest describes something that a skill wants to do, in words that a user can judge.
// Its texts hold note titles and a model's words: show them as plain text.
type ConsentRequest struct {
	Skill   string    `json:"skill"`
	Tool    string    `json:"tool"`
	Summary diag.Text `json:"summary"`
	// Before and After are the two sides of the diff. For a web request, After is all that would be sent.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Review stands in for them when several places change.
	Review []Difference `json:"review,omitempty"`
	// Notices name what the diff does not show, such as a block that goes away while others refer to it.
	Notices diag.List `json:"notices,omitempty"`
	// Irreversible is set when "Undo this run" cannot take this back, and says why.
	Irreversible *diag.Text `json:"irreversible,omitempty"`
	// Choices are the decisions to offer, Deny first. Any other answer counts as Deny.
	Choices []Decision `json:"choices"`
	// Covers says what AllowRun and AllowAlways would permit without asking again, when they are offered.
	Covers *diag.Text `json:"covers,omitempty"`
}

// Difference is the two sides of one place that changes.
type Difference struct {
	Before string `json:"before"`
	After  string `json:"after"`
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

// Question is what the askUser tool asks. An empty answer means that the user declined.
type Question struct {
	Skill   string   `json:"skill"`
	Text    string   `json:"text"`
	Options []string `json:"options,omitempty"`
	// Closed is true when only one of the options will do.
	Closed bool `json:"closed,omitempty"`
}

// Grant is a remembered permission.
type Grant struct {
	Skill string `json:"skill"`
	// Fingerprint covers the skill and its scripts.
	Fingerprint string `json:"fingerprint"`
	// Right is the name of a tool, or "httpRequest HOST".
	Right string `json:"right"`
}

// Trace records one tool call.
type Trace struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// Result is what the model is told, also of a failure.
	Result string `json:"result"`
	OK     bool   `json:"ok"`
	// Diagnostics are for the user: why the call failed, and warnings about one that worked.
	Diagnostics diag.List `json:"diagnostics,omitempty"`
	Logs        []string  `json:"logs,omitempty"`
	Millis      int64     `json:"millis"`
	// Data is the whole result as JSON, for a workflow's later steps.
	Data json.RawMessage `json:"-"`
	// Acted is true when the call succeeded in writing or sending something.
	Acted bool `json:"-"`
	// Withheld is the end of a result that was too long for the model.
	Withheld string `json:"-"`
	// Outside is true when the result depends on SiYuan, the network or the user, so that a test must be given it.
	Outside bool `json:"outside,omitempty"`
	// Kept is the Data of such a call, when the skill's templates may read it.
	Kept json.RawMessage `json:"data,omitempty"`

	quoted []error
}
