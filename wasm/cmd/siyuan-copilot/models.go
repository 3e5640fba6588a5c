package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"siyuan-copilot/wasm/internal/chat"
)

const endpointID = "command"

// endpointFlags names the one server that the command calls.
type endpointFlags struct {
	baseURL       string
	contextTokens int
}

func (f *endpointFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.baseURL, "base-url", "", "address of an OpenAI-compatible server (default $OPENAI_BASE_URL)")
	command.Flags().IntVar(&f.contextTokens, "context", 0, "the model's context size in tokens, for a server that does not tell")
}

// settings makes the model the default. With none named, a skill gets its preference, or else the server's first.
func (f *endpointFlags) settings(model string) (settings chat.Settings) {
	address := cmp.Or(f.baseURL, os.Getenv("OPENAI_BASE_URL"))
	if address == "" {
		return settings
	}
	settings.Endpoints = []chat.Endpoint{{ID: endpointID, BaseURL: address, APIKey: os.Getenv("OPENAI_API_KEY")}}
	if model != "" {
		settings.Default = &chat.ModelRef{Endpoint: endpointID, Model: model}
		settings.ContextTokens = map[string]map[string]int{endpointID: {model: f.contextTokens}}
	}
	return settings
}
