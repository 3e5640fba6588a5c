package answer

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	typeNames = "string number integer boolean array object null"
	// commonKeywords are those whose misspelling would silently turn a check off.
	commonKeywords = "grounded when type properties items required enum description minItems maxItems minLength maxLength minimum maximum pattern additionalProperties"
	mostSchemas    = 2000
)

var tooManySchemas = diag.Define(diag.Error, "output.large-schema", "the schema is too large: the limit is {limit} parts", "schema 过大：上限为 {limit} 个部分")

// lint finds the faults that the validator would miss, or report with no position. It also expands "name": "string".
func (s *Spec) lint(section diag.Span) (problems diag.List) {
	count := 0
	eachSchema(s.root, func(schema *node) {
		if count++; schema.is(kindString) && slices.Contains(strings.Fields(typeNames), schema.text) {
			*schema = node{kind: kindObject, key: schema.key, offset: schema.offset, children: []*node{schema.named("type")}}
		}
		for _, property := range schema.get("properties").all() {
			s.names[strings.ToLower(property.key)] = true
		}
		if schema.isSource() {
			s.numbering = numberingFor("")
		}
	})
	if count > mostSchemas {
		return diag.List{tooManySchemas.New(mostSchemas).At(section, 0)}
	}
	properties, ofItems := s.ownProperties()
	errorsLeft, warningsLeft := mostProblems, mostProblems
	report := func(problem *diag.Diagnostic, at *node) {
		left := &warningsLeft
		if problem != nil && problem.Severity == diag.Error {
			left = &errorsLeft
		}
		if problem != nil && *left > 0 {
			problems, *left = append(problems, problem.At(section, at.offset)), *left-1
		}
	}
	eachSchema(s.root, func(schema *node) {
		switch budget := mostCombined; {
		case schema.is(kindBoolean):
		case !schema.is(kindObject):
			report(notSchema.New(textutil.Cut(string(schema.json()), 40)), schema)
		case !s.unfolds(schema, &budget):
			report(tangled.New(mostCombined), schema)
		default:
			for _, keyword := range schema.children {
				report(s.lintKeyword(schema, keyword), keyword)
				switch {
				case keyword.key == "grounded" && keyword.text == asSource && (!ofItems[schema] || !slices.Equal(schema.get("type").texts(), []string{"integer"})):
					report(misplacedSource.New(), keyword)
				case keyword.key == "when" && !properties[schema]:
					report(misplacedWhen.New(), keyword)
				case keyword.key == "when":
					s.conditions = append(s.conditions, keyword)
				}
			}
		}
	})
	return problems
}

// ownProperties finds the schemas that are properties, and those that are properties of a list's item.
func (s *Spec) ownProperties() (all, ofItems map[*node]bool) {
	all, ofItems = map[*node]bool{}, map[*node]bool{}
	eachSchema(s.root, func(schema *node) {
		for _, property := range schema.get("properties").all() {
			all[property] = true
		}
		for _, item := range (shape{root: s.root, loose: true}).of(schema.get("items")).schemas {
			for _, property := range item.get("properties").all() {
				ofItems[property] = true
			}
		}
	})
	return all, ofItems
}

// unfolds reports whether the validator, checking one value, gets to the end of the schemas combined with this one.
func (s *Spec) unfolds(schema *node, budget *int) bool {
	if *budget--; *budget < 0 || !schema.is(kindObject) {
		return *budget >= 0
	}
	others := append(shape{root: s.root, loose: true}.combinedWith(schema), schema.get("not"), schema.get("if"))
	return !slices.ContainsFunc(others, func(other *node) bool { return other != nil && !s.unfolds(other, budget) })
}

func (s *Spec) lintKeyword(schema, keyword *node) *diag.Diagnostic {
	switch keyword.key {
	case "type":
		for _, name := range keyword.texts() {
			if !slices.Contains(strings.Fields(typeNames), name) {
				return unknownType.New(name, strings.Fields(typeNames))
			}
		}
	case "$ref", "$dynamicRef":
		if keyword.key != "$ref" || !resolve(s.root, keyword.text).is(kindObject) {
			return badRef.New(keyword.text)
		}
	case "required", "enum":
		if !keyword.is(kindArray) {
			return badKeyword.New(keyword.key, `["a", "b"]`)
		}
	case "grounded":
		if !keyword.is(kindBoolean) && !slices.Contains([]string{asRestated, asSentence, asDeadline, asTerm, asSource}, keyword.text) {
			return badKeyword.New(keyword.key, diag.Words("{some} or {last}", "{some} 或 {last}", `true, "restated", "sentence", "deadline", "term"`, `"source"`))
		}
		if declared := schema.get("type"); keyword.text != asSource && declared.is(kindString) &&
			slices.Contains([]string{kindNumber, "integer", kindBoolean}, declared.text) {
			return groundedType.New()
		}
	case "when":
		if !keyword.is(kindString) || keyword.isBlank() {
			return badKeyword.New(keyword.key, `"to"`)
		}
	case "title", "then", "else":
	default:
		if nearest := diag.Nearest(keyword.key, strings.Fields(commonKeywords)); nearest != "" && nearest != keyword.key {
			return misspelt.New(keyword.key, nearest)
		}
	}
	return nil
}
