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

var (
	// argumentsKey is also found within a JSON string, as in a tool's result.
	argumentsKey = textutil.Pattern(`"(?:arguments|parameters)\\*"\s*:`)
	showsJSON    = textutil.Pattern(`(?i)\b(?:json|example|e\.g|for instance|like this|format)\b|例如|比如|示例|例子|格式`)
)

// calledName is the only tool's where a call has no name, and only arguments that the tool takes.
func calledName(call gjson.Result, tools []ToolSchema) string {
	arguments := call.Get("arguments")
	if len(tools) != 1 || call.Get("name").Exists() || !arguments.IsObject() {
		return call.Get("name").Str
	}
	declared := gjson.GetBytes(tools[0].Parameters, "properties").Map()
	for key := range arguments.Map() {
		if !declared[key].Exists() {
			return ""
		}
	}
	return wireName(tools[0].Name)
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
func untaggedCalls(text string, request Request) (rest string, calls []ToolCall) {
	const mostTried = 20 // keeps the time linear
	tools := request.OfferedTools()
	if len(tools) == 0 {
		return text, nil
	}
	starts := callStart().FindAllStringIndex(withoutCode(text), mostTried)
	for _, start := range starts {
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(text[start[1]-1:])).Decode(&value) != nil {
			continue
		}
		before, body := strings.TrimSpace(text[:start[0]]), string(value)
		after := text[start[1]-1+len(body):]
		onLine, _, _ := strings.Cut(after, "\n")
		if strings.TrimSpace(onLine) != "" || before != "" && strings.TrimSpace(after) != "" || !areCalls(body, tools) {
			continue
		}
		nextLine, _, _ := strings.Cut(strings.TrimSpace(after), "\n")
		if showsJSON().MatchString(before+nextLine) || mayEcho(body, request) {
			break
		}
		return before, jsonCalls(body, tools)
	}
	return text, nil
}

// mayEcho is true if a note or a tool's result has such a call. Its values are not compared, since a model may translate or mend them.
func mayEcho(body string, request Request) bool {
	names := map[string]bool{}
	for _, call := range gjson.Parse(body).Array() {
		names[folded(call.Get("name").Str)] = true
	}
	texts := []string{request.Input}
	for _, m := range request.Messages {
		if m.Role != "system" && m.Role != "assistant" { // A system message may show the model how to call.
			texts = append(texts, m.Text())
		}
	}
	for _, text := range texts {
		if !argumentsKey().MatchString(text) {
			continue
		}
		text = folded(text)
		for name := range names {
			if strings.Contains(text, name) {
				return true
			}
		}
	}
	return false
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
		hasArguments := gjson.Parse(call.Get("arguments").String()).IsObject() || call.Get("parameters").IsObject()
		return toolNamed(calledName(call, tools), tools) == nil || !hasArguments
	})
}
