package retrieve

import (
	"math"
	"sort"

	"siyuan-copilot/wasm/internal/siyuan"
)

// candidate is a note that holds a term.
type candidate struct {
	siyuan.Surveyed
	score float64
}

func (t *terms) weightOf(mask siyuan.Mask) (weight float64) {
	var best [mostWithVariants]float64
	mask.Each(func(i int) {
		one := t.list[i]
		gain := max(0, one.weight-best[one.family])
		best[one.family], weight = best[one.family]+gain, weight+gain
	})
	return weight
}

// shortlist orders the notes by a rough score: enough to tell which are worth reading.
func (s *search) shortlist(notes []siyuan.Surveyed) (list []*candidate) {
	for _, note := range notes {
		if note.Masks != nil {
			list = append(list, &candidate{Surveyed: note, score: s.roughly(note, 0)})
		}
	}
	sortCandidates(list)
	return list
}

// sortCandidates leaves the newer of equals first.
func sortCandidates(list []*candidate) {
	sort.SliceStable(list, func(a, b int) bool { return list[a].score > list[b].score })
}

// roughly is the score of a note's best block among those with a flag, with the title, and a little for terms elsewhere in it.
func (s *search) roughly(note siyuan.Surveyed, flag siyuan.Mask) (score float64) {
	var title, headings, all siyuan.Mask
	for _, mask := range note.Masks {
		if all |= mask; mask&siyuan.IsTitle != 0 {
			title = mask
		} else if mask&siyuan.IsHeading != 0 {
			headings |= mask
		}
	}
	// The longer the note, the less it says that two terms are in it.
	elsewhere := 1 / math.Log2(8+float64(note.Size))
	for _, mask := range note.Masks {
		if mask&flag != flag {
			continue
		}
		near := mask | title
		one := s.terms.weightOf(near) + elsewhere*(s.terms.weightOf(all&^near)+s.terms.weightOf(headings&^near))
		if (mask|title)&siyuan.IsOwn != 0 {
			one *= ownShare
		}
		score = max(score, one)
	}
	return score
}
