package skilltest

import (
	"encoding/json"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/tool"
)

// Subject names the skill under test.
type Subject struct {
	Skill string `json:"skill"`
	// Location, when the caller knows it, saves a search of the library.
	Location *skill.Location `json:"location,omitempty"`
}

// Listing shows a skill's cases. Its paths, like the skill's own, are within the skill's place.
type Listing struct {
	Skill string `json:"skill"`
	// File is the skill's YAML test file, whether or not it exists yet.
	File  string     `json:"file"`
	Cases []CaseView `json:"cases"`
	// Diagnostics are about the test files. A case with an error is left out of Cases.
	Diagnostics diag.List `json:"diagnostics,omitempty"`
}

// CaseView is what a list shows of a case.
type CaseView struct {
	Name  string `json:"name"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	Input string `json:"input"`
	Args  string `json:"args,omitempty"`
	// InputFile is the file that Input was read from, if any.
	InputFile string `json:"inputFile,omitempty"`
	// Pictures has the file of each picture that the case links to, by the link's address. OCR is as in run.Input.
	Pictures map[string]string `json:"pictures,omitempty"`
	OCR      map[string]string `json:"ocr,omitempty"`
	// Recorded names the models whose answers can be replayed.
	Recorded []string `json:"recorded,omitempty"`
}

// Vocabulary is the words of a test file.
type Vocabulary struct {
	// Keys has those of a "case", of what a case's key holds, and of the value of an assertion by its type.
	Keys           map[string][]string `json:"keys"`
	AssertionTypes []string            `json:"assertionTypes"`
	ColumnTypes    []string            `json:"columnTypes"`
	Statuses       []string            `json:"statuses"`
}

// Plan says how to run a skill's cases.
type Plan struct {
	// Cases names the cases to run. Empty means all.
	Cases []string `json:"cases,omitempty"`
	// Live calls the models. Otherwise every recorded attempt is replayed.
	Live bool `json:"live,omitempty"`
	// Unsaved is set while the cases are a draft, so that recording drops the runs of none.
	Unsaved bool `json:"unsaved,omitempty"`
	// Record, with Live, ends the events with a Save.
	Record bool `json:"record,omitempty"`
	// Models is empty for the skill's own preference or, in a replay, for every recorded model.
	Models []model.Ref `json:"models,omitempty"`
	// Judge grades llm-rubric assertions. It defaults to the model under test.
	Judge *model.Ref `json:"judge,omitempty"`
	// Repeat is the number of live attempts at each case on each model.
	Repeat int `json:"repeat,omitempty"`
}

// Request asks for a skill's cases to be run.
type Request struct {
	Subject
	Plan
}

// Event is one thing that happened in a test run. Exactly one field is set.
type Event struct {
	// Total comes first, and is the number of Outcomes to expect.
	Total int `json:"total,omitempty"`
	// Running names the case that the next Outcome is about.
	Running string   `json:"running,omitempty"`
	Outcome *Outcome `json:"outcome,omitempty"`
	Save    *Save    `json:"save,omitempty"`
	// Learned is for the host to store, as that of a run.
	Learned *run.Learned `json:"learned,omitempty"`
}

// Save is a file for the host to write, within the skill's place.
type Save struct {
	File string `json:"file"`
	Text string `json:"text"`
	// Pictures are new files that the text links to.
	Pictures []SavedPicture `json:"pictures,omitempty"`
}

// SavedPicture is a picture's file, within the skill's place.
type SavedPicture struct {
	File string `json:"file"`
	Data []byte `json:"data"`
}

// Status is the verdict on one attempt.
type Status string

// The statuses. Broken says nothing about the skill: the server failed, or the recording is missing or stale.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	Broken Status = "broken"
)

// Outcome is one attempt at one case on one model.
type Outcome struct {
	Skill string `json:"skill"`
	Case  string `json:"case"`
	// Model is empty when no model was reached.
	Model  string `json:"model"`
	Status Status `json:"status"`
	// Output is the Markdown that would be inserted or, after a failed run, what did arrive.
	Output string `json:"output"`
	// Saved lists the rows that would be proposed, and the tags that the note would gain.
	Saved string `json:"saved,omitempty"`
	// Checks is empty when the run gave no result.
	Checks []Check `json:"checks,omitempty"`
	// Diagnostics holds the run's notices, and the reason when there is no result.
	Diagnostics diag.List `json:"diagnostics,omitempty"`
	// Millis is the recorded time in a replay.
	Millis int64       `json:"millis"`
	Usage  model.Usage `json:"usage"`
}

// Check is the verdict of one assertion, with the two sides of a diff.
type Check struct {
	// Type is as written, with its "not-".
	Type     string `json:"type"`
	Path     string `json:"path,omitempty"`
	Line     int    `json:"line"`
	Passed   bool   `json:"passed"`
	Expected string `json:"expected"`
	// Actual is the output, the value at Path, the rows, cards, tags or tools, the milliseconds, or the judge's reason.
	Actual string `json:"actual"`
}

// Draft asks for a finished run to be added to its skill's test file. The reply is a Save.
type Draft struct {
	// Name defaults to the start of the input.
	Name    string      `json:"name,omitempty"`
	Request run.Request `json:"request"`
	// Scope is the input that the run used, from its Start.
	Scope skill.InputScope `json:"scope,omitempty"`
	// Now is when the run began, as RFC 3339. It defaults to the present.
	Now string `json:"now,omitempty"`
	// Markdown, Data, Rows, Cards and Tags are those of its result.
	Markdown string             `json:"markdown"`
	Data     json.RawMessage    `json:"data,omitempty"`
	Rows     *database.Proposal `json:"rows,omitempty"`
	Cards    bool               `json:"cards,omitempty"`
	Tags     []string           `json:"tags,omitempty"`
	// Calls are the run's calls of tools.
	Calls []tool.Trace `json:"calls,omitempty"`
	// Pictures names those that a model was shown.
	Pictures []string `json:"pictures,omitempty"`
}
