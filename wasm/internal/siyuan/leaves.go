package siyuan

import (
	"context"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// Leaf is a block that holds no other blocks.
type Leaf struct {
	ID, Markdown string
	// Updated is written like 20240610093000. It is empty for a block that was never edited.
	Updated string
}

var (
	idAttribute = textutil.Pattern(` id="(\d{14}-\w{7})"`)
	updatedAt   = textutil.Pattern(` updated="(\d{14})"`)
)

// Leaves lists those of a note or block in reading order, folded or not. Empty ones are left out.
func (c *Client) Leaves(ctx context.Context, id string) ([]Leaf, error) {
	kramdown, err := c.Kramdown(ctx, id)
	return leavesOf(kramdown), err
}

// leavesOf relies on a block's attributes standing on a line of their own below it. A container's follow its last leaf's.
func leavesOf(kramdown string) (leaves []Leaf) {
	var text strings.Builder
	for line := range strings.Lines(invisible.Replace(kramdown)) {
		words := attributeList().ReplaceAllString(line, "")
		bare, id := strings.Trim(words, "> \t\n"), idAttribute().FindStringSubmatch(line)
		switch {
		case bare == "" && id != nil:
			leaf := Leaf{ID: id[1], Markdown: strings.TrimSpace(text.String())}
			if updated := updatedAt().FindStringSubmatch(line); updated != nil {
				leaf.Updated = updated[1]
			}
			if text.Reset(); leaf.Markdown != "" {
				leaves = append(leaves, leaf)
			}
		case bare != "" && bare != "{{{row" && bare != "{{{col" && bare != "}}}":
			text.WriteString(words)
		}
	}
	return leaves
}
