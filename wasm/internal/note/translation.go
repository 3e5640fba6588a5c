package note

import (
	"fmt"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
)

// shapesOf says of each leaf what it is and what it is in, which a translation leaves as it is.
func shapesOf(nodes []*markdown.Node, outer string) (shapes []string) {
	for _, n := range nodes {
		switch {
		case n.Kind == markdown.Heading:
			shapes = append(shapes, outer+n.Info)
		case n.Kind == markdown.Paragraph:
			shapes = append(shapes, outer)
		case n.IsLeaf():
			shapes = append(shapes, fmt.Sprint(outer, " ", n.Kind))
		default:
			shapes = append(shapes, shapesOf(n.Children, fmt.Sprint(outer, "/", n.Kind))...)
		}
	}
	return shapes
}

// pairByShape pairs in order two texts of the same shape, unless their numbers and links agree that one is shifted.
// One such sign is not enough: "three" may have become "3" in one block, and "3" a word in another.
func (m *matching) pairByShape() bool {
	if !slices.EqualFunc(m.was, m.now, func(a, b *profile) bool { return a.shape == b.shape }) {
		return false
	}
	shifts := map[int]int{}
	for _, c := range m.landmarks(m.everything()) {
		if shifts[c.j-c.i]++; c.i != c.j && shifts[c.j-c.i] > 1 {
			return false
		}
	}
	for at := range m.was {
		m.pair(at, at)
	}
	return true
}

// pairTranslation narrows the gaps by what a translation keeps, and pairs only what is then certain.
func (m *matching) pairTranslation() {
	for _, g := range m.gaps() {
		old, fresh := groupBy(m.was, g.old, shapeOf), groupBy(m.now, g.fresh, shapeOf)
		for shape, is := range old {
			// Plain paragraphs are what other blocks become when a model drops their marks.
			if shape != "" && len(is) == len(fresh[shape]) {
				for at, i := range is {
					m.pair(i, fresh[shape][at])
				}
			}
		}
	}
	for _, g := range m.gaps() {
		for _, c := range m.landmarks(g) {
			m.pair(c.i, c.j)
		}
	}
	for _, g := range m.gaps() {
		m.pairSplit(g)
	}
}

func shapeOf(p *profile) string { return p.shape }

// landmarks are the pairs with the same numbers and links, of which one is in no other old leaf of the gap.
func (m *matching) landmarks(g gap) []candidate {
	holders := map[string]int{}
	for _, i := range g.old {
		for _, constant := range slices.Compact(slices.Clone(m.was[i].constants)) {
			holders[constant]++
		}
	}
	return slices.DeleteFunc(m.unique(g, func(p *profile) string { return strings.Join(p.constants, "\x00") }), func(c candidate) bool {
		return !slices.ContainsFunc(m.was[c.i].constants, func(constant string) bool { return holders[constant] == 1 })
	})
}

// pairSplit pairs a leaf with the first of several, if it is alone in its gap or each of its lines became a paragraph.
func (m *matching) pairSplit(g gap) {
	var starts []int
	lines := 0
	for _, i := range g.old {
		starts, lines = append(starts, lines), lines+1+strings.Count(m.was[i].text, "\n")
	}
	if len(g.fresh) > len(g.old) && (len(g.old) == 1 || len(g.fresh) == lines) {
		for at, i := range g.old {
			m.pair(i, g.fresh[starts[at]])
		}
	}
}
