package run

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/database"
)

// statement is an item of an answer, as it is compared with one that is in the note.
type statement struct {
	// pieces are its text as the template writes it. facts are the names and dates that they show.
	pieces, wordings, facts []string
	// block and sentence are its source.
	block, sentence string
}

// likeness is 0 unless the pieces of a written item say the same.
func (s statement) likeness(written []string) (total float64) {
	for _, fact := range s.facts {
		if !s.agreesOn(fact, written) {
			return 0
		}
	}
	for _, wording := range s.wordings {
		best := 0.0
		for _, piece := range written {
			best = max(best, s.restates(wording, s.withoutFrame(wording, piece)))
		}
		if best == 0 {
			return 0
		}
		total += best
	}
	return total
}

// agreesOn looks for a value that stands by itself in the same way, so that one of two owners is not the owner.
func (s statement) agreesOn(fact string, written []string) bool {
	const sameWords = 0.98
	standsIn := func(pieces []string) bool {
		values := strings.FieldsFunc(strings.Join(pieces, "\n"), func(r rune) bool { return strings.ContainsRune("\n·|()（）", r) })
		return slices.ContainsFunc(values, func(value string) bool {
			return strings.TrimSpace(value) == fact || !isoDate().MatchString(fact) && database.Likeness(value, fact) > sameWords
		})
	}
	return standsIn(written) || !standsIn(s.pieces) && strings.Contains(strings.Join(written, "\n"), fact)
}

// withoutFrame takes off a piece what the template puts around the wording.
func (s statement) withoutFrame(wording, piece string) string {
	for _, own := range s.pieces {
		if before, after, found := strings.Cut(own, wording); found {
			return strings.TrimSuffix(strings.TrimPrefix(piece, before), after)
		}
	}
	return piece
}

// restates is above 0 for two wordings of one thing. Where each has words of the source that the other lacks, they are two things.
func (s statement) restates(a, b string) float64 {
	const overlapping = 0.3
	likeness := database.Likeness(a, b)
	if likeness >= database.Same {
		return likeness
	}
	if answer.HasOwnTerm(a, b, s.block) && answer.HasOwnTerm(b, a, s.block) {
		return 0
	}
	if likeness >= overlapping || likeness > 0 && answer.HasOwnTerm(a, "", s.sentence) && answer.HasOwnTerm(b, "", s.sentence) {
		return likeness
	}
	return 0
}
