package model_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

func TestEachRefusalNamesItsCause(t *testing.T) {
	refuse, status := modeltest.Error, modeltest.Status
	for name, c := range map[string]struct {
		reply      modeltest.Reply
		code, says string
		requests   int
	}{
		"wrong key":               {refuse(401, "Incorrect API key provided"), "chat.wrong-key", "Incorrect API key", 1},
		"Gemini: in an array":     {status(400, `[{"error":{"code":400,"message":"API key not valid."}}]`), "chat.wrong-key", "(HTTP 400: API key not valid.)", 1},
		"Ollama: unknown model":   {refuse(404, "model 'qwen2.5' not found"), "chat.unknown-model", "qwen2.5:7b, llama3:8b", 1},
		"DeepSeek: no model":      {refuse(400, "Model Not Exist"), "chat.unknown-model", "llama3:8b", 1},
		"DeepSeek: plain text":    {status(422, "Failed to deserialize the JSON body: missing field `content`"), "chat.refused", "missing field `content`", 1},
		"OpenAI: a region":        {status(403, `{"error":{"code":"unsupported_country_region_territory","message":"Country, region, or territory not supported"}}`), "chat.region", "territory not supported", 1},
		"Gemini: a region":        {refuse(400, "User location is not supported for the API use."), "chat.region", "country or region", 1},
		"403 for a key":           {refuse(403, "Invalid token"), "chat.wrong-key", "Invalid token", 1},
		"403 for a balance":       {refuse(403, "Sorry, your account balance is insufficient"), "chat.no-credit", "balance", 1},
		"403 for something else":  {status(403, "<title>Attention Required! | Cloudflare</title>"), "chat.forbidden", "Cloudflare", 1},
		"a deadline, no overflow": {refuse(500, "context deadline exceeded"), "chat.server-failed", "deadline", 3},
		"a quota, no overflow":    {refuse(400, "Your input tokens exceed the daily quota"), "chat.refused", "quota", 1},
		"wrong path":              {status(404, "404 page not found"), "chat.wrong-address", "http://models.test/v1", 1},
		"redirect":                {status(308, ""), "chat.wrong-address", "Permanent Redirect. A redirect is not followed", 1},
		"rate limit":              {refuse(429, "Slow down"), "chat.rate-limit", "Slow down", 3},
		"a long Retry-After":      {refuse(429, "Slow down", "Retry-After", "3600"), "chat.rate-limit", "a wait of 3600 s", 1},
		"Retry-After as a date":   {refuse(429, "Slow down", "Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"), "chat.rate-limit", "a wait of 31536000 s", 1},
		"OpenAI: no credit":       {status(429, `{"error":{"message":"You exceeded your quota","code":"insufficient_quota"}}`), "chat.no-credit", "exceeded", 1},
		"Ollama: no tools":        {refuse(400, "library/gemma does not support tools"), "chat.no-tools", "qwen2.5", 1},
		"a gateway's page":        {status(502, "<html><title>Bad Gateway</title><script>x</script></html>"), "chat.server-failed", "(HTTP 502: Bad Gateway (HTML))", 3},
		"a page with no title":    {status(400, "<style>p{}</style><h1>Blocked</h1>by policy"), "chat.refused", "(HTTP 400: Blocked by policy (HTML))", 1},
		"OpenRouter: under 200":   {modeltest.Events(`{"error":{"code":429,"message":"Provider error","metadata":{"raw":"busy"}}}`), "chat.rate-limit", "Provider error: busy", 3},
		"Ollama: runner crashed":  {refuse(500, "llama runner process has terminated"), "chat.server-failed", "runner", 3},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWire(c.reply)
			err := stream(t, w.Client, target, asking("hi")).err
			equal(t, "code and requests", []any{code(err), len(w.requests)}, []any{c.code, c.requests})
			contains(t, err.Error(), c.says)
			if fix := diag.From(err)[0].Fix; fix.En == "" || fix.Zh == "" {
				t.Error("it does not say what to do")
			}
		})
	}
	keyless := model.Target{Endpoint: model.Endpoint{BaseURL: "models.test"}}
	equal(t, "no key", code(stream(t, newWire(refuse(401, "no")).Client, keyless, asking("hi")).err), "chat.missing-key")
	cut := stream(t, newWire(modeltest.Events(content("a"), finish("length"), done)).Client, target, tuned())
	contains(t, cut.err.Error(), "max_tokens: 100")
}

func contextError(t *testing.T, err error) *model.ContextError {
	t.Helper()
	overflow, found := errors.AsType[*model.ContextError](err)
	if !found {
		t.Fatalf("not a ContextError: %v", err)
	}
	return overflow
}

func TestOverflowGivesTheNumbers(t *testing.T) {
	for message, want := range map[string][2]int{
		"This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.":                                  {8192, 9000},
		"This model's maximum context length is 65536 tokens. However, you requested 78000 tokens (70000 in the messages, 8000 in completion)": {65536, 70000},
		"request (5012 tokens) exceeds the available context size (4096 tokens), try increasing it":                                            {4096, 5012},
		"prompt is too long: 210,000 tokens > 200,000 maximum":                                                                                 {200000, 210000},
		"The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).":                                              {1048576, 1200000},
		"Trying to keep the first 6000 tokens when context the overflows. However, the model is loaded with context length of only 4096":       {4096, 6000},
		"number of input tokens (40000) has exceeded max_prompt_tokens (32768) limit.":                                                         {32768, 40000},
		"length of prompt_tokens (40000) must be less than max_seq_len (32768).":                                                               {32768, 0},
		"This model's maximum prompt length is 131072 but the request contains 537812 tokens.":                                                 {131072, 537812},
		"Your request exceeded model token limit: 8192":                                                                                        {8192, 0},
		"Range of input length should be [1, 30720]":                                                                                           {30720, 0},
		"Prompt exceeds max length": {0, 0},
		"Prompt 超长":                 {0, 0},
		"输入内容超过了模型的最大长度":            {0, 0},
		"Total tokens of image and text exceed max message tokens. Request id: 0217": {0, 0},
		"invalid params, context window exceeds limit (2013)":                        {0, 0},
		"context length exceeded (code 4001)":                                        {0, 0},
		"Input is too long for requested model.":                                     {0, 0},
		"the input length exceeds the context length":                                {0, 0},
	} {
		w := newWire(modeltest.Error(400, message))
		overflow := contextError(t, stream(t, w.Client, target, asking("hi")).err)
		equal(t, message, []any{overflow.Code, overflow.Limit, overflow.Needed, len(w.requests)}, []any{"chat.context-too-long", want[0], want[1], 1})
	}
}

func TestAnErrorsCodeIsNoSize(t *testing.T) {
	for _, reply := range []modeltest.Reply{
		modeltest.Status(400, `{"error":{"code":"1261","message":"Prompt 超出限制"}}`),
		modeltest.Status(400, `{"error":{"code":2013,"message":"over the context window (2013)"}}`),
		modeltest.Status(200, `{"choices":null,"base_resp":{"status_code":2013,"status_msg":"invalid params, context window exceeds limit"}}`),
		modeltest.Events(`{"choices":[],"base_resp":{"status_code":2013,"status_msg":"context window limit: 2013"}}`),
	} {
		equal(t, "the limit", contextError(t, stream(t, newWire(reply).Client, target, asking("hi")).err).Limit, 0)
	}
}

func TestOllamaIsAskedForTheSizeThatItsRefusalLeavesOut(t *testing.T) {
	w := newWire(modeltest.Error(400, "the prompt is longer than the context length currently available to the model; shorten the prompt"))
	w.lists["/api/ps"] = `{"models":[{"name":"other","context_length":512},{"name":"qwen2.5:latest","context_length":4096}]}`
	equal(t, "the limit", contextError(t, stream(t, w.Client, target, asking("hi")).err).Limit, 4096)
}

func TestReasoningThatFillsTheContextIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		answer, finish string
		read, written  int
		code           string
		splits         bool
	}{
		"the context was shifted": {"ok", "stop", 40, 5000, "chat.reasoning-overrun", false},
		"it stopped when full":    {"", "length", 300, 3796, "chat.reasoning-overrun", false},
		"beside a long prompt":    {"ok", "stop", 3000, 2000, "chat.reasoning-overrun", true},
		"another limit":           {"", "length", 300, 1000, "chat.only-reasoning", false},
		"it fits":                 {"ok", "stop", 300, 3000, "", false},
	} {
		usage := fmt.Sprintf(`{"system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, c.read, c.written)
		w := newWire(modeltest.Events(delta(`{"reasoning":"hm"}`), content(c.answer), finish(c.finish), usage, done))
		w.lists["/api/ps"] = `{"models":[{"name":"qwen2.5","context_length":4096}]}`
		err := stream(t, w.Client, target, asking("hi")).err
		_, splits := errors.AsType[*model.ContextError](err)
		equal(t, name, []any{code(err), splits, strings.Contains(diag.From(err).Report(), "skill")}, []any{c.code, c.splits, false})
	}
}

func TestAPromptThatWasSilentlyCut(t *testing.T) {
	const ollama, cut = "fp_ollama", "chat.prompt-cut"
	english := func(tokens int) string { return strings.Repeat("We agreed that the report is due soon. ", tokens/9) }
	chinese := func(characters int) string { return strings.Repeat("我们同意下周提交报告。", characters/11) }
	for name, c := range map[string]struct {
		prompt, fingerprint   string
		window, read, written int
		laterTurn             bool
		code                  string
		limit                 int
	}{
		"half of the window is kept":     {prompt: english(8000), read: 2050, code: cut, limit: 2050},
		"the window is full":             {prompt: english(4300), fingerprint: ollama, read: 4096, code: cut, limit: 4096},
		"the window, less a token":       {prompt: english(4300), fingerprint: ollama, read: 4095, code: cut, limit: 4095},
		"Chinese":                        {prompt: chinese(8000), fingerprint: ollama, read: 4096, code: cut, limit: 4096},
		"an odd window":                  {prompt: english(3100), fingerprint: ollama, window: 3000, read: 3000, code: cut, limit: 3000},
		"half of an odd window":          {prompt: chinese(4000), fingerprint: ollama, window: 3000, read: 1502, code: cut, limit: 3000},
		"a whole turn is dropped":        {prompt: english(8000), laterTurn: true, fingerprint: ollama, read: 30, code: cut},
		"the answer pushes it out":       {prompt: english(2800), fingerprint: ollama, window: 3000, read: 2800, written: 300, code: "chat.context-overrun", limit: 3000},
		"all was read":                   {prompt: english(8000), fingerprint: ollama, read: 8011},
		"a round size in a large window": {prompt: english(2048), fingerprint: ollama, window: 4096, read: 2048},
		"a short prompt of a round size": {prompt: english(500), fingerprint: ollama, read: 512},
		"a frugal tokenizer":             {prompt: chinese(4400), read: 2047},
		"a gateway's made-up count":      {prompt: english(8000), read: 1},
	} {
		t.Run(name, func(t *testing.T) {
			usage := fmt.Sprintf(`{"system_fingerprint":%q,"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, c.fingerprint, c.read, c.written)
			w, request := newWire(modeltest.Events(content("ok"), stop, usage, done)), asking(c.prompt)
			w.lists[".test/api/ps"] = fmt.Sprintf(`{"models":[{"name":"qwen2.5:latest","context_length":%d}]}`, c.window)
			if c.laterTurn {
				request.Messages = append(request.Messages, model.Say("assistant", "Done."), model.Say("user", "Shorter."))
			}
			o := stream(t, w.Client, target, request)
			equal(t, "the outcome", []string{code(o.err), o.Message.Text()}, []string{c.code, "ok"})
			if c.code != "" {
				equal(t, "the limit", contextError(t, o.err).Limit, c.limit)
			}
		})
	}
}

// fetchError is what the browser's transport returns.
type fetchError struct{ serverIsUp bool }

func (fetchError) Error() string         { return "TypeError: Failed to fetch" }
func (e fetchError) BlockedByCORS() bool { return e.serverIsUp }

func TestACallThatGetsNoResponse(t *testing.T) {
	for _, c := range []struct {
		baseURL, kernel string
		up              bool
		code, origin    string
	}{
		{"localhost:1234", "", false, "chat.not-running", ""},
		{"models.test", "", false, "chat.unreachable", ""},
		{"localhost:1234", "", true, "chat.cors-no-proxy", ""},
		{"localhost:1234", "http://kernel.test", true, "chat.cors", "http://localhost:1234"},
	} {
		client := &model.Client{KernelURL: c.kernel, Transport: transport(func(*http.Request) (*http.Response, error) { return nil, fetchError{c.up} })}
		problem := diag.From(stream(t, client, targetAt(c.baseURL), asking("hi")).err)[0]
		equal(t, c.baseURL, []string{problem.Code, problem.File}, []string{c.code, c.origin})
	}
}

func proxied(t *testing.T, w *wire, endpoint model.Endpoint) model.Target {
	w.KernelURL = "http://kernel.test"
	settings := model.Settings{Endpoints: []model.Endpoint{endpoint}, Proxied: []string{"http://models.test"}}
	found, err := settings.Target(model.Ref{Endpoint: endpoint.ID, Model: "m"})
	equal(t, "the error", err, nil)
	return found
}

func TestThroughTheKernel(t *testing.T) {
	w := newWire(modeltest.Error(429, "busy", "Siyuan-Proxy-Retry-After-Ms", "200"), ok)
	o := stream(t, w.Client, proxied(t, w, target.Endpoint), asking("hi"))
	equal(t, "the answer", o.shown, "ok")
	contains(t, o.notices.Error(), "in 0.2 s")
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	equal(t, "the address", w.requests[0].URL.String(),
		"http://kernel.test/api/network/proxy?u="+encode("http://models.test/v1/chat/completions")+"&h="+encode(`{"Authorization":["Bearer `+key+`"]}`))
	equal(t, "headers for the kernel", w.requests[0].Header, http.Header{"Content-Type": {"application/json"}})

	for want, reply := range map[string]modeltest.Reply{
		"chat.wrong-key":    modeltest.Error(401, "no", "Siyuan-Proxy-Date", "today"),
		"chat.proxy-failed": modeltest.Status(401, `{"code":-1,"msg":"Auth failed"}`),
		"chat.unreachable":  modeltest.Status(502, `{"code":-1,"msg":"connect target failed"}`),
	} {
		w := newWire(reply)
		equal(t, "who refused", code(stream(t, w.Client, proxied(t, w, target.Endpoint), asking("hi")).err), want)
	}
}

func TestKeysNeverComeOut(t *testing.T) {
	const inQuery, inHeader, password = "query-secret-123456", "header-secret-123456", "password-123456"
	endpoint := model.Endpoint{ID: "e", BaseURL: "http://me:" + password + "@models.test/v1?key=" + inQuery, APIKey: key, Headers: map[string]string{"X-Token": inHeader}}
	leak := strings.Join([]string{key, url.QueryEscape(key), inQuery, inHeader, password}, " ")
	quoted := `"` + leak + `"`
	for name, reply := range map[string]modeltest.Reply{
		"an error":             modeltest.Error(401, leak),
		"a retried error":      modeltest.Error(500, leak),
		"at the excerpt's end": modeltest.Error(400, strings.Repeat("x", 485)+leak),
		"an unknown model":     modeltest.Error(404, "model not found "+leak),
		"plain text":           modeltest.Status(200, leak),
		"escaped JSON":         modeltest.Status(400, `{"odd":`+strings.ReplaceAll(quoted, "/", `\/`)+`}`),
		"an error event":       modeltest.Events(content("a"), `{"error":`+quoted+`}`),
		"the answer":           modeltest.Text(strings.Split(leak, "")...),
		"reasoning":            modeltest.Events(delta(`{"reasoning":`+quoted+`}`), stop, done),
		"a refusal":            modeltest.Events(delta(`{"refusal":`+quoted+`}`), stop, done),
		"a tool call":          modeltest.Calls("find", `{"q":`+quoted+`}`),
		"the request's URL": func(w http.ResponseWriter, r modeltest.Request) {
			modeltest.Status(404, "no "+r.URL.String()+leak)(w, r)
		},
	} {
		for _, viaKernel := range []bool{false, true} {
			w, to := newWire(reply), model.Target{Endpoint: endpoint, Model: "m"}
			if viaKernel {
				to = proxied(t, w, endpoint)
			}
			o := stream(t, w.Client, to, withTools("find"))
			overview := w.Overview(model.Settings{Endpoints: []model.Endpoint{endpoint}})
			seen, _ := json.Marshal([]any{o.Reply, diag.From(o.err), o.notices, o.shown, o.reasoning, to.Key(), to.Label(), overview})
			contains(t, string(seen), "[key]")
			for _, secret := range []string{"sk-test", inQuery, inHeader, password, w.requests[0].URL.Query().Get("h")} {
				if secret != "" && strings.Contains(string(seen), secret) {
					t.Errorf("%s shows %s:\n%s", name, secret, seen)
				}
			}
		}
	}
}

func TestAKeyInTheUsersOwnTextAndAPlaceholderStay(t *testing.T) {
	equal(t, "the user's text", stream(t, newWire(modeltest.Text(key)).Client, target, asking("Translate: "+key)).shown, key)
	placeholder := model.Target{Endpoint: model.Endpoint{BaseURL: "models.test", APIKey: "ollama"}}
	contains(t, stream(t, newWire(modeltest.Error(400, "run ollama pull")).Client, placeholder, asking("hi")).err.Error(), "run ollama pull")
}
