package toolbox

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

const maxKeptData = 256 << 10

// Answer is what a call once got from SiYuan, the network or the user.
type Answer struct {
	Tool, Arguments, Text string
	// Data is nil when it is Text, read as JSON if it is that.
	Data json.RawMessage
}

// Replay answers calls in a test, which has none of those three.
type Replay struct {
	mu      sync.Mutex
	answers []Answer
	used    []bool
}

// NewReplay serves one run.
func NewReplay(answers []Answer) *Replay {
	return &Replay{answers: answers, used: make([]bool, len(answers))}
}

// take prefers an answer to the same arguments, and then one not yet given, since a live model words its calls anew.
func (r *Replay) take(name, arguments string) (result siyuan.Result, found bool) {
	if r == nil {
		return result, false
	}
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

func sameJSON(a, b string) bool {
	return textutil.JSON(gjson.Parse(a).Value()) == textutil.JSON(gjson.Parse(b).Value())
}

// replayable has a tool take its answers from the host's Replay, and note in its trace what a Replay would need.
func (b *Box) replayable(declared skill.Tool, t *tool) *tool {
	if t == nil {
		return nil
	}
	outside := declared.Script == nil && !slices.Contains([]string{"readSkillFile", "getSkill", "runSkill"}, t.Name)
	readsData := len(b.skill.StepTools) > 0 || b.skill.Uses("toolCalls")
	return &tool{t.ToolSchema, func(arguments json.RawMessage) (job, error) {
		checked, err := t.prepare(arguments)
		return job{checked.alone, func(ctx context.Context, trace *Trace) (siyuan.Result, error) {
			if result, found := b.host.Replay.take(t.Name, string(arguments)); found {
				return result, nil
			}
			trace.Outside = outside
			result, err := checked.run(ctx, trace)
			if trace.Outside && readsData && err == nil {
				if data := textutil.JSON(result.Data); len(data) <= maxKeptData {
					trace.Kept = json.RawMessage(data)
				}
			}
			return result, err
		}}, err
	}}
}
