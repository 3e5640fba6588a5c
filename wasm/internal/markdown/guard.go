package markdown

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/diag"
)

// Guard applies the filter's rules to nodes, so that an edit need pass only what is new in it.
type Guard struct{ filter }

// NewGuard lets the links, images, formulas and diagrams of the user's own nodes be used again.
func NewGuard(own []*Node) *Guard {
	g := &Guard{filter{held: map[string]bool{}, usedIDs: map[string]bool{}}}
	for _, n := range Leaves(own) {
		g.held[strings.ToLower(n.Info)+"\n"+n.Source], g.held["$"+n.Source] = true, n.Kind == Formula
		g.hold(n.Text)
		for _, row := range n.Rows {
			for _, cell := range row {
				g.hold(cell)
			}
		}
	}
	return g
}

func (g *Guard) hold(spans []Span) {
	for _, span := range spans {
		switch {
		case span.Marks&Math != 0:
			g.held["$"+span.Text] = true
		case span.Target == Image:
			g.held["!"+span.Address] = true
		case span.Target != NoTarget:
			g.held["]"+span.Address] = true
		}
	}
}

// Notices tell what was turned into text, code or a link.
func (g *Guard) Notices() diag.List { return g.notices }

// Span returns the span in a form that neither runs nor loads anything.
func (g *Guard) Span(span Span) Span {
	if span.Target == Image && !isAsset(span.Address) && !g.holds("!"+span.Address) {
		g.notice(imageLinked, span.Address)
		span.Target, span.Text = Hyperlink, cmp.Or(strings.TrimSpace(span.Text), span.Address)
	}
	if !g.mayPoint(span.Style) {
		span.Style = Style{Marks: span.Marks}
	}
	// SiYuan copies these into its HTML as they are.
	span.Address, span.Title, span.Memo = quoteAddress(span.Address), widen(span.Title), widen(span.Memo)
	if span.Target == Image {
		span.Text = widen(span.Text)
	}
	if span.CSS != "" && !g.mayStyle(span.CSS) {
		span.CSS = ""
	}
	if span.Marks&Math != 0 {
		if tex, ok := g.tex(span.Text); ok {
			span.Text = tex
		} else {
			g.notice(formulaShown, span.Text)
			span.Marks = Monospace
		}
	}
	return span
}

var quoteAddress = strings.NewReplacer(`"`, "%22", "<", "%3C", ">", "%3E", "\n", "%0A", "&#", "%26#", "&quot", "%26quot", "&lt", "%26lt", "&gt", "%26gt").Replace

func (g *Guard) mayPoint(style Style) bool {
	switch style.Target {
	case Hyperlink:
		return g.scanner("", inParagraph).mayLink(style.Address)
	case Annotation:
		return g.holds("]" + style.Address)
	case FixedReference, LiveReference:
		return IsID(style.Address)
	}
	return true
}

func (g *Guard) mayStyle(css string) bool {
	a := attribute{"style", css}
	if a.isHarmless() && a.isPlainStyle() && !strings.Contains(css, `"`) {
		return true
	}
	g.notice(attributeRefused, a.String())
	return false
}

// Block returns the node in a form that neither runs nor loads anything. Its spans and children are left to their own calls.
func (g *Guard) Block(n *Node) *Node {
	safe := *n
	safe.Attrs = maps.Clone(n.Attrs)
	maps.DeleteFunc(safe.Attrs, func(name, value string) bool { return name != "style" || !g.mayStyle(value) })
	switch language := strings.ToLower(n.Info); {
	case n.Kind == Raw:
		safe.Kind, safe.Info = Code, "html"
		if strings.HasPrefix(n.Source, "{{") {
			safe.Info = "text"
			g.notice(embedShown, n.Source)
		} else {
			g.notice(htmlShown, n.Source)
		}
	case n.Kind == Formula, n.Kind == Code && language == "math":
		if tex, ok := g.tex(n.Source); ok {
			safe.Kind, safe.Info, safe.Source = Formula, "", tex
		} else {
			g.notice(formulaShown, n.Source)
			safe.Kind, safe.Info = Code, "latex"
		}
	case n.Kind != Code:
	case !IsDrawn(language):
		safe.Info = n.Info[:len(n.Info)-len(strings.TrimLeftFunc(n.Info, isLanguageRune))]
		if IsDrawn(strings.ToLower(safe.Info)) || strings.EqualFold(safe.Info, "math") {
			safe.Info = "text"
		}
	case isSafeDiagram(language, n.Source) || g.holds(language+"\n"+n.Source):
		safe.Info = language
	default:
		g.notice(diagramShown, language)
		safe.Info = "text"
	}
	return &safe
}

// Redrawn is the new source for the user's own diagram or formula, if it may be drawn.
func Redrawn(old *Node, source string) (string, bool) {
	if safe := NewGuard(nil).Block(&Node{Kind: old.Kind, Info: old.Info, Source: source}); safe.Kind == old.Kind && safe.Info == old.Info {
		return safe.Source, true
	}
	// In the kinds that run no code, a line of plain labels can neither start nor alter anything that loads.
	isLabels := func(line string) bool {
		return !mayLoad(line) && !strings.ContainsFunc(line, func(r rune) bool {
			return r < utf8.RuneSelf && !isWordRune(r) && !strings.ContainsRune(" \t-,.:;>_", r)
		})
	}
	was, now := strings.Split(old.Source, "\n"), strings.Split(source, "\n")
	return source, slices.Contains([]string{"mindmap", "flowchart", "graphviz"}, old.Info) &&
		slices.EqualFunc(was, now, func(a, b string) bool { return a == b || isLabels(a) && isLabels(b) })
}

// AsTitle widens the signs that are new in a callout's title, which the kernel reads as Markdown once more and exports unescaped.
func AsTitle(spans, old []Span) []Span {
	safe, was := slices.Clone(spans), PlainText(old)
	for i, span := range safe {
		if !strings.Contains(was, span.Text) && !isInert(span.Text) {
			safe[i].Text = widen(span.Text)
		}
	}
	return safe
}

// OpensHTML is true of a text that starts with what a browser would take for a tag or an entity.
func OpensHTML(text string) bool {
	before, _, _ := strings.Cut(text[1:], "&")
	return text[0] == '<' && opensTag(text) || text[0] == '&' && hasEntity("&"+before)
}

// Escapes reports, for each byte of a block's text, whether SiYuan's editor would take it for a mark once the user types there.
func Escapes(text string) func(at int) bool {
	marker, counts := blockMarker(text), [256]int{}
	for i := range len(text) {
		counts[text[i]]++
	}
	return func(at int) bool {
		switch sign := text[at]; {
		case at == marker || at == 0 && (headingMarker(text) != "" || listMarker(text) == "*"):
			return true
		case sign == ':' || sign == '|' || sign == '\\' && (at+1 == len(text) || !isPunctuation(text[at+1])):
			return false
		case strings.IndexByte("`*~^$#_", sign) >= 0 && counts[sign] < 2:
			return false
		}
		return isMark(text, at)
	}
}
