package siyuan

import (
	"context"
	"path"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// NotNote is the error for an id that should be a note's.
var NotNote = diag.Define(diag.Error, "siyuan.not-a-note",
	"{id} is a block or a notebook, not a note.", "{id} 是块或笔记本，不是文档。")

// DocPlace is a note's title and what it is below: a note, or else its notebook.
type DocPlace struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Parent string `json:"parent"`
}

// Doc is a note as the tree of notes has it.
type Doc struct {
	DocPlace
	File DocFile
	Path string
}

// Above is the note that it is below, or the top of its notebook.
func (d Doc) Above() Node {
	above := TopOf(d.File.Notebook)
	if d.Parent != above.ID {
		above = Node{d.Parent, strings.TrimSuffix(d.Path, "/"+d.Title), DocFile{d.File.Notebook, path.Dir(d.File.Path) + ".sy"}}
	}
	return above
}

// Node is the place below the note.
func (d Doc) Node() Node { return Node{d.ID, d.Path, d.File} }

// Doc refuses a notebook's id, under which the kernel keeps a hidden document.
func (c *Client) Doc(ctx context.Context, id string) (Doc, error) {
	found, err := c.Block(ctx, id)
	if err != nil {
		return Doc{}, err
	}
	if !found.IsNote() || id == found.File.Notebook {
		return Doc{}, NotNote.New(id)
	}
	parent := path.Base(path.Dir("/" + found.File.Notebook + found.File.Path))
	readable, err := c.Path(ctx, id)
	return Doc{DocPlace{id, found.Note, parent}, found.File, readable}, err
}

// DeleteDoc deletes a note and those below it.
func (c *Client) DeleteDoc(ctx context.Context, id string) error {
	if err := c.Call(ctx, "filetree/removeDocByID", object{"id": id}, nil); err != nil {
		return err
	}
	// The kernel forgets the note's blocks a moment after it answers.
	if err := c.Flush(ctx); err != nil {
		return err
	}
	left, err := c.Kramdown(ctx, id)
	return TookEffect(left == "", err)
}

// PlaceDoc changes one of the title and the parent.
func (c *Client) PlaceDoc(ctx context.Context, was, wanted DocPlace) (DocPlace, error) {
	var err error
	switch {
	case wanted == was:
		return was, nil
	case wanted.Title != was.Title:
		err = c.Call(ctx, "filetree/renameDocByID", object{"id": was.ID, "title": wanted.Title}, nil)
	default:
		err = c.Call(ctx, "filetree/moveDocsByID", object{"fromIDs": []string{was.ID}, "toID": wanted.Parent}, nil)
	}
	if err != nil {
		return was, err
	}
	now, err := c.Doc(ctx, was.ID)
	return now.DocPlace, TookEffect(now.DocPlace != was, err)
}

// MaxDepth is more levels of notes than anyone has.
const MaxDepth = 32

// TreeEntry is a note, with those below it as deep as they were asked for.
type TreeEntry struct {
	ID           string       `json:"id"`
	Name         string       `json:"name"`
	SubFileCount int          `json:"subFileCount"`
	Children     []*TreeEntry `json:"children,omitempty"`
}

// Subnotes lifts the kernel's limit on the length of a listing.
func (c *Client) Subnotes(ctx context.Context, of DocFile, depth int) ([]*TreeEntry, error) {
	data, err := get[struct{ Files []*TreeEntry }](ctx, c, "filetree/listDocsByPath",
		object{"notebook": of.Notebook, "path": of.Path, "maxListCount": 0, "showHidden": true})
	for _, entry := range data.Files {
		if err == nil && depth > 1 && entry.SubFileCount > 0 {
			entry.Children, err = c.Subnotes(ctx, of.child(entry.ID), depth-1)
		}
	}
	return data.Files, err
}
