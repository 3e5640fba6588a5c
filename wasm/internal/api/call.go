package api

import (
	"context"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
)

const (
	pluginFolder = "/data/plugins/copilot"
	siyuanSkills = "/data/storage/ai/agent/skills"
)

// call is one request's surroundings.
type call struct {
	Handler
	Environment
}

// kernel is nil on the standalone page.
func (c call) kernel() *siyuan.Client {
	if c.KernelURL == "" {
		return nil
	}
	return &siyuan.Client{BaseURL: c.KernelURL, Transport: c.Transport}
}

// WorkspacePlaces is the library of the workspace behind a kernel. With no kernel it holds only the bundled skills.
func WorkspacePlaces(ctx context.Context, kernel *siyuan.Client) library.Places {
	places := library.Places{Bundled: skills.Bundled, KnownTools: toolbox.Known()}
	if kernel != nil {
		places.SiYuan, places.Parent = kernel.FS(ctx, siyuanSkills), kernel.FS(ctx, pluginFolder)
		places.User, places.Tools = kernel.FS(ctx, pluginFolder+"/agents"), kernel.FS(ctx, pluginFolder+"/tools")
	}
	return places
}

func (c call) places(ctx context.Context) library.Places {
	places := WorkspacePlaces(ctx, c.kernel())
	places.User, places.Tools = overlay(c.Binaries, "agents", overlay(c.Files, "agents", places.User)), overlay(c.Files, "tools", places.Tools)
	return places
}

func (c call) runner(ctx context.Context) (*run.Runner, error) {
	now, err := run.Clock(c.Now)
	places := c.places(ctx)
	places.Last = c.LastSkill
	return &run.Runner{
		Places:  places,
		Chat:    c.chat(),
		Models:  c.Models,
		Now:     now,
		Confirm: asking[run.Confirmation, bool](c, "confirm"),
		Tools: toolbox.Host{
			Kernel: c.kernel(), Lock: c.lock, Transport: c.Transport, Scripts: c.Scripts, Grants: c.Grants,
			Consent: asking[tool.ConsentRequest, tool.Decision](c, "consent"),
			AskUser: asking[tool.Question, string](c, "askUser"),
		},
	}, err
}

// lock takes one of the page's locks. The page frees what is still held when the request ends.
func (c call) lock(ctx context.Context, name string) (func(), error) {
	err := c.Ask(ctx, "lock", name, new(any))
	return func() { _ = c.Ask(context.WithoutCancel(ctx), "unlock", name, new(any)) }, err
}

func asking[Question, Answer any](c call, method string) func(context.Context, Question) (Answer, error) {
	return func(ctx context.Context, question Question) (answer Answer, err error) {
		err = c.Ask(ctx, method, question, &answer)
		return answer, err
	}
}
