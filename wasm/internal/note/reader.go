package note

import "slices"

// Reader is a skill that is not to take output for notes.
type Reader struct {
	Skill string
	// Cites also leaves out what other skills made of the same blocks, which shows in their references.
	Cites bool
	// Kin are other skills whose output is left out, with references or without.
	Kin []string
}

func (r Reader) skips(block *element) bool {
	return skillOf(block) == r.Skill || slices.Contains(r.Kin, skillOf(block))
}

// ReadBy is the page with selections that leave out what the reader is not to read.
func (p *Page) ReadBy(reader Reader) *Page { return &Page{root: p.root, reader: reader} }

// Skills lists those whose mark some block has.
func (p *Page) Skills() (ids []string) {
	for _, block := range allBlocks(blocksIn(p.root)...) {
		if id := skillOf(block); id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// citations lists, for each result, the blocks that it refers to.
func (r Reader) citations(root *element) map[string][]string {
	cited := map[string][]string{}
	for _, block := range allBlocks(blocksIn(root)...) {
		if result := resultOf(block); r.Cites && result != "" {
			cited[result] = append(cited[result], referencesIn(block)...)
		}
	}
	return cited
}

// headings tells which blocks begin a section. Those of output that may be left out do not, or they would hide the notes above.
func (r Reader) headings(root *element) func(*element) bool {
	cited := r.citations(root)
	return func(block *element) bool {
		return isHeading(block) && (!r.skips(block) && len(cited[resultOf(block)]) == 0 || !isOutput(block))
	}
}

// beforeOutput is the blocks without the results that they end in.
func (r Reader) beforeOutput(blocks []*element) []*element {
	for r.Skill != "" && len(blocks) > 0 {
		if last := blocks[len(blocks)-1]; !isEmptyLine(last) && !slices.ContainsFunc(allBlocks(last), isOutput) {
			break
		}
		blocks = blocks[:len(blocks)-1]
	}
	return blocks
}

// selection is what is marked in root, which it changes.
func (r Reader) selection(root *element) *Selection {
	var leftOut []Omission
	folded := false
	for _, block := range r.unwanted(root) {
		leftOut, folded = append(leftOut, Omission{ID: idOf(block), Skill: skillOf(block)}), folded || isFolded(block)
		omit(block)
	}
	s := newSelection(root)
	s.LeftOut, s.folded = leftOut, s.folded || folded
	return s
}

// Omission is a block of a skill's output that a selection is without. Of a table, the rows that are the user's stay.
type Omission struct{ ID, Skill string }

func (r Reader) unwanted(root *element) []*element {
	if r.Skill == "" {
		return nil
	}
	for _, mark := range marksIn(root) {
		takeSection(mark)
	}
	leaves := selectedLeaves(root, new(bool))
	// A reference may lead to the list item around a paragraph.
	results := map[string]string{}
	for _, leaf := range leaves {
		for block := leaf; block != nil; block = holderOf(block) {
			results[idOf(block)] = resultOf(leaf)
		}
	}
	derived := map[string]bool{}
	for result, ids := range r.citations(root) {
		derived[result] = slices.ContainsFunc(ids, func(id string) bool {
			other, isSelected := results[id]
			return isSelected && other != result
		})
	}
	return slices.DeleteFunc(leaves, func(leaf *element) bool {
		return !r.skips(leaf) && !derived[resultOf(leaf)] || !isOutput(leaf)
	})
}

func selectedLeaves(parent *element, selected *bool) (leaves []*element) {
	for part := range parts(parent) {
		switch {
		case !isBlock(part):
			follow(part, selected)
		case len(blocksIn(part)) > 0:
			leaves = append(leaves, selectedLeaves(part, selected)...)
		case followAll(part, selected):
			leaves = append(leaves, part)
		}
	}
	return leaves
}

// omit takes a block of output away, with the containers that hold nothing else. The marks of a selection stay.
func omit(block *element) {
	if lines, written := linesOf(block), writtenLines(block); len(written) < len(lines) {
		for _, row := range written {
			if row != lines[0] && len(marksIn(row)) == 0 {
				detach(row)
			}
		}
		return
	}
	for holder := holderOf(block); holder != nil && len(blocksIn(holder)) == 1; holder = holderOf(block) {
		block = holder
	}
	for _, mark := range marksIn(block) {
		putBefore(mark, block)
	}
	detach(block)
}
