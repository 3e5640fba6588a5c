package model_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

// These tests run on synctest's clock, with the product's own time-outs.

func TestRetriesWaitAsAskedAndAreBounded(t *testing.T) {
	busy := func(status int, headers ...string) modeltest.Reply {
		return modeltest.Error(status, "busy", headers...)
	}
	for name, c := range map[string]struct {
		replies       []modeltest.Reply
		wait          time.Duration
		notices, code string
	}{
		"408 and 409":            {[]modeltest.Reply{busy(408), busy(409), ok}, 1500 * time.Millisecond, "chat.retrying chat.retrying", ""},
		"it stays busy":          {[]modeltest.Reply{busy(503)}, 1500 * time.Millisecond, "chat.retrying chat.retrying", "chat.server-failed"},
		"seconds":                {[]modeltest.Reply{busy(429, "Retry-After", "7"), ok}, 7 * time.Second, "chat.retrying", ""},
		"milliseconds win":       {[]modeltest.Reply{busy(429, "Retry-After", "7", "Retry-After-Ms", "250"), ok}, 250 * time.Millisecond, "chat.retrying", ""},
		"a date":                 {[]modeltest.Reply{busy(429, "Retry-After", "Sat, 01 Jan 2000 00:00:30 GMT"), ok}, 30 * time.Second, "chat.retrying", ""},
		"nonsense":               {[]modeltest.Reply{busy(429, "Retry-After", "NaN"), ok}, 500 * time.Millisecond, "chat.retrying", ""},
		"an end before any text": {[]modeltest.Reply{modeltest.Events(delta(`{"role":"assistant"}`)), ok}, 500 * time.Millisecond, "chat.retrying", ""},
		"never after text":       {[]modeltest.Reply{modeltest.Events(content("ok"), `{"error":{"code":503,"message":"busy"}}`), ok}, 0, "", "chat.server-failed"},
		"never after a call":     {[]modeltest.Reply{modeltest.Events(calls(`{"id":"a","function":{"name":"find"}}`)), ok}, 0, "", "chat.ended-early"},
		"llama.cpp is loading":   {[]modeltest.Reply{loadingModel, loadingModel, loadingModel, loadingModel, ok}, 2 * time.Second, "chat.loading", ""},
		"it never loads":         {[]modeltest.Reply{loadingModel}, 5 * time.Minute, "chat.loading", "chat.server-failed"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, start := newWire(c.replies...), time.Now()
				w.RetryDelay = 0
				o := stream(t, w.Client, target, asking("hi"))
				equal(t, "the outcome", []any{time.Since(start), codes(o.notices), code(o.err)}, []any{c.wait, c.notices, c.code})
				if o.err == nil {
					equal(t, "the text, once", o.shown, "ok")
				}
			})
		})
	}
}

func TestAConnectionThatIsDroppedBeforeAnyReplyIsTriedAgain(t *testing.T) {
	drop := func(http.ResponseWriter, modeltest.Request) { panic(http.ErrAbortHandler) }
	client := &model.Client{Transport: &http.Transport{}, RetryDelay: 1}
	o := stream(t, client, targetAt(modeltest.New(t, drop, ok).URL), asking("hi"))
	equal(t, "once", []string{o.shown, codes(o.notices), code(o.err)}, []string{"ok", "chat.retrying", ""})
	equal(t, "always", code(stream(t, client, targetAt(modeltest.New(t, drop).URL), asking("hi")).err), "chat.ended-early")
}

var loadingModel = modeltest.Error(503, "Loading model")

// slowServer sends each string and sits out each duration, and then stays silent.
func slowServer(script ...any) *model.Client {
	return &model.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		body, out := io.Pipe()
		context.AfterFunc(r.Context(), func() { out.CloseWithError(r.Context().Err()) })
		go func() {
			for _, step := range script {
				if pause, isPause := step.(time.Duration); isPause {
					time.Sleep(pause)
				} else {
					_, _ = io.WriteString(out, step.(string))
				}
			}
		}()
		return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
	})}
}

func TestTheTimeOutMeasuresSilence(t *testing.T) {
	const minute = time.Minute
	word, end := sse(content("a")), sse(stop, done)
	for name, c := range map[string]struct {
		script     []any
		took       time.Duration
		text, code string
	}{
		"a model that loads slowly":       {[]any{sse(delta(`{"role":"assistant"}`)), 4 * minute, word, end}, 4 * minute, "a", ""},
		"DeepSeek: ten minutes' queue":    {[]any{4 * minute, ": keep-alive\n\n", 4 * minute, "\n", 2 * minute, word, end}, 10 * minute, "a", ""},
		"a long, steady answer":           {[]any{word, minute, word, minute, word, minute, end}, 3 * minute, "aaa", ""},
		"no first word":                   {nil, 5 * minute, "", "chat.silent"},
		"a stall":                         {[]any{word}, 2 * minute, "a", "chat.silent"},
		"left open after it has finished": {[]any{word, sse(stop)}, 5 * time.Second, "a", ""},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				o := stream(t, slowServer(c.script...), target, asking("hi"))
				equal(t, "the outcome", []any{time.Since(start), o.Message.Text(), code(o.err)}, []any{c.took, c.text, c.code})
			})
		})
	}
}

func TestStopWaitsForNothing(t *testing.T) {
	for name, client := range map[string]func() *model.Client{
		"before the first word": func() *model.Client { return slowServer() },
		"in the answer":         func() *model.Client { return slowServer(sse(content("a"))) },
		"before a retry":        func() *model.Client { return newWire(modeltest.Error(429, "busy", "Retry-After", "30")).Client },
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(time.Second, cancel)
			start := time.Now()
			_, err := client().Stream(ctx, target, asking("hi"), nil)
			equal(t, name, []any{time.Since(start), errors.Is(err, context.Canceled)}, []any{time.Second, true})
		})
	}
}

func TestStopClosesTheConnection(t *testing.T) {
	hungUp := make(chan struct{})
	server := modeltest.New(t, modeltest.Stall(func() { close(hungUp) }, content("a")))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	client := &model.Client{Transport: &http.Transport{}}
	reply, err := client.Stream(ctx, targetAt(server.URL), asking("hi"), func(model.Delta) { cancel() })
	equal(t, "the outcome", []any{reply.Message.Text(), err}, []any{"a", context.Canceled})
	select {
	case <-hungUp:
	case <-time.After(time.Minute):
		t.Fatal("the connection is still open")
	}
}
