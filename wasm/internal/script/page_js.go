package script

import (
	"context"
	"sync/atomic"

	"siyuan-copilot/wasm/internal/bridge"
)

// memoryMB is the size of the memory that the sandbox worker gives QuickJS.
const memoryMB = 64

var lastID atomic.Int64

// New returns the runtime that has the page run each script in QuickJS, in a worker of its own.
func New() Runtime { return parking{page{}} }

// page keeps the sandboxes that wait, so that they outlast the request that got them ready.
type page struct{}

func (page) open() (sandbox, error) { return pageSandbox(lastID.Add(1)), nil }

func (page) park(ctx context.Context, key string, box sandbox) {
	// Should this fail, the page ends the worker along with the request.
	_, _ = box.ask(context.WithoutCancel(ctx), Order{Park: key})
}

func (page) take(ctx context.Context, key string) sandbox {
	box := pageSandbox(lastID.Add(1))
	if report, err := box.ask(ctx, Order{Take: key}); err != nil || !report.Taken {
		return nil
	}
	return box
}

// pageSandbox is the ID by which the page knows a sandbox.
type pageSandbox int

func (id pageSandbox) ask(ctx context.Context, order Order) (report Report, err error) {
	order.ID = int(id)
	err = bridge.Ask(ctx, "script", order, &report)
	return report, err
}

func (id pageSandbox) end() []string {
	// Should this fail, the page ends the worker along with the request.
	report, _ := id.ask(context.Background(), Order{End: true})
	return report.Logs
}
