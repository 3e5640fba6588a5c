package assist

// Task is what the Studio asks a model for.
type Task string

// The tasks.
const (
	Draft   Task = "draft"
	Improve Task = "improve"
)

// Request gives a task its material.
type Request struct {
	Task  Task   `json:"task"`
	Brief string `json:"brief"`
	// Model stands in for the default model.
	Model string `json:"model,omitempty"`
}

// Proposal has the first three fields for Draft, and the last two for Improve.
type Proposal struct {
	Instructions string `json:"instructions"`
	Name         string `json:"name"`
	Command      string `json:"command"`
	Reason       string `json:"reason"`
	Prompt       string `json:"prompt"`
}
