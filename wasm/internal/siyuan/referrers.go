package siyuan

import (
	"context"
	"strings"
)

// Referrer is a block that refers to another, and the note that it is in.
type Referrer struct {
	// Target is the block that it refers to.
	Target, ID, NoteID, Title string
}

// Referrers lists the blocks that refer to any of these, other than these themselves.
func (c *Client) Referrers(ctx context.Context, ids []string) ([]Referrer, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	if err := c.Flush(ctx); err != nil {
		return nil, err
	}
	values := make([]string, len(ids))
	for i, id := range ids {
		values[i] = quoted(id)
	}
	list := "(" + strings.Join(values, ", ") + ")"
	// The explicit limit lifts the kernel's silent one.
	statement := `SELECT DISTINCT r.def_block_id AS target, r.block_id AS id, r.root_id AS noteID, d.content AS title
		FROM refs AS r JOIN blocks AS d ON d.id = r.root_id
		WHERE r.def_block_id IN ` + list + ` AND r.block_id NOT IN ` + list + ` ORDER BY title, id LIMIT 1000000`
	return get[[]Referrer](ctx, c, "query/sql", object{"stmt": statement, "mode": "readonly"})
}
