package siyuan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
)

// The errors of a search that is narrowed to what is not there.
var (
	NoNotebookNamed = diag.Define(diag.Error, "search.no-notebook", "No notebook is called “{name}”.", "没有名为“{name}”的笔记本。").
			WithFix("Name an open one: {open}", "请指定已打开的笔记本：{open}")
	NoFolder = diag.Define(diag.Error, "search.no-folder", "There is no folder “{path}” to search.", "没有可搜索的文件夹“{path}”。").
			WithFix("Write the titles that lead to it, such as /Projects/Payments, or its id.", "请写出各级标题，如 /项目/支付，或写它的 ID。")
	NoTag = diag.Define(diag.Error, "search.no-tag", "Nothing in an open notebook has the tag “{tag}”.", "已打开的笔记本中没有带标签“{tag}”的内容。")

	errEncryptedSearch = diag.Define(diag.Error, "search.encrypted",
		"The notebook “{name}” is encrypted, and such notebooks are never searched.", "笔记本“{name}”已加密，加密笔记本不参与检索。")
)

// Scope is the blocks that a search may find. The index has none of an encrypted notebook.
type Scope struct {
	// condition is SQL on the table of blocks, and paths are as the kernel's own search takes them.
	condition string
	paths     []string
	// HasEncrypted is true of a workspace with an encrypted notebook.
	HasEncrypted bool
}

// Everywhere is for a start while ScopeOf is under way. For a moment it may have a notebook that was just closed.
func Everywhere() Scope { return Scope{condition: "1"} }

type searchable struct {
	Notebook
	Encrypted bool
}

// ScopeOf narrows a search. Any of the three may be empty.
func (c *Client) ScopeOf(ctx context.Context, notebook, folder, tag string) (Scope, error) {
	listed, err := get[struct{ Notebooks []searchable }](ctx, c, "notebook/lsNotebooks", nil)
	if err != nil {
		return Scope{}, err
	}
	notebook, folder = strings.TrimSpace(notebook), strings.TrimSpace(folder)
	boxes, err := searchedNotebooks(listed.Notebooks, notebook)
	if err != nil {
		return Scope{}, err
	}
	// The index lets go of a notebook only some time after it is closed.
	scope := Scope{"box IN " + listOf(boxes), boxes, slices.ContainsFunc(listed.Notebooks, func(n searchable) bool { return n.Encrypted })}
	if len(segments(folder)) > 0 {
		file, err := c.folderIn(ctx, boxes, folder, notebook != "")
		if err != nil {
			return Scope{}, err
		}
		// A folder is a note too, and is searched with those below it.
		start := strings.TrimSuffix(file.Path, ".sy")
		scope.condition, scope.paths = "box = "+quoted(file.Notebook)+" AND instr(path, "+quoted(start)+") = 1", []string{file.Notebook + start}
	}
	if tag = strings.Trim(tag, "#＃/ "); tag != "" {
		tagged, err := c.underTag(ctx, tag)
		scope.condition += " AND " + tagged
		return scope, err
	}
	return scope, nil
}

// searchedNotebooks takes all that have the name, since two may.
func searchedNotebooks(all []searchable, name string) (ids []string, err error) {
	var open []string
	for _, one := range all {
		named := name == one.ID || strings.EqualFold(asStored(name), one.Name)
		switch {
		case !one.Closed && !one.Encrypted:
			if open = append(open, one.Name); named || name == "" {
				ids = append(ids, one.ID)
			}
		case named && one.Encrypted:
			err = errEncryptedSearch.New(one.Name)
		case named:
			err = errClosedNotebook.New(one.Name)
		}
	}
	if ids != nil || name == "" {
		return ids, nil
	}
	if err == nil {
		err = NoNotebookNamed.New(name, open)
	}
	return nil, err
}

// folderIn finds a folder by its id, by its path, or else by the end of its path.
func (c *Client) folderIn(ctx context.Context, boxes []string, folder string, inNamed bool) (DocFile, error) {
	if slices.Contains(boxes, folder) {
		return TopOf(folder).File, nil
	}
	path := segments(folder)
	var found []Node
	var err error
	if inNamed {
		for _, box := range boxes {
			nodes, failed := c.NodesAt(ctx, box, folder)
			found, err = append(found, nodes...), cmp.Or(err, failed)
		}
	}
	if found == nil && err == nil && !markdown.IsID(folder) {
		found, err = c.foldersAt(ctx, path)
		found = slices.DeleteFunc(found, func(n Node) bool { return !slices.Contains(boxes, n.File.Notebook) })
	}
	if len(found) == 0 && err == nil {
		end := quoted("/" + strings.Join(path, "/"))
		var files []DocFile
		files, err = selectRows[DocFile](ctx, c, "SELECT DISTINCT box AS notebook, path FROM blocks WHERE type = 'd' AND box IN "+listOf(boxes)+
			" AND (id = "+quoted(folder)+" OR lower(substr(hpath, -length("+end+"))) = lower("+end+")) ORDER BY path LIMIT 10")
		for _, file := range files {
			found = append(found, Node{File: file})
		}
	}
	if err = cmp.Or(err, RequireOne(found, folder)); err == nil && len(found) == 0 {
		err = NoFolder.New(folder)
	}
	if err != nil {
		return DocFile{}, err
	}
	return found[0].File, nil
}

// underTag is the condition for the blocks that have a tag or one below it, and for what is under a note, a heading or a
// list item that has it. A container lists the tags of all that is in it, so only its first line counts.
func (c *Client) underTag(ctx context.Context, tag string) (string, error) {
	has := func(column string) string {
		return "(instr(lower(" + column + "), lower(" + quoted("#"+tag+"#") + ")) OR instr(lower(" + column + "), lower(" + quoted("#"+tag+"/") + ")))"
	}
	tagged := "SELECT id FROM blocks WHERE tag != '' AND " + has("tag") + " AND (type IN ('d', 'h', 'p', 't') OR type = 'i' AND " + has("fcontent") + ")"
	some, err := selectRows[field](ctx, c, tagged+" LIMIT 1")
	if err == nil && len(some) == 0 {
		err = NoTag.New(tag)
	}
	return "+id IN (WITH RECURSIVE under(id) AS (" + tagged + " UNION SELECT b.id FROM blocks AS b JOIN under ON b.parent_id = +under.id) SELECT id FROM under)", err
}

// Without leaves out a note, which may be empty, and some blocks with what they hold.
func (s Scope) Without(noteID string, blocks []string) Scope {
	if noteID != "" {
		s.condition += " AND root_id != " + quoted(noteID)
	}
	if len(blocks) > 0 {
		s.condition += " AND id NOT IN (WITH RECURSIVE inside(id, type) AS (SELECT id, type FROM blocks WHERE id IN " + listOf(blocks) +
			" UNION SELECT b.id, CASE b.type WHEN 'h' THEN '' ELSE b.type END FROM blocks AS b JOIN inside ON b.parent_id = inside.id WHERE inside.type != 'h') SELECT id FROM inside)"
	}
	return s
}

func listOf(texts []string) string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = quoted(text)
	}
	return "(" + strings.Join(all, ", ") + ")"
}

// selectRows runs a query of ours, which has its own LIMIT. The kernel's SQL parsers rewrite what they can read, and not
// always faithfully; a statement that they cannot read, and that has ||, goes to SQLite as it is.
func selectRows[T any](ctx context.Context, c *Client, query string) ([]T, error) {
	query = "WITH verbatim AS NOT MATERIALIZED (SELECT '' || '') " + strings.ReplaceAll(query, "\x00", "")
	rows, err := get[[]T](ctx, c, "query/sql", object{"stmt": query, "mode": "readonly"})
	if errNoData.Matches(err) {
		return nil, c.requireNoRows(ctx, statement{text: query})
	}
	return rows, err
}
