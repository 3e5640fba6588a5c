package automation

// What keeps a time from having two runs, when the clock is set back or the automation has moved.

import (
	"slices"
	"time"

	"siyuan-copilot/wasm/internal/schedule"
)

const (
	// onTime is how long after a time its run does not yet count as a make-up.
	onTime = 5 * time.Minute
	// syncsTurn is how long a window gives SiYuan to sync before a make-up.
	syncsTurn = 3 * time.Minute
)

func (r *runs) lastDone() string {
	if len(r.Done) == 0 {
		return ""
	}
	return r.Done[len(r.Done)-1]
}

func (r *runs) addDone(stamp string) { r.Done = append(r.Done[max(len(r.Done)-timesKept, 0):], stamp) }

// hadItsRun is also true of the times that the last run made up for.
func (a *stored) hadItsRun(at time.Time) bool {
	stamp := at.Format(stampLayout)
	return slices.Contains(a.done, stamp) || stamp <= a.runs.lastDone()
}

// heedSetBack counts from now if the last run is further ahead than a change of zone could put it. That run covered what is
// past on this clock too. It may have been the wrong clock, though, so the times to come are not held up.
func (a *stored) heedSetBack(times schedule.Schedule, now time.Time) {
	const widestZones = 26 * time.Hour
	if a.runs.lastDone() > now.Add(widestZones).Format(stampLayout) {
		a.runs.addDone(times.Last(now.Add(-onTime)).Format(stampLayout))
		a.setBack = true
	}
}

// handedOver is when the first time after a move may be run. The old device may not hear of the move until it has run
// that time itself, since an idle SiYuan syncs seldom. Its run makes it sync, and a later sync here brings the news.
// With SiYuan's sync off, another program carries the files, and does not say when.
func (s *Service) handedOver(first, now time.Time) time.Time {
	const itsTurn, lookAgain, longestWait = 15 * time.Minute, 2 * time.Minute, 24 * time.Hour
	switch {
	case s.synced.IsZero():
		return first.Add(itsTurn)
	case s.synced.Sub(first) >= itsTurn || now.Sub(first) >= longestWait:
		return time.Time{}
	}
	return latest(first.Add(itsTurn), now.Add(lookAgain))
}

// awaitsSync is true, once, of a make-up on a device that slept through the time and has not synced since: meanwhile the
// automation may have moved, and run elsewhere.
func (r *round) awaitsSync(o occasion) bool {
	isMakeUp := o.note.ID == "" && r.now.Sub(o.clock) > onTime
	return r.inWindow && isMakeUp && r.runs.Rest.IsZero() && !r.synced.IsZero() && r.synced.Before(o.clock)
}
