package siyuan

import (
	"context"
	"sync"
	"time"
)

// redrawTime is generous: the kernel waits 200 ms, and then each editor fetches the note and draws it.
const redrawTime = 3 * time.Second

// redraws are those that may be under way. An editor draws the copy that it fetched over any write made meanwhile.
type redraws struct {
	mu      sync.Mutex
	askedAt map[string]time.Time
	// touched holds the notes among them that a later write is for.
	touched []string
}

func (r *redraws) ask(noteID string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.askedAt == nil {
		r.askedAt = map[string]time.Time{}
	}
	r.askedAt[noteID] = time.Now()
}

func (r *redraws) touch(noteID string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, asked := r.askedAt[noteID]; asked {
		r.touched = append(r.touched, noteID)
	}
}

// overtaken returns the touched notes whose redraw may have fetched them before a write, and forgets them.
func (r *redraws) overtaken() (noteIDs []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, noteID := range r.touched {
		if time.Since(r.askedAt[noteID]) < redrawTime {
			noteIDs = append(noteIDs, noteID)
		}
		delete(r.askedAt, noteID)
	}
	r.touched = nil
	return noteIDs
}

// redraw has open editors draw a note afresh.
func (c *Client) redraw(ctx context.Context, noteID string) error {
	c.redraws.ask(noteID)
	return c.Call(ctx, "ui/reloadProtyle", object{"id": noteID}, nil)
}

// redrawOvertaken follows each write. The write is saved either way, so a failure here is not its failure.
func (c *Client) redrawOvertaken(ctx context.Context) {
	for _, noteID := range c.redraws.overtaken() {
		_ = c.redraw(ctx, noteID)
	}
}
