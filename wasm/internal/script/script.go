// Package script runs users' tool scripts with no DOM, network, Node or keys:
// in goja natively, and in the page's QuickJS sandbox under GOOS=js.
package script

import (
	"context"
	"encoding/json"
	"time"
)

// DefaultTimeout applies to a Job that names none.
const DefaultTimeout = 3 * time.Second

// Runtime runs scripts. It is safe for concurrent use, and no two jobs share any state.
type Runtime interface {
	// Run returns the script's own verdict. A script that cannot give one (it does not parse,
	// throws or passes a limit) is a *diag.Diagnostic, and a cancelled run is ctx's error.
	Run(ctx context.Context, job Job) (Outcome, error)
}

// Job is one call of a script.
type Job struct {
	// File names the script in errors. One that ends in .ts is TypeScript.
	File   string
	Source string
	// Modules are all that the script may require. With none, it may import nothing.
	Modules []Module
	// Key may be empty. Jobs with one Key have the same script and modules, so one that Prepare was given can stand for another.
	Key    string
	Params json.RawMessage
	// Describe leaves the function uncalled. The outcome's Data is then
	// {"description", "parameters"}, each present if the script exports it.
	Describe bool
	// Timeout does not count time spent inside API.
	Timeout time.Duration
	// API answers window.siyuan.api.<action>(params), search included. The script gets its answer
	// as it is, or its error as a rejection. Calls come one at a time, in the script's order.
	API func(ctx context.Context, action string, params json.RawMessage) (json.RawMessage, error)
	// Log receives the console's lines, bounded in number and length. It may be nil.
	Log func(line string)
}

// Outcome is what a script returned.
type Outcome struct {
	Success bool            `json:"success"`
	Data    json.RawMessage `json:"data,omitempty"`
	Error   string          `json:"error,omitempty"`
}
