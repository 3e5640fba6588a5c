package run

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/note"
)

// statement is an item of an answer, as it is compared with one that is in the note.
type statement struct {
	// text is its Markdown as the template writes it, and item the part of that with the wordings, if one has them all.
	text string
	item *note.Item
	// pieces are those of the text. facts are the names and dates that they show.
	pieces, wordings, facts []string
	// block and sentence are its source.
	block, sentence string
}

func holding(items []note.Item, wordings []string) *note.Item {
	for _, item := range items {
		if text := strings.Join(item.Pieces, "\n"); !slices.ContainsFunc(wordings, func(wording string) bool { return !strings.Contains(text, wording) }) {
			return &item
		}
	}
	return nil
}

// likeness is 0 unless a written item says the same, or did until the user corrected it.
func (s statement) likeness(written note.Item) (total float64) {
	reworded := s.text
	for _, wording := range s.wordings {
		best, theirs := 0.0, ""
		for _, piece := range written.Pieces {
			piece = s.withoutFrame(wording, piece)
			if likeness := s.restates(wording, piece); likeness > best {
				best, theirs = likeness, piece
			}
		}
		if best == 0 {
			return 0
		}
		total, reworded = total+best, strings.Replace(reworded, wording, theirs, 1)
	}
	agrees := !slices.ContainsFunc(s.facts, func(fact string) bool { return !s.agreesOn(fact, written.Pieces) })
	if agrees || written.Edited && slices.ContainsFunc(note.ItemsOf(reworded), func(item note.Item) bool { return item.Digest == written.Digest }) {
		return total
	}
	return 0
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

// restates is above 0 for two wordings of one thing. Only the sentence can show that of a loose pair: both draw on it,
// and the new one takes nothing from it that the old one lacks. Of a translation it shows nothing.
func (s statement) restates(wording, old string) float64 {
	likeness := database.Likeness(wording, old)
	if likeness == 0 || likeness >= database.Same {
		return likeness
	}
	drawsOn := func(text string) bool {
		return answer.HasOwnTerm(text, "", s.sentence) && LanguageOf(text) == LanguageOf(s.sentence)
	}
	if drawsOn(wording) && drawsOn(old) && !answer.HasOwnTerm(wording, old, s.sentence) {
		return likeness
	}
	return 0
}
