package tool

import (
	"encoding/json"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/textutil"
)

const noParameters = `{"type":"object","properties":{}}`

var (
	// BadSchema is the error of a tool whose parameters cannot be used.
	BadSchema = diag.Define(diag.Error, "tools.bad-schema",
		"The parameters of {tool} are not a usable JSON Schema: {cause}", "{tool} 的 parameters 不是可用的 JSON Schema：{cause}")
	errBadArguments = diag.Define(diag.Error, "tools.bad-arguments",
		"The arguments do not fit the schema of {tool}: {cause}", "参数不符合 {tool} 的 schema：{cause}")
)

// Validated makes a tool whose arguments must fit its JSON Schema before they reach next.
func Validated(schema model.ToolSchema, next func(json.RawMessage) (Job, error)) *Tool {
	if schema.Parameters == nil {
		schema.Parameters = json.RawMessage(noParameters)
	}
	resolve := sync.OnceValues(func() (*jsonschema.Resolved, error) {
		var parsed jsonschema.Schema
		if err := json.Unmarshal(schema.Parameters, &parsed); err != nil {
			return nil, err
		}
		return parsed.Resolve(nil)
	})
	return &Tool{schema, func(arguments json.RawMessage) (Job, error) {
		resolved, err := resolve()
		if err != nil {
			return Job{}, BadSchema.New(schema.Name, err)
		}
		given, err := ParseObject(arguments)
		if err != nil {
			return Job{}, err
		}
		if err := resolved.Validate(given); err != nil {
			return Job{}, errBadArguments.New(schema.Name, diag.Cause(strings.TrimPrefix(err.Error(), "validating root: ")))
		}
		return next(arguments)
	}}
}

// retyped reads "5" as 5, and so on, where the schema wants no text: a step's templates give nothing else.
func retyped(arguments, schema json.RawMessage) json.RawMessage {
	given, err := ParseObject(arguments)
	if err != nil {
		return arguments
	}
	for name, property := range gjson.GetBytes(schema, "properties").Map() {
		text, isText := given[name].(string)
		switch wanted := property.Get("type").Str; {
		case !isText || wanted == "" || wanted == "string" || !gjson.Valid(text):
		case wanted != "array" || gjson.Parse(text).IsArray():
			given[name] = json.RawMessage(text)
		}
	}
	return json.RawMessage(textutil.JSON(given))
}
