package api

import (
	"cmp"
	"context"

	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skilltest"
)

func runCases(ctx context.Context, c call, request skilltest.Request, send func(skilltest.Event)) error {
	suite, err := skilltest.Open(ctx, c.places(ctx), request.Subject)
	if err != nil {
		return err
	}
	runner, err := c.runner(ctx)
	if err != nil {
		return err
	}
	return suite.Run(ctx, *runner, request.Plan, send)
}

func replay(ctx context.Context, c call, request ReplayRequest, send func(run.Event)) error {
	runner, err := c.runner(ctx)
	if err == nil {
		runner.Chat, runner.Now, err = skilltest.Samples([]byte(request.Recording))
	}
	if err == nil {
		runner.Run(ctx, request.Request, send)
	}
	return err
}

func addCase(ctx context.Context, c call, draft skilltest.Draft) (skilltest.Save, error) {
	suite, err := skilltest.Open(ctx, c.places(ctx), skilltest.Subject{Skill: draft.Request.Skill, Location: draft.Request.Location})
	if err != nil {
		return skilltest.Save{}, err
	}
	runner, err := c.runner(ctx)
	if err != nil {
		return skilltest.Save{}, err
	}
	draft.Now = cmp.Or(draft.Now, c.Now)
	return suite.Add(ctx, runner, draft)
}
