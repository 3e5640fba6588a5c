package model

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/textutil"
)

const bareFunction = "<function="

// callTags go around a call that a server failed to parse. Qwen at times leaves out all but the last pair.
var callTags = []tagPair{
	{"<tool_call>", "</tool_call>"}, {"[TOOL_REQUEST]", "[END_TOOL_REQUEST]"},
	{"<seed:tool_call>", "</seed:tool_call>"}, {"<minimax:tool_call>", "</minimax:tool_call>"}, {bareFunction, "</function>"},
}

// Calls in XML: Qwen's and Seed's, MiniMax's, and GLM's, whose name stands bare before its arguments.
var (
	xmlFunction  = textutil.Pattern(`<function=\s*"?([^\s">]+)"?\s*>|<(?:invoke|function) name="([^"]+)"\s*>|^\s*([\w.-]+)\s*(?:$|<arg_key>)`)
	xmlParameter = textutil.Pattern(`<parameter=\s*"?([^\s">]+)"?\s*>|<parameter name="([^"]+)"\s*>|<arg_key>([^<]+)</arg_key>\s*<arg_value>`)
)

// callsInText takes out the calls that a server failed to parse and left in the content.
func callsInText(text string, tools []ToolSchema) (rest string, calls []ToolCall, err error) {
	if len(tools) == 0 {
		return text, nil, nil
	}
	rest = text
	for _, pair := range callTags {
		var bodies []string
		rest, bodies = cutCalls(rest, pair, tools)
		for _, body := range bodies {
			found := readCalls(body, tools)
			if len(found) == 0 {
				err = unreadableCall.New()
			}
			calls = append(calls, found...)
		}
	}
	return rest, calls, err
}

// cutCalls removes each stretch from opener to closer, or to the end, unless it is code or a sentence speaks of the tag.
func cutCalls(text string, pair tagPair, tools []ToolSchema) (rest string, bodies []string) {
	if !strings.Contains(text, pair.opener) {
		return text, nil
	}
	var kept strings.Builder
	done := 0
	for _, start := range offsetsOf(withoutCode(text), pair.opener) {
		if start < done {
			continue
		}
		before, after := restOfLine(text, start, start+len(pair.opener))
		body, following, closed := strings.Cut(text[start+len(pair.opener):], pair.closer)
		if pair.opener == bareFunction {
			name, _, _ := strings.Cut(body, ">")
			if !closed || standingOf(before, "") != apart || toolNamed(name, tools) == nil {
				continue
			}
			body, following = bareFunction+body, strings.TrimPrefix(strings.TrimLeft(following, " \r\n"), "</tool_call>")
		} else if goesOn(after) || spacedWide(after) {
			continue
		}
		kept.WriteString(text[done:start])
		bodies, done = append(bodies, body), len(text)-len(following)
	}
	if bodies == nil {
		return text, nil
	}
	return strings.TrimSpace(kept.String() + text[done:]), bodies
}

func readCalls(body string, tools []ToolSchema) (calls []ToolCall) {
	if isJSON(body) {
		return jsonCalls(body, tools)
	}
	for _, function := range elements(body, xmlFunction().FindAllStringSubmatchIndex(body, -1)) {
		inner := withoutEndTag(function.content, "</function>", "</invoke>")
		if strings.Contains(function.head, "<arg_key>") {
			inner = "<arg_key>" + inner
		}
		arguments, ok := xmlArguments(inner, toolNamed(function.name, tools))
		if !ok {
			return nil
		}
		calls = append(calls, ToolCall{Name: function.name, Arguments: arguments})
	}
	return calls
}

// xmlArguments makes JSON of parameters that are all written as text. The tool's schema says which are strings.
func xmlArguments(inner string, tool *ToolSchema) (arguments string, ok bool) {
	if isJSON(inner) {
		return inner, true
	}
	var declared map[string]gjson.Result
	if tool != nil {
		declared = gjson.GetBytes(tool.Parameters, "properties").Map()
	}
	var members []string
	for _, parameter := range elements(inner, xmlParameter().FindAllStringSubmatchIndex(inner, -1)) {
		text := withoutEndTag(parameter.content, "</parameter>", "</arg_value>")
		text = strings.TrimSuffix(strings.TrimPrefix(text, "\n"), "\n")
		value, kind := asJSON(strings.TrimSpace(text)), declared[parameter.name].Get("type")
		if !gjson.Valid(value) || strings.Contains(kind.Raw, `"string"`) {
			value = textutil.JSON(text)
		}
		members = append(members, textutil.JSON(parameter.name)+":"+value)
	}
	return "{" + strings.Join(members, ",") + "}", len(members) > 0 || strings.TrimSpace(inner) == ""
}

// element is a start tag, the name in it, and all up to the next one: models forget end tags.
type element struct{ head, name, content string }

func elements(text string, heads [][]int) []element {
	found := make([]element, len(heads))
	end := len(text)
	for i, head := range slices.Backward(heads) {
		found[i] = element{head: text[head[0]:head[1]], content: text[head[1]:end]}
		for group := range slices.Chunk(head[2:], 2) {
			if group[0] >= 0 {
				found[i].name = strings.TrimSpace(text[group[0]:group[1]])
			}
		}
		end = head[0]
	}
	return found
}

func withoutEndTag(content string, tags ...string) string {
	for _, tag := range tags {
		if at := strings.LastIndex(content, tag); at >= 0 {
			return content[:at]
		}
	}
	return content
}
