package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/textutil"

	"siyuan-copilot/wasm/internal/diag"
)

// answer gathers the chunks of one attempt into a Reply.
type answer struct {
	target  Target
	request Request

	content  *thinkSplitter
	halves   halves
	calls    callAssembler
	declined strings.Builder
	// The loop watches hold the content and the reasoning that came in a field.
	textLoop, reasoningLoop loopWatch
	// The censors stand between the server and everything that is shown or kept.
	textCensor, reasoningCensor censor

	// What must go back to the server as it came.
	rawContent strings.Builder
	reasoning  map[string]*strings.Builder
	details    []json.RawMessage
	extra      json.RawMessage

	size         int
	streamed     bool
	finishReason string
	// finished is true once the server has closed the answer in a way that can be trusted.
	finished bool
	// stopsEverywhere is true for a gateway that puts a finish reason on every chunk.
	stopsEverywhere bool
	count           promptCount
	usage           Usage
}

func newAnswer(target Target, request Request, on func(Delta)) *answer {
	secrets := secretsOfAnswers(target.Endpoint, request.Messages)
	return &answer{
		target: target, request: request,
		content:  &thinkSplitter{on: on, request: request},
		textLoop: loopWatch{usual: textLoop}, reasoningLoop: loopWatch{usual: reasoningLoop}, calls: callAssembler{loop: loopWatch{usual: textLoop}},
		textCensor: censor{secrets: secrets}, reasoningCensor: censor{secrets: secrets},
		reasoning: map[string]*strings.Builder{},
	}
}

func (a *answer) begun() bool { return a.size > 0 }

// take reads one event. It returns io.EOF at [DONE].
func (a *answer) take(e event) error {
	valid := isJSON(e.data)
	switch {
	case e.data == "[DONE]":
		return io.EOF
	case isKeepAlive(e.name) || isKeepAlive(e.data):
		return nil
	case !valid && e.last && (!e.bare || opensJSON(e.data) || a.streamed):
		return io.ErrUnexpectedEOF
	case !valid && e.bare && !a.streamed:
		return wrongAddress.New(a.target.Address(), newRefusal(a.target.Endpoint, http.StatusOK, e.data).summary())
	}
	chunk := gjson.Parse(e.data)
	if !valid || e.name == "error" || reportsFailure(chunk, e.bare) {
		return newRefusal(a.target.Endpoint, http.StatusOK, e.data)
	}
	a.streamed = a.streamed || !e.bare
	a.takeUsage(chunk)
	a.takeChoice(chunk.Get("choices.0"), e.bare)
	if a.size > maxReplyBytes {
		return replyTooLarge.New()
	}
	return cmp.Or(a.textLoop.check(a.request), a.reasoningLoop.check(a.request), a.calls.loop.check(a.request))
}

func isKeepAlive(text string) bool {
	return slices.Contains([]string{"ping", "keep-alive", "keepalive", "heartbeat"}, text)
}

func reportsFailure(chunk gjson.Result, bare bool) bool {
	failure := chunk.Get("error")
	return failure.IsObject() || failure.Str != "" || chunk.Get("0.error").Exists() || chunk.Get("choices.0.error").IsObject() ||
		chunk.Get("object").Str == "error" || chunk.Get("base_resp.status_code").Int() != 0 || bare && !chunk.Get("choices").IsArray()
}

func (a *answer) takeUsage(chunk gjson.Result) {
	a.count.ollama = a.count.ollama || chunk.Get("system_fingerprint").Str == "fp_ollama"
	if usage := chunk.Get("usage"); usage.Get("prompt_tokens").Int() > 0 {
		a.usage = Usage{PromptTokens: int(usage.Get("prompt_tokens").Int()), CompletionTokens: int(usage.Get("completion_tokens").Int())}
		a.count.read, a.count.written = a.usage.PromptTokens, a.usage.CompletionTokens
		a.count.cached = int(max(usage.Get("prompt_tokens_details.cached_tokens").Int(),
			usage.Get("cache_read_input_tokens").Int()+usage.Get("cache_creation_input_tokens").Int()))
	}
}

func (a *answer) takeChoice(choice gjson.Result, bare bool) {
	before := a.size
	delta := choice.Get("delta")
	whole := !delta.IsObject() && choice.Get("message").IsObject() && !a.begun()
	if whole {
		delta = choice.Get("message")
	}
	a.takeReasoning(delta)
	a.takeContent(delta.Get("content"))
	a.declined.WriteString(delta.Get("refusal").Str)
	a.size += len(delta.Get("refusal").Str) + a.calls.take(delta.Get("tool_calls"), whole)

	carriesOutput := a.size > before
	a.stopsEverywhere = a.stopsEverywhere || carriesOutput && a.finishReason != ""
	if reason := choice.Get("finish_reason").Str; reason != "" {
		a.finishReason = strings.ToLower(reason)
		// A gateway's first chunk may hold only the role, and a reason that means nothing.
		a.finished = !carriesOutput && a.begun()
	}
	a.finished = a.finished && !a.stopsEverywhere || whole && bare
}

func (a *answer) takeContent(content gjson.Result) {
	text := a.halves.text(content)
	if content.IsArray() {
		var parts strings.Builder
		for _, part := range content.Array() {
			parts.WriteString(part.Get("text").Str)
			for _, thought := range part.Get("thinking.#.text").Array() {
				a.showReasoning(thought.Str)
			}
		}
		text = parts.String()
	}
	a.size += len(text)
	a.rawContent.WriteString(text)
	text = a.textCensor.pass(text)
	a.textLoop.add(text)
	a.content.write(text)
}

func (a *answer) takeReasoning(delta gjson.Result) {
	shown := "" // servers that send several forms send the same words in each
	for _, name := range []string{"reasoning_content", "reasoning"} {
		if field := delta.Get(name); field.Type == gjson.String {
			if a.reasoning[name] == nil {
				a.reasoning[name] = &strings.Builder{}
			}
			a.reasoning[name].WriteString(field.Str)
			shown = cmp.Or(shown, field.Str)
		}
	}
	for _, detail := range delta.Get("reasoning_details").Array() {
		a.details = append(a.details, json.RawMessage(detail.Raw))
		a.size += max(len(detail.Get("data").Str), 1)
		shown = cmp.Or(shown, detail.Get("text").Str, detail.Get("summary").Str)
	}
	if extra := delta.Get("extra_content"); extra.IsObject() {
		a.extra = json.RawMessage(extra.Raw)
	}
	a.content.echoes = a.content.echoes || shown != ""
	a.showReasoning(shown)
}

func (a *answer) showReasoning(text string) {
	a.size += len(text)
	text = a.reasoningCensor.pass(text)
	a.reasoningLoop.add(text)
	a.content.reason(text)
}

// judgeEnd turns the way that reading ended into nil, if the server said all that it meant to.
func (a *answer) judgeEnd(err error) error {
	var refused *refusal
	var worded *diag.Diagnostic
	switch {
	case errors.As(err, &refused) || errors.As(err, &worded):
		return err
	case err == io.EOF, a.finished, err == nil && a.finishReason != "": //nolint:errorlint // a transport's wrapped EOF is no [DONE]
		return nil
	}
	return endedEarly.New(a.target.Label())
}

// conclude builds the Reply, and finds the failures that only a complete reply shows.
func (a *answer) conclude(err error) (Reply, error) {
	lastThought := a.reasoningCensor.flush()
	a.reasoningLoop.add(lastThought)
	a.content.reason(lastThought)
	a.content.write(a.textCensor.flush())
	reached := complete
	if err != nil || a.atLengthLimit() {
		reached = cutShort
	}
	text, state := a.content.finish(reached), a.state()
	if err == nil {
		err = cmp.Or(a.contextError(), a.finishError(text))
	}
	var calls []ToolCall
	if err == nil {
		text, calls, err = a.toolCalls(a.recoverFromReasoning(text), state)
	}
	message := Replying(text, calls)
	if len(state.Fields)+len(state.Calls) > 0 {
		message.Parts = append(message.Parts, Part{State: state})
	}
	return Reply{Message: message, Usage: a.usage, Streamed: a.streamed}, err
}

// recoverFromReasoning finds an answer that a server filed as reasoning: LM Studio holds the reasoning to the schema,
// and stops there. Only JSON by itself counts, or a tool call that is the model's last word.
func (a *answer) recoverFromReasoning(text string) string {
	if text != "" || len(a.calls.calls) > 0 {
		return text
	}
	thought := strings.TrimSpace(cmp.Or(a.reasoningLoop.text.String(), a.content.thought.String()))
	call := strings.LastIndex(thought, "<tool_call>")
	switch {
	case len(a.request.Schema) > 0 && isJSON(thought):
		a.content.replace(thought)
		return thought
	case len(a.request.OfferedTools()) > 0 && call >= 0 && strings.HasSuffix(thought, "</tool_call>"):
		return thought[call:]
	}
	return ""
}

func (a *answer) atLengthLimit() bool {
	return slices.Contains([]string{"length", "max_tokens", "model_length"}, a.finishReason)
}

// contextError blames the reasoning when that is what filled the context. Less text helps only if the prompt took much of it.
func (a *answer) contextError() error {
	c := a.count
	err := c.cutError(a.target, a.request)
	window := cmp.Or(c.window, a.target.ContextTokens)
	full := window > 0 && a.atLengthLimit() && max(c.read+c.written-window, window-c.read-c.written) <= slack
	if !a.content.reasoned || !contextOverrun.Matches(err) && (err != nil || !full) {
		return err
	}
	overrun := reasoningOverrun.New(a.target.Model, window, c.read, c.written)
	if c.read > window/2 {
		return &ContextError{Diagnostic: overrun, Limit: window}
	}
	return overrun
}

func (a *answer) finishError(content string) error {
	if a.declined.Len() > 0 {
		return withheld.New(a.target.redact(a.declined.String()))
	}
	if a.atLengthLimit() {
		return a.lengthError(content)
	}
	switch a.finishReason {
	case "content_filter", "safety", "recitation", "sensitive", "refusal":
		return withheld.New(a.finishReason)
	case "error", "abort", "network_error", "insufficient_system_resource", "malformed_function_call":
		return serverFailed.New(a.target.Label(), "finish_reason: "+a.finishReason)
	}
	return nil
}

// lengthError gives advice on the limit that was reached: the skill's, the user's or the server's.
func (a *answer) lengthError(content string) error {
	limit, used := a.target.Limit(a.request.MaxTokens), a.usage.CompletionTokens
	reached, advice := limit != nil && (used == 0 || used >= *limit-1), raiseServerLimit
	switch {
	case reached && a.target.Fields.setsLimit():
		advice = raiseOwnLimit
	case reached:
		advice = raiseSkillLimit
	}
	switch {
	case content == "" && a.content.reasoned:
		return onlyReasoning.New(advice)
	case reached:
		return cutAtLimit.New(*limit, advice)
	}
	return cutByServer.New(advice)
}

// toolCalls parts the calls from the text, and adds to the state what must go back with them.
func (a *answer) toolCalls(content string, state *State) (string, []ToolCall, error) {
	calls, extras := a.calls.finish()
	text, written, err := callsInText(content, a.request.OfferedTools())
	if err == nil && len(calls)+len(written) == 0 {
		text, written = untaggedCalls(content, a.request)
	}
	switch {
	case err != nil && len(calls) == 0:
		return content, nil, err
	case text != content:
		a.content.replace(text)
	case len(calls) > 0 && a.rawContent.String() != text:
		state.Fields["content"] = a.encode(a.rawContent.String()) // thinking in tags goes back where it came
	}
	if len(calls) == 0 {
		calls = written
	}
	for i, call := range completeCalls(calls, a.request) {
		calls[i].Arguments = hide(call.Arguments, a.textCensor.secrets)
		if i < len(extras) && extras[i] != nil {
			state.Calls[call.ID] = a.encode(extras[i])
		}
	}
	return text, calls, nil
}

func (a *answer) state() *State {
	fields := Fields{}
	for name, text := range a.reasoning {
		fields[name] = a.encode(text.String())
	}
	if a.details != nil {
		fields["reasoning_details"] = a.encode(a.details)
	}
	if a.extra != nil {
		fields["extra_content"] = a.encode(a.extra)
	}
	return &State{Model: a.target.Key(), Fields: fields, Calls: Fields{}}
}

// encode takes the keys out, since the state goes to the host with the transcript.
func (a *answer) encode(value any) json.RawMessage {
	if hidden := hide(textutil.JSON(value), a.textCensor.secrets); json.Valid([]byte(hidden)) {
		return json.RawMessage(hidden)
	}
	return json.RawMessage("null")
}
