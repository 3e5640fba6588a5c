package siyuan

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

const (
	defaultTreeDepth = 3
	maxTreeDepth     = 32
)

var (
	errBadPath = diag.Define(diag.Error, "siyuan.bad-path",
		"“{path}” is not a note's path. A path is made of titles and starts with a slash: /Meetings/June.",
		"“{path}”不是文档路径。路径由标题组成，以斜杠开头，如 /会议/六月。")
	errNoPath = diag.Define(diag.Error, "siyuan.no-path",
		"The notebook “{notebook}” has no note at {path}.", "笔记本“{notebook}”中没有路径为 {path} 的文档。")
	errPathTaken = diag.Define(diag.Error, "siyuan.path-taken",
		"There is already a note at {path}, with the id {id}.", "{path} 处已有文档，ID 为 {id}。").
		WithFix("Choose another title, or add to that note.", "请换一个标题，或在该文档中追加内容。")
)

var (
	blockID = Param{Name: "id", Kind: ID}
	docPath = Param{Name: "path", Kind: Text, About: "titles, as /Folder/Note"}
)

func treeActions() []Action {
	return []Action{
		{Name: "get_doc_path", Description: "Get the path of a note.", Params: Params{blockID}, Read: readDocPath},
		{Name: "get_doc_tree", Description: "List the notes below a path.", Read: readDocTree, Params: Params{
			notebookID, {Name: "path", Kind: Text, Optional: true, About: docPath.About}, {Name: "maxDepth", Kind: Count(1, maxTreeDepth), Optional: true},
		}},
		{Name: "check_path_exists", Description: "Check whether a note exists at a path.", Params: Params{notebookID, docPath}, Read: checkPath},
		{Name: "export_md_content", Description: "Read a note as Markdown.", Params: Params{blockID}, Read: exportMarkdown},
	}
}

// cleanPath spells a path as the kernel will store it, so that a check for it cannot miss.
func cleanPath(path string) (string, error) {
	path = strings.TrimSpace(path)
	if !strings.HasPrefix(path, "/") {
		return "", errBadPath.New(path)
	}
	var titles []string
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		title, err := cleanName(part)
		if err != nil || title == "." || title == ".." || strings.HasSuffix(title, ".sy") {
			return "", errBadPath.New(path)
		}
		titles = append(titles, title)
	}
	return "/" + strings.Join(titles, "/"), nil
}

// notebookPath checks the notebook too: the kernel finds nothing in an unknown or closed one, with no error.
func (r *Request) notebookPath(ctx context.Context, given string) (notebook, string, error) {
	path, err := cleanPath(given)
	if err != nil {
		return notebook{}, "", err
	}
	found, err := r.openNotebook(ctx, r.Args.Text("notebookId"))
	return found, path, err
}

func (c *Client) idsAt(ctx context.Context, notebookID, path string) ([]string, error) {
	return lookUp(ctx, c, "filetree/getIDsByHPath", object{"notebook": notebookID, "path": path}, func(ids []string) bool { return len(ids) == 0 })
}

// requireFree refuses a path that a note other than owner has: the kernel would let both have it.
func (c *Client) requireFree(ctx context.Context, notebookID, path, owner string) error {
	ids, err := c.idsAt(ctx, notebookID, path)
	for _, id := range ids {
		if id != owner {
			return errPathTaken.New(path, id)
		}
	}
	return err
}

func readDocPath(ctx context.Context, r *Request) (Result, error) {
	found, err := r.block(ctx, r.Args.Text("id"))
	if err != nil {
		return Result{}, err
	}
	path, err := r.readablePath(ctx, found.ID)
	return Result{Summary: "Path of " + found.Note, Text: path, Data: object{"path": path, "notebookId": found.File.Notebook}}, err
}

func checkPath(ctx context.Context, r *Request) (Result, error) {
	in, path, err := r.notebookPath(ctx, r.Args.Text("path"))
	if err != nil {
		return Result{}, err
	}
	ids, err := r.idsAt(ctx, in.ID, path)
	exists, summary := len(ids) > 0 || path == "/", path+" does not exist"
	if exists {
		summary = path + " exists"
	}
	return Result{Summary: summary, Data: object{"exists": exists, "ids": ids}}, err
}

func exportMarkdown(ctx context.Context, r *Request) (Result, error) {
	export, err := r.Export(ctx, r.Args.Text("id"))
	return Result{Summary: "Markdown of " + export.Path, Text: export.Content, Data: export}, err
}

type treeEntry struct {
	ID           string       `json:"id"`
	Name         string       `json:"name"`
	SubFileCount int          `json:"subFileCount"`
	Children     []*treeEntry `json:"children,omitempty"`
}

// subnotes lifts the kernel's limit on the length of a listing.
func (c *Client) subnotes(ctx context.Context, of docFile, depth int) ([]*treeEntry, error) {
	data, err := get[struct{ Files []*treeEntry }](ctx, c, "filetree/listDocsByPath",
		object{"notebook": of.Notebook, "path": of.Path, "maxListCount": 0, "showHidden": true})
	for _, entry := range data.Files {
		if err == nil && depth > 1 && entry.SubFileCount > 0 {
			folder := strings.TrimSuffix(strings.TrimSuffix(of.Path, ".sy"), "/")
			entry.Children, err = c.subnotes(ctx, docFile{of.Notebook, folder + "/" + entry.ID + ".sy"}, depth-1)
		}
	}
	return data.Files, err
}

func readDocTree(ctx context.Context, r *Request) (Result, error) {
	in, path, err := r.notebookPath(ctx, cmp.Or(r.Args.Text("path"), "/"))
	if err != nil {
		return Result{}, err
	}
	roots, err := r.filesAt(ctx, in, path)
	if err != nil {
		return Result{}, err
	}
	entries := []*treeEntry{}
	for _, root := range roots {
		below, err := r.subnotes(ctx, root, cmp.Or(r.Args.Count("maxDepth"), defaultTreeDepth))
		if err != nil {
			return Result{}, err
		}
		entries = append(entries, below...)
	}
	lines := outline(entries, "")
	return Result{Summary: fmt.Sprintf("Notes listed below %s: %d", path, len(lines)), Text: strings.Join(lines, "\n"), Data: object{"files": entries}}, nil
}

// filesAt gives several files when notes share a path.
func (c *Client) filesAt(ctx context.Context, in notebook, path string) ([]docFile, error) {
	if path == "/" {
		return []docFile{{in.ID, path}}, nil
	}
	ids, err := c.idsAt(ctx, in.ID, path)
	if err == nil && len(ids) == 0 {
		err = errNoPath.New(in.Name, path)
	}
	files := make([]docFile, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		files[i], err = c.fileOf(ctx, ids[i])
	}
	return files, err
}

func outline(entries []*treeEntry, indent string) []string {
	var lines []string
	for _, entry := range entries {
		line := fmt.Sprintf("%s- %s (%s)", indent, entry.Name, entry.ID)
		if entry.SubFileCount > 0 && entry.Children == nil {
			line += fmt.Sprintf(" [%d more below]", entry.SubFileCount)
		}
		lines = append(append(lines, line), outline(entry.Children, indent+"  ")...)
	}
	return lines
}
