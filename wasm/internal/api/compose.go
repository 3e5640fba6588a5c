package api

import (
	"context"

	"siyuan-copilot/wasm/internal/batch"
	"siyuan-copilot/wasm/internal/route"
	"siyuan-copilot/wasm/internal/run"
)

func chooseSkill(ctx context.Context, c call, request route.Request, send func(RouteEvent)) error {
	runner, err := c.runner(ctx)
	if err != nil {
		return err
	}
	choice, err := route.Choose(ctx, *runner, request, func(event run.Event) {
		if event.Learned != nil {
			send(RouteEvent{Learned: event.Learned})
		}
	})
	if err == nil {
		send(RouteEvent{Choice: &choice})
	}
	return err
}

func planBatch(ctx context.Context, c call, order batch.Order) (batch.Batch, error) {
	runner, err := c.runner(ctx)
	if err != nil {
		return batch.Batch{}, err
	}
	return batch.Plan(ctx, runner, order)
}

func runBatch(ctx context.Context, c call, request BatchRequest, send func(batch.Event)) error {
	runner, err := c.runner(ctx)
	if err != nil {
		return err
	}
	return batch.Run(ctx, *runner, request.Batch, batch.Options{Concurrency: batch.DefaultConcurrency, Chinese: request.Chinese}, send)
}
