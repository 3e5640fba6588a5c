package model_test

import (
	"encoding/json"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/textutil"
)

func TestFieldsAsPeopleTypeThem(t *testing.T) {
	const want = `{"chat_template_kwargs":{"enable_thinking":false},"enable_thinking":false,"max_tokens":null,"reasoning_effort":"low","temperature":0.6}`
	for _, typed := range []string{
		want,
		"{\n  \"temperature\": 0.6, \"reasoning_effort\": \"low\", \"max_tokens\": null,\n  \"enable_thinking\": false, \"chat_template_kwargs\": {\"enable_thinking\": false}\n}",
		"temperature=0.6\r\nreasoning_effort = low\r\n\r\nenable_thinking=false\r\nmax_tokens=null\r\nchat_template_kwargs={\"enable_thinking\": false}",
		"temperature：０．６\n\"reasoning_effort\": \"low\",\nenable_thinking: False\nmax_tokens=None\nchat_template_kwargs: {\"enable_thinking\":false}",
	} {
		fields, err := model.ReadFields(typed)
		equal(t, typed, []string{textutil.JSON(fields), code(err)}, []string{want, ""})
	}
	for want, all := range map[string][]string{
		"chat.not-a-field":     {"temperature", "top p=1", "{\"a\": 1", "[1]", "temperature=", `{"a b":1}`},
		"chat.reserved-field":  {"messages=[]", "Model=x", "stream=false", "tools=null", `{"response_format":{}}`, "n=2"},
		"chat.bad-field-value": {"temperature=hot", "temperature=3", "top_p=-1", "max_tokens=1.5", "enable_thinking=no", "thinking={type: off}", "a=1, b=2"},
		"chat.field-twice":     {"seed=1\nseed=2", `{"seed":1,"seed":2}`},
		"chat.wrapped-fields":  {`extra_body={"enable_thinking":false}`},
	} {
		for _, typed := range all {
			_, err := model.ReadFields(typed)
			equal(t, typed, code(err), want)
		}
	}
}

func targetWith(t *testing.T, typed string) model.Target {
	fields, err := model.ReadFields(typed)
	equal(t, "the error", err, nil)
	settings := model.Settings{Endpoints: []model.Endpoint{target.Endpoint}, Fields: map[string]map[string]model.Fields{"e": {"qwen2.5:latest": fields}}}
	found, err := settings.Target(model.Ref{Endpoint: "e", Model: "qwen2.5"})
	equal(t, "the error", err, nil)
	return found
}

func TestTheUsersFieldsWinOverTheSkills(t *testing.T) {
	w, mine := newWire(ok), targetWith(t, "temperature=0.6\ntop_p=null\nmax_completion_tokens=9000\nreasoning_effort=low")
	mine.Quirks.Dropped = []string{"temperature"}
	stream(t, w.Client, mine, tuned())
	const want = `{"max_completion_tokens":9000,"reasoning_effort":"low","temperature":0.6}`
	equal(t, "sent", w.sent("{max_tokens,max_completion_tokens,reasoning_effort,temperature,top_p}"), []string{want})
	equal(t, "reported", textutil.JSON(mine.Options(tuned())), want)
}

func TestAFieldOfTheUsersIsNeverDroppedButNamed(t *testing.T) {
	for typed, refusal := range map[string]string{
		"reasoning_effort=none": "Unrecognized request argument supplied: reasoning_effort",
		"temperature=0.6":       "Unsupported value: 'temperature' does not support 0.6 with this model.",
		"max_tokens=4000":       "This model's maximum context length is 4096 tokens. However, you requested 4150 tokens (150 in the messages, 4000 in the completion).",
	} {
		w := newWire(modeltest.Error(400, refusal), ok)
		equal(t, typed, []any{code(stream(t, w.Client, targetWith(t, typed), tuned()).err), len(w.requests)}, []any{"chat.field-refused", 1})
	}

	unnamed := stream(t, newWire(modeltest.Error(400, `"qwen2.5" does not support thinking`)).Client, targetWith(t, "reasoning_effort=low"), tuned())
	contains(t, diag.From(unnamed.err).Report(), "that you set for this model: reasoning_effort.")

	cut := stream(t, newWire(modeltest.Events(content("a"), finish("length"), done)).Client, targetWith(t, "max_tokens=7"), tuned())
	contains(t, diag.From(cut.err).Report(), "max_tokens: 7. [chat.cut-at-limit]\n  fix: Raise or remove max_tokens in the model's request fields.")

	edited := target
	edited.Fields = model.Fields{"stream": json.RawMessage("false")}
	equal(t, "from a file that was edited by hand", code(stream(t, newWire().Client, edited, tuned()).err), "chat.reserved-field")
}
