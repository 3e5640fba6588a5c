package note

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"golang.org/x/net/html/atom"

	"siyuan-copilot/wasm/internal/markdown"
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
	mergeAttributes(base, merged, now)
	isContainer := len(blocksIn(base)) > 0 && len(blocksIn(merged)) > 0
	areas, wantedAreas, nowAreas := areasOf(base), areasOf(merged), areasOf(now)
	isParallel := outline(base) == outline(now) && len(areas) == len(wantedAreas) && len(areas) == len(nowAreas) && (isContainer || len(areas) > 0)
	if !isParallel {
		if gist(base) != gist(now) || formatOf(base) != formatOf(now) {
			return nil, Edited.New()
		}
		return merged, nil
	}
	if typeOf(base) == tableBlock {
		if err := mergeFormats(base, merged, now); err != nil {
			return nil, err
		}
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

// mergeAttributes gives the wanted element each present value that the edit leaves alone.
func mergeAttributes(base, wanted, now *element) {
	for _, a := range slices.Concat(base.Attr, now.Attr) {
		isSetting := isUsers(a.Key) || slices.Contains([]string{"align", "colspan", "rowspan", "colgroup", "linewrap", "linenumber", "ligatures"}, a.Key)
		if isSetting && get(base, a.Key) == get(wanted, a.Key) {
			set(wanted, a.Key, get(now, a.Key))
		}
	}
}

var isFormatted = ofTag(atom.Col, atom.Th, atom.Td)

// formatOf is a table's widths, colours and alignments.
func formatOf(block *element) string {
	var out strings.Builder
	for _, part := range partsWhere(block, isFormatted) {
		if format := get(part, "align") + squeezed(get(part, "style")); format != "" {
			out.WriteString(format + ",")
		}
	}
	return out.String()
}

// mergeFormats goes by place. So it refuses where the user changed a cell whose row the edit may have moved.
func mergeFormats(base, wanted, now *element) error {
	was, will, is := partsWhere(base, isFormatted), partsWhere(wanted, isFormatted), partsWhere(now, isFormatted)
	if len(was) != len(will) || len(was) != len(is) {
		return Edited.New()
	}
	edited, rows := 0, map[*element]bool{}
	for at := range was {
		if textOf(was[at]) != textOf(will[at]) {
			edited, rows[was[at].Parent] = edited+1, true
		}
	}
	for at := range was {
		typed := inkOf(charsOf(was[at], nil)) != inkOf(charsOf(is[at], nil))
		if edited > 1 && rows[was[at].Parent] && (typed || squeezed(get(was[at], "style")) != squeezed(get(is[at], "style"))) {
			return Edited.New()
		}
		mergeAttributes(was[at], will[at], is[at])
	}
	return nil
}

// squeezed evens out a style, which a browser writes in its own way.
var squeezed = strings.NewReplacer(" ", "", ";", "").Replace

// styledWords tells words apart by their styles too, and keeps every space.
func styledWords(chars []char) wording {
	w := wordsOf(chars)
	for at := range w.keys {
		word := w.cut(at, at+1)
		if w.keys[at] = styled(word); word[0].Target == markdown.Image {
			for _, part := range append(partsWhere(word[0].object, ofTag(atom.Span, atom.Img)), word[0].object) {
				w.keys[at] += squeezed(get(part, "style"))
			}
		}
	}
	return w
}

func styled(chars []char) string {
	var out strings.Builder
	var last lookKey
	for _, c := range shown(chars) {
		key := lookKey{c.Style, unseen{squeezed(c.css), unescapeSource(c.memo)}}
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
			facts = append(facts, fmt.Sprint(hasClass(cell, covered), cell.PrevSibling == nil))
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
			if isUsers(a.Key) && a.Key != "style" && a.Key != "fold" && !markdown.IsOutputMark(a.Key) && get(was[idOf(block)], a.Key) == "" {
				return false
			}
		}
	}
	return true
}
