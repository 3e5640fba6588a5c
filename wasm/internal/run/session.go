package run

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/toolbox"
)

// usualModelCalls bounds a run, nested skills included, unless the user agrees to more.
const usualModelCalls = 50

var (
	tooManyCalls = diag.Define(diag.Error, "run.too-many-calls", "The run reached its limit of {limit} model calls.", "本次运行已达到 {limit} 次模型调用的上限。").
			WithFix("Give it less to do at a time. If it asked for more calls, agree; the command takes --yes.", "请减少单次处理的内容；如果它请求了更多次数，请同意，命令行可用 --yes。")
	askMoreCalls = diag.Define(diag.Warning, "run.ask-more-calls",
		"The text has {parts} parts, so this run may call the model up to {calls} times. The usual limit is {usual}. Go on?",
		"文本分为 {parts} 段，本次运行最多会调用模型 {calls} 次，通常的上限是 {usual} 次。继续吗？")
	overridden = diag.Define(diag.Info, "run.model-overridden", "The skill prefers {wanted}; {model} is used, as asked.", "技能首选 {wanted}；已按要求使用 {model}。")
)

// session is what a run shares with the skills nested in it: one budget, one set of rights, one stream of events.
type session struct {
	*Runner
	tools    *toolbox.Session
	started  time.Time
	model    string
	reusable map[string]StepResult

	// asking keeps parallel steps to one question at a time, and guards agreed, the answers about models.
	asking sync.Mutex
	agreed map[string]bool

	mu              sync.Mutex
	sink            func(Event)
	calls, maxCalls int
	usage           model.Usage
	quirks          map[string]model.Quirks
	finishedSteps   map[string]StepResult
}

func newSession(r *Runner, request Request, sink func(Event)) *session {
	s := &session{
		Runner: r, started: time.Now(), model: request.Model, reusable: request.Reuse, sink: sink, maxCalls: usualModelCalls,
		agreed: map[string]bool{}, quirks: map[string]model.Quirks{}, finishedSteps: map[string]StepResult{},
	}
	host := r.Tools
	host.Wrote = func(entry toolbox.JournalEntry) { s.emit(Event{Wrote: &entry}) }
	host.Granted = func(grant toolbox.Grant) { s.emit(Event{Learned: &Learned{Grant: &grant}}) }
	s.tools = toolbox.NewSession(host)
	return s
}

func (s *session) emit(event Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	event.At = time.Since(s.started).Milliseconds()
	s.sink(event)
}

func (s *session) confirm(ctx context.Context, question *diag.Diagnostic) (bool, error) {
	if s.Confirm == nil {
		return false, nil
	}
	return s.Confirm(ctx, Confirmation{Question: question})
}

// chooseModel resolves a skill's preference, which the request's own model overrides.
func (s *session) chooseModel(ctx context.Context, skillID, preference string) (model.Choice, error) {
	wanted := preference
	if s.model != "" {
		wanted = s.model
	}
	choice, err := s.Chat.Resolve(ctx, s.Models, skillID, wanted, func(question model.Question) (bool, error) {
		s.asking.Lock()
		defer s.asking.Unlock()
		if yes, answered := s.agreed[question.Key]; answered {
			return yes, nil
		}
		yes, err := s.confirm(ctx, question.Text)
		s.agreed[question.Key] = yes
		if yes {
			s.emit(Event{Learned: &Learned{Approved: question.Key}})
		}
		return yes, err
	})
	if choice.Notice == nil && preference != "" && wanted != preference && !model.SameModel(preference, choice.Model) {
		choice.Notice = overridden.New(preference, choice.Model)
	}
	return choice, err
}

func (s *session) callsLeft() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.maxCalls - s.calls
}

// reserve makes sure, before the first of them, that the budget holds a call for each part.
func (s *session) reserve(ctx context.Context, parts int) error {
	s.asking.Lock()
	defer s.asking.Unlock()
	s.mu.Lock()
	calls, limit := s.calls, s.maxCalls
	s.mu.Unlock()
	if calls+parts < limit {
		return nil
	}
	// A part may need a repair, and the answers may need combining.
	larger := limit + 2*parts
	if yes, err := s.confirm(ctx, askMoreCalls.New(parts, larger, usualModelCalls)); err != nil {
		return err
	} else if !yes {
		return tooManyCalls.New(limit)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.maxCalls = larger
	return nil
}

// stream makes one model call within the budget, with what earlier calls learned of the server.
func (s *session) stream(ctx context.Context, target model.Target, request model.Request, emit func(Event)) (model.Reply, error) {
	s.mu.Lock()
	s.calls++
	limit, spent := s.maxCalls, s.calls > s.maxCalls
	if quirks, ok := s.quirks[target.Key()]; ok {
		target.Quirks = quirks
	}
	s.mu.Unlock()
	if spent {
		return model.Reply{}, tooManyCalls.New(limit)
	}

	emit(Event{Request: new(describeSent(target, request))})
	reply, err := s.Chat.Stream(ctx, target, request, func(d model.Delta) {
		emit(Event{Text: d.Text, Reasoning: d.Reasoning, Restart: d.Restart, Notice: d.Notice})
	})
	if err == nil || reply.Message.Content != "" {
		emit(Event{Reply: &ModelReply{Content: reply.Message.Content, ToolCalls: reply.Message.ToolCalls, Usage: reply.Usage}})
	}
	if reply.Learned {
		emit(Event{Learned: &Learned{Quirks: map[string]model.Quirks{target.Key(): reply.Quirks}}})
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.usage.PromptTokens += reply.Usage.PromptTokens
	s.usage.CompletionTokens += reply.Usage.CompletionTokens
	if reply.Learned {
		s.quirks[target.Key()] = reply.Quirks
	}
	return reply, err
}

// describeSent has the values that go to this model: the user's over the skill's, less what its server refuses.
func describeSent(target model.Target, request model.Request) ModelRequest {
	sent := describe(request)
	sent.Fields = target.Options(request)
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
		Messages: slices.Clone(request.Messages), Schema: request.Schema,
		Temperature: request.Temperature, TopP: request.TopP, MaxTokens: request.MaxTokens,
	}
	const tokensAroundMessage = 4
	for _, message := range request.Messages {
		described.EstimatedTokens += tokensAroundMessage + model.EstimateTokens(message.Content)
	}
	if request.NoToolCalls {
		return described
	}
	for _, tool := range request.Tools {
		described.Tools = append(described.Tools, OfferedTool(tool))
		described.EstimatedTokens += model.EstimateTokens(tool.Name + tool.Description + string(tool.Parameters))
	}
	return described
}
