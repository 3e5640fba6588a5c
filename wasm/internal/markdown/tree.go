package markdown

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Kind is what a Node is.
type Kind int

// The kinds. Those from Quote on hold other nodes.
const (
	Paragraph Kind = iota
	Heading
	// Title is the first child of a callout that has one.
	Title
	Rule
	Code
	Formula
	Table
	// Raw is an embed or a block of HTML, as it is written.
	Raw
	Quote
	Callout
	// Item has no list around it: a list is the items that follow each other.
	Item
	SuperBlock
)

// Node is a block of a text.
type Node struct {
	Kind     Kind
	Children []*Node
	// Info is a heading's marks, the language of code, a callout's type, an item's marker or a super block's layout.
	Info string
	// Task is what is in an item's box. It is empty if there is no box.
	Task string
	// Apart is true of an item that starts a list right after another list.
	Apart bool
	Text  []Span
	// Source is the content of Code, Formula and Raw.
	Source string
	// Rows has the head first. Align has "left", "center", "right" or "" for each column.
	Rows  [][][]Span
	Align []string
	Attrs map[string]string
}

// IsLeaf is false of a node that holds others.
func (n *Node) IsLeaf() bool { return n.Kind < Quote }

// IsText is true of a node whose content is Text.
func (n *Node) IsText() bool { return n.Kind <= Title }

// IsNumbered is true of an item with a number.
func (n *Node) IsNumbered() bool { return n.Kind == Item && startsWithAny(n.Info, digits) }

// Plain is a leaf's text without its styles.
func (n *Node) Plain() string {
	lines := []string{PlainText(n.Text) + n.Source}
	for _, row := range n.Rows {
		for _, cell := range row {
			lines = append(lines, PlainText(cell))
		}
	}
	return strings.Join(lines, "\n")
}

// Leaves lists the innermost nodes in order.
func Leaves(nodes []*Node) (leaves []*Node) {
	for _, n := range nodes {
		if n.IsLeaf() {
			leaves = append(leaves, n)
		} else {
			leaves = append(leaves, Leaves(n.Children)...)
		}
	}
	return leaves
}

// Marks is a set of the styles that need no value.
type Marks uint16

// The marks. The text of a span with Math is TeX.
const (
	Strong Marks = 1 << iota
	Emphasis
	Strike
	Highlight
	Underline
	Superscript
	Subscript
	Keyboard
	Tag
	Monospace
	Math
)

// MarkNames holds SiYuan's name for each mark, in the order of their bits.
var MarkNames = []string{"strong", "em", "s", "mark", "u", "sup", "sub", "kbd", "tag", "code", "inline-math"}

// MarkNamed is 0 for an unknown name.
func MarkNamed(name string) Marks {
	if i := slices.Index(MarkNames, name); i >= 0 {
		return 1 << i
	}
	return 0
}

// TargetKind is the way in which a span points somewhere.
type TargetKind int

// The kinds of target. The text of an Image is its description.
const (
	NoTarget TargetKind = iota
	Hyperlink
	FixedReference
	// LiveReference follows the text of its block.
	LiveReference
	Annotation
	Image
)

// Style is all that Markdown says about a piece of text.
type Style struct {
	Marks          Marks
	Target         TargetKind
	Address, Title string
}

// IsObject is true of an image or formula, which is one thing and not a run of characters.
func (s Style) IsObject() bool { return s.Target == Image || s.Marks&Math != 0 }

// Span is text in one style.
type Span struct {
	Text string
	Style
	// Escaped text was written with a backslash.
	Escaped bool
	// CSS and Memo are read from SiYuan's own form of a span, and never written.
	CSS, Memo string
}

// PlainText joins the spans' text.
func PlainText(spans []Span) string {
	var out strings.Builder
	for _, span := range spans {
		out.WriteString(span.Text)
	}
	return out.String()
}

// Key is the same for two nodes that say the same: it leaves out what Markdown does not keep exactly,
// such as an item's number, the style of a space and the spaces at the ends of a line.
func (n *Node) Key() string {
	var out strings.Builder
	info := n.Info
	if n.Kind == Item {
		info = fmt.Sprint(n.IsNumbered(), strings.ToUpper(n.Task))
	}
	fmt.Fprintf(&out, "%d %q %q %s", n.Kind, info, n.Source, spansKey(n.Text))
	for _, row := range n.Rows {
		for _, cell := range row {
			out.WriteString("\x01" + spansKey(cell))
		}
		out.WriteByte('\x02')
	}
	for _, child := range n.Children {
		out.WriteString("\x03" + child.Key() + "\x04")
	}
	return out.String()
}

func spansKey(spans []Span) string {
	var out strings.Builder
	var style Style
	var spaces []rune
	for _, span := range spans {
		for i, r := range span.Text + objectSign(span) {
			if unicode.IsSpace(r) && !span.IsObject() {
				spaces = append(spaces, r)
				continue
			}
			if out.Len() > 0 {
				out.WriteString(Spacing(string(spaces)))
			}
			if spaces = spaces[:0]; span.Style != style || span.IsObject() && i == 0 {
				style = span.Style
				fmt.Fprintf(&out, "\x00%v\x00", style)
			}
			out.WriteRune(r)
		}
	}
	return out.String()
}

// objectSign stands for an image that has no description.
func objectSign(span Span) string {
	if span.IsObject() {
		return "\ufffc"
	}
	return ""
}

// Spacing is what Markdown keeps of a run of white space: around a line break, only the breaks.
func Spacing(spaces string) string {
	if breaks := strings.Count(spaces, "\n"); breaks > 0 {
		return strings.Repeat("\n", breaks)
	}
	return spaces
}
