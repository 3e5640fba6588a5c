package note

import (
	"maps"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

var (
	notContainer = diag.Define(diag.Error, "siyuan.not-a-container",
		"The block {id} cannot hold other blocks: only a note, list, list item, quote, callout or super block can.",
		"块 {id} 不能容纳其他块：只有文档、列表、列表项、引述、提示块和超级块可以。").
		WithFix("Give it as previousID to put the block after it.", "把它作为 previousID，即可放在它之后。")
	listMismatch = diag.Define(diag.Error, "siyuan.list-mismatch",
		"A list holds only list items, and a list item can only be in a list.", "列表只能容纳列表项，列表项也只能位于列表中。")
)

// Outline is the blocks of some notes at one moment. It tells where a block is, and makes the edits that put blocks in or take them out.
// A note's id stands for the container of its outermost blocks.
type Outline struct {
	notes  map[*element]string
	blocks map[string]*element
	// KeepNumbers has Plan leave the numbers of list items as the edits have them.
	KeepNumbers bool
	// Partial says that it may hold only some of a note's blocks, so that its first need not be the note's.
	Partial bool
}

// NewOutline takes the DOM of each note by its id.
func NewOutline(doms map[string]string) (*Outline, error) {
	o := &Outline{notes: map[*element]string{}, blocks: map[string]*element{}}
	for id, dom := range doms {
		root, err := parse(dom)
		if err != nil {
			return nil, err
		}
		o.addNote(id, root)
	}
	return o, nil
}

func (o *Outline) addNote(id string, root *element) {
	o.notes[root], o.blocks[id] = id, root
	maps.Copy(o.blocks, byID(allBlocks(blocksIn(root)...)))
}

func (o *Outline) clone() *Outline {
	twin := &Outline{notes: map[*element]string{}, blocks: map[string]*element{}, Partial: o.Partial}
	for root, id := range o.notes {
		twin.addNote(id, clone(root, nil))
	}
	return twin
}

// Has is true of its notes and their blocks.
func (o *Outline) Has(id string) bool { return o.blocks[id] != nil }

// IsBlank is true of an empty paragraph.
func (o *Outline) IsBlank(id string) bool { return o.Has(id) && isEmptyLine(o.blocks[id]) }

// Holds reports whether inner is the block or note, or is in it.
func (o *Outline) Holds(id, inner string) bool {
	for n := o.blocks[inner]; n != nil; n = n.Parent {
		if n == o.blocks[id] {
			return true
		}
	}
	return false
}

// Children lists the blocks directly in a block or note.
func (o *Outline) Children(id string) []string {
	if !o.Has(id) {
		return nil
	}
	return idsOf(blocksIn(o.blocks[id]))
}

func (o *Outline) parent(block *element) string {
	for outer := range block.Ancestors() {
		if isBlock(outer) {
			return idOf(outer)
		} else if id, isNote := o.notes[outer]; isNote {
			return id
		}
	}
	return ""
}

// pick gives those of the blocks that are there, and for a note its own.
func (o *Outline) pick(ids ...string) (blocks []*element) {
	for _, id := range ids {
		if block := o.blocks[id]; o.notes[block] != "" {
			blocks = append(blocks, blocksIn(block)...)
		} else if block != nil {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// DOM is that of blocks or notes.
func (o *Outline) DOM(ids ...string) string { return render(o.pick(ids...)...) }

// Text is Selection.Text of blocks or notes.
func (o *Outline) Text(ids ...string) string { return markdownOf(o.pick(ids...)) }

// Section lists a heading and the blocks under it. Any other block or note is only itself.
func (o *Outline) Section(id string) []string {
	block := o.blocks[id]
	if block == nil || !isHeading(block) {
		return []string{id}
	}
	_, after := neighbours(o.blocks[o.parent(block)], block)
	return idsOf(sectionOf(block, after, isHeading))
}

// Removals lists all that would go away with these blocks.
func (o *Outline) Removals(ids ...string) []Removal { return removals(o.pick(ids...), nil) }

// Select is a note, or a block that it has. A heading is only itself, folded or not.
func (o *Outline) Select(id string) *Selection {
	top := o.blocks[id]
	if o.notes[top] != "" {
		return (&Page{root: top}).Whole()
	}
	for holderOf(top) != nil {
		top = holderOf(top)
	}
	twins := map[*element]*element{}
	page := &Page{root: adopt(newElement("div"), clone(top, twins))}
	set(twins[o.blocks[id]], "fold", "")
	return page.Block(id)
}

// Adjacent is true of one or more blocks that are next to each other, in this order.
func (o *Outline) Adjacent(ids []string) bool {
	if len(ids) == 0 || !o.Has(ids[0]) {
		return false
	}
	siblings := o.Children(o.parent(o.blocks[ids[0]]))
	rest := siblings[slices.Index(siblings, ids[0]):]
	return slices.Equal(rest[:min(len(ids), len(rest))], ids)
}

// OutermostAlone climbs from a block to the outermost container that holds nothing else, since SiYuan cannot show an empty one.
func (o *Outline) OutermostAlone(id string) string { return o.aloneBelow(id, "") }

func (o *Outline) aloneBelow(id, kept string) string {
	for o.Has(id) {
		holder := holderOf(o.blocks[id])
		if holder == nil || idOf(holder) == kept || len(blocksIn(holder)) > 1 {
			break
		}
		id = idOf(holder)
	}
	return id
}

// Around fills in a gap that is given by the first there is of Next, Previous and the end of Parent.
func (o *Outline) Around(gap Gap) Gap {
	siblings := o.Children(gap.Parent)
	at := len(siblings)
	for side, id := range []string{gap.Next, gap.Previous} {
		if o.Has(id) {
			gap.Parent = o.parent(o.blocks[id])
			siblings = o.Children(gap.Parent)
			at = slices.Index(siblings, id) + side
			break
		}
	}
	siblings = slices.Concat([]string{""}, siblings, []string{""})
	return Gap{gap.Parent, siblings[at], siblings[at+1]}
}

// around is Around for a gap that blocks can go in.
func (o *Outline) around(gap Gap) (Gap, error) {
	if gap.Next != "" && !o.Has(gap.Next) || gap.Next == "" && gap.Previous != "" && !o.Has(gap.Previous) {
		return gap, Deleted.New()
	}
	switch gap = o.Around(gap); {
	case !o.Has(gap.Parent):
		return gap, Deleted.New()
	case gap.Previous == "" && gap.Next == "":
		return gap, notContainer.New(gap.Parent)
	}
	return gap, nil
}

func (gap Gap) filledWith(dom string) Edit {
	if gap.Previous == "" {
		return Edit{Anchor(gap.Next), dom + Anchor(gap.Next)}
	}
	return Edit{Anchor(gap.Previous), Anchor(gap.Previous) + dom}
}

// fitted makes new blocks fit a container: in a list, all become its items.
func (o *Outline) fitted(parent, dom string) ([]*element, error) {
	root, err := parse(dom)
	if err != nil {
		return nil, err
	}
	list := o.blocks[parent]
	if typeOf(list) != listBlock {
		return blocksIn(root), nil
	}
	like := itemNode(blocksIn(list)[0])
	if like.Task != "" {
		like.Task = " "
	}
	var items []*element
	for _, block := range blocksIn(root) {
		switch typeOf(block) {
		case listBlock:
			items = append(items, blocksIn(block)...)
		case itemBlock:
			items = append(items, block)
		default:
			items = append(items, (&typist{filtered: true}).blockAround(like, []*element{block}))
		}
	}
	for _, item := range items {
		// A task keeps its box.
		if kind := get(item, "data-subtype"); kind != tasks && kind != get(list, "data-subtype") {
			setItem(item, like)
		}
	}
	return items, nil
}

// Insert puts new blocks in a gap, and lists the outermost of them.
func (o *Outline) Insert(gap Gap, dom string) (edits []Edit, ids []string, err error) {
	if gap, err = o.around(gap); err != nil {
		return nil, nil, err
	}
	blocks, err := o.fitted(gap.Parent, dom)
	return []Edit{gap.filledWith(render(blocks...))}, idsOf(blocks), err
}

// Replace is Insert in place of adjacent blocks.
func (o *Outline) Replace(old []string, dom string) (edits []Edit, ids []string, err error) {
	if !o.Adjacent(old) {
		return nil, nil, Deleted.New()
	}
	blocks, err := o.fitted(o.parent(o.blocks[old[0]]), dom)
	return []Edit{{o.DOM(old...), render(blocks...)}}, idsOf(blocks), err
}

// gapOf is the one that a block would leave.
func (o *Outline) gapOf(id string) Gap {
	gap := o.Around(Gap{Next: id})
	gap.Next = o.Around(Gap{Previous: id}).Next
	return gap
}

// Delete leaves an empty line in place of a note's only block.
func (o *Outline) Delete(id string) ([]Edit, error) {
	if !o.Has(id) {
		return nil, Deleted.New()
	}
	gap := o.gapOf(id)
	if gap.Previous == "" && gap.Next == "" {
		return []Edit{{o.DOM(id), render(newParagraph())}}, nil
	}
	insertion := gap.filledWith(o.DOM(id))
	return []Edit{{insertion.To, insertion.From}}, nil
}

// Move puts a block in a gap outside it, and takes away the containers that it leaves empty.
func (o *Outline) Move(id string, gap Gap) ([]Edit, error) {
	gap, err := o.around(gap)
	switch {
	case err != nil:
		return nil, err
	case !o.Has(id):
		return nil, Deleted.New()
	case gap.Previous == id || gap.Next == id:
		return nil, nil
	case (typeOf(o.blocks[id]) == itemBlock) != (typeOf(o.blocks[gap.Parent]) == listBlock):
		return nil, listMismatch.New()
	}
	moved, err := o.fitted(gap.Parent, o.DOM(id))
	if err != nil {
		return nil, err
	}
	leaving := o.aloneBelow(id, gap.Parent)
	if gap.Previous == leaving || gap.Next == leaving {
		return []Edit{{o.DOM(leaving), render(moved...)}}, nil
	}
	edits, err := o.Delete(leaving)
	return append(edits, gap.filledWith(render(moved...))), err
}

// Restore takes blocks out, and puts others, if there are any, as near as can be to where they once were.
func (o *Outline) Restore(remove []string, dom string, once Gap) (edits []Edit, err error) {
	rest := o.clone()
	for _, id := range remove {
		if rest.Has(id) {
			rest.take(id)
		}
	}
	gap := rest.nearest(once)
	left := slices.DeleteFunc(o.Children(gap.Parent), func(id string) bool { return !slices.Contains(remove, id) })
	if lone := rest.Children(gap.Parent); len(lone) == 1 && rest.IsBlank(lone[0]) && lone[0] != once.Previous && lone[0] != once.Next {
		left = o.Children(gap.Parent) // with the line that the kernel puts in an empty note
	} else if len(lone) > 0 {
		left = nil
	}
	for _, id := range remove {
		if o.Has(id) && !slices.Contains(left, id) {
			deletion, _ := o.Delete(id)
			edits = append(edits, deletion...)
		}
	}
	switch {
	case dom == "":
		return edits, nil
	case !o.Has(gap.Parent):
		return nil, Deleted.New()
	case left != nil:
		return append(edits, Edit{o.DOM(left...), dom}), nil
	}
	return append(edits, gap.filledWith(dom)), nil
}

// nearest finds a gap again, of whose neighbours any may be gone.
func (o *Outline) nearest(once Gap) Gap {
	siblings := o.Children(once.Parent)
	switch {
	case slices.Contains(siblings, once.Previous):
		return o.Around(Gap{Previous: once.Previous})
	case slices.Contains(siblings, once.Next):
		return o.Around(Gap{Next: once.Next})
	case once.Previous == "" && siblings != nil:
		return o.Around(Gap{Next: siblings[0]})
	}
	return o.Around(Gap{Parent: once.Parent})
}

func (o *Outline) take(id string) {
	for _, inner := range allBlocks(detach(o.blocks[id])) {
		delete(o.blocks, idOf(inner))
	}
}
