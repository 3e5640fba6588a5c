package note

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/sorting"
)

// How alike two leaves must be for one to continue the other. The less their places say, the more their words must.
const (
	alikeAnywhere = 0.6
	alikeNearby   = 0.45
	alikeInPlace  = 0.3
)

// matching pairs the leaves of an answer with those that it was written for. An unpaired index has -1.
type matching struct {
	was, now       []*profile
	oldOf, freshOf []int
}

type candidate struct {
	i, j  int
	score float64
}

// matchLeaves goes by ids that the answer gives, then by words, then by place. Place alone is enough only where
// no words can be expected to match: in a translation, or a text that is rewritten throughout.
func matchLeaves(old, fresh []*markdown.Node, ids []string, translation bool) *matching {
	m := &matching{was: profilesOf(old), now: profilesOf(fresh)}
	m.oldOf, m.freshOf = slices.Repeat([]int{-1}, len(m.now)), slices.Repeat([]int{-1}, len(m.was))
	if translation && m.pairByShape() {
		return m
	}
	m.pairByID(ids, markdown.Leaves(fresh))
	m.pairEnds()
	for _, c := range m.unique(m.everything(), func(p *profile) string { return p.key }) {
		m.pair(c.i, c.j)
	}
	candidates := m.candidates()
	m.pairBest(candidates, func(c candidate) bool { return c.score >= alikeAnywhere })

	if !translation && m.isAllNew() {
		// What little was found by its words may be chance.
		if whole := matchLeaves(old, fresh, ids, true); len(whole.unpairedOld()) <= len(m.unpairedOld()) {
			return whole
		}
	}
	if translation {
		m.pairTranslation()
	}
	gaps := m.gaps()
	gapOfOld, gapOfFresh := map[int]int{}, map[int]int{}
	for at, g := range gaps {
		m.pairInPlace(g, translation)
		for _, i := range g.old {
			gapOfOld[i] = at
		}
		for _, j := range g.fresh {
			gapOfFresh[j] = at
		}
	}
	m.pairBest(candidates, func(c candidate) bool {
		was, now := m.was[c.i], m.now[c.j]
		return gapOfOld[c.i] == gapOfFresh[c.j] && (c.score >= alikeNearby || isPartOf(was, now) || isPartOf(now, was))
	})
	return m
}

func (m *matching) pair(i, j int) {
	if m.freshOf[i] < 0 && m.oldOf[j] < 0 && m.was[i].class == m.now[j].class {
		m.freshOf[i], m.oldOf[j] = j, i
	}
}

func (m *matching) unpair(i int) {
	if j := m.freshOf[i]; j >= 0 {
		m.freshOf[i], m.oldOf[j] = -1, -1
	}
}

func (m *matching) pairByID(ids []string, fresh []*markdown.Node) {
	index := map[string]int{}
	for i, id := range ids {
		index[id] = i
	}
	for j, n := range fresh {
		if i, known := index[n.Attrs["id"]]; known {
			m.pair(i, j)
		}
	}
}

func (m *matching) pairEnds() {
	shorter, start := min(len(m.was), len(m.now)), 0
	for ; start < shorter && m.was[start].key == m.now[start].key; start++ {
		m.pair(start, start)
	}
	for back := 1; back <= shorter-start && m.was[len(m.was)-back].key == m.now[len(m.now)-back].key; back++ {
		m.pair(len(m.was)-back, len(m.now)-back)
	}
}

// gap is the unpaired leaves between two pairs.
type gap struct{ old, fresh []int }

func unpaired(partners []int, start, end int) (indexes []int) {
	for at := start; at < end; at++ {
		if partners[at] < 0 {
			indexes = append(indexes, at)
		}
	}
	return indexes
}

func (m *matching) unpairedOld() []int { return unpaired(m.freshOf, 0, len(m.was)) }

func (m *matching) everything() gap { return gap{m.unpairedOld(), unpaired(m.oldOf, 0, len(m.now))} }

func (m *matching) gaps() (gaps []gap) {
	i, j := 0, 0
	for _, next := range inOrder(m.oldOf) {
		gaps = append(gaps, gap{unpaired(m.freshOf, i, m.oldOf[next]), unpaired(m.oldOf, j, next)})
		i, j = m.oldOf[next]+1, next+1
	}
	return append(gaps, gap{unpaired(m.freshOf, i, len(m.was)), unpaired(m.oldOf, j, len(m.now))})
}

// inOrder gives the positions of a longest rising run among the values that are not negative.
func inOrder(values []int) []int {
	var ends []int
	before := make([]int, len(values))
	for at, value := range values {
		if value < 0 {
			continue
		}
		length := sort.Search(len(ends), func(k int) bool { return values[ends[k]] >= value })
		if length > 0 {
			before[at] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, at)
		}
		ends[length] = at
	}
	for k := len(ends) - 1; k > 0; k-- {
		ends[k-1] = before[ends[k]]
	}
	return ends
}

func groupBy[Key comparable](side []*profile, among []int, key func(*profile) Key) map[Key][]int {
	found := map[Key][]int{}
	for _, at := range among {
		found[key(side[at])] = append(found[key(side[at])], at)
	}
	return found
}

// unique lists the pairs whose value occurs once on each side.
func (m *matching) unique(g gap, value func(*profile) string) (pairs []candidate) {
	old, fresh := groupBy(m.was, g.old, value), groupBy(m.now, g.fresh, value)
	for text, is := range old {
		if js := fresh[text]; text != "" && len(is) == 1 && len(js) == 1 {
			pairs = append(pairs, candidate{i: is[0], j: js[0]})
		}
	}
	return pairs
}

// candidates compares each leaf with those near its place and those that share its rarer words, so that the cost stays linear.
// The best come first, and of equals the nearest.
func (m *matching) candidates() (all []candidate) {
	const reach, commonest, mostByWords = 3, 20, 5
	free := m.everything()
	holders := map[string][]int{}
	for _, i := range free.old {
		for term := range m.was[i].terms {
			holders[term] = append(holders[term], i)
		}
	}
	expected := make([]int, len(m.now))
	for j, next := 0, 0; j < len(m.now); j, next = j+1, next+1 {
		if m.oldOf[j] >= 0 {
			next = m.oldOf[j]
		}
		expected[j] = next
	}
	for _, j := range free.fresh {
		votes := map[int]int{}
		for term, weight := range m.now[j].terms {
			if len(holders[term]) <= commonest {
				for _, i := range holders[term] {
					votes[i] += weight
				}
			}
		}
		others := sorting.Stable(slices.Collect(maps.Keys(votes)), func(a, b int) int { return cmp.Or(votes[b]-votes[a], a-b) })
		others = others[:min(len(others), mostByWords)]
		near, _ := slices.BinarySearch(free.old, expected[j])
		others = append(others, free.old[max(near-reach, 0):min(near+reach+1, len(free.old))]...)
		slices.Sort(others)
		for _, i := range slices.Compact(others) {
			all = append(all, candidate{i, j, likeness(m.was[i], m.now[j])})
		}
	}
	distance := func(c candidate) int { return max(c.i-expected[c.j], expected[c.j]-c.i) }
	sorting.Stable(all, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), distance(a)-distance(b)) })
	return all
}

func (m *matching) pairBest(candidates []candidate, accepts func(candidate) bool) {
	for _, c := range candidates {
		if m.freshOf[c.i] < 0 && m.oldOf[c.j] < 0 && accepts(c) {
			m.pair(c.i, c.j)
		}
	}
}

// isAllNew is true if hardly any of the prose was found again by its words.
func (m *matching) isAllNew() bool {
	prose, found := 0, 0
	for i, p := range m.was {
		if p.class == markdown.Paragraph && !p.isLabel() {
			if prose++; m.freshOf[i] >= 0 {
				found++
			}
		}
	}
	return 4*found < prose || len(m.unpairedOld()) == len(m.was)
}

// pairInPlace pairs the leaves of a class in order, if the gap has as many of them on each side.
func (m *matching) pairInPlace(g gap, translation bool) {
	class := func(p *profile) markdown.Kind { return p.class }
	fresh := groupBy(m.now, g.fresh, class)
	for class, old := range groupBy(m.was, g.old, class) {
		if len(old) != len(fresh[class]) {
			continue
		}
		for at, i := range old {
			j := fresh[class][at]
			was, now := m.was[i], m.now[j]
			if translation || class == markdown.Title || isRephrased(was, now) || was.isLabel() && now.isLabel() || was.script() != now.script() {
				m.pair(i, j)
			}
		}
	}
}

// lenders lists the old leaves whose words are in a new one: its own, one that it was split from, and those merged into it.
func (m *matching) lenders(j int) (lenders []int) {
	own := m.oldOf[j]
	if own < 0 {
		const reach = 8
		for step := 1; step <= reach; step++ {
			for _, near := range []int{j - step, j + step} {
				if near >= 0 && near < len(m.now) && m.oldOf[near] >= 0 && isPartOf(m.now[j], m.was[m.oldOf[near]]) {
					return []int{m.oldOf[near]}
				}
			}
		}
		return nil
	}
	isMerged := func(i int) bool {
		return i >= 0 && i < len(m.was) && m.freshOf[i] < 0 && isPartOf(m.was[i], m.now[j])
	}
	first, last := own, own
	for isMerged(first - 1) {
		first--
	}
	for isMerged(last + 1) {
		last++
	}
	for i := first; i <= last; i++ {
		lenders = append(lenders, i)
	}
	return lenders
}

// matchContainers adds to the pairs of leaves, from new to old, the containers that hold them.
func matchContainers(old, fresh []*markdown.Node, pairs map[*markdown.Node]*markdown.Node) {
	parents, taken := map[*markdown.Node]*markdown.Node{}, map[*markdown.Node]bool{}
	eachContainer(old, func(parent *markdown.Node) {
		for _, child := range parent.Children {
			parents[child] = parent
		}
	})
	// An item is its first block more than its others.
	for _, firstOnly := range []bool{true, false} {
		eachContainer(fresh, func(n *markdown.Node) {
			for at, child := range n.Children {
				parent := parents[pairs[child]]
				if pairs[n] == nil && parent != nil && !taken[parent] && parent.Kind == n.Kind && (!firstOnly || at == 0 && parent.Children[0] == pairs[child]) {
					pairs[n], taken[parent] = parent, true
				}
			}
		})
	}
}

// eachContainer visits the inner ones first.
func eachContainer(nodes []*markdown.Node, visit func(*markdown.Node)) {
	for _, n := range nodes {
		if !n.IsLeaf() {
			eachContainer(n.Children, visit)
			visit(n)
		}
	}
}
