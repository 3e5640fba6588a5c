package note

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"siyuan-copilot/wasm/internal/markdown"
)

// typist puts an answer's text in the place of a block's, one word at a time.
type typist struct {
	guard *markdown.Guard
	// filtered text has its backslashes already, and may use all that it names.
	filtered bool
	// own has the user's images and formulas by their keys, and targets the user's links: these need not pass the guard.
	own     map[string]char
	targets map[markdown.Style]bool
	looks   map[lookKey]*look
}

type lookKey struct {
	markdown.Style
	unseen
}

func newTypist(own []*markdown.Node) *typist {
	return &typist{guard: markdown.NewGuard(own), own: map[string]char{}, targets: map[markdown.Style]bool{}, looks: map[lookKey]*look{{}: plain}}
}

func (t *typist) learn(chars []char) {
	for i, c := range chars {
		if c.IsObject() {
			t.own[wordsOf(chars[i : i+1]).keys[0]] = c
		} else if c.Target != markdown.NoTarget {
			t.targets[targetOf(c.Style)] = true
		}
	}
}

func targetOf(style markdown.Style) markdown.Style {
	style.Marks = 0
	return style
}

// spelled is the spans as characters that have not passed the guard.
func (t *typist) spelled(spans []markdown.Span) (chars []char) {
	needsEscape, at := markdown.Escapes(markdown.PlainText(spans)), 0
	for _, span := range spans {
		wanted := &look{Style: span.Style, unseen: unseen{span.CSS, span.Memo}}
		if span.IsObject() {
			chars = append(chars, char{text: span.Text, look: wanted})
		} else {
			for i, r := range span.Text {
				chars = append(chars, char{text: string(r), look: wanted, escaped: span.Escaped || !t.filtered && needsEscape(at+i)})
			}
		}
		at += len(span.Text)
	}
	return chars
}

// reword keeps each character that the answer repeats as it is, and gives a new word the colour and memo of the one that it replaces.
func (t *typist) reword(old []char, answer []markdown.Span) (chars []char) {
	was, now := wordsOf(old), wordsOf(t.spelled(answer))
	at, i, j := 0, 0, 0
	skipTo := func(from, to int) { chars, at = append(chars, old[at:from]...), to }
	keepUntil := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			skipTo(was.span(i, i+1))
			if word := was.cut(i, i+1); word[0].isSpace() && !isRestyledSpace(was, now, i, j) {
				chars = append(chars, word...)
			} else {
				chars = append(chars, t.restyled(word, now.cut(j, j+1))...)
			}
		}
	}
	for _, h := range phrases(was.keys, now.keys) {
		keepUntil(h.Start)
		from, to := was.span(h.Start, h.End)
		skipTo(max(from, at), max(to, at))
		around := slices.Concat(was.cut(max(h.Start-1, 0), h.Start), was.cut(h.End, min(h.End+1, len(was.keys))))
		if slices.EqualFunc(was.keys[h.Start:h.End], now.keys[h.ReplStart:h.ReplEnd], func(a, b string) bool { return (a == " ") == (b == " ") }) {
			for k := range h.End - h.Start {
				chars = append(chars, t.replaced(was.cut(h.Start+k, h.Start+k+1), now.cut(h.ReplStart+k, h.ReplStart+k+1), around)...)
			}
		} else {
			chars = append(chars, t.replaced(old[from:to], now.cut(h.ReplStart, h.ReplEnd), around)...)
		}
		for _, c := range old[from:to] {
			if c.object != nil && c.isHidden() {
				chars = append(chars, c)
			}
		}
		i, j = h.End, h.ReplEnd
	}
	keepUntil(len(was.keys))
	return append(chars, old[at:]...)
}

// isRestyledSpace is false of a space whose style Markdown could not show, as at the end of a bold phrase.
func isRestyledSpace(was, now wording, i, j int) bool {
	styles := func(w wording, at int) (before, own, after markdown.Style) {
		if at > 0 {
			before = w.chars[w.bounds[at-1][1]-1].Style
		}
		if at+1 < len(w.keys) {
			after = w.chars[w.bounds[at+1][0]].Style
		}
		return before, w.cut(at, at+1)[0].Style, after
	}
	before, own, after := styles(was, i)
	if slices.ContainsFunc(was.cut(i, i+1), func(c char) bool { return c.Style != own }) {
		return false
	}
	newBefore, newOwn, newAfter := styles(now, j)
	return before == own && own == after || before != after && newBefore == newOwn && newOwn == newAfter
}

// restyled gives old characters the styles that the answer has for them.
func (t *typist) restyled(old, wanted []char) []char {
	chars, next := slices.Clone(old), 0
	for i, c := range chars {
		if c.isHidden() {
			continue
		}
		w := wanted[min(next, len(wanted)-1)]
		next++
		hidden := c.unseen
		if w.css != "" && strings.Trim(w.css, "; ") != strings.Trim(c.css, "; ") {
			hidden.css = t.guard.Span(markdown.Span{CSS: w.css}).CSS
		}
		switch {
		case c.IsObject():
			chars[i] = t.changedObject(c, w)
		case c.Style != w.Style || hidden != c.unseen:
			chars[i].look = t.lookFor(t.allowed(w).Style, hidden, nil)
		}
	}
	return chars
}

func (t *typist) replaced(old, fresh, around []char) (chars []char) {
	old = shown(old)
	same := func(a, b char) bool { return a.text == b.text && !a.IsObject() && !b.IsObject() }
	head, tail := 0, 0
	for head < min(len(old), len(fresh)) && same(old[head], fresh[head]) {
		head++
	}
	for tail < min(len(old), len(fresh))-head && same(old[len(old)-1-tail], fresh[len(fresh)-1-tail]) {
		tail++
	}
	gone, added := old[head:len(old)-tail], fresh[head:len(fresh)-tail]
	models := gone
	for _, wider := range [][]char{old, around} {
		if !hasInk(models) {
			models = wider
		}
	}
	inherited, near := heritage(models, added), slices.Concat(old, around)
	lendMemos(inherited, added, gone, slices.Concat(old[:head], old[len(old)-tail:], around))
	if head > 0 {
		chars = t.restyled(old[:head], fresh[:head])
	}
	near = slices.CompactFunc(near, func(a, b char) bool { return a.look == b.look })
	for i, c := range added {
		chars = append(chars, t.typed(c, inherited[i], near)...)
	}
	if tail > 0 {
		chars = append(chars, t.restyled(old[len(old)-tail:], fresh[len(fresh)-tail:])...)
	}
	return chars
}

// heritage gives each added character what all the old ones in its style had, or else what all of them had.
func heritage(models, added []char) []unseen {
	var all *unseen
	byStyle := map[markdown.Style]*unseen{}
	agree := func(agreed *unseen, c char) *unseen {
		if agreed == nil {
			return new(c.unseen)
		}
		if agreed.css != c.css {
			agreed.css = ""
		}
		if agreed.memo != c.memo {
			agreed.memo = ""
		}
		return agreed
	}
	for _, c := range models {
		if !c.isHidden() && !c.IsObject() {
			all, byStyle[c.Style] = agree(all, c), agree(byStyle[c.Style], c)
		}
	}
	inherited := make([]unseen, len(added))
	for i, c := range added {
		if own := byStyle[c.Style]; own != nil {
			inherited[i] = *own
		} else if all != nil {
			inherited[i] = *all
		}
	}
	return inherited
}

// lendMemos puts a memo whose words are all gone on the same stretch of the new text. It is the user's writing, so it must not go with them.
func lendMemos(inherited []unseen, added, gone, staying []char) {
	carried := map[string]bool{"": true}
	for _, c := range staying {
		carried[c.memo] = true
	}
	for _, u := range inherited {
		carried[u.memo] = true
	}
	for i, c := range gone {
		if carried[c.memo] || len(inherited) == 0 {
			continue
		}
		start := i * len(inherited) / len(gone)
		for at := start; at < max((i+1)*len(inherited)/len(gone), start+1); at++ {
			inherited[at].memo = c.memo
		}
	}
	for _, word := range wordsOf(added).bounds {
		letters := inherited[word[0]:word[1]]
		if at := slices.IndexFunc(letters, func(u unseen) bool { return !carried[u.memo] }); at >= 0 {
			for k := range letters {
				letters[k].memo = letters[at].memo
			}
		}
	}
}

func (t *typist) allowed(c char) markdown.Span {
	span := markdown.Span{Text: c.text, Style: c.Style, CSS: c.css, Memo: c.memo}
	if t.targets[targetOf(c.Style)] && !c.IsObject() {
		span.Style = markdown.Style{Marks: c.Marks}
		span = t.guard.Span(span)
		span.Style = c.Style
		return span
	}
	return t.guard.Span(span)
}

// typed is a new character. An image or formula that may not be drawn becomes several.
func (t *typist) typed(c char, inherited unseen, near []char) []char {
	if c.IsObject() {
		if own, isOwn := t.own[wordsOf([]char{c}).keys[0]]; isOwn {
			return []char{t.changedObject(own, c)}
		}
	}
	span := t.allowed(c)
	if span.IsObject() {
		return []char{objectChar(newObject(span, t.lookFor(span.Style, unseen{}, nil)))}
	}
	if span.CSS != "" {
		inherited.css = span.CSS
	}
	if span.Memo != "" {
		inherited.memo = span.Memo
	}
	var chars []char
	for _, r := range span.Text {
		chars = append(chars, char{text: string(r), look: t.lookFor(span.Style, inherited, near), escaped: c.escaped})
	}
	return chars
}

// changedObject keeps the element, and so an image's size.
func (t *typist) changedObject(old, wanted char) char {
	if old.Style == wanted.Style && old.text == wanted.text {
		return old
	}
	span := t.guard.Span(markdown.Span{Text: wanted.text, Style: wanted.Style})
	if old.Target != markdown.Image {
		return objectChar(newObject(markdown.Span{Text: old.text}, t.lookFor(span.Style, old.unseen, nil)))
	}
	object := clone(old.object, nil)
	image := partWhere(object, ofTag(atom.Img))
	if wanted.text != old.text {
		set(image, "alt", span.Text)
	}
	if caption := partWhere(object, ofClass("protyle-action__title")); wanted.Title != old.Title && caption != nil {
		set(image, "title", span.Title)
		fill(caption, adopt(newElement("span"), newText(span.Title)))
	}
	return objectChar(object)
}

// lookFor prefers the span of a neighbour, so that a corrected word stays part of it.
func (t *typist) lookFor(style markdown.Style, hidden unseen, near []char) *look {
	const nearest = 8
	key := lookKey{style, hidden}
	for _, c := range near[:min(len(near), nearest)] {
		if c.object == nil && (lookKey{c.Style, c.unseen}) == key {
			return c.look
		}
	}
	if t.looks[key] == nil {
		t.looks[key] = &look{style, hidden, newSpan(style, hidden).Attr}
	}
	return t.looks[key]
}
