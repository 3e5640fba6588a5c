package jobs

import (
	"context"
	"maps"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/workspace"
)

const (
	// rewrittenBy is the attribute of a note that lists the last few batches that rewrote or tagged it.
	rewrittenBy   = "custom-copilot-batch"
	rewritersKept = 5
)

var (
	notBlocks = diag.Define(diag.Error, "batch.no-rewrite", "The skill's answer is no rewrite of the note, so it cannot go in its place.", "技能的结果不是对笔记的改写，无法原地写入。")
	removed   = diag.Define(diag.Warning, "batch.removed", "The rewrite removed {count} of the blocks. The first is “{text}”.", "改写删除了 {count} 个块，第一个是“{text}”。")
	doubtful  = diag.Define(diag.Error, "batch.doubtful", "The answer would drop a picture, a link or a reference, or is no new version of the note, so it was not written.", "回答会丢掉图片、链接或引用，或者并非这篇笔记的新版本，因此没有写入。").
			WithFix("Run the skill in this note, where you can review it.", "请在该笔记中单独运行此技能，以便先预览。")
	referred = diag.Define(diag.Error, "batch.referred", "The rewrite would remove a block that others refer to, so it was not written.", "改写会删除一个被引用的块，因此没有写入。").
			WithFix("Run the skill in this note, where you can review it.", "请在该笔记中单独运行此技能，以便先预览。")
)

// results is where a batch writes. Each result comes with a mark, in one transaction, so the notes themselves say what is done.
type results interface {
	// has reports whether a note's result is there. It fails when it is not, and could not be written.
	has(ctx context.Context, index int) (bool, error)
	// write gives no entry when the result is there already. Its error may be a *heldBack.
	write(ctx context.Context, index int, result *run.Result) (*workspace.JournalEntry, error)
}

func (w *worker) openResults(ctx context.Context) (results, error) {
	switch {
	case w.Collect != "":
		return w.openCollection(ctx)
	case w.Insert != "":
		return rewritten{w}, nil
	}
	return appended{w}, nil
}

// has is also true of a note that got only tags.
func (w *worker) has(ctx context.Context, index int) (bool, error) {
	if w.Database != "" {
		return w.hasRows(ctx, index), nil
	}
	if done, err := w.results.has(ctx, index); done || err != nil || w.Insert != "" {
		return done, err
	}
	attrs, err := w.notes.Attrs(ctx, w.Notes[index].ID)
	return strings.Contains(attrs[rewrittenBy], w.ID), err
}

// write gives tags to the note that they were found for, wherever the text goes.
func (w *worker) write(ctx context.Context, index int, result *run.Result, record func(*workspace.JournalEntry)) (*workspace.JournalEntry, error) {
	if result.Markdown == "" {
		return rewritten{w}.change(ctx, index, result, nil)
	}
	if w.Collect != "" && result.Tags != nil {
		entry, err := w.notes.Apply(ctx, workspace.Change{Note: w.Notes[index].ID, Tags: result.Tags})
		if record(entry); err != nil {
			return nil, err
		}
	}
	return w.results.write(ctx, index, result)
}

// mark is the id of the block above a note's result.
func (w *worker) mark(index int) string {
	return derivedID(w.ID[:stampLength], w.ID+w.Notes[index].ID)
}

func (w *worker) hasMark(ctx context.Context, index int, in string) (bool, error) {
	done, err := w.notes.Exists(ctx, w.mark(index))
	if err == nil && !done {
		err = w.notes.RequireUnlocked(ctx, in)
	}
	return done, err
}

// appended puts each result at the end of its note.
type appended struct{ *worker }

func (a appended) has(ctx context.Context, index int) (bool, error) {
	return a.hasMark(ctx, index, a.Notes[index].ID)
}

func (a appended) write(ctx context.Context, index int, result *run.Result) (*workspace.JournalEntry, error) {
	name := a.Name.En
	if a.Chinese {
		name = a.Name.Zh
	}
	change := workspace.Change{Note: a.Notes[index].ID, Attrs: result.Remember, Tags: result.Tags}
	return a.notes.Add(ctx, Headed(change, a.mark(index), "**"+markdown.Escape(name)+"**", a.skillID(), result))
}

// rewritten edits each note's own blocks.
type rewritten struct{ *worker }

func (r rewritten) has(ctx context.Context, index int) (bool, error) {
	attrs, err := r.notes.Attrs(ctx, r.Notes[index].ID)
	if done := strings.Contains(attrs[rewrittenBy], r.ID); done || err != nil {
		return done, err
	}
	return false, r.notes.RequireUnlocked(ctx, r.Notes[index].ID)
}

func (r rewritten) write(ctx context.Context, index int, result *run.Result) (*workspace.JournalEntry, error) {
	if result.Rewrite == nil {
		return nil, notBlocks.New()
	}
	// Nobody has reviewed it.
	if workspace.Referred.Matches(result.Rewrite.Notices) {
		return nil, referred.New()
	}
	if result.Insert == skill.InsertPreview {
		return nil, doubtful.New()
	}
	return r.change(ctx, index, result, result.Rewrite.Edits)
}

// change makes a change that adds no block to mark, and lists the batch in the note's attribute instead.
func (r rewritten) change(ctx context.Context, index int, result *run.Result, edits []note.Edit) (*workspace.JournalEntry, error) {
	held, err := r.notes.Attrs(ctx, r.Notes[index].ID)
	if err != nil {
		return nil, err
	}
	batches := append(strings.Fields(held[rewrittenBy]), r.ID)
	attrs := map[string]string{rewrittenBy: strings.Join(batches[max(len(batches)-rewritersKept, 0):], " ")}
	maps.Copy(attrs, result.Remember)
	return r.notes.Apply(ctx, workspace.Change{Note: r.Notes[index].ID, Edits: edits, Attrs: attrs, Tags: result.Tags})
}
