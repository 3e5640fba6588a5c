package api

import (
	"context"

	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/toolbox"
)

func vocabulary(context.Context, call, struct{}) (skill.Vocabulary, error) {
	return skill.Language(toolbox.Known()), nil
}
