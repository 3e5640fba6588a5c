package jobs

import (
	"context"
	"sync"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/workspace"
)

// Each write has the kernel load, save and index the whole collection. So results wait until they are a share of it,
// which keeps the cost linear, but no longer than a user would mind doing again after a crash.
const (
	groupShare  = 8
	longestHold = 30 * time.Second
)

// collection puts all results in one note, in the order of their notes whatever the order that they come in.
type collection struct {
	*worker
	marks []string

	mu sync.Mutex
	// size counts the results that are in the note.
	size  int
	group []*heldBack
	timer *time.Timer
	// failing is true while the last write has failed.
	failing bool
}

// heldBack is a result that is not written yet. Whoever gets it hands it to hold.
type heldBack struct {
	in       *collection
	addition workspace.Addition
	title    string
	settle   func(error)
}

func (*heldBack) Error() string { return "held back" }

// openCollection makes the note if it is not there.
func (w *worker) openCollection(ctx context.Context) (results, error) {
	c := &collection{worker: w}
	for i, note := range w.Notes {
		if c.marks = append(c.marks, w.mark(i)); note.Status == Written {
			c.size++
		}
	}
	if there, err := w.notes.Exists(ctx, w.ID); there || err != nil {
		return c, err
	}
	site, _, err := w.notes.SiteFor(ctx, w.Notebook, w.Collect)
	if err != nil {
		return nil, err
	}
	made, err := w.notes.Do(ctx, w.notes.Creation(site, w.ID, ""), nil)
	if c.size = 0; made.Entry != nil {
		w.journal(ctx, w.ID, made.Entry)
	}
	return c, err
}

func (c *collection) has(ctx context.Context, index int) (bool, error) {
	return c.hasMark(ctx, index, c.ID)
}

func (c *collection) write(ctx context.Context, index int, result *run.Result) (*workspace.JournalEntry, error) {
	source, err := c.notes.Note(ctx, c.Notes[index].ID)
	if err != nil {
		return nil, err
	}
	return nil, &heldBack{in: c, title: source.Title, addition: workspace.Addition{
		ID: c.marks[index], Markdown: "## " + markdown.Reference(c.Notes[index].ID, source.Title) + "\n\n" + result.Markdown,
		Skill: c.skillID(), AsCards: result.Cards,
	}}
}

// hold calls settle once the result has been written, or could not be.
func (h *heldBack) hold(ctx context.Context, settle func(error)) {
	c := h.in
	c.mu.Lock()
	defer c.mu.Unlock()
	h.settle, c.group = settle, append(c.group, h)
	if len(c.group) >= c.size/groupShare {
		c.writeGroup(ctx)
		return
	}
	// A result that waits parts the failures around it, unless it is likely to fail too.
	if !c.failing {
		c.progress.change(func(*Batch) { c.failures = 0 })
	}
	if c.timer == nil {
		c.timer = time.AfterFunc(longestHold, func() { c.flush(ctx) })
	}
}

func (c *collection) flush(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.writeGroup(ctx)
}

// writeGroup goes on after a stop, since the answers have been paid for.
func (c *collection) writeGroup(ctx context.Context) {
	if c.timer != nil {
		c.timer.Stop()
	}
	group := c.group
	if c.group, c.timer = nil, nil; group == nil {
		return
	}
	change := workspace.Change{Note: c.ID, Summary: diag.Words("Collect the result of “{note}”", "汇总“{note}”的结果", group[0].title)}
	if len(group) > 1 {
		change.Summary = diag.Words("Collect the results of {count} notes", "汇总 {count} 篇笔记的结果", len(group))
	}
	var additions []workspace.Addition
	for _, held := range group {
		additions = append(additions, held.addition)
	}
	ctx = context.WithoutCancel(ctx)
	announced := false
	entry, err := c.notes.AddInOrder(workspace.Beforehand(ctx, func(likely *workspace.Outcome) {
		announced = true
		c.journal(ctx, c.ID, likely.Entry)
	}), change, additions, c.marks)
	if entry != nil || announced {
		c.journal(ctx, c.ID, entry)
	}
	if c.failing = err != nil; !c.failing {
		c.size += len(group)
	}
	for _, held := range group {
		held.settle(err)
	}
}
