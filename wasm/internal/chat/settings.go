package chat

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const siyuanPrefix = "siyuan:"

// AnyModel stands in Settings.Fields for each model of an endpoint that has no fields of its own.
const AnyModel = "*"

// endpoints lists the user's own endpoints, then SiYuan's.
func (s Settings) endpoints() []Endpoint {
	providers, _ := siyuanProviders(gjson.ParseBytes(s.SiYuanAI))
	all := slices.Concat(s.Endpoints, providers)
	for i, e := range all {
		all[i] = s.routed(e)
	}
	return all
}

func (s Settings) routed(e Endpoint) Endpoint {
	e.viaKernel = slices.Contains(s.Proxied, e.origin())
	return e
}

// siyuanProviders reads SiYuan's AI settings, and the model that its editor uses.
func siyuanProviders(ai gjson.Result) (endpoints []Endpoint, preferred *ModelRef) {
	if !ai.Get("providers").Exists() {
		return legacyProvider(ai.Get("openAI")), nil
	}
	byID := map[string]*ModelRef{}
	for _, provider := range ai.Get("providers.#(enabled==true)#").Array() {
		e := Endpoint{
			ID: siyuanPrefix + provider.Get("id").Str, Name: provider.Get("displayName").Str, fromSiYuan: true,
			BaseURL: provider.Get("baseURL").Str, APIKey: provider.Get("apiKey").Str,
		}
		for _, model := range provider.Get(`models.#(enabled==true)#|#(name!="")#`).Array() {
			e.Models = append(e.Models, model.Get("name").Str)
			byID[model.Get("id").Str] = &ModelRef{Endpoint: e.ID, Model: model.Get("name").Str}
		}
		endpoints = append(endpoints, e)
	}
	delete(byID, "")
	return endpoints, cmp.Or(byID[ai.Get("editing.modelId").Str], byID[ai.Get("agent.modelId").Str])
}

// legacyProvider reads the settings of SiYuan through 3.6.5, which name OpenAI, with no key, until they are filled in.
func legacyProvider(openAI gjson.Result) []Endpoint {
	e := Endpoint{ID: siyuanPrefix + "openAI", BaseURL: openAI.Get("apiBaseURL").Str, APIKey: openAI.Get("apiKey").Str, fromSiYuan: true}
	if e.BaseURL == "" || e.APIKey == "" && strings.Contains(e.BaseURL, "api.openai.com") {
		return nil
	}
	model := openAI.Get("apiModel").Str
	if model != "" {
		e.Models = []string{model}
	}
	if openAI.Get("apiProvider").Str == "Azure" && !strings.Contains(e.BaseURL, "/openai/") {
		deployment := strings.NewReplacer(".", "", ":", "").Replace(model) // as SiYuan's own client names it
		e.BaseURL = strings.TrimRight(e.BaseURL, "/") + "/openai/deployments/" + url.PathEscape(deployment) +
			"?api-version=" + url.QueryEscape(cmp.Or(openAI.Get("apiVersion").Str, "2024-10-21"))
	}
	return []Endpoint{e}
}

// models lists an endpoint's configured models, then the others that its server was seen to have.
func (s Settings) models(e Endpoint) []Model {
	var models []Model
	for _, name := range e.Models {
		models = append(models, Model{Name: name, ContextTokens: s.listedContext(e, name)})
	}
	for _, model := range s.Listed[e.ID] {
		if !slices.ContainsFunc(e.Models, func(name string) bool { return SameModel(name, model.Name) }) {
			models = append(models, model)
		}
	}
	return models
}

// forModel looks up what the user set for a model, under its exact name or else another form of it.
func forModel[T any](set map[string]T, name string) (found T) {
	if exact, ok := set[name]; ok {
		return exact
	}
	for _, model := range slices.Sorted(maps.Keys(set)) {
		if SameModel(name, model) {
			return set[model]
		}
	}
	return found
}

func (s Settings) listedContext(e Endpoint, name string) int {
	for _, model := range s.Listed[e.ID] {
		if SameModel(name, model.Name) {
			return model.ContextTokens
		}
	}
	return 0
}

// SameModel compares names, ignoring case, Ollama's ":latest" and Gemini's "models/".
func SameModel(a, b string) bool {
	plain := func(name string) string { return strings.TrimPrefix(strings.TrimSuffix(name, ":latest"), "models/") }
	return strings.EqualFold(plain(a), plain(b))
}

func (s Settings) target(e Endpoint, model string) Target {
	t := Target{Endpoint: e, Model: model, ContextTokens: max(cmp.Or(forModel(s.ContextTokens[e.ID], model), s.listedContext(e, model)), 0)}
	t.Quirks = s.Quirks[t.Key()]
	t.Fields = forModel(s.Fields[e.ID], model)
	if t.Fields == nil {
		t.Fields = s.Fields[e.ID][AnyModel]
	}
	return t
}

// Target looks a reference up. It fails when the endpoint is gone, or "local models only" forbids it.
func (s Settings) Target(ref ModelRef) (Target, error) {
	for _, e := range s.endpoints() {
		if e.ID != ref.Endpoint {
			continue
		}
		t := s.target(e, ref.Model)
		if _, err := e.base(); err != nil {
			return Target{}, err
		}
		if !s.allows(t) {
			return Target{}, notLocal.New(t.describe())
		}
		return t, nil
	}
	return Target{}, endpointGone.New(ref.Model)
}

func (s Settings) allows(t Target) bool { return !s.LocalOnly || t.Local() }

func (t Target) describe() string {
	if t.Model == "" {
		return t.Label()
	}
	return t.Model + " (" + t.Label() + ")"
}

// defaultRef is the user's choice, else SiYuan's, else the first model there is. It may be nil.
func (s Settings) defaultRef() *ModelRef {
	_, preferred := siyuanProviders(gjson.ParseBytes(s.SiYuanAI))
	if chosen := cmp.Or(s.Default, preferred); chosen != nil {
		return chosen
	}
	for _, e := range s.endpoints() {
		if models := s.models(e); len(models) > 0 {
			return &ModelRef{Endpoint: e.ID, Model: models[0].Name}
		}
	}
	return nil
}

// Overview describes the endpoints for the settings form.
func (c *Client) Overview(s Settings) Overview {
	overview := Overview{Endpoints: []EndpointView{}, Default: s.defaultRef(), CanProxy: c.KernelURL != ""}
	for _, e := range s.endpoints() {
		overview.Endpoints = append(overview.Endpoints, EndpointView{
			ID: e.ID, Name: e.Label(), Address: e.Address(), Origin: e.origin(),
			FromSiYuan: e.fromSiYuan, Local: e.Local(), Models: s.models(e),
		})
	}
	return overview
}
