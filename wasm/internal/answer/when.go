package answer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Reads reports whether some property is asked for only when this variable has a value.
func (s *Spec) Reads(variable string) bool {
	return s != nil && slices.ContainsFunc(s.conditions, func(when *node) bool { return when.text == variable })
}

// LintConditions warns of each `when` that names none of the variables.
func (s *Spec) LintConditions(section diag.Span, variables []string) (problems diag.List) {
	for _, when := range s.conditions {
		if !slices.Contains(variables, when.text) && len(problems) < mostProblems {
			problems = append(problems, unknownWhen.New(when.text).At(section, when.offset))
		}
	}
	return problems
}

// For is the Spec of one run: it lacks the properties whose `when` has no value, and has numbers unlike the text's own.
func (s *Spec) For(vars map[string]any, text string) (*Spec, error) {
	asked := *s
	if s.Cites() {
		asked.numbering = numberingFor(text)
	}
	if s.conditions == nil {
		return &asked, nil
	}
	asked.root = decode(s.root.json())
	cites := false
	eachSchema(asked.root, func(schema *node) {
		for _, property := range slices.Clone(schema.get("properties").all()) {
			if isWithheld(property.get("when"), vars) {
				schema.dropProperty(property.key)
			}
		}
		cites = cites || schema.isSource()
	})
	if !cites {
		asked.numbering = nil
	}
	return &asked, asked.compile()
}

// Example is an example's answer without the properties that For leaves out.
func (s *Spec) Example(answer string, vars map[string]any) string {
	if s.conditions == nil {
		return answer
	}
	value := decode(json.RawMessage(answer))
	withhold(value, s.top().possible(), vars)
	return string(value.json())
}

func withhold(value *node, s shape, vars map[string]any) {
	if value.is(kindObject) {
		value.children = slices.DeleteFunc(value.children, func(member *node) bool { return isWithheld(s.member(member.key).keyword("when"), vars) })
	}
	for i, child := range value.children {
		childShape, _ := s.child(value, i, "")
		withhold(child, childShape, vars)
	}
}

func isWithheld(when *node, vars map[string]any) bool {
	if when == nil {
		return false
	}
	value := vars[when.text]
	return value == nil || value == false || slices.Contains([]string{"", "[]", "map[]"}, strings.TrimSpace(fmt.Sprint(value)))
}

func (n *node) dropProperty(name string) {
	if properties := n.get("properties"); properties != nil {
		properties.remove(name)
	}
	if required := n.get("required"); required != nil {
		required.children = slices.DeleteFunc(required.children, func(item *node) bool { return item.text == name })
	}
}
