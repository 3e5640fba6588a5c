package answer

import (
	"slices"
	"strings"
)

// Instruction tells the model what to write. It shows the answer's outline, since a small model that is shown
// a JSON Schema tends to write one. The outline is no valid JSON, so a copy of it cannot pass for an answer.
func (s *Spec) Instruction() string {
	o := outliner{numbering: s.numbering}
	lines := append([]string{"Reply with JSON only, in this form:", o.outline(s.top().possible(), "", nil)}, o.notes...)
	if o.hasList {
		lines = append(lines, "A list has one entry for each thing found, or is [] if there is none.")
	}
	return strings.Join(lines, "\n")
}

type outliner struct {
	notes     []string
	hasList   bool
	parts     int
	numbering *numbering
}

func (o *outliner) outline(s shape, name string, within []*node) string {
	if o.parts++; len(s.schemas) == 0 || o.parts > mostSchemas {
		return "any"
	}
	own := s.schemas[len(s.schemas)-1]
	if slices.Contains(within, own) {
		return "{...}"
	}
	within = append(within, own)
	o.note(s, name)
	types := s.collect("type")
	switch names := s.properties(); {
	case s.keyword("enum") != nil:
		var choices []string
		for _, choice := range s.keyword("enum").children {
			choices = append(choices, string(choice.json()))
		}
		return strings.Join(choices, " or ")
	case len(names) > 0:
		for i, key := range names {
			names[i] = string(newString(key).json()) + ": " + o.outline(s.member(key), key, within)
		}
		return "{" + strings.Join(names, ", ") + "}"
	case slices.Contains(types, kindArray) || s.keyword("items") != nil:
		o.hasList = true
		return "[" + o.outline(s.item(len(s.keyword("prefixItems").all())), name, within) + ", ...]"
	case len(types) == 0:
		return "any"
	}
	return strings.Join(slices.Compact(types), " or ")
}

// note says what the outline cannot show: the description, and every other keyword as it was written.
func (o *outliner) note(s shape, name string) {
	var remarks []string
	for _, schema := range s.schemas {
		for _, keyword := range schema.children {
			switch keyword.key {
			case "type", "properties", "items", "required", "enum", "title", "$ref", "$defs", "definitions", "$comment", "allOf", "anyOf", "oneOf", "grounded", "when":
			case "description":
				remarks = slices.Insert(remarks, 0, strings.TrimRight(keyword.text, ".。 "))
			default:
				if keyword.key != "additionalProperties" || keyword.is(kindObject) {
					remarks = append(remarks, keyword.key+" "+string(keyword.json()))
				}
			}
		}
	}
	if s.isGrounded() {
		remarks = append(remarks, `copy the exact words from the text, or write "" if it has none`)
	}
	if s.grounding() == asSource {
		remarks = append(remarks, "the number of the line that says it, such as 2 for "+o.numbering.mark(2))
	}
	if name != "" {
		name += ": "
	}
	note := "- " + name + strings.Join(remarks, "; ")
	if remarks != nil && (s.grounding() != asSource || !slices.Contains(o.notes, note)) {
		o.notes = append(o.notes, note)
	}
}
