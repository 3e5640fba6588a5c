package agent

import "siyuan-copilot/wasm/internal/model"

// Transcript is all that was said in a conversation.
type Transcript []model.Message

// Example is an earlier turn that shows the model what is wanted.
type Example struct {
	Input  string `json:"input"`
	Answer string `json:"answer"`
}
