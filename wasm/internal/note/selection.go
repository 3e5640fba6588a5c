package note

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"siyuan-copilot/wasm/internal/markdown"
)

// Selection is the part of a page that a run works on: the nodes that a model sees, and where each comes from.
type Selection struct {
	root    *element
	nodes   []*markdown.Node
	origins map[*markdown.Node]*origin
	// readable also has memos, and the blocks that a rewrite leaves alone.
	readable []*markdown.Node
	// fixed holds the nodes that are only in readable.
	fixed []*markdown.Node
	// whole lists the outermost blocks of which all is selected.
	whole []*element
	// memos holds each memo as a reader is shown it, and icons those of the callouts.
	memos, icons map[string]bool
	folded       bool
	// leaves has the innermost nodes of readable, each with its block.
	leaves []Leaf
	// LeftOut is the output that the page's Reader is not given.
	LeftOut []Omission
}

// origin is the place of a node among the blocks.
type origin struct {
	block *element
	// area holds head, body and tail, of which the node shows the body.
	area             *element
	head, body, tail []char
	// inline is true of text that was selected inside its block, and around is then the style that it was all in.
	inline bool
	around markdown.Style
	grid   *grid
}

func (o *origin) isCut() bool { return hasInk(o.head) || hasInk(o.tail) }

// view is a run of nodes in both forms.
type view struct{ nodes, readable []*markdown.Node }

func (v *view) add(other view) {
	v.nodes, v.readable = append(v.nodes, other.nodes...), append(v.readable, other.readable...)
}

func newSelection(root *element) *Selection {
	s := &Selection{root: root, origins: map[*markdown.Node]*origin{}, memos: map[string]bool{}, icons: map[string]bool{}}
	for _, mark := range marksIn(root) {
		takeSection(mark)
	}
	seen := s.viewIn(root, new(bool), false)
	for _, mark := range marksIn(root) {
		detach(mark)
	}
	s.nodes, s.readable = seen.nodes, seen.readable
	s.dropUnwritable()
	for n := range root.Descendants() {
		if memo := get(n, "data-inline-memo-content"); memo != "" {
			s.memos[memoSpan(memo).Text] = true
		} else if hasClass(n, "callout-icon") {
			s.icons[textOf(n)] = true
		}
	}
	return s
}

// takeSection moves the end of a selection from after a folded heading to after what is folded.
func takeSection(mark *element) {
	heading := mark.PrevSibling
	if mark.Data != endMark || heading == nil || !isFolded(heading) {
		return
	}
	before := mark
	for next := mark.NextSibling; next != nil && !isMark(next); next = next.NextSibling {
		if isHeading(next) && get(next, "data-subtype") <= get(heading, "data-subtype") {
			break
		}
		if isBlock(next) {
			before = next
		}
	}
	if before != mark {
		putAfter(mark, before)
	}
}

// dropUnwritable leaves alone what would not come back from Markdown as it went, so that an echo can never change it.
func (s *Selection) dropUnwritable() {
	s.nodes = slices.DeleteFunc(s.nodes, func(n *markdown.Node) bool {
		text, reader := markdown.Write([]*markdown.Node{n})
		if read := reader.Read(text); len(read) == 1 && read[0].Key() == n.Key() {
			return false
		}
		s.fixed = append(s.fixed, n)
		return true
	})
}

func (s *Selection) viewIn(parent *element, selected *bool, inWhole bool) (seen view) {
	for _, n := range partsWhere(parent, func(n *element) bool { return isBlock(n) || isMark(n) }) {
		if !isBlock(n) {
			follow(n, selected)
			continue
		}
		marks := marksIn(n)
		isWhole := *selected && len(marks) == 0
		if isWhole && !inWhole {
			s.whole = append(s.whole, n)
		}
		switch {
		case !*selected && len(marks) == 0:
		case len(blocksIn(n)) > 0:
			seen.add(s.viewOfContainer(n, selected, isWhole))
		default:
			s.folded = s.folded || isFolded(n) && len(marks) < 2
			seen.add(s.record(n, s.viewOfLeaf(n, selected, marks)))
		}
	}
	return seen
}

func (s *Selection) viewOfContainer(block *element, selected *bool, isWhole bool) view {
	entered := *selected
	var inner view
	if area := textArea(block); area != nil && (len(marksIn(area)) > 0 || hasOwnTitle(block)) {
		inner = s.record(block, s.viewOfText(&markdown.Node{Kind: markdown.Title}, block, area, new(*selected), !entered && len(marksIn(area)) > 1))
	}
	inner.add(s.viewIn(block, selected, isWhole))
	n := &markdown.Node{Kind: markdown.Quote}
	switch kind := typeOf(block); {
	case kind == listBlock:
		for _, nodes := range [][]*markdown.Node{inner.nodes, inner.readable} {
			if len(nodes) > 0 {
				nodes[0].Apart = true
			}
		}
		return inner
	case !entered && !*selected, !slices.Contains([]string{itemBlock, quoteBlock, calloutBlock}, kind):
		// A model sees no layout, and not the container that all of the selection is in.
		for _, child := range slices.Concat(inner.nodes, inner.readable) {
			if child.Kind == markdown.Title {
				child.Kind = markdown.Paragraph
			}
		}
		return inner
	case kind == itemBlock:
		n = itemNode(block)
	case kind == calloutBlock:
		n.Kind, n.Info = markdown.Callout, get(block, "data-subtype")
	}
	var seen view
	if len(inner.readable) > 0 {
		readable := *n
		readable.Children, seen.readable = inner.readable, []*markdown.Node{&readable}
	}
	if len(inner.nodes) > 0 {
		n.Children, seen.nodes, s.origins[n] = inner.nodes, []*markdown.Node{n}, &origin{block: block}
	}
	return seen
}

func hasOwnTitle(container *element) bool {
	title := textArea(container)
	return title != nil && textOf(title) != usualTitle(get(container, "data-subtype"))
}

func (s *Selection) viewOfLeaf(block *element, selected *bool, marks []*element) view {
	inline := !*selected && len(marks) > 1
	after := *selected
	followAll(block, &after)
	defer func() { *selected = after }()

	n, area := &markdown.Node{}, textArea(block)
	switch kind := typeOf(block); {
	case kind == tableBlock && !hasRichCells(block):
		return s.viewOfTable(block, marks, inline)
	case area != nil:
		if kind == codeBlock {
			n.Kind, n.Info = markdown.Code, languageOf(block)
		} else if level := strings.TrimPrefix(get(block, "data-subtype"), "h"); kind == headingBlock && level != "" {
			n.Kind, n.Info = markdown.Heading, strings.Repeat("#", min(max(int(level[0]-'0'), 1), 6))
		}
		// A mark may be beside the text, where a browser often puts the end of a range.
		for part := range parts(block) {
			if part == area {
				break
			}
			follow(part, selected)
		}
		return s.viewOfText(n, block, area, selected, inline)
	case kind == ruleBlock:
		n.Kind = markdown.Rule
	case kind == codeBlock && sourceOf(block) != "":
		n.Kind, n.Info, n.Source = markdown.Code, get(block, "data-subtype"), strings.TrimRight(sourceOf(block), "\n")
	case kind == formulaBlock && strings.TrimSpace(sourceOf(block)) != "":
		n.Kind, n.Source = markdown.Formula, strings.TrimSpace(sourceOf(block))
	default:
		return s.viewOfFixed(block)
	}
	s.origins[n] = &origin{block: block}
	return view{[]*markdown.Node{n}, []*markdown.Node{n}}
}

func languageOf(code *element) string {
	if label := partWhere(code, ofClass("protyle-action__language")); label != nil {
		language, _, _ := strings.Cut(strings.TrimSpace(textOf(label)), " ")
		return language
	}
	return ""
}

func (s *Selection) viewOfText(n *markdown.Node, block, area *element, selected *bool, inline bool) view {
	chars := charsOf(area, selected)
	isText := func(c char) bool { return c.selected && c.isInk() }
	start, end := slices.IndexFunc(chars, isText), len(chars)
	if start < 0 {
		return view{}
	}
	for !isText(chars[end-1]) {
		end--
	}
	for n.Kind == markdown.Code && start > 0 && chars[start-1].selected && chars[start-1].text != "\n" {
		start-- // The first line's indentation is part of it.
	}
	o := &origin{block: block, area: area, head: chars[:start:start], body: chars[start:end:end], tail: chars[end:], inline: inline}
	s.origins[n] = o
	if n.Kind == markdown.Code {
		n.Source = plainText(shown(o.body))
		return view{[]*markdown.Node{n}, []*markdown.Node{n}}
	}
	if n.Kind == markdown.Heading && (inline || hasInk(o.head)) {
		n.Kind, n.Info = markdown.Paragraph, ""
	}
	body := o.body
	if first := body[0]; inline && o.isCut() && !first.IsObject() && !slices.ContainsFunc(body, func(c char) bool { return c.look != first.look }) {
		o.around, body = first.Style, slices.Clone(body)
		bare := &look{unseen: first.unseen}
		for i := range body {
			body[i].look = bare
		}
	}
	readable := *n
	n.Text, readable.Text = spansOf(body, false), spansOf(body, true)
	return view{[]*markdown.Node{n}, []*markdown.Node{&readable}}
}

// viewOfFixed shows a block that is not text as SiYuan writes it in Markdown.
func (s *Selection) viewOfFixed(block *element) view {
	n := &markdown.Node{Kind: markdown.Raw}
	switch carrier, player := partWhere(block, func(part *element) bool { return part.Data == "protyle-html" }), partWhere(block, ofTag(atom.Iframe, atom.Video, atom.Audio)); {
	case typeOf(block) == embedBlock:
		n.Source = "{{" + strings.ReplaceAll(sourceOf(block), "\n", "_esc_newline_") + "}}"
	case carrier != nil:
		// A blank line would end it.
		lines := strings.Split(sourceOf(carrier), "\n")
		n.Source = strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" }), "\n")
		if !strings.HasPrefix(n.Source, "<div") {
			n.Source = "<div>\n" + n.Source + "\n</div>"
		}
	case player != nil:
		n.Source = render(newElement(player.Data, "src", get(player, "src")))
	case typeOf(block) == tableBlock:
		n = gridOf(block, nil).node(true)
	case get(block, "data-av-id") != "":
		n.Source = render(newElement("div", "data-type", typeOf(block), "data-av-id", get(block, "data-av-id"), "data-av-type", get(block, "data-av-type")))
	default:
		n = &markdown.Node{Text: []markdown.Span{{Text: strings.TrimSpace(textOf(block))}}}
	}
	if strings.TrimSpace(n.Plain()) == "" {
		return view{}
	}
	s.fixed = append(s.fixed, n)
	return view{readable: []*markdown.Node{n}}
}

// Markdown is what a rewrite is asked of.
func (s *Selection) Markdown() string {
	text, _ := markdown.Write(s.nodes)
	return text
}

// Text is Markdown with memos and with the blocks that are not text, for a model that only reads. Rewrite takes an answer to it too.
func (s *Selection) Text() string {
	text, _ := markdown.Write(s.readable)
	return text
}

// Leaf is what a model reads of an innermost block.
type Leaf struct {
	ID   string
	Node *markdown.Node
}

func (s *Selection) record(block *element, seen view) view {
	for _, n := range seen.readable {
		s.leaves = append(s.leaves, Leaf{idOf(block), n})
	}
	return seen
}

// Leaves are those of Text, in order.
func (s *Selection) Leaves() []Leaf { return s.leaves }

// Ends are the ids of the first and last innermost blocks.
func (s *Selection) Ends() (first, last string) {
	if leaves := markdown.Leaves(s.nodes); len(leaves) > 0 {
		return idOf(s.origins[leaves[0]].block), idOf(s.origins[leaves[len(leaves)-1]].block)
	}
	return "", ""
}

// HasFolded is true if the selection holds a folded heading, under which an editor's page lacks the blocks.
func (s *Selection) HasFolded() bool { return s.folded }

// markdownOf is for the review.
func markdownOf(blocks []*element) string {
	root := adopt(newElement("div"), newComment(startMark))
	for _, block := range blocks {
		root.AppendChild(clone(block, nil))
	}
	s := &Selection{origins: map[*markdown.Node]*origin{}}
	text, _ := markdown.Write(s.viewIn(root, new(bool), false).readable)
	return text
}
