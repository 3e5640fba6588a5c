package run_test

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

// described stands before the scripted server and answers what is asked about it. It lets no other host be reached.
type described struct {
	t           testing.TB
	owner, tags string
}

func (d described) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Hostname() != "127.0.0.1" {
		d.t.Errorf("asked %s", r.URL)
		return nil, io.EOF
	}
	body, known := map[string]string{"/v1/models": `{"data": [{"id": "` + modeltest.Model + `", "owned_by": "` + d.owner + `"}]}`, "/api/tags": d.tags}[r.URL.Path]
	if !known {
		return http.DefaultTransport.RoundTrip(r)
	}
	if deadline, limited := r.Context().Deadline(); !limited || time.Until(deadline) > 2*time.Second {
		d.t.Errorf("a run could wait long for %s", r.URL.Path)
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func (b *bench) ahead(server described, request run.Request, sent string) string {
	server.t, server.owner = b.t, cmp.Or(server.owner, "llamacpp")
	asked := run.AheadRequest{Skill: request.Skill, Input: request.Input, Send: true, Sent: sent}
	return b.Ahead(b.ctx, &model.Client{Transport: server}, asked).Sent
}

// expectStartOf checks what a chat template would make of the two, and returns the length of what they share.
func expectStartOf(t *testing.T, ahead, whole modeltest.Request) int {
	t.Helper()
	laidOut := func(r modeltest.Request) string {
		text := r.JSON.Get("model").Raw + r.JSON.Get("tools").Raw
		for _, message := range r.JSON.Get("messages").Array() {
			text += "<" + message.Get("role").Str + ">" + message.Get("content").Str
		}
		return text
	}
	start := strings.TrimSuffix(laidOut(ahead), "…")
	if !strings.HasPrefix(laidOut(whole), start) {
		t.Errorf("sent ahead:\n%s\nwhich is not the start of:\n%s", start, laidOut(whole))
	}
	equal(t, ahead.JSON.Get("max_tokens").Int(), 1)
	return len(start)
}

func TestWhatIsSentAheadIsTheStartOfEachBundledSkillsRequest(t *testing.T) {
	skills, _ := bundledBench(t).Places.Scan(t.Context(), nil, bundledBench(t).Now)
	sent := map[string]int{}
	for _, summary := range skills {
		for _, text := range []string{"麒麟周五前提交预算。", "Quill files the budget by Friday."} {
			b := bundledBench(t, modeltest.Text(`{"todos": []}`))
			b.Places.Last = &library.Last{}
			request := on(summary.ID, text)
			if b.ahead(described{}, request, "") == "" {
				equal(t, b.calls(), 0)
				continue
			}
			if prompt := b.lastPrompt(); strings.Contains(prompt, "麒麟") || strings.Contains(prompt, "Quill") {
				t.Errorf("/%s sent the note ahead: %s", summary.ID, prompt)
			}
			if b.try(request); b.calls() > 1 {
				sent[summary.ID] = expectStartOf(t, b.server.Requests()[0], b.server.Requests()[1])
			}
		}
	}
	t.Log(sent)
	for id, least := range map[string]int{"todo-extractor": 1000, "meeting-minutes": 1000, "polish": 50, "translate": 50} {
		if sent[id] < least {
			t.Errorf("/%s sent %d bytes ahead", id, sent[id])
		}
	}
}

func TestNothingOfTheNoteIsSentAhead(t *testing.T) {
	for _, variable := range []string{"{{ title }}", "{{ document }}", "{{ blockContent }}", "{{ filePath }}", "{{ docId }}", "{% if title %}Titled.{% endif %}", "{{ last }}"} {
		b := newBench(t, map[string]string{"s": "---\nremember: {last: \"{{ text }}\"}\nsystem: \"Be brief. " + variable + " Always.\"\n---\n{{ selection }}"}, modeltest.Text("ok"))
		request := on("s", "secret")
		in := &request.Input
		in.Title, in.Document, in.Block, in.Path, in.DocID, in.Attrs = "secret", "secret", "secret", "secret", "secret", map[string]string{"custom-last": "secret"}
		b.ahead(described{}, request, "")
		equal(t, b.lastPrompt(), "Be brief. \n…")
	}
}

func TestOnlyTheDefaultModelOnThisMachineGetsARequestAhead(t *testing.T) {
	const local, copied = `{"models": [{"name": "` + modeltest.Model + `"}]}`, `{"models": [{"name": "` + modeltest.Model + `", "remote_host": "https://ollama.example"}]}`
	remote := model.Endpoint{ID: "r", BaseURL: "https://models.example/v1", Models: []string{"large"}}
	for name, c := range map[string]struct {
		server described
		wants  string
		change func(*model.Settings)
		calls  int
	}{
		"llama.cpp":               {calls: 1},
		"LM Studio":               {server: described{owner: "organization_owner"}, calls: 1},
		"Ollama":                  {server: described{owner: "library", tags: local}, calls: 1},
		"a fallback to it":        {wants: "missing", calls: 1},
		"a cloud model of Ollama": {server: described{owner: "library", tags: copied}},
		"a gateway":               {server: described{owner: "openai"}},
		"switched off":            {change: func(s *model.Settings) { s.NoSendingAhead = true }},
		"a remote default":        {change: func(s *model.Settings) { s.Default = &model.Ref{Endpoint: "r", Model: "large"} }},
		"the skill's remote one":  {wants: "large", change: func(s *model.Settings) { s.Approved = []string{"remote s https://models.example"} }},
		"the skill's own server":  {wants: "https://other.example/v1"},
		"another local model":     {wants: "second", change: func(s *model.Settings) { s.Endpoints[0].Models = []string{"second"} }},
		"a server with no limit": {change: func(s *model.Settings) {
			s.Quirks = map[string]model.Quirks{s.Endpoints[0].Address() + "#" + modeltest.Model: {Dropped: []string{"max_tokens"}}}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"s": "---\nmodel: " + cmp.Or(c.wants, "default") + "\n---\nBe brief.\n\n{{ selection }}"}, modeltest.Text("ok"))
			if b.Models.Endpoints = append(b.Models.Endpoints, remote); c.change != nil {
				c.change(&b.Models)
			}
			b.ahead(c.server, on("s", "text"), "")
			equal(t, b.calls(), c.calls)
		})
	}
}

func TestARequestGoesAheadOnceAndForOneToken(t *testing.T) {
	b := bundledBench(t, modeltest.Error(http.StatusServiceUnavailable, "busy"), modeltest.Text("{"))
	b.Models.Fields = map[string]map[string]model.Fields{"e": {modeltest.Model: {"max_tokens": json.RawMessage("900"), "reasoning_effort": json.RawMessage(`"low"`)}}}
	request := on("todo-extractor", "Sam pays.")
	equal(t, b.ahead(described{}, request, ""), "")
	equal(t, b.calls(), 1)

	sent := b.ahead(described{}, request, "")
	body := b.server.Requests()[1].JSON
	equal(t, body.Get("max_tokens").Raw+body.Get("reasoning_effort").Raw, `1"low"`)
	equal(t, b.ahead(described{}, on("todo-extractor", "Kim pays."), sent), sent)
	equal(t, b.calls(), 2)
	b.ahead(described{}, on("todo-extractor", "张三付款。"), sent)
	equal(t, b.calls(), 3)
}
