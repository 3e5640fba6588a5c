// Package retrieve finds the passages of a workspace that bear on a question or a text.
package retrieve

import (
	"cmp"
	"context"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/workspace"
)

var (
	errNoNotes   = diag.Define(diag.Error, "search.no-notes", "Searching notes needs a running SiYuan.", "检索笔记需要连接思源。")
	errBackwards = diag.Define(diag.Error, "search.backwards", "The period ends on {to}, before it starts on {from}.", "时间范围的结束日 {to} 早于开始日 {from}。")
)

// DefaultBudget leaves room for the instructions and the question in a request of 6,000 characters.
const DefaultBudget = 5200

// Query is what to look for, and where.
type Query struct {
	// Text is a question, or a passage whose most telling terms are used.
	Text string
	// Notebook is a name or an id, Folder a path or an id, and Tag includes those below it.
	Notebook, Folder, Tag string
	// From and To are the first and the last day. Either may be zero.
	From, To     time.Time
	ExceptNote   string
	ExceptBlocks []string
	// Budget is the characters of all passages, each with its title, heading and 20 more for its number and date.
	Budget     int
	OnePerNote bool
	Now        time.Time
}

// Passage is neighbouring blocks of one note.
type Passage struct {
	// ID is the block that matched best.
	ID, NoteID, Title, Path, Heading string
	// Date is the day that it speaks from, and zero where that is unknown.
	Date     time.Time
	Markdown string
	Blocks   []string
	// Own is true of what a skill wrote.
	Own bool
}

// Find gives the best passage first, and none when nothing is relevant. It searches a Workspace or a Memory.
func Find(ctx context.Context, notes workspace.Reader, query Query) ([]Passage, error) {
	if query.Now.IsZero() {
		query.Now = time.Now()
	}
	s := &search{Query: query, calendar: newCalendar(query), terms: termsOf(query.Text)}
	s.Budget = cmp.Or(s.Budget, DefaultBudget)
	if s.calendar.to < s.calendar.from {
		return nil, errBackwards.New(query.To.Format(time.DateOnly), query.From.Format(time.DateOnly))
	}
	var err error
	switch notes := notes.(type) {
	case *workspace.Workspace:
		if notes == nil {
			return nil, errNoNotes.New()
		}
		err = s.inKernel(ctx, notes.Client)
	case workspace.Memory:
		err = s.inMemory(notes)
	default:
		err = errNoNotes.New()
	}
	if err != nil {
		return nil, err
	}
	return s.passages(s.ranked()), nil
}

// search is the state of one Find.
type search struct {
	Query
	calendar *calendar
	terms    *terms
	// read has the notes that were worth reading.
	read []*document
	// similar has the ids that the semantic search gave, the nearest first.
	similar []string
}
