package note

import (
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
)

// The subtypes of a list and its items.
const (
	bulleted = "u"
	numbered = "o"
	tasks    = "t"
)

func newList(first *element) *element {
	list := newBlock(listBlock, "list", first)
	set(list, "data-subtype", get(first, "data-subtype"))
	return list
}

// itemNode is an item without its content.
func itemNode(item *element) *markdown.Node {
	n := &markdown.Node{Kind: markdown.Item, Info: "-"}
	switch get(item, "data-subtype") {
	case numbered:
		n.Info = strconv.Itoa(numberOf(item)) + "."
	case tasks:
		if n.Task = get(item, "data-task"); !markdown.IsTaskMark(n.Task) {
			n.Task = " "
			if hasClass(item, "protyle-task--done") {
				n.Task = "x"
			}
		}
		n.Task = strings.ToLower(n.Task)
	}
	return n
}

// setItem gives an item the bullet, number or box that the node has.
func setItem(item *element, n *markdown.Node) {
	handle := partWhere(item, ofClass("protyle-action"))
	kind, sign := bulleted, "Dot"
	switch {
	case n.Task == " ":
		kind, sign = tasks, "Uncheck"
	case n.Task != "":
		kind, sign = tasks, "Check"
	case n.IsNumbered():
		kind = numbered
	}
	set(item, "data-marker", "*")
	set(item, "data-subtype", kind)
	set(item, "data-task", strings.ToUpper(n.Task))
	setClass(item, "protyle-task--done", sign == "Check")
	setClass(handle, "protyle-action--task", kind == tasks)
	setClass(handle, "protyle-action--order", kind == numbered)
	set(handle, "contenteditable", map[string]string{numbered: "false"}[kind])
	set(handle, "draggable", "true")
	fill(handle, icon(sign))
	setNumber(item, numberIn(n.Info))
}

func numberOf(item *element) int { return numberIn(get(item, "data-marker")) }

func numberIn(marker string) int {
	number, _ := strconv.Atoi(strings.TrimRight(marker, ".)"))
	return number
}

func setNumber(item *element, number int) {
	if marker := strconv.Itoa(number) + "."; get(item, "data-subtype") == numbered && (numberOf(item) != number || get(item, "data-marker") == "*") {
		set(item, "data-marker", marker)
		fill(partWhere(item, ofClass("protyle-action")), newText(marker))
	}
}

// mendLists leaves every item in a list of its kind, and nothing else in one. Only the given blocks can be out of place.
func mendLists(root *element, moved map[*element]bool) {
	for _, block := range allBlocks(blocksIn(root)...) {
		if typeOf(block) == listBlock {
			expelStrangers(block, moved)
		}
	}
	for _, holder := range append(allBlocks(blocksIn(root)...), root) {
		var list *element
		for _, block := range blocksIn(holder) {
			switch {
			case typeOf(block) != itemBlock || !moved[block] || typeOf(holder) == listBlock:
				list = nil
			case list != nil && get(list, "data-subtype") == get(block, "data-subtype"):
				setNumber(block, numberOf(list.LastChild.PrevSibling)+1)
				putBefore(block, list.LastChild)
			default:
				spot := newComment("")
				putBefore(spot, block)
				list = newList(block)
				swap(spot, list)
				moved[list] = true
			}
		}
	}
}

// expelStrangers keeps the first run of the list's own items, and puts the rest before or after it.
func expelStrangers(list *element, moved map[*element]bool) {
	children := blocksIn(list)
	isItem := func(block *element) bool { return typeOf(block) == itemBlock }
	belongs := func(block *element) bool {
		return !moved[block] || isItem(block) && get(block, "data-subtype") == get(list, "data-subtype")
	}
	if first := slices.IndexFunc(children, isItem); first >= 0 && !slices.ContainsFunc(children, belongs) {
		set(list, "data-subtype", get(children[first], "data-subtype"))
	}
	start := max(slices.IndexFunc(children, belongs), 0)
	end := start
	for end < len(children) && belongs(children[end]) {
		end++
	}
	for _, block := range children[:start] {
		putBefore(block, list)
	}
	for _, block := range slices.Backward(children[end:]) {
		putAfter(block, list)
		moved[block] = true
	}
}

// renumber counts from where each list began, or from its new first number, if its items have changed.
func renumber(root *element, originals map[string]*element) {
	for _, list := range allBlocks(blocksIn(root)...) {
		original, items := originals[idOf(list)], blocksIn(list)
		if typeOf(list) != listBlock || get(list, "data-subtype") != numbered || original == nil || len(items) == 0 {
			continue
		}
		start := numberOf(items[0])
		if before := blocksIn(original); get(original, "data-subtype") == numbered && len(before) > 0 {
			if idOf(before[0]) != idOf(items[0]) {
				start = numberOf(before[0])
			} else if start == numberOf(before[0]) && slices.Equal(idsOf(before), idsOf(items)) {
				continue
			}
		}
		for i, item := range items {
			setNumber(item, start+i)
		}
	}
}
