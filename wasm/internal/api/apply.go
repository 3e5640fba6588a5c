package api

import (
	"context"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

// writing makes a route that needs SiYuan's workspace.
func writing[Request, Reply any](serve func(context.Context, *workspace.Workspace, Request) (Reply, error)) endpoint {
	return replying(func(ctx context.Context, c call, request Request) (reply Reply, err error) {
		if c.KernelURL == "" {
			return reply, toolbox.NoKernel.New()
		}
		return serve(ctx, &workspace.Workspace{Client: c.kernel(), Lock: c.lock}, request)
	})
}

func prepare(ctx context.Context, w *workspace.Workspace, request PrepareRequest) (workspace.Prepared, error) {
	if err := markdown.CheckDrawings(request.Drawings); err != nil {
		return workspace.Prepared{}, err
	}
	return w.Prepare(ctx, request.Change, request.Now)
}

func apply(ctx context.Context, w *workspace.Workspace, change workspace.Change) (reply ApplyReply, err error) {
	reply.Entry, err = w.Apply(ctx, change)
	return reply, err
}

func undo(ctx context.Context, w *workspace.Workspace, request UndoRequest) (reply UndoReply, err error) {
	reply.Remaining, reply.Diagnostics = w.Undo(ctx, request.Journal)
	return reply, nil
}
