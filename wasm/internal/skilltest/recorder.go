package skilltest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/run"
)

// Recorder passes calls on to a real model and keeps the answers.
type Recorder struct {
	Model run.Model
	// Chosen stands in for the preference of every skill in the run.
	Chosen *model.Ref

	mu      sync.Mutex
	names   map[string]bool
	context map[string]int
	calls   []Exchange
	trouble error
}

// Resolve implements run.Model.
func (r *Recorder) Resolve(ctx context.Context, s model.Settings, skillID, preference string, confirm func(model.Question) (bool, error)) (choice model.Choice, err error) {
	if r.Chosen != nil {
		choice.Target, err = s.Target(*r.Chosen)
	} else {
		choice, err = r.Model.Resolve(ctx, s, skillID, preference, confirm)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.trouble = err
		return choice, err
	}
	if r.names == nil {
		r.names, r.context = map[string]bool{}, map[string]int{}
	}
	r.names[choice.Model] = true
	// A replay remembers nothing of the model, so the recording must hold its refusal of pictures.
	if choice.RefusedImages() != nil {
		choice.Quirks.Images = ""
	}
	if choice.ContextTokens > 0 {
		r.context[skillID] = choice.ContextTokens
	}
	return choice, nil
}

// Stream implements run.Model.
func (r *Recorder) Stream(ctx context.Context, target model.Target, request model.Request, on func(model.Delta)) (model.Reply, error) {
	reply, err := r.Model.Stream(ctx, target, request, on)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case err == nil || model.ModelsFault(err):
		r.calls = append(r.calls, newExchange(request, reply, err))
	case ctx.Err() == nil:
		r.trouble = err
	}
	return reply, err
}

// Recorded returns what was recorded, for the caller to name and time. The error is a server's, and makes the recorded run useless.
func (r *Recorder) Recorded() (RecordedRun, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	saved := RecordedRun{Model: strings.Join(slices.Sorted(maps.Keys(r.names)), "+"), ContextTokens: r.context, Calls: r.calls}
	if r.Chosen != nil {
		saved.Model = r.Chosen.Model
	}
	return saved, r.trouble
}
