// Package prose reads what plain English and Chinese words are meant to do, with no model: a follow-up, an answer
// that asks the user, a skill's instructions, a test's input. Each rule errs on the side that writes nothing.
package prose

import (
	"iter"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// fold gives the form that the patterns read: lower case, ASCII signs, and no emphasis.
func fold(text string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		switch r {
		case '*':
			return -1
		case '’':
			return '\''
		}
		return textutil.Narrow(r)
	}, text))
}

// lines yields each line outside code fences, with its offset.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset, fenced := 0, false
		for line := range strings.Lines(text) {
			if bare := strings.TrimLeft(line, " \t>"); strings.HasPrefix(bare, "```") || strings.HasPrefix(bare, "~~~") {
				fenced = !fenced
			} else if !fenced && !yield(offset, strings.TrimRight(line, "\r\n")) {
				return
			}
			offset += len(line)
		}
	}
}

// lookBack bounds what is read before a word, so that a long line costs linear time.
const lookBack = 160

var (
	sentenceStart = textutil.Pattern(`(?s)^.*(?:[.!?;] |[。!?;])`)
	negation      = textutil.Pattern(`(?:\b(?:not|never|don't|avoid|without|no need|instead of)\b|不[要得用必再需应能可准许]|无[需须]|禁止|[切请]勿|避免|[不别]$)(?:[^,:—]|[\w\x60], )*$`)
	condition     = textutil.Pattern(`\b(?:if|when|whenever|unless|in case|as needed|optional|optionally|otherwise)\b|如果|假如|若|如[需有无遇]|必要时|可选|否则|时,|的话|则`)
)

// leadIn is the folded part of a sentence that comes before a place in a line.
func leadIn(line string, at int) string {
	return sentenceStart().ReplaceAllString(fold(line[max(0, at-lookBack):at]), "")
}

// size counts words, and a pair of Chinese characters as one.
func size(text string) int {
	latin := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r >= 0x2e80 })
	return len(latin) + textutil.CountHan(text)/2
}
