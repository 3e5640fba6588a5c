package siyuan

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
)

const maxNameRunes = 512

var (
	// NoNotebook is the error for an id that is no notebook's.
	NoNotebook = diag.Define(diag.Error, "siyuan.no-notebook",
		"No notebook has the id {id}.", "没有 ID 为 {id} 的笔记本。")
	errClosedNotebook = diag.Define(diag.Error, "siyuan.closed-notebook",
		"The notebook “{name}” is closed.", "笔记本“{name}”已关闭。").WithFix("Open it first.", "请先打开它。")
	errBadName = diag.Define(diag.Error, "siyuan.bad-name",
		"“{name}” cannot be a name: a name is one line of 1 to {most} characters, with no slash.",
		"“{name}”不能用作名称：名称须为 1 到 {most} 个字符的单行文本，且不含斜杠。")
)

// Notebook is one of the workspace, open or not.
type Notebook struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Closed bool   `json:"closed"`
}

// Notebooks lists them all.
func (c *Client) Notebooks(ctx context.Context) ([]Notebook, error) {
	data, err := get[struct{ Notebooks []Notebook }](ctx, c, "notebook/lsNotebooks", nil)
	return append([]Notebook{}, data.Notebooks...), err
}

// Notebook finds one by its id.
func (c *Client) Notebook(ctx context.Context, id string) (Notebook, error) {
	all, err := c.Notebooks(ctx)
	if err != nil {
		return Notebook{}, err
	}
	if at := slices.IndexFunc(all, func(n Notebook) bool { return n.ID == id }); at >= 0 {
		return all[at], nil
	}
	return Notebook{}, NoNotebook.New(id)
}

// RequireOpen is Notebook, but fails for a closed one: the kernel would find nothing in it, with no error.
func (c *Client) RequireOpen(ctx context.Context, id string) (Notebook, error) {
	found, err := c.Notebook(ctx, id)
	if found.Closed {
		return found, errClosedNotebook.New(found.Name)
	}
	return found, err
}

// CleanName refuses what the kernel would silently drop from a name.
func CleanName(name string) (string, error) {
	clean := strings.TrimSpace(name)
	breaksLine := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }
	if clean == "" || len([]rune(clean)) > maxNameRunes || strings.Contains(clean, "/") || strings.ContainsFunc(clean, breaksLine) {
		return "", errBadName.New(Excerpt(name, 60), maxNameRunes)
	}
	return clean, nil
}

// NotebookSettings leaves out the wrapped key of an encrypted notebook.
func (c *Client) NotebookSettings(ctx context.Context, id string) (map[string]json.RawMessage, error) {
	data, err := get[struct{ Conf map[string]json.RawMessage }](ctx, c, "notebook/getNotebookConf", object{"notebook": id})
	delete(data.Conf, "boxCrypt")
	return data.Conf, err
}

// CreateNotebook allows a name that another has.
func (c *Client) CreateNotebook(ctx context.Context, name string) (Notebook, error) {
	data, err := get[struct{ Notebook Notebook }](ctx, c, "notebook/createNotebook", object{"name": name})
	return data.Notebook, err
}

// DeleteNotebook deletes its notes too.
func (c *Client) DeleteNotebook(ctx context.Context, id string) error {
	// Indexing a notebook can write its folder again.
	if err := c.AwaitIndex(ctx); err != nil {
		return err
	}
	if err := c.Call(ctx, "notebook/removeNotebook", object{"notebook": id}, nil); err != nil {
		return err
	}
	all, err := c.Notebooks(ctx)
	return TookEffect(!slices.ContainsFunc(all, func(n Notebook) bool { return n.ID == id }), err)
}

// SetNotebook changes one of the name and the state.
func (c *Client) SetNotebook(ctx context.Context, was, wanted Notebook) (Notebook, error) {
	endpoint := "notebook/openNotebook"
	switch {
	case wanted == was:
		return was, nil
	case wanted.Name != was.Name:
		endpoint = "notebook/renameNotebook"
	case wanted.Closed:
		endpoint = "notebook/closeNotebook"
	}
	if err := c.Call(ctx, endpoint, object{"notebook": was.ID, "name": wanted.Name}, nil); err != nil {
		return was, err
	}
	_ = c.AwaitIndex(ctx) // A large notebook may outlast the wait, and is open all the same.
	now, err := c.Notebook(ctx, was.ID)
	return now, TookEffect(now != was, err)
}
