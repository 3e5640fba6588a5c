// Package ask chooses a skill for a request in the user's own words, and fills in its parameters.
package ask

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var noText = diag.Define(diag.Error, "route.no-text", "Say what you want done, as in: /ask list the todos", "请写出想做的事，例如：/ask 列出待办事项")

type object = map[string]any

// Choose asks the model once for a skill, and once more if that has parameters. It writes nothing.
func Choose(ctx context.Context, runner run.Runner, request Request, emit func(run.Event)) (Choice, error) {
	text := siyuan.Excerpt(request.Text, requestRunes)
	if text == "" {
		return Choice{}, noText.New()
	}
	listed := shortlist(rank(text, request.Skills), run.LanguageOf(text) == "Chinese")
	if listed == nil {
		return Choice{}, nil
	}
	m := asker{runner, request.Model, emit}
	answer, err := m.ask(ctx, choosing(listed, text))
	id := answer.Get("skill").Str
	if err != nil || id == none {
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
	answer, err := m.ask(ctx, question{
		instructions: `Copy these values from the user's request, word for word. Use "" for each that it does not give.`,
		request:      text, properties: properties,
	})
	if agent.Malformed.Matches(err) {
		return nil, nil
	}
	values := map[string]string{}
	for _, param := range chosen.Params {
		one := skill.Skill{Summary: skill.Summary{Params: []skill.Param{param}}}
		value := answer.Map()[param.Name].Str
		if _, refused := one.Bind(skill.Arguments{Values: map[string]string{param.Name: value}}, nil, m.Now); value != "" && refused == nil {
			values[param.Name] = value
		}
	}
	return values, err
}

type asker struct {
	run.Runner
	name string
	emit func(run.Event)
}

// ask runs a skill made for the occasion, and so gets JSON mode, a repair round and grounding in the request.
func (m asker) ask(ctx context.Context, q question) (gjson.Result, error) {
	schema := object{"type": "object", "properties": q.properties, "required": slices.Sorted(maps.Keys(q.properties))}
	file := fmt.Sprintf("---\nname: ask\ntemperature: 0\nsystem: '{{ title }}'\nexamples: %s\n---\n", textutil.JSON(append([]object{}, q.examples...))) +
		"<!-- prompt -->\n{{ selection }}\n<!-- template -->\n.\n<!-- output -->\n" + textutil.JSON(object{"type": "json", "schema": schema})
	m.Places = library.Places{User: fstest.MapFS{"ask.md": {Data: []byte(file)}}}
	// The instructions hold skills' own words, so they go in as a value, and as one that grounds nothing.
	result, failure := m.Run(ctx, run.Request{Skill: "ask", Model: m.name, Input: run.Input{Title: q.instructions, Selection: q.request}}, m.emit)
	if failure != nil {
		return gjson.Result{}, failure.Diagnostics
	}
	return gjson.ParseBytes(result.Data), nil
}
