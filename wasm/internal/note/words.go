package note

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// wording is a text cut into words: runs of letters or of spaces, and single signs, objects and Chinese characters.
type wording struct {
	chars []char
	// keys is what the words say, and bounds where each starts and ends.
	keys   []string
	bounds [][2]int
}

func wordsOf(chars []char) wording {
	w := wording{chars: chars}
	for start := 0; start < len(chars); {
		first, end := chars[start], start+1
		if first.isHidden() {
			start++
			continue
		}
		for next := end; next < len(chars) && (chars[next].isHidden() || continues(first, chars[next])); next++ {
			if !chars[next].isHidden() {
				end = next + 1
			}
		}
		key := plainText(shown(chars[start:end]))
		switch {
		case first.Target == markdown.Image:
			key = "\x00!" + first.Address
		case first.IsObject():
			key = "\x00$" + key
		case first.isSpace():
			key = markdown.Spacing(key)
		}
		w.keys, w.bounds, start = append(w.keys, key), append(w.bounds, [2]int{start, end}), end
	}
	return w
}

func shown(chars []char) []char {
	if !slices.ContainsFunc(chars, char.isHidden) {
		return chars
	}
	return slices.DeleteFunc(slices.Clone(chars), char.isHidden)
}

func continues(first, next char) bool {
	isLetter := func(c char) bool { return !c.IsObject() && isSpelled(textutil.FirstRune(c.text)) }
	return isLetter(first) && isLetter(next) || first.isSpace() && next.isSpace()
}

// isSpelled is true of the letters of a script that puts spaces between its words.
func isSpelled(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !isUnspaced(r)
}

// isUnspaced leaves out Korean, unlike textutil.IsUnspaced, so that an edit takes its words whole.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// span is where the words from start to end are among the characters. With no words, it is the place right after the one before.
func (w wording) span(start, end int) (from, to int) {
	switch {
	case start < end:
		return w.bounds[start][0], w.bounds[end-1][1]
	case start > 0:
		return w.bounds[start-1][1], w.bounds[start-1][1]
	}
	return 0, 0
}

func (w wording) cut(start, end int) []char {
	from, to := w.span(start, end)
	return w.chars[from:to]
}

// hunks lists where two sequences differ. The library gives up after a hundred differences, so what it leaves is compared again.
func hunks(a, b []string) (all []lcs.Diff) {
	const mostAtOnce = 50
	for _, h := range lcs.DiffLines(a, b) {
		if removed, added := h.End-h.Start, h.ReplEnd-h.ReplStart; removed+added < mostAtOnce || removed == len(a) && added == len(b) {
			all = append(all, h)
			continue
		}
		for _, inner := range hunks(a[h.Start:h.End], b[h.ReplStart:h.ReplEnd]) {
			all = append(all, lcs.Diff{Start: h.Start + inner.Start, End: h.Start + inner.End, ReplStart: h.ReplStart + inner.ReplStart, ReplEnd: h.ReplStart + inner.ReplEnd})
		}
	}
	return all
}

// phrases is hunks, with those joined that only spaces keep apart: two texts that share nothing still share these.
func phrases(a, b []string) (all []lcs.Diff) {
	for _, h := range hunks(a, b) {
		if last := len(all) - 1; last >= 0 && strings.Trim(strings.Join(a[all[last].End:h.Start], ""), " ") == "" {
			all[last].End, all[last].ReplEnd = h.End, h.ReplEnd
		} else {
			all = append(all, h)
		}
	}
	return all
}
