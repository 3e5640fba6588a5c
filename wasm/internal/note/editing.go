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
