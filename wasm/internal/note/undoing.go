package note

import "slices"

// Undoing is how to take a transaction back later. Gaps has, for each edit that only puts blocks back, where they go.
type Undoing struct {
	Edits []Edit `json:"edits"`
	Gaps  []Gap  `json:"gaps,omitempty"`
}

func isAnchor(block *element) bool { return typeOf(block) == "" }

func (e Edit) sides() (from, to []*element) {
	side := func(dom string) []*element {
		root, err := parse(dom)
		if err != nil {
			return nil // Plan reports it.
		}
		return blocksIn(root)
	}
	return side(e.From), side(e.To)
}

// Undoing takes an inverse, when the outline is the note just after the write. The written blocks get the kernel's own spelling.
func (o *Outline) Undoing(inverse []Edit) (u Undoing) {
	touched := map[string]bool{}
	isTouched := func(block *element) bool { return touched[idOf(block)] }
	for _, edit := range inverse {
		from, to := edit.sides()
		var gap Gap
		if id := idOf(from[0]); len(from) == 1 && isAnchor(from[0]) && o.Has(id) {
			if gap = o.Around(Gap{Next: id}); idOf(to[0]) == id {
				gap = o.Around(Gap{Previous: id})
			}
		}
		for i, block := range from {
			if saved := o.blocks[idOf(block)]; saved != nil && !isAnchor(block) && !slices.ContainsFunc(allBlocks(saved), isTouched) {
				from[i] = saved
			}
		}
		for _, block := range allBlocks(slices.Concat(from, to)...) {
			touched[idOf(block)] = true
		}
		u.Edits, u.Gaps = append(u.Edits, Edit{render(from...), edit.To}), append(u.Gaps, gap)
	}
	if !slices.ContainsFunc(u.Gaps, func(gap Gap) bool { return gap != Gap{} }) {
		u.Gaps = nil
	}
	return u
}

// On gives the edits for the notes as they are now, in which the neighbour of what is put back may be gone.
func (u Undoing) On(now *Outline) []Edit {
	edits := slices.Clone(u.Edits)
	for i, once := range u.Gaps[:min(len(u.Gaps), len(edits))] {
		if from, to := edits[i].sides(); now.Has(once.Parent) && len(from) == 1 && !now.Has(idOf(from[0])) {
			edits[i] = now.nearest(once).filledWith(render(slices.DeleteFunc(to, isAnchor)...))
		}
	}
	return edits
}

// Standing leaves out of an inverse what the editor's own undo has done: each edit whose blocks are all gone,
// or whose one block is as it was.
func Standing(inverse []Edit, now *Outline) (left []Edit) {
	restored := map[string]bool{}
	isThere := func(block *element) bool { return restored[idOf(block)] || now.Has(idOf(block)) }
	for _, edit := range inverse {
		from, to := edit.sides()
		written := slices.DeleteFunc(from, isAnchor)
		if len(written) > 0 && !slices.ContainsFunc(written, isThere) {
			continue
		}
		if len(written) == 1 && len(to) == 1 {
			id := idOf(written[0])
			if id == idOf(to[0]) && !restored[id] && gist(now.blocks[id]) == gist(to[0]) && gist(written[0]) != gist(to[0]) {
				continue
			}
		}
		for _, block := range allBlocks(to...) {
			restored[idOf(block)] = restored[idOf(block)] || !isAnchor(block)
		}
		left = append(left, edit)
	}
	return left
}
