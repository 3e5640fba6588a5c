package retrieve

import "slices"

// isAnswered is false where no block speaks of enough of the question, as when they share one common word.
func (s *search) isAnswered() bool {
	return slices.ContainsFunc(s.read, func(d *document) bool { return d.answers })
}

// answers is true if some counts speak of enough of the question: about a quarter, and more than one word unless that is a name
// or a third of it. Each word counts by its rarity, and one that no block has as the rarest: the notes say nothing of it.
func (t *terms) answers(of counts) bool {
	if t.isPassage {
		// It has many subjects, and a block need share only one.
		return t.sum(of) >= 0.9*t.rarest
	}
	const halfOfWord = 0.2
	var got [placesOfQuestion]float64
	named := false
	for i, one := range t.list {
		has := min(1, of[i]*3)
		if has == 0 {
			continue
		}
		if one.variantOf != nil {
			has *= one.share
		}
		for _, at := range t.list[one.family].at {
			if one.kind == character && t.inWord[at] {
				got[at] = max(got[at], has*halfOfWord)
			} else {
				got[at] = max(got[at], has)
			}
		}
		named = named || one.isName
	}
	var all, covered, places float64
	for at, worth := range t.worth {
		all, covered, places = all+worth, covered+worth*got[at], places+got[at]
	}
	// A long question has many words that are beside the point, so no more is asked of it than a rare word's worth.
	return places > 0 && covered >= min(0.23*all, 1.6*t.rarest) && (places >= 2.3 || named || covered >= 0.35*all)
}

// appraise gives each place of a question its worth. Two characters are a word if blocks have them together. If neither
// is in such a word they are one that the notes lack, and a character that is left over is seldom the subject.
func (t *terms) appraise() {
	t.worth, t.inWord = make([]float64, t.places), make([]bool, t.places)
	fill := func(is func(*term) bool, worth func(*term) float64) {
		before := slices.Clone(t.worth)
		for _, one := range t.list {
			if one.variantOf != nil || !is(one) || one.blocks == 0 && slices.ContainsFunc(one.at, func(at int) bool { return before[at] > 0 }) {
				continue
			}
			for _, at := range one.at {
				if before[at] == 0 {
					t.worth[at] = max(t.worth[at], worth(one))
				}
			}
		}
	}
	// What the notes are mostly about is common, and still counts.
	rarity := func(one *term) float64 { return max(one.rarity, 0.4*t.rarest) }
	fill(func(one *term) bool {
		return one.kind < character || one.kind == pair && one.blocks > 0 && (one.share == 1 || one.share == halfLightShare && t.cohesion(one) >= 0.75)
	}, rarity)
	fill(func(one *term) bool { return one.kind == pair && one.share == 1 }, rarity)
	for at, worth := range t.worth {
		t.inWord[at] = worth > 0
	}
	fill(func(one *term) bool { return one.kind == character }, func(one *term) float64 { return one.rarity / 2 })
}
