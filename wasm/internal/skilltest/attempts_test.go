package skilltest

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
)

const recordingPath = "recordings/echo.json"

func TestAReplayNeedsNoServerAndKeepsTheRecordedClock(t *testing.T) {
	b := newFixture(t, echoSkill, oneCase, modeltest.Text("hello ", secret))
	b.expect(record, Passed)
	saved := string(b.files[recordingPath].Data)
	if strings.Contains(saved, secret) || strings.Contains(saved, b.server.URL) || !strings.Contains(saved, `"model": "scripted"`) {
		t.Errorf("the recording is %s", saved)
	}
	b.runner.Chat, b.runner.Now = nil, b.runner.Now.AddDate(1, 0, 0)
	b.expect(replay, Passed)
	b.write("echo.tests.yaml", strings.Replace(oneCase, "hello", "goodbye", 1))
	b.expect(replay, Failed)
}

func TestAReplayFailsOnAnyChangeOfTheRequest(t *testing.T) {
	b := newFixture(t, echoSkill, oneCase, modeltest.Text("hello"))
	if !noRecording.Matches(b.expect(replay, Broken)[0].Diagnostics) {
		t.Error("a missing recording is not named")
	}
	b.expect(record, Passed)
	for changed, shown := range map[string]string{
		strings.Replace(echoSkill, "Repeat", "Rhyme", 1):              "Rhyme",
		strings.Replace(echoSkill, "Echo", "E\ntemperature: 0", 1):    "temperature",
		strings.Replace(echoSkill, "Echo", "E\ntools: [getSkill]", 1): "getSkill",
	} {
		b.write("echo.md", changed)
		if why := b.expect(replay, Broken)[0].Diagnostics; !requestChanged.Matches(why) || !strings.Contains(why.Error(), shown) {
			t.Errorf("%s: %v", shown, why)
		}
	}
}

func TestARecordingOutlivesAServersQuirks(t *testing.T) {
	b := newFixture(t, strings.Replace(echoSkill, "Echo", "E\nmax_tokens: 9", 1), oneCase,
		modeltest.Error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."), modeltest.Text("hello"))
	b.expect(record, Passed)
	b.expect(replay, Passed)
}

func TestACutAnswerIsRecordedAndAServersFailureIsNot(t *testing.T) {
	b := newFixture(t, echoSkill, oneCase, modeltest.Events(modeltest.Content("hello"), modeltest.Finish("length"), modeltest.Done), modeltest.Error(401, "bad key"))
	b.expect(record, Failed)
	b.expect(record, Broken)
	if outcome := b.expect(replay, Failed)[0]; outcome.Output != "hello" || outcome.Diagnostics[0].Code != "chat.cut-by-server" {
		t.Errorf("got %+v", outcome)
	}
}

func TestEveryAttemptOnEveryModelIsRecorded(t *testing.T) {
	b := newFixture(t, strings.Replace(echoSkill, "Echo", "E\nmodel: other", 1), oneCase, modeltest.Text("hello"), modeltest.Text("no"), modeltest.Text("hello"))
	b.expect(Plan{Live: true, Record: true, Repeat: 2, Models: models("a", "b")}, Passed, Failed, Passed, Passed)
	if got := b.server.Requests()[2].JSON.Get("model").Str; got != "b" {
		t.Errorf("the third call went to %s", got)
	}
	b.expect(replay, Passed, Failed, Passed, Passed)
	b.expect(Plan{Live: true, Record: true, Models: models("a")}, Passed)
	b.expect(replay, Passed, Passed, Passed)
	b.expect(Plan{Models: models("a", "c")}, Passed, Broken)
}

func TestParallelStepsReplayInAnyOrder(t *testing.T) {
	const workflow = "---\nname: W\nsteps:\n  - {id: a, skill: inner, input: one}\n  - {id: b, skill: inner, input: two}\n---\n"
	b := newFixture(t, workflow, `- {input: x, assert: [{type: equals, value: "one\n\ntwo"}]}`,
		func(w http.ResponseWriter, r modeltest.Request) { modeltest.Text(r.Prompt())(w, r) })
	b.write("inner.md", "{{ selection }}")
	b.expect(record, Passed)
	for range 20 {
		b.expect(replay, Passed)
	}
}

func TestToolsSeeFixturesAndNeverTheWorkspace(t *testing.T) {
	b := newFixture(t, "---\nname: T\ntools: [searchNotes, sql_query, createBlock, httpRequest]\nhosts: [127.0.0.1]\n---\n{{ selection }}", `
- input: hi
  notes: [{title: Payments, content: refunds}]
  tools: {sql_query: [{day: 2024-06-10, n: 3}]}
  assert:
    - {type: trajectory:tool-used, value: [searchNotes, createBlock]}
    - {type: contains, value: '((20240101000000-0000001 "Payments"))'}`,
		func(w http.ResponseWriter, r modeltest.Request) {
			modeltest.Calls("searchNotes", `{"keywords": ["refunds"]}`, "sql_query", `{"sql": "SELECT 1"}`,
				"createBlock", `{"markdown": "x", "parentID": "20240101000000-0000001"}`, "httpRequest", `{"url": "http://`+r.Host+`/"}`)(w, r)
		}, modeltest.Text("[[20240101000000-0000001]]"))
	workspace := tripwire{t}
	b.runner.Tools = toolbox.Host{
		Kernel: &siyuan.Client{BaseURL: b.server.URL, Transport: workspace}, Transport: workspace,
		Consent: func(context.Context, tool.ConsentRequest) (tool.Decision, error) { return tool.AllowRun, nil },
	}
	b.expect(record, Passed)
	told := b.server.Requests()[1].JSON.Get(`messages.#(role=="tool")#.content`).Array()
	for i, want := range []string{"Payments", `{"day":"2024-06-10","n":3}`, "Error", "Error"} {
		if !strings.Contains(told[i].Str, want) {
			t.Errorf("tool %d gave %s", i, told[i].Str)
		}
	}
	b.expect(replay, Passed)
}

type tripwire struct{ *testing.T }

func (w tripwire) RoundTrip(r *http.Request) (*http.Response, error) {
	w.Errorf("a test reached %s", r.URL)
	return nil, http.ErrHandlerTimeout
}

func TestAnUnusableRecordingIsRefusedAndNotOverwritten(t *testing.T) {
	for text, want := range map[string]string{`{"version": 2, "takes": 1}`: otherVersion.Code, "<<<<<<< HEAD": badRecording.Code, "{}": badRecording.Code} {
		b := newFixture(t, echoSkill, oneCase)
		b.write(recordingPath, text)
		suite := b.suite()
		if err := suite.Run(t.Context(), b.runner, record, func(Event) { t.Error("it ran") }); err == nil || suite.Diagnostics[0].Code != want {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAPlanThatCannotBeFollowedIsRefused(t *testing.T) {
	b := newFixture(t, echoSkill, oneCase)
	for _, plan := range []Plan{{Record: true}, {Repeat: 2}, {Live: true, Repeat: 101}, {Cases: []string{"other"}}} {
		if b.suite().Run(t.Context(), b.runner, plan, func(Event) {}) == nil {
			t.Errorf("%+v was followed", plan)
		}
	}
}

func TestSamplesAnswerOnlyWhatWasRecorded(t *testing.T) {
	b := newFixture(t, echoSkill, oneCase, modeltest.Text("hello"))
	b.expect(record, Passed)
	b.runner.Chat, b.runner.Now, _ = Samples(b.files[recordingPath].Data)
	ask := func(text string) (*run.Result, *run.Failure) {
		return b.runner.Run(t.Context(), run.Request{Skill: "echo", Input: run.Input{Selection: text}}, func(run.Event) {})
	}
	if result, failure := ask("hi"); failure != nil || result.Markdown != "hello" {
		t.Error(result, failure)
	}
	if _, failure := ask("other"); failure == nil || !notASample.Matches(failure.Diagnostics) {
		t.Error(failure)
	}
}
