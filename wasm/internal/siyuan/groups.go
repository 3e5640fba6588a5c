package siyuan

import (
	"context"
	"slices"
	"sort"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/note"
)

// Group is the rows of a view that have one value, in the order that they are shown in unless the view sorts.
type Group struct {
	ID           string
	GroupVal     Value
	GroupItemIDs []string
}

// ArrangeGroup gives a group's rows another order. Each move is a save, so it makes as few as will do.
func (c *Client) ArrangeGroup(ctx context.Context, place database.Place, stored *Database, view string, group Group, order []string) error {
	var moves []note.Operation
	stays, previous := inOrder(group.GroupItemIDs, order), ""
	for _, row := range order {
		if !stays[row] {
			moves = append(moves, note.Operation{
				Action: "sortAttrViewRow", AvID: place.ID, BlockID: place.Block, ID: row, PreviousID: previous, GroupID: group.ID, TargetGroupID: group.ID,
			})
		}
		previous = row
	}
	show := func(id string) []note.Operation {
		return []note.Operation{{Action: "setAttrViewBlockView", AvID: place.ID, BlockID: place.Block, ID: id}}
	}
	for at := 0; at < len(moves); at += savesAtOnce {
		attrs, err := c.Attrs(ctx, place.Block)
		if err != nil {
			return err
		}
		// The kernel sorts only the view that the block shows.
		list := moves[at:min(at+savesAtOnce, len(moves))]
		if shown := stored.View(attrs["custom-sy-av-view"]).ID; shown != view {
			list = slices.Concat(show(view), list, show(shown))
		}
		if err := c.Transact(ctx, list); err != nil {
			return err
		}
	}
	return nil
}

// inOrder finds the most rows that have the same order in both lists.
func inOrder(now, wanted []string) map[string]bool {
	rank := map[string]int{}
	for i, row := range wanted {
		rank[row] = i
	}
	// ends has the last row of the best run of each length, and before the one that precedes a row in its run.
	ends, before := []string{""}, map[string]string{}
	for _, row := range now {
		length := sort.Search(len(ends)-1, func(i int) bool { return rank[ends[i+1]] >= rank[row] })
		if before[row] = ends[length]; length+1 == len(ends) {
			ends = append(ends, row)
		}
		ends[length+1] = row
	}
	rows := map[string]bool{}
	for row := ends[len(ends)-1]; row != ""; row = before[row] {
		rows[row] = true
	}
	return rows
}
