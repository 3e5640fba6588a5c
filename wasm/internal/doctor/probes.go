package doctor

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
)

// The limits keep a model that rambles from holding up the report.
const greetingTokens, taskTokens = 32, 1024

// prober tries one model, and sends it none of the user's text.
type prober struct {
	client   *model.Client
	target   model.Target
	streamed bool
}

// Greet asks a model for one short completion, and returns nil when it answers.
func Greet(ctx context.Context, client *model.Client, target model.Target) error {
	return (&prober{client: client, target: target}).greet(ctx)
}

func (p *prober) ask(ctx context.Context, request model.Request, limit *int) (model.Reply, error) {
	request.MaxTokens, request.Temperature = limit, new(0.0)
	reply, err := p.client.Stream(ctx, p.target, request, nil)
	p.target.Quirks = reply.Quirks
	return reply, err
}

// task asks as a skill does, with no limit, when a model has reasoned its way to the limit.
func (p *prober) task(ctx context.Context, request model.Request) (model.Reply, error) {
	reply, err := p.ask(ctx, request, new(taskTokens))
	if model.CutOff(err) {
		return p.ask(ctx, request, nil)
	}
	return reply, err
}

func question(text string) []model.Message { return []model.Message{model.Say("user", text)} }

func (p *prober) greet(ctx context.Context) error {
	reply, err := p.ask(ctx, model.Request{Messages: question("Say hello in one word.")}, new(greetingTokens))
	p.streamed = reply.Streamed
	switch {
	case model.CutOff(err):
		return nil
	case err == nil && strings.TrimSpace(reply.Message.Text()) == "":
		return emptyAnswer.New(p.target.Model)
	}
	return err
}

func (p *prober) streaming() *diag.Diagnostic {
	switch {
	case !p.streamed:
		return inOneGo.New()
	case p.client.Proxies(p.target.Endpoint):
		return heldBack.New()
	}
	return streams.New()
}

// tools goes through both rounds, since some servers refuse only the second.
func (p *prober) tools(ctx context.Context) diag.List {
	const tool, result = "get_room_number", "7319"
	request := model.Request{
		Messages: question("Call the tool " + tool + ", then tell me the number."),
		Tools:    []model.ToolSchema{{Name: tool, Description: "Returns the number of the meeting room."}},
	}
	reply, err := p.task(ctx, request)
	if err != nil {
		return limitation(err)
	}
	if calls := reply.Message.Calls(); len(calls) == 0 || calls[0].Name != tool {
		return diag.List{ignoredTool.New()}
	}
	request.Messages = append(request.Messages, reply.Message)
	for _, call := range reply.Message.Calls() {
		request.Messages = append(request.Messages, model.Answering(call, result))
	}
	switch reply, err = p.task(ctx, request); {
	case err != nil:
		return limitation(err)
	case !strings.Contains(reply.Message.Text(), result):
		return diag.List{ignoredResult.New()}
	}
	return diag.List{callsTools.New()}
}

// jsonMode keeps the property's name out of the prompt, so only a server that applies the schema can produce it.
func (p *prober) jsonMode(ctx context.Context) diag.List {
	const schema = `{"type":"object","properties":{"town_name":{"type":"string"}},"required":["town_name"],"additionalProperties":false}`
	request := model.Request{Messages: question("What is the capital of France? Answer in JSON."), Schema: json.RawMessage(schema)}
	reply, err := p.task(ctx, request)
	if text := reply.Message.Text(); err == nil && gjson.Valid(text) && gjson.Get(text, "town_name").Type == gjson.String {
		return diag.List{keepsSchema.New()}
	}
	if err := p.answerAsJSON(ctx); err != nil {
		return append(diag.List{jsonFails.New()}, diag.From(err)...)
	}
	return diag.List{ignoresSchema.New()}
}

// answerAsJSON does what a JSON skill does: the form is in the prompt, the answer is checked, and one repair is allowed.
func (p *prober) answerAsJSON(ctx context.Context) error {
	spec, _ := answer.Parse(diag.WholeFile("", `{"type":"object","properties":{"capital":{"type":"string"}},"required":["capital"]}`))
	request := model.Request{Messages: question("What is the capital of France?\n\n" + spec.Instruction()), Schema: spec.Schema()}
	reply, err := p.task(ctx, request)
	if err != nil {
		return err
	}
	if _, err = spec.Read(reply.Message.Text()); err == nil {
		return nil
	}
	if reply, err = p.task(ctx, agent.Repair(request, reply.Message, spec, err)); err == nil {
		_, err = spec.Read(reply.Message.Text())
	}
	return err
}

// limitation is the failure of a feature that only some skills need.
func limitation(err error) diag.List {
	findings := diag.From(err)
	for _, finding := range findings {
		finding.WithSeverity(diag.Warning)
	}
	return findings
}
