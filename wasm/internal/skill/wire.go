package skill

import "siyuan-copilot/wasm/internal/diag"

// Source is the place where a skill lives. An earlier one wins a shared command.
type Source string

// The three places.
const (
	FromUser    Source = "user"
	FromSiYuan  Source = "siyuan"
	FromBundled Source = "bundled"
)

// Location names a skill's file by its path within its place.
type Location struct {
	Source Source `json:"source"`
	File   string `json:"file"`
}

// InputScope says which text a skill reads.
type InputScope string

// The scopes. InputAbove is never declared: it is one of the things that InputAuto comes to.
// Nor is InputNotes, which is that of a run that reads many notes.
const (
	InputAuto      InputScope = "auto"
	InputSelection InputScope = "selection"
	InputBlock     InputScope = "block"
	InputAbove     InputScope = "above"
	InputSection   InputScope = "section"
	InputDocument  InputScope = "document"
	InputNone      InputScope = "none"
	InputNotes     InputScope = "notes"
)

// InsertMode says where a result goes.
type InsertMode string

// The insert modes.
const (
	InsertCursor   InsertMode = "cursor"
	InsertReplace  InsertMode = "replace"
	InsertBeside   InsertMode = "beside"
	InsertAppend   InsertMode = "append"
	InsertChildDoc InsertMode = "child-doc"
	InsertPreview  InsertMode = "preview"
)

// ParamType is the kind of value that a parameter takes.
type ParamType string

// The parameter types.
const (
	TypeString  ParamType = "string"
	TypeNumber  ParamType = "number"
	TypeBoolean ParamType = "boolean"
	TypeDate    ParamType = "date"
	TypeEnum    ParamType = "enum"
)

// Param is one --flag of a skill.
type Param struct {
	Name string    `json:"name"`
	Type ParamType `json:"type"`
	// Default is as the author wrote it, so a date may be a phrase.
	Default     string    `json:"default,omitempty"`
	Required    bool      `json:"required,omitempty"`
	Options     []string  `json:"options,omitempty"`
	Description diag.Text `json:"description"`
}

// Call is a mention of another skill. It keeps its position, so that a rescan can check it without reading the file.
type Call struct {
	Skill string `json:"skill"`
	// Runs is true for a step, and false for a prerequisite.
	Runs       bool   `json:"runs,omitempty"`
	Line       int    `json:"line"`
	Column     int    `json:"column"`
	SourceLine string `json:"sourceLine"`
}

// Suggestion fills in the form of a new automation, whose fields it shares. Exactly one of When and Watch is set.
type Suggestion struct {
	Args        string                `json:"args,omitempty"`
	When        string                `json:"when,omitempty"`
	Watch       *SuggestedWatch       `json:"watch,omitempty"`
	Destination *SuggestedDestination `json:"destination,omitempty"`
	// Said is When in both languages, either of which reads as the same times.
	Said *diag.Text `json:"said,omitempty"`
}

// SuggestedWatch has exactly one of Tag and Folder.
type SuggestedWatch struct {
	Tag     string `json:"tag,omitempty"`
	Folder  string `json:"folder,omitempty"`
	Minutes int    `json:"minutes"`
}

// SuggestedDestination is of the Kind input, note, folder or daily.
type SuggestedDestination struct {
	Kind string `json:"kind"`
	Path string `json:"path,omitempty"`
}

// Summary is what a list shows of a skill. A text that has no translation is the same in both languages.
type Summary struct {
	Location
	// Repository is the folder of the repository that the skill is in, which is "." for all of agents/.
	Repository  string     `json:"repository,omitempty"`
	ID          string     `json:"id"`
	Aliases     []string   `json:"aliases,omitempty"`
	Name        diag.Text  `json:"name"`
	Description diag.Text  `json:"description"`
	Usage       diag.Text  `json:"usage"`
	Version     string     `json:"version,omitempty"`
	Params      []Param    `json:"params,omitempty"`
	Input       InputScope `json:"input"`
	Insert      InsertMode `json:"insert"`
	Model       string     `json:"model,omitempty"`
	ToolNames   []string   `json:"tools,omitempty"`
	Hosts       []string   `json:"hosts,omitempty"`
	Triggers    []string   `json:"triggers,omitempty"`
	// Showcase is true of a skill that is there as an example. Lists have it after the others.
	Showcase bool `json:"showcase,omitempty"`
	// ModelAdvice is the paragraph of Usage that says how strong a model the skill needs.
	ModelAdvice *diag.Text `json:"modelAdvice,omitempty"`
	// HasRules is true of a skill that can run with no model, on what its input marks.
	HasRules bool `json:"hasRules,omitempty"`
	// General is true when a free-form request may choose the skill.
	General bool `json:"general,omitempty"`
	// Instructed is true when the free words are an instruction, which is taken as it was typed.
	Instructed bool `json:"instructed,omitempty"`
	// Prerequisites is prose for the user and the model.
	Prerequisites []string `json:"prerequisites,omitempty"`
	// Calls lists the other skills that the steps and prerequisites name.
	Calls []Call `json:"calls,omitempty"`
	// Named lists the skills that the prose of a SKILL.md plainly calls. It runs without one that is missing.
	Named []Call `json:"named,omitempty"`
	// Suggests is an automation that the user may turn on.
	Suggests *Suggestion `json:"suggests,omitempty"`
	// Shadowed is true when another skill won the command.
	Shadowed    bool      `json:"shadowed,omitempty"`
	Diagnostics diag.List `json:"diagnostics,omitempty"`
	// Stamp lets a later scan skip an unchanged file. It is empty while the file may still change unseen.
	Stamp string `json:"stamp,omitempty"`
}

// Term is one word of the skill language.
type Term struct {
	Name  string    `json:"name"`
	About diag.Text `json:"about"`
	// Values are a key's choices, or the names of a filter's arguments.
	Values []string `json:"values,omitempty"`
	// Keys may stand below this key; for params and steps, below each of its entries.
	Keys []Term `json:"keys,omitempty"`
}

// Vocabulary is what an editor offers for completion.
type Vocabulary struct {
	Keys      []Term   `json:"keys"`
	Sections  []Term   `json:"sections"`
	Variables []Term   `json:"variables"`
	Filters   []Term   `json:"filters"`
	Tools     []string `json:"tools"`
}
