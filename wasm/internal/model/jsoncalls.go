package model

// Tool calls that a model wrote as JSON in its text.

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/textutil"
)

// callStart allows for the token that opens the calls of Granite 3, Mistral and Llama 3. It has no closer, and most servers drop it.
var callStart = textutil.Pattern(`(?m)^ ?(?:(?:<\|tool_call\|>|\[TOOL_CALLS\]|<\|python_tag\|>)\s*)?[\[{]`)

// calledName is the only tool's where a call has arguments and no name.
func calledName(call gjson.Result, tools []ToolSchema) string {
	if len(tools) == 1 && !call.Get("name").Exists() && call.Get("arguments").IsObject() {
		return wireName(tools[0].Name)
	}
	return call.Get("name").Str
}

// jsonCalls reads one call, or a list of them. It is nil if the tool of any cannot be told.
func jsonCalls(body string, tools []ToolSchema) (calls []ToolCall) {
	for _, call := range gjson.Parse(body).Array() {
		name := calledName(call, tools)
		if name == "" {
			return nil
		}
		calls = append(calls, ToolCall{Name: name, Arguments: cmp.Or(call.Get("arguments").String(), call.Get("parameters").String())})
	}
	return calls
}

// untaggedCalls reads calls of offered tools on lines that open a reply, or close it. What follows an opening call is
// dropped, since the model has made up its result.
func untaggedCalls(text string, tools []ToolSchema) (rest string, calls []ToolCall) {
	const mostTried = 20 // keeps the time linear
	starts := callStart().FindAllStringIndex(withoutCode(text), mostTried)
	for _, start := range starts {
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(text[start[1]-1:])).Decode(&value) != nil {
			continue
		}
		before, body := strings.TrimSpace(text[:start[0]]), string(value)
		after := text[start[1]-1+len(body):]
		onLine, _, _ := strings.Cut(after, "\n")
		if strings.TrimSpace(onLine) == "" && (before == "" || strings.TrimSpace(after) == "") && areCalls(body, tools) {
			return before, jsonCalls(body, tools)
		}
	}
	return text, nil
}

// areCalls is false of other JSON, such as a tool's description.
func areCalls(body string, tools []ToolSchema) bool {
	calls := gjson.Parse(body).Array()
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(call gjson.Result) bool {
		for key := range call.Map() {
			if !slices.Contains([]string{"name", "arguments", "parameters", "id", "type"}, key) {
				return true
			}
		}
		return toolNamed(calledName(call, tools), tools) == nil || !call.Get("arguments").Exists() && !call.Get("parameters").IsObject()
	})
}
