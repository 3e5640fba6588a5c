package answer

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// support tells which source a sentence was taken from, by its wording alone.
type support struct {
	sources  []supporting
	question string
	// asked has the terms of the question.
	asked []string
}

type supporting struct {
	Evidence
	*passage
	// label has the terms of its title, and all has those of its title and text.
	label, all []string
}

func newSupport(sources []Evidence, question string) support {
	s := support{question: question, asked: terms(question)}
	for _, source := range sources {
		s.sources = append(s.sources, supporting{source, newPassage([]string{source.Text}), terms(source.Label), terms(source.Label + "\n" + source.Text)})
	}
	return s
}

// of is 0 unless one source alone says the sentence, and none of those that it cites has much of it.
// What people wrote goes before a skill's copy of it.
func (s support) of(sentence string, cited []int) int {
	const fewestTerms, enough, lead, some = 4, 0.7, 0.15, 0.4
	wanted := terms(sentence)
	if number := s.ofShort(sentence, wanted); number > 0 && cited == nil {
		return number
	}
	if len(wanted) < fewestTerms || !isClaim(sentence) {
		return 0
	}
	var closest supporting
	best, second := 0.0, 0.0
	for _, source := range s.sources {
		if slices.Contains(cited, source.Number) && float64(len(among(wanted, source.all))) >= some*float64(len(wanted)) {
			return 0
		}
		share := source.says(sentence, wanted)
		if source.Own {
			share -= lead + 0.01
		}
		if second = max(second, min(share, best)); share > best {
			closest, best = source, share
		}
	}
	if best < enough || best-second < lead || closest.lacksAFact(sentence, s.question) {
		return 0
	}
	return closest.Number
}

var assent = textutil.Pattern(`(?i)^\W*(?:yes|no|ok|sure|是的?|对的?|好的?|可以|不是|没有)[\s\pP]*$|[?？]`)

// ofShort is for a bare answer such as a name. What it adds to the question must be in one source only, in a sentence on the question.
func (s support) ofShort(sentence string, wanted []string) (number int) {
	const mostTerms, fewestAsked = 6, 2
	if len(wanted) > mostTerms || assent().MatchString(sentence) {
		return 0
	}
	news := slices.DeleteFunc(slices.Clone(wanted), func(term string) bool { return slices.Contains(s.asked, term) })
	holders := 0
	for _, source := range s.sources {
		if len(news) == 0 || len(source.known(news)) < len(news) {
			continue
		}
		holders++
		for _, at := range source.holding(source.known(news), len(news)) {
			if source.shared(s.asked, at) >= fewestAsked && negation().MatchString(sentence) == negation().MatchString(source.sentences[at]) {
				number = source.Number
			}
		}
	}
	if holders > 1 {
		return 0
	}
	return number
}

func among(wanted, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(term string) bool {
		_, found := slices.BinarySearch(sorted, term)
		return !found
	})
}

var (
	negation   = textutil.Pattern(`[不没未无别非]|(?i)\b(?:not|no|never|cannot|without)\b|n['’]t\b`)
	figure     = textutil.Pattern(`\d+(?:,\d{3}\b)*(?:\.\d+)?`)
	properName = textutil.Pattern(`\b[A-Z][A-Za-z]+`)
	hanRun     = textutil.Pattern(`\p{Han}{2,}`)
)

// says is the largest share of a claim's terms in one sentence that agrees with it in its figures and its negation.
func (s supporting) says(claim string, wanted []string) (share float64) {
	const mostCandidates = 5
	candidates := s.holding(s.known(wanted), (len(wanted)+1)/2)
	for _, at := range candidates[:min(len(candidates), mostCandidates)] {
		sentence := s.sentences[at]
		figures := figure().FindAllString(sentence+" "+s.Label, -1)
		differs := slices.ContainsFunc(figure().FindAllString(claim, -1), func(one string) bool { return !slices.Contains(figures, one) })
		if !differs && negation().MatchString(claim) == negation().MatchString(sentence) {
			share = max(share, float64(len(among(wanted, terms(sentence+"\n"+s.Label))))/float64(len(wanted)))
		}
	}
	return share
}

// lacksAFact is true if a claim has a name, or two Chinese characters in a row, that neither the source nor the question has.
func (s supporting) lacksAFact(claim, question string) bool {
	known := strings.ToLower(s.Label + "\n" + s.Text + "\n" + question + "\nthe this that these it you we they yes according")
	for _, run := range hanRun().FindAllString(claim, -1) {
		lacked := false
		for _, r := range run {
			lacks := !strings.ContainsRune(known, r)
			if lacks && lacked {
				return true
			}
			lacked = lacks
		}
	}
	return slices.ContainsFunc(properName().FindAllString(claim, -1), func(word string) bool { return !strings.Contains(known, strings.ToLower(word)) })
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
