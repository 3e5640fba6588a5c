package answer

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// The values of `grounded`, besides true, which tie a list's item to a sentence of the input.
const asRestated, asSentence, asDeadline, asSource = "restated", "sentence", "deadline", "source"

var (
	notInInput = diag.Define(diag.Warning, "output.not-in-input", "“{value}” is not based on the input, and was left out", "“{value}”在输入中没有依据，已略去")
	repeated   = diag.Define(diag.Info, "output.repeated", "“{value}” was listed twice, and is kept once", "“{value}”重复出现，只保留一次")
	quoted     = diag.Define(diag.Info, "output.quoted", "“{value}” is given in the input's own words", "“{value}”已改用输入中的原句")
	moreFixed  = diag.Define(diag.Warning, "output.more-corrected", "{count} more items were left out or corrected", "另有 {count} 项被略去或更正")
)

// Anchor finds the sentence of the input that each item of a list comes from. It drops an item that has no basis
// there or repeats another, completes a deadline that was cut, and reports all of that. Where the schema asks for a
// source, it puts {id, text} in place of the model's number, and refuses the values that belong to another place.
func (s *Spec) Anchor(data json.RawMessage, basis Basis) (json.RawMessage, diag.List) {
	return s.anchor(data, basis, &anchorer{})
}

func (s *Spec) anchor(data json.RawMessage, basis Basis, a *anchorer) (json.RawMessage, diag.List) {
	a.basis, a.all, a.pictures, a.standsIn = basis, newGrounder(basis.Day, basis.Texts...), picturesOf(basis), map[string][]int{}
	// The rules must see each item, or they would take its line for one that the model passed over.
	if s.Cites() && len(basis.Parts) > 1 && !a.keepsNumbers {
		a.partOf = s.partsByNumber(basis.Parts)
	}
	value := decode(data)
	a.walk(value, s.top().possible())
	if extra := len(a.notices) - mostProblems; extra > 0 {
		a.notices = append(a.notices[:mostProblems], moreFixed.New(extra))
	}
	return value.json(), a.notices
}

type anchorer struct {
	basis    Basis
	all      *grounder
	passage  *passage
	pictures *pictures
	// standsIn holds, for a deadline, some sentences in which it is whole.
	standsIn map[string][]int
	notices  diag.List
	// citer is made for the first list with sources.
	citer *citer
	// partOf is nil unless the items that several parts gave are to be listed once.
	partOf map[string]int
	// keepsNumbers is for Locate, and settled for Settle.
	keepsNumbers, settled bool
}

// trusts is true of an answer whose items are not held to the input.
func (a *anchorer) trusts() bool { return a.basis.Refined || a.settled }

// anchored is an item, the value in it that restates the input, and that value's sentence or -1.
type anchored struct {
	item, claim *node
	sentence    int
	cited       citation
}

func (a *anchorer) walk(value *node, s shape) {
	for i, child := range value.children {
		childShape, _ := s.child(value, i, "")
		a.walk(child, childShape)
	}
	if value.is(kindArray) && len(value.children) > 0 {
		a.sift(value, s.item(0))
	}
}

func (s shape) grounding() string {
	if keyword := s.keyword("grounded"); keyword.is(kindString) {
		return keyword.text
	}
	return ""
}

// groundedAs returns the item itself, or its first member, that is a string grounded in the given way.
func groundedAs(way string, item *node, s shape) *node {
	if item.is(kindString) && s.grounding() == way {
		return item
	}
	for _, member := range item.children {
		if member.is(kindString) && s.member(member.key).grounding() == way {
			return member
		}
	}
	return nil
}

func (a *anchorer) sift(list *node, s shape) {
	if s.sourceKey() == "" && a.trusts() {
		return
	}
	var kept []*anchored
	sameClaim := map[string][]*anchored{}
	for _, entry := range a.entries(list, s) {
		if !a.isBased(entry, s) {
			continue
		}
		if entry.claim != nil && !a.trusts() {
			key := strings.TrimRight(fold(entry.claim.text), ".。")
			// The same task under two headings is two tasks.
			if earlier := sameClaim[key]; earlier != nil && len(earlier) >= a.passage.timesStated(entry.claim.text) && a.absorb(earlier, entry) {
				continue
			}
			sameClaim[key] = append(sameClaim[key], entry)
		}
		kept = append(kept, entry)
	}
	list.children = nil
	for _, entry := range kept {
		list.children = append(list.children, entry.item)
		if deadline := groundedAs(asDeadline, entry.item, s); !deadline.isBlank() && entry.sentence >= 0 && !a.trusts() {
			a.complete(entry, deadline)
		}
	}
	if key := s.sourceKey(); key != "" && len(kept) > 0 {
		if !a.trusts() {
			a.refuseMisplaced(kept, s)
		}
		for _, entry := range kept {
			source := a.citer.source(entry.cited)
			if a.keepsNumbers {
				source = a.citer.number(entry.cited)
			}
			entry.item.children = append(entry.item.children, source.named(key))
		}
	}
	for _, entry := range kept {
		a.date(entry, s)
	}
	if key := s.sourceKey(); key != "" && a.partOf != nil {
		list.children = a.onceAcrossParts(kept, key)
	}
}

// entries finds each item's claim, and its source if the schema asks for one.
func (a *anchorer) entries(list *node, s shape) (entries []*anchored) {
	key := s.sourceKey()
	for _, item := range list.children {
		claim := cmp.Or(groundedAs(asSentence, item, s), groundedAs(asRestated, item, s))
		if a.passage == nil && (claim != nil || key != "") {
			a.passage = newPassage(a.basis.Texts)
		}
		if key == "" || item.is(kindObject) {
			entries = append(entries, &anchored{item: item, claim: claim, sentence: -1})
		}
	}
	if key != "" && entries != nil {
		if a.citer == nil {
			a.citer = newCiter(a.passage, a.basis)
		}
		a.citer.citeAll(entries, key)
	}
	return entries
}

// isBased reports whether an item stays, and finds its sentence.
func (a *anchorer) isBased(entry *anchored, s shape) (keep bool) {
	if entry.claim == nil || a.trusts() {
		return s.sourceKey() == "" || !entry.item.isBlank()
	}
	verbatim := groundedAs(asSentence, entry.item, s) != nil
	entry.sentence, keep = a.passage.find(entry.claim.text)
	if entry.cited.sure {
		entry.sentence, keep = entry.cited.sentence, true
	} else if s.sourceKey() != "" && entry.sentence < 0 && (!keep || verbatim) && a.citer.mayParaphrase(entry.item, entry.claim.text, entry.cited) {
		// An item that stands by its number alone is held to that place.
		entry.sentence, entry.cited.sure, keep = entry.cited.sentence, entry.cited.numbered, true
	}
	switch {
	case entry.item.isBlank():
		return false
	case strings.ContainsFunc(entry.claim.text, unicode.IsLetter) && a.all.text.holds(entry.claim.text):
	case a.pictures != nil && !entry.claim.isBlank() && a.pictures.mayGive(entry.claim.text):
		// It may be a picture's, and must not become a sentence that is merely like it.
		if entry.sentence, entry.cited.sure = -1, false; !slices.ContainsFunc(a.notices, func(d *diag.Diagnostic) bool { return unchecked.Matches(d) }) {
			a.notices = append(a.notices, unchecked.New())
		}
	case !keep || entry.claim.isBlank() || verbatim && entry.sentence < 0:
		a.notices = append(a.notices, notInInput.New(textutil.Cut(entry.claim.text, 60)))
		return false
	case verbatim:
		a.notices = append(a.notices, quoted.New(textutil.Cut(entry.claim.text, 60)))
		entry.claim.text = a.passage.sentences[entry.sentence]
		if entry.cited.wholeLine {
			entry.claim.text = a.passage.lines[a.passage.lineOf[entry.sentence]].Text
		}
	}
	return true
}

// absorb keeps the fuller of two items with the same claim. Two that disagree, as on the owner, both stay.
func (a *anchorer) absorb(earlier []*anchored, entry *anchored) bool {
	const mostCompared = 100
	for _, other := range earlier[:min(len(earlier), mostCompared)] {
		switch {
		case entry.addsNothingTo(other):
		case other.addsNothingTo(entry):
			*other = *entry
		default:
			continue
		}
		a.notices = append(a.notices, repeated.New(textutil.Cut(entry.claim.text, 60)))
		return true
	}
	return false
}

func (e *anchored) addsNothingTo(other *anchored) bool {
	return !slices.ContainsFunc(e.item.children, func(member *node) bool {
		theirs := other.item.get(member.key)
		return member != e.claim && !member.isBlank() && (theirs == nil || fold(string(theirs.json())) != fold(string(member.json())))
	})
}
