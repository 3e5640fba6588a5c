package agent_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

// clock is one tool, which counts its calls.
type clock struct{ calls int }

func (*clock) Schemas() []model.ToolSchema { return []model.ToolSchema{{Name: "time"}} }

func (c *clock) Call(_ context.Context, calls []model.ToolCall) (results []string) {
	for range calls {
		c.calls++
		results = append(results, "noon")
	}
	return results
}

func newAgent(t *testing.T, replies ...modeltest.Reply) (agent.Agent, func(path string) string) {
	server := modeltest.New(t, replies...)
	lastSent := func(path string) string {
		requests := server.Requests()
		return requests[len(requests)-1].JSON.Get(path).Raw
	}
	return agent.Agent{
		Session: agent.NewSession(&model.Client{Transport: http.DefaultTransport}),
		Target:  model.Target{Endpoint: model.Endpoint{BaseURL: server.URL}, Model: modeltest.Model},
		Tools:   &clock{}, MaxToolCalls: 2,
	}, lastSent
}

// turn returns the transcript as a host that kept it as JSON would.
func turn(t *testing.T, a agent.Agent, transcript agent.Transcript) (kept agent.Transcript) {
	t.Helper()
	answer, err := a.Answer(t.Context(), transcript)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(answer.Transcript)
	if err := json.Unmarshal(encoded, &kept); err != nil {
		t.Fatal(err)
	}
	return kept
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAKeptTranscriptGivesProviderStateBackOnlyToItsModel(t *testing.T) {
	const signature = `{"google":{"thought_signature":"c2ln"}}`
	call := modeltest.Delta(`{"tool_calls":[{"index":0,"id":"c1","function":{"name":"time","arguments":"{}"},"extra_content":` + signature + `}]}`)
	a, lastSent := newAgent(t, modeltest.Events(modeltest.Reasoning("hm"), call, modeltest.Finish("tool_calls"), modeltest.Done), modeltest.Text("Noon."))
	next := turn(t, a, a.Open("", nil, "When?")).Adding("Sure?")
	const state = "messages.1.[reasoning_content,tool_calls.0.extra_content]"

	turn(t, a, next)
	equal(t, lastSent("messages.#.content"), `["When?","","noon","Noon.","Sure?"]`)
	equal(t, lastSent(state), `["hm",`+signature+`]`)
	equal(t, a.Tools.(*clock).calls, 1)

	a.Target.Model = "another"
	turn(t, a, next)
	equal(t, lastSent(state), `[]`)
}

func TestAnImageReachesTheServerOnEveryTurn(t *testing.T) {
	a, lastSent := newAgent(t, modeltest.Text("A cat."))
	question := model.Message{Role: "user", Parts: []model.Part{{Text: "What is it?"}, {Image: &model.Image{MediaType: "image/png", Data: []byte("\x89PNG")}}}}
	turn(t, a, turn(t, a, agent.Transcript{question}).Adding("Sure?"))
	equal(t, lastSent("messages.#.content"),
		`[[{"text":"What is it?","type":"text"},{"image_url":{"url":"data:image/png;base64,iVBORw=="},"type":"image_url"}],"A cat.","Sure?"]`)
}

func TestCallsPastTheBudgetAreAnsweredAndNotRun(t *testing.T) {
	a, lastSent := newAgent(t, modeltest.Calls("time", "{}", "time", "{}", "time", "{}"), modeltest.Text("Noon."))
	turn(t, a, a.Open("", nil, "When?"))
	equal(t, a.Tools.(*clock).calls, 2)
	equal(t, lastSent("messages.#.role"), `["user","assistant","tool","tool","tool","user"]`)
	equal(t, strings.HasPrefix(lastSent("messages.4.content"), `"Not run`), true)
	equal(t, lastSent("tools"), "")

	a.Session.Allow(2)
	_, err := a.Answer(t.Context(), a.Open("", nil, "When?"))
	equal(t, agent.TooManyCalls.Matches(err), true)
}
