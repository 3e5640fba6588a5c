package workspace

import (
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/siyuan"
)

// groupOrder is the rows of one group of a view. The kernel forgets the place of a row that leaves it.
type groupOrder struct {
	View string `json:"view"`
	// Value tells the group, which has another id once it has been empty.
	Value string   `json:"value"`
	Rows  []string `json:"rows"`
}

// ordersIn gives the groups that the changes may take a row out of.
func ordersIn(stored *siyuan.Database, changes []database.CellChange) (orders []groupOrder) {
	for _, view := range stored.Views {
		if view.Group == nil {
			continue
		}
		key, _ := stored.Key(view.Group.Field)
		isComputed, moved := key.Column().Kind == database.Computed, map[string]bool{}
		for _, cell := range changes {
			moved[cell.Row] = moved[cell.Row] || isComputed || cell.Column == key.ID
		}
		for _, group := range view.Groups {
			if slices.ContainsFunc(group.GroupItemIDs, func(row string) bool { return moved[row] }) {
				orders = append(orders, groupOrder{view.ID, group.GroupVal.Gist(), group.GroupItemIDs})
			}
		}
	}
	return orders
}

func (o groupOrder) in(stored *siyuan.Database) siyuan.Group {
	if view := stored.View(o.View); view.ID == o.View {
		for _, group := range view.Groups {
			if group.GroupVal.Gist() == o.Value {
				return group
			}
		}
	}
	return siyuan.Group{}
}

// restored puts each row that has come back after the one that it followed. The others stay as the user has left them.
func (o groupOrder) restored(before, now []string) []string {
	stayed, cameBack := map[string]bool{}, map[string]bool{}
	for _, row := range before {
		stayed[row] = true
	}
	for _, row := range now {
		cameBack[row] = !stayed[row] && slices.Contains(o.Rows, row)
	}
	followers, anchor := map[string][]string{}, ""
	for _, row := range o.Rows {
		if back, there := cameBack[row]; back {
			followers[anchor] = append(followers[anchor], row)
		} else if there {
			anchor = row
		}
	}
	order := followers[""]
	for _, row := range now {
		if !cameBack[row] {
			order = append(append(order, row), followers[row]...)
		}
	}
	return order
}

// restoreOrders follows an undo, and is given the database before and after it.
func (w *Workspace) restoreOrders(ctx context.Context, r *rowsReversal, before, now *siyuan.Database) error {
	if r.Orders == nil {
		return nil
	}
	place, err := w.showing(ctx, r.Database)
	for _, order := range r.Orders {
		if group := order.in(now); err == nil && place.Block != "" {
			err = w.ArrangeGroup(ctx, place, now, order.View, group, order.restored(order.in(before).GroupItemIDs, group.GroupItemIDs))
		}
	}
	return err
}
