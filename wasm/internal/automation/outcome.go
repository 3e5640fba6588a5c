package automation

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/workspace"
)

const (
	// mostFailures in a row pause an automation.
	mostFailures = 5
	// severalFailures in a row are not their notes' fault. They end a round, since the rest would most likely fail too.
	severalFailures = 3
	// mostStored bounds the diagnostics that are kept of a run.
	mostStored = 20
	// timesKept bounds runs.Done.
	timesKept = 60
	// clockSkew is how far two windows' clocks, or those of two requests, may differ.
	clockSkew = time.Hour
)

// waits are the minutes before each new try. A note that has used them up is left until it is edited.
var waits = []time.Duration{2, 10, 30, 120, 12 * 60, 24 * 60, 24 * 60}

// notesFaults begin the codes of failures that come from one text, though no answer did.
var notesFaults = []string{"run.", "automation.question", "chat.context-", "chat.cut-", "chat.prompt-cut", "chat.withheld", "chat.refuse", "chat.repeats"}

var (
	rightsChanged = diag.Define(diag.Error, "automation.rights-changed",
		"It was paused, because its skill's rights or its model's server are no longer those that you agreed to.", "技能的权限或模型所在的服务器已与你同意的不同，因此已暂停。").
		WithFix("Look at its plan, and turn it on again.", "请查看它的计划，然后重新开启。")
	keptFailing = diag.Define(diag.Error, "automation.kept-failing", "It was paused after {count} failures in a row.", "连续失败 {count} 次，已暂停。").
			WithFix("Mend the cause, then resume it.", "请排除原因后恢复。")
	leftAlone = diag.Define(diag.Warning, "automation.left-alone", "The note {id} failed {count} times, and is not tried again until you edit it.", "笔记 {id} 已失败 {count} 次，再次编辑之前不会重试。")
	withheld  = diag.Define(diag.Warning, "automation.withheld", "The details of {code} were not stored, because an encrypted notebook was open.", "当时有加密笔记本处于打开状态，因此没有保存 {code} 的详情。")
)

type retry struct {
	Count int       `json:"count,omitempty"`
	After time.Time `json:"after,omitzero"`
}

func (r *retry) fail(now time.Time) {
	r.After = now.Add(waits[min(r.Count, len(waits)-1)] * time.Minute)
	r.Count++
}

// isAhead is true if it failed on a clock that has since been set back.
func (r *retry) isAhead(now time.Time) bool {
	return r.Count > 0 && r.After.Sub(now) > waits[min(r.Count, len(waits))-1]*time.Minute+clockSkew
}

// waitsAhead is true if a wait began on a clock that has since been set back.
func (r *runs) waitsAhead(now time.Time) bool {
	for _, tried := range r.Attempts {
		if tried.isAhead(now) {
			return true
		}
	}
	return r.Failing.isAhead(now) || r.Failing.Count == 0 && r.Rest.Sub(now) > syncsTurn+clockSkew
}

// forgetFailures keeps what their tools wrote, which is still not to be repeated.
func (r *runs) forgetFailures() {
	r.Failing, r.Rest = retry{}, time.Time{}
	for id, tried := range r.Attempts {
		if r.Attempts[id] = (attempt{Mark: tried.Mark, Calls: tried.Calls}); tried.Calls == nil {
			delete(r.Attempts, id)
		}
	}
}

// attempt is a run that has yet to succeed.
type attempt struct {
	retry
	// Mark tells it from the run for another time or another text. Stamp is that of its note.
	Mark  string `json:"mark"`
	Stamp string `json:"stamp,omitempty"`
	// Alone is true if other notes have succeeded beside it.
	Alone bool `json:"alone,omitempty"`
	// Calls are its tools' writes, so that the next try does not repeat them.
	Calls []json.RawMessage `json:"calls,omitempty"`
}

// work runs a task and stores what came of it. An error is a stop, or a failure to store.
func (r *round) work(ctx context.Context, t *task) error {
	outcome := &Outcome{At: r.now.Format(time.RFC3339)}
	err := t.run(ctx, outcome)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var why diag.List
	if r.made++; err == nil {
		r.succeed(ctx, t)
	} else {
		outcome.Status, outcome.Diagnostics = Failed, append(diag.From(err), outcome.Diagnostics...)
		why = r.fail(t, outcome, err)
	}
	outcome.Paused = why != nil
	last := *outcome
	last.Diagnostics, r.runs.Last = t.storable(last.Diagnostics), &last
	if err = r.saveRuns(ctx, r.stored); err == nil && why != nil {
		err = r.pause(ctx, r.stored, why)
	}
	r.emit(Event{ID: r.id(), Outcome: outcome})
	return err
}

func (r *round) succeed(ctx context.Context, t *task) {
	r.failures, r.succeeded, r.runs.Failing, r.runs.Rest = 0, true, retry{}, time.Time{}
	switch {
	case t.note.ID != "":
		r.runs.Notes[t.note.ID] = seen{Digest: t.own.Digest, At: r.now.Unix()}
		r.restamp(ctx, r.stored, t.note.ID)
	case t.byHand:
		return
	default:
		r.runs.addDone(t.stamp)
	}
	delete(r.runs.Attempts, t.note.ID)
	for id, other := range r.runs.Attempts {
		other.Alone = true
		r.runs.Attempts[id] = other
	}
}

// fail sets the next try, and returns the reason for a pause, if there is one.
func (r *round) fail(t *task, outcome *Outcome, err error) (why diag.List) {
	if r.failures++; (rightsChanged.Matches(err) || switchedOff.Matches(err)) && !r.paused() {
		return diag.From(err)
	} else if t.byHand {
		return nil
	}
	tried, id := t.attempt(), t.note.ID
	tried.fail(r.now)
	tried.Stamp, tried.Alone = t.note.Stamp, tried.Alone || r.succeeded
	r.runs.Attempts[id] = tried
	r.halted = r.halted || id == "" || r.failures >= severalFailures
	if !r.halted && (tried.Alone || t.isOwnFault(err) && r.suspects() < severalFailures) {
		if tried.Count > len(waits) {
			delete(r.runs.Attempts, id)
			r.runs.Notes[id] = seen{t.note.Stamp, t.own.Digest, r.now.Unix()}
			outcome.Diagnostics = append(outcome.Diagnostics, leftAlone.New(id, tried.Count))
		}
		return nil
	}
	// The failures of many notes within one wait count as one.
	if !r.runs.Failing.After.After(r.now) {
		r.runs.Failing.fail(r.now)
	}
	if r.halted {
		r.runs.Rest = r.runs.Failing.After
	}
	if r.runs.Failing.Count < mostFailures {
		return nil
	}
	return append(diag.List{keptFailing.New(r.runs.Failing.Count)}, t.storable(diag.From(err))...)
}

// isOwnFault is true of a failure that says nothing of how another note would fare.
func (t *task) isOwnFault(err error) bool {
	return t.replied || workspace.ReadOnly.Matches(err) || slices.ContainsFunc(diag.From(err), func(problem *diag.Diagnostic) bool {
		return slices.ContainsFunc(notesFaults, func(code string) bool { return strings.HasPrefix(problem.Code, code) })
	})
}

// suspects counts the notes that have failed since the last success.
func (r *round) suspects() (count int) {
	for _, tried := range r.runs.Attempts {
		if !tried.Alone {
			count++
		}
	}
	return count
}

// storable keeps an encrypted notebook's text out of the files.
func (t *task) storable(problems diag.List) diag.List {
	problems = slices.Clone(problems[:min(len(problems), mostStored)])
	for i, problem := range problems {
		if t.secret {
			problems[i] = withheld.New(problem.Code).WithSeverity(problem.Severity)
		}
	}
	return problems
}
