package answer

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

var unchecked = diag.Define(diag.Warning, "output.unchecked",
	"What the model read in pictures could not be checked against any text.", "模型从图片中读出的内容无法与原文核对。").
	WithFix("Compare the names and dates with the picture.", "请对照图片检查人名和日期。")

// pictures tells what a model may have read in one from what it took from the text or from an example, which is checked as ever.
type pictures struct {
	text     *passage
	examples map[string]bool
}

// picturesOf is nil if the model saw none.
func picturesOf(basis Basis) *pictures {
	if !basis.Pictured {
		return nil
	}
	p := &pictures{newPassage(basis.Texts), map[string]bool{}}
	for _, example := range basis.Examples {
		decode(json.RawMessage(example)).contains(func(part *node) bool {
			if part.is(kindString) && !part.isBlank() {
				p.examples[exampleKey(part.text)] = true
			}
			return false
		})
	}
	return p
}

func exampleKey(text string) string { return strings.TrimRight(fold(text), ".。") }

// isExample is true of an example's value, and of a list of names that has one.
func (p *pictures) isExample(value string) bool {
	return slices.ContainsFunc(append(listMark().Split(value, -1), value), func(name string) bool { return p.examples[exampleKey(name)] })
}

// mayGive is false of a claim that is an example's, or most of whose words are in one sentence of the text.
func (p *pictures) mayGive(claim string) bool {
	words := terms(claim)
	return !p.examples[exampleKey(claim)] && (words == nil || p.text.holding(p.text.known(words), len(words)/2+1) == nil)
}

// claimOf is what an item says: the value that restates the input, or else its first string if that is not grounded itself.
func claimOf(item *node, s shape) string {
	if claim := cmp.Or(groundedAs(asSentence, item, s), groundedAs(asRestated, item, s)); claim != nil {
		return claim.text
	}
	if at := slices.IndexFunc(item.children, func(member *node) bool { return member.is(kindString) }); at >= 0 && !isHeld(item.children[at], s) {
		return item.children[at].text
	}
	return ""
}

// Notices joins those of Ground and Anchor, which may both say that pictures could not be checked.
func Notices(grounded, anchored diag.List) diag.List {
	if unchecked.Matches(grounded) {
		anchored = slices.DeleteFunc(anchored, func(d *diag.Diagnostic) bool { return unchecked.Matches(d) })
	}
	return append(grounded, anchored...)
}

// Renumbered is the spec for a text that has grown since For, with numbers in a form that the text does not use itself.
func (s *Spec) Renumbered(text string) *Spec {
	if !s.Cites() {
		return s
	}
	fitted := *s
	fitted.numbering = numberingFor(text)
	return &fitted
}
