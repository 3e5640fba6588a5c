package note

import (
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/sorting"
)

var (
	linksLost      = diag.Define(diag.Warning, "note.links-lost", "The answer drops these links: {list}", "回答丢掉了这些链接：{list}")
	referencesLost = diag.Define(diag.Warning, "note.references-lost", "The answer drops these references: {list}", "回答丢掉了这些引用：{list}")
	imagesLost     = diag.Define(diag.Warning, "note.images-lost", "The answer drops these images: {list}", "回答丢掉了这些图片：{list}")
	memosLost      = diag.Define(diag.Warning, "note.memos-lost", "These memos go away with their text: {list}", "这些备注会随文字一起消失：{list}")
	coloursLost    = diag.Define(diag.Warning, "note.colours-lost", "The colour or size of these words goes away with them: {list}", "这些文字的颜色或字号会随之消失：{list}")
	attributesLost = diag.Define(diag.Warning, "note.attributes-lost", "These attributes go away with their blocks: {list}", "这些属性会随所在的块一起消失：{list}")
	bindingsLost   = diag.Define(diag.Warning, "note.bindings-lost", "These blocks go away, and are flashcards or rows of a database: {list}", "这些块将被删除，而它们是闪卡或数据库中的行：{list}")
)

func removals(before, after []*element) (removed []Removal) {
	staying := byID(allBlocks(after...))
	for _, block := range allBlocks(before...) {
		if staying[idOf(block)] == nil {
			removed = append(removed, Removal{idOf(block), excerpt(markdownOf([]*element{block}))})
		}
	}
	return removed
}

// possession is something that a reader of the review could overlook the loss of.
type possession struct {
	warning *diag.Kind
	key     string
}

// losses names what the blocks had and no longer have.
func losses(before, after []*element) (notices diag.List) {
	const mostNamed = 5
	had, has := possessions(before), possessions(after)
	lost := map[*diag.Kind][]string{}
	for thing, labels := range had {
		// A memo may be on fewer stretches of text; a link or colour that was there twice should still be.
		if count := len(has[thing]); count == 0 || count < len(labels) && thing.warning != memosLost {
			gone := slices.IndexFunc(labels, func(label string) bool { return !slices.Contains(has[thing], label) })
			lost[thing.warning] = append(lost[thing.warning], labels[max(gone, 0)])
		}
	}
	for _, warning := range sorting.Stable(slices.Collect(maps.Keys(lost)), func(a, b *diag.Kind) int { return strings.Compare(a.Code, b.Code) }) {
		labels := slices.Sorted(slices.Values(lost[warning]))
		if len(labels) > mostNamed {
			labels = append(labels[:mostNamed], "…")
		}
		notices = append(notices, warning.New(strings.Join(labels, "; ")))
	}
	return notices
}

func possessions(blocks []*element) map[possession][]string {
	found := map[possession][]string{}
	add := func(warning *diag.Kind, key, label string) {
		found[possession{warning, key}] = append(found[possession{warning, key}], label)
	}
	for _, block := range allBlocks(blocks...) {
		for _, a := range block.Attr {
			switch {
			case a.Key == "custom-avs" || a.Key == "custom-riff-decks":
				add(bindingsLost, idOf(block), excerpt(textOf(block)))
			case isUsers(a.Key) && a.Key != "style" && a.Key != "fold" && !markdown.ReservedAttribute(a.Key):
				add(attributesLost, a.Key+"="+a.Val, a.Key+"="+excerpt(a.Val))
			}
		}
		for _, area := range areasOf(block) {
			chars := shown(charsOf(area, nil))
			for start, end := 0, 1; start < len(chars); start, end = end, end+1 {
				c := chars[start]
				for end < len(chars) && !c.IsObject() && targetOf(chars[end].Style) == targetOf(c.Style) && (c.Address != "" || chars[end].unseen == c.unseen) {
					end++
				}
				words := excerpt(plainText(chars[start:end]))
				switch c.Target {
				case markdown.NoTarget:
				case markdown.Hyperlink:
					add(linksLost, c.Address, words+" ("+c.Address+")")
				case markdown.Image:
					add(imagesLost, c.Address, c.Address)
				default:
					add(referencesLost, c.Address, words)
				}
				for _, inner := range slices.CompactFunc(slices.Clone(chars[start:end]), func(a, b char) bool { return a.unseen == b.unseen }) {
					if inner.memo != "" {
						add(memosLost, inner.memo, excerpt(unescapeSource(inner.memo)))
					}
					if inner.css != "" {
						add(coloursLost, inner.css, words)
					}
				}
			}
		}
	}
	return found
}

// areasOf lists the elements that hold a block's own text.
func areasOf(block *element) []*element {
	if area := textArea(block); area != nil {
		return []*element{area}
	}
	if typeOf(block) == tableBlock {
		return partsWhere(block, isCell)
	}
	return nil
}

// DropsTarget is true of the notices of a rewrite that loses a picture, a link or a reference.
func DropsTarget(notices diag.List) bool {
	return imagesLost.Matches(notices) || linksLost.Matches(notices) || referencesLost.Matches(notices)
}
