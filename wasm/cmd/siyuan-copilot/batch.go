package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/run"
)

type batchFlags struct {
	runnerFlags
	jobs.Options
	collect, state string
	dryRun         bool
	// idsOnly keeps titles and text out of the state file.
	idsOnly bool
}

func batchCommand() *cobra.Command {
	var f batchFlags
	sources := map[jobs.SourceKind]string{
		jobs.FromFolder: "the notes below a note or in a notebook, by id or as /Notebook/Folder",
		jobs.FromTag:    "the notes that hold a tag",
		jobs.FromSearch: "the notes that hold all of these words",
		jobs.FromSQL:    "the notes of the blocks that a query gives, by id or root_id",
	}
	command := &cobra.Command{
		Use: "batch ID (--folder | --tag | --search | --sql) VALUE [flags] [-- SKILL ARGUMENTS]", Args: cobra.MinimumNArgs(1),
		Short: "Run a skill over many notes of a running SiYuan; the same command resumes it",
		RunE: func(command *cobra.Command, args []string) error {
			order := jobs.Order{Request: run.Request{Skill: args[0], Argv: args[1:], Model: f.model}, Collect: f.collect}
			for kind := range sources {
				if flag := command.Flag(string(kind)); flag.Changed {
					order.Kind, order.Source = kind, flag.Value.String()
				}
			}
			return f.run(command.Context(), order)
		},
	}
	f.add(command)
	var names []string
	for kind, usage := range sources {
		command.Flags().String(string(kind), "", usage)
		names = append(names, string(kind))
	}
	command.MarkFlagsMutuallyExclusive(names...)
	command.Flags().StringVar(&f.collect, "collect", "", "path of a new note for all results (default: the end of each note)")
	command.Flags().StringVar(&f.state, "state", "", "file that keeps the progress (default: one in the user's cache folder)")
	command.Flags().IntVar(&f.Concurrency, "concurrency", jobs.DefaultConcurrency, "notes at a time")
	command.Flags().BoolVar(&f.Chinese, "chinese", false, "label each result with the skill's Chinese name")
	command.Flags().BoolVar(&f.dryRun, "dry-run", false, "list the notes and the estimate, and run nothing")
	return command
}

func (f *batchFlags) run(ctx context.Context, order jobs.Order) error {
	if f.Concurrency < 1 {
		return errors.New("--concurrency must be at least 1")
	}
	runner, err := f.runner(ctx)
	if err != nil {
		return err
	}
	planned, err := f.resumeOrPlan(ctx, runner, order)
	if err != nil {
		return err
	}
	estimate := batchEstimate.New(planned.Request.Skill, len(planned.Notes), planned.EstimatedTokens)
	if f.dryRun {
		for _, note := range planned.Notes {
			fmt.Printf("%s\t%s\t%s\n", note.Status, note.ID, note.Path)
		}
		say("%s\n", estimate.Message)
		return nil
	}
	if yes, err := runner.Confirm(ctx, run.Confirmation{Question: estimate}); err != nil || !yes {
		return errors.Join(err, errors.New("nothing was run: a batch writes to notes, so it needs --yes or a yes at the terminal"))
	}
	return f.work(ctx, runner, planned)
}

var batchEstimate = diag.Define(diag.Info, "batch.estimate", "/{skill} over {count} notes: about {tokens} prompt tokens.", "对 {count} 篇笔记运行 /{skill}：提示词约 {tokens} 个 token。")

func (f *batchFlags) resumeOrPlan(ctx context.Context, runner *run.Runner, order jobs.Order) (saved jobs.Batch, err error) {
	// The model is left out, so that a batch can go on with another.
	identify := func(o jobs.Order) string {
		return fmt.Sprintf("%q %q %q %q", o.Request.Skill, o.Request.Argv, o.Kind, o.Source)
	}
	if f.state == "" && runner.Tools.Kernel != nil {
		cache, err := os.UserCacheDir()
		if err != nil {
			return saved, fmt.Errorf("%w; name a file with --state", err)
		}
		name := sha256.Sum256([]byte(runner.Tools.Kernel.BaseURL + identify(order) + order.Collect))
		f.state = filepath.Join(cache, "siyuan-copilot", fmt.Sprintf("batch-%x.json", name[:8]))
	}
	data, err := os.ReadFile(f.state)
	if errors.Is(err, fs.ErrNotExist) {
		return jobs.Plan(ctx, runner, order)
	}
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	if saved.Source == digest(order.Source) {
		saved.Source = order.Source
	}
	if err == nil && (identify(saved.Order) != identify(order) || (saved.Collect == "") != (order.Collect == "")) {
		err = errors.New("it is that of another batch")
	}
	if err != nil {
		return saved, fmt.Errorf("the progress in %s cannot be used: %w", f.state, err)
	}
	say("Resuming from %s; delete it to start afresh.\n", f.state)
	saved.Request.Model = order.Request.Model
	return saved, nil
}

// work prints a line for each note. The progress is kept until every note is done.
func (f *batchFlags) work(ctx context.Context, runner *run.Runner, planned jobs.Batch) (err error) {
	if kernel := runner.Tools.Kernel; kernel != nil {
		if f.idsOnly, err = kernel.HasEncrypted(ctx); err != nil {
			return err
		}
	}
	if err := f.save(planned); err != nil {
		return err
	}
	progress := planned
	progress.Notes = append([]jobs.Note(nil), planned.Notes...)
	savedAt := time.Now()
	err = jobs.Run(ctx, *runner, planned, f.Options, func(event jobs.Event) {
		if event.Note == nil {
			return
		}
		progress.Notes[event.Index] = *event.Note
		fmt.Printf("%s\t%s\t%s\n", event.Note.Status, event.Note.ID, event.Note.Path)
		say("%s", event.Note.Diagnostics.Report())
		// What was written since the last save is found in the notes themselves.
		if time.Since(savedAt) > time.Second && f.save(progress) == nil {
			savedAt = time.Now()
		}
	})
	counts := map[jobs.Status]int{}
	for _, note := range progress.Notes {
		counts[note.Status]++
	}
	say("%d written, %d with nothing to write, %d failed, %d not run.\n", counts[jobs.Written], counts[jobs.Empty], counts[jobs.Failed], counts[jobs.Waiting])
	if counts[jobs.Failed]+counts[jobs.Waiting] == 0 {
		return os.Remove(f.state)
	}
	say("Run the same command to go on.\n")
	if err = errors.Join(err, f.save(progress)); err == nil || ctx.Err() != nil {
		return errReported
	}
	return err
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// withoutText leaves what a resume needs. The note that collects is found by its ID once it is there.
func withoutText(progress jobs.Batch) jobs.Batch {
	notes := make([]jobs.Note, len(progress.Notes))
	for i, note := range progress.Notes {
		notes[i] = jobs.Note{ID: note.ID, Status: note.Status}
	}
	progress.Notes, progress.Source = notes, digest(progress.Source)
	if progress.Collect != "" {
		progress.Collect = "/" + progress.Request.Skill
	}
	return progress
}

func (f *batchFlags) save(progress jobs.Batch) error {
	if f.idsOnly {
		progress = withoutText(progress)
	}
	data, err := json.Marshal(progress)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(f.state), 0o700)
	}
	if err == nil {
		err = os.WriteFile(f.state+".new", data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(f.state+".new", f.state)
}
