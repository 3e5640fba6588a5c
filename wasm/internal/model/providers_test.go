package model_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

// The providers here have the shapes of SiYuan 3.8, written from its source.

func provider(id, baseURL, more string) string {
	return fmt.Sprintf(`{"id":%[1]q,"enabled":true,"baseURL":%[2]q,%[3]s"models":[{"id":%[1]q,"name":"%[1]s-model","enabled":true,"contextLength":9000}]}`, id, baseURL, more)
}

func preferring(id string, providers ...string) model.Settings {
	return model.Settings{SiYuanAI: json.RawMessage(fmt.Sprintf(`{"editing":{"modelId":%q},"providers":[%s]}`, id, strings.Join(providers, ",")))}
}

func TestProvidersOfAnotherProtocol(t *testing.T) {
	const anthropic = `"protocol":"anthropic-messages","apiKey":"skipped-key",`
	far, near := provider("far", "https://far.test/anthropic", anthropic), provider("near", "http://localhost:9000", anthropic)
	cloud, local := provider("cloud", "https://cloud.test/v1", `"protocol":"openai",`), provider("local", "http://localhost:8080", "")
	account := provider("account", "https://api.openai.com/v1", `"protocol":"openai-responses","authType":"chatgpt",`)
	chosen, aliased := preferring("cloud", account, cloud), preferring("cloud", near, cloud)
	chosen.Default = &model.Ref{Endpoint: "siyuan:account", Model: "account-model"}
	aliased.Aliases = map[string]model.Ref{"cloud-model": {Endpoint: "siyuan:near", Model: "near-model"}}
	for name, c := range map[string]struct {
		settings         model.Settings
		preference, want string
	}{
		"another stands in":           {preferring("far", far, cloud), "", "cloud-model chat.provider-passed-over"},
		"for a sign-in too":           {preferring("account", account, cloud), "", "cloud-model chat.provider-passed-over"},
		"and an unknown protocol":     {preferring("x", provider("x", "https://x.test", `"protocol":"new",`), cloud), "", "cloud-model chat.provider-passed-over"},
		"and an unknown sign-in":      {preferring("x", provider("x", "https://x.test", `"authType":"new",`), cloud), "", "cloud-model chat.provider-passed-over"},
		"local for local":             {preferring("near", near, cloud, local), "", "local-model chat.provider-passed-over"},
		"never remote for local":      {preferring("near", near, cloud), "", "chat.provider-protocol"},
		"nor for the first, if local": {preferring("", near, cloud), "", "chat.provider-protocol"},
		"nothing else":                {preferring("far", far), "", "chat.no-model chat.provider-protocol"},
		"the stored default":          {chosen, "", "chat.provider-sign-in"},
		"an alias":                    {aliased, "cloud-model", "chat.provider-protocol"},
		"its address gets no key":     {preferring("local", far, local), "https://far.test/anthropic#m", "m chat.ask-endpoint"},
		"Responses at OpenAI":         {preferring("x", provider("x", "https://api.openai.com/v1", `"protocol":"openai-responses",`)), "", "x-model"},
		"Responses at a look-alike":   {preferring("x", provider("x", "https://api.openai.com.test/v1", `"protocol":"openai-responses",`)), "", "chat.no-model chat.provider-protocol"},
	} {
		equal(t, name, resolve(t, c.settings, c.preference, true), c.want)
	}

	overview := newWire().Overview(preferring("near", near, cloud))
	skipped := overview.Endpoints[0]
	equal(t, "the settings", []any{overview.Default == nil, skipped.Skipped.Code, len(skipped.Models), overview.Endpoints[1].Models},
		[]any{true, "chat.provider-protocol", 0, []model.Model{{Name: "cloud-model", ContextTokens: 9000}}})
}

func TestAProvidersHeaders(t *testing.T) {
	s := preferring("p", provider("p", "https://cloud.test:8443/v1", `"apiKey":"the-key","headers":{"Authorization":"Token {{secrets.mine}}",
		"X-Bare":"$mine ${team} $100 $unknown","X-Team":"{{vars.team}}","X-Other":"{{secrets.other}} $other {{secrets.nowhere}}"},`))
	s.SiYuanSecrets = json.RawMessage(`{"items":[{"name":"mine","value":"my-secret-0123","allowedHosts":[" Cloud.test"]},
		{"name":"other","value":"not-yours","allowedHosts":["test","a.cloud.test"]},{"name":"nowhere","value":"nobody's"}]}`)
	s.SiYuanVariables = json.RawMessage(`{"items":[{"name":"team","value":"blue"},{"name":"mine","value":"loses"}]}`)
	w := newWire(modeltest.Error(http.StatusUnauthorized, "my-secret-0123 has expired"))
	choice, _ := w.Resolve(t.Context(), s, "", "", nil)
	_, err := w.Stream(t.Context(), choice.Target, asking("hi"), func(model.Delta) {})
	for name, want := range map[string]string{
		"Authorization": "Token my-secret-0123", "X-Bare": "my-secret-0123 blue $100 $unknown", "X-Team": "blue",
		"X-Other": "{{secrets.other}} $other {{secrets.nowhere}}",
	} {
		equal(t, name, w.requests[0].Header.Get(name), want)
	}
	contains(t, err.Error(), "[key] has expired")

	choice, _ = w.Resolve(t.Context(), preferring("p", provider("p", "https://cloud.test", `"headers":{"User-Agent":"x"},`)), "", "", nil)
	for kernel, want := range map[string]bool{"http://127.0.0.1:6806": true, "https://notes.test": false, "": false} {
		equal(t, "through the kernel at "+kernel, (&model.Client{KernelURL: kernel}).Proxies(choice.Endpoint), want)
	}
}
