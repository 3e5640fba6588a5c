package api

import (
	"context"
	"runtime"
	"time"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/run"
)

func listSkills(ctx context.Context, c call, request LibraryRequest) (reply LibraryReply, err error) {
	now := time.Now()
	if kernel := c.kernel(); kernel != nil {
		if now, err = kernel.Now(ctx); err != nil {
			return reply, err
		}
	}
	reply.Skills, reply.Diagnostics = c.places(ctx).Scan(ctx, request.Known, now)
	return reply, ctx.Err()
}

func runSkill(ctx context.Context, c call, request run.Request, send func(run.Event)) error {
	runner, err := c.runner(ctx)
	if err == nil {
		runner.Run(ctx, request, send)
	}
	return err
}

func workAhead(ctx context.Context, c call, request run.AheadRequest) (run.AheadReply, error) {
	runner, err := c.runner(ctx)
	if err != nil {
		return run.AheadReply{}, err
	}
	reply := runner.Ahead(ctx, c.chat(), request)
	// A collection stops the one thread, so it had better not fall in the run. After a stop, a run may be waiting already.
	if ctx.Err() == nil {
		runtime.GC()
	}
	return reply, nil
}

func renderSkill(ctx context.Context, c call, request run.Request) (run.ModelRequest, error) {
	runner, err := c.runner(ctx)
	if err != nil {
		return run.ModelRequest{}, err
	}
	return runner.Render(ctx, request, func(run.Event) {})
}

func cleanMarkdown(_ context.Context, _ call, request MarkdownRequest) (reply MarkdownReply, err error) {
	reply.Markdown, reply.Diagnostics = markdown.Clean(request.Markdown, request.Input)
	return reply, nil
}
