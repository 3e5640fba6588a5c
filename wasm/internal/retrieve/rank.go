package retrieve

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

type params struct{ char, light1, light2, smooth, uses, coh, cohK, k, b, head, title, lead, near, section, note, other, alpha, floor, gate, absent, perNote, notes, cut, adj, syn float64 }

var P = params{char: 0.4, light1: 0.6, light2: 0.3, smooth: 0.5, uses: 0.5, coh: 0.25, cohK: 3, k: 0.8, b: 0.4, head: 1, title: 0.6, lead: 0.4, near: 0.2, section: 0.1, note: 0.05, other: 0.3, alpha: 0.15, floor: 0.25, gate: 0.25, absent: 1, perNote: 0.97, notes: 24, cut: 3, adj: 0.5, syn: 0.7}

// counts has a number for each term.
type counts []float64

func (t *terms) counts(folded string) counts {
	found := make(counts, len(t.list))
	for i, one := range t.list {
		found[i] = float64(one.count(folded))
	}
	return found
}

// sum is BM25's: each term's weight, less for one use than for many. Of a word and its variants, the best counts.
func (t *terms) sum(of counts) (score float64) {
	var best [mostWithVariants]float64
	for i, count := range of {
		if count > 0 {
			one := t.list[i]
			gain := max(0, one.weight*count/(count+P.k)-best[one.family])
			best[one.family], score = best[one.family]+gain, score+gain
		}
	}
	return score
}

// add takes a share for each term that the other has, however often.
func (c counts) add(other counts, share float64) {
	for i, count := range other {
		c[i] += share * min(1, count)
	}
}

// coverage is the share of a question that some counts speak of, and evidence is as much in words of the rarest kind.
// Each word counts by its rarity, and one that no block has counts as the rarest: the notes say nothing of it.
func (t *terms) coverage(of counts) (coverage, evidence float64) {
	const halfOfWord = 0.4
	worth, got := make([]float64, t.places), make([]float64, t.places)
	for i, one := range t.list {
		for _, at := range t.list[one.family].at {
			has := min(1, of[i]*3)
			switch {
			case one.variantOf != nil:
				has *= one.share
			case one.kind == character:
				worth[at], has = one.rarity, has*halfOfWord
			case one.kind != pair:
				worth[at] = one.rarity
			}
			got[at] = max(got[at], has)
		}
	}
	var all, covered float64
	for at := range worth {
		all, covered = all+worth[at], covered+worth[at]*got[at]
	}
	if all == 0 {
		return slices.Max(append(got, 0)), 0
	}
	return covered / all, covered / t.rarest / 2
}

// bestFirst orders the numbers below n by their scores, and equals as they were.
func bestFirst(n int, score func(int) float64) []int {
	order, scores := make([]int, n), make([]float64, n)
	for i := range order {
		order[i], scores[i] = i, score(i)
	}
	sort.SliceStable(order, func(a, b int) bool { return scores[order[a]] > scores[order[b]] })
	return order
}

// usualBytes is the length of a usual paragraph. Bytes count a Chinese character as three letters, which is about its worth.
const usualBytes = 120

// countIn counts the terms of a block, less in a long one. A table or code is judged by its best line.
func (s *search) countIn(b *block) {
	folded := fold(b.text)
	b.counts = s.terms.counts(folded)
	size := len(folded)
	var rest counts
	if (b.kind != "p" && size > 2*usualBytes || size > 8*usualBytes) && s.terms.sum(b.counts) > 0 {
		best := -1.0
		rest = b.counts
		for _, piece := range piecesOf(b) {
			if found := s.terms.counts(fold(piece)); s.terms.sum(found) > best {
				b.counts, best, size = found, s.terms.sum(found), max(usualBytes, len(piece))
			}
		}
	}
	for i := range b.counts {
		b.counts[i] /= 1 - P.b + P.b*float64(size)/usualBytes
	}
	b.counts.add(rest, P.other)
}

// score judges each block by its own words and, less, by those of its title, headings, lead-in, neighbours, section and note.
func (s *search) score(d *document) {
	d.title, d.all = s.terms.counts(fold(d.Title+" "+d.Tags)), make(counts, len(s.terms.list))
	sections := map[*block]counts{}
	for _, b := range d.blocks {
		if b.counts == nil {
			s.countIn(b)
		}
		if sections[b.section()] == nil {
			sections[b.section()] = make(counts, len(d.all))
		}
		sections[b.section()].add(b.counts, 1)
		d.all.add(b.counts, 1)
	}
	for _, b := range d.blocks {
		if !b.isSource {
			continue
		}
		sum := slices.Clone(b.counts)
		sum.add(d.title, P.title)
		for up, share := b.heading, P.head; up != nil; up, share = up.heading, share*0.6 {
			sum.add(up.counts, share)
		}
		for up, share := b.lead, P.lead; up != nil; up, share = up.lead, share*0.6 {
			sum.add(up.counts, share)
		}
		for _, step := range []int{-1, 1} {
			for near, share := b.beside(step), P.near; near != nil && share > P.near/3; near, share = near.beside(step), share/2 {
				sum.add(near.counts, share)
			}
		}
		b.coverage, b.evidence = s.terms.coverage(sum)
		sum.add(sections[b.section()], P.section)
		sum.add(d.all, P.note)
		b.score = s.terms.sum(sum)
	}
}

// beside is the block before or after, in the same section.
func (b *block) beside(step int) *block {
	blocks := b.note.blocks
	if at := b.index + step; at >= 0 && at < len(blocks) && blocks[max(at, b.index)].follows && blocks[at].kind != "h" && blocks[at].heading == b.section() {
		return blocks[at]
	}
	return nil
}

// ranked has the blocks worth sending, the best first.
func (s *search) ranked() []*block {
	var all []*block
	for _, d := range s.read {
		for _, b := range d.blocks {
			if b.isSource {
				all = append(all, b)
			}
		}
	}
	if !s.isAnswered() {
		for _, b := range all {
			b.score = 0
		}
	}
	s.fuse(all)
	// The answer is often in the line after the one that matches.
	own := make(map[*block]float64, len(all))
	for _, b := range all {
		own[b] = b.score
	}
	for _, b := range all {
		b.score = max(b.score, P.adj*max(own[b.beside(-1)], own[b.lead], own[b.beside(1)]*0.8))
	}
	all = slices.DeleteFunc(all, func(b *block) bool { return b.score == 0 })
	sort.SliceStable(all, func(a, b int) bool {
		return cmp.Or(cmp.Compare(all[a].score, all[b].score), cmp.Compare(createdOn(all[a].id), createdOn(all[b].id))) > 0
	})
	return all
}

// isAnswered is false where no block speaks of enough of the question, as when they share one common word.
func (s *search) isAnswered() bool {
	best := 0.0
	Ev = 0
	for _, d := range s.read {
		for _, b := range d.blocks {
			if b.isSource {
				best = max(best, b.coverage)
				Ev = max(Ev, b.evidence)
			}
		}
	}
	Best = best
	return best > P.gate || s.terms.isPassage && best > 0
}

var Best, Ev float64

// fuse adds to each block that the semantic search gave a share of the best score, by its rank there: that search has no scores.
func (s *search) fuse(all []*block) {
	const halfAtRank, mostGuesses = 5.0, 3
	top := 0.0
	byID := map[string][]*block{}
	for _, b := range all {
		top = math.Max(top, b.score)
		byID[b.id] = append(byID[b.id], b)
		if h := b.heading; h != nil && b.index == h.index+1 {
			byID[h.id] = append(byID[h.id], b)
		}
	}
	rank := 0
	for at, id := range s.similar {
		// With no term to bear it out, only the first few count, and only if they are not as near to any text at all.
		if top == 0 && (rank >= mostGuesses || slices.Contains(s.control[:min(at+1, len(s.control))], id)) {
			rank++
			continue
		}
		for _, b := range byID[id] {
			b.score += cmp.Or(top, 1) * 0.9 * halfAtRank / (halfAtRank + float64(rank*rank)/2)
		}
		if byID[id] != nil {
			rank++
		}
	}
}
