package api

import (
	"context"

	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/tools"
)

func vocabulary(context.Context, call, struct{}) (skill.Vocabulary, error) {
	return skill.Language(tools.Known()), nil
}
