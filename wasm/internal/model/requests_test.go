package model_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

var ok = modeltest.Text("ok")

func TestBaseURLsAsPeopleTypeThem(t *testing.T) {
	for want, typed := range map[string][]string{
		"http://localhost:11434/v1/chat/completions": {
			"localhost:11434", "http://localhost:11434", "http://localhost:11434/", "http://localhost:11434/v1//", " HTTP://LocalHost:11434/v1\n",
			"http://localhost:11434/v1/chat/completions", "localhost:11434/v1/chat/completions/", "http://localhost:11434/v1/models",
			"http://localhost:11434/api/chat", "http：//localhost：11434", "ｌｏｃａｌｈｏｓｔ：１１４３４", "\u200bhttp://localhost:11434\u3000", `"http://localhost:11434/v1"`,
		},
		"http://192.168.1.5:1234/v1/chat/completions":                               {"192.168.1.5:1234", "192。168。1。5:1234"},
		"http://[::1]:8080/v1/chat/completions":                                     {"[::1]:8080"},
		"http://nas.local/v1/chat/completions":                                      {"nas.local"},
		"https://api.openai.com/v1/chat/completions":                                {"api.openai.com/v1", "api.openai.com"},
		"https://api.deepseek.com/v1/chat/completions":                              {"api.deepseek.com"},
		"https://api.deepseek.com/chat/completions":                                 {"https://api.deepseek.com/chat/completions"},
		"https://openrouter.ai/api/v1/chat/completions":                             {"openrouter.ai/api/v1", "openrouter.ai"},
		"https://generativelanguage.googleapis.com/v1beta/openai/chat/completions":  {"generativelanguage.googleapis.com/v1beta/openai/", "generativelanguage.googleapis.com"},
		"https://api.anthropic.com/v1/chat/completions":                             {"api.anthropic.com/v1/"},
		"https://x.openai.azure.com/openai/v1/chat/completions":                     {"https://x.openai.azure.com/openai/v1/", "x.openai.azure.com"},
		"https://x.test/openai/deployments/d/chat/completions?api-version=2024-1-1": {"x.test/openai/deployments/d?api-version=2024-1-1", "x.test/openai/deployments/d/chat/completions?api-version=2024-1-1"},
	} {
		for _, baseURL := range typed {
			w := newWire(ok)
			equal(t, baseURL, stream(t, w.Client, targetAt(baseURL), asking("hi")).err, nil)
			equal(t, baseURL, w.requests[0].URL.String(), want)
		}
	}
	for _, baseURL := range []string{"", "ftp://x.test", "http://", "http://x.test:port", "two words", "file:///notes"} {
		equal(t, baseURL, code(stream(t, newWire().Client, targetAt(baseURL), asking("hi")).err), "chat.bad-address")
	}
}

// Each further header can fail a preflight: Ollama and Gemini allow only a fixed few.
func TestOnlyTheHeadersThatAServerNeeds(t *testing.T) {
	bearer := "Bearer " + key
	for name, c := range map[string]struct {
		endpoint model.Endpoint
		want     map[string]string
	}{
		"no key":       {model.Endpoint{BaseURL: "localhost:11434"}, map[string]string{}},
		"a pasted key": {model.Endpoint{BaseURL: "generativelanguage.googleapis.com", APIKey: " Bearer " + key + "\r\n"}, map[string]string{"Authorization": bearer}},
		"Azure":        {model.Endpoint{BaseURL: "x.test/openai/deployments/d", APIKey: key}, map[string]string{"Api-Key": key}},
		"a password":   {model.Endpoint{BaseURL: "https://me:pw@x.test"}, map[string]string{"Authorization": "Basic bWU6cHc="}},
		"Anthropic": {model.Endpoint{BaseURL: "api.anthropic.com", APIKey: key, Headers: map[string]string{"anthropic-workspace-id": "w1"}}, map[string]string{
			"Authorization": bearer, "X-Api-Key": key, "Anthropic-Version": "2023-06-01", "Anthropic-Dangerous-Direct-Browser-Access": "true", "Anthropic-Workspace-Id": "w1"}},
	} {
		w := newWire(ok)
		stream(t, w.Client, model.Target{Endpoint: c.endpoint}, asking("hi"))
		want := http.Header{"Content-Type": {"application/json"}}
		for header, value := range c.want {
			want.Set(header, value)
		}
		equal(t, name, w.requests[0].Header, want)
	}
	unsendable := model.Target{Endpoint: model.Endpoint{BaseURL: "x.test", APIKey: "密钥：sk-1"}}
	equal(t, "a key with its label", code(stream(t, newWire().Client, unsendable, asking("hi")).err), "chat.unsendable-key")
}

func TestNothingIsSentUnlessAskedFor(t *testing.T) {
	w := newWire(ok)
	stream(t, w.Client, target, model.Request{Messages: []model.Message{model.Say("system", " \n"), model.Say("user", "hi")}})
	equal(t, "the body", w.requests[0].JSON.Raw, `{"messages":[{"content":"hi","role":"user"}],"model":"qwen2.5","stream":true,"stream_options":{"include_usage":true}}`)

	stream(t, w.Client, target, tuned())
	equal(t, "what was asked for", w.sent("[temperature,top_p,max_tokens]")[1], "[0,0.5,100]")
}

func tuned() model.Request {
	request := asking("hi")
	request.Temperature, request.TopP, request.MaxTokens = new(0.0), new(0.5), new(100)
	return request
}

func TestRefusedParametersAreRenamedOrDroppedAndRemembered(t *testing.T) {
	w := newWire(
		modeltest.Error(400, "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
		modeltest.Error(400, "Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) value is supported."), ok)
	o := stream(t, w.Client, target, tuned())
	equal(t, "notices", codes(o.notices), "chat.renamed-parameter chat.dropped-parameter")
	equal(t, "learned", o.Learned, true)

	next := target
	next.Quirks = o.Quirks
	o = stream(t, w.Client, next, tuned())
	equal(t, "the next call", []any{o.shown, o.Learned, len(o.notices)}, []any{"ok", false, 0})
	equal(t, "requests", w.sent("{max_tokens,max_completion_tokens,temperature}"),
		[]string{`{"max_tokens":100,"temperature":0}`, `{"max_completion_tokens":100,"temperature":0}`, `{"max_completion_tokens":100}`, `{"max_completion_tokens":100}`})
}

func TestARefusedValueIsNotRemembered(t *testing.T) {
	for _, message := range []string{
		"temperature: range: 0..1", "max_tokens is too large: 100",
		"This model's maximum context length is 4096 tokens. However, you requested 4150 tokens (4050 in the messages, 100 in the completion).",
	} {
		o := stream(t, newWire(modeltest.Error(400, message), ok).Client, target, tuned())
		equal(t, message, []any{o.shown, o.Learned, codes(o.notices)}, []any{"ok", false, "chat.dropped-parameter"})
	}
}

func TestAServerThatRefusesEverythingIsNotAskedForEver(t *testing.T) {
	w := newWire(modeltest.Error(400, "max_tokens max_completion_tokens top_p temperature stream_options response_format system role"))
	request := tuned()
	request.Schema = schema
	o := stream(t, w.Client, target, request)
	equal(t, "the outcome", []any{code(o.err), o.Learned, len(w.requests)}, []any{"chat.refused", false, 9})
}

func TestASystemPromptJoinsTheQuestionWhereTheRoleIsRefused(t *testing.T) {
	w := newWire(modeltest.Error(400, "System role not supported"), ok)
	request := model.Request{Messages: []model.Message{model.Say("system", "Be brief."), model.Say("user", "hi")}}
	stream(t, w.Client, target, request)
	equal(t, "messages", w.sent("messages")[1], `[{"content":"Be brief.\n\nhi","role":"user"}]`)
	equal(t, "the caller's message", request.Messages[1].Text(), "hi")
}

var schema = json.RawMessage(`{"type":"object","properties":{"z":{"type":"string"},"a":{"type":"string"}}}`)

func TestJSONModesFallBack(t *testing.T) {
	const bySchema, byObject = `"json_schema"`, `"json_object"`
	for name, c := range map[string]struct {
		refusals map[string]string
		want     []string
	}{
		"OpenAI, Ollama; Anthropic ignores it": {nil, []string{bySchema}},
		"DeepSeek":                             {map[string]string{bySchema: "This response_format type is unavailable now"}, []string{bySchema, byObject}},
		"LM Studio":                            {map[string]string{byObject: "'response_format.type' must be 'json_schema' or 'text'"}, []string{bySchema}},
		"neither":                              {map[string]string{bySchema: "json_schema is not supported", byObject: "json_object is not supported"}, []string{bySchema, byObject, ""}},
	} {
		w := newWire(func(w http.ResponseWriter, r modeltest.Request) {
			switch mode := r.JSON.Get("response_format.type").Raw; {
			case c.refusals[mode] != "":
				modeltest.Error(400, c.refusals[mode])(w, r)
			case mode == byObject && !strings.Contains(r.Prompt(), "json"):
				modeltest.Error(400, "Prompt must contain the word 'json'")(w, r)
			default:
				ok(w, r)
			}
		})
		request := asking("List the tasks.")
		request.Schema = schema
		equal(t, name, stream(t, w.Client, target, request).err, nil)
		equal(t, name, w.sent("response_format.type"), c.want)
		equal(t, "the schema, in its order", w.sent("response_format.json_schema.schema")[0], string(schema))
	}
}

func TestAServerThatTakesOnlyStrictSchemasGetsOne(t *testing.T) {
	const loose = `{"type":"object","properties":{"z":{"type":"array","minItems":2,"items":{"type":"object","properties":{"minimum":{"type":"integer","minimum":1}}}}},"required":["z"]}`
	const strict = `{"type":"object","properties":{"z":{"type":"array","items":{"type":"object","properties":{"minimum":{"type":"integer"}},"additionalProperties":false}}},"required":["z"],"additionalProperties":false}`
	anthropic := func(w http.ResponseWriter, r modeltest.Request) {
		if format := r.JSON.Get("response_format"); format.Exists() && !format.Get("json_schema.strict").Bool() {
			modeltest.Error(400, "response_format.json_schema.strict: Field required")(w, r)
		} else {
			ok(w, r)
		}
	}
	w, request := newWire(anthropic), asking("hi")
	request.Schema = json.RawMessage(loose)
	o := stream(t, w.Client, target, request)
	equal(t, "behind a gateway", w.sent("response_format.json_schema.schema"), []string{loose, strict})
	equal(t, "what is remembered", o.Quirks, model.Quirks{StrictSchema: true})

	w, direct := newWire(anthropic), targetAt("api.anthropic.com")
	direct.Quirks.Dropped = []string{"json_schema", "json_object"}
	stream(t, w.Client, direct, request)
	request.Schema = json.RawMessage(`{"type":"object","properties":{"scores":{"type":"object"}}}`)
	stream(t, w.Client, direct, request)
	equal(t, "at its own address, and for an open map", w.sent("response_format.json_schema.schema"), []string{strict, ""})
}

func TestJSONThatCameAsReasoningIsTheAnswer(t *testing.T) {
	for _, c := range []struct {
		reasoning, content, want string
		schema                   json.RawMessage
	}{
		{"\n{\"z\": \"1\"}", "", `{"z": "1"}`, schema},
		{`{"z":"draft"}`, `{"z":"1"}`, `{"z":"1"}`, schema},
		{`Perhaps {"z":"1"}`, "", "", schema},
		{`{"z":"1"}`, "", "", nil},
	} {
		request := asking("hi")
		request.Schema = c.schema
		o := stream(t, newWire(modeltest.Events(modeltest.Reasoning(c.reasoning), content(c.content), stop, done)).Client, target, request)
		equal(t, c.reasoning, []string{o.Message.Text(), o.shown, code(o.err)}, []string{c.want, c.want, ""})
	}
}

func TestJSONModeWaitsForTheRoundWithoutTools(t *testing.T) {
	w, request := newWire(ok), withTools("find")
	request.Schema = schema
	stream(t, w.Client, target, request)
	request.NoToolCalls = true
	stream(t, w.Client, target, request)
	equal(t, "requests", w.sent("[tools.#,response_format.type]"), []string{"[1]", `["json_schema"]`})
}

func TestToolNamesFitEveryServerAndComeBackAsDeclared(t *testing.T) {
	for _, name := range []string{"searchNotes", "block.get", "2fa", "-x", "查天气", strings.Repeat("a", 65)} {
		w := newWire(func(w http.ResponseWriter, r modeltest.Request) {
			modeltest.Calls(r.JSON.Get("tools.0.function.name").Str, "{}")(w, r)
		})
		o := stream(t, w.Client, target, withTools(name, "查日历"))
		if sent := w.sent("tools.0.function.name")[0]; !regexp.MustCompile(`^"[A-Za-z_][\w-]{0,63}"$`).MatchString(sent) {
			t.Errorf("%s went out as %s", name, sent)
		}
		equal(t, "the call", o.Message.Calls()[0].Name, name)
	}
}

// secondRound answers the calls of the first reply with empty results.
func secondRound(t *testing.T, w *wire) outcome {
	request := withTools("find")
	first := stream(t, w.Client, target, request)
	equal(t, "calls", len(first.Message.Calls()), 1)
	request.Messages = append(request.Messages, first.Message, model.Answering(first.Message.Calls()[0], ""))
	return stream(t, w.Client, target, request)
}

func TestReasoningGoesBackExactlyAsItCame(t *testing.T) {
	const signature = `{"google":{"thought_signature":"c2ln"}}`
	call := calls(`{"function":{"name":"find","arguments":{"id":"x"}}}`)
	for name, c := range map[string]struct {
		events []string
		want   map[string]string
	}{
		"none":         {[]string{call}, nil},
		"DeepSeek":     {[]string{delta(`{"reasoning_content":" 想"}`), delta(`{"reasoning_content":"\n"}`), call}, map[string]string{"reasoning_content": `" 想\n"`}},
		"Groq, Ollama": {[]string{delta(`{"reasoning":"hm"}`), call}, map[string]string{"reasoning": `"hm"`}},
		"OpenRouter":   {[]string{delta(`{"reasoning_details":[{"type":"reasoning.encrypted","data":"e30="}]}`), call}, map[string]string{"reasoning_details": `[{"type":"reasoning.encrypted","data":"e30="}]`}},
		"tags":         {[]string{content("<think>hm</think>"), call}, map[string]string{"content": `"\u003cthink\u003ehm\u003c/think\u003e"`}},
	} {
		w := newWire(modeltest.Events(append(c.events, stop, done)...), ok)
		equal(t, name, secondRound(t, w).shown, "ok")
		want := map[string]string{"role": `"assistant"`, "content": `""`, "tool_calls": `[{"function":{"arguments":"{\"id\":\"x\"}","name":"find"},"id":"call00001","type":"function"}]`}
		maps.Copy(want, c.want)
		got := map[string]string{}
		for field, value := range w.requests[1].JSON.Get("messages.1").Map() {
			got[field] = value.Raw
		}
		equal(t, name, got, want)
		equal(t, "an empty result", w.sent("messages.2")[1], `{"content":"","role":"tool","tool_call_id":"call00001"}`)
	}

	alone := calls(`{"extra_content":` + signature + `}`)
	for _, events := range [][]string{{calls(`{"id":"a","function":{"name":"find"},"extra_content":` + signature + `}`)}, {call, alone}, {alone, call}} {
		w := newWire(modeltest.Events(slices.Concat(events, []string{stop, done})...), ok)
		secondRound(t, w)
		equal(t, "Gemini's signature", w.sent("messages.1.tool_calls.0.extra_content")[1], signature)
	}
}

func TestReasoningIsLeftOutForAServerThatRefusesItsOwn(t *testing.T) {
	w := newWire(modeltest.Events(delta(`{"reasoning_content":"hm"}`), calls(`{"id":"a","function":{"name":"find","arguments":"{oops"}}`), stop, done),
		modeltest.Error(400, "'messages.1': property 'reasoning_content' is unsupported"), ok)
	equal(t, "the answer", secondRound(t, w).shown, "ok")
	equal(t, "requests", w.sent("messages.1.reasoning_content"), []string{"", `"hm"`, ""})
	equal(t, "arguments that a server could not parse", w.sent("messages.1.tool_calls.0.function.arguments")[2], `"{}"`)
}
