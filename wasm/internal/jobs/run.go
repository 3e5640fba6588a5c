package jobs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/workspace"
)

const (
	// DefaultConcurrency keeps a local server busy without a queue that would look like silence.
	DefaultConcurrency = 3
	// failuresInARow tells a cause that no note will escape, such as a wrong key, from the faults of single notes.
	failuresInARow = 8
)

var gaveUp = diag.Define(diag.Error, "batch.gave-up", "The batch was stopped after {count} notes in a row failed: {cause}", "连续 {count} 篇笔记失败，批量运行已停止：{cause}").
	WithFix("Mend the cause, then resume it.", "请排除原因后继续。")

// Host runs a batch, and keeps what it leaves. An error of Save stops the batch.
type Host struct {
	Concurrency int
	Chinese     bool
	// Save stores the progress: before the first note, as it changes, and at the end. It is not called for a batch that is refused.
	Save func(context.Context, Batch) error
	// Journal stores the writes, of results and of tools. Several notes may call it at once, also after a stop.
	Journal func(context.Context, Write)
	// Emit is never called twice at once.
	Emit func(Event)
}

type worker struct {
	// Batch is as it was when this run of it began.
	Batch
	Host
	runner   run.Runner
	notes    *workspace.Workspace
	results  results
	progress *progress
	stop     context.CancelCauseFunc
	// failures is guarded by progress.
	failures int
}

// Run does the notes that have no result yet. The failure of a note is an event; an error means that the batch stopped early.
func Run(ctx context.Context, runner run.Runner, batch Batch, host Host) (err error) {
	notes := runner.Tools.Workspace()
	if notes == nil {
		return noKernel.New()
	}
	if err := batch.check(); err != nil {
		return err
	}
	runner.Now, _ = run.Clock(batch.Now)
	runner.Unattended, runner.NeedsModel = true, true // A note that has a result is not read again.
	askOnce(&runner)
	if batch.Database != "" {
		host.Concurrency = 1
		answerOnce(&runner)
	}
	batch.Notes = slices.Clone(batch.Notes)
	w := &worker{Batch: batch, Host: host, runner: runner, notes: notes}
	return notes.WithClaim(ctx, batch.claim(), w.run)
}

// claim is the same for two batches that would write the same results, however their notes were named.
func (b Batch) claim() string {
	parts := slices.Concat([]string{b.Request.Skill}, strings.Fields(b.Request.Args), b.Request.Argv)
	if b.Collect != "" {
		parts = append(parts, "collected")
	}
	for _, note := range b.Notes {
		parts = append(parts, note.ID)
	}
	return "batch-" + digest(strings.Join(parts, " "))[:16]
}

func (w *worker) run(ctx context.Context) (err error) {
	w.progress = &progress{store: w.Save, batch: w.Batch, began: time.Now().Add(-time.Duration(w.Spent.Millis) * time.Millisecond)}
	w.progress.batch.Notes = slices.Clone(w.Notes)
	// Until a notebook that was just opened is indexed, its results would pass for missing.
	if err := w.notes.AwaitIndex(ctx); err != nil {
		return err
	}
	if w.progress.idsOnly, err = w.notes.HasEncrypted(ctx); err != nil {
		return err
	}
	if err := w.progress.save(ctx); err != nil {
		return err
	}
	ctx, w.stop = context.WithCancelCause(ctx)
	saver := make(chan struct{})
	go func() {
		defer close(saver)
		w.stop(w.progress.keepSaved(ctx))
	}()
	if w.results, err = w.openResults(ctx); err == nil {
		w.reopenIfGone(ctx)
		w.doAll(ctx)
	}
	err = cmp.Or(err, context.Cause(ctx))
	w.stop(nil)
	<-saver
	return cmp.Or(w.progress.save(ctx), err)
}

// reopenIfGone has the written notes done again when none of their results is left: the batch was undone, or its collection deleted.
func (w *worker) reopenIfGone(ctx context.Context) {
	var written []int
	for i, note := range w.Notes {
		if note.Status != Written {
			continue
		}
		if there, err := w.has(ctx, i); there {
			return
		} else if err == nil {
			written = append(written, i)
		}
	}
	for _, i := range written {
		w.Notes[i].Status, w.Notes[i].Diagnostics = Waiting, nil
		w.report(i, w.Notes[i])
		w.progress.change(func(b *Batch) { b.FirstRow = "" })
	}
	w.saveNow(ctx)
}

func (w *worker) doAll(ctx context.Context) {
	var group errgroup.Group
	group.SetLimit(w.Concurrency)
	// Notes that failed come last, so that a run of bad ones cannot keep the rest from being tried.
	for _, status := range []Status{Waiting, Failed} {
		for i, note := range w.Notes {
			if note.Status != status || ctx.Err() != nil {
				continue
			}
			group.Go(func() error {
				if note.Path == "" { // it was not stored
					_, note.Path, _ = w.notes.Whereabouts(ctx, note.ID) // a note that is gone fails below
				}
				var err error
				note.Status, note.Diagnostics, err = w.do(ctx, i)
				if held, isHeld := errors.AsType[*heldBack](err); isHeld {
					held.hold(ctx, func(err error) { w.settle(ctx, i, note, err) })
				} else {
					w.settle(ctx, i, note, err)
				}
				return nil
			})
		}
	}
	_ = group.Wait() // Failures are in the notes.
	if c, collects := w.results.(*collection); collects {
		c.flush(ctx)
	}
}

// settle reports a note, unless it was only cut off by a stop.
func (w *worker) settle(ctx context.Context, index int, note Note, err error) {
	if err != nil {
		note.Status, note.Diagnostics = Failed, diag.From(err)
	}
	if err == nil || ctx.Err() == nil {
		w.report(index, note)
	}
}

func (w *worker) do(ctx context.Context, index int) (Status, diag.List, error) {
	if done, err := w.has(ctx, index); done || err != nil {
		return Written, nil, err
	}
	pending := false
	record := func(entry *workspace.JournalEntry) {
		if entry != nil || pending {
			w.wrote(ctx, index, entry)
		}
		pending = entry != nil && entry.Unconfirmed
	}
	defer record(nil)
	ctx = workspace.Beforehand(ctx, func(likely *workspace.Outcome) { record(likely.Entry) })
	result, warnings, err := w.answer(ctx, index, record)
	if run.NoInput.Matches(err) {
		return Empty, warnings, nil
	} else if err != nil {
		return Failed, nil, err
	}
	status := Empty
	if result.Rows != nil {
		entry, undecided, err := w.writeRows(ctx, index, result)
		if record(entry); err != nil {
			return Failed, nil, err
		}
		if warnings = append(warnings, undecided...); entry != nil {
			status = Written
		}
	}
	if result.Tags == nil && (result.Markdown == "" || result.Rewrite != nil && len(result.Rewrite.Edits) == 0) {
		return status, warnings, nil
	}
	entry, err := w.write(ctx, index, result, record)
	record(entry)
	if result.Rewrite != nil && len(result.Rewrite.Removed) > 0 {
		warnings = append(warnings, removed.New(len(result.Rewrite.Removed), siyuan.Excerpt(result.Rewrite.Removed[0].Text, 40)))
	}
	return Written, warnings, err
}

func (w *worker) answer(ctx context.Context, index int, record func(*workspace.JournalEntry)) (result *run.Result, warnings diag.List, err error) {
	request := w.request(run.Input{BlockID: w.Notes[index].ID, Stored: true})
	for _, call := range w.Notes[index].Calls {
		request.Written = append(request.Written, workspace.JournalEntry{Call: call})
	}
	var attached []run.Attachment
	result, failure := w.runner.Run(ctx, request, func(event run.Event) {
		switch {
		case event.Attached != nil:
			attached = append(attached, event.Attached...)
		case event.Notice != nil && event.Notice.Severity != diag.Info:
			warnings = append(warnings, event.Notice)
		case event.Tool != nil:
			warnings = append(warnings, event.Tool.Diagnostics...)
		case event.Start != nil && event.Start.Model != "":
			w.progress.change(func(b *Batch) { b.Spent.Model = event.Start.Model })
		case event.Reply != nil:
			w.progress.change(func(b *Batch) {
				b.Spent.Usage.PromptTokens += event.Reply.Usage.PromptTokens
				b.Spent.Usage.CompletionTokens += event.Reply.Usage.CompletionTokens
			})
		case event.Learned != nil:
			w.progress.change(func(*Batch) { w.Emit(Event{Learned: event.Learned}) })
		case event.Wrote != nil:
			record(event.Wrote)
		}
	})
	if failure != nil {
		return nil, nil, failure.Diagnostics
	}
	if result.Rewrite == nil {
		warnings = append(warnings, run.Unread(attached)...)
	}
	return result, warnings, nil
}

// wrote saves a tool's call at once: unlike a result, its write has no mark that would tell of it.
func (w *worker) wrote(ctx context.Context, index int, entry *workspace.JournalEntry) {
	var saved sync.WaitGroup
	defer saved.Wait()
	if entry != nil && entry.Call != nil {
		w.progress.change(func(b *Batch) { b.Notes[index].Calls = append(slices.Clip(b.Notes[index].Calls), entry.Call) })
		saved.Go(func() { w.saveNow(ctx) })
	}
	w.journal(ctx, w.Notes[index].ID, entry)
}

// journal names a note by its ID where the progress does.
func (w *worker) journal(ctx context.Context, noteID string, entry *workspace.JournalEntry) {
	if entry != nil && w.progress.idsOnly {
		entry = new(*entry)
		entry.Summary, entry.Call = diag.Words("A write for the note {id}", "为笔记 {id} 所做的写入", noteID), nil
	}
	w.Journal(ctx, Write{Note: noteID, Entry: entry})
}

func (w *worker) saveNow(ctx context.Context) {
	if err := w.progress.save(ctx); err != nil {
		w.stop(err)
	}
}

func (w *worker) report(index int, note Note) {
	w.progress.change(func(b *Batch) {
		// Only a collection that is deleted has a finished note run again.
		if note.Calls = b.Notes[index].Calls; note.Status != Failed && w.Collect == "" {
			note.Calls = nil
		}
		b.Notes[index] = note
		w.Emit(Event{Index: index, Note: &note})
		if w.failures++; note.Status != Failed {
			w.failures = 0
		}
		if w.failures >= failuresInARow {
			w.stop(gaveUp.New(w.failures, note.Diagnostics[len(note.Diagnostics)-1]))
		}
	})
}
