package answer

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
)

var completed = diag.Define(diag.Info, "output.completed", "“{value}” is a piece of “{phrase}”, which is used whole", "“{value}”只是“{phrase}”的一部分，已按完整说法处理")

// complete mends a deadline that the model cut, such as the 周二 of 下周二. It adds nothing that belongs to another
// value of the item, and leaves a deadline alone if the note has it whole anywhere.
func (a *anchorer) complete(entry *anchored, deadline *node) {
	var others []string
	for _, member := range entry.item.children {
		if member != deadline && member.is(kindString) && !member.isBlank() && !strings.Contains(member.text, deadline.text) {
			others = append(others, member.text)
		}
	}
	wholes := a.wholes(a.passage.sentences[entry.sentence], deadline.text, others)
	if len(wholes) != 1 || wholes[0] == deadline.text {
		return
	}
	if !slices.ContainsFunc(a.sentencesWith(deadline.text), func(sentence int) bool { return sentence != entry.sentence }) {
		a.notices = append(a.notices, completed.New(deadline.text, wholes[0]))
		deadline.text = wholes[0]
	}
}

// wholes lists what each occurrence of a phrase in a sentence is a piece of, without repeats.
func (a *anchorer) wholes(sentence, phrase string, others []string) (found []string) {
	const mostOccurrences, reach = 20, 400
	for at, n := 0, 0; n < mostOccurrences; n++ {
		skipped := strings.Index(sentence[at:], phrase)
		if skipped < 0 {
			break
		}
		start := at + skipped
		at = start + len(phrase)
		before, after := sentence[max(start-reach, 0):start], sentence[at:min(at+reach, len(sentence))]
		for _, other := range others {
			if i := strings.LastIndex(before, other); i >= 0 {
				before = before[i+len(other):]
			}
			after, _, _ = strings.Cut(after, other)
		}
		if whole := dates.Uncut(before, phrase, after, a.basis.Day[0]); !slices.Contains(found, whole) {
			found = append(found, whole)
		}
	}
	return found
}

// sentencesWith returns up to two sentences in which a phrase stands whole.
func (a *anchorer) sentencesWith(phrase string) []int {
	found, known := a.standsIn[phrase]
	for i := 0; !known && i < len(a.passage.sentences) && len(found) < 2; i++ {
		if slices.Contains(a.wholes(a.passage.sentences[i], phrase, nil), phrase) {
			found = append(found, i)
		}
	}
	a.standsIn[phrase] = found
	return found
}
