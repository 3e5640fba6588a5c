package note

import (
	"slices"

	"golang.org/x/net/html"
)

// The comments that enclose what is selected.
const (
	startMark = "start"
	endMark   = "end"
)

func isMark(n *element) bool {
	return n.Type == html.CommentNode && (n.Data == startMark || n.Data == endMark)
}

func marksIn(root *element) (marks []*element) {
	for n := range root.Descendants() {
		if isMark(n) {
			marks = append(marks, n)
		}
	}
	return marks
}

func follow(n *element, selected *bool) {
	if isMark(n) {
		*selected = n.Data == startMark
	}
}

// followAll passes over an element, and reports whether any of it is selected.
func followAll(n *element, selected *bool) bool {
	marks, touched := marksIn(n), *selected
	for _, mark := range marks {
		follow(mark, selected)
	}
	return touched || len(marks) > 0
}

// Page is some or all of a note's blocks, in which a selection may be marked.
type Page struct {
	root   *element
	reader Reader
}

// ReadPage reads block DOM in which <!--start--> and <!--end--> enclose what is selected.
func ReadPage(dom string) (*Page, error) {
	root, err := parse(dom)
	return &Page{root: root}, err
}

// Select is what is marked in the DOM, or else all of it.
func Select(dom string) (*Selection, error) {
	page, err := ReadPage(dom)
	switch {
	case err != nil:
		return nil, err
	case page.HasSelection():
		return page.Selected(), nil
	}
	return page.Whole(), nil
}

// HasSelection is true if anything is marked.
func (p *Page) HasSelection() bool { return len(marksIn(p.root)) > 0 }

// Selected is what is marked.
func (p *Page) Selected() *Selection { return p.reader.selection(clone(p.root, nil)) }

// Whole is all of the page.
func (p *Page) Whole() *Selection {
	return p.selectBlocks("", func(root, _ *element) []*element { return blocksIn(root) })
}

// Block is one block. Like the others, it is empty if the page has no such id.
func (p *Page) Block(id string) *Selection {
	return p.selectBlocks(id, func(_, block *element) []*element { return []*element{block} })
}

// Above is what lies between a block and the nearest heading before it, other than those of the results just above. bounded is false if the page has no such heading.
func (p *Page) Above(id string) (above *Selection, bounded bool) {
	above = p.selectBlocks(id, func(root, block *element) (blocks []*element) {
		begins := p.reader.headings(root)
		for ; block != nil && !bounded; block = holderOf(block) {
			before, _ := neighbours(root, block)
			start := lastWhere(p.reader.beforeOutput(before), begins) + 1
			blocks, bounded = append(before[start:], blocks...), start > 0
		}
		return blocks
	})
	return above, bounded
}

// Section is the nearest heading at or above a block, with all that is under it; above the first heading, it is the note's opening.
func (p *Page) Section(id string) *Selection {
	return p.selectBlocks(id, func(root, block *element) []*element {
		begins := p.reader.headings(root)
		for {
			before, after := neighbours(root, block)
			blocks := slices.Concat(before, []*element{block}, after)
			if heading := lastWhere(blocks[:len(before)+1], begins); heading >= 0 {
				return sectionOf(blocks[heading], blocks[heading+1:], begins)
			}
			if block = holderOf(block); block == nil {
				if end := slices.IndexFunc(blocks, begins); end >= 0 {
					return blocks[:end]
				}
				return blocks
			}
		}
	})
}

// Exported is what SiYuan's export takes an id for: all of the note, a heading with its section, or one block.
func (p *Page) Exported(id, noteID string) *Selection {
	if id == noteID {
		return p.Whole()
	}
	return p.selectBlocks(id, func(root, block *element) []*element {
		if _, after := neighbours(root, block); isHeading(block) {
			return sectionOf(block, after, p.reader.headings(root))
		}
		return []*element{block}
	})
}

func isHeading(block *element) bool { return typeOf(block) == headingBlock }

func lastWhere(blocks []*element, wanted func(*element) bool) int {
	for i, block := range slices.Backward(blocks) {
		if wanted(block) {
			return i
		}
	}
	return -1
}

func neighbours(root, block *element) (before, after []*element) {
	if holder := holderOf(block); holder != nil {
		root = holder
	}
	siblings := blocksIn(root)
	at := slices.Index(siblings, block)
	return siblings[:at:at], siblings[at+1:]
}

func sectionOf(heading *element, after []*element, begins func(*element) bool) []*element {
	end := slices.IndexFunc(after, func(next *element) bool {
		return begins(next) && get(next, "data-subtype") <= get(heading, "data-subtype")
	})
	if end < 0 {
		end = len(after)
	}
	return append([]*element{heading}, after[:end]...)
}

func (p *Page) selectBlocks(id string, pick func(root, block *element) []*element) *Selection {
	root := clone(p.root, nil)
	for _, mark := range marksIn(root) {
		detach(mark)
	}
	if block := byID(allBlocks(blocksIn(root)...))[id]; block != nil || id == "" {
		for _, picked := range pick(root, block) {
			putBefore(newComment(startMark), picked)
			putAfter(newComment(endMark), picked)
		}
	}
	return p.reader.selection(root)
}

// Over is the stored note with the page's blocks and selection in place of its own, since typing reaches the kernel late.
func (p *Page) Over(stored string) (*Page, error) {
	whole, err := ReadPage(stored)
	if err != nil {
		return nil, err
	}
	if blocks := blocksIn(whole.root); len(blocks) > 0 {
		overlay(clone(p.root, nil), byID(allBlocks(blocks...)))
	}
	return whole, nil
}

func overlay(shown *element, stored map[string]*element) {
	var last *element
	var waiting []*element
	for _, n := range partsWhere(shown, func(n *element) bool { return isBlock(n) || isMark(n) }) {
		twin := stored[idOf(n)]
		switch {
		case twin == nil && last != nil && n.Data != startMark && len(waiting) == 0:
			putAfter(n, last)
			last = n
			continue
		case twin == nil:
			waiting = append(waiting, n)
			continue
		}
		for _, earlier := range waiting {
			putBefore(earlier, twin)
		}
		// An editor does not hold what is under a folded heading.
		if inner := allBlocks(n)[1:]; slices.ContainsFunc(inner, isFolded) {
			overlay(n, stored)
			last = twin
		} else {
			swap(twin, n)
			last = n
		}
		waiting = nil
	}
	for _, later := range slices.Backward(waiting) {
		if last != nil {
			putAfter(later, last)
		}
	}
}
