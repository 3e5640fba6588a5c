package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

const siyuanPrefix = "siyuan:"

var (
	otherProtocol = diag.Define(diag.Error, "chat.provider-protocol",
		"SiYuan's provider {name} is skipped: it uses the protocol {protocol}, and Copilot speaks only OpenAI's Chat Completions.",
		"已跳过思源的提供商 {name}：它使用 {protocol} 协议，而 Copilot 只支持 OpenAI Chat Completions。").
		WithFix("In Copilot's model settings, add the service's OpenAI-compatible address as an endpoint, or choose another model.",
			"请在 Copilot 的模型设置中添加该服务的 OpenAI 兼容地址，或另选一个模型。")
	otherSignIn = diag.Define(diag.Error, "chat.provider-sign-in",
		"SiYuan's provider {name} is skipped: it signs in with an account ({kind}), which only SiYuan itself can use.",
		"已跳过思源的提供商 {name}：它通过账号（{kind}）登录，只有思源自己能使用。").
		WithFix("In Copilot's model settings, add an endpoint with an API key, or choose another model.",
			"请在 Copilot 的模型设置中添加使用 API 密钥的服务，或另选一个模型。")
	passedOver = diag.Define(diag.Info, "chat.provider-passed-over", "{reason} {model} is used instead.", "{reason}已改用 {model}。")
)

// alsoChat matches the addresses that serve Chat Completions with the same key, whichever protocol SiYuan uses there.
var alsoChat = textutil.Pattern(`^(https://(api\.(openai\.com|anthropic\.com|deepseek\.com|moonshot\.cn|minimax\.(io|cn)|groq\.com/openai)/v1` +
	`|openrouter\.ai/api/v1|dashscope(-intl)?\.aliyuncs\.com/compatible-mode/v1|ark\.cn-beijing\.volces\.com/api/v3)` +
	`|http://(localhost|127\.0\.0\.1):(11434|1234)/v1)$`)

// providers reads SiYuan's AI settings, skipped providers too, and the models of its editor and its agent.
func (s Settings) providers() (endpoints []Endpoint, preferred []Ref) {
	ai, byID := gjson.ParseBytes(s.SiYuanAI), map[string]Ref{}
	for _, provider := range ai.Get("providers.#(enabled==true)#").Array() {
		e := Endpoint{
			ID: siyuanPrefix + provider.Get("id").Str, Name: provider.Get("displayName").Str, fromSiYuan: true,
			BaseURL: provider.Get("baseURL").Str, APIKey: provider.Get("apiKey").Str, contextTokens: map[string]int{},
		}
		s.addHeaders(&e, provider.Get("headers"))
		e.skipped = whySkipped(e, provider.Get("protocol").Str, provider.Get("authType").Str)
		for _, model := range provider.Get(`models.#(enabled==true)#|#(name!="")#`).Array() {
			name := model.Get("name").Str
			e.Models, e.contextTokens[name] = append(e.Models, name), int(model.Get("contextLength").Int())
			byID[model.Get("id").Str] = Ref{Endpoint: e.ID, Model: name}
		}
		endpoints = append(endpoints, e)
	}
	delete(byID, "")
	for _, use := range []string{"editing", "agent"} {
		if ref, ok := byID[ai.Get(use+".modelId").Str]; ok {
			preferred = append(preferred, ref)
		}
	}
	return endpoints, preferred
}

func whySkipped(e Endpoint, protocol, authType string) *diag.Diagnostic {
	switch {
	case authType != "" && !strings.EqualFold(authType, "apiKey"):
		return otherSignIn.New(e.Label(), authType)
	case protocol != "" && protocol != "openai" && !alsoChat().MatchString(e.Address()):
		return otherProtocol.New(e.Label(), protocol)
	}
	return nil
}

var (
	secretReference   = textutil.Pattern(`\{\{secrets\.([^}]+)\}\}|` + bareReference)
	variableReference = textutil.Pattern(`\{\{vars\.([^}]+)\}\}|` + bareReference)
	// browserOwned matches the headers that a page cannot set.
	browserOwned = textutil.Pattern(`(?i)^(user-agent|referer|origin|cookie|date|via|(sec|proxy)-.*)$`)
)

const bareReference = `\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)`

// addHeaders fills in SiYuan's secrets, then its variables. A secret goes only to a host that it lists.
func (s Settings) addHeaders(e *Endpoint, headers gjson.Result) {
	u, err := e.base()
	if err != nil {
		return
	}
	secrets := slices.DeleteFunc(gjson.GetBytes(s.SiYuanSecrets, "items").Array(), func(secret gjson.Result) bool {
		return !slices.ContainsFunc(secret.Get("allowedHosts").Array(), func(host gjson.Result) bool {
			return strings.EqualFold(strings.TrimSpace(host.Str), u.Hostname())
		})
	})
	e.Headers = map[string]string{}
	for name, written := range headers.Map() {
		value := e.fillIn(written.Str, secretReference(), secrets)
		value = e.fillIn(value, variableReference(), gjson.GetBytes(s.SiYuanVariables, "items").Array())
		e.Headers[name] = value
		e.needsKernel = e.needsKernel || browserOwned().MatchString(name) || strings.ContainsFunc(value, func(r rune) bool { return r > '~' })
	}
}

// fillIn leaves a reference to an unknown name as it is written.
func (e *Endpoint) fillIn(text string, reference *regexp.Regexp, items []gjson.Result) string {
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		name := cmp.Or(reference.FindStringSubmatch(written)[1:]...)
		for _, item := range items {
			if value := item.Get("value").Str; item.Get("name").Str == name {
				e.filledIn = append(e.filledIn, value)
				return value
			}
		}
		return written
	})
}

// skipped says why a provider is not used. It is nil for any other endpoint.
func (s Settings) skipped(endpointID string) *diag.Diagnostic {
	for _, e := range s.configured() {
		if e.ID == endpointID {
			return e.skipped
		}
	}
	return nil
}

// nothingUsable is the failure of a run when no endpoint is left.
func (s Settings) nothingUsable() error {
	problems := diag.List{noModel.New()}
	for _, e := range s.configured() {
		problems = append(problems, e.skipped)
	}
	return problems
}

// passedOver tells that the default stands in for the model that SiYuan prefers. It is nil when it does not.
func (s Settings) passedOver(used Target) *diag.Diagnostic {
	_, preferred := s.providers()
	if s.Default != nil || len(preferred) == 0 || used.Model == "" {
		return nil
	}
	if reason := s.skipped(preferred[0].Endpoint); reason != nil {
		return passedOver.New(reason, used.describe())
	}
	return nil
}
