package api

import (
	"context"

	"siyuan-copilot/wasm/internal/assist"
	"siyuan-copilot/wasm/internal/run"
)

func propose(ctx context.Context, c call, request assist.Request, send func(AssistEvent)) error {
	runner, err := c.runner(ctx)
	if err != nil {
		return err
	}
	proposal, err := assist.Propose(ctx, *runner, request, func(learned run.Learned) { send(AssistEvent{Learned: &learned}) })
	if err == nil {
		send(AssistEvent{Proposal: &proposal})
	}
	return err
}
