package model

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
)

// NoneSetUp reports whether Resolve failed because there is no model at all.
func NoneSetUp(err error) bool { return noModel.Matches(err) || noModelsInstalled.Matches(err) }

var (
	noModel = diag.Define(diag.Error, "chat.no-model", "No model is set up.", "尚未设置模型。").
		WithFix("Connect one in the model settings.", "请在模型设置中连接一个模型。").
		WithCommandFix("Connect one in the model settings, or give the command --base-url and --model.")
	noModelsInstalled = diag.Define(diag.Error, "chat.no-models-installed", "{server} is running, but has no chat model.", "{server} 正在运行，但没有可用的对话模型。").
				WithFix("Install one (Ollama: `ollama pull qwen2.5`; LM Studio: download and load one).", "请先安装一个（Ollama：`ollama pull qwen2.5`；LM Studio：下载并加载一个模型）。")
	endpointGone = diag.Define(diag.Error, "chat.endpoint-gone", "The endpoint of the model {model} was removed or turned off.", "模型 {model} 所在的服务已被删除或停用。").
			WithFix("Choose another model in the model settings.", "请在模型设置中另选一个模型。")
	notLocal = diag.Define(diag.Error, "chat.not-local", "\"Local models only\" is on, and {model} is not on this machine.", "已开启“仅使用本地模型”，而 {model} 不在本机。").
			WithFix("Connect a local model, or turn the switch off in the model settings.", "请连接本地模型，或在模型设置中关闭此开关。")
	declined = diag.Define(diag.Error, "chat.declined", "Nothing was sent: using {model} needs your consent.", "未发送任何内容：使用 {model} 需要你的同意。").
			WithFix("Agree when asked, or give the skill's model an alias to a local one in the model settings.", "请在询问时同意，或在模型设置中为技能所需的模型设置指向本地模型的别名。").
			WithCommandFix("Agree when asked, or give the skill's model an alias to a local one in the model settings. The command takes --yes.")
	fellBack = diag.Define(diag.Info, "chat.fallback", "The model {wanted} is not available, so {model} is used.", "模型 {wanted} 不可用，已改用 {model}。").
			WithFix("To choose its stand-in, add an alias in the model settings.", "如需指定替代模型，请在模型设置中添加别名。")
	askFallback = diag.Define(diag.Warning, "chat.ask-fallback",
		"/{skill} asks for {wanted}, which is not available. Send the text to {model} instead? It is not on this machine.",
		"/{skill} 需要的模型 {wanted} 不可用。要改为把文本发送给 {model} 吗？它不在本机。")
	askRemote = diag.Define(diag.Warning, "chat.ask-remote",
		"/{skill} wants to send the text to {model} instead of your default model. It is not on this machine. Allow it?",
		"/{skill} 想把文本发送给 {model}，而不是你的默认模型。它不在本机。允许吗？")
	askEndpoint = diag.Define(diag.Warning, "chat.ask-endpoint",
		"/{skill} wants to send the text to {address}, which is not one of your endpoints. Allow it?",
		"/{skill} 想把文本发送到 {address}，这不是你配置过的服务。允许吗？")
)

// Choice is the model that a run gets.
type Choice struct {
	Target
	// Notice says why it is not the one that the skill asked for.
	Notice *diag.Diagnostic
}

// Question must be agreed to before a skill's text leaves the machine in a way that the user did not set up.
type Question struct {
	// Key goes into Settings.Approved after a yes.
	Key  string
	Text *diag.Diagnostic
}

// resolver is one call of Resolve.
type resolver struct {
	Settings
	client  *Client
	skillID string
	confirm func(Question) (bool, error)
}

// Resolve finds the model for a skill's preference: its alias, else an endpoint that has it, else the default
// with a notice. It asks a server only when the settings cannot answer. A nil confirm says no.
func (c *Client) Resolve(ctx context.Context, s Settings, skillID, preference string, confirm func(Question) (bool, error)) (Choice, error) {
	r := resolver{Settings: s, client: c, skillID: skillID, confirm: confirm}
	preference = strings.TrimSpace(preference)
	if reason := r.skipped(forModel(r.Aliases, preference).Endpoint); reason != nil {
		return Choice{}, reason
	}
	if t, ok := r.aliased(preference); ok {
		return r.named(t)
	}
	switch {
	case slices.Contains([]string{"", "default", "inherit"}, preference):
		return r.byDefault(ctx)
	case strings.Contains(preference, "://"):
		return r.byURL(ctx, preference)
	}
	if t, ok := r.byName(ctx, preference); ok {
		return r.named(t)
	}
	return r.fallBack(ctx, preference)
}

// named takes a model of the user's that the skill chose. That an endpoint or an alias exists is no consent to use it.
func (r resolver) named(t Target) (Choice, error) {
	if !t.Local() && !r.defaultIsRemote() {
		where := t.describe()
		if _, host, _ := strings.Cut(t.origin(), "://"); !strings.Contains(t.Label(), host) {
			where = t.Model + " (" + t.Label() + ", " + host + ")"
		}
		if err := r.ask(Question{Key: "remote " + r.skillID + " " + t.origin(), Text: askRemote.New(r.skillID, where)}, t); err != nil {
			return Choice{}, err
		}
	}
	return Choice{Target: t}, nil
}

// defaultIsRemote is true when the user already sends notes away. It asks no server.
func (r resolver) defaultIsRemote() bool {
	ref := r.defaultRef()
	if ref == nil {
		endpoints := r.endpoints()
		return len(endpoints) > 0 && !endpoints[0].Local()
	}
	t, err := r.Target(*ref)
	return err == nil && !t.Local()
}

func (r resolver) aliased(name string) (Target, bool) {
	for _, alias := range slices.Sorted(maps.Keys(r.Aliases)) {
		if _, exact := r.Aliases[name]; alias == name || !exact && SameModel(alias, name) {
			t, err := r.Target(r.Aliases[alias])
			return t, err == nil
		}
	}
	return Target{}, false
}

func (r resolver) byDefault(ctx context.Context) (Choice, error) {
	ref, endpoints := r.defaultRef(), r.endpoints()
	if len(endpoints) == 0 {
		return Choice{}, r.nothingUsable()
	}
	if ref == nil {
		ref = &Ref{Endpoint: endpoints[0].ID}
	}
	t, err := r.Target(*ref)
	if notLocal.Matches(err) {
		if local, ok := r.find(func(Endpoint, string) bool { return true }); ok {
			return Choice{Target: local, Notice: fellBack.New(ref.Model, local.describe())}, nil
		}
	}
	if err == nil && t.Model == "" {
		t, err = r.firstModel(ctx, t.Endpoint)
	}
	return Choice{Target: t, Notice: r.passedOver(t)}, err
}

// firstModel picks a model on an endpoint that was named without one.
func (r resolver) firstModel(ctx context.Context, e Endpoint) (Target, error) {
	models := r.models(e)
	if ref := r.defaultRef(); ref != nil && ref.Endpoint == e.ID && ref.Model != "" && r.allows(r.target(e, ref.Model)) {
		return r.target(e, ref.Model), nil
	}
	if len(models) == 0 {
		var err error
		if models, err = r.client.listModels(ctx, e); err != nil {
			return Target{}, err
		}
	}
	// Nobody chose a model, so one that the server passes on to its cloud comes last.
	own := slices.DeleteFunc(slices.Clone(models), func(model Model) bool { return relayed(model.Name) })
	for _, model := range append(own, models...) {
		if t := r.target(e, model.Name); r.allows(t) {
			t.ContextTokens = cmp.Or(t.ContextTokens, model.ContextTokens)
			return t, nil
		}
	}
	return Target{}, noModelsInstalled.New(e.Label())
}

// byURL takes a base URL, with the model's name after a # if it matters.
func (r resolver) byURL(ctx context.Context, preference string) (Choice, error) {
	address, model, _ := strings.Cut(preference, "#")
	if decoded, err := url.PathUnescape(model); err == nil {
		model = decoded
	}
	e := r.routed(Endpoint{ID: "/" + r.skillID, BaseURL: address})
	_, err := e.base()
	if err != nil {
		return Choice{}, err
	}
	endpoints := r.endpoints()
	known := slices.IndexFunc(endpoints, func(other Endpoint) bool { return sameServer(e, other) })
	if known >= 0 {
		e = endpoints[known]
	}
	t := r.target(e, model)
	if !r.allows(t) {
		return Choice{}, notLocal.New(t.describe())
	}
	stranger := known < 0 && !t.Local()
	if stranger {
		err = r.ask(Question{Key: "endpoint " + r.skillID + " " + e.Address(), Text: askEndpoint.New(r.skillID, e.Address())}, t)
	}
	if err == nil && model == "" {
		t, err = r.firstModel(ctx, e)
	}
	switch {
	case err != nil:
		return Choice{}, err
	case stranger:
		return Choice{Target: t}, nil
	}
	return r.named(t)
}

// byName also takes a name that starts with its provider, such as ollama/llama3:8b.
func (r resolver) byName(ctx context.Context, name string) (Target, bool) {
	provider, bare, _ := strings.Cut(name, "/")
	matches := func(e Endpoint, model string) bool {
		named := strings.Contains(folded(e.Name+e.origin()), folded(provider))
		return SameModel(model, name) || SameModel(model, bare) && (named || e.Local())
	}
	if t, ok := r.find(matches); ok {
		return t, true
	}
	endpoints := r.endpoints()
	if r.defaultRef() != nil || len(endpoints) != 1 || !r.allows(Target{Endpoint: endpoints[0]}) {
		r.Listed = r.listLocalServers(ctx)
		return r.find(matches)
	}
	// All that is known is one address, as on the command line.
	models, err := r.client.listModels(ctx, endpoints[0])
	if err != nil {
		t := r.target(endpoints[0], name) // with no list to fall back on, the server is the judge
		return t, r.allows(t)
	}
	r.Listed = map[string][]Model{endpoints[0].ID: models}
	return r.find(matches)
}

// find returns the best allowed match: the default model, then one on this machine, then one on the default endpoint.
func (r resolver) find(matches func(e Endpoint, model string) bool) (Target, bool) {
	var found []Target
	for _, e := range r.endpoints() {
		for _, model := range r.models(e) {
			if matches(e, model.Name) && r.allows(Target{Endpoint: e, Model: model.Name}) {
				found = append(found, r.target(e, model.Name))
			}
		}
	}
	ref := r.defaultRef()
	if ref != nil {
		if t, err := r.Target(*ref); err == nil && ref.Model != "" && matches(t.Endpoint, t.Model) {
			return t, true
		}
	}
	if len(found) == 0 {
		return Target{}, false
	}
	onDefault := func(t Target) bool { return t.ID == ref.Endpoint }
	if i := slices.IndexFunc(found, Target.Local); i >= 0 {
		return found[i], true
	}
	return found[max(slices.IndexFunc(found, onDefault), 0)], true
}

// listLocalServers finds a model that was installed since the settings were last opened. On loopback that is quick.
func (r resolver) listLocalServers(ctx context.Context) map[string][]Model {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	listed := map[string][]Model{}
	for _, e := range r.endpoints() {
		if e.Local() {
			listed[e.ID], _ = r.client.listModels(ctx, e) // a server that is off has no models to offer
		}
	}
	return listed
}

func (r resolver) fallBack(ctx context.Context, wanted string) (Choice, error) {
	choice, err := r.byDefault(ctx)
	if err != nil {
		return Choice{}, err
	}
	if !choice.Local() {
		text := askFallback.New(r.skillID, wanted, choice.describe())
		if err := r.ask(Question{Key: "fallback " + r.skillID + " " + choice.origin(), Text: text}, choice.Target); err != nil {
			return Choice{}, err
		}
	}
	choice.Notice = fellBack.New(wanted, choice.describe())
	return choice, nil
}

func (r resolver) ask(question Question, t Target) error {
	if slices.Contains(r.Approved, question.Key) {
		return nil
	}
	if r.confirm != nil {
		if yes, err := r.confirm(question); yes || err != nil {
			return err
		}
	}
	return declined.New(t.describe())
}
