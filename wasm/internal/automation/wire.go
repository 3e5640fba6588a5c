// Package automation runs skills at a time or after an event, with nobody watching.
package automation

import (
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

// Automation is what the user turned on.
type Automation struct {
	// ID is empty until it is first saved.
	ID    string `json:"id,omitempty"`
	Skill string `json:"skill"`
	// Args is as typed after the command.
	Args string `json:"args,omitempty"`
	// When is a time, such as "every Friday at 17:00". Without it, Watch is set.
	When  string `json:"when,omitempty"`
	Watch *Watch `json:"watch,omitempty"`
	// Input is the ID or path of the note that a timed run reads, unless its arguments choose notes.
	Input       string      `json:"input,omitempty"`
	Destination Destination `json:"destination"`
	// Zone is the user's time zone, such as Asia/Shanghai, for the command on a server. Each save gives it.
	Zone string `json:"zone,omitempty"`
}

// Watch is an event: a note with Tag, or in Folder, has been edited and then left alone.
type Watch struct {
	Tag     string `json:"tag,omitempty"`
	Folder  string `json:"folder,omitempty"`
	Minutes int    `json:"minutes"`
}

// DestinationKind is where a run's text goes. Rows go to the database that the skill or its arguments name.
type DestinationKind string

// The kinds.
const (
	// ToInput is the note that was read.
	ToInput DestinationKind = "input"
	// ToNote is the end of the note Path.
	ToNote DestinationKind = "note"
	// ToFolder is a new note under Path for each run.
	ToFolder DestinationKind = "folder"
	// ToDailyNote is the end of the day's note in the notebook Path.
	ToDailyNote DestinationKind = "daily"
)

// Destination is where a run writes. Path is an ID or a path, which may begin with a notebook.
type Destination struct {
	Kind DestinationKind `json:"kind"`
	Path string          `json:"path,omitempty"`
}

// Plan is what an automation would do, for the user to see before it is turned on.
type Plan struct {
	// When is the trigger as the engine understood it.
	When diag.Text `json:"when"`
	// Next are the first few times, as RFC 3339.
	Next []string `json:"next,omitempty"`
	// Reads, Sends and Writes are sentences. Sends names the model and any other host.
	Reads  []diag.Text `json:"reads"`
	Sends  []diag.Text `json:"sends"`
	Writes []diag.Text `json:"writes"`
	// Rights stands for those three. An automation whose rights are no longer the agreed ones pauses.
	Rights      string    `json:"rights"`
	Diagnostics diag.List `json:"diagnostics,omitempty"`
}

// Agreed turns an automation on, or changes it, on this device. Rights are those of the Plan that the user saw.
type Agreed struct {
	Automation Automation `json:"automation"`
	Rights     string     `json:"rights"`
}

// Listing is every automation of the workspace.
type Listing struct {
	Entries []Entry `json:"entries"`
	// Wake is when a run may next be due on this device, as RFC 3339. An edit of a note can bring it forward.
	Wake        string    `json:"wake,omitempty"`
	Diagnostics diag.List `json:"diagnostics,omitempty"`
}

// Entry is an automation and its state.
type Entry struct {
	Automation Automation `json:"automation"`
	// Name is the skill's.
	Name diag.Text `json:"name"`
	When diag.Text `json:"when"`
	// Device names the one device that runs it, and Here says that it is this one.
	Device string `json:"device"`
	Here   bool   `json:"here,omitempty"`
	Paused bool   `json:"paused,omitempty"`
	// Why is set when it paused by itself. Only an Agreed resumes one whose rights have changed.
	Why     diag.List `json:"why,omitempty"`
	Next    string    `json:"next,omitempty"`
	Last    *Outcome  `json:"last,omitempty"`
	Waiting []Held    `json:"waiting,omitempty"`
}

// Status is what came of a run.
type Status string

// The statuses. A run is InReview if any of its changes waits.
const (
	Written  Status = "written"
	Empty    Status = "empty"
	InReview Status = "review"
	Failed   Status = "failed"
)

// Outcome is one run of an automation.
type Outcome struct {
	At     string `json:"at"`
	Status Status `json:"status"`
	// Block is the id of what was written, to open.
	Block       string    `json:"block,omitempty"`
	Diagnostics diag.List `json:"diagnostics,omitempty"`
	// Paused says that this run paused the automation.
	Paused bool `json:"paused,omitempty"`
}

// Held is a change that would overwrite or delete, and so waits for the user.
type Held struct {
	ID string `json:"id"`
	At string `json:"at"`
	// Note and Title are those of the note that it comes from.
	Note  string `json:"note,omitempty"`
	Title string `json:"title,omitempty"`
	// Result holds the Rewrite or the Rows, as a card would review them. Summary tells of any other change.
	Result  *run.Result `json:"result,omitempty"`
	Summary diag.Text   `json:"summary"`
	// Call is that other change, as a question of consent would show it.
	Call *tool.ConsentRequest `json:"call,omitempty"`
}

// Action is something that the user does to an automation.
type Action string

// The actions. Accept and Reject are about a Held.
const (
	Pause  Action = "pause"
	Resume Action = "resume"
	Delete Action = "delete"
	RunNow Action = "run"
	Accept Action = "accept"
	Reject Action = "reject"
)

// Command asks for an Action.
type Command struct {
	ID     string `json:"id"`
	Action Action `json:"action"`
	Held   string `json:"held,omitempty"`
	// Rows are those of the Held as the user corrected them, if they did.
	Rows *database.Proposal `json:"rows,omitempty"`
	// Chinese chooses the language of what the engine writes around a result.
	Chinese bool `json:"chinese,omitempty"`
}

// DueRequest asks for all that is due on this device to be run.
type DueRequest struct {
	// Zone is the device's present time zone. It takes the place of the one that was stored. Only a window gives it.
	Zone    string `json:"zone,omitempty"`
	Chinese bool   `json:"chinese,omitempty"`
}

// Event is one step of a run, for History. A run's events end with its Outcome, and a stream ends with the Listing.
type Event struct {
	ID      string                  `json:"id,omitempty"`
	Request *run.Request            `json:"request,omitempty"`
	Run     *run.Event              `json:"run,omitempty"`
	Wrote   *workspace.JournalEntry `json:"wrote,omitempty"`
	Outcome *Outcome                `json:"outcome,omitempty"`
	Listing *Listing                `json:"listing,omitempty"`
}
