// Package ask chooses a skill for a request in the user's own words, and fills in its parameters.
package ask

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var noText = diag.Define(diag.Error, "route.no-text", "Say what you want done, as in: /ask list the todos", "请写出想做的事，例如：/ask 列出待办事项")

// Fallback is the command that takes a request which no skill fits.
const Fallback = "do"

type object = map[string]any

// Choose asks the model once for a skill, and once more if that has parameters. It writes nothing.
func Choose(ctx context.Context, runner run.Runner, request Request, learn func(run.Learned)) (Choice, error) {
	text := siyuan.Excerpt(request.Text, requestRunes)
	if text == "" {
		return Choice{}, noText.New()
	}
	listed := shortlist(rank(text, request.Skills), run.LanguageOf(text) == "Chinese")
	if listed == nil {
		return Choice{}, nil
	}
	chooser, err := runner.Agent(ctx, "ask", request.Model, learn)
	if err != nil {
		return Choice{}, err
	}
	m := asker{chooser, runner.Now}
	reply, err := m.ask(ctx, choosing(listed, text))
	id := reply.Get("skill").Str
	if id == none || isUnusable(err) {
		return Choice{}, nil
	}
	if err != nil {
		return Choice{}, err
	}
	chosen := request.Skills[slices.IndexFunc(request.Skills, func(s skill.Summary) bool { return s.ID == id && !s.Shadowed })]
	values, err := m.fill(ctx, chosen, text)
	return Choice{Skill: id, Values: values}, err
}

// fill keeps only the values that the request holds and the skill accepts. The rest is the form's to ask.
func (m asker) fill(ctx context.Context, chosen skill.Summary, text string) (map[string]string, error) {
	properties := object{}
	for _, param := range chosen.Params[:min(len(chosen.Params), mostCandidates)] {
		property := object{"type": "string", "description": siyuan.Excerpt(param.Description.En, descriptionRunes)}
		switch {
		case param.Type == skill.TypeBoolean:
			property["enum"] = []string{"", "true", "false"}
		case param.Options != nil:
			property["enum"] = append([]string{""}, param.Options...)
		default:
			property["grounded"] = true
		}
		properties[param.Name] = property
	}
	if len(properties) == 0 {
		return nil, nil
	}
	reply, err := m.ask(ctx, question{
		instructions: `Copy these values from the user's request, word for word. Use "" for each that it does not give.`,
		request:      text, properties: properties,
	})
	if isUnusable(err) {
		return nil, nil
	}
	values := map[string]string{}
	for _, param := range chosen.Params {
		one := skill.Skill{Summary: skill.Summary{Params: []skill.Param{param}}}
		value := reply.Map()[param.Name].Str
		if _, refused := one.Bind(skill.Arguments{Values: map[string]string{param.Name: value}}, nil, m.now); value != "" && refused == nil {
			values[param.Name] = value
		}
	}
	return values, err
}

// isUnusable is true if the model did answer, but with nothing to go by.
func isUnusable(err error) bool {
	return agent.Malformed.Matches(err) || slices.ContainsFunc(diag.From(err), func(d *diag.Diagnostic) bool { return slices.Contains(unusableAnswers, d.Code) })
}

var unusableAnswers = []string{"chat.cut-at-limit", "chat.cut-by-server", "chat.only-reasoning", "chat.repeats", "chat.reply-too-large", "chat.unreadable-tool-call"}

type asker struct {
	agent.Agent
	now time.Time
}

// ask gets an answer whose grounded values are in the request. The instructions hold skills' own words, and ground nothing.
func (m asker) ask(ctx context.Context, q question) (gjson.Result, error) {
	schema := object{"type": "object", "properties": q.properties, "required": slices.Sorted(maps.Keys(q.properties))}
	spec, problems := answer.Parse(diag.WholeFile("", textutil.JSON(schema)))
	if spec == nil {
		return gjson.Result{}, problems
	}
	m.Format, m.Temperature, m.Input = spec, new(0.0), q.request
	reply, err := m.Answer(ctx, m.Open(q.instructions, run.ExamplesIn(run.LanguageOf(q.request), q.examples), q.request))
	if err != nil {
		return gjson.Result{}, err
	}
	data, _ := spec.Ground(reply.Data, answer.Basis{Texts: []string{q.request}, Day: dates.Base{m.now}})
	return gjson.ParseBytes(data), nil
}
