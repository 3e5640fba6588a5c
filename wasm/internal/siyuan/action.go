package siyuan

import (
	"context"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// writeTimeout is generous because a write that is cut off halfway is worse than a slow one.
const writeTimeout = 2 * time.Minute

var errNoEffect = diag.Define(diag.Error, "siyuan.no-effect",
	"SiYuan accepted the request, but the change is not there.", "思源接受了请求，但更改并未生效。").
	WithFix("SiYuan's log may say why.", "思源的日志中可能有原因。")

// Action is one thing that can be done in a workspace.
type Action struct {
	Name, Description string
	Params            Params
	// Plan checks a write and describes it, changing nothing. It is nil for an action that only reads.
	Plan func(context.Context, *Request) (*Change, error)
	Read func(context.Context, *Request) (Result, error)
	// readsWhen chooses between the two, for an action that has both.
	readsWhen func(Args) bool
}

// Writes reports whether these arguments call for Plan rather than Read.
func (a Action) Writes(args Args) bool {
	return a.Plan != nil && (a.readsWhen == nil || !a.readsWhen(args))
}

// Request is one use of an Action.
type Request struct {
	*Client
	Args Args
	// Input is the user's own text: what it holds may pass the Markdown filter.
	Input string
	// DefaultLimit and MaxLimit bound a search, when they are not zero.
	DefaultLimit, MaxLimit int
}

// Result is what an action came to.
type Result struct {
	Summary string
	// Text is the result for a reader, where that is shorter or clearer than Data as JSON.
	Text     string
	Data     any
	Warnings diag.List
	// Reversal takes a write back. It comes with an error too, when part of the write was done.
	Reversal *Reversal
}

// Readable is Text, or else Data as JSON.
func (r Result) Readable() string {
	if r.Text != "" || r.Data == nil {
		return r.Text
	}
	return textutil.JSON(r.Data)
}

// Envelope is a result as scripts and outside agents get it.
type Envelope struct {
	OK       bool           `json:"ok"`
	Action   string         `json:"action"`
	Summary  string         `json:"summary"`
	Text     string         `json:"text"`
	Data     any            `json:"data"`
	Warnings []string       `json:"warnings"`
	Meta     map[string]any `json:"meta"`
}

// Envelope wraps the result of the named action.
func (r Result) Envelope(action string) Envelope {
	warnings := []string{}
	for _, warning := range r.Warnings {
		warnings = append(warnings, Explain(warning))
	}
	return Envelope{true, action, r.Summary, r.Readable(), r.Data, warnings, map[string]any{}}
}

// Explain words an error for a model: each problem with its fix.
func Explain(err error) string {
	var lines []string
	for _, problem := range diag.From(err) {
		line := problem.Error()
		if problem.Fix.En != "" {
			line = strings.TrimSuffix(line, ".") + ". " + problem.Fix.En
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// Change is a write that has been checked and not yet done.
type Change struct {
	Summary       diag.Text
	Before, After string
	// Irreversible says why there will be no Reversal.
	Irreversible *diag.Text
	// AlwaysAsk is true when no earlier consent may cover this.
	AlwaysAsk bool
	// Passing is true when nothing in the workspace changes.
	Passing  bool
	warnings diag.List
	apply    func(context.Context) (Result, error)
}

// Apply does a change. Once begun it is not cancelled with ctx.
func (c *Client) Apply(ctx context.Context, change *Change) (Result, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	result, err := change.apply(ctx)
	result.Summary = "Done: " + change.Summary.En
	result.Text = result.Summary + "\n" + textutil.JSON(result.Data)
	result.Warnings = append(change.warnings, result.Warnings...)
	if err == nil {
		// The index trails a write by seconds, and the next call may well be a search.
		for _, problem := range diag.From(c.flush(ctx)) {
			result.Warnings = append(result.Warnings, problem.WithSeverity(diag.Warning))
		}
	}
	return result, err
}

func (c *Client) flush(ctx context.Context) error {
	return c.Call(ctx, "sqlite/flushTransaction", nil, nil)
}

// Actions lists every action.
func Actions() []Action {
	return slices.Concat(notebookActions(), docActions(), treeActions(), blockActions(), attrActions(), queryActions())
}

// Find returns the action of that name.
func Find(name string) (Action, bool) {
	for _, action := range Actions() {
		if action.Name == name {
			return action, true
		}
	}
	return Action{}, false
}

// filter makes a model's Markdown safe to write. What the text it replaces holds may stay.
func (r *Request) filter(ctx context.Context, text, replaced string) (string, diag.List, error) {
	linked, notices := markdown.Link(text, func(id string) (string, bool, error) { return r.Title(ctx, id) })
	if ctx.Err() != nil {
		return "", nil, context.Cause(ctx)
	}
	safe, removed := markdown.Safe(linked, r.Input+"\n\n"+replaced)
	notices = append(notices, removed...)
	return safe, notices, notices.Err()
}

// Words is a sentence of a consent dialog. A diag.Text among the values is shown in each language.
func Words(en, zh string, values ...any) diag.Text {
	kind := diag.Kind{Message: diag.Text{En: en, Zh: zh}}
	return kind.New(values...).Text()
}

// Excerpt is the start of a text on one line.
func Excerpt(text string, runes int) string {
	return textutil.Cut(textutil.OneLine(invisible.Replace(text)), runes)
}

// tookEffect turns the check that follows a write into its error.
func tookEffect(done bool, err error) error {
	if err == nil && !done {
		return errNoEffect.New()
	}
	return err
}
