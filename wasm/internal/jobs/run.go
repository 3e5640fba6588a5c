package jobs

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/workspace"
)

const (
	// DefaultConcurrency keeps a local server busy without a queue that would look like silence.
	DefaultConcurrency = 3
	// failuresInARow tells a cause that no note will escape, such as a wrong key, from the faults of single notes.
	failuresInARow = 8
)

var (
	unreadable = diag.Define(diag.Error, "batch.unreadable", "The saved batch is damaged, or is from a newer Copilot Skills.", "保存的批量任务已损坏，或来自更新版本的 Copilot 技能。")
	gaveUp     = diag.Define(diag.Error, "batch.gave-up", "The batch was stopped after {count} notes in a row failed: {cause}", "连续 {count} 篇笔记失败，批量运行已停止：{cause}").
			WithFix("Mend the cause, then resume it.", "请排除原因后继续。")
)

// Options says how a batch is run.
type Options struct {
	Concurrency int
	Chinese     bool
}

type worker struct {
	Batch
	Options
	runner run.Runner
	kernel *workspace.Workspace

	mu       sync.Mutex
	emit     func(Event)
	failures int
}

// Run does the notes that have no result yet. emit is never called twice at once.
// The failure of a note is an event; an error means that the batch stopped early.
func Run(ctx context.Context, runner run.Runner, batch Batch, options Options, emit func(Event)) (err error) {
	if runner.Tools.Kernel == nil {
		return noKernel.New()
	}
	if runner.Now, err = run.Clock(batch.Now); err != nil || batch.Version != version || !markdown.IsID(batch.ID) {
		return unreadable.New()
	}
	askOnce(&runner)
	w := &worker{Batch: batch, Options: options, runner: runner, kernel: runner.Tools.Workspace(), emit: emit}
	if batch.Collect != "" {
		if _, err := w.kernel.Create(ctx, batch.Notebook, batch.Collect, batch.ID); err != nil {
			return err
		}
	}
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(options.Concurrency)
	previous := make(chan struct{})
	close(previous)
	// Notes that failed come last, so that a run of bad ones cannot keep the rest from being tried.
	for _, status := range []Status{Waiting, Failed} {
		for i, note := range batch.Notes {
			if note.Status != status || working.Err() != nil {
				continue
			}
			turn, done := previous, make(chan struct{})
			previous = done
			group.Go(func() error {
				defer close(done)
				if note.Path == "" { // it was not stored
					_, note.Path, _ = w.kernel.Whereabouts(working, note.ID) // a note that is gone fails below
				}
				note.Status, note.Diagnostics = w.do(working, note, turn)
				if w.Collect != "" {
					<-turn
				}
				if note.Status == Failed && working.Err() != nil {
					return nil
				}
				return w.report(i, note)
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// do waits for its turn before it adds to a collection, which so keeps the order of the notes.
func (w *worker) do(ctx context.Context, note Note, turn <-chan struct{}) (Status, diag.List) {
	// The block above a result has an id that follows from the batch and the note, so the note itself says what is done.
	mark, target := derivedID(w.ID[:stampLength], w.ID+note.ID), note.ID
	if done, err := w.kernel.Exists(ctx, mark); done || err != nil {
		return outcome(nil, err)
	}
	line := "**" + markdown.Escape(w.name()) + "**"
	if w.Collect != "" {
		source, err := w.kernel.Note(ctx, note.ID)
		if err != nil {
			return outcome(nil, err)
		}
		target, line = w.ID, "## "+markdown.Reference(note.ID, source.Title)
	}
	if _, err := w.kernel.Writable(ctx, target); err != nil {
		return outcome(nil, err)
	}
	result, warnings, err := w.answer(ctx, note)
	switch {
	case run.NoInput.Matches(err), err == nil && result.Markdown == "":
		return Empty, warnings
	case err != nil:
		return outcome(nil, err)
	case w.Collect != "":
		<-turn
	}
	addition := workspace.Addition{Change: workspace.Change{Note: target}, ID: mark, Markdown: line + "\n\n" + result.Markdown}
	if w.Collect == "" {
		addition.Attrs = result.Remember
	}
	_, err = w.kernel.Add(ctx, addition)
	return outcome(warnings, err)
}

func outcome(warnings diag.List, err error) (Status, diag.List) {
	if err != nil {
		return Failed, diag.From(err)
	}
	return Written, warnings
}

func (w *worker) name() string {
	if w.Chinese {
		return w.Name.Zh
	}
	return w.Name.En
}

func (w *worker) answer(ctx context.Context, note Note) (result *run.Result, warnings diag.List, err error) {
	request := w.Request
	request.Input = run.Input{BlockID: note.ID, Stored: true}
	result, failure := w.runner.Run(ctx, request, func(event run.Event) {
		switch {
		case event.Notice != nil && event.Notice.Severity != diag.Info:
			warnings = append(warnings, event.Notice)
		case event.Tool != nil:
			warnings = append(warnings, event.Tool.Diagnostics...)
		case event.Learned != nil, event.Wrote != nil:
			w.mu.Lock()
			defer w.mu.Unlock()
			w.emit(Event{Run: &event})
		}
	})
	if failure != nil {
		return nil, nil, failure.Diagnostics
	}
	return result, warnings, nil
}

func (w *worker) report(index int, note Note) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.emit(Event{Index: index, Note: &note})
	if w.failures++; note.Status != Failed {
		w.failures = 0
	}
	if w.failures >= failuresInARow {
		return gaveUp.New(w.failures, note.Diagnostics[len(note.Diagnostics)-1])
	}
	return nil
}
