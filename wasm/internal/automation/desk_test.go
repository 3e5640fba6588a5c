package automation_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/automation"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

// desk is a user's device: a kernel, skills, a scripted model and a clock that the test moves.
type desk struct {
	*testing.T
	runner run.Runner
	skills fstest.MapFS
	server *modeltest.Server
	reply  modeltest.Reply
	off    []string
}

func newDesk(t *testing.T, kernel *siyuan.Client, reply modeltest.Reply, namesAndSkills ...string) *desk {
	d := &desk{T: t, skills: fstest.MapFS{}, reply: reply}
	for pair := range slices.Chunk(namesAndSkills, 2) {
		d.skill(pair[0], pair[1])
	}
	d.server = modeltest.New(t, func(w http.ResponseWriter, r modeltest.Request) { d.reply(w, r) })
	d.runner = run.Runner{
		Places: library.Places{KnownTools: toolbox.Known(), User: d.skills, Bundled: skills.Bundled},
		Chat:   &model.Client{Transport: http.DefaultTransport},
		Models: model.Settings{Endpoints: []model.Endpoint{{ID: "e", BaseURL: d.server.URL}}},
		Tools:  toolbox.Host{Kernel: kernel, Transport: http.DefaultTransport, Scripts: script.New()},
		Now:    time.Now(),
	}
	return d
}

func (d *desk) skill(name, text string) { d.skills[name+".md"] = &fstest.MapFile{Data: []byte(text)} }

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) at(written string) *desk {
	d.Helper()
	var err error
	d.runner.Now, err = time.Parse(time.RFC3339, written)
	d.must(err)
	return d
}

func (d *desk) later(by time.Duration) *desk {
	d.runner.Now = d.runner.Now.Add(by)
	return d
}

func (d *desk) service() *automation.Service {
	service, err := automation.New(d.runner, d.off)
	d.must(err)
	return service
}

func (d *desk) plan(a automation.Automation) automation.Plan {
	d.Helper()
	plan, err := d.service().Plan(d.Context(), a)
	d.must(err)
	return plan
}

// turnOn gives the automation with its id.
func (d *desk) turnOn(a automation.Automation) automation.Automation {
	d.Helper()
	plan := d.plan(a)
	d.must(plan.Diagnostics.Err())
	listing, err := d.service().Save(d.Context(), automation.Agreed{Automation: a, Rights: plan.Rights})
	d.must(err)
	for _, entry := range listing.Entries {
		if entry.Automation.Skill == a.Skill && entry.Automation.Args == a.Args {
			a = entry.Automation
		}
	}
	return a
}

func (d *desk) list() automation.Listing {
	d.Helper()
	listing, err := d.service().List(d.Context())
	d.must(err)
	return listing
}

func (d *desk) entry(a automation.Automation) automation.Entry {
	d.Helper()
	entries := d.list().Entries
	at := slices.IndexFunc(entries, func(e automation.Entry) bool { return e.Automation.ID == a.ID })
	if at < 0 {
		d.Fatalf("%s is not among %v", a.ID, entries)
	}
	return entries[at]
}

// heard is a stream of events.
type heard struct {
	outcomes []automation.Outcome
	journal  []workspace.JournalEntry
	listing  *automation.Listing
}

func (h *heard) add(event automation.Event) {
	switch {
	case event.Outcome != nil:
		h.outcomes = append(h.outcomes, *event.Outcome)
	case event.Wrote != nil:
		h.journal = append(h.journal, *event.Wrote)
	case event.Listing != nil:
		h.listing = event.Listing
	}
}

func (d *desk) expect(h heard, statuses string) heard {
	d.Helper()
	var got []string
	for _, outcome := range h.outcomes {
		got = append(got, string(outcome.Status))
	}
	if strings.Join(got, " ") != statuses || h.listing == nil {
		d.Fatalf("at %v: want %q, got %+v, and %+v", d.runner.Now, statuses, h.outcomes, h.listing)
	}
	return h
}

// due expects the runs to have these statuses.
func (d *desk) due(statuses string) (h heard) {
	d.Helper()
	d.must(d.service().Due(d.Context(), automation.DueRequest{}, h.add))
	return d.expect(h, statuses)
}

func (d *desk) try(a automation.Automation, action automation.Action, held string) (h heard, err error) {
	err = d.service().Do(d.Context(), automation.Command{ID: a.ID, Action: action, Held: held}, h.add)
	return h, err
}

func (d *desk) do(a automation.Automation, action automation.Action, statuses string) heard {
	d.Helper()
	h, err := d.try(a, action, "")
	d.must(err)
	return d.expect(h, statuses)
}

func (d *desk) lastPrompt() string {
	requests := d.server.Requests()
	return requests[len(requests)-1].Prompt()
}

func (d *desk) hasCode(err error, code string) {
	d.Helper()
	if !slices.ContainsFunc(diag.From(err), func(problem *diag.Diagnostic) bool { return problem.Code == code }) {
		d.Fatalf("want %s, got %v", code, err)
	}
}

func (d *desk) holds(text any, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(text), part) {
			d.Fatalf("%q is not in %v", part, text)
		}
	}
}
