package answer

import (
	"encoding/json"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// check tidies a value and validates it. The validator has the last word, but it stops at one fault and
// cannot say in which item, so the common faults are looked for first.
func (s *Spec) check(value *node) (json.RawMessage, diag.List) {
	value = s.unwrap(value)
	if s.Cites() {
		s.numbering.tidy(value, s.top().possible())
	}
	var c checker
	if c.walk(value, s.top(), ""); c.problems != nil {
		return nil, c.problems
	}
	if err := s.validator.Validate(value.value()); err != nil {
		return nil, diag.List{explain(err)}
	}
	return value.json(), nil
}

// unwrap accepts a bare list where one list is asked for, and the answer inside {"result": ...}.
func (s *Spec) unwrap(value *node) *node {
	names := s.Properties()
	switch {
	case value.is(kindArray) && len(names) == 1 && slices.Contains(s.top().member(names[0]).collect("type"), kindArray):
		if len(value.children) == 1 && value.children[0].get(names[0]) != nil && len(value.children[0].children) == 1 {
			return value.children[0]
		}
		return newObject(value.named(names[0]))
	case len(value.children) == 1 && value.children[0].is(kindObject) && len(names) > 0 && spelling(value.children[0].key, names) == "":
		return value.children[0]
	}
	return value
}

type checker struct{ problems diag.List }

func (c *checker) report(kind *diag.Kind, path string, values ...any) {
	if len(c.problems) < mostProblems {
		c.problems = append(c.problems, kind.New(append([]any{shown(path)}, values...)...))
	}
}

func shown(path string) string {
	if path == "" {
		return "JSON"
	}
	return textutil.Cut(path, 80)
}

func (c *checker) walk(value *node, s shape, path string) {
	if types := s.keyword("type").texts(); !hasType(value, types) {
		c.report(wrongType, path, strings.Join(types, " / "), textutil.Cut(string(value.json()), 40))
		return
	}
	if choices := s.keyword("enum"); choices != nil && value.is(kindString) {
		if choice := spelling(value.text, choices.texts()); choice != "" {
			value.text = choice
		} else if !slices.Contains(choices.texts(), value.text) {
			c.report(notAChoice, path, string(choices.json()), textutil.Cut(string(value.json()), 40))
		}
	}
	if value.is(kindObject) {
		c.members(value, s, path)
	}
	for i, child := range value.children {
		childShape, childPath := s.child(value, i, path)
		c.walk(child, childShape, childPath)
	}
	if value.is(kindArray) { // A form with nothing filled in is how a small model says "none".
		value.children = slices.DeleteFunc(value.children, func(item *node) bool { return item.is(kindObject) && item.isBlank() })
	}
}

func (c *checker) members(object *node, s shape, path string) {
	names, required := s.properties(), s.collect("required")
	known := 0
	object.children = slices.DeleteFunc(object.children, func(member *node) bool {
		name := spelling(member.key, names)
		if name == "" {
			return false
		}
		known++
		return member.is(kindNull) && !slices.Contains(required, name) && !hasType(member, s.member(name).keyword("type").texts())
	})
	for _, name := range names {
		for _, member := range object.children {
			if strings.EqualFold(member.key, name) && !slices.Contains(names, member.key) && object.get(name) == nil {
				member.key = name
			}
		}
		if member := object.get(name); member.is(kindNull) && s.member(name).isGrounded() &&
			slices.Equal(s.member(name).keyword("type").texts(), []string{kindString}) {
			member.kind, member.text = kindString, ""
		}
	}
	for _, name := range required {
		if object.get(name) == nil && s.member(name).grounding() != asSource {
			c.report(missingKey, path, name)
		}
	}
	if known == 0 && len(required) == 0 && len(names) > 0 && len(object.children) > 0 && s.keyword("additionalProperties") == nil {
		c.report(foreignKeys, path, names)
	}
}

// spelling returns the choice that a word is, in any letter case.
func spelling(word string, choices []string) string {
	if slices.Contains(choices, word) {
		return word
	}
	if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(word)) }); i >= 0 {
		return choices[i]
	}
	return ""
}

func hasType(value *node, types []string) bool {
	return len(types) == 0 || slices.Contains(types, value.kind) || value.is(kindNumber) && slices.Contains(types, "integer")
}

// explain shortens the validator's "validating root: validating /properties/a: minimum: ...".
func explain(err error) *diag.Diagnostic {
	cause, pointer := err.Error(), ""
	for strings.HasPrefix(cause, "validating ") {
		pointer, cause, _ = strings.Cut(strings.TrimPrefix(cause, "validating "), ": ")
	}
	path := strings.NewReplacer("/properties/", ".", "/items", "[]", "/$defs/", "").Replace(pointer)
	if pointer == "root" {
		path = ""
	}
	const longest = 200
	if runes := []rune(cause); len(runes) > longest { // The value is in the middle, and the rule at the end.
		cause = string(runes[:longest/2]) + "…" + string(runes[len(runes)-longest/2:])
	}
	return breaksSchema.New(shown(strings.TrimPrefix(path, ".")), diag.Cause(cause))
}
