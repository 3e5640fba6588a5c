package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/toolbox"
)

// A save holds every note, so the pause between two grows with the batch. It may be long, since a result that was
// written since the last save is found in its note.
const shortestPause, pauseForANote = 250 * time.Millisecond, 2500 * time.Microsecond

var (
	unreadable = diag.Define(diag.Error, "batch.unreadable", "The saved batch is damaged, or is from a newer Copilot Skills.", "保存的批量任务已损坏，或来自更新版本的 Copilot 技能。")
	otherOrder = diag.Define(diag.Error, "batch.other-order", "The saved progress is that of another batch.", "保存的进度属于另一个批量任务。")
)

// Resume reads what Host.Save stored for the same order. It may go on with another model.
func Resume(stored []byte, order Order) (batch Batch, err error) {
	if json.Unmarshal(stored, &batch) != nil || batch.check() != nil {
		return Batch{}, unreadable.New()
	}
	if batch.SourceDigest == digest(order.Source) {
		batch.Source = order.Source
		if batch.Collect != "" && order.Collect != "" {
			batch.Collect = order.Collect
		}
	}
	if batch.Identity() != order.Identity() || (batch.Collect == "") != (order.Collect == "") {
		return Batch{}, otherOrder.New()
	}
	batch.Request.Model = order.Request.Model
	return batch, nil
}

// Identity is the same for two commands that ask for the same skill over the same source.
func (o Order) Identity() string {
	return fmt.Sprintf("%q %q %q %q", o.Request.Skill, o.Request.Argv, o.Kind, o.Source)
}

func (b Batch) check() error {
	if _, err := run.Clock(b.Now); err != nil || b.Version != version || !markdown.IsID(b.ID) {
		return unreadable.New()
	}
	return nil
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// withoutText leaves what a resume needs. The note that collects is found by its ID once it is there.
func (b Batch) withoutText() Batch {
	b.Notes = slices.Clone(b.Notes)
	for i, note := range b.Notes {
		b.Notes[i] = Note{ID: note.ID, Status: note.Status}
		for _, call := range note.Calls {
			b.Notes[i].Calls = append(b.Notes[i].Calls, toolbox.WithoutTitles(call))
		}
	}
	if b.Source != "" {
		b.Source, b.SourceDigest = "", digest(b.Source)
	}
	if b.Collect != "" {
		b.Collect = "/" + b.Request.Skill
	}
	return b
}

// progress is a batch as far as it has come.
type progress struct {
	store func(context.Context, Batch) error
	// idsOnly keeps titles and text out of what is stored.
	idsOnly bool
	// began is when the batch would have begun, had it never stopped.
	began time.Time
	// saving keeps an older state from overtaking a newer one.
	saving sync.Mutex

	mu      sync.Mutex
	batch   Batch
	unsaved bool
}

func (p *progress) change(do func(*Batch)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do(&p.batch)
	p.unsaved = true
}

// save goes on after a stop.
func (p *progress) save(ctx context.Context) error {
	p.saving.Lock()
	defer p.saving.Unlock()
	p.mu.Lock()
	now := p.batch
	now.Notes, p.unsaved = slices.Clone(now.Notes), false
	p.mu.Unlock()
	now.Spent.Millis = time.Since(p.began).Milliseconds()
	if p.idsOnly {
		now = now.withoutText()
	}
	return p.store(context.WithoutCancel(ctx), now)
}

// keepSaved saves each change soon, until ctx ends.
func (p *progress) keepSaved(ctx context.Context) error {
	pause := max(shortestPause, time.Duration(len(p.batch.Notes))*pauseForANote)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		p.mu.Lock()
		unsaved := p.unsaved
		p.mu.Unlock()
		if unsaved {
			if err := p.save(ctx); err != nil {
				return err
			}
		}
	}
}
