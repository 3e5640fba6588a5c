// Package doctor tries out a set-up with small real requests, and says what works.
package doctor

import (
	"context"
	"slices"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/skill"
)

var (
	endpointCheck  = Check{Name: "endpoint", Title: diag.Words("Endpoint", "服务")}
	modelCheck     = Check{Name: "model", Title: diag.Words("Model", "模型")}
	streamingCheck = Check{Name: "streaming", Title: diag.Words("Streaming", "流式输出")}
	toolsCheck     = Check{Name: "tools", Title: diag.Words("Tool calls", "工具调用")}
	jsonCheck      = Check{Name: "json", Title: diag.Words("JSON mode", "JSON 模式")}
	skillsCheck    = Check{Name: "skills", Title: diag.Words("Skills folder", "技能文件夹")}
)

// Doctor checks the default model and the skills.
type Doctor struct {
	Chat   *model.Client
	Models model.Settings
	Places library.Places
}

// Run reports each check as it ends, in a fixed order, and a slow one also as it starts. It returns whether none failed.
func (d Doctor) Run(ctx context.Context, report func(Check)) bool {
	healthy := true
	note := func(check Check) {
		if ctx.Err() == nil { // what a stopped check finds is only the stop
			healthy = healthy && check.Status != Failed
			report(check)
		}
	}
	d.checkServer(ctx, note)
	note(checkSkills(d.Places.Scan(ctx, nil, time.Now())))
	return healthy && ctx.Err() == nil
}

func (d Doctor) checkServer(ctx context.Context, note func(Check)) {
	note(endpointCheck.as(Running))
	first := d.contact(ctx, note)
	if first == nil {
		for _, check := range []Check{streamingCheck, toolsCheck, jsonCheck} {
			note(check.as(Skipped))
		}
		return
	}
	note(streamingCheck.found(first.streaming()))
	note(toolsCheck.as(Running))
	note(toolsCheck.found(first.tools(ctx)...))
	note(jsonCheck.as(Running))
	note(jsonCheck.found(first.jsonMode(ctx)...))
}

// contact checks the endpoint and the model. It returns nil when the model does not answer.
func (d Doctor) contact(ctx context.Context, note func(Check)) *prober {
	unreachable := func(err error) *prober {
		note(endpointCheck.found(diag.From(err)...))
		note(modelCheck.as(Skipped))
		return nil
	}
	choice, err := d.Chat.Resolve(ctx, d.Models, "", "", nil)
	if err != nil {
		return unreachable(err)
	}
	models, listErr := d.Chat.Models(ctx, choice.Endpoint)
	if model.NoContact(listErr) {
		return unreachable(listErr)
	}
	if listErr == nil {
		note(endpointCheck.found(listsModels.New(choice.Address(), len(models))))
		note(modelCheck.as(Running))
	}
	p := &prober{client: d.Chat, target: choice.Target}
	err = p.greet(ctx)
	if listErr != nil {
		// Azure deployments and some gateways have no list, so only a completion tells whether the address is right.
		if err != nil && diag.From(err)[0].Code == diag.From(listErr)[0].Code {
			return unreachable(err)
		}
		note(endpointCheck.found(listsNone.New(listErr)))
	}
	if err != nil {
		note(modelCheck.found(diag.From(err)...))
		return nil
	}
	note(modelCheck.found(d.describe(ctx, p.target), choice.Notice))
	return p
}

// describe asks for the context size anew, since Ollama and LM Studio tell it only for a loaded model.
func (d Doctor) describe(ctx context.Context, target model.Target) *diag.Diagnostic {
	models, _ := d.Chat.Models(ctx, target.Endpoint) // the endpoint's check has reported a missing list
	d.Models.Listed = map[string][]model.Model{target.ID: models}
	if known, err := d.Models.Target(model.Ref{Endpoint: target.ID, Model: target.Model}); err == nil && known.ContextTokens > 0 {
		return answers.New(target.Model, known.ContextTokens)
	}
	return answersNoSize.New(target.Model)
}

func checkSkills(skills []skill.Summary, problems diag.List) Check {
	const mostShown = 5
	counts := map[skill.Source]int{}
	var broken diag.List
	for _, summary := range skills {
		counts[summary.Source]++
		broken = append(broken, diag.From(summary.Diagnostics.Err())...)
	}
	if len(broken) > mostShown {
		broken = append(broken[:mostShown], moreBroken.New(len(broken)-mostShown))
	}
	total := skillCounts.New(counts[skill.FromUser], counts[skill.FromSiYuan], counts[skill.FromBundled])
	return skillsCheck.found(slices.Concat(diag.List{total}, problems, broken)...)
}

func (c Check) as(status Status) Check {
	c.Status = status
	return c
}

// found gives the check the status of its worst finding. A nil finding is left out.
func (c Check) found(findings ...*diag.Diagnostic) Check {
	c.Findings = slices.DeleteFunc(findings, func(d *diag.Diagnostic) bool { return d == nil })
	switch {
	case c.Findings.Err() != nil:
		return c.as(Failed)
	case slices.ContainsFunc(c.Findings, func(d *diag.Diagnostic) bool { return d.Severity == diag.Warning }):
		return c.as(Limited)
	}
	return c.as(Passed)
}
