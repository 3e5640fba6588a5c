package run_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

const noteID = "20240101120000-abc1234"

// bench is a runner over some skill files and a scripted model.
type bench struct {
	*run.Runner
	t      testing.TB
	server *modeltest.Server
	ctx    context.Context
	events []run.Event
}

// newBench takes each skill as its file's text, by id. A name is added to the frontmatter.
func newBench(t testing.TB, skills map[string]string, replies ...modeltest.Reply) *bench {
	files := fstest.MapFS{}
	for id, text := range skills {
		if !strings.HasPrefix(text, "---\n") {
			text = "---\n---\n" + text
		}
		files[id+".md"] = &fstest.MapFile{Data: []byte("---\nname: " + id + text[3:])}
	}
	server := modeltest.New(t, replies...)
	return &bench{t: t, server: server, ctx: t.Context(), Runner: &run.Runner{
		Places: library.Places{User: files, KnownTools: toolbox.Known()},
		Chat:   &model.Client{Transport: http.DefaultTransport, RetryDelay: time.Millisecond},
		Models: model.Settings{
			Endpoints: []model.Endpoint{{ID: "e", BaseURL: server.URL}},
			Default:   &model.Ref{Endpoint: "e", Model: modeltest.Model},
		},
		Tools: toolbox.Host{Scripts: script.New(), Notes: workspace.Memory{{ID: noteID, Title: "支付模块", Content: "支付模块的设计"}}},
		Now:   time.Date(2024, 6, 10, 9, 0, 0, 0, time.FixedZone("", 8*3600)),
	}}
}

func (b *bench) withContext(tokens int) *bench {
	b.Models.ContextTokens = map[string]map[string]int{"e": {modeltest.Model: tokens}}
	return b
}

func (b *bench) try(request run.Request) (*run.Result, *run.Failure) {
	b.events = nil
	return b.Run(b.ctx, request, func(event run.Event) { b.events = append(b.events, event) })
}

func (b *bench) succeed(request run.Request) *run.Result {
	b.t.Helper()
	result, failure := b.try(request)
	if failure != nil {
		b.t.Fatalf("failed:\n%s", failure.Diagnostics.Report())
	}
	return result
}

func (b *bench) fail(request run.Request, code string) *run.Failure {
	b.t.Helper()
	result, failure := b.try(request)
	if failure == nil {
		b.t.Fatalf("want %s, got the result %q", code, result.Markdown)
	}
	if !slices.ContainsFunc(failure.Diagnostics, func(d *diag.Diagnostic) bool { return d.Code == code }) {
		b.t.Fatalf("want %s, got:\n%s", code, failure.Diagnostics.Report())
	}
	return failure
}

func (b *bench) noticed(code string) {
	b.t.Helper()
	if !slices.ContainsFunc(b.events, func(e run.Event) bool { return e.Notice != nil && e.Notice.Code == code }) {
		b.t.Errorf("no notice %s", code)
	}
}

func (b *bench) calls() int { return len(b.server.Requests()) }

func (b *bench) lastPrompt() string { return b.server.Requests()[b.calls()-1].Prompt() }

func on(id, selection string) run.Request {
	return run.Request{Skill: id, Input: run.Input{Selection: selection}}
}

// echo answers with the prompt.
func echo(w http.ResponseWriter, r modeltest.Request) { modeltest.Text(r.Prompt())(w, r) }

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

const todoSkill = `<!-- prompt -->
List the todos.
{{ selection }}
<!-- output -->
{"type": "json", "schema": {"todos": {"type": "array", "items": {"type": "object", "required": ["action"],
  "properties": {"action": {"type": "string"}, "owner": {"type": "string", "grounded": true}}}}}}
<!-- template -->
{% for todo in todos -%}
- {{ todo.action }} ({{ todo.owner or "nobody" }})
{% endfor %}
`
