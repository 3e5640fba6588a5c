package note

import "slices"

func (p *performance) section(heading *element) []*element {
	_, after := neighbours(p.blocks[p.parent(heading)], heading)
	return sectionOf(heading, after, isHeading)[1:]
}

// unfold opens a heading and, as the kernel does, all that is folded under it.
func (p *performance) unfold(heading *element) {
	if !isFolded(heading) {
		return
	}
	for _, block := range append(allBlocks(p.section(heading)...), heading) {
		set(block, "fold", "")
		set(block, "heading-fold", "")
	}
	p.done, p.unfolded = append(p.done, Operation{Action: "unfoldHeading", ID: idOf(heading)}), append(p.unfolded, idOf(heading))
}

// reveal opens what hides a block, from the outside in.
func (p *performance) reveal(block *element) {
	holder := holderOf(block)
	if holder != nil {
		p.reveal(holder)
	}
	if holder != nil && get(holder, "fold") == "1" {
		set(holder, "fold", "")
		p.done = append(p.done, Operation{Action: "setAttrs", ID: idOf(holder), Data: `{"fold":""}`})
	}
	before, _ := neighbours(p.blocks[p.parent(block)], block)
	for _, heading := range before {
		if isFolded(heading) && slices.Contains(p.section(heading), block) {
			p.unfold(heading)
		}
	}
}

// releaseSection is for a heading that stops being what it was. Its section must not stay hidden, nor fall under the fold before it.
func (p *performance) releaseSection(block *element) {
	if !isHeading(block) {
		return
	}
	if previous := p.blocks[p.gapOf(idOf(block)).Previous]; previous != nil && len(p.section(block)) > 0 {
		p.reveal(previous)
		p.unfold(previous)
	}
	if isFolded(block) {
		p.reveal(block)
		p.unfold(block)
	}
}

// takeFolds gives blocks that are about to be written the folds that they have now, not those of when they were read.
func (p *performance) takeFolds(written *element) {
	for _, block := range allBlocks(written) {
		// The kernel adds this as it gives out a hidden block, and an editor removes any block that has it.
		set(block, "parent-heading", "")
		if now := p.blocks[idOf(block)]; now != nil {
			set(block, "fold", get(now, "fold"))
			set(block, "heading-fold", get(now, "heading-fold"))
		} else if get(block, "heading-fold") != "" {
			set(block, "fold", "")
			set(block, "heading-fold", "")
		}
	}
}
