package toolbox

import (
	"context"
	"fmt"
	"strings"

	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

var notebookID = tool.Param{Name: "notebookId", Kind: tool.ID}

func notebookActions() []Builtin {
	name := tool.Param{Name: "name", Kind: tool.Text}
	return []Builtin{
		{Name: "list_notebooks", Description: "List the notebooks.", use: (*Set).listNotebooks},
		{Name: "create_notebook", Description: "Create a notebook.", Params: tool.Params{name}, repeat: repeatOnce,
			plan: func(s *Set, ctx context.Context, r request) (*workspace.Write, error) {
				return s.workspace.PlanNotebook(ctx, r.Text("name"))
			}},
		{Name: "remove_notebook", Description: "Delete a notebook and all its notes.", Params: tool.Params{notebookID}, repeat: repeatOnce,
			plan: func(s *Set, ctx context.Context, r request) (*workspace.Write, error) {
				return s.workspace.PlanNotebookDeletion(ctx, r.Text("notebookId"))
			}},
		{Name: "rename_notebook", Description: "Rename a notebook.", Params: tool.Params{notebookID, name},
			plan: func(s *Set, ctx context.Context, r request) (*workspace.Write, error) {
				return s.workspace.PlanNotebookName(ctx, r.Text("notebookId"), r.Text("name"))
			}},
		{Name: "open_notebook", Description: "Open a closed notebook.", Params: tool.Params{notebookID},
			plan: func(s *Set, ctx context.Context, r request) (*workspace.Write, error) {
				return s.workspace.PlanNotebookState(ctx, r.Text("notebookId"), false)
			}},
		{Name: "close_notebook", Description: "Close a notebook.", Params: tool.Params{notebookID},
			plan: func(s *Set, ctx context.Context, r request) (*workspace.Write, error) {
				return s.workspace.PlanNotebookState(ctx, r.Text("notebookId"), true)
			}},
		{Name: "get_notebook_conf", Description: "Read a notebook's settings.", Params: tool.Params{notebookID}, use: (*Set).notebookSettings},
	}
}

func (s *Set) listNotebooks(ctx context.Context, _ tool.Args) (tool.Result, error) {
	all, err := s.workspace.Notebooks(ctx)
	lines := make([]string, len(all))
	for i, n := range all {
		state := "open"
		if n.Closed {
			state = "closed"
		}
		lines[i] = fmt.Sprintf("%d. %s (%s) [%s]", i+1, n.Name, n.ID, state)
	}
	return tool.Result{Summary: fmt.Sprintf("Notebooks: %d", len(all)), Text: strings.Join(lines, "\n"), Data: object{"notebooks": all}}, err
}

func (s *Set) notebookSettings(ctx context.Context, args tool.Args) (tool.Result, error) {
	found, err := s.workspace.Notebook(ctx, args.Text("notebookId"))
	if err != nil {
		return tool.Result{}, err
	}
	settings, err := s.workspace.NotebookSettings(ctx, found.ID)
	return tool.Result{Summary: "Settings of " + found.Name, Data: object{"box": found.ID, "name": found.Name, "conf": settings}}, err
}
