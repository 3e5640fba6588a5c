package siyuan

import (
	"context"
	"math"
	"slices"
)

// shownView is a table, a gallery or a kanban board, or one group of those.
type shownView struct {
	Rows, Cards []struct{ ID string }
	Groups      []shownView
	GroupHidden int
}

// ShownRows lists the rows that a database's block shows on all its pages, in its order. search narrows them as its search field does.
func (c *Client) ShownRows(ctx context.Context, database, block, search string) (ids []string, err error) {
	var reply struct{ View shownView }
	err = c.Call(ctx, "av/renderAttributeView", object{"id": database, "blockID": block, "query": search, "pageSize": math.MaxInt32, "createIfNotExist": false}, &reply)
	// A row with several options is in several groups.
	listed := map[string]bool{}
	for _, view := range append(reply.View.Groups, reply.View) {
		for _, row := range slices.Concat(view.Rows, view.Cards) {
			if view.GroupHidden == 0 && !listed[row.ID] {
				ids, listed[row.ID] = append(ids, row.ID), true
			}
		}
	}
	return ids, err
}
