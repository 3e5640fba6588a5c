package note

import (
	"cmp"
	"maps"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

// Blocks that are newer than this code, such as tabs and mind maps, have rules of their own for what they hold.
var unknownBlock = diag.Define(diag.Error, "siyuan.unknown-block",
	"Copilot does not know blocks of the kind {type}, so it does not add, move or remove the blocks directly in one.",
	"Copilot 不认识 {type} 类型的块，因此不会添加、移动或删除它直接包含的块。").
	WithFix("Work on the blocks before or after it.", "请改为处理它前后的块。")

// Planned is a transaction for the kernel, with the blocks that it should leave.
type Planned struct {
	Transaction
	before, after *Outline
}

// Plan adds to the package's Plan what the kernel leaves to an editor: a block that moves is not made anew, which would
// cost it its database rows and cards; folds that are in the way open; numbered lists count on; no container is left empty.
func (o *Outline) Plan(edits []Edit) (Planned, error) {
	t, err := Plan(edits, o.DOM(slices.Sorted(maps.Values(o.notes))...))
	if err != nil || len(t.Do) == 0 {
		return Planned{}, err
	}
	forth, err := o.perform(t.Do)
	if err = cmp.Or(err, keepsRows(forth.done, o.blocks, forth.blocks)); err != nil {
		return Planned{}, err
	}
	back, err := forth.perform(t.Undo)
	if t.Do, t.Undo = forth.done, back.done; t.Undo != nil {
		for _, id := range slices.Backward(forth.unfolded) {
			t.Undo = append(t.Undo, Operation{Action: "foldHeading", ID: id})
		}
	}
	return Planned{t, o, forth.Outline}, err
}

// TookEffect looks for any sign of the transaction in the notes as they are after it. The kernel does all of one, or none.
func (p Planned) TookEffect(now *Outline) bool {
	differs := func(o *Outline) func(Operation) bool {
		return func(op Operation) bool { return o.state(op) != p.before.state(op) }
	}
	return slices.ContainsFunc(p.Do, differs(now)) || !slices.ContainsFunc(p.Do, differs(p.after))
}

// state is what an operation may change of its block.
func (o *Outline) state(op Operation) any {
	switch {
	case !o.Has(op.ID):
		return nil
	case op.Action == "move":
		return o.gapOf(op.ID)
	}
	return gist(o.blocks[op.ID])
}

// performance is a copy of an outline, on which operations are done as the kernel will do them.
type performance struct {
	*Outline
	done     []Operation
	unfolded []string
}

func (o *Outline) perform(operations []Operation) (*performance, error) {
	p, err := o.performAsGiven(operations)
	if moving := o.asMove(operations, p.Outline); err == nil && moving != nil {
		p, err = o.performAsGiven(moving)
	}
	if err != nil || o.KeepNumbers {
		return p, err
	}
	return p, p.renumber(o)
}

func (o *Outline) performAsGiven(operations []Operation) (*performance, error) {
	p := &performance{Outline: o.clone()}
	for _, op := range operations {
		if err := p.do(op); err != nil {
			return p, err
		}
	}
	return p, nil
}

// asMove rewords operations that delete a block and insert it elsewhere. It is nil for any others.
func (o *Outline) asMove(operations []Operation, after *Outline) []Operation {
	var first, moves, last []Operation
	for _, op := range operations {
		switch was, is := o.blocks[op.ID], after.blocks[op.ID]; {
		case op.Action == "insert" && was != nil && is != nil:
			gap := after.gapOf(op.ID)
			if o.Partial && gap.Previous == "" && o.notes[o.blocks[gap.Parent]] != "" {
				// A move that follows no block would go to the top of the note, so it follows the one whose place it takes.
				if gap.Previous = o.Children(gap.Parent)[0]; after.Has(gap.Previous) {
					return nil
				}
			}
			if moves != nil || !slices.Equal(idsOf(allBlocks(was)), idsOf(allBlocks(is))) || !o.Has(gap.Parent) || gap.Previous != "" && !o.Has(gap.Previous) {
				return nil
			}
			moves = []Operation{{Action: "move", ID: op.ID, ParentID: gap.Parent, PreviousID: gap.Previous}}
			if gist(was) != gist(is) {
				moves = append(moves, Operation{Action: "update", ID: op.ID, Data: op.Data})
			}
		case op.Action == "insert" && is != nil && isEmptyLine(is) && o.Has(op.PreviousID):
			first = append(first, op)
		case op.Action == "delete" && was != nil && is == nil:
			last = append(last, op)
		case op.Action != "delete" && (op.Action != "insert" || is != nil):
			return nil
		}
	}
	if moves == nil {
		return nil
	}
	return slices.Concat(first, moves, last)
}

func (p *performance) do(op Operation) (err error) {
	var fresh *element
	if dom, has := op.Data.(string); has {
		root, err := parse(dom)
		if err != nil {
			return err
		}
		fresh = blocksIn(root)[0]
	}
	switch old := p.blocks[op.ID]; op.Action {
	case "insert":
		err = p.put(fresh, Gap{Previous: op.PreviousID, Next: op.NextID})
	case "move":
		p.reveal(old)
		if err = p.leave(op.ID); err == nil {
			gap := Gap{Previous: op.PreviousID}
			if siblings := p.Children(op.ParentID); op.PreviousID == "" && siblings != nil {
				gap.Next = siblings[0]
			}
			err = p.put(old, gap)
		}
	case "delete":
		if old != nil {
			op.ID = p.OutermostAlone(op.ID)
			err = p.leave(op.ID)
		}
	case "update":
		p.update(old, fresh)
	}
	if fresh != nil {
		op.Data = render(fresh)
	}
	p.done = append(p.done, op)
	return err
}

func (p *performance) requireKnown(parent string) error {
	if kind := typeOf(p.blocks[parent]); !slices.Contains([]string{"", listBlock, itemBlock, quoteBlock, calloutBlock, superBlock}, kind) {
		return unknownBlock.New(kind)
	}
	return nil
}

func (p *performance) put(block *element, gap Gap) error {
	gap, err := p.around(gap)
	if err != nil {
		return err
	}
	if previous := p.blocks[gap.Previous]; previous != nil {
		// The kernel would put it after a folded section, and an editor cannot draw it beside a block that it does not show.
		p.reveal(previous)
		p.unfold(previous)
		putAfter(block, previous)
	} else {
		p.reveal(p.blocks[gap.Next])
		putBefore(block, p.blocks[gap.Next])
	}
	p.takeFolds(block)
	if isHeading(block) {
		set(block, "fold", "")
	}
	maps.Copy(p.blocks, byID(allBlocks(block)))
	return p.requireKnown(gap.Parent)
}

func (p *performance) leave(id string) error {
	gap := p.gapOf(id)
	p.releaseSection(p.blocks[id])
	p.take(id)
	return p.requireKnown(gap.Parent)
}

func (p *performance) update(old, fresh *element) {
	if typeOf(old) != typeOf(fresh) || get(old, "data-subtype") != get(fresh, "data-subtype") {
		p.releaseSection(old)
	}
	// Under a folded heading in a container the kernel keeps the old blocks, besides any that it is given. An editor gives none.
	for _, inner := range allBlocks(old)[1:] {
		if isFolded(inner) && len(p.section(inner)) > 0 {
			p.reveal(inner)
			p.unfold(inner)
		}
	}
	p.takeFolds(fresh)
	putBefore(fresh, old)
	p.take(idOf(old))
	maps.Copy(p.blocks, byID(allBlocks(fresh)))
}

// renumber counts each list whose items have changed from where it began.
func (p *performance) renumber(before *Outline) error {
	counted := p.clone()
	for root := range counted.notes {
		renumber(root, before.blocks)
	}
	for _, item := range allBlocks(counted.pick(slices.Sorted(maps.Values(p.notes))...)...) {
		if now := p.blocks[idOf(item)]; typeOf(item) == itemBlock && numberOf(item) != numberOf(now) {
			if err := p.do(Operation{Action: "update", ID: idOf(item), Data: render(item)}); err != nil {
				return err
			}
		}
	}
	return nil
}
