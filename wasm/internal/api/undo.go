package api

import (
	"context"

	"siyuan-copilot/wasm/internal/toolbox"
)

func undo(ctx context.Context, c call, request UndoRequest) (UndoReply, error) {
	remaining, problems := toolbox.Undo(ctx, c.kernel(), request.Journal)
	return UndoReply{Remaining: remaining, Diagnostics: problems}, nil
}
