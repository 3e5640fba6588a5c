package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

var alsoSets = diag.Define(diag.Info, "workspace.attributes", "This also sets {attributes}", "同时会设置属性 {attributes}")

var addsCards = diag.Define(diag.Info, "workspace.cards", "Flashcards for the review queue: {count}", "加入复习队列的闪卡：{count} 张")

var warnNotRecorded = diag.Define(diag.Warning, "siyuan.not-recorded",
	"The change was made, but could not be read back, so undoing it may be refused: {cause}", "更改已完成，但未能读回，撤销可能被拒绝：{cause}")

// Apply makes a change that the user has asked for, in the note's turn and as one transaction.
// The entry is nil when nothing would change.
func (w *Workspace) Apply(ctx context.Context, change Change) (*JournalEntry, error) {
	var edit editor
	if len(change.Edits) > 0 {
		edit = func(*note.Outline) ([]note.Edit, error) { return change.Edits, nil }
	}
	write, err := w.changing(ctx, change, edit)
	return w.agreed(ctx, write, err)
}

// agreed does a write that needs no question, unless planning it failed.
func (w *Workspace) agreed(ctx context.Context, write *Write, err error) (*JournalEntry, error) {
	if err != nil {
		return nil, err
	}
	outcome, err := w.Do(ctx, write, nil)
	return outcome.Entry, err
}

// editor makes the edits of a write from the blocks as they are.
type editor func(now *note.Outline) ([]note.Edit, error)

func (edit editor) on(now *note.Outline) ([]note.Edit, error) {
	if edit == nil {
		return nil, nil
	}
	return edit(now)
}

// changing is the Write of a change, with edits that are made in its turn. edit is nil if there are none.
func (w *Workspace) changing(ctx context.Context, change Change, edit editor) (*Write, error) {
	if err := change.checkAttrs(); err != nil {
		return nil, err
	}
	if p := change.Rows; p != nil && !p.New && edit == nil && len(change.Attrs)+len(change.Tags)+len(change.FormerTags) == 0 {
		write := &Write{} // The note is not written to, and may be locked.
		w.withRows(write, change, nil, nil)
		return write, nil
	}
	target, err := w.Writable(ctx, change.Note)
	if err != nil {
		return nil, err
	}
	notes := []string{target.NoteID}
	if len(change.Attrs) > 0 && change.AttrsOf != "" {
		other, err := w.NoteOf(ctx, change.AttrsOf)
		if err != nil {
			return nil, err
		}
		notes = append(notes, other)
	}
	transact := func(ctx context.Context, edit editor) (Outcome, error) {
		return w.transact(ctx, notes[:1], func(now *note.Outline) ([]note.Edit, error) {
			edits, err := edit.on(now)
			return change.Output.Marked(edits), err
		}, change.attrsOn(target.NoteID), change.Cards...)
	}
	write := &Write{Summary: summaryOf(change, target.Note), turns: notes, do: func(ctx context.Context) (Outcome, error) { return transact(ctx, edit) }}
	if change.Note = target.NoteID; change.Rows != nil {
		w.withRows(write, change, edit, transact)
	}
	if len(change.Attrs) > 0 {
		write.Notices = append(write.Notices, alsoSets.New(strings.ReplaceAll(attrLines(change.Attrs), "\n", "; ")))
	}
	if len(change.Tags) > 0 {
		write.Notices = append(write.Notices, addsTags.New(change.Tags))
	}
	if len(change.Cards) > 0 {
		write.Notices = append(write.Notices, addsCards.New(len(change.Cards)))
	}
	return write, nil
}

func summaryOf(change Change, title string) diag.Text {
	return cmp.Or(change.Summary, diag.Words("Change the note “{note}”", "修改文档“{note}”", title))
}

// Prepare is Apply up to the posting, for an open editor. now holds the blocks of the edits as that editor shows them.
func (w *Workspace) Prepare(ctx context.Context, change Change, now string) (Prepared, error) {
	held, err := w.Attrs(ctx, change.Note)
	if err = cmp.Or(err, requireUnlocked(held), change.checkAttrs()); err != nil {
		return Prepared{}, err
	}
	attrs := change.attrsOn(change.Note)
	if attrs.ID == change.Note {
		attrs = attrs.over(held)
	} else if attrs, err = w.writableAttrs(ctx, attrs); err != nil {
		return Prepared{}, err
	}
	shown, err := note.NewOutline(map[string]string{change.Note: now})
	if err != nil {
		return Prepared{}, err
	}
	shown.Partial = true
	planned, err := plan(change.Output.Marked(change.Edits), shown, attrs, change.Cards)
	prepared := Prepared{Do: planned.Do, Undo: planned.Undo, Held: pick(attrs.Was, change.Attrs), Tags: attrs.own}
	back, summary := &reversal{Attrs: attrs.orNil()}, summaryOf(change, held["title"])
	if err == nil && change.Rows != nil {
		back.Rows, err = w.prepareRows(ctx, change, &prepared)
	}
	if err != nil || len(prepared.Do) == 0 {
		return prepared, err
	}
	if len(planned.Do) > 0 {
		back.Edits = &editReversal{Notes: []string{change.Note}, Undoing: note.Undoing{Edits: planned.Inverse}, Cards: change.Cards}
	}
	if back.Rows != nil {
		summary, _ = DescribeRows(*change.Rows)
	}
	prepared.Entry = journalEntry(summary, back)
	return prepared, nil
}

// plan adds the attributes and cards to the transaction of the edits.
func plan(edits []note.Edit, now *note.Outline, attrs attrChange, cards []string) (note.Planned, error) {
	planned, err := now.Plan(edits)
	planned = planned.WithCards(cards)
	if err == nil && attrs.orNil() != nil {
		setting := func(values map[string]string) note.Operation {
			return note.Operation{Action: "setAttrs", ID: attrs.ID, Data: textutil.JSON(values)}
		}
		planned.Do = append(planned.Do, setting(attrs.Now))
		planned.Undo = slices.Insert(planned.Undo, 0, setting(attrs.Was))
	}
	planned.Do, planned.Undo = note.PastShortcut(planned.Do), note.PastShortcut(planned.Undo)
	return planned, err
}

// transact checks and reads the notes, and writes. The caller holds the turns.
func (w *Workspace) transact(ctx context.Context, notes []string, edit editor, attrs attrChange, cards ...string) (Outcome, error) {
	for _, id := range slices.Compact(slices.Clone(notes)) {
		if err := w.RequireUnlocked(ctx, id); err != nil {
			return Outcome{}, err
		}
	}
	before, err := w.outline(ctx, notes...)
	if err != nil {
		return Outcome{}, err
	}
	return w.commit(ctx, notes, before, edit, attrs, cards...)
}

// commit is the only place where blocks and attributes are written. The caller has found the notes writable, and read them, in their turn.
func (w *Workspace) commit(ctx context.Context, notes []string, before *note.Outline, edit editor, attrs attrChange, cards ...string) (Outcome, error) {
	edits, err := edit(before)
	if errors.Is(err, errDoneAlready) {
		return Outcome{}, nil
	}
	if err == nil && (len(attrs.Now) > 0 || attrs.changesTags()) {
		attrs, err = w.writableAttrs(ctx, attrs)
	}
	if err != nil {
		return Outcome{}, err
	}
	planned, err := plan(edits, before, attrs, cards)
	if err != nil || len(planned.Do) == 0 {
		return Outcome{}, err
	}
	back := &reversal{Attrs: attrs.orNil()}
	if back.Attrs != nil && len(planned.Do) == 1 {
		err = w.SetAttrs(ctx, attrs.ID, attrs.Now)
	} else {
		back.Edits = &editReversal{Notes: notes, Undoing: note.Undoing{Edits: planned.Inverse}, Cards: cards}
		announce(ctx, &Outcome{back: back})
		err = w.Transact(ctx, planned.Do)
	}
	outcome, failure := w.confirm(ctx, back, planned)
	// A write whose answer was lost may have been made all the same.
	if err != nil && (failure != nil || outcome.Warnings != nil || back.Edits == nil) {
		return Outcome{}, err
	}
	return outcome, failure
}

// confirm reads a write back, since the kernel answers a failed one like any other. The journal gets the kernel's
// spelling of what was written. Failing to read is no error: a caller would write again.
func (w *Workspace) confirm(ctx context.Context, back *reversal, planned note.Planned) (Outcome, error) {
	var err error
	if back.Edits != nil {
		var after *note.Outline
		if after, err = w.outline(ctx, back.Edits.Notes...); err == nil {
			if !planned.TookEffect(after) {
				return Outcome{}, siyuan.TookEffect(false, nil)
			}
			back.Edits.Undoing = after.Undoing(planned.Inverse)
		}
	}
	if back.Attrs != nil && err == nil {
		var all map[string]string
		if all, err = w.Attrs(ctx, back.Attrs.ID); err == nil {
			back.Attrs.Now = pick(all, back.Attrs.Now)
		}
	}
	return recorded(back, err), nil
}

func recorded(back *reversal, trouble error) Outcome {
	outcome := Outcome{back: back}
	if trouble != nil {
		outcome.Warnings = diag.List{warnNotRecorded.New(trouble)}
	}
	return outcome
}

// errDoneAlready is how an editor says that the write, with its attributes, has been made before.
var errDoneAlready = errors.New("done already")

// outline reads whole notes: the kernel would load a note once for each block that it is asked for.
func (w *Workspace) outline(ctx context.Context, notes ...string) (*note.Outline, error) {
	doms := map[string]string{}
	for _, id := range slices.Compact(slices.Clone(notes)) {
		var err error
		if doms[id], err = w.DOM(ctx, id); err != nil {
			return nil, err
		}
	}
	return note.NewOutline(doms)
}
