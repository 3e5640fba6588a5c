package model

import (
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/textutil"
)

// alike reports whether one text is the other with a few corrections: all words but one, or seven in ten, are shared.
func alike(a, b string) bool {
	if len(a) > 2*len(b)+8 || len(b) > 2*len(a)+8 {
		return false
	}
	mine, theirs := wordsOf(a), wordsOf(b)
	unmatched, shared := map[string]int{}, 0
	for _, word := range mine {
		unmatched[word]++
	}
	for _, word := range theirs {
		if unmatched[word]--; unmatched[word] >= 0 {
			shared++
		}
	}
	most := max(len(mine), len(theirs))
	return shared > 0 && (shared >= most-1 || 10*shared >= 7*most)
}

var wordPattern = textutil.Pattern(`\p{Han}|[^\P{L}\p{Han}]+|\d+`)

func wordsOf(text string) []string { return wordPattern().FindAllString(strings.ToLower(text), -1) }

// asLong reports whether one text could be a translation or a rewrite of the other, going by their lengths.
func asLong(a, b string) bool {
	m, n := EstimateTokens(strings.TrimSpace(a)), EstimateTokens(strings.TrimSpace(b))
	return m <= 3*n && n <= 3*m
}

// mostlyWide reports whether a text is written in Chinese or a script like it.
func mostlyWide(text string) bool {
	const lettersPerCharacter = 3
	balance := 0
	for _, r := range text {
		if r >= firstWideRune {
			balance += lettersPerCharacter
		} else if unicode.IsLetter(r) {
			balance--
		}
	}
	return balance > 0
}
