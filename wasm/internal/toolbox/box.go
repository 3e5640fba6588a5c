package toolbox

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

// maxParallel is low because each script takes a sandbox of its own.
const maxParallel = 4

var errUndeclared = diag.Define(diag.Error, "tools.undeclared",
	"The skill has no tool {name}. Its tools are: {names}.", "该技能没有工具 {name}。可用工具：{names}。")

// Extra is a built-in that the run supplies. It is offered only to a skill that declares it.
type Extra struct {
	Schema model.ToolSchema
	Run    func(context.Context, json.RawMessage) (string, error)
}

// Box holds the tools of one skill at one place.
type Box struct {
	*Session
	skill  *skill.Skill
	place  Place
	nested bool
	// forModel and forSteps are apart, so that a workflow's write is not the model's to call.
	forModel, forSteps []*tool
}

// tool is a declared name, bound to what it does.
type tool struct {
	model.ToolSchema
	// prepare checks a call's arguments, and does nothing yet.
	prepare func(json.RawMessage) (job, error)
}

// job is a checked call. One that may write or ask the user runs alone.
type job struct {
	alone bool
	run   func(context.Context, *Trace) (siyuan.Result, error)
}

// Box binds a skill's tools. Given an outer box, the skill is nested: it has
// only what the user allows during this run, and none of the remembered grants.
func (s *Session) Box(ctx context.Context, sk *skill.Skill, place Place, outer *Box, extras ...Extra) (*Box, error) {
	b := &Box{Session: s, skill: sk, place: place, nested: outer != nil}
	b.forModel, b.forSteps = b.bindAll(ctx, sk.Tools, extras), b.bindAll(ctx, sk.StepTools, extras)
	return b, context.Cause(ctx)
}

func (b *Box) bindAll(ctx context.Context, declared []skill.Tool, extras []Extra) []*tool {
	bound := make([]*tool, len(declared))
	var group errgroup.Group
	group.SetLimit(maxParallel)
	for i, d := range declared {
		group.Go(func() error {
			bound[i] = b.replayable(d, b.bind(ctx, d, extras))
			return nil
		})
	}
	_ = group.Wait() // A tool that cannot be bound fails when it is called.
	return slices.DeleteFunc(bound, func(t *tool) bool { return t == nil })
}

func (b *Box) bind(ctx context.Context, declared skill.Tool, extras []Extra) *tool {
	if declared.Script != nil {
		return b.bindScript(ctx, declared)
	}
	if at := slices.IndexFunc(extras, func(e Extra) bool { return e.Schema.Name == declared.Name }); at >= 0 {
		return bindExtra(declared, extras[at])
	}
	if found, ok := findBuiltin(declared.Name); ok {
		return b.bindBuiltin(declared, found)
	}
	return nil
}

func bindExtra(declared skill.Tool, extra Extra) *tool {
	extra.Schema.Description = cmp.Or(declared.Description, extra.Schema.Description)
	return validated(extra.Schema, func(arguments json.RawMessage) (job, error) {
		return job{alone: true, run: func(ctx context.Context, _ *Trace) (siyuan.Result, error) {
			text, err := extra.Run(ctx, arguments)
			return siyuan.Result{Text: text, Data: text}, err
		}}, nil
	})
}

// Schemas describes the tools that the model may call.
func (b *Box) Schemas() []model.ToolSchema {
	var schemas []model.ToolSchema
	for _, t := range b.forModel {
		schemas = append(schemas, t.ToolSchema)
	}
	return schemas
}

// Call answers a model's calls, in their order. Reads that stand together run at once.
// Each is reported before a later one can ask the user anything.
func (b *Box) Call(ctx context.Context, calls []model.ToolCall, report func(Trace)) []Trace {
	traces := make([]Trace, len(calls))
	var reads errgroup.Group
	reads.SetLimit(maxParallel)
	reported := 0
	finishBefore := func(end int) {
		_ = reads.Wait() // Failures are in the traces.
		for ; reported < end; reported++ {
			report(traces[reported])
		}
	}
	for i, call := range calls {
		next := prepare(b.forModel, call.Name, call.Arguments)
		run := func() error {
			traces[i] = next.trace(ctx, call.Name, call.Arguments)
			traces[i].forModel()
			return nil
		}
		if next.alone {
			finishBefore(i)
			_ = run()
		} else {
			reads.Go(run)
		}
	}
	finishBefore(len(calls))
	return traces
}

// Step runs a workflow's tool step. Its result is for a template, so it is never cut.
func (b *Box) Step(ctx context.Context, name string, arguments json.RawMessage) Trace {
	tools := slices.Concat(b.forSteps, b.forModel)
	if at := slices.IndexFunc(tools, func(t *tool) bool { return t.Name == name }); at >= 0 {
		arguments = retyped(arguments, tools[at].Parameters)
	}
	return prepare(tools, name, string(arguments)).trace(ctx, name, string(arguments))
}

// prepare turns a mistake into a job that fails, so that it is reported like any other failure.
func prepare(tools []*tool, name, arguments string) job {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	at := slices.Index(names, name)
	if at < 0 {
		return failing(errUndeclared.New(name, textutil.JSON(names)))
	}
	if arguments = strings.TrimSpace(arguments); arguments == "" || arguments == "null" {
		arguments = "{}"
	}
	prepared, err := tools[at].prepare(json.RawMessage(arguments))
	if err != nil {
		return failing(err)
	}
	return prepared
}

func failing(err error) job {
	return job{run: func(context.Context, *Trace) (siyuan.Result, error) { return siyuan.Result{}, err }}
}
