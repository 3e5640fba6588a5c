package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"siyuan-copilot/wasm/internal/api"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/skilltest"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/toolbox"
)

const (
	extractor = "todo-extractor"
	// plain is the baseline, a skill in the data folder.
	plain = "plain"

	noModel     = "no-model"
	rightAnswer = "right-answer"

	smollm  = "smollm2-1.7b-instruct-q4_k_m"
	granite = "granite-4.0-350m-q8_0"

	allContenders = extractor + "@" + smollm + "," + extractor + "@" + granite + "," + plain + "@" + smollm + "," + plain + "@" + granite + "," + noModel + "," + rightAnswer

	contextTokens = 8192
)

// contender is a skill on a model, or on noModel or rightAnswer.
type contender struct{ skill, model string }

func parseContenders(list string) (contenders []contender, err error) {
	for name := range strings.SplitSeq(list, ",") {
		switch skill, on, _ := strings.Cut(strings.TrimSpace(name), "@"); {
		case on == "" && (skill == noModel || skill == rightAnswer):
			contenders = append(contenders, contender{extractor, skill})
		case on != "" && (skill == extractor || skill == plain):
			contenders = append(contenders, contender{skill, on})
		default:
			return nil, fmt.Errorf("%q is no contender: use %s@MODEL, %s@MODEL, %s or %s", name, extractor, plain, noModel, rightAnswer)
		}
	}
	return contenders, nil
}

func countModels(contenders []contender) int {
	models := map[string]bool{}
	for _, c := range contenders {
		if c.model != noModel && c.model != rightAnswer {
			models[c.model] = true
		}
	}
	return len(models)
}

func (c contender) title() string {
	switch {
	case c.model == noModel:
		return c.skill + ", no model"
	case c.model == rightAnswer:
		return c.skill + ", given the right answer"
	case c.skill == plain:
		return "plain prompt, " + c.model
	}
	return c.skill + ", " + c.model
}

// answer is the outcome of one run. Only markdown, which is what would reach the note, is scored.
type answer struct {
	markdown string
	failure  error
	calls    []skilltest.Exchange
}

func (e evaluation) answer(ctx context.Context, c contender, n note, set []note) (answer, error) {
	switch c.model {
	case noModel:
		return e.run(ctx, c, n, &model.Client{}), nil
	case rightAnswer:
		chat := &oracle{reply: textutil.JSON(map[string][]todo{"todos": n.answer})}
		got := e.run(ctx, c, n, chat)
		got.calls = make([]skilltest.Exchange, chat.calls.Load())
		return got, nil
	}
	return e.replay(ctx, c, n, set)
}

func (e evaluation) run(ctx context.Context, c contender, n note, chat run.Model) answer {
	places := api.WorkspacePlaces(ctx, nil)
	if e.skills != "" {
		places.Bundled = os.DirFS(e.skills)
	}
	if c.skill == plain {
		places.User = os.DirFS(e.data)
	}
	runner := run.Runner{Places: places, Chat: chat, Now: n.Day, Tools: toolbox.Host{Scripts: script.New()}}
	result, failure := runner.Run(ctx, run.Request{Skill: c.skill, Input: run.Input{Selection: n.Text}}, func(run.Event) {})
	if failure != nil {
		return answer{markdown: failure.Partial, failure: failure.Diagnostics}
	}
	return answer{markdown: result.Markdown}
}

// named resolves every skill to one model. A recording and a live run must get the same, or their requests could differ.
type named string

func (name named) Resolve(context.Context, model.Settings, string, string, func(model.Question) (bool, error)) (model.Choice, error) {
	// The address only makes the model a local one: no request goes there.
	settings := model.Settings{Endpoints: []model.Endpoint{{ID: "local", BaseURL: "http://localhost/v1"}}}
	target, err := settings.Target(model.Ref{Endpoint: "local", Model: string(name)})
	target.ContextTokens = contextTokens
	return model.Choice{Target: target}, err
}

// oracle gives the whole note's right answer to every request, which shows what the engine spoils.
type oracle struct {
	named
	reply string
	calls atomic.Int32
}

func (o *oracle) Stream(context.Context, model.Target, model.Request, func(model.Delta)) (model.Reply, error) {
	o.calls.Add(1)
	return model.Reply{Message: model.Replying(o.reply, nil)}, nil
}
