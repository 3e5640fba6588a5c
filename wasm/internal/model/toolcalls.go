package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// callAssembler joins the fragments of tool calls, which each server labels in its own way.
type callAssembler struct {
	calls   []*openCall
	byID    map[string]*openCall
	byIndex map[string]*openCall
	loop    loopWatch
}

type openCall struct {
	ToolCall
	arguments strings.Builder
	halves    halves
	// extra is JSON that must go back unchanged, such as Gemini's thought signature.
	extra json.RawMessage
}

// take returns the bytes that the fragments add. In a whole message each one is a call of its own.
func (c *callAssembler) take(fragments gjson.Result, whole bool) (size int) {
	for _, fragment := range fragments.Array() {
		id, index := fragment.Get("id").Str, fragment.Get("index").Raw
		name, arguments := fragment.Get("function.name").Str, fragment.Get("function.arguments").String()
		call := c.continued(id, index, name)
		if whole || call == nil || call.endsBefore(name, arguments) {
			call = &openCall{}
			c.calls = append(c.calls, call)
			size += len(id) + len(name) + 1
		}
		call.ID, call.Name = cmp.Or(call.ID, id), cmp.Or(call.Name, name)
		if field := fragment.Get("function.arguments"); field.Type == gjson.String {
			arguments = call.halves.text(field)
		}
		call.arguments.WriteString(arguments)
		c.loop.add(name + arguments)
		if extra := fragment.Get("extra_content"); extra.IsObject() {
			call.extra = json.RawMessage(extra.Raw)
			size += len(extra.Raw)
		}
		c.remember(call, index)
		size += len(arguments)
	}
	return size
}

// continued returns the call that a fragment seems to belong to, or nil.
func (c *callAssembler) continued(id, index, name string) *openCall {
	if len(c.calls) == 0 {
		return nil
	}
	last, indexed := c.calls[len(c.calls)-1], c.byIndex[index]
	switch {
	case last.Name == "" && last.ID == "": // only a signature has come so far
		return last
	case c.byID[id] != nil:
		return c.byID[id]
	case id != "" && name != "":
		return nil
	case index != "" && indexed != nil:
		return indexed
	case index != "" && (name != "" || id != ""):
		return nil
	}
	return last
}

// endsBefore spots the next call of a server that gives all of its calls one id or one index.
func (c *openCall) endsBefore(name, arguments string) bool {
	return name != "" && c.Name != "" && (name != c.Name || strings.HasPrefix(arguments, "{") && isJSON(c.arguments.String()))
}

func (c *callAssembler) remember(call *openCall, index string) {
	if c.byID == nil {
		c.byID, c.byIndex = map[string]*openCall{}, map[string]*openCall{}
	}
	if call.ID != "" {
		c.byID[call.ID] = call
	}
	c.byIndex[index] = call
}

func (c *callAssembler) finish() (calls []ToolCall, extras []json.RawMessage) {
	for _, call := range c.calls {
		if call.Arguments = call.arguments.String(); call.Name != "" || call.Arguments != "" {
			calls, extras = append(calls, call.ToolCall), append(extras, call.extra)
		}
	}
	return calls, extras
}

// completeCalls gives each call its declared name, arguments, and an id that no other call has.
func completeCalls(calls []ToolCall, request Request) []ToolCall {
	taken := map[string]bool{"": true}
	for _, message := range request.Messages {
		for _, call := range message.Calls() {
			taken[call.ID] = true
		}
	}
	for i := range calls {
		call := &calls[i]
		for n := len(taken); taken[call.ID]; n++ {
			call.ID = fmt.Sprintf("call%05d", n) // Mistral's template wants nine letters and digits
		}
		taken[call.ID] = true
		call.Name = declaredName(call.Name, request.Tools)
		call.Arguments = cmp.Or(strings.TrimSpace(call.Arguments), "{}")
	}
	return calls
}

// wireName is the declared name where every server takes it, and a stand-in where one would not.
func wireName(name string) string {
	const longest = 64
	safe := strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r <= unicode.MaxASCII && isAlphanumeric(r) {
			return r
		}
		return -1
	}, name)
	if safe == name && name != "" && len(name) <= longest && (name[0] == '_' || unicode.IsLetter(rune(name[0]))) {
		return name
	}
	return fmt.Sprintf("tool_%.48s_%08x", safe, crc32.ChecksumIEEE([]byte(name)))
}

func declaredName(name string, tools []ToolSchema) string {
	if tool := toolNamed(name, tools); tool != nil {
		return tool.Name
	}
	return name
}

// toolNamed undoes wireName, and LM Studio's change to snake case.
func toolNamed(name string, tools []ToolSchema) *ToolSchema {
	i := slices.IndexFunc(tools, func(tool ToolSchema) bool { return wireName(tool.Name) == name })
	if i < 0 {
		i = slices.IndexFunc(tools, func(tool ToolSchema) bool { return folded(wireName(tool.Name)) == folded(name) })
	}
	if i < 0 {
		return nil
	}
	return &tools[i]
}

func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
