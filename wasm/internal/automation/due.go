package automation

import (
	"cmp"
	"context"
	"slices"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/sorting"
)

// portion is the most runs that an automation gets in one round, so that a backlog does not keep the others waiting.
const portion = 10

// Due runs what is due on this device, and ends with the listing. What another window or command is running is left to it.
func (s *Service) Due(ctx context.Context, request DueRequest, emit func(Event)) error {
	s.chinese, s.emit, s.inWindow = request.Chinese, emit, request.Zone != ""
	all, _, err := s.loadAll(ctx)
	if err == nil && all != nil {
		err = s.identify(ctx)
	}
	if err != nil {
		return err
	}
	var problems diag.List
	for _, a := range all {
		moved := request.Zone != "" && request.Zone != cmp.Or(a.runs.Zone, a.Automation.Zone)
		// A claim is a write, so it is taken only when there is something to do. The listing tells of an error.
		if due, _ := s.due(ctx, a); due == nil && !a.setBack && (!moved || !s.runsHere(a)) {
			continue
		}
		err := s.claimed(ctx, a.id(), func(ctx context.Context, a *stored) error {
			if moved && s.runsHere(a) {
				a.runs.Zone = request.Zone
				if err := s.saveRuns(ctx, a); err != nil {
					return err
				}
			}
			return s.goRound(ctx, a)
		})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !siyuan.Claimed.Matches(err) && !gone.Matches(err) {
			problems = append(problems, diag.From(err)...)
		}
	}
	return s.finish(ctx, problems)
}

func (s *Service) runsHere(a *stored) bool { return a.Device == s.device && !a.paused() }

func (s *Service) due(ctx context.Context, a *stored) (due []occasion, err error) {
	if !s.runsHere(a) {
		return nil, nil
	}
	agenda, err := s.agenda(ctx, a)
	if due = slices.DeleteFunc(agenda, func(o occasion) bool { return o.ready.After(s.runner.Now) }); len(due) == 0 {
		return nil, err
	}
	// Notes that failed come last, so that bad ones cannot keep the rest from being tried.
	return sorting.Stable(due, func(x, y occasion) int { return a.runs.Attempts[x.note.ID].Count - a.runs.Attempts[y.note.ID].Count }), err
}

// round is the runs that one automation gets under one claim.
type round struct {
	*Service
	*stored
	now time.Time
	// outlook is nil until a run needs it.
	outlook *outlook
	// made counts its runs, and failures the last of them that failed in a row.
	made, failures int
	succeeded      bool
	// halted is true after a failure that no other note would escape.
	halted bool
}

func (s *Service) goRound(ctx context.Context, a *stored) error {
	due, err := s.due(ctx, a)
	if err != nil {
		return err
	}
	now, _ := s.now(a) // due has read it.
	r, unsaved := &round{Service: s, stored: a, now: now}, a.setBack
	for _, o := range due {
		if r.awaitsSync(o) {
			a.runs.Rest, unsaved = now.Add(syncsTurn), true // The write makes SiYuan sync.
			break
		}
		t := &task{round: r, clock: o.clock, note: o.note, stamp: o.clock.Format(stampLayout)}
		if id := o.note.ID; id != "" {
			if r.made > 0 && r.savedSince(ctx, o) {
				continue
			}
			// A note that cannot be read fails in its run.
			if t.own, err = s.content(ctx, id, a.Automation.watchedTag()); err == nil && !a.isNews(id, t.own) {
				a.runs.Notes[id], unsaved = seen{o.note.Stamp, a.runs.Notes[id].Digest, a.runs.Notes[id].At}, true
				delete(a.runs.Attempts, id)
				continue
			}
			t.stamp, t.key, t.trouble = cmp.Or(t.own.Updated, t.stamp), id+t.own.Digest, err
		}
		if r.made > 0 && !r.mayGoOn(ctx) {
			break
		}
		if err := r.work(ctx, t); err != nil {
			return err
		}
		unsaved = false
	}
	if unsaved {
		return s.saveRuns(ctx, a)
	}
	return nil
}

// savedSince is true of a note that is being edited again while earlier ones had their runs.
func (r *round) savedSince(ctx context.Context, o occasion) bool {
	saved, _ := r.notes.SavedTimes(ctx, []siyuan.Watched{o.note}) // Its run meets any error.
	return saved[o.note.ID].After(o.saved)
}

// mayGoOn also heeds a pause, a change or a deletion that came during the last run.
func (r *round) mayGoOn(ctx context.Context) bool {
	if r.made >= portion || r.halted {
		return false
	}
	now, err := r.load(ctx, r.id())
	return err == nil && r.runsHere(now) && digest(now.terms, now.start.At) == digest(r.terms, r.start.At)
}
