package note

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

// shortcut is the number of operations from which the kernel drops a first or last one that neither inserts nor deletes.
const shortcut = 32

// operations makes the change. Each insert names the block that ends up beside it, which is how an editor tells that it is drawn already.
func (c change) operations() (list []Operation) {
	from, list := c.releasing()
	index := map[string]int{}
	for at, block := range from {
		index[idOf(block)] = at + 1
	}
	was := make([]int, len(c.to))
	for at, block := range c.to {
		was[at] = index[idOf(block)] - 1
	}
	pivot := max(slices.IndexFunc(was, func(at int) bool { return at >= 0 }), 0)
	for at := pivot - 1; at >= 0; at-- {
		list = append(list, Operation{Action: "insert", ID: idOf(c.to[at]), Data: render(c.to[at]), NextID: idOf(c.to[at+1])})
	}
	previous, settled := idOf(from[len(from)-1]), -1
	for at, block := range c.to[pivot:] {
		old := was[pivot+at]
		if old < 0 {
			list = append(list, Operation{Action: "insert", ID: idOf(block), Data: render(block), PreviousID: previous})
		} else if old < settled {
			list = append(list, Operation{Action: "move", ID: idOf(block), PreviousID: previous})
		}
		if old >= 0 && !identical(from[old], block) {
			list = append(list, Operation{Action: "update", ID: idOf(block), Data: render(block)})
		}
		previous, settled = idOf(block), max(settled, old)
	}
	staying := byID(c.to)
	for _, block := range from {
		if staying[idOf(block)] == nil {
			list = append(list, Operation{Action: "delete", ID: idOf(block)})
		}
	}
	return list
}

// releasing first takes each id that goes into another block out of its old one, since no id may be in a note twice.
// It returns the blocks that are then left.
func (c change) releasing() (left []*element, list []Operation) {
	holders := func(blocks []*element) map[string]string {
		holder := map[string]string{}
		for _, block := range blocks {
			for _, inner := range allBlocks(block) {
				holder[idOf(inner)] = idOf(block)
			}
		}
		return holder
	}
	crosses := func(block *element, holder map[string]string) bool {
		return slices.ContainsFunc(allBlocks(block), func(inner *element) bool {
			return holder[idOf(inner)] != "" && holder[idOf(inner)] != idOf(block)
		})
	}
	oldHolder, newHolder, successors := holders(c.from), holders(c.to), byID(c.to)
	for _, block := range c.from {
		switch successor := successors[idOf(block)]; {
		case !crosses(block, newHolder):
			left = append(left, block)
		case successor != nil && !crosses(successor, oldHolder):
			left, list = append(left, successor), append(list, Operation{Action: "update", ID: idOf(block), Data: render(successor)})
		default:
			list = append(list, Operation{Action: "delete", ID: idOf(block)})
		}
	}
	if left != nil {
		return left, list
	}
	spare := newParagraph()
	if first := c.from[0]; typeOf(first) == itemBlock {
		spare = (&typist{filtered: true}).blockAround(itemNode(first), nil)
	}
	return []*element{spare}, slices.Insert(list, 0, Operation{Action: "insert", ID: idOf(spare), Data: render(spare), NextID: idOf(c.from[0])})
}

var unbinds = diag.Define(diag.Error, "note.unbinds", "“{text}” is a row of a database, which SiYuan would delete if the block moved into or out of another in this way. Nothing was changed.",
	"“{text}”是数据库中的一行；以这种方式把它移入或移出其他块，思源会删除该行，因此没有改动。").WithFix("Move that block by hand.", "请手动移动该块。")

// keepsRows refuses operations that delete a database's block only to insert it again: the row and its values would not come back.
func keepsRows(operations []Operation, before, after map[string]*element) error {
	for _, op := range operations {
		if op.Action != "delete" || before[op.ID] == nil {
			continue
		}
		hasMoved := func(block *element) bool {
			return slices.ContainsFunc(operations, func(other Operation) bool { return other.Action == "move" && isWithin(block, before[other.ID]) })
		}
		for _, block := range allBlocks(before[op.ID]) {
			if get(block, "custom-avs") != "" && after[idOf(block)] != nil && !hasMoved(block) {
				return unbinds.New(excerpt(textOf(block)))
			}
		}
	}
	return nil
}

// PastShortcut repeats the first operation that the kernel could drop. That does no harm, and it is then never only first or last.
func PastShortcut(list []Operation) []Operation {
	at := slices.IndexFunc(list, func(o Operation) bool { return o.Action != "insert" && o.Action != "delete" })
	if len(list) < shortcut || at < 0 {
		return list
	}
	return slices.Insert(slices.Clone(list), at, list[at])
}
