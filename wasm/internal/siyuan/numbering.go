package siyuan

import (
	"context"
	"strconv"

	"siyuan-copilot/wasm/internal/textutil"
)

// The kernel stores each item's number, and leaves it to the editor to count again when items come or go.

var (
	writtenNumber = textutil.Pattern(`^\d+`)
	// An item's DOM holds its number twice, both before any of its content.
	drawnNumber = textutil.Pattern(`^(<div [^>]*data-marker=")[^"]*("[^>]*><div class="protyle-action[^>]*>)[^<]*`)
)

func (c child) number() (number int, isNumbered bool) {
	number, err := strconv.Atoi(writtenNumber().FindString(c.Markdown))
	return number, err == nil && c.SubType == "o"
}

// listStarts returns the first number of each numbered list that an operation takes an item from or adds one to.
func (c *Client) listStarts(ctx context.Context, o operation) (map[string]int, error) {
	var ids []string
	if o.Action == "move" || o.Action == "delete" {
		ids = append(ids, o.ID)
	}
	if o.ParentID != "" {
		ids = append(ids, o.ParentID)
	}
	if ids == nil {
		return nil, nil
	}
	nodes, err := get[map[string]block](ctx, c, "block/getBlockTreeInfos", object{"ids": ids})
	if err != nil {
		return nil, err
	}
	starts := map[string]int{}
	for id, kind := range map[string]string{nodes[o.ID].ParentID: nodes[o.ID].ParentType, o.ParentID: nodes[o.ParentID].Type} {
		if kind != typeList {
			continue
		}
		items, err := c.children(ctx, id)
		if err != nil {
			return nil, err
		}
		if start, isNumbered := (spot{Siblings: items}).next().number(); isNumbered {
			starts[id] = start
		}
	}
	return starts, nil
}

// renumber rewrites only the items whose number is wrong.
func (c *Client) renumber(ctx context.Context, listID string, start int) error {
	items, err := c.children(ctx, listID)
	if err != nil {
		return err
	}
	wanted, wrong := map[string]string{}, []string(nil)
	for i, item := range items {
		if number, _ := item.number(); item.SubType == "o" && number != start+i {
			wanted[item.ID], wrong = strconv.Itoa(start+i)+".", append(wrong, item.ID)
		}
	}
	if wrong == nil {
		return nil
	}
	doms, err := get[map[string]string](ctx, c, "block/getBlockDOMs", object{"ids": wrong})
	if err != nil {
		return err
	}
	var updates []operation
	for id, dom := range doms {
		if dom != "" {
			updates = append(updates, operation{Action: "update", ID: id, Data: drawnNumber().ReplaceAllString(dom, "${1}"+wanted[id]+"${2}"+wanted[id])})
		}
	}
	return c.transact(ctx, updates...)
}
