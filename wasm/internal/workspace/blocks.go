package workspace

import (
	"context"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
)

var (
	errNothingToWrite = diag.Define(diag.Error, "siyuan.nothing-to-write",
		"Nothing is left of the text once it has been made safe.", "文本经安全过滤后没有剩余内容。")
	errIsNote = diag.Define(diag.Error, "siyuan.is-a-note",
		"{id} is the note “{title}”, not a block in it.", "{id} 是文档“{title}”，不是其中的块。")
)

// shownRunes is how much of a block's text names it.
const shownRunes = 30

// Spot is where blocks go: before Next, after Previous, or else first in Parent, or last with AtEnd.
type Spot struct {
	Next, Previous, Parent string
	AtEnd                  bool
}

// locate checks every id of a spot, also those that lose to another. It returns the one that counts.
func (w *Workspace) locate(ctx context.Context, at Spot) (anchor siyuan.Block, err error) {
	for _, id := range []string{at.Parent, at.Previous, at.Next} {
		if id != "" {
			if anchor, err = w.Writable(ctx, id); err != nil {
				return anchor, err
			}
		}
	}
	if anchor.IsNote() && (at.Next != "" || at.Previous != "") {
		err = errIsNote.New(anchor.ID, anchor.Note)
	}
	return anchor, err
}

func (at Spot) gap(now *note.Outline) note.Gap {
	gap := note.Gap{Parent: at.Parent, Previous: at.Previous, Next: at.Next}
	if first := now.Children(at.Parent); at.Next == "" && at.Previous == "" && !at.AtEnd && len(first) > 0 {
		gap.Next = first[0]
	}
	return gap
}

func (at Spot) words(now *note.Outline, in siyuan.Block) diag.Text {
	gap := now.Around(at.gap(now))
	switch {
	case gap.Parent == in.NoteID && gap.Next == "":
		return atEndOf(in.Note)
	case gap.Previous != "":
		return diag.Words("in “{note}”, after “{text}”", "“{note}”中“{text}”之后", in.Note, siyuan.Excerpt(now.Text(gap.Previous), shownRunes))
	}
	return diag.Words("in “{note}”, before “{text}”", "“{note}”中“{text}”之前", in.Note, siyuan.Excerpt(now.Text(gap.Next), shownRunes))
}

// editing is the write that edit makes of the notes as they are in their turn. It is tried on them as they were shown,
// so that nobody is asked about what cannot be done.
func (w *Workspace) editing(write Write, notes []string, shown *note.Outline, edit editor, outcome func(*Outcome)) (*Write, error) {
	edits, err := edit(shown)
	if err != nil || len(edits) == 0 {
		return &write, err
	}
	if _, err := shown.Plan(edits); err != nil {
		return nil, err
	}
	return write.doneBy(notes, func(ctx context.Context) (Outcome, error) { return w.transact(ctx, notes, edit, attrChange{}) }, outcome), nil
}

// doneBy completes a write that edits blocks.
func (write Write) doneBy(notes []string, transact func(context.Context) (Outcome, error), outcome func(*Outcome)) *Write {
	write.turns = notes
	write.do = func(ctx context.Context) (Outcome, error) {
		done, err := transact(Beforehand(ctx, outcome))
		if isStale(err) {
			return done, Changed.New()
		}
		if outcome(&done); done.back != nil {
			done.back.Edits.Added = done.Added
		}
		return done, err
	}
	return &write
}

// PlanInsertion is for adding text at a spot. If earlier is given and its blocks are untouched, the text takes their place.
func (w *Workspace) PlanInsertion(ctx context.Context, at Spot, text Text, earlier *JournalEntry) (*Write, error) {
	if earlier == nil && at == (Spot{Parent: at.Parent, AtEnd: true}) && markdown.IsID(at.Parent) {
		if attrs, err := w.Attrs(ctx, at.Parent); err != nil {
			return nil, err
		} else if attrs["type"] == "doc" {
			return w.planAppending(ctx, at.Parent, attrs, text)
		}
	}
	anchor, err := w.locate(ctx, at)
	if err != nil {
		return nil, err
	}
	write, dom, added, err := w.newBlocks(ctx, text)
	if err != nil {
		return nil, err
	}
	shown, err := w.outline(ctx, anchor.NoteID)
	if err != nil {
		return nil, err
	}
	write.Summary = addText(at.words(shown, anchor))
	replaced := untouched(earlier, shown)
	if write.adds = replaced == nil; !write.adds {
		write.Summary = diag.Words("Replace what the earlier attempt added to “{note}”", "替换上次尝试在“{note}”中添加的内容", anchor.Note)
		write.Before = shown.Text(replaced...)
	}
	return w.editing(write, []string{anchor.NoteID}, shown, func(now *note.Outline) (edits []note.Edit, err error) {
		switch {
		case replaced == nil:
			edits, added, err = now.Insert(at.gap(now), dom)
		case untouched(earlier, now) == nil:
			err = Changed.New()
		default:
			edits, added, err = now.Replace(replaced, dom)
		}
		return markedFor(ctx, added, edits), err
	}, func(done *Outcome) { done.Data, done.Added = object{"ids": added}, added })
}

// newBlocks filters a text, and begins the write that adds it.
func (w *Workspace) newBlocks(ctx context.Context, text Text) (write Write, dom string, ids []string, err error) {
	if write.After, write.Notices, err = w.filter(ctx, text); err != nil {
		return write, "", nil, err
	}
	if dom, ids = note.New(write.After); len(ids) == 0 {
		err = errNothingToWrite.New()
	}
	return write, dom, ids, err
}

func addText(where diag.Text) diag.Text {
	return diag.Words("Add text {where}", "在{where}添加内容", where)
}

func atEndOf(title string) diag.Text {
	return diag.Words("at the end of “{note}”", "“{note}”的末尾", title)
}

// untouched lists the blocks that a write added, if they are all as it left them.
func untouched(entry *JournalEntry, now *note.Outline) []string {
	if entry == nil {
		return nil
	}
	back, err := entry.reversal()
	if err != nil || back.Edits == nil || !now.Adjacent(back.Edits.Added) {
		return nil
	}
	if _, err := now.Plan(back.Edits.On(now)); err != nil {
		return nil
	}
	return back.Edits.Added
}

// inner finds a writable block that is not a whole note.
func (w *Workspace) inner(ctx context.Context, id string) (siyuan.Block, error) {
	return w.locate(ctx, Spot{Next: id})
}

// PlanDeletion is for a block, and the containers that hold nothing else.
func (w *Workspace) PlanDeletion(ctx context.Context, id string) (*Write, error) {
	target, err := w.inner(ctx, id)
	if err != nil {
		return nil, err
	}
	shown, err := w.outline(ctx, target.NoteID)
	if err != nil {
		return nil, err
	}
	outer := shown.OutermostAlone(id)
	write := Write{Summary: diag.Words("Delete a block from “{note}”", "从“{note}”中删除一个块", target.Note), Before: shown.Text(outer)}
	if write.Notices, err = w.Orphans(ctx, shown.Removals(outer)); err != nil {
		return nil, err
	}
	return w.editing(write, []string{target.NoteID}, shown, func(now *note.Outline) ([]note.Edit, error) {
		if outer = now.OutermostAlone(id); now.Text(id) != shown.Text(id) {
			return nil, Changed.New()
		}
		return now.Delete(outer)
	}, func(done *Outcome) { done.Data = object{"id": outer} })
}

// PlanMove is for a block, which keeps its id. A container that it leaves empty goes away.
func (w *Workspace) PlanMove(ctx context.Context, id string, to Spot) (*Write, error) {
	moved, err := w.inner(ctx, id)
	if err != nil {
		return nil, err
	}
	anchor, err := w.locate(ctx, to)
	if err != nil {
		return nil, err
	}
	notes := []string{moved.NoteID, anchor.NoteID}
	shown, err := w.outline(ctx, notes...)
	if err != nil {
		return nil, err
	}
	text := siyuan.Excerpt(shown.Text(id), shownRunes)
	write := Write{Summary: diag.Words("Move “{text}” from “{note}” and put it {where}", "把“{note}”中的“{text}”移动到{where}", text, moved.Note, to.words(shown, anchor))}
	return w.editing(write, notes, shown, func(now *note.Outline) ([]note.Edit, error) {
		if now.Holds(id, anchor.ID) {
			return nil, errIntoItself.New(text)
		}
		return now.Move(id, to.gap(now))
	}, func(done *Outcome) { done.Data = object{"ids": []string{id}} })
}
