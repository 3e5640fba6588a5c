package note

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
)

var pinned = diag.Define(diag.Error, "note.pinned", "The answer adds, moves or removes blocks among tabs, in a mind map or in a like block, which that would break.",
	"回答在页签、思维导图或类似的块中增删或移动了块，这会破坏它。").WithFix("Select the text inside that block, and run the skill again.", "请选中该块内部的文本后重新运行技能。")

// tidy leaves the blocks in a shape that SiYuan can hold.
func (e *editing) tidy() error {
	originals := byID(allBlocks(blocksIn(e.Selection.root)...))
	e.prune(e.root, originals)
	mendLists(e.root, e.moved)
	e.prune(e.root, originals)
	renumber(e.root, originals)
	e.keepOnlyID(originals)
	for _, block := range allBlocks(blocksIn(e.root)...) {
		original := originals[idOf(block)]
		switch kind := typeOf(block); {
		case original == nil || typeOf(original) != kind:
		case kind == superBlock && get(block, "data-sb-layout") == "col":
			e.keepColumns(block, len(blocksIn(original)))
		case !slices.Contains([]string{listBlock, itemBlock, quoteBlock, calloutBlock, superBlock}, kind) && !slices.Equal(pinnedIn(block), pinnedIn(original)):
			return pinned.New()
		}
	}
	return nil
}

// prune removes the containers that have nothing left, and gives an empty line to those that must stay.
func (e *editing) prune(parent *element, originals map[string]*element) {
	for _, block := range blocksIn(parent) {
		e.prune(block, originals)
		children, original := blocksIn(block), originals[idOf(block)]
		var before []*element
		if original != nil && typeOf(original) == typeOf(block) {
			before = blocksIn(original)
		}
		isBare := !slices.ContainsFunc(children, func(child *element) bool { return !isEmptyLine(child) })
		switch kind := typeOf(block); {
		case e.emptied[block] && isBare, len(children) == 0 && len(before) > 0 && (kind == listBlock || kind == superBlock || kind == itemBlock || kind == quoteBlock):
			detach(block)
		case len(children) == 0 && len(before) > 0:
			adopt(e.twins[before[len(before)-1].Parent], newParagraph())
		case kind == itemBlock && len(children) > 0 && typeOf(children[0]) == listBlock && (before == nil || idOf(before[0]) != idOf(children[0])):
			putBefore(newParagraph(), children[0])
		}
	}
}

// keepOnlyID lets a block that was rewritten alone keep its id even as another kind, such as a paragraph that became a table.
func (e *editing) keepOnlyID(originals map[string]*element) {
	only := e.onlyBlock()
	blocks := allBlocks(blocksIn(e.root)...)
	first := slices.IndexFunc(blocks, func(block *element) bool { return e.moved[block] })
	if only != nil && byID(blocks)[idOf(only)] == nil && first >= 0 && originals[idOf(blocks[first])] == nil {
		succeed(only, blocks[first])
	}
}

// onlyBlock is the block that the selection is all of, or nil.
func (s *Selection) onlyBlock() *element {
	isOutside := func(n *markdown.Node) bool { return !isWithin(s.origins[n].block, s.whole[0]) }
	switch {
	case len(s.whole) == 1 && !slices.ContainsFunc(s.nodes, isOutside):
		return s.whole[0]
	case len(s.nodes) == 1:
		return s.origins[s.nodes[0]].block
	}
	return nil
}

// keepColumns stacks a block that was added among columns under the one before it.
func (e *editing) keepColumns(layout *element, count int) {
	columns := blocksIn(layout)
	var stack *element
	for at, extra := 1, len(columns)-count; at < len(columns) && extra > 0; at++ {
		if !e.moved[columns[at]] && (at > 1 || !e.moved[columns[0]]) {
			stack = nil
			continue
		}
		if stack == nil {
			stack = newSuperBlock("row")
			putBefore(stack, columns[at-1])
			putBefore(columns[at-1], stack.LastChild)
		}
		putBefore(columns[at], stack.LastChild)
		extra--
	}
}

// pinnedIn lists the blocks of a container that a later SiYuan added, but for those in the body of a tab.
func pinnedIn(container *element) []string {
	return idsOf(slices.DeleteFunc(blocksIn(container), func(block *element) bool { return hasClass(block.Parent, "tab-item-content") }))
}
