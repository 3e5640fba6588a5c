package model_test

import (
	"encoding/json"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
)

func TestToolCallsInXML(t *testing.T) {
	const qwen = "<function=find>\n<parameter=q>\n2024\n</parameter>\n<parameter=limit>\n5\n</parameter>\n</function>"
	const found = `find {"q":"2024","limit":5}`
	request := withTools("find", "read")
	request.Tools[0].Parameters = json.RawMessage(`{"properties":{"q":{"type":"string"},"limit":{"type":"integer"},"all":{"type":"boolean"}}}`)
	for _, c := range []struct{ content, text, calls string }{
		{"Looking.\n<tool_call>\n" + qwen + "\n</tool_call>", "Looking.", found},
		{qwen + "\n</tool_call>", "", found},
		{"<tool_call>" + qwen + "</tool_call>\n<tool_call><function=read></function></tool_call>", "", found + "; read {}"},
		{"<tool_call><function=find><parameter=q>\n  a < b\n\"c\"\n<parameter=all>True</function>", "", `find {"q":"  a < b\n\"c\"","all":true}`},
		{"<tool_call>find\n<arg_key>q</arg_key>\n<arg_value>2024</arg_value><arg_key>limit</arg_key><arg_value>5</arg_value></tool_call>", "", found},
		{`<minimax:tool_call><invoke name="find"><parameter name="q">2024</parameter><parameter name="limit">5</parameter></invoke></minimax:tool_call>`, "", found},
		{`<function=find>{"q":"2024","limit":5}</function>`, "", found},
		{"Qwen writes <function=find></function> inside a <tool_call> tag.", "Qwen writes <function=find></function> inside a <tool_call> tag.", ""},
		{"<function=other></function>", "<function=other></function>", ""},
		{"```\n" + qwen + "\n```", "```\n" + qwen + "\n```", ""},
	} {
		o := stream(t, newWire(modeltest.Text(c.content)).Client, target, request)
		var made []string
		for _, call := range o.Message.Calls() {
			made = append(made, call.Name+" "+call.Arguments)
		}
		equal(t, c.content, []string{o.shown, o.Message.Text(), strings.Join(made, "; "), code(o.err)}, []string{c.text, c.text, c.calls, ""})
	}

	o := stream(t, newWire(modeltest.Events(modeltest.Reasoning("I need it.\n<tool_call>"+qwen+"</tool_call>"), stop, done)).Client, target, request)
	equal(t, "a call that ends the reasoning", []any{o.Message.Text(), o.Message.Calls()[0].Arguments}, []any{"", `{"q":"2024","limit":5}`})
}
