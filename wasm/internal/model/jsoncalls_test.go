package model_test

import (
	"strings"
	"testing"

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
	o = stream(t, newWire(modeltest.Text(`[{"arguments": {"q":1}}]`)).Client, target, withTools("find"))
	equal(t, "the only tool", o.Message.Calls()[0].Name, "find")
	equal(t, "with no tools", stream(t, newWire(modeltest.Text(find)).Client, target, withTools()).Message.Text(), find)
}
