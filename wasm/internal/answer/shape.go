package answer

import (
	"net/url"
	"slices"
	"strings"
)

// mostCombined bounds the schemas that apply to one value, and so ends a circle of references.
const mostCombined = 200

// shape is the schemas that apply to one value, with references followed.
type shape struct {
	root    *node
	schemas []*node
	loose   bool // alternatives such as anyOf count too
}

func (s *Spec) top() shape { return shape{root: s.root}.of(s.root) }

// possible adds the schemas that may apply, for when missing one is worse than heeding one too many.
func (s shape) possible() shape {
	s.loose = true
	return s.of(s.schemas...)
}

func (s shape) of(schemas ...*node) shape {
	s.schemas = nil
	for queue := slices.Clone(schemas); len(queue) > 0 && len(s.schemas) <= mostCombined; queue = queue[1:] {
		if schema := queue[0]; schema.is(kindObject) && !slices.Contains(s.schemas, schema) {
			s.schemas = append(s.schemas, schema)
			queue = append(queue, s.combinedWith(schema)...)
		}
	}
	return s
}

func (s shape) combinedWith(schema *node) (others []*node) {
	for _, keyword := range schema.children {
		switch keyword.key {
		case "$ref":
			others = append(others, resolve(s.root, keyword.text))
		case "allOf":
			others = append(others, keyword.children...)
		case "anyOf", "oneOf", "then", "else", "dependentSchemas":
			if s.loose {
				others = append(others, subschemas(keyword)...)
			}
		}
	}
	return others
}

func resolve(root *node, ref string) *node {
	pointer, _ := url.PathUnescape(ref)
	steps := strings.Split(pointer, "/")
	if steps[0] != "#" {
		return nil
	}
	for _, step := range steps[1:] {
		root = root.get(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
	}
	return root
}

func (s shape) keyword(name string) *node {
	for _, schema := range s.schemas {
		if value := schema.get(name); value != nil {
			return value
		}
	}
	return nil
}

func (s shape) collect(name string) (texts []string) {
	for _, schema := range s.schemas {
		texts = append(texts, schema.get(name).texts()...)
	}
	return texts
}

func (s shape) isGrounded() bool {
	return slices.ContainsFunc(s.schemas, func(schema *node) bool { return schema.get("grounded").isTrue() }) || s.grounding() == asDeadline || s.grounding() == asTerm
}

func (s shape) properties() (names []string) {
	seen := map[string]bool{}
	for _, schema := range s.schemas {
		for _, property := range schema.get("properties").all() {
			if !seen[property.key] {
				names, seen[property.key] = append(names, property.key), true
			}
		}
	}
	return names
}

func (s shape) member(name string) shape {
	var schemas []*node
	for _, schema := range s.schemas {
		if property := schema.get("properties").get(name); property != nil {
			schemas = append(schemas, property)
		} else if s.loose {
			schemas = append(append(schemas, schema.get("additionalProperties")), schema.get("patternProperties").all()...)
		}
	}
	return s.of(schemas...)
}

func (s shape) item(index int) shape {
	var schemas []*node
	for _, schema := range s.schemas {
		if first := schema.get("prefixItems").all(); index < len(first) {
			schemas = append(schemas, first[index])
		} else {
			schemas = append(schemas, schema.get("items"))
		}
	}
	return s.of(schemas...)
}

// child is the shape and the path of a value's member or item.
func (s shape) child(value *node, index int, path string) (shape, string) {
	if value.is(kindArray) {
		return s.item(index), itemPath(path, index)
	}
	key := value.children[index].key
	return s.member(key), memberPath(path, key)
}

// subschemas lists the schemas that a keyword holds.
func subschemas(keyword *node) []*node {
	switch keyword.key {
	case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "allOf", "anyOf", "oneOf", "prefixItems":
		return keyword.children
	case "items", "additionalProperties", "unevaluatedProperties", "unevaluatedItems", "contains", "propertyNames", "not", "if", "then", "else":
		return []*node{keyword}
	}
	return nil
}

func eachSchema(schema *node, visit func(*node)) {
	if visit(schema); !schema.is(kindObject) {
		return
	}
	for _, keyword := range schema.children {
		for _, part := range subschemas(keyword) {
			eachSchema(part, visit)
		}
	}
}
