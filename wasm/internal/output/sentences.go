package output

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/textutil"
)

// passage is a text cut into sentences, for finding the one that a model restated.
type passage struct {
	sentences []string
	// holders lists, for each term, the sentences that have it, in order.
	holders map[string][]int
}

func newPassage(sources []string) *passage {
	p := &passage{holders: map[string][]int{}}
	for line := range strings.Lines(strings.Join(sources, "\n")) {
		for line = withoutMarker(line); line != ""; {
			end := sentenceEnd(line)
			for _, term := range terms(line[:end]) {
				p.holders[term] = append(p.holders[term], len(p.sentences))
			}
			p.sentences, line = append(p.sentences, line[:end]), strings.TrimSpace(line[end:])
		}
	}
	return p
}

// withoutMarker removes what makes a line a list item, a heading or a quotation.
func withoutMarker(line string) string {
	for {
		line = strings.TrimSpace(line)
		marker, rest, _ := strings.Cut(strings.Replace(line, "[ ]", "[x]", 1), " ")
		numbered := len(marker) > 1 && strings.TrimLeft(marker, "0123456789") == "."
		if rest == "" || !numbered && marker != "[x]" && strings.Trim(marker, "-*+#>") != "" {
			return line
		}
		line = line[len(marker):]
	}
}

// sentenceEnd passes over the stops in 3.2 and in "Dr. Lee".
func sentenceEnd(line string) int {
	const longestAbbreviation = 2
	for i, r := range line {
		end := i + utf8.RuneLen(r)
		if strings.ContainsRune("。！？；", r) {
			return end
		}
		if strings.ContainsRune(".!?;", r) && strings.HasPrefix(line[end:], " ") {
			word := line[strings.LastIndexByte(line[:i], ' ')+1 : i]
			if r != '.' || word == "" || len(word) > longestAbbreviation || !unicode.IsUpper(rune(word[0])) {
				return end
			}
		}
	}
	return len(line)
}

// terms are the distinct word stems of a text, and its pairs of characters where words have no spaces.
func terms(text string) (found []string) {
	const stem = 5
	var word []rune
	var previous rune
	for _, r := range text + " " {
		r = unicode.ToLower(textutil.Narrow(r))
		unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
		if !unspaced && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			word, previous = append(word, r), 0
			continue
		}
		if len(word) > 0 && !slices.Contains(fillers, string(word)) {
			if unicode.IsLetter(word[len(word)-1]) {
				word = word[:min(len(word), stem)]
			}
			found = append(found, string(word))
		}
		if unspaced && previous != 0 {
			found = append(found, string([]rune{previous, r}))
		}
		if word, previous = word[:0], 0; unspaced {
			previous = r
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

var fillers = []string{"a", "an", "and", "be", "for", "in", "is", "of", "on", "the", "to", "will"}

// find reports whether the passage has at least half of a text's terms, and which sentence has most of them.
// That is -1 unless one sentence alone has half.
func (p *passage) find(text string) (sentence int, present bool) {
	// Only the rarest terms name candidates, which keeps the time linear in a long note.
	const mostLeads, mostPerLead = 4, 200
	wanted := terms(text)
	if wanted == nil {
		return -1, !strings.ContainsFunc(text, func(r rune) bool { return r == '.' || r == '…' })
	}
	known := slices.DeleteFunc(slices.Clone(wanted), func(term string) bool { return p.holders[term] == nil })
	slices.SortStableFunc(known, func(a, b string) int { return len(p.holders[a]) - len(p.holders[b]) })
	sentence, most := -1, (len(wanted)-1)/2
	for _, lead := range known[:min(len(known), mostLeads)] {
		for _, candidate := range p.holders[lead][:min(len(p.holders[lead]), mostPerLead)] {
			if shared := p.shared(known, candidate); shared > most {
				sentence, most = candidate, shared
			}
		}
	}
	return sentence, 2*len(known) >= len(wanted)
}

func (p *passage) shared(terms []string, sentence int) (count int) {
	for _, term := range terms {
		if _, holds := slices.BinarySearch(p.holders[term], sentence); holds {
			count++
		}
	}
	return count
}
