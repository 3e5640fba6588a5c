package note

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// reading is an answer as nodes, beside the nodes that it was written for.
type reading struct {
	old, fresh             []*markdown.Node
	oldLeaves, freshLeaves []*markdown.Node
	*matching
}

// read parses an answer for some of the selection's nodes, and takes out what only a reader was shown.
func (s *Selection) read(old []*markdown.Node, answer string, o Options) []*markdown.Node {
	sent, reader := markdown.Write(old)
	fresh := reader.Read(markdown.Unfenced(answer, sent))
	leaves := markdown.Leaves(old)
	if len(old) == 1 && isCode(old[0]) && !o.Beside && !slices.ContainsFunc(fresh, isCode) {
		if place := s.origins[old[0]]; place == nil || place.inline {
			return []*markdown.Node{{Kind: markdown.Code, Source: strings.Trim(answer, "\n")}}
		}
	}
	body := fresh
	if len(fresh) > 1 && len(leaves) > 0 && announces(fresh[0]) && !announces(leaves[0]) {
		body = fresh[1:]
	}
	if len(body) == 1 && isCode(body[0]) && slices.Contains([]string{"", "text", "markdown", "md"}, body[0].Info) && !slices.ContainsFunc(leaves, isCode) {
		asText := func(text string) *profile { return profileOf(&markdown.Node{Source: text}) }
		if o.Complete || likeness(asText(sent), asText(body[0].Source)) >= alikeNearby {
			fresh = reader.Read(body[0].Source)
		}
	} else if o.Complete && len(body) < len(fresh) && likeness(profileOf(leaves[0]), profileOf(fresh[0])) < alikeInPlace && !isSameShape(old, fresh) {
		fresh = body
	}
	return s.withoutExtras(fresh)
}

// isSameShape is true if each leaf has its like in the same place, and none of the numbers have moved.
func isSameShape(old, fresh []*markdown.Node) bool {
	return slices.EqualFunc(profilesOf(old), profilesOf(fresh), func(a, b *profile) bool {
		return a.shape == b.shape && (len(a.constants) == 0 || len(b.constants) == 0 || slices.Equal(a.constants, b.constants))
	})
}

func isCode(n *markdown.Node) bool { return n.Kind == markdown.Code }

// announces is true of a line such as "Here is the translation:".
func announces(n *markdown.Node) bool {
	const longest = 120
	text := strings.TrimSpace(n.Plain())
	return n.Kind == markdown.Paragraph && len(text) <= longest && strings.ContainsRune(":：", textutil.LastRune(text))
}

func (s *Selection) withoutExtras(nodes []*markdown.Node) (kept []*markdown.Node) {
	for _, n := range nodes {
		n.Text = s.withoutMemos(n.Text)
		for _, row := range n.Rows {
			for j := range row {
				row[j] = s.withoutMemos(row[j])
			}
		}
		if n.Kind == markdown.Title {
			n.Text = s.withoutIcon(n.Text)
		}
		isFixed := s.isFixed(n)
		n.Children = s.withoutExtras(n.Children)
		switch {
		case isFixed, !n.IsLeaf() && len(n.Children) == 0, n.IsText() && len(n.Text) == 0:
		case n.Kind == markdown.SuperBlock && s.hasLayout():
			kept = append(kept, n.Children...)
		default:
			kept = append(kept, n)
		}
	}
	return kept
}

// isFixed is true of the answer's copy of a block that a rewrite leaves alone, even if it is not exact.
func (s *Selection) isFixed(n *markdown.Node) bool {
	return slices.ContainsFunc(s.fixed, func(fixed *markdown.Node) bool {
		if fixed.Kind != markdown.Raw || n.Kind != markdown.Raw {
			return fixed.Kind == n.Kind && fixed.Key() == n.Key()
		}
		was, now := profileOf(fixed), profileOf(n)
		return isPartOf(was, now) || likeness(was, now) >= alikeAnywhere
	})
}

func (s *Selection) withoutMemos(spans []markdown.Span) []markdown.Span {
	return slices.DeleteFunc(spans, func(span markdown.Span) bool { return span.Marks&markdown.Superscript != 0 && s.memos[span.Text] })
}

// withoutIcon takes off a callout's title what SiYuan's own Markdown adds to it.
func (s *Selection) withoutIcon(title []markdown.Span) []markdown.Span {
	if len(title) == 0 {
		return title
	}
	if icon, rest, _ := strings.Cut(title[0].Text, " "); s.icons[icon] {
		title[0].Text = rest
	}
	return title
}

func (s *Selection) hasLayout() bool {
	return slices.ContainsFunc(allBlocks(s.whole...), func(block *element) bool { return typeOf(block) == superBlock })
}

func (s *Selection) match(old, fresh []*markdown.Node, translation bool) *reading {
	r := &reading{old: old, fresh: fresh, oldLeaves: markdown.Leaves(old), freshLeaves: markdown.Leaves(fresh)}
	var ids []string
	for _, n := range r.oldLeaves {
		if o := s.origins[n]; o != nil {
			ids = append(ids, idOf(o.block))
		}
	}
	r.matching = matchLeaves(old, fresh, ids, translation)
	// All of the answer to one block comes from that block.
	if len(r.oldLeaves) == 1 && len(r.freshLeaves) > 1 && r.freshOf[0] == 0 && announces(r.freshLeaves[0]) && !announces(r.oldLeaves[0]) {
		r.unpair(0)
		r.pair(0, 1)
	}
	for j := 0; len(r.oldLeaves) == 1 && j < len(r.freshLeaves); j++ {
		r.pair(0, j)
	}
	return r
}

// lost lists the old leaves whose text the answer has nowhere. A table or code that has lost lines counts, and is unpaired.
func (r *reading) lost() (lost []int) {
	if len(r.unpairedOld()) > 0 {
		r.unpairSplit()
	}
	merged := map[int]bool{}
	for j, i := range r.oldOf {
		if i < 0 {
			continue
		}
		was, now := r.oldLeaves[i], r.freshLeaves[j]
		if len(now.Rows) < len(was.Rows) || len(now.Align) < len(was.Align) || 2*strings.Count(now.Source, "\n") < strings.Count(was.Source, "\n") {
			r.unpair(i)
			continue
		}
		for _, lender := range r.lenders(j) {
			merged[lender] = true
		}
	}
	return slices.DeleteFunc(r.unpairedOld(), func(i int) bool { return merged[i] })
}

// unpairSplit is for an answer of which only the paired leaves will be taken: one that goes on in the next would lose its end.
func (r *reading) unpairSplit() {
	for j := 1; j < len(r.oldOf); j++ {
		if i := r.oldOf[j-1]; i >= 0 && r.oldOf[j] < 0 && r.freshLeaves[j].IsText() && r.was[i].shape == r.now[j].shape {
			r.unpair(i)
		}
	}
}

// lostText leaves out the rules, code and formulas that a translation lacks: they would have stayed as they are.
func (r *reading) lostText(lost []int, o Options) (nodes []*markdown.Node) {
	for _, i := range lost {
		if n := r.oldLeaves[i]; n.IsText() || n.Kind == markdown.Table || !o.Translation && !o.Beside {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// tearsEnds is true if the answer has every leaf in order, but a block that is selected in part has lost its bullet or quote.
func (s *Selection) tearsEnds(r *reading) bool {
	isTorn := func(i int) bool {
		return s.origins[r.oldLeaves[i]].isCut() && depthOf(r.old, r.oldLeaves[i]) > depthOf(r.fresh, r.freshLeaves[i])
	}
	return slices.Equal(r.oldOf, identity(len(r.oldLeaves))) && (isTorn(0) || isTorn(len(r.oldLeaves)-1))
}

// fitEnds lets a block that is selected in part pair only with the answer's end on that side, so that the rest of its text stays in place.
func (s *Selection) fitEnds(r *reading) {
	if len(r.freshLeaves) == 0 {
		return
	}
	fit := func(i, j int) {
		was, now := r.oldLeaves[i], r.freshLeaves[j]
		if own := r.freshOf[i]; len(r.oldLeaves) > 1 && own >= 0 && r.oldOf[j] < 0 && !isPartOf(r.now[j], r.was[i]) {
			j, now = own, r.freshLeaves[own] // The answer's end is a remark of the model's, which stays outside.
		}
		r.unpair(i)
		if (now.Kind == was.Kind || now.Kind == markdown.Paragraph) && depthOf(r.old, was) == depthOf(r.fresh, now) {
			r.pair(i, j)
		}
	}
	if first := s.origins[r.oldLeaves[0]]; hasInk(first.head) {
		fit(0, 0)
	}
	if last := len(r.oldLeaves) - 1; hasInk(s.origins[r.oldLeaves[last]].tail) {
		if last > 0 {
			fit(last, len(r.freshLeaves)-1)
		} else {
			fit(0, 0)
		}
	}
}

// depthOf is -1 for a leaf that is not among the nodes.
func depthOf(nodes []*markdown.Node, leaf *markdown.Node) int {
	for _, n := range nodes {
		if n == leaf {
			return 0
		}
		if depth := depthOf(n.Children, leaf); depth >= 0 {
			return depth + 1
		}
	}
	return -1
}

// fitted gives the answer a shape that the selection's place can hold.
func (s *Selection) fitted(old, fresh []*markdown.Node) ([]*markdown.Node, error) {
	first := s.origins[old[0]]
	isItem := func(n *markdown.Node) bool { return n.Kind == markdown.Item }
	switch {
	case first.grid != nil && !first.grid.isWhole && (len(fresh) != 1 || !sameSize(old[0], fresh[0])):
		return nil, otherSize.New()
	case first.area != nil && (isCell(first.area) || typeOf(first.block) == calloutBlock) && old[0].Kind == markdown.Paragraph && len(old) == 1:
		line := &markdown.Node{}
		for at, n := range fresh {
			if n.Kind != markdown.Paragraph {
				return nil, notText.New()
			}
			if at > 0 {
				line.Text = append(line.Text, markdown.Span{Text: "\n"})
			}
			line.Text = append(line.Text, n.Text...)
		}
		return []*markdown.Node{line}, nil
	case len(old) == 1 && old[0].Kind == markdown.Code && first.inline:
		// Nothing can stand inside code, so the rest of the answer follows the block.
		if at := slices.IndexFunc(fresh, isCode); at > 0 && first.isCut() {
			return slices.Concat(fresh[at:at+1], fresh[:at], fresh[at+1:]), nil
		}
	case isItem(old[0]) && !slices.ContainsFunc(fresh, isItem) && s.isPartOfList(old):
		item := *old[0]
		item.Children = fresh
		return []*markdown.Node{&item}, nil
	}
	return fresh, nil
}

// isPartOfList is true of some items of one list, between which no other kind of block can stand.
func (s *Selection) isPartOfList(old []*markdown.Node) bool {
	list := holderOf(s.origins[old[0]].block)
	elsewhere := func(n *markdown.Node) bool { return holderOf(s.origins[n].block) != list }
	return !slices.ContainsFunc(old, elsewhere) && (list == nil || !slices.Contains(allBlocks(s.whole...), list) && len(blocksIn(list)) > len(old))
}
