package toolbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
)

var (
	errNoScripts    = diag.Define(diag.Error, "tools.no-scripts", "Scripts cannot run here.", "此处无法运行脚本。")
	errScriptFailed = diag.Define(diag.Error, "tools.script-failed", "{tool} failed: {reason}", "{tool} 失败：{reason}")
	errNotGranted   = diag.Define(diag.Error, "tools.not-granted",
		"The skill does not declare a built-in tool {name}, so its scripts cannot call it.", "技能没有声明内置工具 {name}，因此其脚本不能调用它。").
		WithFix("A script has search, and the built-in tools that the skill lists.", "脚本只能使用 search 和技能列出的内置工具。")
)

// RunScript runs one that may call no tool.
func (h Host) RunScript(ctx context.Context, job script.Job) (script.Outcome, error) {
	if h.Scripts == nil {
		return script.Outcome{}, errNoScripts.New()
	}
	return h.Scripts.Run(ctx, job)
}

// bindScript asks the script for its description only when the skill gives no schema.
func (s *Set) bindScript(ctx context.Context, declared skill.Tool) *tool.Tool {
	schema := model.ToolSchema{Name: declared.Name, Description: declared.Description, Parameters: declared.Parameters}
	base := script.Job{File: declared.Script.File, Source: declared.Script.Source, Timeout: s.skill.ToolTimeout}
	var broken error
	switch {
	case s.host.Scripts == nil:
		broken = errNoScripts.New()
	case schema.Parameters == nil:
		broken = s.describe(ctx, base, &schema)
	}
	alone := slices.ContainsFunc(s.grantedBuiltins(), Builtin.mayAsk)
	return tool.Validated(schema, func(arguments json.RawMessage) (tool.Job, error) {
		call := base
		call.Params = arguments
		return tool.Job{Alone: alone, Run: func(ctx context.Context, trace *tool.Trace) (tool.Result, error) {
			return s.runScript(ctx, call, trace)
		}}, broken
	})
}

func (s *Set) describe(ctx context.Context, of script.Job, schema *model.ToolSchema) error {
	of.Describe = true
	outcome, err := s.host.Scripts.Run(ctx, of)
	schema.Description = cmp.Or(schema.Description, gjson.GetBytes(outcome.Data, "description").Str)
	switch parameters := gjson.GetBytes(outcome.Data, "parameters"); {
	case parameters.Get("type").Str == "object":
		schema.Parameters = json.RawMessage(parameters.Raw)
	case parameters.Exists():
		// A server refuses the whole request for such a schema, so it is not sent.
		return tool.BadSchema.New(schema.Name, diag.Words(`its type must be "object"`, `其 type 必须是 "object"`))
	}
	return err
}

// grantedBuiltins leaves out a name that is bound to a script: writing remove_doc.js grants nothing.
func (s *Set) grantedBuiltins() []Builtin {
	declared := slices.Concat(s.skill.Tools, s.skill.StepTools)
	return slices.DeleteFunc(builtins(), func(t Builtin) bool {
		return !slices.ContainsFunc(declared, func(d skill.Tool) bool { return d.Name == t.Name && d.Script == nil })
	})
}

func (s *Set) runScript(ctx context.Context, call script.Job, trace *tool.Trace) (tool.Result, error) {
	api := scriptAPI{Set: s, trace: trace}
	call.API = api.call
	call.Log = func(line string) { trace.Logs = append(trace.Logs, line) }
	outcome, err := s.host.Scripts.Run(ctx, call)
	if err == nil && !outcome.Success {
		trace.Quote(script.NoReason.New())
		err = errScriptFailed.New(trace.Name, outcome.Error)
	}
	return tool.Result{Text: gjson.ParseBytes(outcome.Data).Str, Data: outcome.Data}, err
}

// scriptAPI is window.siyuan.api for one call of a script.
type scriptAPI struct {
	*Set
	trace *tool.Trace
	// denial answers every later request, so that a loop cannot wear the user down.
	denial error
}

func (a *scriptAPI) call(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
	a.trace.Outside = true
	result, err := a.dispatch(ctx, name, arguments)
	if err != nil {
		return nil, errors.New(a.trace.Quote(err))
	}
	return json.RawMessage(textutil.JSON(result.Envelope(name))), nil
}

func (a *scriptAPI) dispatch(ctx context.Context, name string, arguments json.RawMessage) (tool.Result, error) {
	granted := append(a.grantedBuiltins(), scriptSearch())
	at := slices.IndexFunc(granted, func(t Builtin) bool { return t.Name == name })
	if at < 0 {
		return tool.Result{}, errNotGranted.New(name)
	}
	t := granted[at]
	args, err := t.Params.Parse(arguments)
	if err != nil {
		return tool.Result{}, err
	}
	if a.denial != nil && (t.asks || t.Writes(args)) {
		return tool.Result{}, a.denial
	}
	result, answered := a.intercept(Call{Name: name, Arguments: string(arguments), Builtin: true, ByScript: true})
	if !answered {
		result, err = a.use(ctx, t, args)
	}
	a.trace.Acted = a.trace.Acted || err == nil && t.acts(args)
	if tool.Denied.Matches(err) {
		// The script may swallow the error, and the model must not take the write for done.
		a.denial, a.trace.Diagnostics = err, append(a.trace.Diagnostics, new(*diag.From(err)[0]).WithSeverity(diag.Warning))
	}
	return result, err
}
