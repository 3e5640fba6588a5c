package siyuan

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Hit is a block that a search found. Title and Path are its note's.
type Hit struct {
	ID     string `json:"id"`
	NoteID string `json:"rootID"`
	Title  string `json:"title"`
	Path   string `json:"hPath"`
	// Markdown is empty when the hit is the note itself.
	Markdown string `json:"markdown"`
}

// unmark turns the highlighted HTML of a search result back into text.
func unmark(text string) string {
	return html.UnescapeString(strings.NewReplacer("<mark>", "", "</mark>", "").Replace(text))
}

// Search uses the kernel's full-text search, titles first. Words apart must all be in one note.
func (c *Client) Search(ctx context.Context, keyword string, limit int) (hits []Hit, total int, err error) {
	type page struct {
		Blocks            []Hit
		MatchedBlockCount int
	}
	data, err := lookUp(ctx, c, "search/fullTextSearchBlock", object{"query": strings.Join(strings.Fields(keyword), " "), "page": 1, "pageSize": limit},
		func(found page) bool { return len(found.Blocks) == 0 })
	if err != nil {
		return nil, 0, err
	}
	noteIDs := []string{}
	for _, hit := range data.Blocks {
		noteIDs = append(noteIDs, hit.NoteID)
	}
	// A title may hold a slash, so the path does not tell it.
	notes, err := get[map[string]struct{ Title string }](ctx, c, "attr/batchGetBlockAttrs", object{"ids": noteIDs})
	hits = []Hit{}
	for _, hit := range data.Blocks {
		hit.Title, hit.Path = notes[hit.NoteID].Title, unmark(hit.Path)
		// A note's own path comes without its title.
		if hit.ID == hit.NoteID && strings.HasSuffix(hit.Path, "/") {
			hit.Path += hit.Title
		}
		// The index of a new notebook can hold a block twice.
		if len(hits) < limit && !slices.Contains(hits, hit) {
			hits = append(hits, hit)
		}
	}
	return hits, data.MatchedBlockCount, err
}
