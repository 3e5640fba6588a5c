package model

// Tool calls that a model wrote as JSON in its text.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/textutil"
)

// callToken opens the calls of Granite 3, Mistral and Llama 3. It has no closer, and most servers drop it.
var callToken = textutil.Pattern(`^\s*(?:<\|tool_call\|>|\[TOOL_CALLS\]|<\|python_tag\|>)?\s*`)

// jsonCalls reads one call, or a list of them. It is nil if any has no name.
func jsonCalls(body string) (calls []ToolCall) {
	for _, call := range gjson.Parse(body).Array() {
		if call.Get("name").Str == "" {
			return nil
		}
		calls = append(calls, ToolCall{Name: call.Get("name").Str, Arguments: cmp.Or(call.Get("arguments").String(), call.Get("parameters").String())})
	}
	return calls
}

// untaggedCalls reads a reply that is nothing but calls of offered tools. Other JSON, such as a tool's description, is an answer.
func untaggedCalls(text string, tools []ToolSchema) []ToolCall {
	body := strings.TrimSpace(text[len(callToken().FindString(text)):])
	if !isJSON(body) {
		return nil
	}
	for _, call := range gjson.Parse(body).Array() {
		if toolNamed(call.Get("name").Str, tools) == nil || !call.Get("arguments").Exists() && !call.Get("parameters").IsObject() {
			return nil
		}
		for key := range call.Map() {
			if !slices.Contains([]string{"name", "arguments", "parameters", "id", "type"}, key) {
				return nil
			}
		}
	}
	return jsonCalls(body)
}
