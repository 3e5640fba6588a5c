package textutil

import (
	"strings"
	"unicode"
)

// Stem makes one of "fix", "fixes" and "fixing".
func Stem(word []rune) string {
	const shortest, longest = 3, 5
	if !unicode.IsLetter(word[len(word)-1]) {
		return string(word)
	}
	text := string(word)
	for _, ending := range []string{"ing", "ed", "s", "e"} {
		if rest, cut := strings.CutSuffix(text, ending); cut && len(rest) >= shortest {
			text = rest
		}
	}
	word = []rune(text)
	return string(word[:min(len(word), longest)])
}
