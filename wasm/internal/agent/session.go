package agent

import (
	"context"
	"errors"
	"sync"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
)

// UsualCalls is the model calls that a session may make, until Allow raises it.
const UsualCalls = 50

// TooManyCalls ends a turn that has used up its session's budget.
var TooManyCalls = diag.Define(diag.Error, "run.too-many-calls", "The run reached its limit of {limit} model calls.", "本次运行已达到 {limit} 次模型调用的上限。").
	WithFix("Give it less to do at a time. If it asked for more calls, agree.", "请减少每次处理的内容；如果它请求更多调用次数，请同意。").
	WithCommandFix("Give it less to do at a time. If it asked for more calls, agree; the command takes --yes.")

// Client is a *model.Client, or something around one that records or replays.
type Client interface {
	Stream(ctx context.Context, target model.Target, request model.Request, on func(model.Delta)) (model.Reply, error)
}

// Session is what agents that work together share: one budget, and what they learn of servers. They may run at once.
type Session struct {
	client Client

	mu           sync.Mutex
	calls, limit int
	usage        model.Usage
	quirks       map[string]model.Quirks
}

// NewSession begins with a budget of UsualCalls.
func NewSession(client Client) *Session {
	return &Session{client: client, limit: UsualCalls, quirks: map[string]model.Quirks{}}
}

// Calls returns how many model calls were made, and how many may be.
func (s *Session) Calls() (made, limit int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls, s.limit
}

// Allow sets the limit of model calls.
func (s *Session) Allow(limit int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limit = limit
}

// Usage adds up the tokens of all calls.
func (s *Session) Usage() model.Usage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.usage
}

// Overflow is a server's refusal of a request as too long, beside our own count of its tokens.
type Overflow struct {
	*model.ContextError
	Estimate int
}

// EstimatedLimit is the server's limit by our count, for a tokenizer that needs more tokens than we guess.
func (o *Overflow) EstimatedLimit() int {
	if o.Needed > o.Estimate {
		return int(float64(o.Limit) * float64(o.Estimate) / float64(o.Needed))
	}
	return min(o.Limit, o.Estimate)
}

// stream makes one model call within the budget.
func (s *Session) stream(ctx context.Context, target model.Target, request model.Request, emit func(Event)) (model.Message, error) {
	s.mu.Lock()
	s.calls++
	limit, spent := s.limit, s.calls > s.limit
	if quirks, ok := s.quirks[target.Key()]; ok {
		target.Quirks = quirks
	}
	s.mu.Unlock()
	if spent {
		return model.Message{}, TooManyCalls.New(limit)
	}

	emit(Event{Request: &Request{request, target.Options(request)}})
	reply, err := s.client.Stream(ctx, target, request, func(delta model.Delta) { emit(Event{Delta: delta}) })
	if err == nil || reply.Message.Text() != "" {
		emit(Event{Reply: &reply})
	}
	if reply.Learned {
		emit(Event{Quirks: map[string]model.Quirks{target.Key(): reply.Quirks}})
	}
	if refusal, tooLong := errors.AsType[*model.ContextError](err); tooLong {
		err = &Overflow{refusal, request.EstimatedTokens()}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.usage.PromptTokens += reply.Usage.PromptTokens
	s.usage.CompletionTokens += reply.Usage.CompletionTokens
	if reply.Learned {
		s.quirks[target.Key()] = reply.Quirks
	}
	return reply.Message, err
}
