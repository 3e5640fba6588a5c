package workspace

import (
	"encoding/json"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
)

// Change is one write to a note: all of it is done, or none.
type Change struct {
	Note string `json:"note"`
	// Summary names the change in the journal. The default names only the note.
	Summary diag.Text   `json:"summary,omitzero"`
	Edits   []note.Edit `json:"edits,omitempty"`
	// Attrs are set on AttrsOf, a block or note, which by default is Note. An empty value removes one.
	Attrs   map[string]string `json:"attrs,omitempty"`
	AttrsOf string            `json:"attrsOf,omitempty"`
	// Rows go to their database, whichever note shows it. The block of a new one goes at the end of Note, unless Edits add it.
	Rows *database.Proposal `json:"rows,omitempty"`
	// Output is marked as its skill's.
	Output note.Output `json:"output,omitzero"`
	// Cards are blocks that enter the review queue as Edits add them, and leave it as Edits remove them.
	Cards []string `json:"cards,omitempty"`
	// Tags are added to those of Note, in place of the FormerTags of an earlier answer.
	Tags       []string `json:"tags,omitempty"`
	FormerTags []string `json:"formerTags,omitempty"`
}

// Prepared is a change that has passed the guard, for a caller who holds the turns of the note and the database, and posts it itself.
// Do is empty when nothing would change. It may hold unfoldHeading, for a folded heading that is in the way.
type Prepared struct {
	Do   []note.Operation `json:"do,omitempty"`
	Undo []note.Operation `json:"undo,omitempty"`
	// Held is what the change's attributes hold before it; empty for one that is not set.
	Held  map[string]string `json:"held,omitempty"`
	Entry *JournalEntry     `json:"entry,omitempty"`
	// Rows is the entry for the rows alone. They are written already, so a caller who cannot post undoes it.
	Rows *JournalEntry `json:"rows,omitempty"`
	// Tags are those that the note would not have but for the change.
	Tags []string `json:"tags,omitempty"`
}

// JournalEntry records one write and how to take it back.
type JournalEntry struct {
	Version int       `json:"version"`
	Summary diag.Text `json:"summary"`
	// Undo means nothing to the host. It is absent when the write cannot be taken back.
	Undo json.RawMessage `json:"undo,omitempty"`
	// Unconfirmed says that the entry was made before its write, which may not have followed.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Call is the tool call that made the write, so that a retry does not make it again. It means nothing to the host.
	Call json.RawMessage `json:"call,omitempty"`
}
