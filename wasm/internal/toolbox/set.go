package toolbox

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
)

const maxKeptData = 256 << 10

// Extra is a built-in that the run supplies. It is offered only to a skill that declares it.
type Extra struct {
	Schema model.ToolSchema
	Run    func(context.Context, json.RawMessage) (string, error)
}

// Set holds the tools of one skill at one place.
type Set struct {
	*Session
	skill  *skill.Skill
	place  Place
	nested bool
	// defaultLimit and maxLimit are those of an Invocation.
	defaultLimit, maxLimit int
	// forModel and forSteps are apart, so that a workflow's write is not the model's to call.
	forModel, forSteps tool.List
}

// Bind gives a skill its tools. A nested one has only what the user allows during this run, and none of the remembered grants.
func (s *Session) Bind(ctx context.Context, sk *skill.Skill, place Place, nested bool, extras ...Extra) (*Set, error) {
	set := &Set{Session: s, skill: sk, place: place, nested: nested}
	set.forModel, set.forSteps = set.bindAll(ctx, sk.Tools, extras), set.bindAll(ctx, sk.StepTools, extras)
	return set, context.Cause(ctx)
}

func (s *Set) bindAll(ctx context.Context, declared []skill.Tool, extras []Extra) tool.List {
	bound := make(tool.List, len(declared))
	var group errgroup.Group
	group.SetLimit(tool.MaxParallel)
	for i, d := range declared {
		group.Go(func() error {
			bound[i] = s.observed(d, s.bind(ctx, d, extras))
			return nil
		})
	}
	_ = group.Wait() // A tool that cannot be bound fails when it is called.
	return slices.DeleteFunc(bound, func(t *tool.Tool) bool { return t == nil })
}

func (s *Set) bind(ctx context.Context, declared skill.Tool, extras []Extra) *tool.Tool {
	if declared.Script != nil {
		return s.bindScript(ctx, declared)
	}
	if at := slices.IndexFunc(extras, func(e Extra) bool { return e.Schema.Name == declared.Name }); at >= 0 {
		return bindExtra(declared, extras[at])
	}
	if found, ok := findBuiltin(declared.Name); ok {
		return s.bindBuiltin(declared, found)
	}
	return nil
}

func bindExtra(declared skill.Tool, extra Extra) *tool.Tool {
	extra.Schema.Description = cmp.Or(declared.Description, extra.Schema.Description)
	return tool.Validated(extra.Schema, func(arguments json.RawMessage) (tool.Job, error) {
		return tool.Job{Alone: true, Run: func(ctx context.Context, _ *tool.Trace) (tool.Result, error) {
			text, err := extra.Run(ctx, arguments)
			return tool.Result{Text: text, Data: text}, err
		}}, nil
	})
}

// observed lets the host intercept a tool's calls, and notes in each trace what a test would have to be given.
func (s *Set) observed(declared skill.Tool, t *tool.Tool) *tool.Tool {
	if t == nil {
		return nil
	}
	isBuiltin := declared.Script == nil && t.Name != "getSkill" && t.Name != "runSkill"
	readsData := len(s.skill.StepTools) > 0 || s.skill.Uses("toolCalls")
	return &tool.Tool{ToolSchema: t.ToolSchema, Prepare: func(arguments json.RawMessage) (tool.Job, error) {
		checked, err := t.Prepare(arguments)
		return tool.Job{Alone: checked.Alone, Acts: checked.Acts, Run: func(ctx context.Context, trace *tool.Trace) (tool.Result, error) {
			if result, answered := s.intercept(Call{Name: t.Name, Arguments: string(arguments), Builtin: isBuiltin}); answered {
				return result, nil
			}
			trace.Outside = isBuiltin && t.Name != "readSkillFile"
			result, err := checked.Run(ctx, trace)
			if trace.Outside && readsData && err == nil {
				if data := textutil.JSON(result.Data); len(data) <= maxKeptData {
					trace.Kept = json.RawMessage(data)
				}
			}
			return result, err
		}}, err
	}}
}

// Schemas describes the tools that the model may call.
func (s *Set) Schemas() []model.ToolSchema { return s.forModel.Schemas() }

// Call answers a model's calls, as tool.List.Call does.
func (s *Set) Call(ctx context.Context, calls []model.ToolCall, report func(tool.Trace)) []tool.Trace {
	return s.forModel.Call(ctx, calls, func(trace tool.Trace) {
		s.seen.shown(trace.Result, trace.Withheld)
		report(trace)
	})
}

// stepKey holds, in a context, the id of the workflow step that a call is part of.
type stepKey struct{}

// Step runs a workflow's tool step.
func (s *Set) Step(ctx context.Context, id, name string, arguments json.RawMessage) tool.Trace {
	return slices.Concat(s.forSteps, s.forModel).Step(context.WithValue(ctx, stepKey{}, id), name, arguments)
}
