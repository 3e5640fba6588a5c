package note

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/markdown"
)

// New turns Markdown that has passed the filter into blocks, and lists the ids of the outermost.
func New(filtered string) (dom string, ids []string) {
	nodes := markdown.Reader{}.Read(filtered)
	t := newTypist(nodes)
	t.filtered = true
	root := newElement("div")
	adopt(root, t.blocks(nodes, t.block)...)
	blocks := blocksIn(root)
	return render(blocks...), idsOf(blocks)
}

// Anchor stands for a block in an Edit that only puts others beside it.
func Anchor(id string) string { return render(anchor(id)) }

func anchor(id string) *element { return newElement("div", "data-node-id", id) }

// blocks makes each node with the given function, and puts the items in lists.
func (t *typist) blocks(nodes []*markdown.Node, blockFor func(*markdown.Node) *element) (blocks []*element) {
	var list *element
	for _, n := range nodes {
		block := blockFor(n)
		switch {
		case n.Kind != markdown.Item:
			list, blocks = nil, append(blocks, block)
		case list == nil || n.Apart || get(list, "data-subtype") != get(block, "data-subtype"):
			list = newList(block)
			blocks = append(blocks, list)
		default:
			setNumber(block, numberOf(list.LastChild.PrevSibling)+1)
			putBefore(block, list.LastChild)
		}
	}
	return blocks
}

func (t *typist) block(n *markdown.Node) *element {
	return t.blockAround(n, t.blocks(withoutTitle(n), t.block))
}

func withoutTitle(n *markdown.Node) []*markdown.Node {
	if len(n.Children) > 0 && n.Children[0].Kind == markdown.Title {
		return n.Children[1:]
	}
	return n.Children
}

// blockAround makes one block, with the given ones in it if it is a container.
func (t *typist) blockAround(n *markdown.Node, children []*element) *element {
	if !t.filtered || n.Kind == markdown.Code {
		n = t.guard.Block(n)
	}
	if !n.IsLeaf() && (len(children) == 0 || n.Kind == markdown.Item && typeOf(children[0]) == listBlock) {
		children = slices.Insert(children, 0, newParagraph())
	}
	block := t.shape(n, children)
	for _, name := range slices.Sorted(maps.Keys(n.Attrs)) {
		if isUsers(name) && !markdown.ReservedAttribute(name) {
			set(block, name, n.Attrs[name])
		}
	}
	return block
}

func (t *typist) shape(n *markdown.Node, children []*element) *element {
	switch n.Kind {
	case markdown.Rule:
		return adopt(newElement("div", "data-node-id", NewID(), "data-type", ruleBlock, "class", "hr"), newElement("div"))
	case markdown.Code:
		return newCode(n.Info, n.Source)
	case markdown.Formula:
		return newDrawing(formulaBlock, "math", n.Source)
	case markdown.Table:
		return t.newTable(n)
	case markdown.Raw:
		return newRaw(n.Source)
	case markdown.Quote:
		return newBlock(quoteBlock, "bq", children...)
	case markdown.Callout:
		return t.newCallout(n, children)
	case markdown.Item:
		item := newBlock(itemBlock, "li", append([]*element{newElement("div", "class", "protyle-action")}, children...)...)
		setItem(item, n)
		return item
	case markdown.SuperBlock:
		return newSuperBlock(n.Info, children...)
	}
	block := newParagraph()
	setLevel(block, n)
	writeChars(textArea(block), withCaretRoom(t.reword(nil, n.Text)))
	return block
}

// withCaretRoom lets the caret stand on either side of the edge of code, a key or a tag, as SiYuan's own blocks do.
func withCaretRoom(chars []char) (spaced []char) {
	needsRoom := func(at int) bool {
		return at >= 0 && at < len(chars) && chars[at].Marks&(markdown.Monospace|markdown.Keyboard|markdown.Tag) != 0
	}
	for i, c := range chars {
		if needsRoom(i) && i == 0 {
			spaced = append(spaced, char{text: zeroWidth, look: plain})
		}
		if needsRoom(i) && (i == 0 || chars[i-1].look != c.look) {
			spaced = append(spaced, char{text: zeroWidth, look: c.look})
		}
		if spaced = append(spaced, c); needsRoom(i) && (i+1 == len(chars) || chars[i+1].look != c.look) {
			spaced = append(spaced, char{text: zeroWidth, look: plain})
		}
	}
	return spaced
}

func newBlock(kind, class string, content ...*element) *element {
	badges := adopt(newElement("div", "class", "protyle-attr", "contenteditable", "false"), newText(zeroWidth))
	return adopt(newElement("div", "data-node-id", NewID(), "data-type", kind, "class", class), append(content, badges)...)
}

func newParagraph() *element {
	return newBlock(paragraphBlock, "p", newElement("div", "contenteditable", "true", "spellcheck", "false"))
}

// setLevel makes a block the paragraph or heading that the node is.
func setLevel(block *element, n *markdown.Node) {
	setClass(block, cmp.Or(get(block, "data-subtype"), "p"), false)
	kind, level := paragraphBlock, ""
	if n.Kind == markdown.Heading {
		kind, level = headingBlock, "h"+strconv.Itoa(len(n.Info))
	}
	set(block, "data-type", kind)
	set(block, "data-subtype", level)
	setClass(block, cmp.Or(level, "p"), true)
}

func newSuperBlock(layout string, children ...*element) *element {
	block := newBlock(superBlock, "sb", children...)
	set(block, "data-sb-layout", layout)
	return block
}

func icon(name string) *element {
	use := newElement("use")
	use.Attr = []html.Attribute{{Namespace: "xlink", Key: "href", Val: "#icon" + name}}
	return adopt(newElement("svg"), use)
}

func button(classes, name string) *element {
	return adopt(newElement("span", "class", "ariaLabel protyle-icon "+classes, "data-position", "4north"), icon(name))
}

func newCode(language, source string) *element {
	if markdown.IsDrawn(language) {
		return newDrawing(codeBlock, language, source)
	}
	label := adopt(newElement("span", "class", "protyle-action--first protyle-action__language", "contenteditable", "false"), newText(language))
	bar := adopt(newElement("div", "class", "protyle-action"), label, newElement("span", "class", "fn__flex-1"),
		button("protyle-icon--first protyle-action__copy", "Copy"), button("protyle-icon--last protyle-action__menu", "More"))
	text := adopt(newElement("div", "contenteditable", "true", "style", "flex: 1", "spellcheck", "false"), newText(source+"\n"))
	return newBlock(codeBlock, "code-block", bar, adopt(newElement("div", "class", "hljs"), newElement("div"), text))
}

func newDrawing(kind, subtype, source string) *element {
	block := newBlock(kind, "render-node", newElement("div", "spin", "1"))
	set(block, "data-content", source)
	set(block, "data-subtype", subtype)
	return block
}

func newRaw(source string) *element {
	if query, isEmbed := strings.CutPrefix(source, "{{"); isEmbed {
		block := newBlock(embedBlock, "render-node")
		set(block, "data-content", strings.TrimSpace(strings.TrimSuffix(query, "}}")))
		return block
	}
	bar := adopt(newElement("div", "class", "protyle-icons"),
		button("protyle-icon--first protyle-action__edit", "Edit"), button("protyle-action__menu protyle-icon--last", "More"))
	block := newBlock(htmlBlock, "render-node", bar, adopt(newElement("div"), newElement("protyle-html", "data-content", source)))
	set(block, "data-subtype", "block")
	return block
}

var calloutIcons = map[string]string{"NOTE": "✏️", "TIP": "💡", "IMPORTANT": "❗", "WARNING": "⚠️", "CAUTION": "🚨"}

// usualTitle is what SiYuan shows for a callout that has no title of its own.
func usualTitle(kind string) string {
	if calloutIcons[kind] == "" {
		return ""
	}
	return kind[:1] + strings.ToLower(kind[1:])
}

func (t *typist) newCallout(n *markdown.Node, children []*element) *element {
	info := adopt(newElement("div", "class", "callout-info"), newElement("span", "class", "callout-icon"), newElement("span", "class", "callout-title"))
	block := newBlock(calloutBlock, "callout", info, adopt(newElement("div", "class", "callout-content"), children...))
	set(block, "contenteditable", "false")
	setCallout(block, n.Info)
	if len(withoutTitle(n)) < len(n.Children) {
		writeChars(textArea(block), t.reword(nil, markdown.AsTitle(n.Children[0].Text, nil)))
	}
	return block
}

// setCallout changes the icon and title with the type, unless they are the user's own.
func setCallout(block *element, kind string) {
	was := get(block, "data-subtype")
	if calloutIcons[strings.ToUpper(kind)] != "" {
		kind = strings.ToUpper(kind)
	}
	if kind == was {
		return
	}
	set(block, "data-subtype", kind)
	if sign := partWhere(block, ofClass("callout-icon")); sign != nil && textOf(sign) == calloutIcons[was] {
		fill(sign, newText(calloutIcons[kind]))
	}
	if title := textArea(block); title != nil && textOf(title) == usualTitle(was) {
		fill(title, newText(usualTitle(kind)))
	}
}

func newSpan(style markdown.Style, hidden unseen) *element {
	span := newElement("span", "style", hidden.css, "data-inline-memo-content", hidden.memo)
	var types []string
	for i, name := range markdown.MarkNames {
		if style.Marks&(1<<i) != 0 {
			types = append(types, name)
		}
	}
	point := func(kind string, attributes ...string) {
		types = append(types, kind)
		span.Attr = append(span.Attr, newElement("span", attributes...).Attr...)
	}
	switch style.Target {
	case markdown.Hyperlink:
		point("a", "data-href", style.Address, "data-title", style.Title)
	case markdown.FixedReference:
		point("block-ref", "data-subtype", "s", "data-id", style.Address)
	case markdown.LiveReference:
		point("block-ref", "data-subtype", "d", "data-id", style.Address)
	case markdown.Annotation:
		point("file-annotation-ref", "data-id", style.Address)
	}
	if hidden.css != "" {
		types = append(types, "text")
	}
	if hidden.memo != "" {
		types = append(types, "inline-memo")
	}
	span.Attr = append(newElement("span", "data-type", strings.Join(types, " ")).Attr, span.Attr...)
	return span
}

// newObject makes an image, or else a formula with the given look.
func newObject(span markdown.Span, like *look) *element {
	if span.Target != markdown.Image {
		formula := newElement("span")
		formula.Attr = slices.Clone(like.attrs)
		for pair := range slices.Chunk([]string{"data-subtype", "math", "data-content", escapeSource(span.Text), "contenteditable", "false", "class", "render-node"}, 2) {
			set(formula, pair[0], pair[1])
		}
		return formula
	}
	more := icon("More")
	set(more, "class", "svg")
	frame := adopt(newElement("span"),
		adopt(newElement("span", "class", "protyle-action protyle-icons"), adopt(newElement("span", "class", "protyle-icon protyle-icon--only"), more)),
		newElement("img", "src", span.Address, "data-src", span.Address, "loading", "lazy", "alt", span.Text, "title", span.Title),
		newElement("span", "class", "protyle-action__drag"),
		adopt(newElement("span", "class", "protyle-action__title"), adopt(newElement("span"), newText(span.Title))))
	margin := func() *element { return adopt(newElement("span"), newText(" ")) }
	return adopt(newElement("span", "contenteditable", "false", "data-type", "img", "class", "img"), margin(), frame, margin())
}
