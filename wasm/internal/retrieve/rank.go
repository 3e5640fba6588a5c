package retrieve

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// The shares that a term has when it is not in the block itself. Halving or doubling any changes little.
const (
	titleShare, headingShare, leadShare, nearShare, otherLineShare = 2.0, 1.0, 0.4, 0.3, 0.3
	// noteShare is the part of its note's score that a block with any gains.
	noteShare = 0.8
	// besideShare is the part of a block's score that its neighbours have at least.
	besideShare = 0.5
	// These are BM25's k1 and b.
	saturation, byLength = 0.8, 0.4
)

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
			gain := max(0, one.weight*count/(count+saturation)-best[one.family])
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

// bestFirst orders the numbers below n by their scores, and equals as they were.
func bestFirst(n int, score func(int) float64) []int {
	order, scores := make([]int, n), make([]float64, n)
	for i := range order {
		order[i], scores[i] = i, score(i)
	}
	sort.SliceStable(order, func(a, b int) bool { return scores[order[a]] > scores[order[b]] })
	return order
}

// The lengths of a usual paragraph and note. Bytes count a Chinese character as three letters, which is about its worth.
const usualBytes, usualNoteBytes = 120, 3300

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
		b.counts[i] /= 1 - byLength + byLength*float64(size)/usualBytes
	}
	b.counts.add(rest, otherLineShare)
}

// score judges each block by its own words and, less, by those of its title, headings, lead-in, neighbours and note.
func (s *search) score(d *document) {
	title, all := s.terms.counts(fold(d.Title+" "+d.Tags)), make(counts, len(s.terms.list))
	titled := s.terms.isPassage && s.terms.sum(title) >= 0.4*s.terms.rarest
	size := 0
	for _, b := range d.blocks {
		s.countIn(b)
		all.add(b.counts, 1)
		size += len(b.text)
	}
	for i := range all {
		all[i] /= 0.6 + float64(size)/usualNoteBytes
	}
	all.add(title, titleShare)
	ofNote := noteShare * s.terms.sum(all)
	for _, b := range d.blocks {
		if !b.isSource {
			continue
		}
		sum := slices.Clone(b.counts)
		sum.add(title, titleShare)
		for up, share := b.heading, headingShare; up != nil; up, share = up.heading, share*0.6 {
			sum.add(up.counts, share)
		}
		for up, share := b.lead, leadShare; up != nil; up, share = up.lead, share*0.6 {
			sum.add(up.counts, share)
		}
		for _, step := range []int{-1, 1} {
			for near, share := b.beside(step), nearShare; near != nil && share > nearShare/3; near, share = near.beside(step), share/2 {
				sum.add(near.counts, share)
			}
		}
		d.answers = d.answers || titled || s.terms.answers(sum)
		if b.score = s.terms.sum(sum); b.score > 0 {
			b.score += ofNote
		}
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
	answered := s.isAnswered()
	for _, b := range all {
		if !answered || s.terms.isPassage && !b.note.answers {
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
		b.score = max(b.score, besideShare*max(own[b.beside(-1)], own[b.lead], own[b.beside(1)]*0.8))
	}
	all = slices.DeleteFunc(all, func(b *block) bool { return b.score == 0 })
	sort.SliceStable(all, func(a, b int) bool {
		return cmp.Or(cmp.Compare(all[a].score, all[b].score), cmp.Compare(createdOn(all[a].id), createdOn(all[b].id))) > 0
	})
	return all
}

// fuse adds to each block that the semantic search gave a share of the best score, by its rank there: that search has no scores.
func (s *search) fuse(all []*block) {
	const patience = 10.0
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
	for _, id := range s.similar {
		for _, b := range byID[id] {
			b.score += cmp.Or(top, 1) * 0.9 * patience / (patience + float64(rank*rank))
		}
		if byID[id] != nil {
			rank++
		}
	}
}
