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

// Standing leaves out of an inverse each edit whose blocks are all gone, as after the editor's own undo.
func Standing(inverse []Edit, now *Outline) []Edit {
	return slices.DeleteFunc(slices.Clone(inverse), func(edit Edit) bool {
		from, _ := edit.sides()
		written := slices.DeleteFunc(from, isAnchor)
		return len(written) > 0 && !slices.ContainsFunc(written, func(block *element) bool { return now.Has(idOf(block)) })
	})
}
