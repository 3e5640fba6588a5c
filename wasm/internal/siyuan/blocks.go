package siyuan

import (
	"context"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/note"

	"siyuan-copilot/wasm/internal/textutil"
)

// Block is a block or a note, and where it is.
type Block struct {
	ID string
	// NoteID, Note and File are the id, title and file of the note that it is in, or is.
	NoteID, Note string
	File         DocFile
}

// IsNote is false for a block inside a note.
func (b Block) IsNote() bool { return b.ID == b.NoteID }

// Block asks first whether the id exists: given an unknown one, other endpoints
// answer with nothing, search the disk for it, or reload the user's window.
func (c *Client) Block(ctx context.Context, id string) (Block, error) {
	if err := c.requireBlock(ctx, id); err != nil {
		return Block{}, err
	}
	info, err := get[struct{ Box, Path, RootID, RootTitle string }](ctx, c, "block/getBlockInfo", object{"id": id})
	return Block{ID: id, NoteID: info.RootID, Note: info.RootTitle, File: DocFile{info.Box, info.Path}}, err
}

// NoteOf returns the id of the note that holds a block.
func (c *Client) NoteOf(ctx context.Context, id string) (string, error) {
	found, err := c.Block(ctx, id)
	return found.NoteID, err
}

// Child is a block in a container, or in a heading's section.
type Child struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	SubType  string `json:"subType,omitempty"`
	Markdown string `json:"markdown"`
}

// Children is empty for a block that does not exist.
func (c *Client) Children(ctx context.Context, id string) ([]Child, error) {
	return get[[]Child](ctx, c, "block/getChildBlocks", object{"id": id})
}

// Kramdown is Markdown with each block's attributes. It is empty for a block that does not exist.
func (c *Client) Kramdown(ctx context.Context, id string) (string, error) {
	data, err := get[struct{ Kramdown string }](ctx, c, "block/getBlockKramdown", object{"id": id})
	return data.Kramdown, err
}

// Kramdowns is Kramdown for several ids.
func (c *Client) Kramdowns(ctx context.Context, ids []string) (map[string]string, error) {
	return get[map[string]string](ctx, c, "block/getBlockKramdowns", object{"ids": ids})
}

var (
	attributeList = textutil.Pattern(`\{:(?: [\w-]+="[^"]*")+\}`)
	attribute     = textutil.Pattern(`[\w-]+="[^"]*"`)
)

// Comparable is kramdown without what differs when nothing was edited: the order
// of attributes, the time of the last save, folding, and the editor's caret holders.
func Comparable(kramdown string) string {
	return attributeList().ReplaceAllStringFunc(invisible.Replace(kramdown), func(list string) string {
		attrs := slices.DeleteFunc(attribute().FindAllString(list, -1), func(attr string) bool {
			name, _, _ := strings.Cut(attr, "=")
			return slices.Contains([]string{"updated", "fold", "heading-fold", "parent-heading", "scroll"}, name)
		})
		slices.Sort(attrs)
		return "{: " + strings.Join(attrs, " ") + "}"
	})
}

// Transact waits until the operations are saved, as one. The kernel does not say whether they worked.
func (c *Client) Transact(ctx context.Context, operations []note.Operation) error {
	return c.Call(ctx, "transactions", object{
		"reqId": time.Now().UnixMilli(), "app": "copilot", "session": "copilot",
		"transactions": []object{{"doOperations": operations}},
	}, nil)
}

// SetAttrs sets attributes of a block, and leaves its others. Unlike an operation, it has open editors draw them.
func (c *Client) SetAttrs(ctx context.Context, id string, attrs map[string]string) error {
	return c.Call(ctx, "attr/setBlockAttrs", object{"id": id, "attrs": attrs}, nil)
}
