package answer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// mark is a citation as a model wrote it, by its bytes in a line.
type mark struct {
	start, end int
	numbers    []int
	// name is the Latin word that it directly follows, of which it may as well be an index.
	name string
}

// largestCited bounds the numbers of a list of citations, and markContext the bytes that are read on either side of one.
const largestCited, markContext = 99, 40

const (
	sourceWord = `(?:(?:信息|资料)?来源|资料|出处|参考|引用|片段|笔记|(?i:sources?|passages?|refs?\.?|notes?)) ?[:：#]? ?`
	oneNumber  = `\^?[0-9０-９]{1,3}`
	numberList = oneNumber + `(?: ?(?:[,，、;；和与及&~～–—-]|,? and) ?(?:` + sourceWord + `)?` + oneNumber + `)*`
	// numberWord names a source only between square brackets: （编号 12） is more often a ticket's.
	numberWord = `(?:(?:笔记)?编号|文档|(?i:doc(?:ument)?)|#) ?[:：]? ?`
	bracketed  = `(?:\[\[` + numberList + `\]\]|\\?[\[【［〔] ?(?:` + sourceWord + `|` + numberWord + `)?` + numberList + `(?:(?::\d+)?†[^\]】]{0,40})? ?\\?[\]】］〕])`
	bracketRun = bracketed + `(?: ?[,，、]? ?` + bracketed + `)*`
)

var (
	markPattern = textutil.Pattern(`<sup>` + bracketRun + `</sup>|[(（](?:参?见|see )?(?:` + sourceWord + `(?:` + numberList + `|` + bracketRun + `)|` + bracketRun + `)[)）]|` + bracketed)
	// markNumber matches a number or a range, and passes over the ":0†source" that some models add.
	markNumber   = textutil.Pattern(`(\d+)(?: ?[~–—-] ?\^?(\d+))?(?:(?::\d+)?†[^\]】]*)?`)
	endsInName   = textutil.Pattern(`\b[A-Za-z_]\w*$`)
	variable     = textutil.Pattern(`^(?:[A-Za-z]\d*|(?:\w*_|[a-z]+[A-Z][a-z])\w*[a-z\d]|arr|args|argv|nums|dp|buf|vec)$`)
	endsInUnit   = textutil.Pattern(`\d [a-z]$`)
	goesOnAsCode = textutil.Pattern(`^(?: ?[=+*/<>] ?\w| ?[=!]=|\.[a-z]|\()`)
	leadsToValue = textutil.Pattern(`(?:[是为]|[位介等]于|区间|范围|\b(?:is|are|was|were|be|range|interval))[ *]*$`)
	leadsToCited = textutil.Pattern(`(?:依据|` + sourceWord + `)(?:[是为]|is|are) ?$`)
	goesOn       = textutil.Pattern(`^[ *]*[\pL%]`)
	// definition is that of a footnote or a link, whose number is the answer's own.
	definition = textutil.Pattern(`(?m)^ *(?:(\[\^\d+\]):|(\[\d+\]): *<?https?:)`)
)

// marksIn finds all in a line that has a citation's form.
func marksIn(line markdown.ProseLine) (marks []mark) {
	for _, at := range markPattern().FindAllStringIndex(line.Words, -1) {
		found := mark{start: at[0], end: at[1], numbers: numbersIn(line.Words[at[0]:at[1]])}
		if written := line.Words[at[0]:at[1]]; strings.Trim(written, "[]0123456789,- ") == "" {
			found.name = endsInName().FindString(found.before(line))
		}
		marks = append(marks, found)
	}
	return marks
}

func (m mark) before(line markdown.ProseLine) string {
	return line.Words[max(m.start-markContext, 0):m.start]
}

// markReader tells citations from indexes, values and footnotes, by what the model had before it.
type markReader struct {
	// said is the question and the sources as they were sent. spelled has the words of the sources' texts.
	said, spelled string
	defined       []string
	values        map[string]bool
	isSent        func(number int) bool
}

func (c Citing) markReader(answer string) markReader {
	r := markReader{said: c.Question, isSent: c.isSent}
	for _, source := range c.Sources {
		r.said += "\n" + Unnumbered(source.Label+"\n\n"+source.Text)
		r.spelled += spelled(source.Text)
	}
	r.values = valuesIn(r.said)
	for _, found := range definition().FindAllStringSubmatch(answer, -1) {
		r.defined = append(r.defined, found[1]+found[2])
	}
	return r
}

func (r markReader) citations(line markdown.ProseLine) (marks []mark) {
	codeEnd := -1 // so that the [2] of m[1][2] goes with the [1]
	listEnd := -1 // and the [3, 4] of "shape [1, 2] and [3, 4]" with the [1, 2]
	for _, found := range marksIn(line) {
		isList := len(found.numbers) != 1
		switch {
		case found.start == codeEnd || r.isIndex(found, line):
			codeEnd = found.end
		case found.numbers == nil || r.isData(found, line) || isList && listEnd >= 0 && joinsValues().MatchString(line.Words[listEnd:found.start]):
			if listEnd = -1; isList {
				listEnd = found.end
			}
		default:
			marks, listEnd = append(marks, found), -1
		}
	}
	return marks
}

// isIndex takes a name such as user_id or Q3 for a plain word if the sources have it with no index.
func (r markReader) isIndex(m mark, line markdown.ProseLine) bool {
	switch {
	case m.name == "":
		return false
	case slices.Contains(m.numbers, 0), strings.Contains(r.said, m.name+line.Words[m.start:m.end]), goesOnAsCode().MatchString(line.Words[m.end:]):
		return true
	case len(m.name) == 1 && m.name >= "a":
		return !endsInUnit().MatchString(m.before(line))
	}
	return variable().MatchString(m.name) && (strings.Contains(r.said, m.name+"[") || !strings.Contains(r.spelled, spelled(m.name)))
}

func (r markReader) isData(m mark, line markdown.ProseLine) bool {
	written, before := line.Words[m.start:m.end], m.before(line)
	isBare, isList := !strings.ContainsFunc(written, unicode.IsLetter), len(m.numbers) > 1
	isSent := !slices.ContainsFunc(m.numbers, func(number int) bool { return !r.isSent(number) })
	switch {
	case slices.Contains(r.defined, written), strings.HasSuffix(strings.TrimSpace(before), "="):
		return true
	case strings.Contains(r.said, written) && (isList || !isBare || m.numbers[0] == 0 || m.numbers[0] > largestCited):
		return true
	case r.isValue(m, before, written):
		return true
	case !isBare:
		return false
	}
	// A value follows a word such as "is", or stands within its clause, where a citation ends one.
	isLed := leadsToValue().MatchString(before) && !leadsToCited().MatchString(before)
	after, value := line.Words[m.end:min(m.end+markContext, len(line.Words))], strings.Fields(spelled(written))
	switch {
	case !isLed && !goesOn().MatchString(after):
		return false
	case isList:
		return isLed || !isSent && !slices.ContainsFunc(value, func(one string) bool { return !r.has(one) })
	}
	previous := strings.Fields("^" + spelled(before))
	left, right := previous[len(previous)-1], strings.Fields(spelled(after) + "^")[0]
	if isSent {
		return r.has(left, value[0], right)
	}
	return r.has(left, value[0]) || r.has(value[0], right) || isLed && r.has(value[0])
}

// has is true if a source has these words in a row.
func (r markReader) has(words ...string) bool {
	return strings.Contains(r.spelled, " "+strings.Join(words, " ")+" ")
}

// numbersIn is nil for a list that is rather data, as [0, 1], [1-500] and [07] are.
func numbersIn(written string) (numbers []int) {
	for _, found := range markNumber().FindAllStringSubmatch(strings.Map(textutil.Narrow, written), -1) {
		first, _ := strconv.Atoi(found[1])
		last, _ := strconv.Atoi(found[2])
		for number := first; number <= max(first, min(last, largestCited+1)); number++ {
			numbers = append(numbers, number)
		}
		if found[2] != "" && last < first || len(found[1]) > 1 && found[1][0] == '0' {
			return nil
		}
	}
	if len(numbers) > 1 && (slices.Min(numbers) == 0 || slices.Max(numbers) > largestCited) {
		return nil
	}
	return numbers
}

// Unnumbered puts a text's own lone citations between round brackets, so that a model does not copy them for ours.
func Unnumbered(text string) string {
	round := strings.NewReplacer(`\`, "", "^", "", "[[", "(", "]]", ")", "[", "(", "]", ")", "【", "(", "】", ")", "［", "(", "］", ")", "〔", "(", "〕", ")")
	return markdown.EditProse(text, func(line markdown.ProseLine) string {
		var splices []splice
		for _, found := range (markReader{isSent: func(int) bool { return true }}).citations(line) {
			mayBeIndex := found.name != "" && goesOn().MatchString(line.Words[found.end:])
			if number := found.numbers[0]; len(found.numbers) == 1 && !mayBeIndex && number > 0 && number <= largestCited {
				splices = append(splices, splice{found.start, found.end, round.Replace(line.Text[found.start:found.end])})
			}
		}
		return spliced(line.Text, splices)
	})
}
