package siyuan

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	errEditedSince = diag.Define(diag.Error, "siyuan.edited-since",
		"It has been changed since, and undoing would lose that change.", "它之后又被修改过，撤销会丢失那次修改。")
	warnNotRecorded = diag.Define(diag.Warning, "siyuan.not-recorded",
		"The change was made, but could not be recorded for undo: {cause}", "更改已完成，但未能记录以供撤销：{cause}")
)

// Reversal is how to take one write back. Beside Written, one field is set.
type Reversal struct {
	// Written holds a digest of each block as the write left it.
	Written  map[string]string `json:"written,omitempty"`
	Blocks   *blockReversal    `json:"blocks,omitempty"`
	Move     *moveReversal     `json:"move,omitempty"`
	Attrs    *attrReversal     `json:"attrs,omitempty"`
	Created  []string          `json:"created,omitempty"`
	Docs     []docReversal     `json:"docs,omitempty"`
	Notebook *notebookReversal `json:"notebook,omitempty"`
}

// Undo takes a write back, unless what it wrote has been edited since.
func (c *Client) Undo(ctx context.Context, r Reversal) error {
	if len(r.Written) > 0 {
		if err := c.awaitIndex(ctx); err != nil {
			return err
		}
		now, err := c.digests(ctx, slices.Collect(maps.Keys(r.Written))...)
		if err != nil {
			return err
		}
		if !maps.Equal(now, r.Written) {
			return errEditedSince.New()
		}
	}
	switch {
	case r.Blocks != nil:
		return r.Blocks.undo(ctx, c)
	case r.Move != nil:
		return r.Move.undo(ctx, c)
	case r.Attrs != nil:
		return r.Attrs.undo(ctx, c)
	case r.Notebook != nil:
		return r.Notebook.undo(ctx, c)
	case r.Created != nil:
		return c.uncreate(ctx, r.Created)
	}
	return c.unplace(ctx, r.Docs)
}

// recorded notes how a write left its blocks. Failing to is no error: a caller would write them again.
func (c *Client) recorded(ctx context.Context, ids []string, data any, reversal *Reversal) Result {
	result := Result{Data: data, Reversal: reversal}
	var err error
	if reversal.Written, err = c.digests(ctx, ids...); err != nil {
		result.Warnings = diag.List{warnNotRecorded.New(err)}
	}
	return result
}

// digests leaves a digest empty when it cannot be read, so that undo refuses.
func (c *Client) digests(ctx context.Context, ids ...string) (map[string]string, error) {
	digests := make(map[string]string, len(ids))
	for _, id := range ids {
		digests[id] = ""
	}
	texts, err := get[map[string]string](ctx, c, "block/getBlockKramdowns", object{"ids": ids})
	if err != nil {
		return digests, err
	}
	for _, id := range ids {
		sum := sha256.Sum256([]byte(Comparable(texts[id])))
		digests[id] = hex.EncodeToString(sum[:12])
	}
	return digests, nil
}

var (
	attributeList = textutil.Pattern(`\{:(?: [\w-]+="[^"]*")+\}`)
	attribute     = textutil.Pattern(`[\w-]+="[^"]*"`)
)

// Comparable is kramdown without what differs when nothing was edited: the order
// of attributes, the time of the last save, folding, and the editor's caret holders.
func Comparable(kramdown string) string {
	return attributeList().ReplaceAllStringFunc(invisible.Replace(kramdown), func(list string) string {
		attrs := slices.DeleteFunc(attribute().FindAllString(list, -1), func(attr string) bool {
			name, _, _ := strings.Cut(attr, "=")
			return slices.Contains([]string{"updated", "fold", "heading-fold", "parent-heading", "scroll"}, name)
		})
		slices.Sort(attrs)
		return "{: " + strings.Join(attrs, " ") + "}"
	})
}

// gap remembers a block's place by its neighbours, since any of them may be gone by the time of an undo.
type gap struct {
	Parent   string `json:"parent"`
	Previous string `json:"previous,omitempty"`
	Next     string `json:"next,omitempty"`
}

// gap is the one that the next block would leave.
func (s spot) gap() gap { return gap{s.Parent.ID, s.previous().ID, s.after().next().ID} }

// filler finds the blank paragraph that the kernel puts in a note when its last block leaves.
func (g gap) filler(at spot) []string {
	if lone := at.sibling(0); len(at.Siblings) == 1 && lone.isBlank() && lone.ID != g.Previous && lone.ID != g.Next {
		return []string{lone.ID}
	}
	return nil
}

func (c *Client) spotIn(ctx context.Context, g gap) (spot, error) {
	at, err := c.startOf(ctx, g.Parent)
	switch previous, next := at.indexOf(g.Previous), at.indexOf(g.Next); {
	case g.Previous == "":
	case previous >= 0:
		at.Index = previous + 1
	case next >= 0:
		at.Index = next
	default:
		at = at.end()
	}
	return at, err
}

// snapshot is a block, or all the blocks of a note, as they were. ID is the first of them.
type snapshot struct {
	ID  string `json:"id"`
	DOM string `json:"dom"`
	Gap gap    `json:"gap,omitzero"`
}

func (c *Client) snapshot(ctx context.Context, id string, at spot) (*snapshot, error) {
	dom, err := c.dom(ctx, id)
	return &snapshot{ID: at.next().ID, DOM: dom, Gap: at.gap()}, err
}

type blockReversal struct {
	Remove   []string  `json:"remove,omitempty"`
	Rewrite  *snapshot `json:"rewrite,omitempty"`
	Reinsert *snapshot `json:"reinsert,omitempty"`
}

func (b *blockReversal) undo(ctx context.Context, c *Client) error {
	if err := b.check(ctx, c); err != nil {
		return err
	}
	if err := c.deleteBlocks(ctx, b.Remove...); err != nil {
		return err
	}
	switch {
	case b.Rewrite != nil:
		return c.transact(ctx, operation{Action: "update", ID: b.Rewrite.ID, Data: b.Rewrite.DOM})
	case b.Reinsert != nil:
		return c.reinsert(ctx, b.Reinsert)
	}
	return nil
}

// check finds every reason to refuse before anything is touched.
func (b *blockReversal) check(ctx context.Context, c *Client) error {
	var touched []string
	if len(b.Remove) > 0 {
		touched = append(touched, b.Remove[0])
	}
	if b.Rewrite != nil {
		touched = append(touched, b.Rewrite.ID)
	}
	if b.Reinsert != nil {
		touched = append(touched, b.Reinsert.Gap.Parent)
		// The kernel's table of ids still lists a list that a move emptied.
		if back, err := c.kramdown(ctx, b.Reinsert.ID); err != nil {
			return err
		} else if back != "" {
			return errEditedSince.New()
		}
	}
	for _, id := range touched {
		if _, err := c.writableBlock(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) reinsert(ctx context.Context, old *snapshot) error {
	at, err := c.spotIn(ctx, old.Gap)
	if err != nil {
		return err
	}
	insertion := operation{Action: "insert", ID: old.ID, Data: old.DOM, ParentID: at.Parent.ID, NextID: at.next().ID}
	if insertion.NextID == "" {
		insertion.PreviousID = at.previous().ID
	}
	if err := c.transact(ctx, append([]operation{insertion}, deletions(old.Gap.filler(at)...)...)...); err != nil {
		return err
	}
	return tookEffect(c.exists(ctx, old.ID))
}

type moveReversal struct {
	ID   string `json:"id"`
	From gap    `json:"from"`
	// To is the container that the block was put in.
	To string `json:"to"`
}

func (m *moveReversal) undo(ctx context.Context, c *Client) error {
	now, err := c.innerBlock(ctx, m.ID)
	if err != nil {
		return err
	}
	if now.ParentID != m.To {
		return errEditedSince.New()
	}
	back, err := c.spotIn(ctx, m.From)
	if err != nil || back.previous().ID == m.ID || back.next().ID == m.ID {
		return err
	}
	return c.move(ctx, now, back, m.From.filler(back)...)
}
