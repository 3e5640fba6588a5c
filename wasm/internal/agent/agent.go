// Package agent is the loop: ask a model, call its tools, and repeat until it answers.
// It holds no state between turns: the caller keeps the transcript, which is plain data.
package agent

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
)

var (
	repairing = diag.Define(diag.Info, "run.repairing", "The first answer did not fit the schema ({cause}), so the model was asked again.", "第一次的回答不符合结构要求（{cause}），已重新请求。")
	// Malformed ends a turn whose JSON could not be repaired.
	Malformed = diag.Define(diag.Error, "run.malformed", "The model twice gave an answer that does not fit the schema: {cause}", "模型两次给出的回答都不符合结构要求：{cause}").
			WithFix("Try again, or choose a larger model.", "请重试，或换一个更大的模型。")
)

// What the loop itself says to a model.
const (
	notRun      = "Not run: no tool calls are left."
	answerNow   = "No tool calls are left. Give your final answer now, from what you have."
	answerAgain = "\nAnswer again with only the corrected JSON."
)

// Tools are what a model may call.
type Tools interface {
	Schemas() []model.ToolSchema
	// Call returns what the model is told of each call, also of one that failed.
	Call(ctx context.Context, calls []model.ToolCall) []string
}

// Format is the form of an answer in JSON.
type Format interface {
	Schema() json.RawMessage
	// Instruction describes the form, for a server that applies no schema.
	Instruction() string
	// Read finds the data in a reply. Its error tells the model what to mend.
	Read(reply string) (json.RawMessage, error)
}

// Agent is a model with its tools, and the form that it must answer in.
type Agent struct {
	Session *Session
	Target  model.Target
	// Tools may be nil. MaxToolCalls is for each turn.
	Tools        Tools
	MaxToolCalls int
	// Format is nil for an answer in text.
	Format            Format
	Temperature, TopP *float64
	MaxTokens         *int
	// Input and Distinct are as in model.Request.
	Input    string
	Distinct bool
	// Emit may be nil.
	Emit func(Event)
}

// Event is one thing that happened in a turn. One field is set.
type Event struct {
	// Request opens a model call, and Reply ends it.
	Request *Request
	model.Delta
	Reply *model.Reply
	// ToolsSpent is the number of tool calls after which the model was told to answer with what it has.
	ToolsSpent *int
	// Quirks, by Target.Key, are for the host to store in its settings.
	Quirks map[string]model.Quirks
}

// Request is a model call as it goes out.
type Request struct {
	model.Request
	// Fields are the other members of its body: the user's over the agent's, less what the server refuses.
	Fields model.Fields
}

// Answer is the model's last word in a turn.
type Answer struct {
	// Text may be empty. Beside an error it is what did arrive.
	Text string
	// Data is valid for the agent's Format.
	Data json.RawMessage
	// Transcript goes on to this answer. A follow-up is Transcript.With its words.
	Transcript Transcript
}

// Request is the first call that a turn makes.
func (a Agent) Request(transcript Transcript) model.Request {
	request := model.Request{Messages: slices.Clip(transcript), Input: a.Input, Distinct: a.Distinct, Temperature: a.Temperature, TopP: a.TopP, MaxTokens: a.MaxTokens}
	if a.Tools != nil {
		request.Tools = a.Tools.Schemas()
	}
	// A server that holds the reply to a schema leaves no way to call a tool.
	if a.Format != nil && len(request.Tools) == 0 {
		request.Schema = a.Format.Schema()
	}
	return request
}

// Answer takes one turn. An answer that does not fit the Format is asked for once more.
func (a Agent) Answer(ctx context.Context, transcript Transcript) (Answer, error) {
	request := a.Request(transcript)
	reply, err := a.untilText(ctx, &request)
	if err != nil {
		return Answer{Text: reply.Text()}, err
	}
	var data json.RawMessage
	if a.Format != nil {
		if data, err = a.Format.Read(textOf(reply)); err != nil {
			a.emit(Event{Delta: model.Delta{Notice: repairing.New(err)}})
			if reply, err = a.untilText(ctx, new(Repair(request, reply, a.Format, err))); err != nil {
				return Answer{}, err
			}
			if data, err = a.Format.Read(textOf(reply)); err != nil {
				return Answer{}, Malformed.New(err)
			}
		}
	}
	return Answer{Text: textOf(reply), Data: data, Transcript: Transcript(request.Messages).answered(reply)}, nil
}

// Repair follows up a request whose reply does not fit the format.
func Repair(request model.Request, reply model.Message, format Format, fault error) model.Request {
	// Some servers give nothing in JSON mode for a model that reasons, and would do so again.
	silenced := len(request.Schema) > 0 && strings.TrimSpace(reply.Text()) == ""
	request.Messages = append(slices.Clip(request.Messages), reply, model.Say("user", fault.Error()+answerAgain))
	request.NoToolCalls, request.Schema = true, format.Schema()
	if silenced {
		request.Schema = nil
	}
	return request
}

// untilText adds each round of tool calls to the request, and returns the reply that follows them.
func (a Agent) untilText(ctx context.Context, request *model.Request) (model.Message, error) {
	for used := 0; ; {
		reply, err := a.Session.stream(ctx, a.Target, *request, a.emit)
		calls := reply.Calls()
		if err != nil || len(calls) == 0 || request.NoToolCalls {
			reply.Parts = slices.DeleteFunc(slices.Clone(reply.Parts), func(p model.Part) bool { return p.Call != nil })
			return reply, err
		}
		var results []string
		if a.Tools != nil {
			results = a.Tools.Call(ctx, calls[:min(len(calls), a.MaxToolCalls-used)])
		}
		used += len(results)
		request.Messages = append(request.Messages, reply)
		// Calls past the budget are answered too: servers refuse a history with one left open.
		for i, call := range calls {
			result := notRun
			if i < len(results) {
				result = results[i]
			}
			request.Messages = append(request.Messages, model.Answering(call, result))
		}
		if made, limit := a.Session.Calls(); used >= a.MaxToolCalls || limit-made <= 1 {
			a.emit(Event{ToolsSpent: new(used)})
			request.Messages, request.NoToolCalls = append(request.Messages, model.Say("user", answerNow)), true
		}
	}
}

func (a Agent) emit(event Event) {
	if a.Emit != nil {
		a.Emit(event)
	}
}

func textOf(reply model.Message) string { return strings.Trim(reply.Text(), "\n") }
