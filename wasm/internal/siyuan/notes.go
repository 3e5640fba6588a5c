package siyuan

import (
	"context"
	"strings"

	"golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/tags"
	"siyuan-copilot/wasm/internal/textutil"
)

// NoBlock is the error for an id that is not there.
var NoBlock = diag.Define(diag.Error, "siyuan.no-block",
	"No block or note in an open notebook has the id {id}.", "已打开的笔记本中没有 ID 为 {id} 的块或文档。")

// Note is what a template may know of a document.
type Note struct {
	Title string
	Tags  []string
	Attrs map[string]string
}

// Note describes a document.
func (c *Client) Note(ctx context.Context, docID string) (Note, error) {
	attrs, err := c.Attrs(ctx, docID)
	return Note{Title: attrs["title"], Tags: tags.Split(attrs["tags"]), Attrs: attrs}, err
}

// Whereabouts gives a document's notebook and its readable path, such as "/Meetings/June".
func (c *Client) Whereabouts(ctx context.Context, docID string) (notebookID, path string, err error) {
	if path, err = c.Path(ctx, docID); err != nil {
		return "", "", err
	}
	file, err := c.fileOf(ctx, docID)
	return file.Notebook, path, err
}

// Attrs relies on every block having at least an id: the kernel gives {} for an unknown one.
func (c *Client) Attrs(ctx context.Context, id string) (map[string]string, error) {
	attrs, err := lookUp(ctx, c, "attr/getBlockAttrs", object{"id": id}, func(attrs map[string]string) bool { return len(attrs) == 0 })
	if err == nil && len(attrs) == 0 {
		return nil, NoBlock.New(id)
	}
	return attrs, err
}

// Path is that of the note that holds a block, such as "/Meetings/June".
func (c *Client) Path(ctx context.Context, id string) (string, error) {
	return get[string](ctx, c, "filetree/getHPathByID", object{"id": id})
}

// DocFile is where a document is stored; Path is made of ids and ends in ".sy".
type DocFile struct{ Notebook, Path string }

func (c *Client) fileOf(ctx context.Context, id string) (DocFile, error) {
	return get[DocFile](ctx, c, "filetree/getPathByID", object{"id": id})
}

// Export is a document or block as Markdown, with its readable path.
type Export struct {
	Path    string `json:"hPath"`
	Content string `json:"content"`
}

// Export reads a document or block without front matter or title. References stay as
// written: by default the kernel would append the text of every note that they lead to.
func (c *Client) Export(ctx context.Context, id string) (Export, error) {
	if !markdown.IsID(id) {
		return Export{}, NoBlock.New(id)
	}
	export, err := lookUp(ctx, c, "export/exportMdContent",
		object{"id": id, "yfm": false, "addTitle": false, "refMode": 0, "embedMode": 0}, func(export Export) bool { return export.Path == "" })
	if err == nil && export.Path == "" {
		return Export{}, NoBlock.New(id)
	}
	export.Content = strings.Trim(invisible.Replace(export.Content), "\n")
	return export, err
}

// invisible removes the editor's caret holders, and the joiner that stands for an empty paragraph.
var invisible = strings.NewReplacer("\u200b", "", "\u200d\n", "\n")

// Markdown is the content of Export.
func (c *Client) Markdown(ctx context.Context, id string) (string, error) {
	export, err := c.Export(ctx, id)
	return export.Content, err
}

// Backlink is a block in another note that refers to a document or to a block in it.
type Backlink struct {
	ID    string `json:"id"`
	DocID string `json:"docId"`
	// Title and Path are those of the referring note.
	Title    string `json:"title"`
	Path     string `json:"path"`
	Markdown string `json:"markdown"`
}

// Backlinks lists the blocks that refer to a document, newest first.
func (c *Client) Backlinks(ctx context.Context, docID string) ([]Backlink, error) {
	if !markdown.IsID(docID) {
		return nil, NoBlock.New(docID)
	}
	// The explicit limit lifts the kernel's silent one.
	statement := `SELECT DISTINCT b.id AS id, b.root_id AS docId, d.content AS title, d.hpath AS path, b.markdown AS markdown
		FROM blocks AS b JOIN blocks AS d ON d.id = b.root_id
		WHERE b.id IN (SELECT block_id FROM refs WHERE def_block_root_id = '` + docID + `' AND root_id != def_block_root_id)
		ORDER BY b.id DESC LIMIT 1000000`
	return get[[]Backlink](ctx, c, "query/sql", object{"stmt": statement, "mode": "readonly"})
}

func (c *Client) requireBlock(ctx context.Context, id string) error {
	exists, err := lookUp(ctx, c, "block/checkBlockExist", object{"id": id}, func(exists bool) bool { return !exists })
	if err == nil && !exists {
		return NoBlock.New(id)
	}
	return err
}

// Exists reports whether a block is there. Unlike SQL, it knows of a write at once.
func (c *Client) Exists(ctx context.Context, id string) (bool, error) {
	if !markdown.IsID(id) {
		return false, nil
	}
	return get[bool](ctx, c, "block/checkBlockExist", object{"id": id})
}

// Title is the plain text that a reference to the block would show.
func (c *Client) Title(ctx context.Context, blockID string) (title string, found bool, err error) {
	if found, err = c.Exists(ctx, blockID); !found {
		return "", false, err
	}
	title, err = get[string](ctx, c, "block/getRefText", object{"id": blockID})
	return html.UnescapeString(title), err == nil, err
}

// DOM is a block as the kernel has it, or all the blocks of a note, folded or not.
func (c *Client) DOM(ctx context.Context, id string) (string, error) {
	if !markdown.IsID(id) {
		return "", NoBlock.New(id)
	}
	type reply struct{ DOM string }
	data, err := lookUp(ctx, c, "block/getBlockDOM", object{"id": id}, func(data reply) bool { return data.DOM == "" })
	if err == nil && data.DOM == "" {
		err = NoBlock.New(id)
	}
	return data.DOM, err
}

// Excerpt is the start of a text on one line.
func Excerpt(text string, runes int) string {
	return textutil.Cut(textutil.OneLine(invisible.Replace(text)), runes)
}
