package api

import (
	"context"

	"siyuan-copilot/wasm/internal/tools"
)

func undo(ctx context.Context, c call, request UndoRequest) (UndoReply, error) {
	remaining, problems := tools.Undo(ctx, c.kernel(), request.Journal)
	return UndoReply{Remaining: remaining, Diagnostics: problems}, nil
}
