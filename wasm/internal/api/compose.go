package api

import (
	"context"

	"siyuan-copilot/wasm/internal/ask"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/run"
)

func chooseSkill(ctx context.Context, c call, request ask.Request, send func(RouteEvent)) error {
	runner, err := c.runner(ctx)
	if err != nil {
		return err
	}
	choice, err := ask.Choose(ctx, *runner, request, func(learned run.Learned) { send(RouteEvent{Learned: &learned}) })
	if err == nil {
		send(RouteEvent{Choice: &choice})
	}
	return err
}

func keepInstruction(ctx context.Context, c call, request ask.KeepRequest) (ask.Kept, error) {
	return ask.Keep(ctx, c.places(ctx), request)
}

func planBatch(ctx context.Context, c call, order jobs.Order) (jobs.Batch, error) {
	runner, err := c.runner(ctx)
	if err != nil {
		return jobs.Batch{}, err
	}
	return jobs.Plan(ctx, runner, order)
}

func runBatch(ctx context.Context, c call, request BatchRequest, send func(jobs.Event)) error {
	runner, err := c.runner(ctx)
	if err != nil {
		return err
	}
	return jobs.Run(ctx, *runner, request.Batch, jobs.Host{
		Concurrency: jobs.DefaultConcurrency, Chinese: request.Chinese, Emit: send,
		Save: func(ctx context.Context, progress jobs.Batch) error {
			return c.Ask(ctx, "saveBatch", progress, new(any))
		},
		Journal: func(ctx context.Context, write jobs.Write) {
			_ = c.Ask(context.WithoutCancel(ctx), "journal", write, new(any)) // The page tells the user when it cannot store one.
		},
	})
}
