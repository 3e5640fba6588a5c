package batch

import (
	"context"
	"slices"
	"sync"

	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/tools"
)

// askOnce makes an answer "for this run" hold for the whole batch, and puts one question at a time.
func askOnce(runner *run.Runner) {
	var asking sync.Mutex
	confirmed, allowed := map[string]bool{}, map[string]bool{}
	confirm, consent := runner.Confirm, runner.Tools.Consent
	runner.Confirm = func(ctx context.Context, asked run.Confirmation) (yes bool, err error) {
		asking.Lock()
		defer asking.Unlock()
		yes, answered := confirmed[asked.Question.Message]
		if !answered && confirm != nil {
			yes, err = confirm(ctx, asked)
			confirmed[asked.Question.Message] = yes
		}
		return yes, err
	}
	runner.Tools.Consent = func(ctx context.Context, asked tools.ConsentRequest) (tools.Decision, error) {
		asking.Lock()
		defer asking.Unlock()
		lasting := asked.Covers != nil && slices.Contains(asked.Choices, tools.AllowRun)
		right := ""
		if lasting {
			right = asked.Skill + "\x00" + asked.Tool + "\x00" + asked.Covers.En
		}
		switch {
		case lasting && allowed[right]:
			return tools.AllowRun, nil
		case consent == nil:
			return tools.Deny, nil
		}
		decision, err := consent(ctx, asked)
		allowed[right] = err == nil && (decision == tools.AllowRun || decision == tools.AllowAlways)
		return decision, err
	}
}
