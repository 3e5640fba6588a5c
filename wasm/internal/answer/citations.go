package answer

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// Evidence is a numbered passage that a model was given.
type Evidence struct {
	Number int
	// Label is its title and date.
	Label, Text string
	// Own is true of a skill's earlier output.
	Own bool
}

// Citing checks the citations of an answer against what was sent.
type Citing struct {
	Sources []Evidence
	// Question is the user's words. Stays is a text whose own citations the answer repeats, as a rewrite does.
	Question, Stays string
	// Write gives a citation's form in the answer.
	Write func(number int) string
}

// Citations is what became of an answer.
type Citations struct {
	Text string
	// Cited are the sources that it now cites, Added those that a sentence got by its wording, and Unsent the numbers removed.
	Cited, Added, Unsent []int
	// Uncited counts the sentences that state something and have no citation.
	Uncited int
	// Figures are those that neither a source nor the question has.
	Figures []string
}

// Check writes each citation in one form, removes those of no source, and adds one to a sentence that is copied from a source.
func (c Citing) Check(text string) Citations {
	k := citeChecker{Citing: c, support: newSupport(c.Sources), reader: c.markReader(text), figures: map[string]bool{}}
	for _, one := range figure().FindAllString(k.reader.said, -1) {
		k.figures[bareFigure(one)] = true
	}
	k.Text = markdown.EditProse(text, k.line)
	k.Uncited += k.pending
	for _, numbers := range []*[]int{&k.Cited, &k.Added, &k.Unsent} {
		slices.Sort(*numbers)
		*numbers = slices.Compact(*numbers)
	}
	return k.Citations
}

func (c Citing) isSent(number int) bool {
	return slices.ContainsFunc(c.Sources, func(e Evidence) bool { return e.Number == number })
}

type citeChecker struct {
	Citing
	Citations
	support support
	reader  markReader
	// figures are those that were said, or are reported already.
	figures map[string]bool
	// pending counts the uncited sentences that a later citation in their paragraph, or a line of citations, may still cover.
	pending int
	// led is true in the lines after one such as "According to [1]:".
	led bool
}

type splice struct {
	start, end int
	text       string
}

var (
	onlyLabel  = textutil.Pattern(`^[\s\x00\pP\pS]*(?:` + sourceWord + `|参考资料|References)?[\s\x00\pP\pS]*$`)
	separator  = textutil.Pattern(`^ ?(?:[,、和与及]|,? and)? ?$`)
	listMarker = textutil.Pattern(`^[\s>]*(?:(?:[-*+]|\d+[.)]) +(?:\[[ xX]\] +)?|\|)`)
)

func (k *citeChecker) line(line markdown.ProseLine) string {
	marker := listMarker().FindString(line.Words)
	marks, splices := k.rewriteMarks(line, marker)
	words := []byte(line.Words)
	for _, found := range marks {
		copy(words[found.start:found.end], strings.Repeat(" ", found.end-found.start))
	}
	cites := slices.ContainsFunc(marks, func(m mark) bool { return len(m.numbers) > 0 })
	leads := strings.ContainsRune(":：", textutil.LastRune(strings.TrimRight(string(words), " *")))
	if !cites || !onlyLabel().Match(words) {
		k.Uncited += k.pending
	}
	k.pending, k.led = 0, leads && cites || k.led && marker != ""
	k.checkFigures(string(words[len(marker):]))
	if !line.Heads && !leads {
		splices = append(splices, k.sentences(line.Text, string(words), len(marker), marks)...)
	}
	return spliced(line.Text, splices)
}

func spliced(text string, splices []splice) string {
	sort.SliceStable(splices, func(a, b int) bool { return splices[a].start < splices[b].start })
	var out strings.Builder
	done := 0
	for _, s := range splices {
		out.WriteString(text[done:max(s.start, done)] + s.text)
		done = max(s.end, done)
	}
	return out.String() + text[done:]
}

// rewriteMarks leaves in each mark only the numbers that were sent.
func (k *citeChecker) rewriteMarks(line markdown.ProseLine, marker string) (marks []mark, splices []splice) {
	var beside []int // the numbers that stay of the marks in this row
	for _, found := range k.reader.citations(line) {
		if strings.Contains(k.Stays, line.Text[found.start:found.end]) {
			continue
		}
		written, numbers := splice{start: found.start, end: found.end}, found.numbers
		inRow := len(marks) > 0 && separator().MatchString(line.Words[marks[len(marks)-1].end:found.start])
		if !inRow {
			beside = nil
		}
		isFirst := beside == nil
		found.numbers = nil
		for _, number := range numbers {
			switch {
			case !k.isSent(number):
				k.Unsent = append(k.Unsent, number)
			case !slices.Contains(beside, number):
				found.numbers, beside, written.text = append(found.numbers, number), append(beside, number), written.text+k.Write(number)
			}
		}
		// A citation that goes takes along the comma or the space that set it off.
		before, after := strings.TrimRight(line.Text[:found.start], " "), line.Text[found.end:]
		switch next := textutil.FirstRune(after); {
		case inRow && (isFirst || written.text == ""):
			written.start = marks[len(marks)-1].end
		case written.text != "":
		case len(before) <= len(marker) && !strings.HasSuffix(marker, "|"):
			written.end = len(line.Text) - len(strings.TrimLeft(after, " :："))
		case !unicode.IsLetter(next) && next != '[':
			written.start = len(before)
		}
		k.Cited, marks, splices = append(k.Cited, found.numbers...), append(marks, found), append(splices, written)
	}
	return marks, splices
}

// sentences goes through a line whose marks are blanked. A mark after a full stop belongs to the sentence before it.
func (k *citeChecker) sentences(text, words string, start int, marks []mark) (added []splice) {
	for start < len(words) {
		end := start + sentenceEnd(words[start:])
		if strings.HasSuffix(words, "|") {
			end = len(words)
		}
		sentence := words[start:end]
		end = len(words) - len(strings.TrimLeft(words[end:], " ”\"*"))
		var cited []int
		for ; len(marks) > 0 && marks[0].start < end; marks = marks[1:] {
			cited = append(cited, marks[0].numbers...)
		}
		number := 0
		if cited == nil && isClaim(sentence) {
			number = k.support.of(withCode(sentence, text[start:]))
		}
		switch {
		case number > 0:
			at := start + len(strings.TrimRight(sentence, " |。.!！;；"))
			added = append(added, splice{at, at, k.Write(number)})
			k.Cited, k.Added = append(k.Cited, number), append(k.Added, number)
		case cited != nil:
			k.pending = 0
		case !k.led && isClaim(sentence):
			k.pending++
		}
		start = end
	}
	return added
}

// withCode puts back what is masked in some words, from the text that starts with them.
func withCode(words, text string) string {
	whole := []byte(words)
	for i := range whole {
		if whole[i] == markdown.Masked[0] {
			whole[i] = text[i]
		}
	}
	return string(whole)
}

// checkFigures passes over single digits, which notes often spell out and answers often count.
func (k *citeChecker) checkFigures(words string) {
	const mostReported = 8
	for _, one := range figure().FindAllString(words, -1) {
		if bare := bareFigure(one); len(bare) > 1 && !k.figures[bare] && len(k.Figures) < mostReported {
			k.figures[bare], k.Figures = true, append(k.Figures, one)
		}
	}
}

func bareFigure(written string) string {
	return strings.TrimLeft(strings.ReplaceAll(written, ",", ""), "0")
}

func isClaim(sentence string) bool {
	const fewestTerms = 3
	return len(terms(sentence)) >= fewestTerms && !strings.ContainsRune("?？", textutil.LastRune(strings.TrimSpace(sentence)))
}
