package toolbox

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

var (
	// NoKernel is the error of what needs SiYuan where there is none.
	NoKernel = diag.Define(diag.Error, "tools.no-siyuan",
		"This tool needs SiYuan, and the run is not connected to it.", "此工具需要思源，但本次运行没有连接思源。").
		WithFix("Run the skill in SiYuan.", "请在思源中运行该技能。").
		WithCommandFix("Run the skill in SiYuan, or set SIYUAN_BASE_URL for the command.")
	errTimeout = diag.Define(diag.Error, "tools.timeout",
		"The tool did not answer within {seconds} s.", "工具在 {seconds} 秒内没有返回结果。").
		WithFix("The skill's tool_timeout sets this limit.", "可用技能的 tool_timeout 调整此时限。")
	warnOwnSchema = diag.Define(diag.Warning, "tools.schema-replaced",
		"The skill's schema for {tool} does not fit the built-in tool, so the built-in's own was used.",
		"技能为 {tool} 写的 schema 与内置工具不符，已改用内置工具自己的 schema。")
)

// Builtin is one of SiYuan's actions or one of our own tools. It has use, or plan, or both with readsWhen.
type Builtin struct {
	Name, Description string
	Params            tool.Params
	use               func(*Set, context.Context, tool.Args) (tool.Result, error)
	// plan checks a write and describes it, changing nothing.
	plan      func(*Set, context.Context, request) (*workspace.Write, error)
	readsWhen func(tool.Args) bool
	// asks is true when use may turn to the user, whose time is not counted.
	asks bool
	// timesItself is true of a read that may stop for a question of the run's.
	timesItself bool
	needs       need
	// repeat says what a retry does with a write that an earlier attempt made.
	repeat repeat
}

// need is what a built-in cannot work without.
type need int

const (
	needsKernel need = iota
	needsNotes
	needsNothing
)

// MayWrite is false for a built-in that only reads.
func (t Builtin) MayWrite() bool { return t.plan != nil }

func (t Builtin) mayAsk() bool { return t.asks || t.timesItself || t.MayWrite() }

// Writes reports whether these arguments call for a write.
func (t Builtin) Writes(args tool.Args) bool {
	return t.MayWrite() && (t.readsWhen == nil || !t.readsWhen(args))
}

// acts is true of a write, and of a web request that does more than read.
func (t Builtin) acts(args tool.Args) bool {
	return t.Writes(args) || t.Name == "httpRequest" && cmp.Or(args.Text("method"), "GET") != "GET"
}

// Actions lists the built-ins that are named after SiYuan's API.
func Actions() []Builtin {
	return slices.Concat(notebookActions(), noteActions(), blockActions(), databaseActions(), queryActions())
}

func builtins() []Builtin {
	return slices.Concat(noteTools(), []Builtin{skillFileTool(), askUserTool(), httpTool()}, Actions())
}

func findBuiltin(name string) (Builtin, bool) {
	all := builtins()
	if at := slices.IndexFunc(all, func(t Builtin) bool { return t.Name == name }); at >= 0 {
		return all[at], true
	}
	return Builtin{}, false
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
func (s *Set) bindBuiltin(declared skill.Tool, t Builtin) *tool.Tool {
	schema := model.ToolSchema{Name: t.Name, Description: cmp.Or(declared.Description, t.Description), Parameters: t.Params.Schema()}
	var warnings diag.List
	prepare := func(arguments json.RawMessage) (tool.Job, error) {
		args, err := t.Params.Parse(arguments)
		return tool.Job{Alone: t.asks || t.Writes(args), Acts: t.acts(args), Run: func(ctx context.Context, trace *tool.Trace) (tool.Result, error) {
			trace.Diagnostics = slices.Clone(warnings)
			return s.use(ctx, t, args)
		}}, err
	}
	if declared.Parameters == nil {
		return &tool.Tool{ToolSchema: schema, Prepare: prepare}
	}
	var names []string
	for _, name := range gjson.GetBytes(declared.Parameters, "properties.@keys").Array() {
		names = append(names, name.Str)
	}
	if !t.Params.Fit(names) {
		warnings = diag.List{warnOwnSchema.New(t.Name)}
		return &tool.Tool{ToolSchema: schema, Prepare: prepare}
	}
	schema.Parameters = declared.Parameters
	return tool.Validated(schema, prepare)
}

func (s *Set) use(ctx context.Context, t Builtin, args tool.Args) (tool.Result, error) {
	switch {
	case t.needs == needsKernel && s.workspace == nil, t.needs == needsNotes && s.notes == nil:
		return tool.Result{}, NoKernel.New()
	case t.Writes(args):
		return s.write(ctx, t, args)
	case t.asks, t.timesItself:
		return t.use(s, ctx, args)
	}
	ctx, cancel := s.timed(ctx)
	defer cancel()
	return t.use(s, ctx, args)
}

// Invocation is one action for a caller outside any skill, who has the user's consent.
type Invocation struct {
	Action Builtin
	Args   tool.Args
	// DefaultLimit and MaxLimit bound a search, when they are not zero.
	DefaultLimit, MaxLimit int
}

// Invoke does the action within the time that ctx allows.
func Invoke(ctx context.Context, host Host, i Invocation) (tool.Result, error) {
	host.Consent = func(context.Context, tool.ConsentRequest) (tool.Decision, error) { return tool.AllowOnce, nil }
	set := &Set{Session: NewSession(host), skill: &skill.Skill{ToolTimeout: math.MaxInt64}, defaultLimit: i.DefaultLimit, maxLimit: i.MaxLimit}
	result, err := set.use(ctx, i.Action, i.Args)
	// The caller's next request may be a search, through another client.
	if err == nil && host.Kernel != nil {
		for _, problem := range diag.From(host.Kernel.CatchUp(ctx)) {
			result.Warnings = append(result.Warnings, problem.WithSeverity(diag.Warning))
		}
	}
	return result, err
}

func (s *Set) timed(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := cmp.Or(s.skill.ToolTimeout, script.DefaultTimeout)
	return context.WithTimeoutCause(ctx, limit, errTimeout.New(limit.Seconds()))
}
