package answer

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var elsewhere = diag.Define(diag.Warning, "output.elsewhere",
	"the input gives “{value}” only for something else, so it was left out of “{item}”", "输入中的“{value}”说的是别的事，已从“{item}”中略去")

// reach is how many sentences are looked at in each direction, which keeps the time linear.
const reach = 40

// refuseMisplaced empties each grounded value that the input gives only to another, unrelated place. In doubt it stays.
func (a *anchorer) refuseMisplaced(entries []*anchored, s shape) {
	p := &places{
		citer: a.citer, claimed: map[int]bool{}, grounders: map[[2]int]*grounder{}, rests: map[[2]string][]string{},
		given: newGrounder(a.basis.Day, a.basis.Texts[1:]...),
	}
	rivals := map[string][]string{}
	var values []string
	for _, entry := range entries {
		p.claimed[entry.cited.sentence] = p.claimed[entry.cited.sentence] || entry.cited.sure
		for _, member := range entry.item.children {
			if known := rivals[member.key]; isHeld(member, s) && len(known) < reach && !slices.Contains(known, member.text) {
				rivals[member.key], values = append(known, member.text), append(values, member.text, " ")
			}
		}
	}
	p.values = strings.NewReplacer(values...)
	for _, entry := range entries {
		if !entry.cited.sure || p.lineOf[entry.cited.sentence] >= p.own {
			continue
		}
		for _, member := range entry.item.children {
			if !isHeld(member, s) {
				continue
			}
			q := question{places: p, citation: entry.cited, line: p.lineOf[entry.cited.sentence], sought: a.all.seek(member.text, s.member(member.key).grounding() == asDeadline), rivals: rivals[member.key]}
			if q.claim = p.sentences[q.sentence]; entry.claim != nil {
				q.claim = entry.claim.text
			}
			if kept, refused := q.sift(a.all); refused != nil {
				a.notices = append(a.notices, elsewhere.New(textutil.Cut(joinNames(refused), 60), textutil.Cut(q.claim, 60)))
				member.text = joinNames(kept)
			}
		}
	}
}

func isHeld(member *node, item shape) bool {
	return member.is(kindString) && !member.isBlank() && item.member(member.key).isGrounded()
}

// places is the input as one list's items share it out.
type places struct {
	*citer
	// claimed holds the sentences that some item comes from.
	claimed map[int]bool
	// grounders is by a stretch of sentences, and given is for what the user gave beside the input.
	grounders map[[2]int]*grounder
	given     *grounder
	// general holds the sentences that speak of several tasks at once.
	general []int
	// values blanks out all that the list has for its grounded properties.
	values *strings.Replacer
	// rests is by a sentence and a value.
	rests map[[2]string][]string
}

func (p *places) grounder(first, last int) *grounder {
	if p.grounders[[2]int{first, last}] == nil {
		p.grounders[[2]int{first, last}] = newGrounder(p.basis.Day, strings.Join(p.sentences[first:last], " "))
	}
	return p.grounders[[2]int{first, last}]
}

// question is whether a value belongs to the item from a sentence.
type question struct {
	*places
	citation
	sought
	line  int
	claim string
	// rivals are the values that the list has for this property.
	rivals []string
}

// sift parts a value, or the names in it.
func (q question) sift(all *grounder) (kept, refused []string) {
	if q.belongs() {
		return nil, nil
	}
	names, missing := all.knownNames(q.value)
	if q.isDeadline || len(names) < 2 || missing != nil {
		return nil, []string{q.value}
	}
	for _, q.value = range names {
		if q.belongs() {
			kept = append(kept, q.value)
		} else {
			refused = append(refused, q.value)
		}
	}
	return kept, refused
}

func (q question) belongs() bool {
	own := q.sentences[q.sentence]
	if q.says(q.sentence) || q.given.gives(q.sought) || !q.isDeadline && (everyone().MatchString(own) || isCalled(q.value, own)) {
		return true
	}
	for _, number := range q.basis.Links[q.numberOf[q.line]] {
		if span := q.byNumber[number]; q.grounder(span[0], span[1]).gives(q.sought) {
			return true
		}
	}
	return slices.ContainsFunc(q.candidates(), func(other int) bool { return q.lineOf[other] < q.own && q.says(other) && q.bearsOn(other) })
}

// says also finds a value that the end of a sentence cuts in two.
func (q question) says(sentence int) bool {
	gives := func(first, last int) bool { return q.grounder(first, last).gives(q.sought) }
	next := sentence + 1
	return gives(sentence, next) || next < len(q.sentences) && gives(sentence, next+1) && !gives(next, next+1)
}

// candidates are the sentences that could bear on the item: near it, over it, at the text's ends, general, or on its subject.
func (q question) candidates() (found []int) {
	add := func(first, last int) {
		for sentence := max(first, 0); sentence < min(last, len(q.sentences)); sentence++ {
			found = append(found, sentence)
		}
	}
	for at := q.line; at >= 0; at = q.outline[at].parent {
		// What opens a section, such as its owner, follows its heading.
		add(q.lines[at].first, q.lines[at].first+reach/4)
	}
	add(q.sentence, q.sentence+reach)
	add(q.sentence-reach, q.sentence)
	add(0, reach/2)
	add(q.lines[q.own-1].last-reach/2, q.lines[q.own-1].last)
	if q.general == nil {
		q.general = []int{}
		for sentence, text := range q.sentences {
			if several().MatchString(text) {
				q.general = append(q.general, sentence)
			}
		}
	}
	at, _ := slices.BinarySearch(q.general, q.sentence)
	same := q.holding(q.known(terms(q.claim)), 1)
	return slices.Concat(found, q.general[max(at-reach/4, 0):min(at+reach/4, len(q.general))], same[:min(len(same), reach)])
}
