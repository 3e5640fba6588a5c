package answer

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// support tells which source a sentence was copied from. A likeness is not enough: one other word can reverse a claim.
type support []supporting

type supporting struct {
	Evidence
	// sentences are as spelled gives them.
	sentences []string
}

func newSupport(sources []Evidence) (s support) {
	for _, source := range sources {
		sentences := newPassage([]string{source.Text}).sentences
		for i, sentence := range sentences {
			sentences[i] = spelled(sentence)
		}
		s = append(s, supporting{source, sentences})
	}
	return s
}

var (
	negation = textutil.Pattern(`[不没未无别非否]| (?:not|no|never|cannot|without|\w+n t) `)
	figure   = textutil.Pattern(`\d+(?:,\d{3}\b)*(?:\.\d+)?`)
	token    = textutil.Pattern(`\d+(?:,\d{3}\b|\.\d+)*|[a-z]+|[\pL\pN\p{Sc}%<>≤≥]`)
)

// spelled is a text's words, figures and characters in order, each between spaces.
func spelled(text string) string {
	return " " + strings.Join(token().FindAllString(strings.ToLower(strings.Map(textutil.Narrow, text)), -1), " ") + " "
}

// of is 0 unless one source alone has the claim word for word, in a sentence that does not deny it.
// What people wrote goes before a skill's copy of it.
func (s support) of(claim string) int {
	const fewestTerms = 4
	if len(terms(claim)) < fewestTerms {
		return 0
	}
	claim = spelled(claim)
	says := func(sentence string) bool {
		before, after, found := strings.Cut(sentence, claim)
		return found && !negation().MatchString(before+" "+after)
	}
	holders := map[bool][]int{}
	for _, source := range s {
		if slices.ContainsFunc(source.sentences, says) {
			holders[source.Own] = append(holders[source.Own], source.Number)
		}
	}
	if numbers := holders[holders[false] == nil]; len(numbers) == 1 {
		return numbers[0]
	}
	return 0
}

// Closest is a text without its marks, from the sentence that shares most with some words.
func Closest(text, words string) string {
	p, wanted, best := newPassage([]string{text}), terms(words), 0
	for at := range p.sentences {
		if p.shared(wanted, at) > p.shared(wanted, best) {
			best = at
		}
	}
	return strings.Join(p.sentences[best:], " ")
}
