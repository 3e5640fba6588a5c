package answer

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// The kinds of value have JSON Schema's names.
const (
	kindObject  = "object"
	kindArray   = "array"
	kindString  = "string"
	kindNumber  = "number"
	kindBoolean = "boolean"
	kindNull    = "null"
)

// node is a JSON value that keeps its members' order and its place in the text. A nil node is an absent value.
type node struct {
	kind     string
	key      string  // its name, if it is a member of an object
	text     string  // a string's content, or another scalar as written
	children []*node // members or items
	offset   int
	block    string // in a layout, the block that a source leads to
}

func newString(text string) *node { return &node{kind: kindString, text: text} }

func newObject(members ...*node) *node { return &node{kind: kindObject, children: members} }

func (n *node) named(key string) *node {
	member := *n
	member.key = key
	return &member
}

func (n *node) is(kind string) bool { return n != nil && n.kind == kind }

func (n *node) isTrue() bool { return n.is(kindBoolean) && n.text == "true" }

func (n *node) isScalar() bool { return !n.is(kindObject) && !n.is(kindArray) }

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *node) get(key string) *node {
	for _, member := range n.all() {
		if member.key == key {
			return member
		}
	}
	return nil
}

func (n *node) remove(key string) {
	n.children = slices.DeleteFunc(n.children, func(member *node) bool { return member.key == key })
}

// texts reads a keyword that holds one string or a list of them.
func (n *node) texts() []string {
	if n.is(kindString) {
		return []string{n.text}
	}
	var texts []string
	for _, item := range n.all() {
		texts = append(texts, item.text)
	}
	return texts
}

// contains reports whether the test holds for the node or anything in it.
func (n *node) contains(test func(*node) bool) bool {
	return n != nil && (test(n) || slices.ContainsFunc(n.children, func(child *node) bool { return child.contains(test) }))
}

func (n *node) isBlank() bool {
	return !n.contains(func(part *node) bool { return part.kind != kindNull && strings.TrimSpace(part.text) != "" })
}

func (n *node) json() json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	n.write(&out, func(text string) {
		_ = encoder.Encode(text) // A string always encodes.
		out.Truncate(out.Len() - len("\n"))
	})
	return out.Bytes()
}

func (n *node) write(out *bytes.Buffer, quote func(string)) {
	brackets := "[]"
	switch n.kind {
	case kindArray:
	case kindObject:
		brackets = "{}"
	case kindString:
		quote(n.text)
		return
	default:
		out.WriteString(n.text)
		return
	}
	out.WriteByte(brackets[0])
	for i, child := range n.children {
		if i > 0 {
			out.WriteByte(',')
		}
		if n.kind == kindObject {
			quote(child.key)
			out.WriteByte(':')
		}
		child.write(out, quote)
	}
	out.WriteByte(brackets[1])
}

// Value turns JSON into maps, slices and scalars for a template. Whole numbers stay whole.
func Value(data json.RawMessage) any { return decode(data).value() }

func (n *node) value() any {
	switch n.kind {
	case kindObject:
		members := make(map[string]any, len(n.children))
		for _, member := range n.children {
			members[member.key] = member.value()
		}
		return members
	case kindArray:
		items := make([]any, len(n.children))
		for i, item := range n.children {
			items[i] = item.value()
		}
		return items
	case kindNumber:
		if whole, err := strconv.ParseInt(n.text, 10, 64); err == nil {
			return whole
		}
		number, _ := strconv.ParseFloat(n.text, 64)
		return number
	case kindBoolean:
		return n.isTrue()
	case kindString:
		return n.text
	}
	return nil
}

// decode reads JSON that is known to be good. Anything else is null.
func decode(data json.RawMessage) *node {
	r := reader{text: string(data)}
	if value := r.value(0); r.fault == nil {
		return value
	}
	return &node{kind: kindNull, text: kindNull}
}

func memberPath(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func itemPath(path string, index int) string { return path + "[" + strconv.Itoa(index) + "]" }
