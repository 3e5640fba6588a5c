package model_test

import (
	"strconv"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

func TestToolCallsInJSON(t *testing.T) {
	const find, read = `{"name": "find", "arguments": {"q":1}}`, `{"name": "read", "parameters": {}}`
	const both = `find {"q":1}; read {}`
	for content, want := range map[string]string{
		find:                                     `find {"q":1}`,
		"\n[" + find + ", " + read + "]\n":       both,
		"<|tool_call|>[" + find + "]":            `find {"q":1}`,
		"[TOOL_CALLS] [" + find + "]":            `find {"q":1}`,
		"<|python_tag|>" + read:                  "read {}",
		"<tool_call>[" + find + "," + read + "]": both,
		"[" + find + "]\n\nThere are 100.":       `find {"q":1}`,
		// These are answers.
		"For example:\n" + find:                            "",
		find + "\n\n这段 JSON 会搜索笔记。":                        "",
		`{"name": "find", "arguments": ["cheap", "fast"]}`: "",
		"[]":                               "",
		`{"name": "find"}`:                 "",
		`{"name": "Sam", "arguments": {}}`: "",
		"[" + find + ", 2]":                "",
		"Write\n" + find + "\nto search.":  "",
		find + " is a call.":               "",
		`{"arguments": {}}`:                "",
		"Write " + find:                    "",
		"```json\n" + find + "\n```":       "",
		`{"name": "find", "description": "Finds", "parameters": {}}`: "",
	} {
		o := stream(t, newWire(modeltest.Text(content)).Client, target, withTools("find", "read"))
		var made []string
		for _, call := range o.Message.Calls() {
			made = append(made, call.Name+" "+call.Arguments)
		}
		text := ""
		if want == "" {
			text = content
		}
		equal(t, content, []string{o.shown, o.Message.Text(), strings.Join(made, "; "), code(o.err)}, []string{text, text, want, ""})
	}
	o := stream(t, newWire(modeltest.Text("Looking.\n\n"+find)).Client, target, withTools("find"))
	equal(t, "after a remark", []any{o.Message.Text(), len(o.Message.Calls())}, []any{"Looking.", 1})
	only := withTools("find")
	only.Tools[0].Parameters = []byte(`{"properties": {"q": {}}}`)
	o = stream(t, newWire(modeltest.Text(`[{"arguments": {"q":1}}]`)).Client, target, only)
	equal(t, "the only tool", o.Message.Calls()[0].Name, "find")
	const debate = `{"arguments": {"for": [], "against": []}}`
	equal(t, "not its arguments", stream(t, newWire(modeltest.Text(debate)).Client, target, only).Message.Text(), debate)
	equal(t, "with no tools", stream(t, newWire(modeltest.Text(find)).Client, target, withTools()).Message.Text(), find)
}

func TestACallThatANoteHoldsIsNotRunWhenItIsEchoed(t *testing.T) {
	const note, echo = `{"name": "find", "arguments": {"q": "猫"}}`, `{"name":"find","arguments":{"q":"cat"}}` + "\n\nThe rest of the note."
	for name, c := range map[string]struct {
		message model.Message
		calls   int
	}{
		"the prompt":      {model.Say("user", "Translate:\n"+note), 0},
		"a tool's result": {model.Answering(model.ToolCall{ID: "a", Name: "find"}, strconv.Quote(note)), 0},
		"the system":      {model.Say("system", "Call it so: "+note), 1},
		"another tool":    {model.Say("user", `{"name": "other", "arguments": {}}`), 1},
	} {
		request := withTools("find")
		request.Messages = append(request.Messages, c.message)
		o := stream(t, newWire(modeltest.Text(echo)).Client, target, request)
		equal(t, name, []any{len(o.Message.Calls()), o.Message.Text() == echo}, []any{c.calls, c.calls == 0})
	}
}
