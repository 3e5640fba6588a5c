package note

import "slices"

// Around is the page up to the end of a block, and the page after that. With no such block, all of it comes before.
func (p *Page) Around(id string) (before, after *Selection) {
	if byID(allBlocks(blocksIn(p.root)...))[id] == nil {
		return p.Whole(), p.Block(id)
	}
	before = p.selectBlocks(id, func(root, block *element) []*element {
		blocks := []*element{block}
		for ; block != nil; block = holderOf(block) {
			earlier, _ := neighbours(root, block)
			blocks = slices.Concat(earlier, blocks)
		}
		return blocks
	})
	after = p.selectBlocks(id, func(root, block *element) (blocks []*element) {
		for ; block != nil; block = holderOf(block) {
			_, later := neighbours(root, block)
			blocks = append(blocks, later...)
		}
		return blocks
	})
	return before, after
}

// markerBefore is the bullet, number or box of the list item that the blocks open.
func markerBefore(blocks []*element) string {
	if len(blocks) == 0 {
		return ""
	}
	item := holderOf(blocks[0])
	if item == nil || typeOf(item) != itemBlock || blocksIn(item)[0] != blocks[0] {
		return ""
	}
	n := itemNode(item)
	if n.Task != "" {
		return n.Info + " [" + n.Task + "] "
	}
	return n.Info + " "
}
