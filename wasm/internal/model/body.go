package model

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// body holds nothing that the request did not ask for, and nothing that this server has refused.
func (k *call) body() object {
	request, quirks := k.request, &k.quirks
	body := object{"model": k.target.Model, "stream": true, "stream_options": object{"include_usage": true}}
	if tools := request.OfferedTools(); len(tools) > 0 {
		body["tools"] = wireTools(tools)
	}
	messages := slices.DeleteFunc(slices.Clone(request.Messages), func(m Message) bool {
		return m.Role == "system" && strings.TrimSpace(m.Text()) == ""
	})
	switch quirks.jsonMode(request) {
	case jsonSchemaMode:
		format := object{"name": "answer", "schema": request.Schema}
		if quirks.StrictSchema {
			format["strict"], format["schema"] = true, strictSchema(request.Schema)
		}
		body["response_format"] = object{"type": jsonSchemaMode, jsonSchemaMode: format}
	case jsonObjectMode:
		body["response_format"] = object{"type": jsonObjectMode}
		messages = mentioningJSON(messages, request.Schema)
	}
	if quirks.drops(systemRole) {
		messages = withoutSystemRole(messages)
	}
	wire := make([]object, len(messages))
	for i, message := range messages {
		wire[i] = k.wireMessage(message)
	}
	body["messages"] = wire
	maps.DeleteFunc(body, func(name string, _ any) bool { return quirks.drops(name) })
	for name, value := range quirks.options(request) {
		body[name] = value
	}
	return body
}

const jsonSchemaMode, jsonObjectMode, systemRole = "json_schema", "json_object", "system"

// jsonMode is the best mode left. There is none beside tools: Gemini refuses the pair,
// and a local server's grammar would leave the model no way to call one.
func (a *adaptation) jsonMode(request Request) string {
	switch {
	case len(request.Schema) == 0 || len(request.OfferedTools()) > 0:
		return ""
	case a.StrictSchema && (a.drops(jsonSchemaMode) || strictSchema(request.Schema) == nil):
		return "" // such a server has no other mode
	case !a.drops(jsonSchemaMode):
		return jsonSchemaMode
	case !a.drops(jsonObjectMode) && gjson.GetBytes(request.Schema, "type").Str != "array":
		return jsonObjectMode
	}
	return ""
}

// mentioningJSON meets the demand of json_object that the prompt holds the word.
func mentioningJSON(messages []Message, schema json.RawMessage) []Message {
	mentions := func(m Message) bool { return strings.Contains(strings.ToLower(m.Text()), "json") }
	if len(messages) > 0 && !slices.ContainsFunc(messages, mentions) {
		last := &messages[len(messages)-1]
		*last = last.Followed("Answer in json that fits this schema: " + string(schema))
	}
	return messages
}

func withoutSystemRole(messages []Message) []Message {
	if len(messages) < 2 || messages[0].Role != systemRole {
		return messages
	}
	messages[1].Parts = slices.Concat(messages[0].Followed("").Parts, messages[1].Parts)
	return messages[1:]
}

func (k *call) wireMessage(message Message) object {
	flat, state := message.Flat(), message.stateFor(k.target)
	wire := object{"role": flat.Role, "content": flat.Content}
	if flat.Images != nil { // many servers take a list only from models that can see
		wire["content"] = wireParts(message.Parts)
	}
	for name, value := range state.Fields {
		if !k.quirks.drops(name) {
			wire[name] = value
		}
	}
	if flat.ToolCallID != "" {
		wire["tool_call_id"] = flat.ToolCallID
	}
	if flat.ToolCalls != nil {
		wire["tool_calls"] = wireCalls(flat.ToolCalls, state.Calls)
	}
	return wire
}

func wireParts(parts []Part) (wire []object) {
	for _, part := range parts {
		switch {
		case part.Image != nil:
			url := "data:" + part.Image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(part.Image.Data)
			wire = append(wire, object{"type": "image_url", "image_url": object{"url": url}})
		case part.Text != "":
			wire = append(wire, object{"type": "text", "text": part.Text})
		}
	}
	return wire
}

func wireCalls(calls []ToolCall, extras Fields) []object {
	wire := make([]object, len(calls))
	for i, call := range calls {
		if !isJSON(call.Arguments) {
			call.Arguments = "{}" // local servers parse the history, and would refuse the round that corrects the model
		}
		wire[i] = object{"id": call.ID, "type": "function", "function": object{"name": wireName(call.Name), "arguments": call.Arguments}}
		if extra := extras[call.ID]; extra != nil {
			wire[i]["extra_content"] = extra
		}
	}
	return wire
}

func wireTools(tools []ToolSchema) []object {
	wire := make([]object, len(tools))
	for i, tool := range tools {
		if len(tool.Parameters) == 0 {
			tool.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		wire[i] = object{"type": "function", "function": object{"name": wireName(tool.Name), "description": tool.Description, "parameters": tool.Parameters}}
	}
	return wire
}
