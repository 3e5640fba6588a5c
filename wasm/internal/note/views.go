package note

import "slices"

// View is the block of an embed or a database.
type View struct {
	Block string
	// Written stands for it in a selection's Text.
	Written string
	// HeadingMode is an embed's own choice of what a heading brings, and Search is what a database's search field holds.
	HeadingMode, Search string
}

func isView(block *element) bool {
	return typeOf(block) == embedBlock || get(block, "data-av-id") != ""
}

// HasViews is true if the page has an embed or a database.
func (p *Page) HasViews() bool { return slices.ContainsFunc(allBlocks(blocksIn(p.root)...), isView) }

// Views lists those that are selected, in order.
func (s *Selection) Views() (views []View) {
	for _, block := range allBlocks(s.whole...) {
		if isView(block) {
			views = append(views, View{idOf(block), markdownOf([]*element{block}), get(block, "custom-heading-mode"), shownGrid(block).Search})
		}
	}
	return views
}
