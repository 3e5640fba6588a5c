package model_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/model"
)

// TestLive runs against a real Ollama or llama.cpp. It fills the model's context, so keep that small.
func TestLive(t *testing.T) {
	live := model.Target{Endpoint: model.Endpoint{BaseURL: os.Getenv("LIVE_BASE_URL")}, Model: os.Getenv("LIVE_MODEL")}
	if live.BaseURL == "" || live.Model == "" {
		t.Skip("NOT RUN AGAINST A REAL SERVER: set LIVE_BASE_URL and LIVE_MODEL")
	}
	client := &model.Client{Transport: &http.Transport{}}
	limited := func(text string, limit int) model.Request {
		request := asking(text)
		request.Temperature, request.MaxTokens = new(0.0), &limit
		return request
	}
	const question, counting = "What is the capital of France? Answer in one word.", "Count from 1 to 200, with commas: 1, 2, 3,"

	plain := stream(t, client, live, limited(question, 100))
	equal(t, "a plain answer", []any{plain.err, plain.Streamed, plain.Usage.PromptTokens > 0}, []any{nil, true, true})
	contains(t, plain.shown, "Paris")

	models, err := client.Models(t.Context(), live.Endpoint)
	equal(t, "the list", err, nil)
	window := 0
	for _, listed := range models {
		if model.SameModel(listed.Name, live.Model) {
			window = listed.ContextTokens
		}
	}
	if window == 0 {
		t.Fatalf("no context size in %v", models)
	}

	t.Run("JSON", func(t *testing.T) {
		request := limited(question, 100)
		request.Schema = json.RawMessage(`{"type":"object","properties":{"town":{"type":"string"}},"required":["town"],"additionalProperties":false}`)
		o := stream(t, client, live, request)
		equal(t, "the error", o.err, nil)
		contains(t, gjson.Get(o.shown, "town").Str, "Paris")
	})
	t.Run("length", func(t *testing.T) {
		equal(t, "the code", code(stream(t, client, live, limited(counting, 5)).err), "chat.cut-at-limit")
	})
	t.Run("wrong path", func(t *testing.T) {
		astray := live
		astray.BaseURL = live.Address() + "/nowhere"
		equal(t, "the code", code(stream(t, client, astray, asking(question)).err), "chat.wrong-address")
	})
	t.Run("stop", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := client.Stream(ctx, live, asking(counting), func(model.Delta) { cancel() })
		equal(t, "the error", err, context.Canceled)
	})
	t.Run("too long", func(t *testing.T) {
		err := stream(t, client, live, limited(strings.Repeat("We agreed that the report is due soon. ", window/8)+question, 5)).err
		t.Log(err)
		equal(t, "the limit", contextError(t, err).Limit, window)
	})
}
