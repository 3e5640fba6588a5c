package note

import (
	"siyuan-copilot/wasm/internal/markdown"
)

// putBeside adds each leaf of the answer under its original. What has none goes under the originals that it stands for.
func (e *editing) putBeside(r *reading) {
	last := map[*element]*element{}
	put := func(old *markdown.Node, block *element) {
		original := e.blockOf(old)
		switch {
		case last[original] != nil:
			putAfter(block, last[original])
		case typeOf(original) == calloutBlock:
			putBefore(block, blocksIn(original)[0])
		default:
			putAfter(block, original)
		}
		last[original], e.moved[block] = block, true
	}
	if len(r.unpairedOld()) == len(r.oldLeaves) {
		for _, block := range e.blocks(r.fresh, e.block) {
			put(r.old[len(r.old)-1], block)
		}
		return
	}
	under := make([]int, len(r.freshLeaves))
	for j, next := len(under)-1, len(r.oldLeaves); j >= 0; j-- {
		if under[j] = max(next-1, 0); r.oldOf[j] >= 0 {
			under[j], next = r.oldOf[j], r.oldOf[j]
		}
	}
	for j, n := range r.freshLeaves {
		fresh, old := *n, r.oldLeaves[under[j]]
		if fresh.IsText() {
			// A second heading would take over the section.
			fresh.Kind, fresh.Info = markdown.Paragraph, ""
		}
		if r.oldOf[j] < 0 || old.Key() != n.Key() && (!n.IsText() || !sameText(old.Text, n.Text)) {
			put(old, e.block(&fresh))
		}
	}
}
