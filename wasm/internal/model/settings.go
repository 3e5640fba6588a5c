package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// AnyModel stands in Settings.Fields for each model of an endpoint that has no fields of its own.
const AnyModel = "*"

// endpoints lists those that can be called.
func (s Settings) endpoints() []Endpoint {
	return slices.DeleteFunc(s.configured(), func(e Endpoint) bool { return e.skipped != nil })
}

// configured lists the user's own endpoints, then SiYuan's.
func (s Settings) configured() []Endpoint {
	providers, _ := s.providers()
	all := slices.Concat(s.Endpoints, providers)
	for i, e := range all {
		all[i] = s.routed(e)
	}
	tellApart(all)
	return all
}

func (s Settings) routed(e Endpoint) Endpoint {
	e.viaKernel = slices.Contains(s.Proxied, e.origin())
	return e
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
			return cmp.Or(model.ContextTokens, forModel(e.contextTokens, name))
		}
	}
	return forModel(e.contextTokens, name)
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

// Target looks a reference up. It fails when the endpoint is gone or skipped, or "local models only" forbids it.
func (s Settings) Target(ref Ref) (Target, error) {
	for _, e := range s.configured() {
		if e.ID != ref.Endpoint {
			continue
		}
		if e.skipped != nil {
			return Target{}, e.skipped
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
// Only a local model stands in for a local one that is skipped. With no stand-in the skipped one stays, and Target says why.
func (s Settings) defaultRef() *Ref {
	if s.Default != nil {
		return s.Default
	}
	_, candidates := s.providers()
	byID := map[string]Endpoint{}
	for _, e := range s.configured() {
		byID[e.ID] = e
		for _, model := range s.models(e) {
			candidates = append(candidates, Ref{Endpoint: e.ID, Model: model.Name})
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	local := func(ref Ref) bool { return Target{Endpoint: byID[ref.Endpoint], Model: ref.Model}.Local() }
	usable := slices.IndexFunc(candidates, func(ref Ref) bool {
		return byID[ref.Endpoint].skipped == nil && (local(ref) || !local(candidates[0]))
	})
	return &candidates[max(usable, 0)]
}

// Overview describes the endpoints for the settings form.
func (c *Client) Overview(s Settings) Overview {
	overview := Overview{Endpoints: []EndpointView{}, CanProxy: c.KernelURL != ""}
	if ref := s.defaultRef(); ref != nil && s.skipped(ref.Endpoint) == nil {
		overview.Default = ref
	}
	for _, e := range s.configured() {
		view := EndpointView{ID: e.ID, Name: e.Label(), Address: e.Address(), Origin: e.origin(), FromSiYuan: e.fromSiYuan, Local: e.Local(), Skipped: e.skipped}
		if e.skipped == nil {
			view.Models = s.models(e)
		}
		overview.Endpoints = append(overview.Endpoints, view)
	}
	return overview
}
