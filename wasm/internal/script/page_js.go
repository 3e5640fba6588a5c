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
func New() Runtime {
	return opener(func() (sandbox, error) { return pageSandbox(lastID.Add(1)), nil })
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
