package run

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/toolbox"
)

var (
	toolBudget = diag.Define(diag.Warning, "run.tool-budget",
		"The model has used its {count} tool calls, and was asked to answer with what it has.", "模型已用完 {count} 次工具调用，现已要求它根据已有信息作答。").
		WithFix("Raise max_tool_calls in the skill if it needs more.", "如需更多次数，请调大技能中的 max_tool_calls。")
	repairing = diag.Define(diag.Info, "run.repairing", "The answer does not fit the skill's schema ({cause}); asking once more.", "回答不符合技能的结构要求（{cause}），正在重新请求一次。")
	// Malformed ends a run whose JSON could not be repaired.
	Malformed = diag.Define(diag.Error, "run.malformed", "The model twice gave an answer that does not fit the skill's schema: {cause}", "模型两次给出的回答都不符合技能的结构要求：{cause}").
			WithFix("Try again, or choose a larger model.", "请重试，或换一个更大的模型。")
	emptyAnswer = diag.Define(diag.Error, "run.empty-answer", "The model gave an empty answer.", "模型的回答为空。").
			WithFix("Try again, or choose another model.", "请重试，或换一个模型。")
)

// What the engine itself says to a model.
const (
	notRun      = "Not run: no tool calls are left."
	answerNow   = "No tool calls are left. Give your final answer now, from what you have."
	answerAgain = "\nAnswer again with only the corrected JSON."
)

// response is a model's last word: its text, and for a JSON skill the valid data in it.
type response struct {
	text string
	data json.RawMessage
	// calls are the tools that it called on the way.
	calls []toolbox.Trace
}

// conversation is the one loop: ask, call tools, repeat.
type conversation struct {
	*job
	model.Request
	// part is the Step of the events, for a part of a long note.
	part string
	// plain asks for text from a skill that otherwise asks for JSON.
	plain     bool
	toolCalls int
	traces    []toolbox.Trace
}

// opening builds the first request from the variables, whose `selection` is the input.
func (j *job) opening(ctx context.Context, vars map[string]any) (model.Request, error) {
	input, _ := vars["selection"].(string)
	system, user, err := j.skill.Messages(ctx, vars, j.bound, input, j.Now)
	request := j.plainRequest(user)
	request.Input = input
	if j.skill.MaxToolCalls > 0 {
		request.Tools = j.box.Schemas()
	}
	if spec := j.skill.Output; spec != nil {
		// After examples, the last turn must look like theirs.
		if len(j.skill.Examples) > 0 {
			system = strings.TrimSpace(system + "\n\n" + spec.Instruction())
		} else {
			appendToPrompt(request, spec.Instruction())
		}
		// A server that holds the reply to a schema leaves no way to call a tool.
		if len(request.Tools) == 0 {
			request.Schema = spec.Schema()
		}
	}
	request.Messages = append(j.exampleTurns(), request.Messages...)
	if system != "" {
		request.Messages = slices.Insert(request.Messages, 0, model.Message{Role: "system", Content: system})
	}
	return request, err
}

func (j *job) plainRequest(prompt string) model.Request {
	return model.Request{
		Messages:    []model.Message{{Role: "user", Content: prompt}},
		Temperature: j.skill.Temperature, TopP: j.skill.TopP, MaxTokens: j.skill.MaxTokens,
	}
}

func appendToPrompt(request model.Request, text string) {
	request.Messages[len(request.Messages)-1].Content += "\n\n" + text
}

func (j *job) withRefinements(request model.Request) model.Request {
	for _, refinement := range j.request.Refinements {
		request.Messages = append(request.Messages,
			model.Message{Role: "assistant", Content: refinement.Reply}, model.Message{Role: "user", Content: refinement.Instruction})
	}
	return request
}

// hold talks until there is an answer. Beside an error it returns the text that did arrive.
func (c *conversation) hold(ctx context.Context) (response, error) {
	text, err := c.untilText(ctx)
	spec := c.skill.Output
	if err == nil && blank(text) && (spec == nil || c.plain) {
		err = emptyAnswer.New()
	}
	if err != nil || spec == nil || c.plain {
		return response{text: text, calls: c.traces}, err
	}
	data, err := spec.Read(text)
	if err == nil {
		return response{text, data, c.traces}, nil
	}
	c.emit(Event{Notice: repairing.New(err)})
	c.Request = Repair(c.Request, spec, err)
	if text, err = c.untilText(ctx); err != nil {
		return response{}, err
	}
	if data, err = spec.Read(text); err != nil {
		return response{}, Malformed.New(err)
	}
	return response{text, data, c.traces}, nil
}

// Repair follows up a request whose last message is an answer that does not fit the schema.
func Repair(request model.Request, spec *answer.Spec, fault error) model.Request {
	// Some servers give nothing in JSON mode for a model that reasons, and would do so again.
	silenced := len(request.Schema) > 0 && blank(request.Messages[len(request.Messages)-1].Content)
	request.Messages = append(request.Messages, model.Message{Role: "user", Content: fault.Error() + answerAgain})
	request.NoToolCalls, request.Schema = true, spec.Schema()
	if silenced {
		request.Schema = nil
	}
	return request
}

func (c *conversation) untilText(ctx context.Context) (string, error) {
	for {
		reply, err := c.stream(ctx, c.target, c.Request, c.emit)
		if refusal, tooLong := errors.AsType[*model.ContextError](err); tooLong {
			err = &overflow{refusal, describe(c.Request).EstimatedTokens}
		}
		if err != nil {
			return reply.Message.Content, err
		}
		calls := reply.Message.ToolCalls
		if len(calls) == 0 || c.NoToolCalls {
			reply.Message.ToolCalls = nil
			c.Messages = append(c.Messages, reply.Message)
			return strings.Trim(reply.Message.Content, "\n"), nil
		}
		c.Messages = append(c.Messages, reply.Message)
		c.callTools(ctx, calls)
		if c.toolCalls >= c.skill.MaxToolCalls || c.callsLeft() <= 1 {
			c.emit(Event{Notice: toolBudget.New(c.toolCalls)})
			c.say(answerNow)
			c.NoToolCalls = true
		}
	}
}

// callTools answers every call, also those past the budget: servers refuse a history with one left open.
func (c *conversation) callTools(ctx context.Context, calls []model.ToolCall) {
	allowed := min(len(calls), c.skill.MaxToolCalls-c.toolCalls)
	c.toolCalls += allowed
	c.calledTools.Store(true)
	traces := c.box.Call(ctx, calls[:allowed], func(trace toolbox.Trace) { c.emit(Event{Tool: &trace}) })
	c.traces = append(c.traces, traces...)
	for i, call := range calls {
		result := notRun
		if i < allowed {
			result = traces[i].Result
		}
		c.Messages = append(c.Messages, model.Message{Role: "tool", ToolCallID: call.ID, Content: result})
	}
}

func (c *conversation) say(content string) {
	c.Messages = append(c.Messages, model.Message{Role: "user", Content: content})
}

func (c *conversation) emit(event Event) {
	event.Step = c.part
	c.job.emit(event)
}
