package model_test

import (
	"encoding/json"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model"
)

const siyuanAI = `{"editing":{"modelId":"m2"},"agent":{"modelId":"m1"},"providers":[
	{"id":"off","enabled":false,"baseURL":"https://off.test","models":[{"id":"m0","name":"retired","enabled":true}]},
	{"id":"p","displayName":"Cloud","enabled":true,"apiKey":"cloud-key","baseURL":"https://cloud.test/v1","models":[
		{"id":"m1","name":"big","enabled":true},{"id":"m2","name":"small","enabled":true},{"id":"m3","name":"hidden","enabled":false}]}]}`

func usual() model.Settings {
	return model.Settings{
		SiYuanAI:  json.RawMessage(siyuanAI),
		Endpoints: []model.Endpoint{{ID: "o", Name: "Ollama", BaseURL: "127.0.0.1:11434", APIKey: "local-key", Models: []string{"phi:latest", "huge:120b-cloud"}}},
		Aliases:   map[string]model.Ref{"team": {Endpoint: "o", Model: "phi:latest"}, "big": {Endpoint: "o", Model: "phi:latest"}, "far": {Endpoint: "siyuan:p", Model: "big"}},
	}
}

// resolve describes the choice as "model key notice", or the failure by its code, and then the question.
func resolve(t *testing.T, s model.Settings, preference string, agree bool) string {
	var asked []string
	choice, err := newWire().Resolve(t.Context(), s, "todo", preference, func(q model.Question) (bool, error) {
		asked = append(asked, q.Text.Code)
		return agree, nil
	})
	said := []string{choice.Model, choice.APIKey, code(err)}
	if choice.Notice != nil {
		said = append(said, choice.Notice.Code)
	}
	return strings.Join(strings.Fields(strings.Join(append(said, asked...), " ")), " ")
}

func TestTheModelKey(t *testing.T) {
	for preference, want := range map[string]string{
		"":                                "small cloud-key",
		"inherit":                         "small cloud-key",
		"team":                            "phi:latest local-key",
		"Team":                            "phi:latest local-key",
		"big":                             "phi:latest local-key",
		"phi":                             "phi:latest local-key",
		"ollama/phi":                      "phi:latest local-key",
		"llama3:8b":                       "llama3:8b local-key",
		"hidden":                          "small cloud-key chat.fallback chat.ask-fallback",
		"retired":                         "small cloud-key chat.fallback chat.ask-fallback",
		"http://localhost:11434/v1#other": "other local-key",
		"https://cloud.test/v1/":          "small cloud-key",
		"http://localhost:8080":           "qwen2.5:7b",
		"https://cloud.test/other#m":      "m chat.ask-endpoint",
		"http://cloud.test/v1#m":          "m chat.ask-endpoint",
		"https://localhost.test#m":        "m chat.ask-endpoint",
		"ftp://cloud.test":                "chat.bad-address",
	} {
		equal(t, preference, resolve(t, usual(), preference, true), want)
	}
}

func TestConsent(t *testing.T) {
	for _, preference := range []string{"gpt-9", "https://new.test"} {
		w, s := newWire(), usual()
		_, err := w.Resolve(t.Context(), s, "todo", preference, func(q model.Question) (bool, error) {
			s.Approved = append(s.Approved, q.Key)
			return false, nil
		})
		equal(t, "a no", code(err), "chat.declined")
		equal(t, "contact before a yes", strings.Contains(strings.Join(w.gets, " "), ".test"), false)
		_, err = w.Resolve(t.Context(), s, "todo", preference, nil)
		equal(t, "a remembered yes", err, nil)
		_, err = w.Resolve(t.Context(), s, "another", preference, nil)
		equal(t, "another skill", code(err), "chat.declined")
	}
	s := usual()
	s.Default = &model.Ref{Endpoint: "o", Model: "phi:latest"}
	equal(t, "a local stand-in needs none", resolve(t, s, "gpt-9", false), "phi:latest local-key chat.fallback")
}

func TestLocalModelsOnly(t *testing.T) {
	s := usual()
	s.LocalOnly = true
	for _, preference := range []string{"", "small", "far", "huge:120b-cloud"} {
		equal(t, preference, resolve(t, s, preference, true), "phi:latest local-key chat.fallback")
	}
	for _, preference := range []string{"https://cloud.test/v1", "https://new.test#m", "http://192.168.1.5:11434", "http://localhost:11434#huge:cloud"} {
		equal(t, preference, resolve(t, s, preference, true), "chat.not-local")
	}
	s.Endpoints = nil
	equal(t, "with no local model", resolve(t, s, "", true), "chat.not-local")
}

func TestTheDefault(t *testing.T) {
	bare := []model.Endpoint{{ID: "e", BaseURL: "localhost:8080"}}
	for name, c := range map[string]struct {
		settings         model.Settings
		preference, want string
	}{
		"nothing":                     {model.Settings{}, "", "chat.no-model"},
		"nothing, with a preference":  {model.Settings{SiYuanAI: json.RawMessage(`{"providers":null}`)}, "phi", "chat.no-model"},
		"only an address":             {model.Settings{Endpoints: bare}, "", "qwen2.5:7b"},
		"only an address, a name":     {model.Settings{Endpoints: bare}, "llama3:8b", "llama3:8b"},
		"only an address, a stranger": {model.Settings{Endpoints: bare}, "gpt-9", "qwen2.5:7b chat.fallback"},
		"its endpoint is gone":        {model.Settings{Endpoints: bare, Default: &model.Ref{Endpoint: "x", Model: "m"}}, "", "chat.endpoint-gone"},
	} {
		equal(t, name, resolve(t, c.settings, c.preference, true), c.want)
	}
}

func TestATargetCarriesItsSizeAndQuirks(t *testing.T) {
	s, ref := usual(), model.Ref{Endpoint: "o", Model: "phi"}
	s.Listed = map[string][]model.Model{"o": {{Name: "phi:latest", ContextTokens: 4096}}}
	listed, _ := s.Target(ref)
	s.ContextTokens = map[string]map[string]int{"o": {"phi:latest": 2000}}
	s.Quirks = map[string]model.Quirks{listed.Key(): {Dropped: []string{"top_p"}}}
	set, _ := s.Target(ref)
	equal(t, "the target", []any{listed.ContextTokens, set.ContextTokens, set.Quirks.Dropped}, []any{4096, 2000, []string{"top_p"}})
}

func TestModelLists(t *testing.T) {
	sized := []model.Model{{Name: "m", ContextTokens: 4096}}
	for name, c := range map[string]struct {
		lists map[string]string
		want  []model.Model
		code  string
	}{
		"vLLM":       {map[string]string{"/v1/models": `{"data":[{"id":"m","max_model_len":4096}]}`}, sized, ""},
		"OpenRouter": {map[string]string{"/v1/models": `{"data":[{"id":"m","context_length":4096},{"id":"text-embedding-3"}]}`}, sized, ""},
		"llama.cpp":  {map[string]string{"/v1/models": `{"data":[{"id":"m","owned_by":"llamacpp","meta":{"n_ctx_train":8192}}]}`, ".test/props": `{"default_generation_settings":{"n_ctx":4096}}`}, sized, ""},
		"LM Studio":  {map[string]string{"/v1/models": `{"data":[{"id":"m","owned_by":"organization_owner"}]}`, ".test/api/v0/models": `{"data":[{"id":"m","max_context_length":8192,"loaded_context_length":4096}]}`}, sized, ""},
		"Ollama": {map[string]string{"/v1/models": `{"data":[{"id":"m","owned_by":"library"},{"id":"x:cloud"}]}`, ".test/api/ps": `{"models":[{"name":"m","context_length":4096}]}`},
			[]model.Model{sized[0], {Name: "x:cloud", Relayed: true}}, ""},
		"Ollama, empty": {map[string]string{"/v1/models": `{"object":"list","data":null}`}, nil, ""},
		"a web page":    {map[string]string{"/v1/models": `<html><title>Hi</title>`}, nil, "chat.wrong-address"},
		"no list":       {nil, nil, "chat.wrong-address"},
	} {
		w := newWire()
		w.lists = c.lists
		models, err := w.Models(t.Context(), target.Endpoint)
		equal(t, name, []any{models, code(err)}, []any{c.want, c.code})
	}
}

func TestASkillThatLeavesALocalDefaultAsksOnce(t *testing.T) {
	local := func() model.Settings {
		s := usual()
		s.Default = &model.Ref{Endpoint: "o", Model: "phi:latest"}
		return s
	}
	for _, preference := range []string{
		"small", "cloud/small", "far", "https://cloud.test/v1", "https://cloud.test/v1#big", "huge:120b-cloud", "http://localhost:11434#x:cloud",
	} {
		w, s := newWire(), local()
		_, err := w.Resolve(t.Context(), s, "todo", preference, func(q model.Question) (bool, error) {
			s.Approved = append(s.Approved, q.Key)
			return false, nil
		})
		equal(t, preference, []any{code(err), len(s.Approved)}, []any{"chat.declined", 1})
		_, err = w.Resolve(t.Context(), s, "todo", preference, nil)
		equal(t, "a remembered yes", err, nil)
		_, err = w.Resolve(t.Context(), s, "another", preference, nil)
		equal(t, "another skill", code(err), "chat.declined")
		s.Endpoints = append(s.Endpoints, model.Endpoint{ID: "x", BaseURL: "https://other.test", Models: []string{"third"}})
		_, err = w.Resolve(t.Context(), s, "todo", "third", nil)
		equal(t, "another host", code(err), "chat.declined")
	}
	for _, preference := range []string{"", "team", "phi", "http://localhost:11434"} {
		equal(t, preference, resolve(t, local(), preference, false), "phi:latest local-key")
	}

	s := usual()
	s.Approved = []string{"fallback todo https://cloud.test", "endpoint todo https://new.test/v1"}
	equal(t, "a stored yes to a stand-in", resolve(t, s, "gpt-9", false), "small cloud-key chat.fallback")
	s.Default = local().Default
	equal(t, "a stored yes to an address", resolve(t, s, "https://new.test#m", false), "m")
}

func TestACloudModelIsNotPickedFromALocalServersList(t *testing.T) {
	w, s := newWire(), model.Settings{Endpoints: []model.Endpoint{{ID: "e", BaseURL: "localhost:11434"}}}
	w.lists["/v1/models"] = `{"data":[{"id":"big:cloud"},{"id":"phi"}]}`
	choice, _ := w.Resolve(t.Context(), s, "todo", "", nil)
	equal(t, "with no preference", choice.Model, "phi")
	_, err := w.Resolve(t.Context(), s, "todo", "big:cloud", nil)
	equal(t, "by the skill's choice", code(err), "chat.declined")
}
