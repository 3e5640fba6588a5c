package note

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// change is an Edit as elements. If it only adds or only removes, anchor is the neighbour that both sides have.
type change struct {
	from, to []*element
	anchor   *element
}

func (c change) withoutAnchor() (from, to []*element) {
	isAnchor := func(block *element) bool { return block == c.anchor }
	return slices.DeleteFunc(slices.Clone(c.from), isAnchor), slices.DeleteFunc(slices.Clone(c.to), isAnchor)
}

func (c change) inverse() change { return change{c.to, c.from, c.anchor} }

// edit leaves out the content of the blocks that do not change, so that a journal does not hold it.
func (c change) edit() Edit {
	side := func(blocks []*element, other map[string]*element) string {
		var out strings.Builder
		for _, block := range blocks {
			if identical(block, other[idOf(block)]) {
				block = anchor(idOf(block))
			}
			out.WriteString(render(block))
		}
		return out.String()
	}
	return Edit{side(c.from, byID(c.to)), side(c.to, byID(c.from))}
}

// changes cuts the difference between two runs of neighbours into the smallest changes that do not depend on each other.
func changes(before, after []*element) (all []change) {
	reachBefore, reachAfter := reach(before, after), reach(after, before)
	i, j, startI, startJ := 0, 0, 0, 0
	flush := func() {
		c := change{from: before[startI:i:i], to: after[startJ:j:j]}
		switch {
		case len(c.from)+len(c.to) == 0:
			return
		case len(c.from) > 0 && len(c.to) > 0:
		case startI > 0:
			c.anchor = anchor(idOf(before[startI-1]))
			c.from, c.to = slices.Insert(c.from, 0, c.anchor), slices.Insert(c.to, 0, c.anchor)
		case i < len(before):
			c.anchor = anchor(idOf(before[i]))
			c.from, c.to = append(c.from, c.anchor), append(c.to, c.anchor)
		}
		all = append(all, c)
	}
	for i < len(before) || j < len(after) {
		switch {
		case i < len(before) && reachBefore[i] < 0:
			i++
		case j < len(after) && reachAfter[j] < 0:
			j++
		case idOf(before[i]) == idOf(after[j]) && reachBefore[i] == j && reachAfter[j] == i:
			flush()
			all = append(all, changesWithin(before[i], after[j])...)
			i, j = i+1, j+1
			startI, startJ = i, j
		default:
			// Blocks have changed places here, so all that they pass belongs to one change.
			for endI, endJ := i+1, j; i < endI || j < endJ; {
				for ; i < endI; i++ {
					endJ = max(endJ, reachBefore[i]+1)
				}
				for ; j < endJ; j++ {
					endI = max(endI, reachAfter[j]+1)
				}
			}
		}
	}
	flush()
	return all
}

// reach gives, for each block, the last of the others that holds any id of its own, or -1.
func reach(blocks, others []*element) []int {
	holder := map[string]int{}
	for at, other := range others {
		for _, inner := range allBlocks(other) {
			holder[idOf(inner)] = at + 1
		}
	}
	last := make([]int, len(blocks))
	for at, block := range blocks {
		for _, inner := range allBlocks(block) {
			last[at] = max(last[at], holder[idOf(inner)])
		}
		last[at]--
	}
	return last
}

func changesWithin(before, after *element) []change {
	if identical(before, after) {
		return nil
	}
	if was, now := blocksIn(before), blocksIn(after); len(was) > 0 && len(now) > 0 && shell(before) == shell(after) {
		return changes(was, now)
	}
	return []change{{from: []*element{before}, to: []*element{after}}}
}

// shell is what a block has beside the blocks in it, and the handles that lie between those.
func shell(block *element) string {
	var out strings.Builder
	for _, part := range append([]*element{block}, partsWhere(block, func(n *element) bool { return !isBlock(n) && !hasClass(n, "sb__resize") })...) {
		if part.Type != html.CommentNode {
			out.WriteString(part.Data)
		}
		for _, a := range part.Attr {
			out.WriteString("\x00" + a.Key + "=" + a.Val)
		}
	}
	return out.String()
}
