package note

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

var (
	// Edited refuses an edit of text that has been changed in the same place since it was read.
	Edited = diag.Define(diag.Error, "note.edited", "The text was edited after it was read, so it was not overwritten.", "原文在读取之后被修改过，因此没有覆盖。")
	// Deleted refuses an edit of a block that is gone, or beside one.
	Deleted = diag.Define(diag.Error, "note.deleted", "A block that this change needs was deleted, so nothing was written.", "此次更改所需的块已被删除，因此没有写入任何内容。")
	badEdit = diag.Define(diag.Error, "note.bad-edit", "An edit has no blocks on one of its sides.", "更改的一侧没有任何块。")
)

// Plan makes the edits, one after another, of the blocks as they are now. What has been changed since stays if the edits do not touch it.
// The caller passes the finished lists through PastShortcut.
func Plan(edits []Edit, now string) (Transaction, error) {
	root, err := parse(now)
	if err != nil {
		return Transaction{}, err
	}
	p := planner{present: byID(allBlocks(blocksIn(root)...))}
	for _, edit := range edits {
		if err := p.add(edit); err != nil {
			return Transaction{}, err
		}
	}
	var t Transaction
	undoable := true
	for _, c := range p.changes {
		t.Do, undoable = append(t.Do, c.operations()...), undoable && len(c.to) > 0
	}
	for _, c := range slices.Backward(p.changes) {
		if undoable {
			t.Undo, t.Inverse = append(t.Undo, c.inverse().operations()...), append(t.Inverse, c.inverse().edit())
		}
	}
	return t, nil
}

// Applied is the DOM after the edits. If they no longer fit, as when the user has undone or changed what they would, it is as it was.
func Applied(dom string, edits []Edit) (after string, fits bool) {
	root, err := parse(dom)
	if err != nil {
		return dom, false
	}
	p := planner{present: byID(allBlocks(blocksIn(root)...))}
	if slices.ContainsFunc(edits, func(edit Edit) bool { return p.add(edit) != nil }) {
		return dom, false
	}
	return render(slices.Collect(root.ChildNodes())...), true
}

type planner struct {
	present map[string]*element
	changes []change
}

func (p *planner) add(edit Edit) error {
	from, err := parse(edit.From)
	if err != nil {
		return err
	}
	to, err := parse(edit.To)
	if err != nil {
		return err
	}
	base, wanted := blocksIn(from), blocksIn(to)
	if len(base) == 0 || len(wanted) == 0 {
		return badEdit.New()
	}
	var current []*element
	for _, block := range base {
		if present := p.present[idOf(block)]; present != nil {
			current = append(current, present)
		}
	}
	merged, err := mergeRuns(base, wanted, byID(current))
	if err != nil {
		return err
	}
	if len(current) == 0 && len(merged) > 0 {
		return Deleted.New()
	}
	// Later edits change the present blocks in place, so a change keeps copies.
	for _, c := range changes(clones(current), clones(merged)) {
		makeStorable(slices.Concat(c.from, c.to))
		p.changes = append(p.changes, c)
	}
	for _, block := range merged {
		putBefore(block, current[0])
	}
	for _, block := range allBlocks(current...) {
		delete(p.present, idOf(block))
	}
	for _, block := range current {
		detach(block)
	}
	for _, block := range allBlocks(merged...) {
		if p.present[idOf(block)] != nil {
			return Edited.New() // It has been moved elsewhere, or the edit has been made already.
		}
		p.present[idOf(block)] = block
	}
	return nil
}

func clones(blocks []*element) (copies []*element) {
	for _, block := range blocks {
		copies = append(copies, clone(block, nil))
	}
	return copies
}
