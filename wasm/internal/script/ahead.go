package script

// Getting a sandbox ready before its job comes. It is still used for that one job only.

import (
	"context"
	"time"
)

// topLevelTimeout bounds a script that is got ready. One that needs longer is left for its job, which has its own limit.
const topLevelTimeout = 2 * time.Second

// lot is a place where sandboxes can wait, by Job.Key.
type lot interface {
	open() (sandbox, error)
	park(ctx context.Context, key string, box sandbox)
	// take removes a sandbox from the lot. It returns nil if there is none.
	take(ctx context.Context, key string) sandbox
}

// parking is a Runtime that uses a waiting sandbox where there is one.
type parking struct{ lot }

func (p parking) Run(ctx context.Context, job Job) (Outcome, error) {
	if job.Key != "" {
		if box := p.take(ctx, job.Key); box != nil {
			return job.in(box).finish(ctx, true)
		}
	}
	return opener(p.open).Run(ctx, job)
}

// Prepare compiles the job's script and runs its top level, if the runtime can keep that for the next job with its Key.
// The script's function is not called. A script that fails here is not kept, so that its job meets the fault and reports it.
func Prepare(ctx context.Context, runtime Runtime, job Job) {
	p, parks := runtime.(parking)
	if !parks || job.Key == "" {
		return
	}
	if box := p.take(ctx, job.Key); box != nil {
		p.park(ctx, job.Key, box)
		return
	}
	box, err := p.open()
	if err != nil {
		return
	}
	job.Timeout = min(job.timeout(), topLevelTimeout)
	if job.in(box).evaluates(ctx) {
		p.park(ctx, job.Key, box)
	} else {
		box.end()
	}
}

// evaluates is true if the top level ran, and left nothing to wait for.
func (e *execution) evaluates(ctx context.Context) bool {
	if e.load(ctx) != nil {
		return false
	}
	now, err := e.advance(ctx, 0, input{Evaluate: true})
	return err == nil && now.Fault == nil && len(now.Calls) == 0 && now.Wait == nil
}
