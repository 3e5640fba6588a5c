package siyuan

import (
	"context"
	"slices"
	"strings"
)

// SiteFor is where a new note goes whose path a user typed. The path may begin with a notebook; if not, it is in the usual one.
// It returns the path tidied, and fails if a note is there.
func (c *Client) SiteFor(ctx context.Context, usual, typed string) (site Site, path string, err error) {
	if path, err = CleanPath("/" + strings.TrimPrefix(strings.TrimSpace(typed), "/")); err != nil {
		return Site{}, "", err
	}
	notebooks, err := c.Notebooks(ctx)
	if err != nil {
		return Site{}, "", err
	}
	var named []Node
	for _, in := range notebooks {
		if rest, found := cutTitle(segments(path), in.ID, in.Name); found && len(rest) > 0 {
			named = append(named, Node{ID: in.ID, Path: strings.Join(rest, "/")})
		}
	}
	// Of two notebooks with one name, the usual one is meant.
	if at := slices.IndexFunc(named, func(n Node) bool { return n.ID == usual }); at >= 0 {
		named = named[at : at+1]
	}
	if err := RequireOne(named, path); err != nil {
		return Site{}, "", err
	}
	in := append(named, Node{ID: usual, Path: path})[0]
	if _, err := c.RequireOpen(ctx, in.ID); err != nil {
		return Site{}, "", err
	}
	site, err = c.FreeSite(ctx, in.ID, in.Path)
	return site, path, err
}
