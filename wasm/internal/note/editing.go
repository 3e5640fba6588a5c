package note

import (
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
)

var notRedrawn = diag.Define(diag.Warning, "note.not-redrawn", "The answer changes a diagram or formula that could then run or load something, so it stays as it is: {text}",
	"回答改动了一个图表或公式，改动后可能运行或加载内容，因此保持原样：{text}")

// editing is a copy of a selection's blocks, on its way to being what an answer says.
type editing struct {
	*Selection
	*typist
	root    *element
	twins   map[*element]*element
	origins map[*markdown.Node]*origin
	// moved holds the blocks that are new where they stand, and emptied the containers that may have nothing left.
	moved, emptied map[*element]bool
	notices        diag.List

	// For the answer at hand: what each of its nodes continues, and the text that each leaf starts from.
	pairs   map[*markdown.Node]*markdown.Node
	lenders map[*markdown.Node][]*markdown.Node
	// slots mark where the old nodes stood, since their blocks may be moved away.
	slots map[*markdown.Node]*element
}

func (s *Selection) edit() *editing {
	e := &editing{Selection: s, typist: newTypist(s.nodes), origins: maps.Clone(s.origins), twins: map[*element]*element{}, moved: map[*element]bool{}, emptied: map[*element]bool{}}
	e.root = clone(s.root, e.twins)
	for _, n := range markdown.Leaves(s.nodes) {
		o := s.origins[n]
		if e.learn(o.body); o.grid != nil {
			for _, cell := range slices.Concat(o.grid.cells...) {
				e.learn(charsOf(cell, nil))
			}
		}
	}
	return e
}

func (e *editing) notify(notice *diag.Diagnostic) {
	if !slices.ContainsFunc(e.notices, func(known *diag.Diagnostic) bool { return known.Code == notice.Code }) {
		e.notices = append(e.notices, notice)
	}
}

func (e *editing) blockOf(old *markdown.Node) *element { return e.twins[e.origins[old].block] }

// takeTexts changes the leaves that the answer has, and nothing around them.
func (e *editing) takeTexts(r *reading) {
	e.lenders = nil
	for j, i := range r.oldOf {
		// One that took in its neighbours would repeat their text, since they stay.
		if i >= 0 && len(r.lenders(j)) == 1 {
			fresh := *r.freshLeaves[j]
			if old := r.oldLeaves[i]; fresh.IsText() {
				fresh.Kind, fresh.Info = old.Kind, old.Info
			}
			e.updateLeaf(r.oldLeaves[i], &fresh)
		}
	}
}

// putBeside adds each leaf of the answer under its original. What has none goes under the originals that it stands for.
func (e *editing) putBeside(r *reading) {
	last := map[*element]*element{}
	put := func(old *markdown.Node, block *element) {
		original := e.blockOf(old)
		switch {
		case last[original] != nil:
			putAfter(block, last[original])
		case typeOf(original) == calloutBlock:
			putBefore(block, blocksIn(original)[0])
		default:
			putAfter(block, original)
		}
		last[original], e.moved[block] = block, true
	}
	if len(r.unpairedOld()) == len(r.oldLeaves) {
		for _, block := range e.blocks(r.fresh, e.block) {
			put(r.old[len(r.old)-1], block)
		}
		return
	}
	under := make([]int, len(r.freshLeaves))
	for j, next := len(under)-1, len(r.oldLeaves); j >= 0; j-- {
		if under[j] = max(next-1, 0); r.oldOf[j] >= 0 {
			under[j], next = r.oldOf[j], r.oldOf[j]
		}
	}
	for j, n := range r.freshLeaves {
		fresh, old := *n, r.oldLeaves[under[j]]
		if fresh.IsText() {
			// A second heading would take over the section.
			fresh.Kind, fresh.Info = markdown.Paragraph, ""
		}
		if r.oldOf[j] < 0 || old.Key() != n.Key() && (!n.IsText() || !sameText(old.Text, n.Text)) {
			put(old, e.block(&fresh))
		}
	}
}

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

// lent is the text of the old leaves that a new one has its words from, so that colours and memos follow a split or merge.
func (e *editing) lent(n *markdown.Node) (chars []char) {
	for at, lender := range e.lenders[n] {
		if at > 0 {
			chars = append(chars, char{text: " ", look: plain})
		}
		for _, c := range e.origins[lender].body {
			if c.object == nil || !c.isHidden() || lender == e.pairs[n] {
				chars = append(chars, c)
			}
		}
	}
	return chars
}

func (e *editing) updateLeaf(old, n *markdown.Node) *element {
	o, block := e.origins[old], e.blockOf(old)
	switch {
	case n.Kind == markdown.Table:
		e.updateTable(old, n)
	case old.Key() == n.Key():
	case n.IsText():
		e.updateText(old, n)
	case n.Kind == markdown.Code && o.area != nil && (n.Info == "" || strings.EqualFold(n.Info, old.Info) || o.isCut()):
		source := strings.TrimRight(n.Source, " \t\n")
		writeChars(e.twins[o.area], []char{{text: plainText(o.head) + source + plainText(o.tail), look: plain}})
	case o.area == nil && (n.Info == "" || n.Info == old.Info):
		if source, allowed := markdown.Redrawn(old, n.Source); allowed {
			if sourceOf(block) != get(block, "data-content") {
				source = escapeSource(source)
			}
			set(block, "data-content", source)
		} else if n.Source != old.Source {
			e.notify(notRedrawn.New(excerpt(old.Source)))
		}
	default:
		fresh := e.block(n)
		swap(block, succeed(block, fresh))
		e.twins[o.block] = fresh
		return fresh
	}
	return block
}

func (e *editing) updateText(old, n *markdown.Node) {
	o, block := e.origins[old], e.blockOf(old)
	body, text := o.body, slices.Clone(n.Text)
	if len(e.lenders[n]) > 1 {
		body = e.lent(n)
		for _, lender := range e.lenders[n] {
			bequeath(e.origins[lender].block, block)
		}
	}
	for at := range text {
		if text[at].Marks |= o.around.Marks; text[at].Target == markdown.NoTarget {
			text[at].Target, text[at].Address, text[at].Title = o.around.Target, o.around.Address, o.around.Title
		}
	}
	if typeOf(block) == calloutBlock {
		text = markdown.AsTitle(text, old.Text)
	}
	if !sameText(old.Text, n.Text) {
		writeChars(e.twins[o.area], slices.Concat(o.head, e.reword(body, text), o.tail))
	}
	isProse := typeOf(block) == paragraphBlock || typeOf(block) == headingBlock
	if isProse && !o.isCut() && (old.Kind != n.Kind || old.Info != n.Info) {
		setLevel(block, n)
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

// succeed gives a new block the id and attributes of the one that it replaces.
func succeed(old, fresh *element) *element {
	set(fresh, "data-node-id", idOf(old))
	for _, a := range old.Attr {
		if isUsers(a.Key) && a.Key != "fold" {
			set(fresh, a.Key, a.Val)
		}
	}
	if badges, own := partWhere(old, ofClass("protyle-attr")), partWhere(fresh, ofClass("protyle-attr")); badges != nil && own != nil {
		swap(own, clone(badges, nil))
	}
	return fresh
}

// bequeath gives a block the name, memo and the like of one that is merged into it, unless it has its own.
func bequeath(merged, heir *element) {
	for _, a := range merged.Attr {
		if isUsers(a.Key) && a.Key != "fold" && a.Key != "style" && !markdown.ReservedAttribute(a.Key) && get(heir, a.Key) == "" {
			set(heir, a.Key, a.Val)
		}
	}
}
