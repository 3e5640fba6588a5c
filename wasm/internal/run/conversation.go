package run

import (
	"context"
	"encoding/json"
	"slices"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/tool"
)

var (
	toolBudget = diag.Define(diag.Warning, "run.tool-budget",
		"The model has used its {count} tool calls, and was asked to answer with what it has.", "模型已用完 {count} 次工具调用，现已要求它根据已有信息作答。").
		WithFix("Raise max_tool_calls in the skill if it needs more.", "如需更多次数，请调大技能中的 max_tool_calls。")
	emptyAnswer = diag.Define(diag.Error, "run.empty-answer", "The model gave an empty answer.", "模型的回答为空。").
			WithFix("Try again, or choose another model.", "请重试，或换一个模型。")
)

// response is a model's last word: its text, and for a JSON skill the valid data in it.
type response struct {
	text string
	data json.RawMessage
	// conversations led to it: one, or one for each part.
	conversations []Conversation
	// parts has the unfiltered answer for each part of the blocks.
	parts []string
	// settledOn is the basis of data that the skill's rules gave, which is not held to the input again.
	settledOn *answer.Basis
	// unusable is why a part has no answer, in a run that goes on without it. unusableParts has a warning for each such part.
	unusable      error
	unusableParts diag.List
}

// conversation is an agent about to take a turn for a skill.
type conversation struct {
	Conversation
	agent agent.Agent
	job   *job
	// step is the Step of the events, for a part of a long note.
	step string
	// opened is the number of messages before the first answer, once there is a follow-up.
	opened int
	// calledTools and acted are about this turn.
	calledTools, acted bool
}

// plain is a conversation with the skill's model, and neither its tools nor its JSON.
func (j *job) plain(prompt string) *conversation {
	c := &conversation{job: j, agent: agent.Agent{
		Session: j.agents, Target: j.target, Temperature: j.skill.Temperature, TopP: j.skill.TopP, MaxTokens: j.skill.MaxTokens,
	}}
	c.agent.Emit, c.Transcript = c.report, c.agent.Open("", nil, prompt)
	return c
}

// opening is the skill's own conversation, with a text in place of the long one.
func (j *job) opening(ctx context.Context, text string) (*conversation, error) {
	c, err := j.ownOpening(ctx, text)
	c.askForSources()
	return c, err
}

func (j *job) ownOpening(ctx context.Context, text string) (*conversation, error) {
	c, vars := j.plain(""), j.withText(text)
	c.agent.Input, _ = vars["selection"].(string)
	if j.skill.MaxToolCalls > 0 {
		c.agent.Tools, c.agent.MaxToolCalls = c, j.skill.MaxToolCalls
	}
	if j.skill.Output != nil {
		c.agent.Format, c.agent.Distinct = j.skill.Output, j.skill.Rules != nil
	}
	system, user, err := j.skill.Messages(ctx, vars, j.bound, c.agent.Input, j.Now)
	var examples []agent.Example
	for _, example := range j.skill.Examples {
		examples = append(examples, agent.Example{Input: j.skill.Output.Number(example.Input), Answer: example.Answer})
	}
	language, _ := j.vars["inputLanguage"].(string)
	c.Transcript = j.withAttached(c.agent.Open(system, ExamplesIn(language, examples), user))
	return c, err
}

// ExamplesIn keeps the examples in a language, or all of them if none is.
func ExamplesIn(language string, examples []agent.Example) []agent.Example {
	matching := slices.DeleteFunc(slices.Clone(examples), func(e agent.Example) bool { return LanguageOf(e.Input) != language })
	if len(matching) == 0 {
		return examples
	}
	return matching
}

func (c *conversation) request() model.Request {
	return c.agent.Request(c.job.withAttached(c.Transcript))
}

func (c *conversation) tokens() int { return c.request().EstimatedTokens() }

// answer takes the turn. Beside an error it returns the text that did arrive.
func (c *conversation) answer(ctx context.Context) (response, error) {
	answer, err := c.ask(ctx)
	if err == nil && blank(answer.Text) && !c.acted {
		err = emptyAnswer.New()
	}
	after := c.Conversation
	after.Transcript = answer.Transcript
	return response{text: answer.Text, data: answer.Data, conversations: []Conversation{after}}, err
}

// Schemas implements agent.Tools.
func (c *conversation) Schemas() []model.ToolSchema { return c.job.toolset.Schemas() }

// Call implements agent.Tools.
func (c *conversation) Call(ctx context.Context, calls []model.ToolCall) (results []string) {
	c.calledTools = true
	c.job.calledTools.Store(true)
	report := func(trace tool.Trace) { c.job.emit(Event{Step: c.step, Tool: &trace}) }
	for _, trace := range c.job.toolset.Call(ctx, calls, report) {
		results = append(results, trace.Result)
		if trace.Acted {
			c.job.noteActed(trace.Name)
		}
		c.acted = c.acted || trace.Acted || trace.OK && trace.Name == "runSkill" && c.job.hasActed()
		if c.job.skill.Uses("toolCalls") {
			c.Calls = append(slices.Clip(c.Calls), Call{Name: trace.Name, Arguments: trace.Arguments, OK: trace.OK, Data: string(trace.Data)})
		}
	}
	return results
}

func (c *conversation) report(e agent.Event) {
	event := Event{Step: c.step, Text: e.Text, Reasoning: e.Reasoning, Restart: e.Restart, Notice: e.Notice}
	switch {
	case e.Request != nil:
		event.Request = new(describeSent(*e.Request))
	case e.Reply != nil:
		event.Reply = &ModelReply{Content: e.Reply.Message.Text(), ToolCalls: e.Reply.Message.Calls(), Usage: e.Reply.Usage}
	case e.ToolsSpent != nil:
		event.Notice = toolBudget.New(*e.ToolsSpent)
	case e.Quirks != nil:
		event.Learned = &Learned{Quirks: e.Quirks}
	}
	c.job.emit(event)
}

// describeSent has the values that go to this model: the user's over the skill's, less what its server refuses.
func describeSent(request agent.Request) ModelRequest {
	sent := describe(request.Request)
	sent.Fields = request.Fields
	sent.Temperature, sent.TopP, sent.MaxTokens = pop[float64](sent.Fields, "temperature"), pop[float64](sent.Fields, "top_p"), pop[int](sent.Fields, "max_tokens")
	return sent
}

func pop[T any](fields model.Fields, name string) *T {
	var value T
	if json.Unmarshal(fields[name], &value) != nil {
		return nil
	}
	delete(fields, name)
	return &value
}

func describe(request model.Request) ModelRequest {
	described := ModelRequest{
		Messages: model.Flatten(request.Messages), Schema: request.Schema, EstimatedTokens: request.EstimatedTokens(),
		Temperature: request.Temperature, TopP: request.TopP, MaxTokens: request.MaxTokens,
	}
	for _, tool := range request.OfferedTools() {
		described.Tools = append(described.Tools, OfferedTool(tool))
	}
	return described
}
