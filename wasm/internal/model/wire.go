package model

import (
	"encoding/json"

	"siyuan-copilot/wasm/internal/diag"
)

// Settings is all that the engine knows about the user's models.
type Settings struct {
	// These three are ai, secrets and variables of window.siyuan.config.
	SiYuanAI        json.RawMessage `json:"siyuanAI,omitempty"`
	SiYuanSecrets   json.RawMessage `json:"siyuanSecrets,omitempty"`
	SiYuanVariables json.RawMessage `json:"siyuanVariables,omitempty"`

	Endpoints []Endpoint `json:"endpoints,omitempty"`
	Default   *Ref       `json:"default,omitempty"`
	// Aliases maps the name that a skill asks for to this user's model.
	Aliases   map[string]Ref `json:"aliases,omitempty"`
	LocalOnly bool           `json:"localOnly,omitempty"`
	// NoSendingAhead keeps the start of a skill's request from a local server until the skill is run.
	NoSendingAhead bool `json:"noSendingAhead,omitempty"`
	// Approved holds the keys of the questions that the user has agreed to.
	Approved []string `json:"approved,omitempty"`
	// Proxied holds the origins of the servers that are called through SiYuan's kernel.
	Proxied []string `json:"proxied,omitempty"`
	// Listed is what each endpoint, by id, last said that it has.
	Listed map[string][]Model `json:"listed,omitempty"`
	// ContextTokens holds the sizes that the user set, by endpoint id and model. They win over Listed.
	ContextTokens map[string]map[string]int `json:"contextTokens,omitempty"`
	// Fields holds the request fields that the user set, by endpoint id and model.
	Fields map[string]map[string]Fields `json:"fields,omitempty"`
	// Quirks is what servers were seen to refuse, by Target.Key.
	Quirks map[string]Quirks `json:"quirks,omitempty"`
}

// Fields are members of a request's body. The user's win over a skill's, and null leaves one out.
type Fields map[string]json.RawMessage

// Endpoint is one OpenAI-compatible server.
type Endpoint struct {
	ID      string   `json:"id"`
	Name    string   `json:"name,omitempty"`
	BaseURL string   `json:"baseURL"`
	APIKey  string   `json:"apiKey,omitempty"`
	Models  []string `json:"models,omitempty"`
	// Headers go with each request, and are kept as secret as the key.
	Headers map[string]string `json:"headers,omitempty"`

	// label is set where another endpoint would be called the same.
	label                 string
	fromSiYuan, viaKernel bool
	// The rest is only for SiYuan's providers. needsKernel is true of headers that a page cannot send.
	needsKernel bool
	// filledIn holds the secrets and variables that are part of Headers.
	filledIn      []string
	contextTokens map[string]int
	skipped       *diag.Diagnostic
}

// Model is one model of a server.
type Model struct {
	Name string `json:"name"`
	// ContextTokens is 0 when the server does not tell.
	ContextTokens int `json:"contextTokens,omitempty"`
	// Relayed is true for a model that a local server runs on another machine.
	Relayed bool `json:"relayed,omitempty"`
}

// Overview is the settings as a form shows them. It holds no key.
type Overview struct {
	Endpoints []EndpointView `json:"endpoints"`
	// Default is what a skill with no preference gets.
	Default *Ref `json:"default,omitempty"`
	// CanProxy is true where there is a kernel to call through.
	CanProxy bool `json:"canProxy,omitempty"`
}

// EndpointView describes one endpoint, ours or SiYuan's.
type EndpointView struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Address string `json:"address"`
	// Origin is the endpoint's name in Settings.Proxied.
	Origin     string  `json:"origin"`
	FromSiYuan bool    `json:"fromSiYuan,omitempty"`
	Local      bool    `json:"local,omitempty"`
	Models     []Model `json:"models,omitempty"`
	// Skipped says why a provider of SiYuan's cannot be used.
	Skipped *diag.Diagnostic `json:"skipped,omitempty"`
}

// Ref names a model on an endpoint.
type Ref struct {
	Endpoint string `json:"endpoint"`
	Model    string `json:"model"`
}

// Quirks is how requests to one model must differ from the usual.
type Quirks struct {
	UseMaxCompletionTokens bool     `json:"useMaxCompletionTokens,omitempty"`
	StrictSchema           bool     `json:"strictSchema,omitempty"`
	Dropped                []string `json:"dropped,omitempty"`
	// Images is empty while it is not known.
	Images ImageSupport `json:"images,omitempty"`
}

// ImageSupport is what a model was found to do with pictures.
type ImageSupport string

// The findings. ImagesRefused is also that of a server which leaves pictures out.
const (
	ImagesRead    ImageSupport = "read"
	ImagesRefused ImageSupport = "refused"
)

// Usage counts tokens.
type Usage struct {
	PromptTokens     int `json:"promptTokens"`
	CompletionTokens int `json:"completionTokens"`
}

// Message is one turn of a conversation.
type Message struct {
	Role  string `json:"role"`
	Parts []Part `json:"parts"`
}

// Part is one piece of a message. One field is set.
type Part struct {
	Text   string      `json:"text,omitempty"`
	Image  *Image      `json:"image,omitempty"`
	Call   *ToolCall   `json:"call,omitempty"`
	Result *ToolResult `json:"result,omitempty"`
	State  *State      `json:"state,omitempty"`
}

// Image is a picture in a user's message.
type Image struct {
	// Name is what people are shown in its place, such as its link's address. It is not sent.
	Name string `json:"name,omitempty"`
	// Original is the SHA-256 of the file before it was scaled, which is the same whatever scaled it.
	Original string `json:"original,omitempty"`
	// MediaType is such as image/png.
	MediaType string `json:"mediaType"`
	Width     int    `json:"width,omitempty"`
	Height    int    `json:"height,omitempty"`
	Data      []byte `json:"data"`
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// ToolResult is what a model is told of its call. It is the only part of its message.
type ToolResult struct {
	CallID string `json:"callId"`
	Text   string `json:"text"`
}

// State is what a server sent beside a reply and wants back unchanged, such as reasoning and its signatures.
type State struct {
	// Model is the Target.Key of the sender.
	Model string `json:"model"`
	// Fields are members of the message.
	Fields Fields `json:"fields,omitempty"`
	// Calls holds the extra_content of tool calls, by their ids.
	Calls Fields `json:"calls,omitempty"`
}

// FlatMessage is a message in events, traces and recordings. It holds no provider state and no image.
type FlatMessage struct {
	Role       string      `json:"role"`
	Content    string      `json:"content"`
	ToolCalls  []ToolCall  `json:"toolCalls,omitempty"`
	ToolCallID string      `json:"toolCallId,omitempty"`
	Images     []FlatImage `json:"images,omitempty"`
}

// FlatImage stands for a picture.
type FlatImage struct {
	Name string `json:"name,omitempty"`
	// SHA256 is that of the file before it was scaled, so that a recording does not depend on what scaled it.
	SHA256 string `json:"sha256"`
}
