package automation

import (
	"cmp"
	"context"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/sorting"
	"siyuan-copilot/wasm/internal/workspace"
	"siyuan-copilot/wasm/internal/zone"
)

var noKernel = diag.Define(diag.Error, "automation.no-kernel", "Automations need a running SiYuan.", "自动化需要连接思源。").
	WithFix("Run it in SiYuan.", "请在思源中运行。").
	WithCommandFix("For the command, set SIYUAN_BASE_URL and SIYUAN_TOKEN.")

// Service answers one request about the automations of a workspace.
type Service struct {
	runner run.Runner
	notes  *workspace.Workspace
	// disabled holds the ids of the skills that the user has switched off.
	disabled []string
	// ownZone is that of the kernel's client as it was given.
	ownZone *time.Location
	// device is empty until it is needed, and on one where nothing was ever turned on.
	device, deviceName string
	synced             time.Time
	chinese            bool
	emit               func(Event)
	// inWindow is false for the command, whose next call may be long in coming.
	inWindow bool
}

// New takes the runner's clock for the present. Its grants and its ways to ask the user are not used.
func New(runner run.Runner, disabled []string) (*Service, error) {
	if runner.Tools.Kernel == nil {
		return nil, noKernel.New()
	}
	runner.Unattended, runner.Tools.Kernel = true, new(*runner.Tools.Kernel)
	runner.NeedsModel = true // A note that has been done is not read again.
	return &Service{runner: runner, disabled: disabled, notes: runner.Tools.Workspace(), ownZone: runner.Tools.Kernel.Zone}, nil
}

func (s *Service) identify(ctx context.Context) error {
	if s.device != "" {
		return nil
	}
	device, err := s.notes.Device(ctx)
	if s.deviceName, s.synced = device.Name, device.Synced; device.Key != "" {
		s.device = digest(device.Key, device.Machine)
	}
	return err
}

// now is the present on the user's wall clock. It also has the dates of rows read and written in that zone.
func (s *Service) now(a *stored) (time.Time, error) {
	name := cmp.Or(a.runs.Zone, a.Automation.Zone)
	now, err := zone.In(s.runner.Now, name)
	if s.notes.Zone = s.ownZone; name != "" && name != zone.Device() && err == nil {
		s.notes.Zone = now.Location()
	}
	return now, err
}

// List writes nothing.
func (s *Service) List(ctx context.Context) (Listing, error) {
	all, problems, err := s.loadAll(ctx)
	if err == nil && all != nil {
		err = s.identify(ctx)
	}
	if err != nil {
		return Listing{}, err
	}
	listing, wake := Listing{Entries: []Entry{}, Diagnostics: problems}, time.Time{}
	for _, a := range all {
		entry := Entry{Automation: a.Automation, Name: a.Name, Device: a.DeviceName, Here: a.Device == s.device, Paused: a.paused(), Why: a.broken, Last: a.runs.Last}
		entry.When, _ = a.Automation.trigger(a.Automation.watchedFolder()) // agenda tells of a phrase that cannot be read.
		for _, one := range a.pauses {
			entry.Why = append(entry.Why, one.Why...)
		}
		for _, one := range a.held {
			entry.Waiting = append(entry.Waiting, one.Held)
		}
		if !entry.Paused && (entry.Here || a.Automation.Watch == nil) {
			agenda, err := s.agenda(ctx, a)
			listing.Diagnostics = append(listing.Diagnostics, diag.From(err)...)
			if len(agenda) > 0 {
				next := agenda[0].ready
				if entry.Next = next.Format(time.RFC3339); entry.Here && (wake.IsZero() || next.Before(wake)) {
					wake, listing.Wake = next, entry.Next
				}
			}
		}
		listing.Entries = append(listing.Entries, entry)
	}
	sorting.Stable(listing.Entries, func(a, b Entry) int { return strings.Compare(a.Automation.Skill, b.Automation.Skill) })
	return listing, nil
}

// finish ends a stream with the listing.
func (s *Service) finish(ctx context.Context, problems diag.List) error {
	listing, err := s.List(ctx)
	if listing.Diagnostics = append(listing.Diagnostics, problems...); err == nil {
		s.emit(Event{Listing: &listing})
	}
	return err
}

// claimed does work on an automation as it is once no other window or command is at it.
func (s *Service) claimed(ctx context.Context, id string, work func(context.Context, *stored) error) error {
	return s.notes.WithClaim(ctx, "automation-"+id, func(ctx context.Context) error {
		a, err := s.load(ctx, id)
		if err != nil {
			return err
		}
		return work(ctx, a)
	})
}
