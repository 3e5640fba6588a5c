package skilltest

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
)

const mostRepeats = 100

// attempt is one run of one case: of a recorded run in a replay, and else live on model, which may be nil.
type attempt struct {
	testCase
	model *model.Ref
	saved *RecordedRun
}

// RecordedModel is a Recorder or a Player.
type RecordedModel interface {
	run.Model
	Recorded() (RecordedRun, error)
}

// Validate refuses a plan that cannot be followed.
func (p Plan) Validate() error {
	switch {
	case p.Repeat < 0 || p.Repeat > mostRepeats:
		return badRepeat.New(mostRepeats)
	case !p.Live && (p.Record || p.Repeat > 1):
		return needsLive.New()
	}
	return nil
}

// Run follows a plan, one attempt at a time so that latencies are true. Of the runner's tools it keeps only
// the script runtime: a test has no kernel, no network and no grants, so it cannot touch a workspace.
func (s *Suite) Run(ctx context.Context, runner run.Runner, plan Plan, emit func(Event)) error {
	if err := cmp.Or(plan.Validate(), s.Diagnostics.Err()); err != nil {
		return err
	}
	attempts, err := s.attempts(plan)
	if err != nil {
		return err
	}
	if len(attempts) > 0 {
		emit(Event{Total: len(attempts)})
	}
	runner.NeedsModel = true
	runner.ConfirmOnce(&sync.Mutex{})
	var runs []RecordedRun
	for _, a := range attempts {
		emit(Event{Running: a.Name})
		outcome, saved := s.try(ctx, runner, plan.Judge, a, emit)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		emit(Event{Outcome: &outcome})
		if outcome.Status != Broken {
			runs = append(runs, saved)
		}
	}
	if plan.Record && runs != nil {
		// Attempts take minutes, in which another command may have recorded another model. A file that has gone bad is replaced.
		if data, err := readAtMost(s.place, s.RecordingFile(), maxRecording); err == nil {
			if latest, err := ParseRecording(s.RecordingFile(), data); err == nil {
				s.recording = latest
			}
		}
		recording := s.recording.With(runs...)
		recording.Runs = slices.DeleteFunc(recording.Runs, func(t RecordedRun) bool { return !plan.Unsaved && !s.has(t.Case) })
		emit(Event{Save: &Save{File: s.RecordingFile(), Text: recording.Text()}})
	}
	return nil
}

func (s *Suite) attempts(plan Plan) (attempts []attempt, err error) {
	if i := slices.IndexFunc(plan.Cases, func(name string) bool { return !s.has(name) }); i >= 0 {
		return nil, unknownCase.New(s.Skill.ID, plan.Cases[i])
	}
	models := []*model.Ref{nil}
	if len(plan.Models) > 0 {
		models = nil
		for _, model := range plan.Models {
			models = append(models, &model)
		}
	}
	for _, model := range models { // outermost, since a local server is slow to swap models
		for _, c := range s.cases {
			switch {
			case len(plan.Cases) > 0 && !slices.Contains(plan.Cases, c.Name):
			case plan.Live:
				attempts = append(attempts, slices.Repeat([]attempt{{testCase: c, model: model}}, max(plan.Repeat, 1))...)
			default:
				attempts = append(attempts, s.replays(c, model)...)
			}
		}
	}
	return attempts, nil
}

// replays gives a case with no recording an empty recorded run, which is enough for a workflow that calls no model.
func (s *Suite) replays(c testCase, model *model.Ref) (attempts []attempt) {
	var blank RecordedRun
	if model != nil {
		blank.Model = model.Model
	}
	for _, saved := range s.recording.Of(c.Name) {
		if model == nil || saved.Model == model.Model {
			attempts = append(attempts, attempt{testCase: c, saved: &saved})
		}
	}
	if attempts == nil {
		return []attempt{{testCase: c, saved: &blank}}
	}
	return attempts
}

func (s *Suite) try(ctx context.Context, runner run.Runner, judge *model.Ref, a attempt, emit func(Event)) (Outcome, RecordedRun) {
	// The judge has a recorder of its own, so that a recorded run is named for the model under test alone.
	var subject, grader RecordedModel = &Recorder{Model: runner.Chat, Chosen: a.model}, &Recorder{Model: runner.Chat, Chosen: cmp.Or(judge, a.model)}
	if a.saved != nil {
		subject, grader = NewPlayer(*a.saved), NewPlayer(RecordedRun{Calls: a.saved.Verdicts})
		runner.Now = cmp.Or(a.saved.Now, runner.Now)
	}
	runner.Chat, runner.Now = subject, cmp.Or(a.now, runner.Now.Truncate(time.Second))
	runner.Tools = toolbox.Host{
		Notes: a.memory(s.Skill.ID), Intercept: newToolAnswers(a.results, a.calls).intercept,
		Scripts: runner.Tools.Scripts, Transport: offline{},
	}

	outcome := Outcome{Skill: s.Skill.ID, Case: a.Name, Status: Failed}
	pictures, err := s.readPictures(a.testCase)
	if err != nil {
		outcome.Status, outcome.Diagnostics = Broken, diag.From(err)
		return outcome, RecordedRun{}
	}
	began := time.Now()
	result, used := observe(ctx, &runner, a.request(s.Skill, pictures), &outcome, emit)
	saved, trouble := subject.Recorded()
	if a.saved == nil {
		saved.Case, saved.Now, saved.Millis = a.Name, runner.Now, time.Since(began).Milliseconds()
	}
	outcome.Model, outcome.Millis = saved.Model, saved.Millis
	if trouble == nil && result != nil {
		saves := savesOf(result)
		outcome.Saved = saves.unprinted()
		trouble = outcome.judge(a.assertions, evidence{
			saves:  saves,
			output: outcome.Output, data: cmp.Or(string(result.Data), unfenced(outcome.Output)), calls: used, millis: saved.Millis,
			grade: func(rubric string) (bool, string, error) {
				return grade(ctx, grader, runner.Models, a.Input, strings.TrimSpace(outcome.Output+"\n\n"+outcome.Saved), rubric)
			},
		})
		verdicts, _ := grader.Recorded() // its trouble came back through the assertion
		saved.Verdicts = verdicts.Calls
	}
	if trouble != nil {
		outcome.Status, outcome.Diagnostics = Broken, diag.From(trouble)
	}
	return outcome, saved
}

// observe runs the skill, and notes in the outcome what came of it. It returns the tools that were called.
func observe(ctx context.Context, runner *run.Runner, request run.Request, outcome *Outcome, emit func(Event)) (_ *run.Result, used []tool.Trace) {
	var attached []run.Attachment
	result, failure := runner.Run(ctx, request, func(event run.Event) {
		switch {
		case event.Attached != nil:
			attached = event.Attached
		case event.Tool != nil:
			used = append(used, *event.Tool)
		case event.Learned != nil:
			emit(Event{Learned: event.Learned})
		case event.Notice != nil:
			outcome.Diagnostics = append(outcome.Diagnostics, event.Notice)
		case event.Reply != nil:
			outcome.Usage.PromptTokens += event.Reply.Usage.PromptTokens
			outcome.Usage.CompletionTokens += event.Reply.Usage.CompletionTokens
		}
	})
	if failure != nil {
		outcome.Output, outcome.Diagnostics = failure.Partial, append(outcome.Diagnostics, failure.Diagnostics...)
		return nil, used
	}
	outcome.Output, outcome.Diagnostics = strings.TrimSpace(result.Markdown), append(outcome.Diagnostics, run.Unread(attached)...)
	return result, used
}

func (o *Outcome) judge(assertions []assertion, e evidence) error {
	o.Status = Passed
	for _, a := range assertions {
		check, err := a.check(e)
		if o.Checks = append(o.Checks, check); notJSON.Matches(err) || noSuchCell.Matches(err) {
			o.Diagnostics = append(o.Diagnostics, diag.From(err)...) // The skill may be at fault, so the attempt is not broken.
		} else if err != nil {
			return err
		} else if summary := e.summary(a.Type); !check.Passed && summary.En != "" {
			o.Diagnostics = append(o.Diagnostics, unmet.New(a.Line, a.Type, summary))
		}
		if !check.Passed {
			o.Status = Failed
		}
	}
	return nil
}

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) { return nil, noNetwork.New() }
