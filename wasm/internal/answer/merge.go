package answer

import (
	"encoding/json"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Merge makes one answer of those for the parts of a long note. Lists concatenate in order, without the items that an
// earlier part gave, and free text is joined. Of values that cannot be joined the first is kept, and the others are reported.
func (s *Spec) Merge(parts []json.RawMessage) (json.RawMessage, diag.List) {
	values := []*node{newObject()}
	for _, part := range parts {
		values = append(values, decode(part))
	}
	var notices diag.List
	return merge(values, s.top().possible(), "", &notices).json(), notices
}

func merge(values []*node, s shape, path string, notices *diag.List) *node {
	var filled []*node
	sameKind := true
	for _, value := range values {
		if !value.isScalar() || !value.isBlank() {
			filled = append(filled, value)
			sameKind = sameKind && value.kind == filled[0].kind
		}
	}
	switch {
	case len(filled) == 0:
		return values[0]
	case sameKind && filled[0].is(kindObject):
		return mergeObjects(filled, s, path, notices)
	case sameKind && filled[0].is(kindArray):
		return mergeLists(filled, s.item(0).sourceKey(), notices)
	}
	distinct := distinctTexts(filled)
	switch {
	case len(distinct) == 1:
	case sameKind && filled[0].is(kindString) && s.isFreeText():
		*notices = append(*notices, joined.New(shown(path)))
		return newString(strings.Join(distinct, "\n"))
	default:
		*notices = append(*notices, disagree.New(shown(path), distinct))
	}
	return filled[0]
}

func mergeObjects(objects []*node, s shape, path string, notices *diag.List) *node {
	var keys []string
	members := map[string][]*node{}
	for _, object := range objects {
		for _, member := range object.children {
			if members[member.key] == nil {
				keys = append(keys, member.key)
			}
			members[member.key] = append(members[member.key], member)
		}
	}
	merged := newObject()
	for _, key := range keys {
		merged.children = append(merged.children, merge(members[key], s.member(key), memberPath(path, key), notices).named(key))
	}
	return merged
}

func distinctTexts(values []*node) (texts []string) {
	seen := map[string]bool{}
	for _, value := range values {
		text := value.text
		if !value.isScalar() {
			text = string(value.json())
		}
		if !seen[text] {
			texts, seen[text] = append(texts, text), true
		}
	}
	return texts
}

func (s shape) isFreeText() bool {
	return s.keyword("enum") == nil && s.keyword("const") == nil && s.keyword("pattern") == nil && s.keyword("format") == nil
}
