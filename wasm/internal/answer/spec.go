// Package answer reads a skill's output section, and checks, grounds, merges and lays out the JSON that a model gives for it.
package answer

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"siyuan-copilot/wasm/internal/diag"
)

// Spec is the JSON that a skill asks for. It may be used by several goroutines at once.
type Spec struct {
	root      *node // always describes an object
	schema    json.RawMessage
	validator *jsonschema.Resolved
	names     map[string]bool // of the properties at every depth, in lower case
	// numbering is nil unless the schema asks for sources.
	numbering *numbering
	// conditions are the values of `when`.
	conditions []*node
}

// Parse reads an output section, which may be in a code fence.
// The Spec is nil if the list holds an error, or if the section asks for plain Markdown.
func Parse(section diag.Span) (*Spec, diag.List) {
	declaration, problems := readSection(section)
	if declaration == nil {
		return nil, problems
	}
	schema, format := declaration.get("schema"), "json"
	if declared := declaration.get("type"); declared != nil {
		format = strings.ToLower(declared.text)
	}
	switch {
	case format == "markdown" || format == "text":
		return nil, problems
	case schema == nil && (format == kindObject || format == kindArray):
		schema = declaration
	case format != "json":
		return nil, append(problems, unknownType.New(format, []string{"json", "markdown"}).At(section, declaration.get("type").offset))
	case !schema.is(kindObject) || len(schema.children) == 0:
		return nil, append(problems, noSchema.New().At(section, declaration.offset))
	}
	s := &Spec{root: asObjectSchema(schema), names: map[string]bool{}}
	if problems = append(problems, s.lint(section)...); problems.Err() != nil {
		return nil, problems
	}
	if err := s.compile(); err != nil {
		return nil, append(problems, badSchema.New(err).At(section, schema.offset))
	}
	return s, problems
}

func readSection(section diag.Span) (*node, diag.List) {
	r := reader{text: strings.TrimRight(section.Text(), "`~ \t\r\n")}
	if r.skipSpace(); strings.HasPrefix(r.rest(), "```") || strings.HasPrefix(r.rest(), "~~~") {
		r.at += strings.IndexByte(r.rest(), '\n') + 1
	}
	if r.rest() == "" {
		return nil, diag.List{noSchema.New().At(section, 0)}
	}
	declaration := r.value(0)
	if r.fault == nil {
		if r.skipSpace(); r.rest() != "" {
			r.expected("`<!-- endoutput -->`")
		}
	}
	switch {
	case r.fault != nil:
		return nil, diag.List{r.fault.At(section, r.at)}
	case r.lax > 0:
		return declaration, diag.List{laxSection.New().At(section, r.lax)}
	}
	return declaration, nil
}

// asObjectSchema gives every schema named properties, which templates and most servers' JSON modes need.
func asObjectSchema(schema *node) *node {
	schema.remove("$schema")
	schema.remove("$id")
	types := schema.get("type").texts()
	switch {
	case isPropertyMap(schema):
	case len(types) == 0 || slices.Contains(types, kindObject):
		if schema.get("type") == nil {
			schema.children = slices.Insert(schema.children, 0, newString(kindObject).named("type"))
		}
		return schema
	case slices.Contains(types, kindArray):
		schema = nest(schema, "items")
	default:
		schema = nest(schema, "value")
	}
	definitions, properties, required := takeDefinitions(schema), schema.named("properties"), &node{kind: kindArray, key: "required"}
	for _, property := range properties.children {
		required.children = append(required.children, newString(property.key))
	}
	return newObject(append([]*node{newString(kindObject).named("type"), properties, required}, definitions...)...)
}

// isPropertyMap tells the short spelling from a schema, also when a property is called "type" or "properties".
func isPropertyMap(schema *node) bool {
	declared, properties := schema.get("type"), schema.get("properties")
	return (declared == nil || declared.is(kindObject)) && (!properties.is(kindObject) || properties.get("type").is(kindString)) &&
		schema.get("$ref") == nil && !slices.ContainsFunc(schema.children, func(member *node) bool {
		return member.is(kindArray) && slices.Contains([]string{"allOf", "anyOf", "oneOf"}, member.key)
	})
}

func takeDefinitions(schema *node) (definitions []*node) {
	for _, key := range []string{"$defs", "definitions"} {
		if member := schema.get(key); member != nil && !member.get("type").is(kindString) {
			definitions = append(definitions, member)
			schema.remove(key)
		}
	}
	return definitions
}

// nest makes a property map with the schema as its one property.
func nest(schema *node, name string) *node {
	eachSchema(schema, func(part *node) {
		if ref := part.get("$ref"); ref != nil && (ref.text == "#" || strings.HasPrefix(ref.text, "#/items")) {
			ref.text = "#/properties/" + name + ref.text[1:]
		}
	})
	definitions := takeDefinitions(schema)
	return newObject(append(definitions, schema.named(name))...)
}

func (s *Spec) compile() (err error) {
	public := decode(s.root.json())
	sources := map[*node]string{}
	eachSchema(public, func(part *node) { sources[part] = shape{root: public}.of(part).sourceKey() })
	eachSchema(public, func(part *node) {
		part.remove("grounded")
		part.remove("when")
	})
	s.schema = public.json()
	// The model is asked for a source, but no answer fails for it.
	for part, key := range sources {
		if key != "" {
			part.dropProperty(key)
			part.remove("additionalProperties")
		}
	}
	var schema jsonschema.Schema
	if err = json.Unmarshal(public.json(), &schema); err == nil {
		s.validator, err = schema.Resolve(nil)
	}
	return err
}

// Schema is the JSON Schema for a server's JSON mode, in the author's order and without our own keywords.
func (s *Spec) Schema() json.RawMessage { return s.schema }

// Properties lists the top-level names, which are a template's variables.
func (s *Spec) Properties() []string { return s.top().possible().properties() }

// Empty reports whether the model found nothing. Beside an empty list, a count of 0 or a false adds nothing.
func (s *Spec) Empty(data json.RawMessage) bool {
	value := decode(data)
	hasList := value.contains(func(part *node) bool { return part.is(kindArray) })
	return !slices.ContainsFunc(value.children, func(member *node) bool {
		isZero := !member.is(kindString) && (member.text == "0" || member.text == "false")
		return !member.isBlank() && (!hasList || !isZero)
	})
}
