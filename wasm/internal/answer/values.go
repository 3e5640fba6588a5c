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

// valueAfter gives the word before a bracket, if that may name a value, and the bracket's numbers as " 3,4".
func valueAfter(before, written string) (word, numbers string) {
	if found := wordBefore().FindStringSubmatch(strings.ToLower(before)); found != nil && !pointsAtSource().MatchString(found[1]) {
		word = found[1]
	}
	return word, " " + strings.Join(digits().FindAllString(written, -1), ",")
}

// valuesIn has the lists that a model was sent, the words before them, and each lone number with its word.
// A lone number between round brackets is a note's own citation.
func valuesIn(said string) map[string]bool {
	values := map[string]bool{}
	for _, at := range writtenValue().FindAllStringIndex(said, -1) {
		written := said[at[0]:at[1]]
		word, numbers := valueAfter(said[max(at[0]-markContext, 0):at[0]], written)
		isList, isSquare := strings.ContainsAny(written, ",，"), squareValue().MatchString(written)
		switch {
		case word != "" && isList:
			values[word] = true
		case word != "" && isSquare:
			values[word+numbers] = true
		}
		if isList && isSquare {
			values[numbers] = true
		}
	}
	return values
}

// isValue goes by how the question and the sources write that bracket or its word, and else by the list's own form.
func (r markReader) isValue(m mark, before, written string) bool {
	if !squareValue().MatchString(written) {
		return false
	}
	word, numbers := valueAfter(before, written)
	if len(m.numbers) == 1 {
		return r.values[word+numbers]
	}
	for i, number := range m.numbers {
		if slices.Contains(m.numbers[:i], number) {
			return true
		}
	}
	return r.values[word] || r.values[numbers] || strings.HasSuffix(before, "[") || namesValue().MatchString(before)
}
