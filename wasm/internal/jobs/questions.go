package jobs

import (
	"context"
	"slices"
	"sync"

	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
)

// askOnce makes an answer "for this run" hold for the whole batch, and puts one question at a time.
func askOnce(runner *run.Runner) {
	var asking sync.Mutex
	runner.ConfirmOnce(&asking)
	allowed, consent := map[string]bool{}, runner.Tools.Consent
	runner.Tools.Consent = func(ctx context.Context, asked tool.ConsentRequest) (tool.Decision, error) {
		asking.Lock()
		defer asking.Unlock()
		lasting := asked.Covers != nil && slices.Contains(asked.Choices, tool.AllowRun)
		right := ""
		if lasting {
			right = asked.Skill + "\x00" + asked.Tool + "\x00" + asked.Covers.En
		}
		switch {
		case lasting && allowed[right]:
			return tool.AllowRun, nil
		case consent == nil:
			return tool.Deny, nil
		}
		decision, err := consent(ctx, asked)
		allowed[right] = err == nil && (decision == tool.AllowRun || decision == tool.AllowAlways)
		return decision, err
	}
}

// answerOnce is for notes that run one at a time: which database is meant is asked for the first only.
func answerOnce(runner *run.Runner) {
	answers, ask := map[string]string{}, runner.Tools.AskUser
	if ask == nil {
		return
	}
	runner.Tools.AskUser = func(ctx context.Context, question tool.Question) (_ string, err error) {
		key := textutil.JSON(question)
		if _, answered := answers[key]; !answered {
			answers[key], err = ask(ctx, question)
		}
		return answers[key], err
	}
}
