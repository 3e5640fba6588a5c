package siyuan

import (
	"context"
	"strings"

	"golang.org/x/net/html"
)

// Tags lists those of notes and of text, the most used first. The index has none of an encrypted notebook.
// The kernel's own list is not asked for: that also changes how the user's panel of tags is sorted.
func (c *Client) Tags(ctx context.Context) (tags []string, err error) {
	const statement = `SELECT content FROM spans WHERE type LIKE '%tag%' GROUP BY content ORDER BY count(DISTINCT root_id) DESC, content LIMIT 5000`
	rows, err := get[[]map[string]string](ctx, c, "query/sql", object{"stmt": statement, "mode": "readonly"})
	for _, row := range rows {
		tags = append(tags, strings.TrimSpace(html.UnescapeString(invisible.Replace(row["content"]))))
	}
	return tags, err
}
