package doctor

import "siyuan-copilot/wasm/internal/diag"

// Status is how a check came out.
type Status string

// The statuses. Skills still run with something that is Limited.
const (
	Running Status = "running"
	Passed  Status = "passed"
	Limited Status = "limited"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Check is one line of the report. A later one with the same Name takes its place.
type Check struct {
	Name   string    `json:"name"`
	Title  diag.Text `json:"title"`
	Status Status    `json:"status"`
	// Findings say what was seen, and what to do about it.
	Findings diag.List `json:"findings,omitempty"`
}
