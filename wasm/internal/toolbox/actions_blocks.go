package toolbox

import (
	"context"
	"fmt"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

var (
	errNoAnchor = diag.Define(diag.Error, "siyuan.no-anchor",
		"Say where, with one of: {names}.", "请用以下参数之一指明位置：{names}。")
	errNoAttrs = diag.Define(diag.Error, "siyuan.no-attributes", "Give at least one attribute in attrs.", "请在 attrs 中至少给出一个属性。")
)

func blockActions() []Builtin {
	markdownOnly := tool.OneOf("markdown").Wanting(diag.Words(
		"markdown: block DOM could carry scripts past the Markdown filter", " markdown：块 DOM 可能绕过 Markdown 过滤器夹带脚本"))
	dataType, data := tool.Param{Name: "dataType", Kind: markdownOnly}, tool.Param{Name: "data", Kind: tool.Text}
	anchor := func(name string) tool.Param { return tool.Param{Name: name, Kind: tool.ID, Optional: true} }
	into := tool.Params{dataType, data, {Name: "parentID", Kind: tool.ID, About: "a note or a container block"}}
	return []Builtin{
		{Name: "insert_block", Description: "Insert blocks before nextID, after previousID, or first in parentID.", plan: (*Set).insertBlock, repeat: repeatInPlace,
			Params: tool.Params{dataType, data, anchor("nextID"), anchor("previousID"), anchor("parentID")}},
		{Name: "prepend_block", Description: "Add blocks at the start of a note.", Params: into, plan: (*Set).insertBlock, repeat: repeatInPlace},
		{Name: "append_block", Description: "Add blocks at the end of a note.", Params: into, plan: (*Set).appendBlock, repeat: repeatInPlace},
		{Name: "update_block", Description: "Replace the text of a block, or of a whole note.", Params: tool.Params{dataType, data, blockID}, plan: (*Set).updateBlock, repeat: repeatOnce},
		{Name: "delete_block", Description: "Delete a block.", Params: tool.Params{blockID}, plan: (*Set).deleteBlock, repeat: repeatOnce},
		{Name: "move_block", Description: "Move a block after previousID, or first in parentID.", plan: (*Set).moveBlock,
			Params: tool.Params{blockID, anchor("previousID"), anchor("parentID")}},
		{Name: "get_block_kramdown", Description: "Read a block or note as Markdown with block ids.", Params: tool.Params{blockID}, use: (*Set).readKramdown},
		{Name: "get_child_blocks", Description: "List the blocks in a note, container or heading's section.", Params: tool.Params{blockID}, use: (*Set).readChildren},
		{Name: "set_block_attrs", Description: "Set attributes of a block or note. An empty value removes one.", plan: (*Set).setAttrs,
			Params: tool.Params{blockID, {Name: "attrs", Kind: tool.TextMap, About: "custom-*, name, alias, memo, bookmark, tags"}}},
		{Name: "get_block_attrs", Description: "Read the attributes of a block or note.", Params: tool.Params{blockID}, use: (*Set).readAttrs},
	}
}

func (r request) spot(names ...string) (workspace.Spot, error) {
	at := workspace.Spot{Next: r.Text("nextID"), Previous: r.Text("previousID"), Parent: r.Text("parentID")}
	if at == (workspace.Spot{}) {
		return at, errNoAnchor.New(names)
	}
	return at, nil
}

func (s *Set) insertBlock(ctx context.Context, r request) (*workspace.Write, error) {
	at, err := r.spot("nextID", "previousID", "parentID")
	if err != nil {
		return nil, err
	}
	return s.workspace.PlanInsertion(ctx, at, s.text(r.Text("data")), r.earlier)
}

func (s *Set) appendBlock(ctx context.Context, r request) (*workspace.Write, error) {
	return s.workspace.PlanInsertion(ctx, workspace.Spot{Parent: r.Text("parentID"), AtEnd: true}, s.text(r.Text("data")), r.earlier)
}

func (s *Set) moveBlock(ctx context.Context, r request) (*workspace.Write, error) {
	to, err := r.spot("previousID", "parentID")
	if err != nil {
		return nil, err
	}
	return s.workspace.PlanMove(ctx, r.Text("id"), to)
}

func (s *Set) deleteBlock(ctx context.Context, r request) (*workspace.Write, error) {
	write, err := s.workspace.PlanDeletion(ctx, r.Text("id"))
	if err != nil {
		return nil, err
	}
	return write, s.seen.require(write, write.Before)
}

// updateBlock takes the text for an edit of what the run last read, so that what others wrote since is not taken back.
func (s *Set) updateBlock(ctx context.Context, r request) (write *workspace.Write, err error) {
	read, found := s.seen.latest(r.Text("id"))
	if !found {
		if read, err = s.workspace.Read(ctx, r.Text("id")); err != nil {
			return nil, err
		}
	}
	text, notices := s.seen.completed(r.Text("data"), read.Text, read.Kramdown)
	if write, err = s.workspace.PlanRewrite(ctx, read, text); err != nil {
		return nil, err
	}
	if write.Notices = append(write.Notices, notices...); notices != nil {
		return write, nil
	}
	return write, s.seen.require(write, read.Text)
}

func (s *Set) setAttrs(ctx context.Context, r request) (*workspace.Write, error) {
	if len(r.Map("attrs")) == 0 {
		return nil, errNoAttrs.New()
	}
	return s.workspace.PlanAttrs(ctx, r.Text("id"), r.Map("attrs"))
}

func (s *Set) readAttrs(ctx context.Context, args tool.Args) (tool.Result, error) {
	attrs, err := s.workspace.Attrs(ctx, args.Text("id"))
	return tool.Result{Summary: "Attributes of " + args.Text("id"), Data: attrs}, err
}

func (s *Set) readKramdown(ctx context.Context, args tool.Args) (tool.Result, error) {
	read, err := s.workspace.Read(ctx, args.Text("id"))
	if err != nil {
		return tool.Result{}, err
	}
	if read.Kramdown, err = s.workspace.Kramdown(ctx, read.ID); err == nil {
		s.seen.read(read)
	}
	return tool.Result{Summary: "Kramdown of " + read.ID, Text: read.Kramdown, Data: object{"id": read.ID, "kramdown": read.Kramdown}}, err
}

func (s *Set) readChildren(ctx context.Context, args tool.Args) (tool.Result, error) {
	parent, err := s.workspace.Read(ctx, args.Text("id"))
	if err != nil {
		return tool.Result{}, err
	}
	children, err := s.workspace.Children(ctx, parent.ID)
	for i, child := range children {
		if read, found := parent.Of(child.ID); found {
			children[i].Markdown = read.Text
			s.seen.read(read)
		}
	}
	return tool.Result{Summary: fmt.Sprintf("Child blocks: %d", len(children)), Data: children}, err
}
