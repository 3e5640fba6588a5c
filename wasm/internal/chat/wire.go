package chat

import "encoding/json"

// Settings is all that the engine knows about the user's models.
type Settings struct {
	// SiYuanAI is window.siyuan.config.ai, in either of its shapes.
	SiYuanAI  json.RawMessage `json:"siyuanAI,omitempty"`
	Endpoints []Endpoint      `json:"endpoints,omitempty"`
	Default   *ModelRef       `json:"default,omitempty"`
	// Aliases maps the name that a skill asks for to this user's model.
	Aliases   map[string]ModelRef `json:"aliases,omitempty"`
	LocalOnly bool                `json:"localOnly,omitempty"`
	// Approved holds the keys of the questions that the user has agreed to.
	Approved []string `json:"approved,omitempty"`
	// Quirks is what servers were seen to refuse, by Target.Key.
	Quirks map[string]Quirks `json:"quirks,omitempty"`
}

// Endpoint is one OpenAI-compatible server.
type Endpoint struct {
	ID      string   `json:"id"`
	Name    string   `json:"name,omitempty"`
	BaseURL string   `json:"baseURL"`
	APIKey  string   `json:"apiKey,omitempty"`
	Models  []string `json:"models,omitempty"`
}

// ModelRef names a model on an endpoint.
type ModelRef struct {
	Endpoint string `json:"endpoint"`
	Model    string `json:"model"`
}

// Quirks is how requests to one model must differ from the usual.
type Quirks struct {
	UseMaxCompletionTokens bool     `json:"useMaxCompletionTokens,omitempty"`
	Dropped                []string `json:"dropped,omitempty"`
}

// Usage counts tokens.
type Usage struct {
	PromptTokens     int `json:"promptTokens"`
	CompletionTokens int `json:"completionTokens"`
}

// Message is one turn of a conversation.
type Message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []ToolCall `json:"toolCalls,omitempty"`
	ToolCallID string     `json:"toolCallId,omitempty"`
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}
