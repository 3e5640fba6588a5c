package note

import (
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// profile is what a leaf is compared by.
type profile struct {
	class markdown.Kind
	key   string
	text  string
	// terms are its words, and for Chinese its pairs of characters, each with the letters that it accounts for.
	terms map[string]int
	size  int
	// constants are what a translation leaves as it is: numbers, addresses, code and formulas.
	constants []string
	shape     string
}

// classOf is the same for the kinds that can turn into each other.
func classOf(n *markdown.Node) markdown.Kind {
	if n.Kind == markdown.Heading {
		return markdown.Paragraph
	}
	return n.Kind
}

// profilesOf has one for each leaf.
func profilesOf(nodes []*markdown.Node) (profiles []*profile) {
	shapes := shapesOf(nodes, "")
	for at, leaf := range markdown.Leaves(nodes) {
		profiles = append(profiles, profileOf(leaf))
		profiles[at].shape = shapes[at]
	}
	return profiles
}

func profileOf(n *markdown.Node) *profile {
	p := &profile{class: classOf(n), key: n.Key(), text: strings.ToLower(strings.TrimSpace(n.Plain())), terms: map[string]int{}}
	add := func(term string, weight int) { p.terms[term], p.size = p.terms[term]+weight, p.size+weight }
	runes := []rune(p.text)
	for start, end := 0, 1; start < len(runes); start, end = end, end+1 {
		switch first := runes[start]; {
		case isSpelled(first):
			for end < len(runes) && isSpelled(runes[end]) {
				end++
			}
			add(string(runes[start:end]), end-start)
		case isUnspaced(first) && end < len(runes) && isUnspaced(runes[end]):
			add(string(runes[start:end+1]), 2)
		case isUnspaced(first) || unicode.Is(unicode.So, first):
			add(string(first), 2)
		}
	}
	constants := strings.FieldsFunc(p.text, func(r rune) bool { return r < '0' || r > '9' })
	for _, span := range n.Text {
		if span.Address != "" {
			add(span.Address, 4)
			constants = append(constants, span.Address)
		} else if span.Marks&(markdown.Monospace|markdown.Math) != 0 {
			constants = append(constants, span.Text)
		}
	}
	slices.Sort(constants)
	p.constants = constants
	return p
}

func shared(a, b *profile) (weight int) {
	if len(a.terms) > len(b.terms) {
		a, b = b, a
	}
	for term, own := range a.terms {
		weight += min(own, b.terms[term])
	}
	return weight
}

// likeness is 1 for the same words, and 0 for none in common.
func likeness(a, b *profile) float64 {
	switch {
	case a.class != b.class:
		return 0
	case a.key == b.key:
		return 1
	}
	// Not quite 1, so that the same text in the same styles comes first.
	return 2 * float64(shared(a, b)) / (float64(a.size+b.size) + 0.01)
}

// isRephrased is for two texts in the same place. A short Chinese sentence that is reworded keeps its characters, but few pairs of them.
func isRephrased(was, now *profile) bool {
	const longestSentence = 60
	characters := func(p *profile) *profile {
		single := &profile{key: p.key, terms: map[string]int{}}
		for _, r := range p.text {
			if isUnspaced(r) && !strings.ContainsRune("的了是在", r) {
				single.terms[string(r)], single.size = single.terms[string(r)]+1, single.size+1
			}
		}
		return single
	}
	a, b := characters(was), characters(now)
	return likeness(was, now) >= alikeInPlace || max(a.size, b.size) <= longestSentence && likeness(a, b) >= alikeInPlace
}

// isPartOf is true if nearly all of a text is in another, as after a split or before a merge.
func isPartOf(part, whole *profile) bool {
	const fewestLetters = 4
	return part.class == whole.class && part.size >= fewestLetters && float64(shared(part, whole)) >= 0.75*float64(part.size)
}

// isLabel is true of a word or two, which one correction can change altogether.
func (p *profile) isLabel() bool {
	const mostWords, mostCharacters = 2, 6
	if count := textutil.CountHan(p.text); count > 0 {
		return count <= mostCharacters && p.size <= 3*mostCharacters
	}
	return len(p.terms) <= mostWords
}

// script is the writing system of most of the text.
func (p *profile) script() string {
	counts, most := map[string]int{}, ""
	for _, r := range p.text {
		name, weight := "other", 1
		switch {
		case !unicode.IsLetter(r):
			continue
		case unicode.Is(unicode.Latin, r):
			name = "latin"
		case isUnspaced(r):
			name, weight = "unspaced", 4
		}
		if counts[name] += weight; counts[name] > counts[most] {
			most = name
		}
	}
	return most
}
