package siyuan

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"siyuan-copilot/wasm/internal/diag"
)

const (
	indexPatience = 10 * time.Second
	indexPoll     = 50 * time.Millisecond
	// unusedID is well formed, and older than any block.
	unusedID = "19700101000000-0000000"
)

var errIndexing = diag.Define(diag.Error, "siyuan.indexing",
	"SiYuan is still indexing, so it cannot yet tell what exists.", "思源正在建立索引，暂时无法确定内容是否存在。").
	WithFix("Try again when it has finished.", "请在索引完成后重试。")

// AwaitIndex waits for work that the kernel does after it has answered, as on opening a notebook.
// The only sign of that work is the reason that it gives for not finding a block.
func (c *Client) AwaitIndex(ctx context.Context) error {
	giveUp := time.After(indexPatience)
	for {
		_, err := c.fileOf(ctx, unusedID)
		refused, answered := errors.AsType[refusal](err)
		if !answered {
			return err
		}
		if refused.reason != "indexing" {
			return nil
		}
		select {
		case <-time.After(indexPoll):
		case <-giveUp:
			return errIndexing.New()
		case <-ctx.Done():
			return errIndexing.New()
		}
	}
}

// lookUp is get for a question that the kernel answers with "nothing" while it is indexing.
func lookUp[T any](ctx context.Context, c *Client, endpoint string, body any, isNothing func(T) bool) (T, error) {
	data, err := get[T](ctx, c, endpoint, body)
	if err != nil || !isNothing(data) {
		return data, err
	}
	if err := c.AwaitIndex(ctx); err != nil {
		return data, err
	}
	return get[T](ctx, c, endpoint, body)
}

// Flush brings the index up to date. It trails a write by seconds.
func (c *Client) Flush(ctx context.Context) error {
	owed := atomic.LoadUint32(&c.flushesOwed)
	err := c.Call(ctx, "sqlite/flushTransaction", nil, nil)
	if err == nil {
		atomic.StoreUint32(&c.flushesMade, owed)
	}
	return err
}

// FlushLater puts Flush off until this client next queries or searches, which most never do after a write.
func (c *Client) FlushLater() { atomic.AddUint32(&c.flushesOwed, 1) }

// CatchUp does the Flush that was put off, if one was.
func (c *Client) CatchUp(ctx context.Context) error {
	if atomic.LoadUint32(&c.flushesMade) == atomic.LoadUint32(&c.flushesOwed) {
		return nil
	}
	return c.Flush(ctx)
}

func readsIndex(endpoint string) bool {
	return strings.HasPrefix(endpoint, "query/") || strings.HasPrefix(endpoint, "search/")
}
