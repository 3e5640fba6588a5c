package model

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Models asks a server for its chat models, with the context size of each where it tells.
func (c *Client) Models(ctx context.Context, e Endpoint) ([]Model, error) {
	entries, err := c.modelEntries(ctx, e)
	if err != nil {
		return nil, err
	}
	models := modelsOf(entries)
	sizes := c.runningContexts(ctx, e, entries)
	for i, model := range models {
		if running := int(sizes[model.Name].Int()); running > 0 {
			models[i].ContextTokens = running
		}
	}
	return models, nil
}

// listModels is Models in a single request.
func (c *Client) listModels(ctx context.Context, e Endpoint) ([]Model, error) {
	entries, err := c.modelEntries(ctx, e)
	return modelsOf(entries), err
}

func (c *Client) modelEntries(ctx context.Context, e Endpoint) ([]gjson.Result, error) {
	list, err := c.get(ctx, e, "/models")
	var refused *refusal
	switch entries := firstOf(list, "data", "@this"); {
	case errors.As(err, &refused):
		return nil, refused.explain(Target{Endpoint: e})
	case err != nil:
		return nil, err
	case entries.IsArray():
		return entries.Array(), nil
	case list.Get("object").Str == "list": // Ollama with nothing installed
		return nil, nil
	}
	return nil, wrongAddress.New(e.Address(), newRefusal(e, http.StatusOK, list.Raw).summary())
}

func modelsOf(entries []gjson.Result) []Model {
	var models []Model
	for _, entry := range entries {
		if name := entry.Get("id").Str; name != "" && chats(name) {
			size := firstOf(entry, "max_model_len", "context_length", "context_window", "meta.n_ctx")
			models = append(models, Model{Name: name, ContextTokens: int(size.Int()), Relayed: relayed(name)})
		}
	}
	return models
}

// chats goes by the name, which is all that most servers give.
func chats(name string) bool {
	name = strings.ToLower(name)
	return !slices.ContainsFunc([]string{"embed", "rerank", "bge-", "minilm", "whisper", "tts-", "dall-e", "moderation"},
		func(other string) bool { return strings.Contains(name, other) })
}

// runningContexts asks a local server's own API, since the size that a model runs with is far below what it was
// trained for. A server that does not answer just leaves the sizes unknown.
func (c *Client) runningContexts(ctx context.Context, e Endpoint, entries []gjson.Result) map[string]gjson.Result {
	ownedBy := func(owner string) bool {
		return slices.ContainsFunc(entries, func(entry gjson.Result) bool { return entry.Get("owned_by").Str == owner })
	}
	sizes := map[string]gjson.Result{}
	collect := func(path, list, name, size string) {
		reply, _ := c.get(ctx, e, path)
		for _, entry := range reply.Get(list).Array() {
			sizes[entry.Get(name).Str] = entry.Get(size)
		}
	}
	switch {
	case ownedBy("llamacpp") && len(entries) == 1:
		props, _ := c.get(ctx, e, "/../props")
		sizes[entries[0].Get("id").Str] = props.Get("default_generation_settings.n_ctx")
	case ownedBy("organization_owner"): // LM Studio
		collect("/../api/v0/models", "data", "id", "loaded_context_length")
	case ownedBy("library") || e.onOllamaPort():
		collect(ollamaRunning, "models", "name", "context_length")
	}
	return sizes
}

const ollamaRunning = "/../api/ps"

// ollamaWindow is the context size that a model which has just been called runs with, or 0.
func (c *Client) ollamaWindow(ctx context.Context, t Target) int {
	running, _ := c.get(ctx, t.Endpoint, ollamaRunning) // a gateway in front of Ollama has no such path
	for _, entry := range running.Get("models").Array() {
		if SameModel(entry.Get("name").Str, t.Model) {
			return int(entry.Get("context_length").Int())
		}
	}
	return 0
}

// get returns a reply that is not JSON as a result with only Raw.
func (c *Client) get(ctx context.Context, e Endpoint, relative string) (gjson.Result, error) {
	return c.query(ctx, e, relative, nil)
}

// query is get for a server that wants its question posted.
func (c *Client) query(ctx context.Context, e Endpoint, relative string, question []byte) (gjson.Result, error) {
	const patience, longestList = 15 * time.Second, 16 << 20
	ctx, cancel := context.WithTimeoutCause(ctx, patience, silent.New(e.Label(), seconds(patience)))
	defer cancel()
	body, err := c.send(ctx, e, relative, question)
	var text []byte
	if err == nil {
		defer body.Close()
		if text, err = io.ReadAll(io.LimitReader(body, longestList)); err != nil {
			err = endedEarly.New(e.Label())
		}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return gjson.Result{}, context.Cause(ctx)
	case !isJSON(string(text)):
		return gjson.Result{Raw: string(text)}, err
	}
	return gjson.ParseBytes(text), err
}
