package note

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"golang.org/x/net/html/atom"
)

// mergeRuns makes of the current blocks what an edit makes of its base, and returns new elements.
func mergeRuns(base, wanted []*element, current map[string]*element) (merged []*element, err error) {
	was, staying := byID(base), byID(wanted)
	for _, block := range base {
		now := current[idOf(block)]
		switch {
		case staying[idOf(block)] != nil:
		case now == nil && movesOn(block, wanted):
			return nil, Deleted.New()
		case now != nil && (gist(now) != gist(block) || !sameAttributes(now, block)):
			return nil, Edited.New()
		}
	}
	for _, block := range wanted {
		old, now := was[idOf(block)], current[idOf(block)]
		switch {
		case old == nil:
			merged = append(merged, clone(block, nil))
		case now == nil && identical(old, block):
		case now == nil:
			return nil, Deleted.New()
		default:
			result, err := mergeBlock(old, block, now)
			if err != nil {
				return nil, err
			}
			merged = append(merged, result)
		}
	}
	// What replaces a block that the user has deleted would bring it back.
	isNew := func(block *element) bool { return was[idOf(block)] == nil }
	isGone := func(block *element) bool { return current[idOf(block)] == nil && staying[idOf(block)] == nil }
	if slices.ContainsFunc(base, isGone) && slices.ContainsFunc(wanted, isNew) {
		return nil, Deleted.New()
	}
	return merged, nil
}

func movesOn(block *element, wanted []*element) bool {
	staying := byID(allBlocks(wanted...))
	return slices.ContainsFunc(allBlocks(block), func(inner *element) bool { return staying[idOf(inner)] != nil })
}

func mergeBlock(base, wanted, now *element) (*element, error) {
	if identical(base, wanted) {
		return clone(now, nil), nil
	}
	merged := clone(wanted, nil)
	if identical(base, now) {
		return merged, nil
	}
	for _, a := range slices.Concat(base.Attr, now.Attr) {
		if isUsers(a.Key) && get(base, a.Key) == get(wanted, a.Key) {
			set(merged, a.Key, get(now, a.Key))
		}
	}
	isContainer := len(blocksIn(base)) > 0 && len(blocksIn(merged)) > 0
	areas, wantedAreas, nowAreas := areasOf(base), areasOf(merged), areasOf(now)
	isParallel := outline(base) == outline(now) && len(areas) == len(wantedAreas) && len(areas) == len(nowAreas) && (isContainer || len(areas) > 0)
	if !isParallel {
		if gist(base) != gist(now) {
			return nil, Edited.New()
		}
		return merged, nil
	}
	for at, area := range wantedAreas {
		if was, is := charsOf(areas[at], nil), charsOf(nowAreas[at], nil); !slices.Equal(styledWords(was).keys, styledWords(is).keys) {
			if chars, ok := mergeText(was, charsOf(area, nil), is); ok {
				writeChars(area, chars)
			} else if inkOf(was) != inkOf(is) {
				return nil, Edited.New()
			}
		}
	}
	if !isContainer {
		return merged, nil
	}
	children, err := mergeRuns(blocksIn(base), blocksIn(merged), byID(blocksIn(now)))
	for at, child := range blocksIn(merged)[:len(children)] {
		swap(child, children[at])
	}
	return merged, err
}

// styledWords tells words apart by their styles too, and keeps every space.
func styledWords(chars []char) wording {
	w := wordsOf(chars)
	for at := range w.keys {
		w.keys[at] = styled(w.cut(at, at+1))
	}
	return w
}

func styled(chars []char) string {
	var out strings.Builder
	var last lookKey
	for _, c := range shown(chars) {
		// A browser writes a style in its own way, and the kernel escapes a memo once more.
		key := lookKey{c.Style, unseen{strings.NewReplacer(" ", "", ";", "").Replace(c.css), unescapeSource(c.memo)}}
		if key != last {
			fmt.Fprintf(&out, "\x00%v\x00", key)
		}
		out.WriteString(c.text)
		last = key
	}
	return out.String()
}

// inkOf leaves out the spaces, which the kernel adds and trims as it saves.
func inkOf(chars []char) string { return styled(slices.DeleteFunc(slices.Clone(chars), char.isSpace)) }

// mergeText fails where both sides have changed the same word, or words that touch.
func mergeText(base, wanted, now []char) (merged []char, ok bool) {
	was, theirs, ours := styledWords(base), styledWords(wanted), styledWords(now)
	typed := hunks(was.keys, ours.keys)
	at, shift := 0, 0
	for _, h := range phrases(was.keys, theirs.keys) {
		for ; len(typed) > 0 && typed[0].End < h.Start; typed = typed[1:] {
			shift += length(typed[0])
		}
		if len(typed) > 0 && typed[0].Start <= h.End {
			return nil, false
		}
		from, to := ours.span(h.Start+shift, h.End+shift)
		merged, at = append(append(merged, now[at:from]...), theirs.cut(h.ReplStart, h.ReplEnd)...), to
	}
	return append(merged, now[at:]...), true
}

// length is how many words a hunk adds.
func length(h lcs.Diff) int { return h.ReplEnd - h.ReplStart - (h.End - h.Start) }

// outline is what a block is, apart from its text. An editor and the kernel draw the same block differently, so only what is saved counts.
func outline(block *element) string {
	facts := []string{typeOf(block), strings.TrimSpace(sourceOf(block)), strings.Join(idsOf(blocksIn(block)), " ")}
	switch typeOf(block) {
	case itemBlock:
		facts = append(facts, get(block, "data-subtype"), itemNode(block).Task)
	case headingBlock, calloutBlock, listBlock:
		facts = append(facts, get(block, "data-subtype"))
	case codeBlock:
		facts = append(facts, languageOf(block))
	case tableBlock:
		for _, cell := range partsWhere(block, isCell) {
			facts = append(facts, fmt.Sprint(hasClass(cell, covered), get(cell, "style") != "", cell.PrevSibling == nil))
		}
	}
	for _, carrier := range partsWhere(block, func(n *element) bool {
		return n.Data == "protyle-html" || ofTag(atom.Iframe, atom.Video, atom.Audio)(n)
	}) {
		facts = append(facts, sourceOf(carrier), strings.Split(get(carrier, "src"), "?")[0])
	}
	return strings.Join(facts, "\x01")
}

// gist is the same for two copies of a block that say the same.
func gist(block *element) string {
	var out strings.Builder
	for _, inner := range allBlocks(block) {
		out.WriteString(outline(inner))
		for _, area := range areasOf(inner) {
			out.WriteString("\x02" + inkOf(charsOf(area, nil)))
		}
	}
	return out.String()
}

// sameAttributes is false if a block has been given a name, a memo or the like that its other copy lacks.
func sameAttributes(now, base *element) bool {
	was := byID(allBlocks(base))
	for _, block := range allBlocks(now) {
		for _, a := range block.Attr {
			if isUsers(a.Key) && a.Key != "style" && a.Key != "fold" && get(was[idOf(block)], a.Key) == "" {
				return false
			}
		}
	}
	return true
}
