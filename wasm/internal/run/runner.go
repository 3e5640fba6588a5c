// Package run takes a skill from a request to a checked answer, and reports all that happens as events.
package run

import (
	"cmp"
	"context"
	"errors"
	"time"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/attachment"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/toolbox"
)

var (
	// NoRequest is Render's answer for a workflow that has only steps.
	NoRequest = diag.Define(diag.Error, "run.no-request", "/{skill} has no prompt, so only its steps call a model.", "/{skill} 没有提示词，只有它的步骤会调用模型。").
		WithFix("Render the skill of a step instead.", "请改为查看某个步骤所用技能的请求。")
)

// Model is a *model.Client, or something around one that records or replays.
type Model interface {
	Resolve(ctx context.Context, s model.Settings, skillID, preference string, confirm func(model.Question) (bool, error)) (model.Choice, error)
	agent.Client
}

// Runner holds all that a run may touch. It keeps no state, and may serve several runs at once.
type Runner struct {
	Places library.Places
	Chat   Model
	Models model.Settings
	// Tools.Wrote and Tools.Granted are replaced: writes and grants are reported as events.
	Tools toolbox.Host
	// Now is the run's clock, in the user's time zone.
	Now time.Time
	// Unattended is true where nobody can reply to an answer, so that a dialogue is an error.
	Unattended bool
	// NeedsModel is true where a skill's rules alone must not answer, as when a note is then counted as done.
	NeedsModel bool
	// Confirm puts a question to the user. When it is nil, the answer is no.
	Confirm func(context.Context, Confirmation) (bool, error)
	// MayShare is set where another model gets the result. It is asked before attachments are read, even for a model on this machine.
	MayShare func(ctx context.Context, skill string, what any) (bool, error)
}

// Run returns either a result or a failure, which is also its last event. emit is never called twice at once.
func (r *Runner) Run(ctx context.Context, request Request, emit func(Event)) (*Result, *Failure) {
	s := newSession(r, request, emit)
	result, err := s.run(ctx, request)
	if err == nil {
		result.Usage = s.agents.Usage()
		s.emit(Event{Result: result})
		return result, nil
	}
	failure := &Failure{Diagnostics: diag.From(err), Reuse: s.finishedSteps}
	if ctx.Err() != nil {
		failure.Diagnostics = diag.List{diag.Stopped.New()}
	}
	if cut, ok := errors.AsType[*incomplete](err); ok {
		failure.Partial = cut.text
	}
	if missing, ok := errors.AsType[*missingValues](err); ok {
		failure.Missing = missing.names
	}
	s.emit(Event{Failure: failure})
	return nil, failure
}

func (s *session) run(ctx context.Context, request Request) (*Result, error) {
	j, err := s.prepare(ctx, request, nil, "")
	if err != nil {
		return nil, err
	}
	result, err := j.run(ctx)
	if err == nil {
		j.keepShown(result)
		j.keepDeclined(result.Kept)
	}
	return result, err
}

// Render returns the first request that a run would send, and calls no model. A workflow's steps count as empty.
func (r *Runner) Render(ctx context.Context, request Request, emit func(Event)) (ModelRequest, error) {
	s := newSession(r, request, emit)
	s.renders = true
	j, err := s.prepare(ctx, request, nil, "")
	if err != nil {
		return ModelRequest{}, err
	}
	j.emit(Event{Start: &Start{Skill: j.skill.Summary, Scope: j.scope, Told: j.told, Database: j.databaseName}})
	if j.tellChosen(); j.onlySteps() {
		return ModelRequest{}, NoRequest.New(j.skill.ID)
	}
	j.showAttachments(ctx, attachment.Terms{})
	j.tellSeen()
	if j.vars["steps"] = j.stepVariables(nil); j.skill.Save.Fill != nil {
		return j.renderFill(ctx)
	}
	if result, err := j.search(ctx); result != nil || err != nil {
		return ModelRequest{}, cmp.Or[error](err, NothingToSend.New(j.skill.ID))
	}
	if _, err := j.readMarks(ctx); err != nil {
		return ModelRequest{}, err
	}
	first, err := j.opening(ctx, j.numbered())
	return describe(first.withRefinements().request()), err
}
