package output

import (
	"encoding/json"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// The values of `grounded`, besides true, which tie a list's item to a sentence of the input.
const asRestated, asSentence, asDeadline = "restated", "sentence", "deadline"

var (
	notInInput = diag.Define(diag.Warning, "output.not-in-input", "“{value}” is not based on the input, and was left out", "“{value}”在输入中没有依据，已略去")
	repeated   = diag.Define(diag.Info, "output.repeated", "“{value}” was listed twice, and is kept once", "“{value}”重复出现，只保留一次")
	redated    = diag.Define(diag.Info, "output.redated", "the deadline of “{value}” was taken from its sentence: {phrase}", "“{value}”的期限取自原句：{phrase}")
	moreFixed  = diag.Define(diag.Warning, "output.more-corrected", "{count} more items were left out or corrected", "另有 {count} 项被略去或更正")
)

// Anchor finds the sentence of the input that each item of a list comes from. It drops an item that has no basis
// there or repeats another, corrects what the sentence settles, and reports all of that.
func (s *Spec) Anchor(data json.RawMessage, sources ...string) (json.RawMessage, diag.List) {
	value, a := decode(data), anchorer{sources: sources}
	a.walk(value, s.top().possible())
	if extra := len(a.notices) - mostProblems; extra > 0 {
		a.notices = append(a.notices[:mostProblems], moreFixed.New(extra))
	}
	return value.json(), a.notices
}

type anchorer struct {
	sources []string
	passage *passage
	notices diag.List
}

// anchored is an item, the value in it that restates the input, and that value's sentence or -1.
type anchored struct {
	item, claim *node
	sentence    int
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
	var kept []*anchored
	sameClaim, users := map[string][]*anchored{}, map[int]int{}
	for _, item := range list.children {
		entry, ok := a.locate(item, s)
		if !ok {
			continue
		}
		if entry.claim != nil {
			key := strings.TrimRight(fold(entry.claim.text), ".。")
			if a.absorb(sameClaim[key], entry, s) {
				continue
			}
			sameClaim[key] = append(sameClaim[key], entry)
		}
		kept = append(kept, entry)
		users[entry.sentence]++
	}
	list.children = nil
	for _, entry := range kept {
		list.children = append(list.children, entry.item)
		// A date in a sentence with two items may be either's.
		if deadline := groundedAs(asDeadline, entry.item, s); deadline != nil && entry.sentence >= 0 && users[entry.sentence] == 1 {
			a.date(entry, deadline)
			a.separate(entry, deadline, s)
		}
	}
}

func (a *anchorer) locate(item *node, s shape) (_ *anchored, keep bool) {
	entry := &anchored{item: item, claim: groundedAs(asSentence, item, s), sentence: -1}
	verbatim := entry.claim != nil
	if !verbatim {
		entry.claim = groundedAs(asRestated, item, s)
	}
	if entry.claim == nil {
		return entry, true
	}
	if a.passage == nil {
		a.passage = newPassage(a.sources)
	}
	entry.sentence, keep = a.passage.find(entry.claim.text)
	switch {
	case item.isBlank():
		return nil, false
	case !keep || entry.claim.isBlank() || verbatim && entry.sentence < 0:
		a.notices = append(a.notices, notInInput.New(textutil.Cut(entry.claim.text, 60)))
		return nil, false
	case verbatim:
		entry.claim.text = a.passage.sentences[entry.sentence]
	}
	return entry, true
}

// absorb keeps the fuller of two items with the same claim. Two that disagree, as on the owner, both stay,
// unless the claim is the sentence itself.
func (a *anchorer) absorb(earlier []*anchored, entry *anchored, s shape) bool {
	const mostCompared = 100
	for _, other := range earlier[:min(len(earlier), mostCompared)] {
		switch {
		case groundedAs(asSentence, entry.item, s) != nil, entry.addsNothingTo(other):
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

// date prefers a sentence's only deadline to none, to one from elsewhere, and to a piece of it such as the 周二 of 下周二.
func (a *anchorer) date(entry *anchored, deadline *node) {
	sentence := a.passage.sentences[entry.sentence]
	phrases := dates.Deadlines(sentence)
	if len(phrases) != 1 {
		return
	}
	given, found := fold(deadline.text), fold(phrases[0])
	switch {
	case given == found:
		return
	case given != "" && (strings.Contains(found, given) || strings.Contains(given, found)):
	case given != "" && strings.Contains(fold(sentence), given):
		return
	default:
		a.notices = append(a.notices, redated.New(textutil.Cut(entry.claim.text, 60), phrases[0]))
	}
	deadline.text = phrases[0]
}

// separate ends a copied value where the deadline begins. Chinese has no spaces, so 孙浩明天 can be misread as the name 孙浩明.
func (a *anchorer) separate(entry *anchored, deadline *node, s shape) {
	sentence := a.passage.sentences[entry.sentence]
	begins := strings.Index(sentence, deadline.text)
	for _, member := range entry.item.children {
		at := strings.Index(sentence, member.text)
		ends := at + len(member.text)
		if member != deadline && s.member(member.key).isGrounded() && 0 <= at && at < begins && begins < ends && ends < begins+len(deadline.text) {
			member.text = sentence[at:begins]
		}
	}
}
