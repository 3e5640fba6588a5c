package jobs

import (
	"context"
	"slices"
	"sync"

	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/toolbox"
)

// askOnce makes an answer "for this run" hold for the whole batch, and puts one question at a time.
func askOnce(runner *run.Runner) {
	var asking sync.Mutex
	runner.ConfirmOnce(&asking)
	allowed, consent := map[string]bool{}, runner.Tools.Consent
	runner.Tools.Consent = func(ctx context.Context, asked toolbox.ConsentRequest) (toolbox.Decision, error) {
		asking.Lock()
		defer asking.Unlock()
		lasting := asked.Covers != nil && slices.Contains(asked.Choices, toolbox.AllowRun)
		right := ""
		if lasting {
			right = asked.Skill + "\x00" + asked.Tool + "\x00" + asked.Covers.En
		}
		switch {
		case lasting && allowed[right]:
			return toolbox.AllowRun, nil
		case consent == nil:
			return toolbox.Deny, nil
		}
		decision, err := consent(ctx, asked)
		allowed[right] = err == nil && (decision == toolbox.AllowRun || decision == toolbox.AllowAlways)
		return decision, err
	}
}
