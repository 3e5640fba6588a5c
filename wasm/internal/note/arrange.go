package note

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
)

// takeAll makes the blocks what the answer says, in its order and nesting.
func (e *editing) takeAll(r *reading) {
	e.pairs, e.lenders, e.slots = map[*markdown.Node]*markdown.Node{}, map[*markdown.Node][]*markdown.Node{}, map[*markdown.Node]*element{}
	for j, n := range r.freshLeaves {
		if i := r.oldOf[j]; i >= 0 {
			e.pairs[n] = r.oldLeaves[i]
		}
		for _, i := range r.lenders(j) {
			e.lenders[n] = append(e.lenders[n], r.oldLeaves[i])
		}
	}
	matchContainers(r.old, r.fresh, e.pairs)
	tail := e.takeTail(r)
	var left *markdown.Node
	if end := len(r.oldLeaves) - 1; r.freshOf[end] < 0 && hasInk(e.origins[r.oldLeaves[end]].tail) {
		left = r.oldLeaves[end]
	}
	e.markSlots(r.old, left)
	last := e.place(r.old, r.fresh)
	e.putTail(tail, last, r.fresh[len(r.fresh)-1])

	continued := map[*markdown.Node]bool{}
	for _, old := range e.pairs {
		continued[old] = true
	}
	e.drop(r.old, continued)
	for _, slot := range e.slots {
		detach(slot)
	}
}

// takeTail parts a block from the text after the selection, if the answer's other blocks must come between.
func (e *editing) takeTail(r *reading) []char {
	only := r.oldLeaves[0]
	o := *e.origins[only]
	isInline := len(r.fresh) == 1 && r.freshOf[0] == 0
	if len(r.oldLeaves) > 1 || isInline || !hasInk(o.tail) || r.freshOf[0] < 0 && !hasInk(o.head) || only.Kind == markdown.Code {
		return nil
	}
	tail := o.tail
	o.tail = nil
	e.origins[only] = &o
	writeChars(e.twins[o.area], slices.Concat(o.head, o.body))
	return tail
}

func (e *editing) putTail(tail []char, last *element, n *markdown.Node) {
	if tail == nil {
		return
	}
	if n.Kind != markdown.Paragraph {
		rest := newParagraph()
		putAfter(rest, last)
		last, e.moved[rest] = rest, true
		_, tail, _ = trimmed(tail)
	}
	writeChars(textArea(last), append(charsOf(textArea(last), nil), tail...))
}

// markSlots puts a slot after each block, or before the leaf of which only the text after the selection is left.
func (e *editing) markSlots(old []*markdown.Node, left *markdown.Node) {
	for at, n := range old {
		e.markSlots(n.Children, left)
		if n.Kind == markdown.Title {
			continue
		}
		e.slots[n] = newComment("")
		if at == len(old)-1 && left != nil && depthOf(old[at:], left) >= 0 {
			putBefore(e.slots[n], e.blockOf(n))
		} else {
			putAfter(e.slots[n], e.blockOf(n))
		}
	}
}

// place arranges one run of neighbours, and returns the last. Those that keep their order are not touched,
// so they stay in their columns and lists, and among the empty lines and embeds that the model did not see.
func (e *editing) place(old, fresh []*markdown.Node) (last *element) {
	position := map[*markdown.Node]int{}
	for at, n := range old {
		position[n] = at + 1
	}
	was := make([]int, len(fresh))
	for at, n := range fresh {
		was[at] = position[e.pairs[n]] - 1
	}
	nextOld, nextFresh := 0, 0
	for _, staying := range append(inOrder(was), len(fresh)) {
		end := len(old)
		if staying < len(fresh) {
			end = was[staying]
		}
		for at, n := range fresh[nextFresh:staying] {
			last = e.continued(n)
			switch e.moved[last] = true; {
			case nextOld < end:
				putBefore(last, e.slots[old[min(nextOld+at, end-1)]])
			case nextOld == 0, end < len(old) && old[end].Kind == markdown.Item && old[end-1].Kind != markdown.Item && allItems(fresh[nextFresh+at:staying]):
				putBefore(last, e.blockOf(old[end]))
			default:
				putBefore(last, e.slots[old[end-1]])
			}
		}
		if staying < len(fresh) {
			last = e.continued(fresh[staying])
		}
		nextOld, nextFresh = end+1, staying+1
	}
	return last
}

func allItems(nodes []*markdown.Node) bool {
	return nodes[0].Kind == markdown.Item && nodes[len(nodes)-1].Kind == markdown.Item
}

// continued is the block for a node of the answer: the old one brought up to date, or a new one.
func (e *editing) continued(n *markdown.Node) *element {
	old := e.pairs[n]
	switch {
	case old == nil && n.IsLeaf():
		block := e.block(n)
		if lent := e.lent(n); lent != nil && n.IsText() {
			writeChars(textArea(block), e.reword(lent, n.Text))
		}
		return block
	case old == nil:
		return e.blockAround(n, e.blocks(withoutTitle(n), e.continued))
	case n.IsLeaf():
		return e.updateLeaf(old, n)
	}
	block := e.blockOf(old)
	if n.Kind == markdown.Item && (!strings.EqualFold(old.Task, n.Task) || old.Task == "" && old.IsNumbered() != n.IsNumbered()) {
		kind := get(block, "data-subtype")
		setItem(block, n)
		e.moved[block] = e.moved[block] || kind != get(block, "data-subtype")
	}
	if old.IsNumbered() && n.IsNumbered() && old.Apart && e.origins[old].block.PrevSibling == nil {
		setNumber(block, numberIn(n.Info))
	}
	if n.Kind == markdown.Callout {
		e.updateCallout(block, old, n)
	}
	if before, after := withoutTitle(old), withoutTitle(n); len(before) > 0 {
		e.place(before, after)
	} else {
		for _, added := range slices.Backward(e.blocks(after, e.continued)) {
			putBefore(added, blocksIn(block)[0])
		}
	}
	return block
}

func (e *editing) updateCallout(block *element, old, n *markdown.Node) {
	setCallout(block, n.Info)
	switch title := n.Children[0]; {
	case title.Kind != markdown.Title:
	case old.Children[0].Kind == markdown.Title:
		e.updateLeaf(old.Children[0], title)
	case markdown.PlainText(title.Text) != textOf(textArea(block)):
		writeChars(textArea(block), e.reword(nil, markdown.AsTitle(title.Text, nil)))
	}
}

// drop removes what the answer does not continue. Text that was not selected stays, and so does a container that holds any.
func (e *editing) drop(old []*markdown.Node, continued map[*markdown.Node]bool) {
	for _, n := range old {
		e.drop(n.Children, continued)
		switch o := e.origins[n]; {
		case continued[n], n.IsLeaf() && typeOf(o.block) == calloutBlock:
		case !n.IsLeaf():
			e.emptied[e.blockOf(n)] = !e.hasUnselectedTitle(n)
		case o.isCut():
			rest := slices.Concat(o.head, o.tail)
			if n.Kind != markdown.Code {
				_, rest, _ = trimmed(rest)
			}
			writeChars(e.twins[o.area], rest)
		default:
			detach(e.blockOf(n))
		}
	}
}

func (e *editing) hasUnselectedTitle(n *markdown.Node) bool {
	if first := n.Children[0]; first.Kind == markdown.Title {
		return e.origins[first].isCut()
	}
	return hasOwnTitle(e.origins[n].block)
}
