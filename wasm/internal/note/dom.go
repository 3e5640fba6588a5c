// Package note holds the blocks of a note. It writes them as Markdown for a model, and turns the answer into the
// smallest edits of the same blocks, so that what Markdown cannot carry stays where it is.
package note

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"siyuan-copilot/wasm/internal/diag"
)

// SiYuan's types of block.
const (
	paragraphBlock = "NodeParagraph"
	headingBlock   = "NodeHeading"
	listBlock      = "NodeList"
	itemBlock      = "NodeListItem"
	quoteBlock     = "NodeBlockquote"
	calloutBlock   = "NodeCallout"
	superBlock     = "NodeSuperBlock"
	tableBlock     = "NodeTable"
	codeBlock      = "NodeCodeBlock"
	formulaBlock   = "NodeMathBlock"
	ruleBlock      = "NodeThematicBreak"
	embedBlock     = "NodeBlockQueryEmbed"
	htmlBlock      = "NodeHTMLBlock"
)

const zeroWidth = "\u200b"

var unreadable = diag.Define(diag.Error, "note.unreadable", "The note's blocks cannot be read: {cause}", "无法读取笔记中的块：{cause}")

type element = html.Node

// parse returns an element that holds the DOM.
func parse(dom string) (*element, error) {
	root := newElement("div")
	nodes, err := html.ParseFragment(strings.NewReader(dom), root)
	if err != nil {
		return nil, unreadable.New(err)
	}
	return adopt(root, nodes...), nil
}

func render(nodes ...*element) string {
	var out strings.Builder
	for _, n := range nodes {
		_ = html.Render(&out, n) // A builder takes every write.
	}
	return out.String()
}

// newElement takes attributes as names and values in turn.
func newElement(tag string, attributes ...string) *element {
	made := &element{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))}
	for pair := range slices.Chunk(attributes, 2) {
		set(made, pair[0], pair[1])
	}
	return made
}

func newText(text string) *element { return &element{Type: html.TextNode, Data: text} }

func newComment(text string) *element { return &element{Type: html.CommentNode, Data: text} }

func adopt(parent *element, children ...*element) *element {
	for _, child := range children {
		parent.AppendChild(detach(child))
	}
	return parent
}

func detach(n *element) *element {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
	return n
}

func putBefore(n, next *element) { next.Parent.InsertBefore(detach(n), next) }

func putAfter(n, previous *element) { previous.Parent.InsertBefore(detach(n), previous.NextSibling) }

func swap(old, fresh *element) {
	putBefore(fresh, old)
	detach(old)
}

func fill(parent *element, children ...*element) {
	for parent.FirstChild != nil {
		detach(parent.FirstChild)
	}
	adopt(parent, children...)
}

// clone notes each copy in twins, unless that is nil.
func clone(n *element, twins map[*element]*element) *element {
	twin := &element{Type: n.Type, Data: n.Data, DataAtom: n.DataAtom, Namespace: n.Namespace, Attr: slices.Clone(n.Attr)}
	if twins != nil {
		twins[n] = twin
	}
	for child := range n.ChildNodes() {
		twin.AppendChild(clone(child, twins))
	}
	return twin
}

func identical(a, b *element) bool {
	if a == nil || b == nil || a.Type != b.Type || a.Data != b.Data || !slices.Equal(a.Attr, b.Attr) {
		return a == b
	}
	for a, b = a.FirstChild, b.FirstChild; a != nil && b != nil; a, b = a.NextSibling, b.NextSibling {
		if !identical(a, b) {
			return false
		}
	}
	return a == b
}

func get(n *element, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// set removes the attribute if the value is empty.
func set(n *element, name, value string) {
	switch at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); {
	case at < 0 && value != "":
		n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
	case value != "":
		n.Attr[at].Val = value
	case at >= 0:
		n.Attr = slices.Delete(n.Attr, at, at+1)
	}
}

func hasClass(n *element, class string) bool {
	return slices.Contains(strings.Fields(get(n, "class")), class)
}

func setClass(n *element, class string, present bool) {
	classes := slices.DeleteFunc(strings.Fields(get(n, "class")), func(other string) bool { return other == class })
	if present {
		classes = append(classes, class)
	}
	set(n, "class", strings.Join(classes, " "))
}

func idOf(n *element) string { return get(n, "data-node-id") }

func typeOf(n *element) string { return get(n, "data-type") }

func isBlock(n *element) bool { return n.DataAtom == atom.Div && idOf(n) != "" }

// parts yields what is inside an element, in order, down to the nearest blocks and with them.
func parts(parent *element) iter.Seq[*element] {
	return func(yield func(*element) bool) { yieldParts(parent, yield) }
}

func yieldParts(parent *element, yield func(*element) bool) bool {
	for child := range parent.ChildNodes() {
		if !yield(child) || !isBlock(child) && !yieldParts(child, yield) {
			return false
		}
	}
	return true
}

func partsWhere(parent *element, wanted func(*element) bool) (found []*element) {
	for part := range parts(parent) {
		if wanted(part) {
			found = append(found, part)
		}
	}
	return found
}

func partWhere(parent *element, wanted func(*element) bool) *element {
	for part := range parts(parent) {
		if wanted(part) {
			return part
		}
	}
	return nil
}

func ofClass(class string) func(*element) bool {
	return func(n *element) bool { return hasClass(n, class) }
}

func ofTag(tags ...atom.Atom) func(*element) bool {
	return func(n *element) bool { return slices.Contains(tags, n.DataAtom) }
}

// blocksIn leaves out the results of an embed, which live elsewhere.
func blocksIn(parent *element) []*element {
	if typeOf(parent) == embedBlock {
		return nil
	}
	return partsWhere(parent, isBlock)
}

// allBlocks lists the blocks and all that are inside them, in order.
func allBlocks(blocks ...*element) (all []*element) {
	for _, block := range blocks {
		all = append(append(all, block), allBlocks(blocksIn(block)...)...)
	}
	return all
}

func byID(blocks []*element) map[string]*element {
	index := make(map[string]*element, len(blocks))
	for _, block := range blocks {
		index[idOf(block)] = block
	}
	return index
}

func idsOf(blocks []*element) (ids []string) {
	for _, block := range blocks {
		ids = append(ids, idOf(block))
	}
	return ids
}

// holderOf is the block that an element is in, or nil.
func holderOf(n *element) *element {
	for outer := range n.Ancestors() {
		if isBlock(outer) {
			return outer
		}
	}
	return nil
}

// isWithin is also true of the block itself.
func isWithin(block, outer *element) bool {
	return block == outer || slices.Contains(slices.Collect(block.Ancestors()), outer)
}

// textArea is the element that holds the text of a paragraph, heading, code block or callout's title. Others have none.
func textArea(block *element) *element {
	isEditable := func(n *element) bool { return n.DataAtom == atom.Div && get(n, "contenteditable") != "" }
	switch typeOf(block) {
	case paragraphBlock, headingBlock:
		return partWhere(block, func(n *element) bool { return isEditable(n) && !hasClass(n, "protyle-attr") })
	case codeBlock:
		return partWhere(block, func(n *element) bool { return isEditable(n) && hasClass(n.Parent, "hljs") })
	case calloutBlock:
		return partWhere(block, ofClass("callout-title"))
	}
	return nil
}

func textOf(n *element) string {
	var out strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			out.WriteString(inner.Data)
		}
	}
	return strings.ReplaceAll(out.String(), zeroWidth, "")
}

// SiYuan's editor escapes a formula, diagram, query or memo once more inside its attribute, and reads it with or without.
var (
	escapeSource   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace
	unescapeSource = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`, "&#34;", `"`, "&#39;", "'").Replace
)

func sourceOf(n *element) string { return unescapeSource(get(n, "data-content")) }

func isFolded(block *element) bool { return typeOf(block) == headingBlock && get(block, "fold") == "1" }

// isUsers is true of an attribute that a user attaches to a block.
func isUsers(name string) bool {
	return strings.HasPrefix(name, "custom-") || slices.Contains([]string{"name", "alias", "memo", "bookmark", "style", "fold"}, name)
}

// NewID makes a block id.
func NewID() string {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789"
	id := []byte(time.Now().Format("20060102150405-"))
	for range 7 {
		id = append(id, letters[rand.IntN(len(letters))])
	}
	return string(id)
}
