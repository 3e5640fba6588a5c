package toolbox

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

const defaultTreeDepth = 3

var errNoPath = diag.Define(diag.Error, "siyuan.no-path",
	"The notebook “{notebook}” has no note at {path}.", "笔记本“{notebook}”中没有路径为 {path} 的文档。")

var (
	blockID = tool.Param{Name: "id", Kind: tool.ID}
	docPath = tool.Param{Name: "path", Kind: tool.Text, About: "titles, as /Folder/Note"}
)

func noteActions() []Builtin {
	return []Builtin{
		{Name: "create_doc_with_md", Description: "Create a note.", Params: tool.Params{notebookID, docPath, {Name: "markdown", Kind: tool.AnyText}}, repeat: repeatOnce,
			plan: func(s *Set, ctx context.Context, r request) (*workspace.Write, error) {
				return s.workspace.PlanNote(ctx, r.Text("notebookId"), r.Text("path"), s.text(r.Text("markdown")))
			}},
		{Name: "rename_doc", Description: "Rename a note.", Params: tool.Params{blockID, {Name: "title", Kind: tool.Text}},
			plan: func(s *Set, ctx context.Context, r request) (*workspace.Write, error) {
				return s.workspace.PlanTitle(ctx, r.Text("id"), r.Text("title"))
			}},
		{Name: "remove_doc", Description: "Delete a note and its sub-notes.", Params: tool.Params{blockID}, repeat: repeatOnce,
			plan: func(s *Set, ctx context.Context, r request) (*workspace.Write, error) {
				return s.workspace.PlanNoteDeletion(ctx, r.Text("id"))
			}},
		{Name: "move_docs", Description: "Move notes below a note or into a notebook.", Params: tool.Params{{Name: "fromIDs", Kind: tool.IDs}, {Name: "toID", Kind: tool.ID}},
			plan: func(s *Set, ctx context.Context, r request) (*workspace.Write, error) {
				return s.workspace.PlanNoteMoves(ctx, r.List("fromIDs"), r.Text("toID"))
			}},
		{Name: "get_doc_path", Description: "Get the path of a note.", Params: tool.Params{blockID}, use: (*Set).readDocPath},
		{Name: "get_doc_tree", Description: "List the notes below a path.", use: (*Set).readDocTree, Params: tool.Params{
			notebookID, {Name: "path", Kind: tool.Text, Optional: true, About: docPath.About}, {Name: "maxDepth", Kind: tool.Count(1, siyuan.MaxDepth), Optional: true},
		}},
		{Name: "check_path_exists", Description: "Check whether a note exists at a path.", Params: tool.Params{notebookID, docPath}, use: (*Set).checkPath},
		{Name: "export_md_content", Description: "Read a note as Markdown.", Params: tool.Params{blockID}, use: (*Set).exportMarkdown},
	}
}

// notebookPath checks the notebook too: the kernel finds nothing in an unknown or closed one, with no error.
func (s *Set) notebookPath(ctx context.Context, args tool.Args, given string) (siyuan.Notebook, string, error) {
	path, err := siyuan.CleanPath(given)
	if err != nil {
		return siyuan.Notebook{}, "", err
	}
	found, err := s.workspace.RequireOpen(ctx, args.Text("notebookId"))
	return found, path, err
}

func (s *Set) readDocPath(ctx context.Context, args tool.Args) (tool.Result, error) {
	found, err := s.workspace.Block(ctx, args.Text("id"))
	if err != nil {
		return tool.Result{}, err
	}
	path, err := s.workspace.Path(ctx, found.ID)
	return tool.Result{Summary: "Path of " + found.Note, Text: path, Data: object{"path": path, "notebookId": found.File.Notebook}}, err
}

func (s *Set) checkPath(ctx context.Context, args tool.Args) (tool.Result, error) {
	in, path, err := s.notebookPath(ctx, args, args.Text("path"))
	if err != nil {
		return tool.Result{}, err
	}
	nodes, err := s.workspace.NodesAt(ctx, in.ID, path)
	ids := []string{}
	for _, found := range nodes {
		if found.ID != in.ID {
			ids = append(ids, found.ID)
		}
	}
	exists, summary := len(nodes) > 0, path+" does not exist"
	if exists {
		summary = path + " exists"
	}
	return tool.Result{Summary: summary, Data: object{"exists": exists, "ids": ids}}, err
}

func (s *Set) readDocTree(ctx context.Context, args tool.Args) (tool.Result, error) {
	in, path, err := s.notebookPath(ctx, args, cmp.Or(args.Text("path"), "/"))
	if err != nil {
		return tool.Result{}, err
	}
	roots, err := s.workspace.NodesAt(ctx, in.ID, path)
	if err = cmp.Or(err, siyuan.RequireOne(roots, path)); err != nil {
		return tool.Result{}, err
	}
	if roots == nil {
		return tool.Result{}, errNoPath.New(in.Name, path)
	}
	entries, err := s.workspace.Subnotes(ctx, roots[0].File, cmp.Or(args.Count("maxDepth"), defaultTreeDepth))
	lines := outline(entries, "")
	return tool.Result{Summary: fmt.Sprintf("Notes listed below %s: %d", path, len(lines)), Text: strings.Join(lines, "\n"), Data: object{"files": entries}}, err
}

func outline(entries []*siyuan.TreeEntry, indent string) []string {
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

func (s *Set) exportMarkdown(ctx context.Context, args tool.Args) (tool.Result, error) {
	read, err := s.read(ctx, args.Text("id"))
	if err != nil {
		return tool.Result{}, err
	}
	path, err := s.workspace.Path(ctx, read.NoteID)
	return tool.Result{Summary: "Markdown of " + path, Text: read.Text, Data: object{"hPath": path, "content": read.Text}}, err
}
