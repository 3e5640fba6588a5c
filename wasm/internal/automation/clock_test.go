package automation_test

import (
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/automation"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

// inWindow is due as a window asks for it.
func (d *desk) inWindow(statuses string) (h heard) {
	d.must(d.service().Due(d.Context(), automation.DueRequest{Zone: friday.Zone}, h.add))
	return d.expect(h, statuses)
}

func TestAClockSetFarBackMakesUpNothingAgain(t *testing.T) {
	kernel := newFiles(t)
	d := monday(t, kernel)
	d.turnOn(friday)
	d.at("2027-02-01T09:00:00+08:00").due("empty")
	for _, now := range []string{"2027-01-23T09:00:00+08:00", "2027-01-15T17:30:00+08:00", "2027-01-09T09:00:00+08:00", "2027-02-01T10:00:00+08:00"} {
		d.at(now).due("")
		writes := kernel.writes
		if d.later(time.Minute).due(""); kernel.writes != writes {
			t.Error("it kept writing at", now)
		}
	}
	d.later(week).due("empty")
}

func TestACorrectedClockKeepsItsRunsAndMakeUps(t *testing.T) {
	ahead := func() *desk {
		d := monday(t, newFiles(t))
		d.turnOn(friday)
		d.later(300 * week).due("empty")
		return d
	}
	d := ahead()
	d.at("2027-01-05T09:00:00+08:00").due("")
	d.later(week).due("empty")

	// The correction is first seen as a time comes, and that run needs a second try.
	d = ahead()
	d.reply = modeltest.Error(401, "bad key")
	d.at("2027-01-08T17:00:30+08:00").due("failed")
	d.reply = nothing
	d.later(time.Hour).due("empty")
}

func TestAMoveWaitsAlsoWhereAnotherProgramSyncs(t *testing.T) {
	for oldRuns, want := range map[string]string{"empty": "", "": "empty"} {
		home, work := newFiles(t), newFiles(t)
		d, other := monday(t, home), monday(t, work)
		a := d.turnOn(friday)
		home.syncTo(t, work, "data")
		other.turnOn(a)
		if wake := other.at("2027-01-08T17:00:00+08:00").due("").listing.Wake; wake != "2027-01-08T17:15:00+08:00" {
			t.Fatal(wake)
		}
		if oldRuns == "" {
			work.syncTo(t, home, "data")
		}
		d.at("2027-01-08T17:00:00+08:00").due(oldRuns)
		work.syncTo(t, home, "data")
		home.syncTo(t, work, "data")
		other.later(15 * time.Minute).due(want)
	}
}

func TestADeviceThatWakesWaitsForNewsOfAMove(t *testing.T) {
	for moved, want := range map[bool]string{true: "", false: "empty"} {
		home, work := newFiles(t), newFiles(t)
		d, other := monday(t, home), monday(t, work)
		a := d.turnOn(friday)
		home.syncTo(t, work, "data")
		home.synced = d.runner.Now
		if moved {
			other.turnOn(a)
			other.later(week).due("empty")
		}
		if wake := d.later(week).inWindow("").listing.Wake; wake != "2027-01-11T09:03:00+08:00" {
			t.Fatal(wake)
		}
		if moved {
			work.syncTo(t, home, "data")
		}
		d.later(3 * time.Minute).inWindow(want)
	}
}

func TestOnlyAWindowThatMissedATimeAndItsSyncWaits(t *testing.T) {
	kernel := newFiles(t)
	d := monday(t, kernel)
	d.turnOn(friday)
	kernel.synced = d.runner.Now
	d.at("2027-01-08T17:00:30+08:00").inWindow("empty")
	d.at("2027-01-18T09:00:00+08:00").due("empty")
	kernel.synced = d.later(week).runner.Now
	d.inWindow("empty")
	// A wait on a clock that was ahead ends with it.
	d.later(300 * week).inWindow("")
	d.at("2027-01-29T17:00:00+08:00").inWindow("empty")
}
