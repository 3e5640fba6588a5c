package skilltest

import (
	"net/http"
	"testing"
	"testing/fstest"
	"time"

	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/toolbox"
)

const (
	secret    = "sk-never-in-a-recording"
	echoSkill = "---\nname: Echo\n---\nToday is {{ today }}. Repeat: {{ selection }}"
	jsonSkill = "---\nname: Echo\n---\n<!-- prompt -->\n{{ selection }}\n<!-- output -->\n" +
		`{"type": "json", "schema": {"todos": {"type": "array"}}}` + "\n<!-- template -->\n{{ todos | length }} found"
	oneCase = "- {name: greets, input: hi, assert: [{type: contains, value: hello}]}"
)

// fixture is a folder with the skill `echo`, and a scripted model.
type fixture struct {
	*testing.T
	files  fstest.MapFS
	server *modeltest.Server
	runner run.Runner
}

func newFixture(t *testing.T, source, cases string, replies ...modeltest.Reply) *fixture {
	b := &fixture{T: t, files: fstest.MapFS{}, server: modeltest.New(t, replies...)}
	b.write("echo.md", source)
	b.write("echo.tests.yaml", cases)
	b.runner = run.Runner{
		Places: library.Places{User: b.files, KnownTools: toolbox.Known()},
		Chat:   &model.Client{Transport: http.DefaultTransport, RetryDelay: time.Millisecond},
		Models: model.Settings{Endpoints: []model.Endpoint{{ID: "e", BaseURL: b.server.URL, APIKey: secret, Models: []string{modeltest.Model}}}},
		Now:    time.Date(2024, 6, 10, 9, 0, 0, 0, time.UTC),
	}
	return b
}

func (b *fixture) write(file, text string) { b.files[file] = &fstest.MapFile{Data: []byte(text)} }

func (b *fixture) suite() *Suite {
	b.Helper()
	suite, err := Open(b.Context(), b.runner.Places, Subject{Skill: "echo"})
	if err != nil {
		b.Fatal(err)
	}
	return suite
}

// run follows a plan, and saves what it is asked to.
func (b *fixture) run(plan Plan) (outcomes []Outcome) {
	b.Helper()
	total := 0
	err := b.suite().Run(b.Context(), b.runner, plan, func(event Event) {
		total += event.Total
		if event.Outcome != nil {
			outcomes = append(outcomes, *event.Outcome)
		} else if event.Save != nil {
			b.write(event.Save.File, event.Save.Text)
		}
	})
	if err != nil || total != len(outcomes) {
		b.Fatalf("%d outcomes of %d: %v", len(outcomes), total, err)
	}
	return outcomes
}

func (b *fixture) expect(plan Plan, statuses ...Status) []Outcome {
	b.Helper()
	outcomes := b.run(plan)
	if len(outcomes) != len(statuses) {
		b.Fatalf("got %d outcomes, want %d", len(outcomes), len(statuses))
	}
	for i, outcome := range outcomes {
		if outcome.Status != statuses[i] {
			b.Fatalf("attempt %d %s, want %s:\n%s", i+1, outcome.Status, statuses[i], outcome.Explain())
		}
	}
	return outcomes
}

var live, record, replay = Plan{Live: true}, Plan{Live: true, Record: true}, Plan{}

func models(names ...string) (refs []model.Ref) {
	for _, name := range names {
		refs = append(refs, model.Ref{Endpoint: "e", Model: name})
	}
	return refs
}
