package answer

import (
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// mark is a citation as a model wrote it, by its bytes in a line.
type mark struct {
	start, end int
	numbers    []int
	// attached is true after a Latin word, where it may as well be an index.
	attached bool
}

const (
	sourceWord = `(?:(?:信息|资料)?来源|资料|出处|参考|引用|片段|笔记|(?i:sources?|passages?|refs?\.?|notes?)) ?[:：#]? ?`
	oneNumber  = `\^?[0-9０-９]{1,3}`
	numberList = oneNumber + `(?: ?(?:[,，、;；和与及&~～–—-]|,? and) ?(?:` + sourceWord + `)?` + oneNumber + `)*`
	bracketed  = `(?:\[\[` + numberList + `\]\]|\\?[\[【［〔] ?(?:` + sourceWord + `)?` + numberList + `(?:(?::\d+)?†[^\]】]{0,40})? ?\\?[\]】］〕])`
	bracketRun = bracketed + `(?: ?[,，、]? ?` + bracketed + `)*`
)

var (
	markPattern = textutil.Pattern(`<sup>` + bracketRun + `</sup>|[(（](?:参?见|see )?(?:` + sourceWord + `(?:` + numberList + `|` + bracketRun + `)|` + bracketRun + `)[)）]|` + bracketed)
	// markNumber matches a number or a range, and passes over the ":0†source" that some models add.
	markNumber   = textutil.Pattern(`(\d+)(?: ?[~–—-] ?\^?(\d+))?(?:(?::\d+)?†[^\]】]*)?`)
	endsInName   = textutil.Pattern(`\w+$`)
	variable     = textutil.Pattern(`^(?:[A-Za-z]\d*|\w*(?:_|[a-z][A-Z][a-z])\w*[a-z\d]|arr|args|argv|array|list|nums|dp|buf|vec)$`)
	goesOnAsCode = textutil.Pattern(`^(?: ?[=+*/<>] ?\w| ?[=!]=|\.[a-z]|\(|: https?:|: \x00)`)
)

// marksIn finds a line's citations. quoted tells whether the sources or the user wrote a piece of it themselves.
func marksIn(line markdown.ProseLine, quoted func(string) bool) (marks []mark) {
	const longestName = 40
	for _, at := range markPattern().FindAllStringIndex(line.Words, -1) {
		written, before := line.Words[at[0]:at[1]], line.Words[max(at[0]-longestName, 0):at[0]]
		found := mark{start: at[0], end: at[1], numbers: numbersIn(written)}
		follows := len(marks) > 0 && marks[len(marks)-1].end == at[0]
		isPlain := written[0] == '[' && strings.Trim(written, "[]0123456789,- ") == ""
		name := endsInName().FindString(before)
		found.attached = isPlain && name != "" && (name[0] < '0' || name[0] > '9')
		switch {
		case found.numbers == nil:
		case !isPlain:
			marks = append(marks, found)
		case strings.HasSuffix(before, "]") && !follows, strings.HasSuffix(strings.TrimSpace(before), "="), goesOnAsCode().MatchString(line.Words[at[1]:]):
		case found.attached && (variable().MatchString(name) || found.numbers[0] == 0 || quoted(name+written)):
		case len(found.numbers) > 1 && quoted(written):
		default:
			marks = append(marks, found)
		}
	}
	return marks
}

// numbersIn is nil for a list that is rather data, as [0, 1] and [1-500] are.
func numbersIn(written string) (numbers []int) {
	const largestInList = 99
	for _, found := range markNumber().FindAllStringSubmatch(strings.Map(textutil.Narrow, written), -1) {
		first, _ := strconv.Atoi(found[1])
		last, _ := strconv.Atoi(found[2])
		for number := first; number <= max(first, min(last, largestInList+1)); number++ {
			numbers = append(numbers, number)
		}
		if found[2] != "" && last < first {
			return nil
		}
	}
	if len(numbers) > 1 && (slices.Min(numbers) == 0 || slices.Max(numbers) > largestInList) {
		return nil
	}
	return numbers
}

// Unnumbered takes a text's own lone citations out of square brackets, so that a model does not copy them for ours.
func Unnumbered(text string) string {
	return markdown.EditProse(text, func(line markdown.ProseLine) string {
		var out strings.Builder
		done := 0
		for _, found := range marksIn(line, func(string) bool { return false }) {
			if len(found.numbers) == 1 && !found.attached {
				out.WriteString(line.Text[done:found.start] + "(" + strconv.Itoa(found.numbers[0]) + ")")
				done = found.end
			}
		}
		return out.String() + line.Text[done:]
	})
}
