// Package api is the engine as the page sees it: a JSON request in, lines of JSON out.
package api

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/script"
)

// routes has its types in web/engine/routes.ts.
var routes = map[string]endpoint{
	"/library":    replying(listSkills),
	"/run":        streaming(runSkill),
	"/ahead":      replying(workAhead),
	"/route":      streaming(chooseSkill),
	"/keep":       replying(keepInstruction),
	"/batch/plan": replying(planBatch),
	"/batch/run":  streaming(runBatch),
	"/render":     replying(renderSkill),
	"/values":     replying(checkValues),
	"/vocabulary": replying(vocabulary),
	"/inspect":    replying(inspect),
	"/survey":     replying(survey),
	"/lapsed":     replying(lapsedGrants),
	"/aliases":    replying(setAliases),
	"/markdown":   replying(cleanMarkdown),

	"/automations/list": replying(listAutomations),
	"/automations/plan": replying(planAutomation),
	"/automations/save": replying(saveAutomation),
	"/automations/do":   streaming(commandAutomation),
	"/automations/due":  streaming(runDue),

	"/prepare": writing(prepare),
	"/apply":   writing(apply),
	"/undo":    writing(undo),

	"/test":    streaming(runCases),
	"/addCase": replying(addCase),
	"/replay":  streaming(replay),
	"/assist":  streaming(propose),

	"/models/overview": replying(overviewOfModels),
	"/models/list":     replying(listModels),
	"/models/test":     replying(testModel),
	"/models/fields":   replying(readFields),
	"/doctor":          streaming(checkUp),
}

var (
	unknownRoute = diag.Define(diag.Error, "api.unknown-route", "the engine has no route {path}", "引擎没有 {path} 接口").
			WithFix("Reload the page to finish an upgrade.", "请重新加载页面以完成升级。")
	badRequest = diag.Define(diag.Error, "api.bad-request", "the engine cannot read the request: {cause}", "引擎无法读取请求：{cause}")
)

// Handler serves the engine's routes.
type Handler struct {
	Transport http.RoundTripper
	Scripts   script.Runtime
	// Ask puts a question to the page.
	Ask func(ctx context.Context, method string, question, answer any) error
	// LastSkill is all that is kept from one request to the next. It may be nil.
	LastSkill *library.Last
}

type endpoint func(ctx context.Context, c call, request json.RawMessage, send func(any)) error

// streaming makes a route that sends any number of events.
func streaming[Request, Event any](serve func(context.Context, call, Request, func(Event)) error) endpoint {
	return func(ctx context.Context, c call, encoded json.RawMessage, send func(any)) error {
		var request Request
		if err := json.Unmarshal(encoded, &request); err != nil {
			return badRequest.New(err)
		}
		return serve(ctx, c, request, func(event Event) { send(event) })
	}
}

// replying makes a route that sends one reply.
func replying[Request, Reply any](serve func(context.Context, call, Request) (Reply, error)) endpoint {
	return streaming(func(ctx context.Context, c call, request Request, send func(Reply)) error {
		reply, err := serve(ctx, c, request)
		if err == nil {
			send(reply)
		}
		return err
	})
}

// frame is one line of a response. An Error is the last.
type frame struct {
	Data  any       `json:"data,omitempty"`
	Error diag.List `json:"error,omitempty"`
}

// Serve answers one request, and writes nothing once it has returned.
func (h Handler) Serve(ctx context.Context, route, body string, w io.Writer) {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	var writing sync.Mutex
	write := func(f frame) {
		writing.Lock()
		defer writing.Unlock()
		// A write fails only when the page has stopped listening.
		_ = lines.Encode(f)
	}
	if err := h.serve(ctx, route, body, func(data any) { write(frame{Data: data}) }); err != nil {
		write(frame{Error: diag.From(err)})
	}
	writing.Lock()
	defer writing.Unlock()
	lines = json.NewEncoder(io.Discard)
}

func (h Handler) serve(ctx context.Context, route, encoded string, send func(any)) error {
	serve, ok := routes[route]
	if !ok {
		return unknownRoute.New(route)
	}
	var body struct {
		Environment Environment     `json:"environment"`
		Request     json.RawMessage `json:"request"`
	}
	if err := json.Unmarshal([]byte(encoded), &body); err != nil {
		return badRequest.New(err)
	}
	return serve(ctx, call{Handler: h, Environment: body.Environment}, body.Request, send)
}
