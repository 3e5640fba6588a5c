package model_test

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

var (
	content, delta, finish = modeltest.Content, modeltest.Delta, modeltest.Finish
	stop, done             = finish("stop"), modeltest.Done
)

func sse(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

func calls(fragments ...string) string {
	return delta(`{"tool_calls":[` + strings.Join(fragments, ",") + `]}`)
}

// reading is what a body must come to. A call is written as "id name arguments".
type reading struct {
	text, reasoning, calls, code string
	usage                        model.Usage
}

type streamCase struct {
	name, body string
	want       reading
}

var (
	hello     = sse(content("你好"), content(" 🌍"), stop, done)
	saysHello = reading{text: "你好 🌍"}
	plain     = `{"choices":[{"message":{"role":"assistant","content":"你好 🌍"},"finish_reason":"stop"}]}`
	counted   = reading{text: "a", usage: model.Usage{PromptTokens: 9, CompletionTokens: 1}}
)

func stopping(text string) string {
	return `{"choices":[{"delta":{"content":"` + text + `"},"finish_reason":"stop"}]}`
}

func TestFraming(t *testing.T) {
	replay(t, []streamCase{
		{"an emoji cut between its escapes", sse(delta(`{"content":"你好 \ud83c"}`), content(""), delta(`{"content":"\uDF0D"}`), stop, done), saysHello},
		{"an emoji cut inside a call", sse(calls(`{"id":"a","function":{"name":"f","arguments":"{\"q\":\"\ud83c"}}`), calls(`{"function":{"arguments":"\udf0d\"}"}}`), stop, done), reading{calls: `a f {"q":"🌍"}`}},
		{"text that only looks like half an emoji", sse(content(`\ud83c`), stop, done), reading{text: `\ud83c`}},
		{"the usual", hello, saysHello},
		{"DeepSeek and OpenRouter: comments", ": keep-alive\n\n" + strings.ReplaceAll(hello, "\n\n", "\n\n: OPENROUTER PROCESSING\n\n"), saysHello},
		{"DeepSeek: blank lines before plain JSON", "\n\n\n" + plain, saysHello},
		{"plain JSON on several lines", strings.ReplaceAll(plain, ",", ",\n\n  "), saysHello},
		{"llama-cpp-python: CRLF", strings.ReplaceAll(hello, "\n", "\r\n"), saysHello},
		{"llama-cpp-python: CR", strings.ReplaceAll(hello, "\n", "\r"), saysHello},
		{"a byte order mark", "\uFEFF" + hello, saysHello},
		{"data on several lines", strings.ReplaceAll(hello, `"delta":`, "\ndata: \"delta\":"), saysHello},
		{"named events and pings", "event: ping\ndata: {}\n\nid: 1\nretry: 5\nevent: message\n" + hello, saysHello},
		{"gateways: no space after data", strings.ReplaceAll(hello, "data: ", "data:"), saysHello},
		{"gateways: no blank lines", strings.ReplaceAll(hello, "\n\n", "\n"), saysHello},
		{"gateways: no DONE", strings.TrimSpace(sse(content("你好 🌍"), stop)), saysHello},
		{"gateways: DONE with no finish reason", sse(content("你好 🌍"), done), saysHello},
		{"gateways: stop on every chunk", sse(stopping(""), stopping("你好"), stopping(" 🌍"), done), saysHello},
		{"nothing counts after DONE", hello + sse(content("more")), saysHello},
		{"OpenAI: usage with no choices", sse(content("a"), stop, modeltest.Usage(9, 1), done), counted},
		{"Gemini: usage beside content", sse(`{"choices":[{"delta":{"content":"a"},"finish_reason":"stop"}],"usage":{"prompt_tokens":9,"completion_tokens":1}}`, done), counted},
		{"Azure: no choices, no delta", sse(`{"choices":[],"prompt_filter_results":[]}`, content("a"), `{"choices":[{"content_filter_results":{}}]}`, stop, done), reading{text: "a"}},
		{"nulls", sse(`{"error":null,"usage":null,"choices":[{"delta":{"content":null,"tool_calls":null,"refusal":null,"reasoning_details":null},"finish_reason":null}]}`, hello[6:]), saysHello},
	})
}

func TestFailuresUnderStatus200(t *testing.T) {
	failing := func(code string) reading { return reading{text: "half", code: code} }
	replay(t, []streamCase{
		{"Ollama: the stream just ends", sse(content("half")), failing("chat.ended-early")},
		{"it ends inside an event", sse(content("half")) + `data: {"choices":[{"del`, failing("chat.ended-early")},
		{"it ends inside an event, with stop on every chunk", sse(stopping("ha"), stopping("lf")) + `data: {"cho`, failing("chat.ended-early")},
		{"plain JSON ends early", plain[:40], reading{code: "chat.ended-early"}},
		{"an empty body", "", reading{code: "chat.ended-early"}},
		{"OpenRouter: an error event", sse(content("half"), `{"error":{"code":502,"message":"Provider disconnected"},"choices":[{"delta":{},"finish_reason":"error"}]}`, done), failing("chat.server-failed")},
		{"llama.cpp: an error field", sse(content("half")) + "error: {\"message\":\"slot failed\"}\n\n" + sse(done), failing("chat.server-failed")},
		{"a chunk that is not JSON", sse(content("half"), "{oops", content("rest"), stop, done), failing("chat.server-failed")},
		{"an error body", `{"error":{"message":"boom"}}`, reading{code: "chat.server-failed"}},
		{"LM Studio: a wrong path", `{"error":"Unexpected endpoint or method. (POST /chat/completions)"}`, reading{code: "chat.wrong-address"}},
		{"a web page", "<!doctype html>\n<title>Router</title>\n", reading{code: "chat.wrong-address"}},
		{"length", sse(content("half"), finish("length"), done), failing("chat.cut-by-server")},
		{"length in plain JSON", `{"choices":[{"message":{"content":"half"},"finish_reason":"length"}]}`, failing("chat.cut-by-server")},
		{"reasoning models: length and no answer", sse(delta(`{"reasoning":"hm"}`), finish("length"), done), reading{reasoning: "hm", code: "chat.only-reasoning"}},
		{"a content filter", sse(content("half"), finish("content_filter"), done), failing("chat.withheld")},
		{"a refusal", sse(delta(`{"refusal":"I cannot"}`), stop, done), reading{code: "chat.withheld"}},
		{"a cut-off call is not run", sse(calls(`{"id":"a","function":{"name":"find","arguments":"{}"}}`), finish("length"), done), reading{code: "chat.cut-by-server"}},
	})
}

func TestToolCallFragments(t *testing.T) {
	both := reading{calls: `a find {"q":1}; b read {"q":2}`}
	const first, second = `"function":{"name":"find","arguments":"{\"q\":1}"}`, `"function":{"name":"read","arguments":"{\"q\":2}"}`
	replay(t, []streamCase{
		{"OpenAI: interleaved by index", sse(
			calls(`{"index":0,"id":"a","function":{"name":"find","arguments":""}}`), calls(`{"index":1,"id":"b","function":{"name":"read","arguments":"{\"q\""}}`),
			calls(`{"index":0,"function":{"arguments":"{\"q\":1}"}}`), calls(`{"index":1,"function":{"arguments":":2}"}}`), finish("tool_calls"), done), both},
		{"Gemini: no index, and stop", sse(calls(`{"id":"a",`+first+`}`), calls(`{"id":"b",`+second+`}`), stop, done), both},
		{"Ollama: all with index 0", sse(calls(`{"index":0,"id":"a",`+first+`}`, `{"index":0,"id":"b",`+second+`}`), stop, done), both},
		{"plain JSON", `{"choices":[{"message":{"content":null,"tool_calls":[{"id":"a",` + first + `},{"id":"b",` + second + `}]}}]}`, both},
		{"StepFun: no id", sse(calls(`{"index":0,`+first+`}`), calls(`{"index":1,`+first+`}`), stop, done), reading{calls: `call00001 find {"q":1}; call00002 find {"q":1}`}},
		{"one id for all", sse(calls(`{"id":"a",`+first+`}`), calls(`{"id":"a",`+second+`}`), stop, done), reading{calls: `a find {"q":1}; call00002 read {"q":2}`}},
		{"id and name on every fragment", sse(calls(`{"id":"a","function":{"name":"find","arguments":"{\"q\":"}}`), calls(`{"id":"a","function":{"name":"find","arguments":"{}}"}}`), stop, done), reading{calls: `a find {"q":{}}`}},
		{"llama.cpp: arguments as an object", sse(calls(`{"id":"a","function":{"name":"find","arguments":{"id":"x"}}}`), stop, done), reading{calls: `a find {"id":"x"}`}},
		{"vLLM: no arguments", sse(calls(`{"index":0,"id":"a","function":{"name":"find"}}`), stop, done), reading{calls: `a find {}`}},
		{"vLLM: the last fragment under the next index", sse(calls(`{"index":0,"id":"a","function":{"name":"find","arguments":"{\"q\":1"}}`), calls(`{"index":1,"function":{"arguments":"}"}}`), stop, done), reading{calls: `a find {"q":1}`}},
		{"vLLM: left in the content", sse(content("Looking.\n<tool_"), content(`call>{"name":"find","arguments":{"q":1}}</tool_call>`), stop, done), reading{text: "Looking.", calls: `call00001 find {"q":1}`}},
		{"LM Studio: its own marker", sse(content(`[TOOL_REQUEST]{"name":"find","arguments":{}}[END_TOOL_REQUEST]`), stop, done), reading{calls: `call00001 find {}`}},
		{"LM Studio: a call that nobody can parse", sse(content(`<tool_call>find(1)</tool_call>`), stop, done), reading{text: `<tool_call>find(1)</tool_call>`, code: "chat.unreadable-tool-call"}},
		{"a marker in code is text", sse(content("Write `<tool_call>`."), stop, done), reading{text: "Write `<tool_call>`."}},
		{"LM Studio: snake case", sse(calls(`{"id":"a","function":{"name":"get_note_content"}}`), stop, done), reading{calls: `a getNoteContent {}`}},
	})
}

func TestReasoningFields(t *testing.T) {
	thought := reading{text: "Hello", reasoning: "hmm"}
	then := func(events ...string) string { return sse(append(events, content("Hello"), stop, done)...) }
	replay(t, []streamCase{
		{"DeepSeek, LM Studio: reasoning_content", then(delta(`{"reasoning_content":"h"}`), delta(`{"reasoning_content":"mm"}`)), thought},
		{"vLLM, Ollama, LM Studio: reasoning", then(delta(`{"reasoning":"hmm","content":""}`)), thought},
		{"both names", then(delta(`{"reasoning":"hmm","reasoning_content":"hmm"}`)), thought},
		{"OpenRouter: details too", then(delta(`{"reasoning":"hmm","reasoning_details":[{"text":"hmm"}]}`)), thought},
		{"llama.cpp: tags", then(content("<think>hmm</think>\n\n")), thought},
		{"llama.cpp: a field and tags", then(delta(`{"reasoning_content":"hmm","content":"<think>hmm</think>"}`)), thought},
		{"content in parts", then(delta(`{"content":[{"type":"thinking","thinking":[{"text":"hmm"}]}]}`)), thought},
	})
}

// replay reads each body whole, a byte at a time, and cut in two at every byte.
func replay(t *testing.T, cases []streamCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "a byte at a time", read(t, func() io.Reader { return iotest.OneByteReader(strings.NewReader(c.body)) }), c.want)
			for cut := range len(c.body) + 1 {
				halves := func() io.Reader {
					return io.MultiReader(strings.NewReader(c.body[:cut]), strings.NewReader(c.body[cut:]))
				}
				equal(t, fmt.Sprint("cut at ", cut), read(t, halves), c.want)
			}
		})
	}
}

func clientOf(body func() io.Reader) *model.Client {
	return &model.Client{RetryDelay: 1, Transport: transport(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body())}, nil
	})}
}

func read(t *testing.T, body func() io.Reader) reading {
	o := stream(t, clientOf(body), target, withTools("find", "read", "getNoteContent"))
	equal(t, "the text that was shown", o.shown, o.Message.Text())
	var made []string
	for _, call := range o.Message.Calls() {
		made = append(made, call.ID+" "+call.Name+" "+call.Arguments)
	}
	return reading{text: o.shown, reasoning: o.reasoning, calls: strings.Join(made, "; "), code: code(o.err), usage: o.Usage}
}

func TestNoPrefixOfAStreamPassesForAWholeAnswer(t *testing.T) {
	for _, body := range []string{hello, plain} {
		for end := range len(body) {
			got := read(t, func() io.Reader { return strings.NewReader(body[:end]) })
			if got.code == "" && got.text != saysHello.text || got.code == "" && !strings.Contains(body[:end], `"stop"`) {
				t.Fatalf("%q was taken for a whole answer", body[:end])
			}
		}
	}
}

func TestAReplyPastTheLimitIsStopped(t *testing.T) {
	piece := sse(content(strings.Repeat("x", 1<<16)))
	for name, body := range map[string]string{"many events": strings.Repeat(piece, 33), "one line": "data: " + strings.Repeat("x", 13<<20)} {
		equal(t, name, read(t, func() io.Reader { return strings.NewReader(body) }).code, "chat.reply-too-large")
	}
}

func numberedWords(count int) string {
	var events strings.Builder
	for i := range count {
		events.WriteString(sse(content(strconv.FormatInt(int64(i), 36) + "\n")))
	}
	return events.String()
}

func BenchmarkStream(b *testing.B) {
	for _, tokens := range []int{10_000, 100_000} {
		body := numberedWords(tokens) + sse(stop, done)
		client := clientOf(func() io.Reader { return strings.NewReader(body) })
		b.Run(fmt.Sprint(tokens), func(b *testing.B) {
			for b.Loop() {
				if _, err := client.Stream(b.Context(), target, asking("hi"), nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
