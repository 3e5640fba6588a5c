package siyuan

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
)

// A claim is a folder that holds one entry, named for its holder. The kernel is all that two browsers and a command
// have in common, and of two renames to or from one name it lets only one succeed.
//
// Whoever finds a claim marks the entry as asked, and takes it over unless the holder takes the mark off.
// So a holder only reads until it is asked: each write would put off SiYuan's next sync.
const (
	claimsFolder = "/temp/copilot/claims"
	askedMark    = ".asked"
	claimPoll    = 250 * time.Millisecond
	// claimPatience is how many polls a holder has for its answer.
	claimPatience = 12
)

// Claimed is the error of work that another window or command is doing.
var Claimed = diag.Define(diag.Error, "siyuan.claimed",
	"The same job is running in another window or command.", "同一任务正在其他窗口或命令中运行。").
	WithFix("Let it finish, or stop it there.", "请等它完成，或在那里停止它。")

type claim struct {
	*Client
	name, holder string
}

// WithClaim does work unless someone else who uses this kernel is at work under the name. The claim of one that died is taken over.
func (c *Client) WithClaim(ctx context.Context, name string, work func(context.Context) error) error {
	own := claim{c, name, strconv.FormatUint(rand.Uint64(), 36)}
	if err := own.take(ctx); err != nil {
		return err
	}
	held, end := context.WithCancelCause(ctx)
	defer end(nil)
	go func() { end(own.keep(held)) }()
	err := work(held)
	if lost := context.Cause(held); Claimed.Matches(lost) {
		return lost
	}
	own.remove(ctx, name)
	return err
}

func (c claim) take(ctx context.Context) error {
	folder := url.Values{"path": {path.Join(claimsFolder, c.holder, c.holder)}, "isDir": {"true"}}
	if err := c.Call(ctx, "file/putFile", folder, nil); err != nil {
		return err
	}
	if won, err := c.rename(ctx, c.holder, c.name); won || err != nil {
		return err
	}
	c.remove(ctx, c.holder)
	other, err := c.entry(ctx)
	if err != nil {
		return err
	}
	if other == "" { // Its holder has just finished, or died in removing it.
		c.remove(ctx, c.name)
		return Claimed.New()
	}
	asked := strings.TrimSuffix(other, askedMark) + askedMark
	if _, err := c.renameEntry(ctx, other, asked); err != nil {
		return err
	}
	for range claimPatience {
		if now, err := c.poll(ctx); err != nil {
			return err
		} else if now != asked {
			return Claimed.New()
		}
	}
	won, err := c.renameEntry(ctx, asked, c.holder)
	if err == nil && !won {
		return Claimed.New()
	}
	return err
}

// keep answers those who ask, until the claim is lost or ctx ends. It outlasts a kernel that cannot be reached.
func (c claim) keep(ctx context.Context) error {
	for ctx.Err() == nil {
		switch now, err := c.poll(ctx); {
		case err != nil, now == "", now == c.holder:
		case now == c.holder+askedMark:
			_, _ = c.renameEntry(ctx, now, c.holder) // The next poll shows what came of it.
		default:
			return Claimed.New()
		}
	}
	return nil
}

func (c claim) poll(ctx context.Context) (string, error) {
	select {
	case <-time.After(claimPoll):
		return c.entry(ctx)
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// entry is empty when there is no claim.
func (c claim) entry(ctx context.Context) (string, error) {
	entries, err := fs.ReadDir(c.FS(ctx, claimsFolder), c.name)
	if len(entries) > 0 {
		return entries[0].Name(), nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return "", err
}

func (c claim) renameEntry(ctx context.Context, from, to string) (won bool, err error) {
	return c.rename(ctx, path.Join(c.name, from), path.Join(c.name, to))
}

func (c claim) rename(ctx context.Context, from, to string) (won bool, err error) {
	err = c.Call(ctx, "file/renameFile", object{"path": path.Join(claimsFolder, from), "newPath": path.Join(claimsFolder, to)}, nil)
	if _, lost := errors.AsType[refusal](err); lost {
		return false, nil
	}
	return err == nil, err
}

// remove may fail: a claim that is left behind is taken over.
func (c claim) remove(ctx context.Context, name string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), claimPatience*claimPoll)
	defer cancel()
	_ = c.Call(ctx, "file/removeFile", object{"path": path.Join(claimsFolder, name)}, nil)
}
