package run

import (
	"cmp"
	"context"
	"sync"
)

// ConfirmOnce makes an answer, yes or no, hold for all later runs of the runner. It holds `asking` while it asks.
func (r *Runner) ConfirmOnce(asking sync.Locker) {
	answers, confirm := map[string]bool{}, r.Confirm
	r.Confirm = func(ctx context.Context, asked Confirmation) (yes bool, err error) {
		asking.Lock()
		defer asking.Unlock()
		key := cmp.Or(asked.Key, asked.Question.Message)
		yes, answered := answers[key]
		if !answered && confirm != nil {
			yes, err = confirm(ctx, asked)
			answers[key] = yes
		}
		return yes, err
	}
}
