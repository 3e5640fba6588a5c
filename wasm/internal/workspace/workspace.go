// Package workspace reads a user's notes, and is the one guard of every write to them:
// the filter, read-only notes, turns, staleness, consent and the journal.
package workspace

import (
	"context"
	"slices"
	"sync"

	"siyuan-copilot/wasm/internal/siyuan"
)

// Lock waits until nothing else in the host holds the name: no other worker, window or process.
type Lock func(ctx context.Context, name string) (release func(), err error)

// Workspace is the one behind a kernel.
type Workspace struct {
	*siyuan.Client
	// Lock may be nil where this process is the only writer.
	Lock Lock
}

// turns holds a channel with room for one for each name, so that a wait can be cancelled.
var turns sync.Map

// takeTurn waits for the turns of notes or notebooks. It takes them in order, so that two writers cannot wait for each other.
func (w *Workspace) takeTurn(ctx context.Context, ids ...string) (release func(), err error) {
	var held []func()
	release = func() {
		for _, free := range slices.Backward(held) {
			free()
		}
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		stored, _ := turns.LoadOrStore(id, make(chan struct{}, 1))
		turn := stored.(chan struct{})
		select {
		case turn <- struct{}{}:
			held = append(held, func() { <-turn })
		case <-ctx.Done():
			release()
			return nil, context.Cause(ctx)
		}
		if w.Lock == nil {
			continue
		}
		// The name is that of noteTurn in web/lock.ts.
		free, err := w.Lock(ctx, "note-"+id)
		if err != nil {
			release()
			return nil, err
		}
		held = append(held, free)
	}
	return release, nil
}
