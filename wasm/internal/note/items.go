package note

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// Item is an outermost list item, a table's row or a paragraph of a result.
type Item struct {
	// Pieces are its text, cut at each cell, paragraph and change of style. References are left out.
	Pieces []string
	// Blocks are its innermost ones, and Sources those that it refers to.
	Blocks, Sources []string
	// Digest stands for its words as they were written, and Edited says that it has others now.
	Digest string
	Edited bool
}

// Items lists what a skill has written on the page, edited or not, except in the blocks that skip is true of.
func (p *Page) Items(skill string, skip func(id string) bool) []Item {
	return itemsIn(p.root, func(leaf *element) bool { return skillOf(leaf) == skill && !skip(idOf(leaf)) })
}

// ItemsOf lists the items of Markdown that has passed the filter.
func ItemsOf(filtered string) []Item {
	dom, _ := New(filtered)
	root, _ := parse(dom) // It was just rendered.
	return itemsIn(root, func(*element) bool { return true })
}

func itemsIn(root *element, wanted func(leaf *element) bool) (items []Item) {
	var lastItem *element
	for _, leaf := range allBlocks(blocksIn(root)...) {
		if len(blocksIn(leaf)) > 0 || !wanted(leaf) {
			continue
		}
		// A result may have been put inside an item of the user's.
		var listItem *element
		for outer := range leaf.Ancestors() {
			if typeOf(outer) == itemBlock && wanted(blocksIn(outer)[0]) {
				listItem = outer
			}
		}
		lines, marks := linesOf(leaf), strings.Fields(get(leaf, markdown.OutputAttribute))
		for i, line := range lines {
			if listItem == nil || listItem != lastItem {
				items = append(items, Item{})
			}
			lastItem = listItem
			item := &items[len(items)-1]
			item.Pieces, item.Blocks = append(item.Pieces, piecesOf(line)...), append(item.Blocks, idOf(leaf))
			item.Sources = append(item.Sources, referencesIn(line)...)
			words := digest(line)
			if len(marks) == len(lines)+1 && marks[i+1] != words {
				words, item.Edited = marks[i+1], true
			}
			item.Digest += words
		}
	}
	return items
}

func piecesOf(line *element) (pieces []string) {
	for _, chars := range charsIn(line) {
		for _, span := range spansOf(slices.DeleteFunc(chars, char.isReference), false) {
			pieces = append(pieces, textutil.OneLine(span.Text))
		}
	}
	return pieces
}
