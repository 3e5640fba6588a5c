package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockPoll = 20 * time.Millisecond

// cacheFolder makes a folder of the command's own, which only the user can read.
func cacheFolder(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder to keep %s in: %w", name, err)
	}
	folder := filepath.Join(cache, "siyuan-copilot", name)
	return folder, os.MkdirAll(folder, 0o700)
}

// lockFile is the workspace.Lock that the user's commands share. The system frees it when a process dies.
func lockFile(ctx context.Context, name string) (release func(), err error) {
	folder, err := cacheFolder("locks")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, url.PathEscape(name)))
	_, err = lock.TryLockContext(ctx, lockPoll)
	return func() { _ = lock.Close() }, err
}
