package skilltest

import (
	"encoding/json"
	"sync"

	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
)

// toolAnswer is what a call once got from SiYuan, the network or the user.
type toolAnswer struct {
	Tool, Arguments, Text string
	// Data is nil when it is Text, read as JSON if it is that.
	Data json.RawMessage
}

// toolAnswers answers the calls of one run of a test, which has none of those three.
type toolAnswers struct {
	// results answer for the built-ins that they name, whoever calls them.
	results map[string]json.RawMessage
	answers []toolAnswer

	mu   sync.Mutex
	used map[int]bool
}

func newToolAnswers(results map[string]json.RawMessage, answers []toolAnswer) *toolAnswers {
	return &toolAnswers{results: results, answers: answers, used: map[int]bool{}}
}

func (r *toolAnswers) intercept(call toolbox.Call) (tool.Result, bool) {
	if !call.ByScript {
		if result, found := r.take(call.Name, call.Arguments); found {
			return result, true
		}
	}
	data, given := r.results[call.Name]
	return tool.Result{Data: data}, given && call.Builtin
}

// take prefers an answer to the same arguments, and then one not yet given, since a live model words its calls anew.
func (r *toolAnswers) take(name, arguments string) (result tool.Result, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	best, bestRank := -1, -1
	for i, answer := range r.answers {
		rank := 0
		if sameJSON(answer.Arguments, arguments) {
			rank += 2
		}
		if !r.used[i] {
			rank++
		}
		if answer.Tool == name && rank > bestRank {
			best, bestRank = i, rank
		}
	}
	if best < 0 {
		return result, false
	}
	r.used[best] = true
	answer := r.answers[best]
	switch result.Text = answer.Text; {
	case answer.Data != nil:
		result.Data = answer.Data
	case json.Valid([]byte(answer.Text)):
		result.Data = json.RawMessage(answer.Text)
	case answer.Text != "":
		result.Data = answer.Text
	}
	return result, true
}
