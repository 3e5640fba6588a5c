package siyuan

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/note"

	"siyuan-copilot/wasm/internal/diag"
)

// A path of titles is resolved here, by walking the tree, and the kernel gets only ids.
// Its own path calls pick one of two notes with a title, and cannot take a title that holds a slash.

var (
	errBadPath = diag.Define(diag.Error, "siyuan.bad-path",
		"“{path}” is not a note's path. A path is made of titles and starts with a slash: /Meetings/June.",
		"“{path}”不是文档路径。路径由标题组成，以斜杠开头，如 /会议/六月。")
	errPathTaken = diag.Define(diag.Error, "siyuan.path-taken",
		"There is already a note at {path}, with the id {id}.", "{path} 处已有文档，ID 为 {id}。").
		WithFix("Choose another title, or add to that note.", "请换一个标题，或在该文档中追加内容。")
	errAmbiguousPath = diag.Define(diag.Error, "siyuan.ambiguous-path",
		"More than one note or notebook has the path {path}.", "不止一个文档或笔记本的路径是 {path}。").
		WithFix("In place of that path, write one of: {paths}", "请把该路径换成以下之一：{paths}")
)

// Node is a note, or the top of a notebook. Its Path is for people to read.
type Node struct {
	ID, Path string
	File     DocFile
}

// TopOf is the node above a notebook's first level of notes.
func TopOf(notebookID string) Node { return Node{ID: notebookID, File: DocFile{notebookID, "/"}} }

func (f DocFile) child(id string) DocFile {
	return DocFile{f.Notebook, strings.TrimSuffix(strings.TrimSuffix(f.Path, ".sy"), "/") + "/" + id + ".sy"}
}

func (n Node) child(id, title string) Node { return Node{id, n.Path + "/" + title, n.File.child(id)} }

// segments are a path's parts between slashes. A title that holds a slash spans several.
func segments(path string) (parts []string) {
	for part := range strings.SplitSeq(path, "/") {
		if part = asStored(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// asStored takes out of a title the invisible signs that the kernel would.
func asStored(title string) string {
	const noBreakSpace, wideSpace, emojiJoiner = '\u00a0', '\u3000', '\u200d'
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == noBreakSpace:
			return ' '
		case r != wideSpace && r != emojiJoiner && unicode.In(r, unicode.Cf, unicode.Co, unicode.Zs):
			return -1
		}
		return r
	}, title))
}

// CleanPath spells a path as the kernel will store it, so that a check for it cannot miss.
func CleanPath(path string) (string, error) {
	path = strings.TrimSpace(path)
	titles := segments(path)
	unfit := func(title string) bool {
		_, err := CleanName(title)
		return err != nil || title == "." || title == ".." || strings.HasSuffix(title, ".sy")
	}
	if !strings.HasPrefix(path, "/") || slices.ContainsFunc(titles, unfit) {
		return "", errBadPath.New(path)
	}
	return "/" + strings.Join(titles, "/"), nil
}

// cutTitle takes a title, or the id that stands for it, off the start of a path.
func cutTitle(path []string, id, title string) (rest []string, found bool) {
	for _, name := range [][]string{{id}, segments(title)} {
		if len(name) > 0 && len(name) <= len(path) && slices.Equal(name, path[:len(name)]) {
			return path[len(name):], true
		}
	}
	return nil, false
}

// reach is a node that a path leads to or through, and the part of the path that lies beyond it.
type reach struct {
	Node
	rest []string
}

// walk gives every node on the way, from included.
func (c *Client) walk(ctx context.Context, from Node, path []string) ([]reach, error) {
	reached := []reach{{from, path}}
	if len(path) == 0 {
		return reached, nil
	}
	entries, err := c.Subnotes(ctx, from.File, 1)
	for _, entry := range entries {
		if rest, found := cutTitle(path, entry.ID, entry.Name); found && err == nil {
			var below []reach
			below, err = c.walk(ctx, from.child(entry.ID, entry.Name), rest)
			reached = append(reached, below...)
		}
	}
	return reached, err
}

// withRest picks the nodes that have so many segments of the path beyond them.
func withRest(reached []reach, count int) (nodes []Node) {
	for _, one := range reached {
		if len(one.rest) == count {
			nodes = append(nodes, one.Node)
		}
	}
	return nodes
}

// NodesAt lists the notes that have a path, or the top of the notebook for "/".
func (c *Client) NodesAt(ctx context.Context, notebookID, path string) ([]Node, error) {
	reached, err := c.walk(ctx, TopOf(notebookID), segments(path))
	return withRest(reached, 0), err
}

// RequireOne refuses to choose among nodes that have one path.
func RequireOne(nodes []Node, path string) error {
	if len(nodes) < 2 {
		return nil
	}
	var byID []string
	for _, one := range nodes {
		byID = append(byID, cmp.Or(strings.TrimSuffix(strings.TrimSuffix(one.File.Path, ".sy"), "/"), one.ID))
	}
	return errAmbiguousPath.New(path, byID)
}

// Site is where a new note goes: the last note on its path that exists, and the titles of those to be made below it.
type Site struct {
	parent Node
	titles []string
	// taken holds the notes that have the whole path already.
	taken []Node
}

// Path is that of the new note.
func (s Site) Path() string { return s.parent.Path + "/" + strings.Join(s.titles, "/") }

func (c *Client) siteAt(ctx context.Context, from Node, titles []string) (Site, error) {
	if len(titles) == 0 {
		return Site{}, errBadPath.New("/")
	}
	reached, err := c.walk(ctx, from, titles)
	if err != nil {
		return Site{}, err
	}
	missing := 1
	for withRest(reached, missing) == nil {
		missing++
	}
	parents, existing := withRest(reached, missing), len(titles)-missing
	return Site{parents[0], titles[existing:], withRest(reached, 0)}, RequireOne(parents, parents[0].Path)
}

// FreeSite refuses a path that a note has: the kernel would let both have it.
func (c *Client) FreeSite(ctx context.Context, notebookID, path string) (Site, error) {
	at, err := c.siteAt(ctx, TopOf(notebookID), segments(path))
	if len(at.taken) > 0 {
		err = errPathTaken.New(at.taken[0].Path, at.taken[0].ID)
	}
	return at, err
}

// RequireFreeTitle refuses a title that a note other than owner has below parent.
func (c *Client) RequireFreeTitle(ctx context.Context, parent Node, title, owner string) error {
	entries, err := c.Subnotes(ctx, parent.File, 1)
	for _, entry := range entries {
		if entry.Name == asStored(title) && entry.ID != owner {
			return errPathTaken.New(parent.child(entry.ID, title).Path, entry.ID)
		}
	}
	return err
}

// SiteBelow is that of a new note at a path from here, even if a note has that path.
func (n Node) SiteBelow(path string) Site { return Site{parent: n, titles: segments(path)} }

// Notebook is the id of the one that the site is in.
func (s Site) Notebook() string { return s.parent.File.Notebook }

// Build makes the notes that are missing at a site, all empty, and gives the last one the id.
// It lists those that it made, also when it fails.
func (c *Client) Build(ctx context.Context, site Site, id string) (made []string, err error) {
	below, titles := site.parent, site.titles
	// The note may have been moved while the user was asked.
	if below.ID != below.File.Notebook {
		if below.File, err = c.fileOf(ctx, below.ID); err != nil {
			return nil, err
		}
	}
	at, err := c.siteAt(ctx, below, titles)
	if err != nil {
		return nil, err
	}
	file := at.parent.File
	for i, title := range at.titles {
		next := id
		if i < len(at.titles)-1 {
			next = note.NewID()
		}
		file = file.child(next)
		if _, err := get[object](ctx, c, "filetree/createDoc", object{"notebook": file.Notebook, "path": file.Path, "title": title, "md": ""}); err != nil {
			return made, err
		}
		made = append(made, next)
	}
	return made, nil
}
