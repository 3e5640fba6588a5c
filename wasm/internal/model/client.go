// Package model talks to OpenAI-compatible servers. It chooses the model, streams one reply,
// and keeps every difference between servers, and every key, away from its callers.
package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
)

const (
	maxRetries = 2
	// longestWait is the longest Retry-After that is sat out rather than reported.
	longestWait = time.Minute
)

// Client calls models. A zero duration means the default.
type Client struct {
	Transport http.RoundTripper
	// KernelURL is SiYuan's origin, for the endpoints that go through its proxy.
	KernelURL string
	// LoadTimeout is the silence allowed before a reply's first output, while a model may be loading.
	LoadTimeout time.Duration
	// SilenceTimeout is the silence allowed after it.
	SilenceTimeout time.Duration
	// RetryDelay is the first pause before a retry, when the server names none.
	RetryDelay time.Duration
}

func (c *Client) loadTimeout() time.Duration    { return cmp.Or(c.LoadTimeout, 5*time.Minute) }
func (c *Client) silenceTimeout() time.Duration { return cmp.Or(c.SilenceTimeout, 2*time.Minute) }
func (c *Client) retryDelay() time.Duration     { return cmp.Or(c.RetryDelay, 500*time.Millisecond) }

// Target is one model on one endpoint.
type Target struct {
	Endpoint
	Model string
	// ContextTokens is 0 when the size is not known.
	ContextTokens int
	Quirks        Quirks
	// Fields are the user's own, for this model.
	Fields Fields
}

// Key names the target in Settings.Quirks. It holds no secret.
func (t Target) Key() string { return t.Address() + "#" + t.Model }

// Request is one question to a model.
type Request struct {
	Messages []Message
	// Input is the user's own text within the messages, where the caller knows it. Tags that it holds may come back as text.
	Input string
	Tools []ToolSchema
	// NoToolCalls asks for the final answer, whatever Tools holds.
	NoToolCalls bool
	// Schema asks for the server's JSON mode, where it has one. The caller still checks the answer.
	Schema            json.RawMessage
	Temperature, TopP *float64
	MaxTokens         *int
	// Distinct says that no passage of a right answer comes twice, so that a loop is stopped early.
	Distinct bool
}

// OfferedTools leaves the tools out of a final round, since Ollama ignores tool_choice.
func (r Request) OfferedTools() []ToolSchema {
	if r.NoToolCalls {
		return nil
	}
	return r.Tools
}

// prompt is all that the model was told, without its own turns.
func (r Request) prompt() string {
	var told []string
	for _, message := range r.Messages {
		if message.Role != "assistant" {
			told = append(told, message.Text())
		}
	}
	return strings.Join(told, "\n")
}

// ToolSchema describes a tool to the model.
type ToolSchema struct {
	Name, Description string
	Parameters        json.RawMessage
}

// Delta is one piece of a streaming reply. Exactly one field is set.
type Delta struct {
	Text, Reasoning string
	// Restart voids the Text so far.
	Restart bool
	Notice  *diag.Diagnostic
}

// Reply is what a model answered. Beside an error, it holds the text that did arrive, and no tool calls.
type Reply struct {
	// Message goes into the history as it is.
	Message Message
	Usage   Usage
	// Streamed is false when the server answered in one piece.
	Streamed bool
	// Quirks is for the next call to this target. Learned says that this call added to it.
	Quirks  Quirks
	Learned bool
}

// call is one Stream, over all of its attempts.
type call struct {
	client  *Client
	target  Target
	request Request
	on      func(Delta)
	quirks  adaptation
	retries int
	// loadingSince is when the server first said that it is loading the model.
	loadingSince time.Time
}

// Stream asks the model and hands each piece of the reply to on, which may be nil. It tries again
// only while nothing has arrived, so no text is repeated. An answer that is not whole is an error.
func (c *Client) Stream(ctx context.Context, target Target, request Request, on func(Delta)) (Reply, error) {
	if on == nil {
		on = func(Delta) {}
	}
	if err := target.Fields.problems().Err(); err != nil {
		return Reply{Quirks: target.Quirks}, err
	}
	k := &call{client: c, target: target, request: request, on: on, quirks: newAdaptation(target)}
	if err := k.beforeImages(ctx); err != nil {
		return Reply{Quirks: k.quirks.Quirks, Learned: k.quirks.learned}, err
	}
	for {
		answer := newAnswer(target, request, on)
		err := k.attempt(ctx, answer)
		if !answer.begun() && ctx.Err() == nil && k.prepareRetry(ctx, err) {
			continue
		}
		return k.finish(ctx, answer, err)
	}
}

// finish judges the last attempt.
func (k *call) finish(ctx context.Context, answer *answer, err error) (Reply, error) {
	if err == nil && answer.count.ollama && answer.count.read+answer.count.written >= smallestCut {
		answer.count.window = k.client.ollamaWindow(ctx, k.target)
	}
	var unread error
	switch {
	case err == nil:
		unread = k.afterImages(ctx, answer.count)
	case !answer.begun():
		unread = k.imageRefusal(err)
	}
	reply, err := answer.conclude(err)
	reply.Quirks = k.target.Quirks
	if err == nil || answer.begun() || unread != nil && k.quirks.Images == ImagesRefused {
		reply.Quirks, reply.Learned = k.quirks.Quirks, k.quirks.learned
	}
	if unread != nil {
		if reply.Message, err = (Message{}), unread; answer.begun() {
			k.on(Delta{Restart: true})
		}
	}
	if err != nil && ctx.Err() != nil {
		return reply, context.Cause(ctx)
	}
	return reply, k.explain(ctx, err)
}

func (k *call) attempt(ctx context.Context, answer *answer) error {
	body, err := json.Marshal(k.body())
	if err != nil {
		return err
	}
	ctx, watch := watchSilence(ctx, k.client.loadTimeout())
	defer watch.stop()

	response, err := k.client.send(ctx, k.target.Endpoint, completionsPath, body)
	if err == nil {
		defer response.Close()
		err = readEvents(watch.reader(response), func(e event) error {
			err := answer.take(e)
			watch.allow(k.patience(answer))
			return err
		})
	}
	if errors.Is(context.Cause(ctx), errSilence) && !answer.finished {
		return silent.New(k.target.Label(), seconds(watch.limit))
	}
	return answer.judgeEnd(err)
}

// patience is how long the server may now stay silent.
func (k *call) patience(answer *answer) time.Duration {
	const afterFinish = 5 * time.Second // only the usage and [DONE] are still to come
	switch {
	case answer.finished:
		return min(afterFinish, k.client.silenceTimeout())
	case answer.begun() && !k.client.Proxies(k.target.Endpoint): // the kernel's proxy holds output back
		return k.client.silenceTimeout()
	}
	return k.client.loadTimeout()
}

// prepareRetry changes the request or waits, tells the user, and reports whether to try again.
func (k *call) prepareRetry(ctx context.Context, err error) bool {
	var refused *refusal
	if !errors.As(err, &refused) {
		return endedEarly.Matches(err) && k.backOff(ctx, err, 0)
	}
	if k.hopelessWithImages(refused) {
		return false
	}
	if notice := k.quirks.adapt(refused, k.body(), k.request); notice != nil {
		k.on(Delta{Notice: notice})
		return true
	}
	if refused.loading() {
		return k.awaitModel(ctx)
	}
	return refused.transient() && k.backOff(ctx, refused.summary(), refused.retryAfter)
}

func (k *call) backOff(ctx context.Context, cause any, asked time.Duration) bool {
	if k.retries == maxRetries || asked > longestWait {
		return false
	}
	wait := cmp.Or(asked, k.client.retryDelay()<<k.retries)
	k.retries++
	k.on(Delta{Notice: retrying.New(seconds(wait), k.retries, maxRetries, cause)})
	return sleep(ctx, wait)
}

func (k *call) awaitModel(ctx context.Context) bool {
	if k.loadingSince.IsZero() {
		k.loadingSince = time.Now()
		k.on(Delta{Notice: loading.New(k.target.Label())})
	}
	return time.Since(k.loadingSince) < k.client.loadTimeout() && sleep(ctx, k.client.retryDelay())
}

// explain words a refusal for the user. Other errors are worded already.
func (k *call) explain(ctx context.Context, err error) error {
	if lost, ok := errors.AsType[*lostCall](err); ok && k.client.hidesErrors(ctx, lost.request) {
		return k.client.blocked(k.target.Endpoint)
	}
	var refused *refusal
	if !errors.As(err, &refused) {
		return err
	}
	if refused.unknownModel() && !refused.wrongRegion() {
		models, _ := k.client.listModels(ctx, k.target.Endpoint) // without the list, the refusal is still worth showing
		return k.target.NotAmong(models, refused.summary())
	}
	err = refused.explain(k.target)
	// Ollama's refusal names no size.
	mayBeOllama := k.target.Endpoint.Local() || k.target.onOllamaPort() || refused.says("the context length")
	if overflow, ok := errors.AsType[*ContextError](err); ok && overflow.Limit == 0 && mayBeOllama {
		overflow.Limit = k.client.ollamaWindow(ctx, k.target)
	}
	return err
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func seconds(d time.Duration) string {
	return strconv.FormatFloat(d.Round(100*time.Millisecond).Seconds(), 'f', -1, 64)
}
