package output

import (
	"bytes"
	"encoding/json"
	"index/suffixarray"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// Ground empties each grounded string that none of the sources holds, and reports it. From a list of strings it is removed.
func (s *Spec) Ground(data json.RawMessage, sources ...string) (json.RawMessage, diag.List) {
	value, g := decode(data), grounder{sources: sources}
	g.walk(value, s.top().possible(), "", false)
	if g.emptied > len(g.problems) {
		g.problems = append(g.problems, andMore.New(g.emptied-len(g.problems)))
	}
	return value.json(), g.problems
}

type grounder struct {
	sources  []string
	folded   []byte
	midWord  []bool // for each byte of folded
	found    map[string]bool
	index    *suffixarray.Index
	emptied  int
	problems diag.List
}

// walk reports whether it emptied the value itself.
func (g *grounder) walk(value *node, s shape, path string, inherited bool) bool {
	grounded := inherited || s.isGrounded()
	if grounded && value.is(kindString) && !g.holds(fold(value.text)) {
		if g.emptied++; g.emptied <= mostProblems {
			g.problems = append(g.problems, ungrounded.New(textutil.Cut(value.text, 60), shown(path)))
		}
		value.text = ""
		return true
	}
	var kept []*node
	for i, child := range value.children {
		childShape, childPath := s.child(value, i, path)
		if !g.walk(child, childShape, childPath, grounded) || value.is(kindObject) {
			kept = append(kept, child)
		}
	}
	value.children = kept
	return false
}

// holds scans for the first few values. For many, an index keeps the time linear.
func (g *grounder) holds(folded string) bool {
	const mostScans = 200
	if found, seen := g.found[folded]; seen || folded == "" {
		return found || folded == ""
	}
	switch len(g.found) {
	case 0:
		g.foldSources()
	case mostScans:
		g.index = suffixarray.New(g.folded)
	}
	// "Tom" is not in "tomorrow", nor "2日" in "12日".
	isWhole := func(start int) bool { return !g.midWord[start] && !g.midWord[start+len(folded)] }
	found := false
	if g.index != nil {
		found = slices.ContainsFunc(g.index.Lookup([]byte(folded), -1), isWhole)
	}
	for at := 0; g.index == nil && !found; at++ {
		skipped := bytes.Index(g.folded[at:], []byte(folded))
		if skipped < 0 {
			break
		}
		at += skipped
		found = isWhole(at)
	}
	g.found[folded] = found
	return found
}

func (g *grounder) foldSources() {
	g.found = map[string]bool{}
	for _, source := range g.sources {
		previous := ' '
		for _, r := range source {
			if folded := foldRune(r); folded >= 0 {
				g.midWord = append(g.midWord, sameWord(previous, textutil.Narrow(r)))
				g.midWord = append(g.midWord, make([]bool, utf8.RuneLen(folded)-1)...)
				g.folded = utf8.AppendRune(g.folded, folded)
			}
			previous = textutil.Narrow(r)
		}
		// No folded value has a space, so none can span two sources.
		g.folded, g.midWord = append(g.folded, ' '), append(g.midWord, false)
	}
}

func sameWord(a, b rune) bool {
	return unicode.IsDigit(a) && unicode.IsDigit(b) || unicode.Is(unicode.Latin, a) && unicode.Is(unicode.Latin, b)
}

// fold drops what a faithful copy may change: case, width, spacing and Markdown's marks.
func fold(text string) string { return strings.Map(foldRune, text) }

func foldRune(r rune) rune {
	if r = textutil.Narrow(r); unicode.IsSpace(r) || r >= '\u200b' && r <= '\u200d' || r == '\ufeff' || strings.ContainsRune("*_`\\", r) {
		return -1
	}
	return unicode.ToLower(r)
}
