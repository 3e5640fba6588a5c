package output

import (
	"encoding/json"
	"index/suffixarray"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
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
	folded   string
	searches int
	index    *suffixarray.Index
	emptied  int
	problems diag.List
}

// walk reports whether it emptied the value itself.
func (g *grounder) walk(value *node, s shape, path string, inherited bool) bool {
	grounded := inherited || s.isGrounded()
	if grounded && value.is(kindString) && !g.holds(fold(value.text)) {
		if g.emptied++; g.emptied <= mostProblems {
			g.problems = append(g.problems, ungrounded.New(excerpt(value.text, 60), shown(path)))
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
	if folded == "" {
		return true
	}
	switch g.searches++; g.searches {
	case 1:
		for _, source := range g.sources {
			g.folded += fold(source) + " " // No folded value has a space, so none can span two sources.
		}
	case mostScans:
		g.index = suffixarray.New([]byte(g.folded))
	}
	if g.index != nil {
		return g.index.Lookup([]byte(folded), 1) != nil
	}
	return strings.Contains(g.folded, folded)
}

// fold drops what a faithful copy may change: case, width, spacing and Markdown's marks.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r = narrow(r); unicode.IsSpace(r) || r >= '\u200b' && r <= '\u200d' || r == '\ufeff' || strings.ContainsRune("*_`\\", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
