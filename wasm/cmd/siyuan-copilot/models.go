package main

import (
	"cmp"
	"maps"
	"os"

	"github.com/spf13/cobra"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
)

const endpointID = "command"

// endpointFlags names the one server that the command calls.
type endpointFlags struct {
	baseURL       string
	contextTokens int
	fields        fieldsFlag
}

// fieldsFlag gathers each --field, and refuses a bad one as the flags are read.
type fieldsFlag struct{ model.Fields }

func (f *fieldsFlag) Type() string   { return "name=value" }
func (f *fieldsFlag) String() string { return "" }

func (f *fieldsFlag) Set(typed string) error {
	fields, err := model.ReadFields(typed)
	if err != nil {
		return diag.From(err)
	}
	if f.Fields == nil {
		f.Fields = model.Fields{}
	}
	maps.Copy(f.Fields, fields)
	return nil
}

func (f *endpointFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.baseURL, "base-url", "", "address of an OpenAI-compatible server (default $OPENAI_BASE_URL)")
	command.Flags().IntVar(&f.contextTokens, "context", 0, "the model's context size in tokens, for a server that does not tell")
	command.Flags().Var(&f.fields, "field", "a request field that wins over the skill's, as in temperature=0.6 or reasoning_effort=low; repeat it for more")
}

// settings makes the model the default. With none named, a skill gets its preference, or else the server's first.
func (f *endpointFlags) settings(name string) (settings model.Settings) {
	usual := os.Getenv("OPENAI_BASE_URL")
	address := cmp.Or(f.baseURL, usual)
	if address == "" {
		return settings
	}
	endpoint := model.Endpoint{ID: endpointID, BaseURL: address, APIKey: os.Getenv("OPENAI_API_KEY")}
	if usual != "" && endpoint.APIKey != "" && !model.SameHost(endpoint, model.Endpoint{BaseURL: usual}) {
		say("OPENAI_API_KEY is not sent: it belongs to OPENAI_BASE_URL, and --base-url names another host.\n")
		endpoint.APIKey = ""
	}
	settings.Endpoints = []model.Endpoint{endpoint}
	settings.Fields = map[string]map[string]model.Fields{endpointID: {model.AnyModel: f.fields.Fields}}
	if name != "" {
		settings.Default = &model.Ref{Endpoint: endpointID, Model: name}
		settings.ContextTokens = map[string]map[string]int{endpointID: {name: f.contextTokens}}
	}
	return settings
}
