package note

import "slices"

// quickDeck is the deck that SiYuan's own "Quick make card" uses.
const quickDeck = "20230218211946-2kw8jgx"

// Cards shows the outermost list items of new blocks as flashcards, and lists them. Only WithCards queues them.
func Cards(dom string) (carded string, ids []string) {
	root, _ := parse(dom) // New has just rendered it.
	isItem := func(n *element) bool { return typeOf(n) == itemBlock }
	for _, block := range allBlocks(blocksIn(root)...) {
		if isItem(block) && !slices.ContainsFunc(slices.Collect(block.Ancestors()), isItem) {
			set(block, "custom-riff-decks", quickDeck)
			ids = append(ids, idOf(block))
		}
	}
	return render(blocksIn(root)...), ids
}

// WithCards has those of the blocks that the transaction adds enter the review queue, and those that it removes leave it.
// The kernel cannot roll a deck back, so that comes last.
func (p Planned) WithCards(ids []string) Planned {
	with := func(list []Operation, action string, has, lacks *Outline) []Operation {
		only := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return len(list) == 0 || !has.Has(id) || lacks.Has(id) })
		if len(only) == 0 {
			return list
		}
		return append(list, Operation{Action: action, DeckID: quickDeck, BlockIDs: only})
	}
	p.Do = with(with(p.Do, "removeFlashcards", p.before, p.after), "addFlashcards", p.after, p.before)
	p.Undo = with(with(p.Undo, "removeFlashcards", p.after, p.before), "addFlashcards", p.before, p.after)
	return p
}

// HasList is true of filtered Markdown that Cards would find an item in.
func HasList(filtered string) bool {
	dom, _ := New(filtered)
	_, ids := Cards(dom)
	return ids != nil
}
