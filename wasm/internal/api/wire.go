package api

import (
	"siyuan-copilot/wasm/internal/ask"
	"siyuan-copilot/wasm/internal/assist"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/skilltest"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

// Environment goes with every request, since the engine keeps none of it.
type Environment struct {
	// KernelURL is SiYuan's origin. It is empty on the standalone page.
	KernelURL string `json:"kernelURL,omitempty"`
	// Files lie over the user's folder, by paths such as "agents/a.md" or "tools/b.js":
	// unsaved drafts in SiYuan, and all of the user's files on the standalone page.
	Files map[string]string `json:"files,omitempty"`
	// Binaries are the bytes of those Files that are not text, where a request needs them.
	Binaries map[string][]byte `json:"binaries,omitempty"`
	Models   model.Settings    `json:"models"`
	Grants   []tool.Grant      `json:"grants,omitempty"`
	// Disabled holds the ids of the skills that the user has switched off.
	Disabled []string `json:"disabled,omitempty"`
	// Now fixes the clock, as RFC 3339. Empty means the real time in the user's zone.
	Now string `json:"now,omitempty"`
}

// ReplayRequest asks for a run whose answers, and whose clock, are those of a recording.
type ReplayRequest struct {
	Request run.Request `json:"request"`
	// Recording is the text of its file.
	Recording string `json:"recording"`
}

// LibraryRequest asks for the list of skills.
type LibraryRequest struct {
	// Known is the last list, so that unchanged files are not read again.
	Known []skill.Summary `json:"known,omitempty"`
}

// LibraryReply lists every skill, broken and shadowed ones too.
type LibraryReply struct {
	Skills []skill.Summary `json:"skills"`
	// Diagnostics are about the library as a whole.
	Diagnostics diag.List `json:"diagnostics,omitempty"`
}

// MarkdownRequest asks for text to be passed through the output filter.
type MarkdownRequest struct {
	Markdown string `json:"markdown"`
	// Input is the user's own text: what it already holds may stay.
	Input string `json:"input,omitempty"`
}

// MarkdownReply is filtered text.
type MarkdownReply struct {
	Markdown    string    `json:"markdown"`
	Diagnostics diag.List `json:"diagnostics,omitempty"`
}

// PrepareRequest asks for the transaction of a change, for a caller who holds the note's turn.
type PrepareRequest struct {
	Change workspace.Change `json:"change"`
	// Now is the present DOM of the blocks that the edits start from, joined.
	Now string `json:"now"`
	// Drawings are the formulas and diagrams that SiYuan's parser found in what the change adds.
	Drawings []markdown.Drawing `json:"drawings,omitempty"`
}

// ApplyReply has no Entry when nothing had to change.
type ApplyReply struct {
	Entry *workspace.JournalEntry `json:"entry,omitempty"`
}

// UndoRequest asks for a run's tool writes to be taken back.
type UndoRequest struct {
	Journal []workspace.JournalEntry `json:"journal"`
}

// UndoReply says what could not be taken back, and why.
type UndoReply struct {
	Remaining   []workspace.JournalEntry `json:"remaining,omitempty"`
	Diagnostics diag.List                `json:"diagnostics,omitempty"`
}

// RouteEvent is something for the host to store, or else the choice, which comes last.
type RouteEvent struct {
	Learned *run.Learned `json:"learned,omitempty"`
	Choice  *ask.Choice  `json:"choice,omitempty"`
}

// AssistEvent is something for the host to store, or else the proposal, which comes last.
type AssistEvent struct {
	Learned  *run.Learned     `json:"learned,omitempty"`
	Proposal *assist.Proposal `json:"proposal,omitempty"`
}

// BatchRequest starts or resumes a batch.
type BatchRequest struct {
	Batch jobs.Batch `json:"batch"`
	// Chinese chooses the language of the label above each result.
	Chinese bool `json:"chinese,omitempty"`
}

// Inspection is all that an editor shows of one skill.
type Inspection struct {
	Skill skill.Summary `json:"skill"`
	// Prompt is the source of its prompt.
	Prompt    string               `json:"prompt"`
	Variables []string             `json:"variables"`
	Tests     skilltest.Listing    `json:"tests"`
	Files     []SkillFile          `json:"files"`
	TestWords skilltest.Vocabulary `json:"testWords"`
}

// AliasesRequest asks for a skill's text with other aliases.
type AliasesRequest struct {
	File    string   `json:"file"`
	Text    string   `json:"text"`
	Aliases []string `json:"aliases"`
}

// FileRole is what a file is to a skill.
type FileRole string

// The roles. RoleDocument is a README or a CHANGELOG.
const (
	RoleSkill     FileRole = "skill"
	RoleTests     FileRole = "tests"
	RoleScript    FileRole = "script"
	RoleDocument  FileRole = "document"
	RoleRecording FileRole = "recording"
	RoleOther     FileRole = "other"
)

// SkillFile is one file of a skill.
type SkillFile struct {
	// Path is as in Environment.Files, as if the skill were the user's.
	Path string   `json:"path"`
	Role FileRole `json:"role"`
	// Shared is true when other skills may need the file too.
	Shared bool `json:"shared,omitempty"`
	// Content is given only for a file outside the user's folder, which the host cannot read.
	Content []byte `json:"content,omitempty"`
}
