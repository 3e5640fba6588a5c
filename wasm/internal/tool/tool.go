// Package tool is what every tool has in common: checked arguments, dispatch, a trace of each call, and consent.
// It knows neither skills nor notes.
package tool

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/textutil"
)

// MaxParallel is low because each script takes a sandbox of its own.
const MaxParallel = 4

var errUndeclared = diag.Define(diag.Error, "tools.undeclared",
	"The skill has no tool {name}. Its tools are: {names}.", "该技能没有工具 {name}。可用工具：{names}。")

// Tool is a name, bound to what it does.
type Tool struct {
	model.ToolSchema
	// Prepare checks a call's arguments, and does nothing yet.
	Prepare func(json.RawMessage) (Job, error)
}

// Job is a checked call. One that may write or ask the user runs Alone.
type Job struct {
	Alone bool
	// Acts is true when the call writes or sends something.
	Acts bool
	Run  func(context.Context, *Trace) (Result, error)
}

// List is the tools that one caller has.
type List []*Tool

// Schemas describes the tools that the model may call.
func (tools List) Schemas() []model.ToolSchema {
	var schemas []model.ToolSchema
	for _, t := range tools {
		schemas = append(schemas, t.ToolSchema)
	}
	return schemas
}

// Call answers a model's calls, in their order. Reads that stand together run at once.
// Each is reported before a later one can ask the user anything.
func (tools List) Call(ctx context.Context, calls []model.ToolCall, report func(Trace)) []Trace {
	traces := make([]Trace, len(calls))
	var reads errgroup.Group
	reads.SetLimit(MaxParallel)
	reported := 0
	finishBefore := func(end int) {
		_ = reads.Wait() // Failures are in the traces.
		for ; reported < end; reported++ {
			report(traces[reported])
		}
	}
	for i, call := range calls {
		next := tools.prepare(call.Name, call.Arguments)
		run := func() error {
			traces[i] = next.trace(ctx, call.Name, call.Arguments)
			traces[i].forModel()
			return nil
		}
		if next.Alone {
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
func (tools List) Step(ctx context.Context, name string, arguments json.RawMessage) Trace {
	if at := slices.IndexFunc(tools, func(t *Tool) bool { return t.Name == name }); at >= 0 {
		arguments = retyped(arguments, tools[at].Parameters)
	}
	return tools.prepare(name, string(arguments)).trace(ctx, name, string(arguments))
}

// prepare turns a mistake into a job that fails, so that it is reported like any other failure.
func (tools List) prepare(name, arguments string) Job {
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
	prepared, err := tools[at].Prepare(json.RawMessage(arguments))
	if err != nil {
		return failing(err)
	}
	return prepared
}

func failing(err error) Job {
	return Job{Run: func(context.Context, *Trace) (Result, error) { return Result{}, err }}
}
