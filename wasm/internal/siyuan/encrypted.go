package siyuan

import (
	"context"
	"slices"
)

type secrecy struct {
	ID                          string
	Encrypted, Unlocked, Closed bool
}

func (c *Client) anyNotebook(ctx context.Context, is func(secrecy) bool) (bool, error) {
	data, err := get[struct{ Notebooks []secrecy }](ctx, c, "notebook/lsNotebooks", nil)
	return slices.ContainsFunc(data.Notebooks, is), err
}

// HasEncrypted reports whether the workspace has an encrypted notebook, locked or not.
func (c *Client) HasEncrypted(ctx context.Context) (bool, error) {
	return c.anyNotebook(ctx, func(n secrecy) bool { return n.Encrypted })
}

// HasUnlocked reports whether the text of an encrypted notebook can be read.
func (c *Client) HasUnlocked(ctx context.Context) (bool, error) {
	return c.anyNotebook(ctx, func(n secrecy) bool { return n.Encrypted && (n.Unlocked || !n.Closed) })
}

// IsEncrypted reports whether a note is in an encrypted notebook.
func (c *Client) IsEncrypted(ctx context.Context, noteID string) (bool, error) {
	file, err := c.fileOf(ctx, noteID)
	if err != nil {
		return false, err
	}
	return c.anyNotebook(ctx, func(n secrecy) bool { return n.Encrypted && n.ID == file.Notebook })
}
