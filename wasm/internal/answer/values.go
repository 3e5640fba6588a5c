package answer

// Numbers between brackets that are a value, as in "shape [3, 4]", and no citation.

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

const valueList = ` ?-?\d[\d.]{0,20}(?: ?[,，] ?-?\d[\d.]{0,20})* ?`

var (
	writtenValue = textutil.Pattern(`[\[［(（]` + valueList + `\\?[\]］)）]`)
	squareValue  = textutil.Pattern(`^\\?[\[［]` + valueList + `\\?[\]］]$`)
	wordBefore   = textutil.Pattern("([A-Za-z_]\\w*|\\p{Han}{2})[ *`\\\\:：=]*$")
	joinsValues  = textutil.Pattern(`^ ?(?:[,，、和与或]|,? (?:and|or)) ?$`)
	// pointsAtSource are the words after which a user or a note cites too.
	pointsAtSource = textutil.Pattern(`(?:` + sourceWord + `|[据见照]|文献|\b(?:see|in|to|per|from|by|and))$`)
	// namesValue has no word that often ends a sentence before its citation, as "list" and "size" do.
	namesValue = textutil.Pattern(`(?i)(?:\b(?:shape|array|vector|tensor|matrix|tuple|indices|coordinates)|数组|向量|张量|矩阵|元组|形状|坐标|下标)[:：]?[ *]+$`)
)

// namedValue is some numbers after a word. With no word they stand anywhere, and with no numbers the word has some list after it.
type namedValue struct{ word, numbers string }

func valueAfter(before, written string) namedValue {
	v := namedValue{numbers: strings.Join(digits().FindAllString(written, -1), ",")}
	if found := wordBefore().FindStringSubmatch(before); found != nil && !pointsAtSource().MatchString(strings.ToLower(found[1])) {
		v.word = strings.ToLower(found[1])
	}
	return v
}

// valuesIn reads what a model was sent. A lone number between round brackets is a note's own citation.
func valuesIn(said string) map[namedValue]bool {
	values := map[namedValue]bool{}
	for _, at := range writtenValue().FindAllStringIndex(said, -1) {
		written := said[at[0]:at[1]]
		v := valueAfter(said[max(at[0]-markContext, 0):at[0]], written)
		isList, isSquare := strings.ContainsAny(written, ",，"), squareValue().MatchString(written)
		switch {
		case v.word != "" && isList:
			values[namedValue{word: v.word}] = true
		case v.word != "" && isSquare:
			values[v] = true
		}
		if isList && isSquare {
			values[namedValue{numbers: v.numbers}] = true
		}
	}
	return values
}

// isValue goes by how the question and the sources write that bracket or its word, and else by the list's own form.
func (r markReader) isValue(m mark, before, written string) bool {
	if !squareValue().MatchString(written) {
		return false
	}
	v := valueAfter(before, written)
	if len(m.numbers) == 1 {
		return r.values[v]
	}
	hasRepeat := len(slices.Compact(slices.Sorted(slices.Values(m.numbers)))) < len(m.numbers)
	return r.values[namedValue{word: v.word}] || r.values[namedValue{numbers: v.numbers}] ||
		hasRepeat || strings.HasSuffix(before, "[") || namesValue().MatchString(before)
}
