package agent

import "siyuan-copilot/wasm/internal/model"

// Transcript is all that was said in a conversation.
type Transcript []model.Message
