package database

import (
	"encoding/json"

	"siyuan-copilot/wasm/internal/diag"
)

// Kind is the type of a column. A cell is always text, in the form that Column.Accept gives.
type Kind string

// The kinds.
const (
	// Title is the primary column.
	Title  Kind = "title"
	Text   Kind = "text"
	Number Kind = "number"
	// Date is 2026-12-07 or 2026-12-07 15:00, in the user's time zone; a period is two of those around " ~ ".
	Date   Kind = "date"
	Select Kind = "select"
	// MultiSelect has one option on each line.
	MultiSelect Kind = "multi-select"
	// Checkbox is "true" or empty.
	Checkbox Kind = "checkbox"
	URL      Kind = "url"
	Email    Kind = "email"
	Phone    Kind = "phone"
	// Links is SiYuan's asset column. Each line is an address, then a space and its label.
	Links Kind = "links"
	// Computed stands for all that can only be read: relations, rollups, templates, line numbers and times of change.
	Computed Kind = "computed"
)

// Column is one field of a database.
type Column struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Kind    Kind     `json:"kind"`
	Options []string `json:"options,omitempty"`
	// Format is "percent" for a number whose cells are such as 80%, or else names its currency, if it has one.
	Format string `json:"format,omitempty"`
	// About is the description that the user gave it.
	About string `json:"about,omitempty"`
	// New is true in a Proposal, of a column that accepting it would add.
	New bool `json:"new,omitempty"`
}

// Place names a database, and one block that shows it.
type Place struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Block string `json:"block,omitempty"`
	// Note holds Block, and Path is that note's, for people to read.
	Note string `json:"note,omitempty"`
	Path string `json:"path,omitempty"`
}

// Proposal is a change of a database as the user is shown it. The user may set Skip and Now, and take a row's Other.
type Proposal struct {
	// Database has no ID where there is no SiYuan, and the rows can then only be shown.
	Database Place `json:"database"`
	// New says that the database is to be created, with these ids, where the run's result goes.
	New bool `json:"new,omitempty"`
	// Columns are those that are shown, the title first.
	Columns []Column      `json:"columns"`
	Rows    []ProposedRow `json:"rows,omitempty"`
	// Basis is what the proposal was made from. It means nothing to the host.
	Basis json.RawMessage `json:"basis,omitempty"`
	// Time is when it was first written, in Unix milliseconds, so that a redo gives the same default dates. Zero means now.
	Time int64 `json:"time,omitempty"`
}

// Status says what a proposal would do to a row.
type Status string

// The statuses.
const (
	Added     Status = "new"
	Changed   Status = "changed"
	Unchanged Status = "unchanged"
)

// ProposedRow is one row of a Proposal.
type ProposedRow struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	// Skip is true of a row that is not ticked.
	Skip bool `json:"skip,omitempty"`
	// Cells is by column id.
	Cells  map[string]Cell `json:"cells"`
	Source Source          `json:"source,omitzero"`
	// Remarks say why a row is not ticked, or what no cell could hold.
	Remarks []diag.Text `json:"remarks,omitempty"`
	// Other is the same item read the other way: as a new row if this one exists, and else as the row that it resembles.
	Other *ProposedRow `json:"other,omitempty"`
}

// Cell is written when Now differs from Was, unless it or its row is skipped.
type Cell struct {
	Was string `json:"was,omitempty"`
	Now string `json:"now,omitempty"`
	// Skip is true from the start where Was is the user's own value, which only the user may give up.
	Skip bool `json:"skip,omitempty"`
}

// Source is the place in the notes that an item comes from. Block is empty for a text that has no blocks.
type Source struct {
	Block string `json:"block,omitempty"`
	Text  string `json:"text,omitempty"`
}
