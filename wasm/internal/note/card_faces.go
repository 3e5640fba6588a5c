package note

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// Card is a list item as a review shows it: its first block, and then the rest. References are left out.
type Card struct{ Question, Answer string }

// CardsOf reads the cards that filtered Markdown would make.
func CardsOf(filtered string) (cards []Card) {
	dom, _ := New(filtered)
	dom, ids := Cards(dom)
	root, _ := parse(dom) // It was just rendered.
	for _, item := range allBlocks(blocksIn(root)...) {
		if slices.Contains(ids, idOf(item)) {
			question, answer, _ := strings.Cut(strings.Join(textLines(item), "\n"), "\n")
			cards = append(cards, Card{question, answer})
		}
	}
	return cards
}

func textLines(item *element) (lines []string) {
	for _, leaf := range allBlocks(item) {
		if len(blocksIn(leaf)) > 0 {
			continue
		}
		var line strings.Builder
		for _, c := range slices.DeleteFunc(slices.Concat(charsIn(leaf)...), char.isReference) {
			line.WriteString(c.text)
		}
		lines = append(lines, textutil.OneLine(line.String()))
	}
	return lines
}
