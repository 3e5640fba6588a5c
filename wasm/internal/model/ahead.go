package model

// Sending the start of a request ahead, so that a server on this machine has it in its cache when the rest comes.

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// aheadTimeout allows for loading the model.
const aheadTimeout = 2 * time.Minute

// listingTimeout is short because a run may be waiting. A server that holds its models lists them at once.
const listingTimeout = 2 * time.Second

// offline reaches no server.
type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) { return nil, errors.ErrUnsupported }

// AheadTarget is the model that a skill would get, if a request may be sent ahead to it. Only the default model may:
// the user has not chosen the skill yet, so it must not load another model, or reach a server that it names.
func (c *Client) AheadTarget(ctx context.Context, s Settings, skillID, preference string) (Target, bool) {
	if s.NoSendingAhead {
		return Target{}, false
	}
	unconnected := &Client{Transport: offline{}}
	usual, err := unconnected.Resolve(ctx, s, skillID, "", nil)
	if err != nil || !usual.Local() {
		return Target{}, false
	}
	wanted, err := unconnected.Resolve(ctx, s, skillID, preference, nil)
	return wanted.Target, err == nil && wanted.Key() == usual.Key() && c.runsItself(ctx, wanted.Target)
}

// runsItself tells a server that holds the model from a gateway to a paid one, by what it says of the model.
// A server that is not known to hold it counts as a gateway.
func (c *Client) runsItself(ctx context.Context, t Target) bool {
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	entries, _ := c.modelEntries(ctx, t.Endpoint) // A server that is off lists nothing.
	at := slices.IndexFunc(entries, func(entry gjson.Result) bool { return SameModel(entry.Get("id").Str, t.Model) })
	if at < 0 && len(entries) == 1 && entries[0].Get("owned_by").Str == "llamacpp" {
		return true // It has one model, and takes any name for it.
	}
	if at < 0 {
		return false
	}
	switch owner := entries[at].Get("owned_by").Str; {
	case slices.Contains([]string{"llamacpp", "vllm", "organization_owner"}, owner): // The last is LM Studio.
		return true
	case owner != "library" && !t.onOllamaPort():
		return false
	}
	// A copy of one of Ollama's cloud models may have any name.
	tags, _ := c.get(ctx, t.Endpoint, "/../api/tags")
	named := slices.DeleteFunc(tags.Get("models").Array(), func(tag gjson.Result) bool { return !SameModel(tag.Get("name").Str, t.Model) })
	return len(named) > 0 && !slices.ContainsFunc(named, func(tag gjson.Result) bool { return tag.Get("remote_host").Str != "" })
}

// SendAhead asks for one token of an answer, unless this is the request that `sent` stands for. It returns what stands
// for this one, or nothing if it failed. It never tries again, and learns nothing from a refusal.
func (c *Client) SendAhead(ctx context.Context, target Target, request Request, sent string) string {
	target.Fields, request.MaxTokens = maps.Clone(target.Fields), new(1)
	for _, limit := range []string{maxTokens, maxCompletionTokens, "n_predict"} {
		delete(target.Fields, limit)
	}
	k := &call{client: c, target: target, request: request, quirks: newAdaptation(target)}
	body, err := json.Marshal(k.body())
	if err != nil || k.quirks.drops(k.quirks.limitName()) || target.Fields.problems().Err() != nil {
		return ""
	}
	sum := sha256.Sum256(append([]byte(target.Key()), body...))
	mark := hex.EncodeToString(sum[:])
	if mark == sent {
		return mark
	}
	ctx, cancel := context.WithTimeout(ctx, aheadTimeout)
	defer cancel()
	response, err := c.send(ctx, target.Endpoint, completionsPath, body)
	if err != nil {
		return ""
	}
	defer response.Close()
	const longestReply = 8 << 10 // in case the limit is ignored
	if _, err = io.Copy(io.Discard, io.LimitReader(response, longestReply)); err != nil {
		return ""
	}
	return mark
}
