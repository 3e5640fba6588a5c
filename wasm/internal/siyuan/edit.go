package siyuan

import (
	"context"
	"slices"
	"time"
)

// operation is one step of a kernel transaction. Data is a block's DOM.
type operation struct {
	Action     string `json:"action"`
	ID         string `json:"id"`
	Data       string `json:"data,omitempty"`
	ParentID   string `json:"parentID,omitempty"`
	PreviousID string `json:"previousID,omitempty"`
	NextID     string `json:"nextID,omitempty"`
}

func deletions(ids ...string) []operation {
	operations := make([]operation, len(ids))
	for i, id := range ids {
		operations[i] = operation{Action: "delete", ID: id}
	}
	return operations
}

// transact waits until the operations are saved. The kernel does not say whether they worked.
// The first one shows which lists they change.
func (c *Client) transact(ctx context.Context, operations ...operation) error {
	if len(operations) == 0 {
		return nil
	}
	starts, err := c.listStarts(ctx, operations[0])
	if err != nil {
		return err
	}
	if err := c.Call(ctx, "transactions", object{
		"reqId": time.Now().UnixMilli(), "app": "copilot", "session": "copilot",
		"transactions": []object{{"doOperations": operations}},
	}, nil); err != nil {
		return err
	}
	for listID, start := range starts {
		_ = c.renumber(ctx, listID, start) // The write is saved, and must stay undoable.
	}
	return nil
}

func (c *Client) deleteBlocks(ctx context.Context, ids ...string) error {
	if err := c.transact(ctx, deletions(ids...)...); err != nil || len(ids) == 0 {
		return err
	}
	left, err := c.exists(ctx, ids[len(ids)-1])
	return tookEffect(!left, err)
}

// insert writes Markdown at a spot and returns the ids of the container's new children.
// The kernel names only the first, so they are found by comparing.
func (c *Client) insert(ctx context.Context, at spot, text string) ([]string, error) {
	endpoint, body := "block/insertBlock", object{"dataType": "markdown", "data": text}
	switch {
	// Only appending makes list items of whatever it is given; inserting keeps just the first item.
	case at.Parent.Type == typeList || at.next().ID == "":
		endpoint, body["parentID"] = "block/appendBlock", at.Parent.ID
	// Given a previous block, the kernel would skip a folded section.
	default:
		body["nextID"] = at.next().ID
	}
	if err := c.Call(ctx, endpoint, body, nil); err != nil {
		return nil, err
	}
	added, err := c.addedTo(ctx, at)
	if err == nil && at.Parent.Type == typeList {
		err = c.arrangeItems(ctx, at, added)
	}
	return added, err
}

func (c *Client) addedTo(ctx context.Context, at spot) ([]string, error) {
	old := map[string]bool{}
	for _, sibling := range at.Siblings {
		old[sibling.ID] = true
	}
	now, err := c.children(ctx, at.Parent.ID)
	var added []string
	for _, sibling := range now {
		if !old[sibling.ID] {
			added = append(added, sibling.ID)
		}
	}
	return added, tookEffect(added != nil, err)
}

// arrangeItems moves appended list items to their spot, even if they are there: open editors draw a moved item,
// but not an appended one, and reloading them would wipe what is being typed.
func (c *Client) arrangeItems(ctx context.Context, at spot, items []string) error {
	var moves []operation
	for _, id := range slices.Backward(items) {
		moves = append(moves, operation{Action: "move", ID: id, ParentID: at.Parent.ID, PreviousID: at.previous().ID})
	}
	return c.transact(ctx, moves...)
}

// move deletes what it leaves useless in the same transaction: in a later one, the kernel cannot find an emptied container.
func (c *Client) move(ctx context.Context, moved block, to spot, useless ...string) error {
	first := operation{Action: "move", ID: moved.ID, ParentID: to.Parent.ID, PreviousID: to.previous().ID}
	if err := c.transact(ctx, append([]operation{first}, deletions(useless...)...)...); err != nil {
		return err
	}
	now, err := c.startOf(ctx, to.Parent.ID)
	index := now.indexOf(moved.ID)
	// After a folded heading, the block lands at the end of the section.
	return tookEffect(index == 0 && to.Index == 0 || to.Index > 0 && index > now.indexOf(to.previous().ID), err)
}
