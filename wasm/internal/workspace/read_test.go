package workspace

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/note"
)

func TestAReadingFollowsOnlyTheRunsOwnWrite(t *testing.T) {
	const noteID = "20250101000000-note001"
	dom, ids := note.New("first draft\n\nsecond draft")
	blocks, _ := note.NewOutline(map[string]string{noteID: dom})
	read, _ := Reading{NoteID: noteID, blocks: blocks}.Of(noteID)
	first := blocks.DOM(ids[0])
	inverse := note.Edit{From: strings.Replace(first, "draft", "version", 1), To: first}
	outcome := Outcome{Notes: []string{noteID}, back: &reversal{Edits: &editReversal{Undoing: note.Undoing{Edits: []note.Edit{inverse}}}}}
	if after, ok := outcome.Following()(read); !ok || after.Text != "first version\n\nsecond draft" {
		t.Errorf("got %q, %v", after.Text, ok)
	}
}
