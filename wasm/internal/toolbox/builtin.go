package toolbox

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/skill"
)

var (
	errNoKernel = diag.Define(diag.Error, "tools.no-siyuan",
		"This tool needs SiYuan, and the run is not connected to it.", "此工具需要思源，但本次运行没有连接思源。").
		WithFix("Run the skill in SiYuan, or set SIYUAN_BASE_URL for the command.", "请在思源中运行该技能；使用命令行时请设置 SIYUAN_BASE_URL。")
	errTimeout = diag.Define(diag.Error, "tools.timeout",
		"The tool did not answer within {seconds} s.", "工具在 {seconds} 秒内没有返回结果。").
		WithFix("The skill's tool_timeout sets this limit.", "可用技能的 tool_timeout 调整此时限。")
	warnOwnSchema = diag.Define(diag.Warning, "tools.schema-replaced",
		"The skill's schema for {tool} does not fit the built-in tool, so the built-in's own was used.",
		"技能为 {tool} 写的 schema 与内置工具不符，已改用内置工具自己的 schema。")
)

// builtin is one of SiYuan's actions or one of our own tools.
type builtin struct {
	siyuan.Action
	// use is nil for an action that needs nothing but the kernel.
	use func(*Box, context.Context, siyuan.Args) (siyuan.Result, error)
	// asks is true when use may turn to the user, whose time is not counted.
	asks bool
}

func (t builtin) mayAsk() bool { return t.asks || t.Plan != nil }

func builtins() []builtin {
	all := slices.Concat(noteTools(), []builtin{skillFileTool(), askUserTool(), httpTool()})
	for _, action := range siyuan.Actions() {
		tool := builtin{Action: action}
		if action.Name == "fulltext_search" {
			tool.use = (*Box).fulltextSearch
		}
		all = append(all, tool)
	}
	return all
}

func findBuiltin(name string) (builtin, bool) {
	all := builtins()
	if at := slices.IndexFunc(all, func(t builtin) bool { return t.Name == name }); at >= 0 {
		return all[at], true
	}
	return builtin{}, false
}

// Known lists the built-in tools. The run supplies getSkill and runSkill.
func Known() []string {
	var names []string
	for _, t := range builtins() {
		names = append(names, t.Name)
	}
	return append(names, "getSkill", "runSkill")
}

// bindBuiltin keeps an author's own schema, which may narrow the arguments, if the tool can work with it.
func (b *Box) bindBuiltin(declared skill.Tool, t builtin) *tool {
	schema := model.ToolSchema{Name: t.Name, Description: cmp.Or(declared.Description, t.Description), Parameters: t.Params.Schema()}
	var warnings diag.List
	prepare := func(arguments json.RawMessage) (job, error) {
		args, err := t.Params.Parse(arguments)
		return job{alone: t.asks || t.Writes(args), run: func(ctx context.Context, trace *Trace) (siyuan.Result, error) {
			trace.Diagnostics = slices.Clone(warnings)
			return b.use(ctx, t, args)
		}}, err
	}
	if declared.Parameters == nil {
		return &tool{schema, prepare}
	}
	var names []string
	for _, name := range gjson.GetBytes(declared.Parameters, "properties.@keys").Array() {
		names = append(names, name.Str)
	}
	if !t.Params.Fit(names) {
		warnings = diag.List{warnOwnSchema.New(t.Name)}
		return &tool{schema, prepare}
	}
	schema.Parameters = declared.Parameters
	return validated(schema, prepare)
}

func (b *Box) use(ctx context.Context, t builtin, args siyuan.Args) (siyuan.Result, error) {
	if data, given := b.host.Results[t.Name]; given {
		return siyuan.Result{Data: data}, nil
	}
	switch {
	case t.asks:
		return t.use(b, ctx, args)
	case t.use == nil && b.host.Kernel == nil:
		return siyuan.Result{}, errNoKernel.New()
	case t.Writes(args):
		return b.write(ctx, t.Name, t.Action, args)
	}
	ctx, cancel := b.timed(ctx)
	defer cancel()
	if t.use != nil {
		return t.use(b, ctx, args)
	}
	return t.Read(ctx, b.request(args))
}

func (b *Box) request(args siyuan.Args) *siyuan.Request {
	return &siyuan.Request{Client: b.host.Kernel, Args: args, Input: b.place.Input}
}

func (b *Box) timed(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := cmp.Or(b.skill.ToolTimeout, script.DefaultTimeout)
	return context.WithTimeoutCause(ctx, limit, errTimeout.New(limit.Seconds()))
}
