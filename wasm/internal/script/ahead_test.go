package script

import (
	"context"
	"encoding/json"
	"testing"
	"time"
)

// processLot parks real sandboxes, as the page does.
type processLot struct {
	waiting map[string]sandbox
	opened  int
}

func newLot(t *testing.T) *processLot {
	l := &processLot{waiting: map[string]sandbox{}}
	t.Cleanup(func() {
		for _, box := range l.waiting {
			box.end()
		}
	})
	return l
}

func (l *processLot) open() (sandbox, error) {
	l.opened++
	return startProcess()
}

func (l *processLot) park(_ context.Context, key string, box sandbox) { l.waiting[key] = box }

func (l *processLot) take(_ context.Context, key string) sandbox {
	defer delete(l.waiting, key)
	return l.waiting[key]
}

func TestASandboxThatWasGotReadyServesOneJobOfItsKey(t *testing.T) {
	l := newLot(t)
	counter := Job{File: "a.js", Key: "a", Params: json.RawMessage(`{"by": 10}`), Source: "globalThis.n = (globalThis.n ?? 0) + 1; module.exports = ({by}) => n += by"}
	Prepare(t.Context(), parking{l}, counter)
	Prepare(t.Context(), parking{l}, counter)
	for _, step := range []struct {
		job    Job
		want   string
		opened int
	}{{Job{File: "b.js", Key: "b", Source: "module.exports = () => typeof n"}, `"undefined"`, 2}, {counter, "11", 2}, {counter, "11", 3}} {
		outcome, err := parking{l}.Run(t.Context(), step.job)
		if err != nil || string(outcome.Data) != step.want || l.opened != step.opened {
			t.Errorf("got %s, %v with %d sandboxes; want %s with %d", outcome.Data, err, l.opened, step.want, step.opened)
		}
	}
}

func TestAScriptThatFailsOrWaitsAtItsTopLevelIsNotKept(t *testing.T) {
	for _, source := range []string{"(", "throw new Error('no')", "for (;;);", "setTimeout(() => {}, 10)", "window.siyuan.api.search({})"} {
		l := newLot(t)
		Prepare(t.Context(), parking{l}, Job{File: "a.js", Key: "a", Source: source, Timeout: time.Second})
		if l.opened != 1 || len(l.waiting) > 0 {
			t.Errorf("%s: %d opened, %d kept", source, l.opened, len(l.waiting))
		}
	}
}
