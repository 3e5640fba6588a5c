package retrieve

import (
	_ "embed" // for the lists
	"slices"
	"strings"
)

// Each line is a family of everyday words, model-written. People seldom ask in the words that they wrote in.
var (
	//go:embed synonyms/english.txt
	englishSynonyms string
	//go:embed synonyms/chinese.txt
	chineseSynonyms string
)

// relatives has the rest of the families with a word that is meant. Each such word holds the clue.
func relatives(families, clue string, isMeant func(word string) bool) (others []string) {
	for family := range strings.Lines(families) {
		if !strings.Contains(family, clue) {
			continue
		}
		if words := strings.Fields(family); slices.ContainsFunc(words, isMeant) {
			others = append(others, slices.DeleteFunc(words, isMeant)...)
		}
	}
	return others
}

func synonymsOf(word stem) []string { return relatives(englishSynonyms, word.start, word.matches) }

// chineseSynonymsOf is for the word that two or three characters start with.
func chineseSynonymsOf(run []rune) []string {
	return relatives(chineseSynonyms, string(run[:2]), func(word string) bool { return strings.HasPrefix(string(run), word) })
}
