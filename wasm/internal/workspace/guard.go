package workspace

import (
	"context"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
)

// writeTimeout is generous because a write that is cut off halfway is worse than a slow one.
const writeTimeout = 2 * time.Minute

var (
	// ReadOnly is the error of a write to a note that is locked.
	ReadOnly = diag.Define(diag.Error, "siyuan.read-only",
		"The note “{title}” is read-only.", "文档“{title}”是只读的。").WithFix("Unlock it in SiYuan first.", "请先在思源中解除锁定。")
	// Changed is the error of a write whose subject is no longer what the user was shown.
	Changed = diag.Define(diag.Error, "tools.changed-meanwhile",
		"The note changed in the meantime, so nothing was written.", "文档在此期间发生了变化，因此没有写入。").
		WithFix("Read it again.", "请重新读取。")
)

// Write has been checked and put in words, and is not yet done. Only Do does it.
type Write struct {
	Summary       diag.Text
	Before, After string
	// Review is the same for each place that a rewrite changes.
	Review []note.Difference
	// Notices tell of what Before and After do not show.
	Notices diag.List
	// Irreversible says why it cannot be undone.
	Irreversible *diag.Text
	// AlwaysAsk is true when no earlier consent may cover this.
	AlwaysAsk bool
	// Passing is true when nothing in the workspace changes.
	Passing bool
	// adds is true when nothing that is there is changed.
	adds bool
	// turns are the notes and notebooks that it writes to.
	turns []string
	// do is nil for a write that would change nothing. Beside an error, it tells of the part that was done.
	do func(context.Context) (Outcome, error)
}

// Outcome is what a write came to.
type Outcome struct {
	// Data describes it to a program.
	Data any
	// Added holds the ids of the note or the outermost blocks that it made.
	Added []string
	// Notes are those that it wrote to.
	Notes []string
	// Entry is nil when nothing was changed. It comes with an error too, when part of the write was done.
	Entry    *JournalEntry
	Warnings diag.List
	back     *reversal
}

type object = map[string]any

// Idle is true of a write that would change nothing, such as an echo.
func (write *Write) Idle() bool { return write.do == nil }

// Do asks for consent, takes the turns, writes and records it. A nil consent is one that was given beforehand.
// Once the write has begun it is not cancelled with ctx.
func (w *Workspace) Do(ctx context.Context, write *Write, consent func(*Write) error) (Outcome, error) {
	if write.Idle() {
		return Outcome{Data: object{"ids": []string{}}}, nil
	}
	if consent != nil {
		if err := consent(write); err != nil {
			return Outcome{}, err
		}
	}
	ctx = Beforehand(ctx, func(likely *Outcome) {
		likely.Entry = journalEntry(write.Summary, likely.back)
		likely.Entry.Unconfirmed = true
	})
	var outcome Outcome
	err := w.inTurn(ctx, write.turns, func(ctx context.Context) (err error) {
		outcome, err = write.do(ctx)
		return err
	})
	if outcome.back != nil || err == nil && write.Irreversible != nil && !write.Passing {
		outcome.Notes, outcome.Entry = write.turns, journalEntry(write.Summary, outcome.back)
	}
	return outcome, err
}

func (w *Workspace) inTurn(ctx context.Context, ids []string, work func(context.Context) error) error {
	release, err := w.takeTurn(ctx, ids...)
	if err != nil {
		return err
	}
	defer release()
	if err := context.Cause(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	return work(ctx)
}

// rechecked plans a write, and again in its turn: the user may have taken minutes to agree.
func rechecked(ctx context.Context, plan func(context.Context) (*Write, error)) (*Write, error) {
	shown, err := plan(ctx)
	if err != nil {
		return nil, err
	}
	shown.do = func(ctx context.Context) (Outcome, error) {
		now, err := plan(ctx)
		if err != nil {
			return Outcome{}, err
		}
		if now.Summary != shown.Summary || now.Before != shown.Before || now.After != shown.After {
			return Outcome{}, Changed.New()
		}
		return now.do(ctx)
	}
	return shown, nil
}

// Writable finds a block or note, and fails if its note is read-only, which the kernel's own writes ignore.
func (w *Workspace) Writable(ctx context.Context, id string) (siyuan.Block, error) {
	found, err := w.Block(ctx, id)
	if err != nil {
		return found, err
	}
	return found, w.RequireUnlocked(ctx, found.NoteID)
}

// RequireUnlocked is Writable for the id of a note, and does not have the kernel load it.
func (w *Workspace) RequireUnlocked(ctx context.Context, noteID string) error {
	attrs, err := w.Attrs(ctx, noteID)
	if err != nil {
		return err
	}
	return requireUnlocked(attrs)
}

func requireUnlocked(noteAttrs map[string]string) error {
	if noteAttrs["custom-sy-readonly"] == "true" {
		return ReadOnly.New(noteAttrs["title"])
	}
	return nil
}

// Text is Markdown that a model wrote. What is live in Input, the user's own text, may pass the filter.
type Text struct{ Markdown, Input string }

// linked turns [[ID]] into a reference.
func (w *Workspace) linked(ctx context.Context, text string) (string, diag.List, error) {
	linked, notices := markdown.Link(text, func(id string) (string, bool, error) { return w.Title(ctx, id) })
	return linked, notices, context.Cause(ctx)
}

// filter makes text safe to write.
func (w *Workspace) filter(ctx context.Context, text Text) (string, diag.List, error) {
	linked, notices, err := w.linked(ctx, text.Markdown)
	if err != nil {
		return "", nil, err
	}
	safe, removed := markdown.Safe(linked, text.Input)
	notices = append(notices, removed...)
	return safe, notices, notices.Err()
}
