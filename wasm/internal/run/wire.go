package run

import (
	"encoding/json"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

// Request asks for one run of a skill.
type Request struct {
	// Skill is a command or one of its aliases, without the slash.
	Skill string `json:"skill"`
	// Location, when the caller knows it, saves a search of the library.
	Location *skill.Location `json:"location,omitempty"`
	// Args is what the user typed after the command.
	Args string `json:"args,omitempty"`
	// Argv is the same, already split by a shell.
	Argv []string `json:"argv,omitempty"`
	// Literal is set when a model wrote Args, so that a template in them stays text.
	Literal bool `json:"literal,omitempty"`
	// Asked is set when the free words are a request that the skill was chosen for, and so are not its text.
	Asked bool `json:"asked,omitempty"`
	// Values come from the form, and win over Args.
	Values map[string]string `json:"values,omitempty"`
	Input  Input             `json:"input"`
	// Model stands in for the skill's own model preference.
	Model       string       `json:"model,omitempty"`
	Refinements []Refinement `json:"refinements,omitempty"`
	// Refinable asks for Result.Kept. Kept is that of the answer which the last of Refinements is about.
	Refinable bool  `json:"refinable,omitempty"`
	Kept      *Kept `json:"kept,omitempty"`
	// Scope stands in for the skill's own input, and for --whole. It is one of an earlier attempt's Start.Scopes.
	Scope skill.InputScope `json:"scope,omitempty"`
	// Insert stands in for the skill's own insert mode.
	Insert skill.InsertMode `json:"insert,omitempty"`
	// Written holds the writes of earlier attempts that have not been undone, so that none is made twice.
	Written []workspace.JournalEntry `json:"written,omitempty"`
	// Apart says that the result will not go into the input's note, so it keeps the items that this has already.
	Apart bool `json:"apart,omitempty"`
	// Rematch asks again which of a database's columns and options are meant.
	Rematch bool `json:"rematch,omitempty"`
	// Reuse is that of an earlier attempt's Failure.
	Reuse map[string]StepResult `json:"reuse,omitempty"`
}

// StepResult is what a workflow step came to. Its key covers all that the step was given.
type StepResult struct {
	Text     string             `json:"text"`
	Data     json.RawMessage    `json:"data,omitempty"`
	Remember map[string]string  `json:"remember,omitempty"`
	Acted    []string           `json:"acted,omitempty"`
	Rows     *database.Proposal `json:"rows,omitempty"`
	Tags     []string           `json:"tags,omitempty"`
	Private  []string           `json:"private,omitempty"`
	// Status is set only for a step that was skipped.
	Status StepStatus `json:"status,omitempty"`
}

// Input is the place of a run. The engine picks from it by the skill's scope.
type Input struct {
	// Page is the DOM of the blocks that an editor shows, without the typed command. The comments <!--start--> and
	// <!--end--> enclose each thing that is selected: whole blocks, text, or the rectangle between two cells.
	// BlockID is then the caret's block. What is folded away or not loaded is read from the kernel.
	Page string `json:"page,omitempty"`
	// Whole says that the selection is all of the note, of which Page may hold only a part.
	Whole bool `json:"whole,omitempty"`
	// Undone takes an earlier answer of this run back out of what is read from the kernel: it is that placement's inverse.
	Undone []note.Edit `json:"undone,omitempty"`
	// Tagged are the note's tags that an earlier answer of this run added, and that the next takes the place of.
	Tagged []string `json:"tagged,omitempty"`
	// Selection, Block and Above are Markdown, for a host that has no blocks.
	Selection string `json:"selection,omitempty"`
	// Block is the caret's block. It is empty on a line that holds only the typed command.
	Block string `json:"block,omitempty"`
	// Above is the text above the caret's block, up to the nearest heading.
	Above   string `json:"above,omitempty"`
	BlockID string `json:"blockId,omitempty"`
	DocID   string `json:"docId,omitempty"`
	// FirstID and LastID are the first and last innermost blocks of the text. Without them, it is that of BlockID.
	// The engine finds them in Page.
	FirstID string `json:"firstId,omitempty"`
	LastID  string `json:"lastId,omitempty"`
	// Stored has the engine read the text from the kernel: all of the block or note BlockID.
	Stored bool `json:"stored,omitempty"`
	// Document, Title, Path and Attrs are for a host with no kernel to ask. With one, Attrs stand in for the note's
	// own: they are what it held before an earlier attempt remembered something, and empty if it held nothing.
	Document string            `json:"document,omitempty"`
	Title    string            `json:"title,omitempty"`
	Path     string            `json:"path,omitempty"`
	Attrs    map[string]string `json:"attrs,omitempty"`
	// Files are the pictures that the text links to, by the link's address, for a host with no kernel to ask.
	Files map[string][]byte `json:"files,omitempty"`
	// OCR stands in for SiYuan's OCR text of pictures, by the same addresses.
	OCR map[string]string `json:"ocr,omitempty"`
	// Vars stand in for NoteVariables, in a test.
	Vars map[string]any `json:"-"`
}

// Refinement is an earlier answer and the user's follow-up to it: an instruction, a question or a reply.
// Tools and Steps are read only when the request has no Kept, as for a thread that goes on after a reload.
// With them the model has what its tools returned, and no write is made again.
type Refinement struct {
	// Reply is the Reply of that answer's Result.
	Reply       string `json:"reply"`
	Instruction string `json:"instruction"`
	// Private is that Result's too.
	Private []string `json:"private,omitempty"`
	// Tools are the Tool events of the turn that gave Reply, in their order.
	Tools []ToolUse `json:"tools,omitempty"`
	// Steps is Kept.Steps of that turn's Result. It holds only what a workflow's steps came to, so the host may store it.
	Steps map[string]StepResult `json:"steps,omitempty"`
}

// ToolUse is a Tool event: its Step, and the rest as in its trace.
type ToolUse struct {
	Step      string          `json:"step,omitempty"`
	Name      string          `json:"name"`
	Arguments string          `json:"arguments"`
	Result    string          `json:"result"`
	OK        bool            `json:"ok"`
	Data      json.RawMessage `json:"data,omitempty"`
}

// Kept is what a Refinement goes on from. It holds all that was sent, so the host hands it back and does not store it.
type Kept struct {
	// Conversations has one, or one for each part of a long text.
	Conversations []Conversation `json:"conversations,omitempty"`
	// Limit is the tokens of a request that the parts were cut for, and 0 without parts.
	Limit int `json:"limit,omitempty"`
	// Size is the most tokens that a part of a rewrite was to have.
	Size int `json:"size,omitempty"`
	// Steps is by a workflow's step ids.
	Steps map[string]StepResult `json:"steps,omitempty"`
	// Passages are all that a search has sent, by their numbers.
	Passages []Passage `json:"passages,omitempty"`
	// Remember and Tags hold the attributes and the tags of nested skills.
	Remember map[string]string `json:"remember,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	// Declined has the questions that were answered with no.
	Declined []string `json:"declined,omitempty"`
}

// Conversation is what a skill and its model said about a text, or about one Part of it.
type Conversation struct {
	Part       string           `json:"part,omitempty"`
	Transcript agent.Transcript `json:"transcript"`
	// Calls are kept for a skill whose templates read toolCalls.
	Calls []Call `json:"calls,omitempty"`
}

// Call is a tool call as a template reads it. Arguments and Data are JSON.
type Call struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	OK        bool   `json:"ok"`
	Data      string `json:"data,omitempty"`
}

// Event is one thing that happened in a run. Exactly one of its pointer or text fields is set,
// beside At and Step. The last event of a run is a Result or a Failure.
type Event struct {
	// At is milliseconds since the run began.
	At int64 `json:"at"`
	// Step is the path of the workflow step, nested skill or part of a long note that this comes from; empty for the run itself.
	Step string `json:"step,omitempty"`

	Start *Start `json:"start,omitempty"`
	// Request opens a model call. Text streamed before it is no part of the answer.
	Request   *ModelRequest `json:"request,omitempty"`
	Text      string        `json:"text,omitempty"`
	Reasoning string        `json:"reasoning,omitempty"`
	// Restart voids the text streamed in this model call: it was reasoning, or the call is being retried.
	Restart  bool             `json:"restart,omitempty"`
	Reply    *ModelReply      `json:"reply,omitempty"`
	Tool     *tool.Trace      `json:"tool,omitempty"`
	Progress *Progress        `json:"progress,omitempty"`
	State    *StepState       `json:"state,omitempty"`
	Notice   *diag.Diagnostic `json:"notice,omitempty"`
	// Attached names what the input holds beside its own text. An entry takes the place of an earlier one with its Kind and Address.
	Attached []Attachment `json:"attached,omitempty"`
	// Filled holds rows that a fill has finished, to add to the earlier ones. The host offers them after a stop or a failure.
	Filled *database.Proposal `json:"filled,omitempty"`
	// Wrote is a tool's write. The host keeps these for "Undo this run", also when the run fails or is stopped.
	Wrote *workspace.JournalEntry `json:"wrote,omitempty"`
	// Learned is something for the host to store in its settings.
	Learned *Learned `json:"learned,omitempty"`
	Result  *Result  `json:"result,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
}

// Start says what a run is about to do.
type Start struct {
	Skill skill.Summary `json:"skill"`
	// Scope is the input that was used; never InputAuto.
	Scope skill.InputScope `json:"scope"`
	// Scopes are those that the run could be given instead, narrowest first, with Scope among them. It may be empty.
	Scopes   []skill.InputScope `json:"scopes,omitempty"`
	Model    string             `json:"model,omitempty"`
	Endpoint string             `json:"endpoint,omitempty"`
	// Namesake says that another endpoint has a model of the same name.
	Namesake bool `json:"namesake,omitempty"`
	// Told is the place that --in-place or --beside names, whatever Request.Insert says.
	Told skill.InsertMode `json:"told,omitempty"`
	// JSON is true when the streamed text is data, not the answer itself.
	JSON bool `json:"json,omitempty"`
	// Database names the one that the skill, or one of its steps, saves rows in.
	Database string `json:"database,omitempty"`
	// Steps lists a workflow's step ids.
	Steps []string `json:"steps,omitempty"`
	Read  Read     `json:"read,omitzero"`
}

// Read is what a run has of its note, so that a record of the run can repeat it with no kernel.
type Read struct {
	// Text is that of Start.Scope, unless that is the document.
	Text string `json:"text,omitempty"`
	// Block is for a skill that reads blockContent.
	Block    string            `json:"block,omitempty"`
	Document string            `json:"document,omitempty"`
	Title    string            `json:"title,omitempty"`
	Path     string            `json:"path,omitempty"`
	Attrs    map[string]string `json:"attrs,omitempty"`
	// Date is the day that dates count from, when the note gave one other than today.
	Date string `json:"date,omitempty"`
	// Written has text, block and document as the note has them, where those hold what was read of a file, a picture or an embed.
	Written map[string]string `json:"written,omitempty"`
}

// AttachmentKind is what a note shows beside its own text.
type AttachmentKind string

// The kinds. AttachedNote is one that a reference in the arguments names.
const (
	AttachedPicture  AttachmentKind = "picture"
	AttachedFile     AttachmentKind = "file"
	AttachedDatabase AttachmentKind = "database"
	AttachedEmbed    AttachmentKind = "embed"
	AttachedNote     AttachmentKind = "note"
)

// Attachment says how one such thing was read, or why it was not.
type Attachment struct {
	Kind AttachmentKind `json:"kind"`
	// Address is an asset's path or a block's id.
	Address string `json:"address"`
	Name    string `json:"name"`
	Read    bool   `json:"read,omitempty"`
	// Remark is the form that it was read in, such as "OCR text", or else the cause.
	Remark diag.Text `json:"remark"`
}

// Source is a passage of another note that the model was given.
type Source struct {
	// Number is the one that the answer cites it by. It stays the same through follow-ups.
	Number int    `json:"number"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	// Date is as 2026-12-31.
	Date    string `json:"date"`
	Excerpt string `json:"excerpt"`
	Cited   bool   `json:"cited,omitempty"`
	// Own is true of a skill's earlier output.
	Own bool `json:"own,omitempty"`
}

// ModelRequest is what one model call sends.
type ModelRequest struct {
	Messages []model.FlatMessage `json:"messages"`
	Tools    []OfferedTool       `json:"tools,omitempty"`
	// Schema is for the server's JSON mode.
	Schema      json.RawMessage `json:"schema,omitempty"`
	Temperature *float64        `json:"temperature,omitempty"`
	TopP        *float64        `json:"topP,omitempty"`
	MaxTokens   *int            `json:"maxTokens,omitempty"`
	// Fields are the other members of the body that were sent, such as the user's reasoning_effort.
	Fields          model.Fields `json:"fields,omitempty"`
	EstimatedTokens int          `json:"estimatedTokens"`
}

// OfferedTool is a tool as the model sees it.
type OfferedTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// ModelReply is what one model call came to.
type ModelReply struct {
	Content   string           `json:"content"`
	ToolCalls []model.ToolCall `json:"toolCalls,omitempty"`
	Usage     model.Usage      `json:"usage"`
}

// Progress counts the finished parts of a long note.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// StepStatus is how far a workflow step has come.
type StepStatus string

// The statuses of a step.
const (
	StepRunning StepStatus = "running"
	StepDone    StepStatus = "done"
	StepSkipped StepStatus = "skipped"
	StepFailed  StepStatus = "failed"
)

// StepState reports a change in a workflow step.
type StepState struct {
	ID     string     `json:"id"`
	Status StepStatus `json:"status"`
}

// Learned holds additions to the user's settings.
type Learned struct {
	Quirks   map[string]model.Quirks `json:"quirks,omitempty"`
	Approved string                  `json:"approved,omitempty"`
	Grant    *tool.Grant             `json:"grant,omitempty"`
}

// Result is a whole answer.
type Result struct {
	// Markdown has passed the output filter. It is empty when a JSON skill found nothing.
	Markdown string `json:"markdown"`
	// Acted names the tools that wrote or sent something. With any, Markdown may be empty.
	Acted []string `json:"acted,omitempty"`
	// Reply is the model's own text, for a Refinement.
	Reply  string           `json:"reply"`
	Data   json.RawMessage  `json:"data,omitempty"`
	Insert skill.InsertMode `json:"insert"`
	// Rewrite is the answer as edits of the input, when Insert is replace or beside and the input came as blocks.
	Rewrite *note.Rewrite `json:"rewrite,omitempty"`
	// WithoutModel says that the skill's rules alone gave the answer, since no model is set up.
	WithoutModel bool `json:"withoutModel,omitempty"`
	// Revises says that a follow-up's answer is a new version of the answer before it, and not one more thing said.
	Revises bool `json:"revises,omitempty"`
	// Dialogue says that the skill waits for the user's reply. Nothing is placed until the user asks for it.
	Dialogue bool     `json:"dialogue,omitempty"`
	Sources  []Source `json:"sources,omitempty"`
	// Private names what the answer drew on that needs consent to leave the machine.
	Private []string `json:"private,omitempty"`
	// Remember holds attributes for the host to set on the note, in the write that places Markdown.
	Remember map[string]string `json:"remember,omitempty"`
	// Rows, Cards and Tags are saved in that write too. With Rows or Tags, Markdown may be empty. Rows are always reviewed.
	Rows *database.Proposal `json:"rows,omitempty"`
	// Cards puts each outermost list item of Markdown in the review queue.
	Cards bool `json:"cards,omitempty"`
	// Repeated says that the note has all of the answer already. The run has done its job, so a typed command goes.
	Repeated bool `json:"repeated,omitempty"`
	// Tags are those that the note gains. A nested skill's are all that it wants.
	Tags  []string    `json:"tags,omitempty"`
	Usage model.Usage `json:"usage"`
	Kept  *Kept       `json:"kept,omitempty"`
}

// Failure ends a run that has no whole answer.
type Failure struct {
	Diagnostics diag.List `json:"diagnostics"`
	// Partial is what did arrive, filtered. It is for copying or a deliberate insert, never an automatic one.
	Partial string `json:"partial,omitempty"`
	// Missing names the required parameters that have no value, so that the host can open its form.
	Missing []string `json:"missing,omitempty"`
	// Reuse lets a retry skip the workflow's steps that succeeded.
	Reuse map[string]StepResult `json:"reuse,omitempty"`
}

// Confirmation is a yes-or-no question that the engine asks before a run goes on.
type Confirmation struct {
	Question *diag.Diagnostic `json:"question"`
	// Key is the same for questions that differ only in what they name, so that one answer holds for all.
	Key string `json:"-"`
}
