package api

import (
	"context"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
)

// checkValues reads only the skill and the values of the request.
func checkValues(ctx context.Context, c call, request run.Request) (map[string]diag.List, error) {
	now, err := run.Clock(c.Now)
	if err != nil {
		return nil, err
	}
	found, err := c.places(ctx).Find(ctx, request.Skill, request.Location)
	if err != nil {
		return nil, err
	}
	return found.CheckValues(request.Values, now), nil
}
