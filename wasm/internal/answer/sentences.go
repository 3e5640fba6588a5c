package answer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/sorting"
	"siyuan-copilot/wasm/internal/textutil"
)

// passage is some texts cut into sentences, for finding the one that a model restated.
type passage struct {
	sentences []string
	// holders lists, for each term, the sentences that have it, in order.
	holders map[string][]int
	lines   []line
	// lineOf has each sentence's line. The first text has the lines before own.
	lineOf []int
	own    int
}

// line has the sentences from first to before last.
type line struct {
	markdown.Line
	first, last int
}

func newPassage(sources []string) *passage {
	p := &passage{holders: map[string][]int{}}
	for i, source := range sources {
		lines, _ := markdown.Lines(source)
		for _, read := range lines {
			p.add(read)
		}
		if i == 0 {
			p.own = len(lines)
		}
	}
	return p
}

func (p *passage) add(read markdown.Line) {
	first := len(p.sentences)
	for text := read.Text; text != ""; {
		end := sentenceEnd(text)
		for _, term := range append(terms(text[:end]), characters(text[:end])...) {
			p.holders[term] = append(p.holders[term], len(p.sentences))
		}
		p.sentences, p.lineOf, text = append(p.sentences, text[:end]), append(p.lineOf, len(p.lines)), strings.TrimSpace(text[end:])
	}
	p.lines = append(p.lines, line{read, first, len(p.sentences)})
}

var abbreviation = textutil.Pattern(`^(?:\p{Lu}.?|Mrs|Prof|e\.g|i\.e|vs)$`)

// sentenceEnd passes over the stops in 3.2, "Dr. Lee" and "Jan. 15".
func sentenceEnd(line string) int {
	for i, r := range line {
		end := i + utf8.RuneLen(r)
		if strings.ContainsRune("。！？；", r) {
			return end
		}
		if strings.ContainsRune(".!?;", r) && strings.HasPrefix(line[end:], " ") {
			word := line[strings.LastIndexByte(line[:i], ' ')+1 : i]
			isMonth := len(word) <= len("Sept") && unicode.IsUpper(textutil.FirstRune(word)) && unicode.IsDigit(textutil.FirstRune(line[end+1:]))
			if r != '.' || !isMonth && !abbreviation().MatchString(word) {
				return end
			}
		}
	}
	return len(line)
}

// terms are the distinct word stems of a text, and its pairs of characters where words have no spaces.
func terms(text string) (found []string) {
	var word []rune
	var previous rune
	for _, r := range text + " " {
		r = unicode.ToLower(textutil.Narrow(r))
		unspaced := textutil.IsUnspaced(r)
		if !unspaced && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			word, previous = append(word, r), 0
			continue
		}
		if len(word) > 0 && !slices.Contains(fillers, string(word)) {
			found = append(found, textutil.Stem(word))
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

// characters are the distinct ones of a text that stand for words by themselves.
func characters(text string) (found []string) {
	for _, r := range text {
		if textutil.IsHan(r) {
			found = append(found, string(r))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// find reports whether the passage has at least half of a text's terms, and which sentence has most of them.
// That is -1 unless one sentence alone has half. A short Chinese task is often said in another order, as 订票 is
// in 票我来订, so two thirds of its characters in one sentence do too.
func (p *passage) find(text string) (sentence int, present bool) {
	wanted := terms(text)
	if wanted == nil {
		return -1, !strings.ContainsFunc(text, func(r rune) bool { return r == '.' || r == '…' })
	}
	known := p.known(wanted)
	present = 2*len(known) >= len(wanted)
	found := p.holding(known, (len(wanted)+1)/2)
	if single := characters(text); !present && len(single) > 1 {
		found = p.holding(p.known(single), (2*len(single)+2)/3)
	}
	if found == nil {
		return -1, present
	}
	return found[0], true
}

// timesStated counts the places that say a text: word for word, or with most of its terms.
func (p *passage) timesStated(claim string) (times int) {
	wanted := terms(claim)
	for _, sentence := range p.holding(p.known(wanted), len(wanted)/2+1) {
		times += max(strings.Count(fold(p.sentences[sentence]), strings.TrimRight(fold(claim), ".。")), 1)
	}
	return times
}

// known keeps the terms that the passage has, the rarest first.
func (p *passage) known(terms []string) []string {
	known := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return p.holders[term] == nil })
	sorting.Stable(known, func(a, b string) int { return len(p.holders[a]) - len(p.holders[b]) })
	return known
}

// holding lists the sentences that have at least so many of the terms, those with most first.
func (p *passage) holding(known []string, least int) (found []int) {
	// Only the rarest terms name candidates, which keeps the time linear in a long note.
	const mostLeads, mostPerLead = 4, 200
	shared := map[int]int{}
	for _, lead := range known[:min(len(known), mostLeads)] {
		for _, candidate := range p.holders[lead][:min(len(p.holders[lead]), mostPerLead)] {
			if shared[candidate] == 0 {
				if shared[candidate] = p.shared(known, candidate); shared[candidate] >= least {
					found = append(found, candidate)
				}
			}
		}
	}
	sorting.Stable(found, func(a, b int) int { return shared[b] - shared[a] })
	return found
}

func (p *passage) shared(terms []string, sentence int) (count int) {
	for _, term := range terms {
		if _, holds := slices.BinarySearch(p.holders[term], sentence); holds {
			count++
		}
	}
	return count
}
