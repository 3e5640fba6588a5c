package model

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// strictSchema rewrites a schema for a server that takes only strict ones: each object is closed, and bounds, which
// the caller checks anyway, are left out. It returns nil when that would forbid a right answer, as for an open map.
func strictSchema(schema json.RawMessage) json.RawMessage {
	var w strictWriter
	if text := w.schema(gjson.ParseBytes(schema)); !w.impossible {
		return json.RawMessage(text)
	}
	return nil
}

// strictWriter works on the text, since the order of the properties is the order in which a model writes them.
type strictWriter struct{ impossible bool }

func (w *strictWriter) schema(schema gjson.Result) string {
	var members []string
	for keyword, value := range schema.ForEach {
		switch keyword.Str {
		case "type", "required", "enum", "const", "title", "description", "$ref":
			members = append(members, keyword.Raw+":"+value.Raw)
		case "items":
			members = append(members, keyword.Raw+":"+w.schema(value))
		case "properties", "$defs", "definitions":
			members = append(members, keyword.Raw+":{"+w.each(value)+"}")
		case "anyOf", "oneOf":
			members = append(members, `"anyOf":[`+w.each(value)+"]")
		case "additionalProperties":
			w.impossible = w.impossible || value.Type != gjson.False
		case "allOf", "prefixItems", "patternProperties":
			w.impossible = true
		}
	}
	hasProperties := len(schema.Get("properties").Map()) > 0
	if hasProperties {
		members = append(members, `"additionalProperties":false`)
	}
	w.impossible = w.impossible || len(members) == 0 || !hasProperties && strings.Contains(schema.Get("type").Raw, `"object"`)
	return "{" + strings.Join(members, ",") + "}"
}

// each rewrites the schemas in an object or a list.
func (w *strictWriter) each(schemas gjson.Result) string {
	var members []string
	for name, schema := range schemas.ForEach {
		member := w.schema(schema)
		if schemas.IsObject() {
			member = name.Raw + ":" + member
		}
		members = append(members, member)
	}
	return strings.Join(members, ",")
}
