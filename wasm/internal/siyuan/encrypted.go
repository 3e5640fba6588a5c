package siyuan

import (
	"context"
	"slices"
)

type secrecy struct {
	ID                          string
	Encrypted, Unlocked, Closed bool
}

func (n secrecy) isUnlocked() bool { return n.Encrypted && (n.Unlocked || !n.Closed) }

func (c *Client) secrecies(ctx context.Context) ([]secrecy, error) {
	data, err := get[struct{ Notebooks []secrecy }](ctx, c, "notebook/lsNotebooks", nil)
	return data.Notebooks, err
}

func (c *Client) anyNotebook(ctx context.Context, is func(secrecy) bool) (bool, error) {
	notebooks, err := c.secrecies(ctx)
	return slices.ContainsFunc(notebooks, is), err
}

// HasEncrypted reports whether the workspace has an encrypted notebook, locked or not.
func (c *Client) HasEncrypted(ctx context.Context) (bool, error) {
	return c.anyNotebook(ctx, func(n secrecy) bool { return n.Encrypted })
}

// HasUnlocked reports whether the text of an encrypted notebook can be read.
func (c *Client) HasUnlocked(ctx context.Context) (bool, error) {
	return c.anyNotebook(ctx, secrecy.isUnlocked)
}

// IsEncrypted reports whether a note is in an encrypted notebook.
func (c *Client) IsEncrypted(ctx context.Context, noteID string) (bool, error) {
	file, err := c.fileOf(ctx, noteID)
	if err != nil {
		return false, err
	}
	return c.anyNotebook(ctx, func(n secrecy) bool { return n.Encrypted && n.ID == file.Notebook })
}

// unlockedNotes has one note of each encrypted notebook that can be read.
func (c *Client) unlockedNotes(ctx context.Context) (notes []string, err error) {
	notebooks, err := c.secrecies(ctx)
	for _, notebook := range notebooks {
		if !notebook.isUnlocked() {
			continue
		}
		top, err := get[struct{ Files []field }](ctx, c, "filetree/listDocsByPath", object{"notebook": notebook.ID, "path": "/", "maxListCount": 1, "ignoreMaxListHint": true})
		if err != nil {
			return nil, err
		}
		if len(top.Files) > 0 {
			notes = append(notes, top.Files[0].ID)
		}
	}
	return notes, err
}
