package run

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/workspace"
)

// maxFailures is how many rows may fail one after another before the cause is taken to be the same for all.
const maxFailures = 5

var (
	askManyRows = diag.Define(diag.Warning, "fill.ask-many-rows",
		"Filling “{column}” calls the model for each of {rows} rows. The usual limit is {usual} calls. Go on?",
		"填写“{column}”列需要为 {rows} 行各调用一次模型，通常的上限是 {usual} 次。继续吗？")
	rowsFailed = diag.Define(diag.Error, "fill.rows-failed",
		"The fill stopped after {done} of {total} rows, since {count} failed one after another.", "连续 {count} 行失败，填写已在 {total} 行中的第 {done} 行后停止。")
	cellsLeft = diag.Define(diag.Warning, "fill.cells-left",
		"No value was found for {count} of {total} rows. Each says why.", "{total} 行中有 {count} 行没有得到值，原因见各行的说明。")
	editedMeanwhile = diag.Words("This row was changed in the meantime, and is left as it is.", "这一行在此期间被改动，保持不变。")
)

// filling is a skill at work on one column of a database, row by row.
type filling struct {
	*job
	table  database.Table
	column database.Column
	// rows are those to ask about.
	rows []database.Row
	// limit is the most tokens of a request, or 0 while that is not known.
	limit atomic.Int64

	// reading guards notes, which holds the last notes that a bound block was read from.
	reading sync.Mutex
	notes   []workspace.Reading

	// counting guards the rest. failures are those since the last row that the model answered.
	counting                 sync.Mutex
	done, answered, failures int
	cause                    error
}

func (j *job) fill(ctx context.Context) (*Result, error) {
	f, err := j.planFill(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Insert: j.skill.Insert}
	if len(f.rows) == 0 {
		return result, nil
	}
	if err := f.reserve(ctx); err != nil {
		return nil, err
	}
	rows, err := f.fillAll(ctx)
	if err != nil {
		return nil, err
	}
	f.keepEdits(ctx, rows)
	result.Rows = f.proposal(rows)
	return result, nil
}

// renderFill is the request for the first row.
func (j *job) renderFill(ctx context.Context) (ModelRequest, error) {
	f, err := j.planFill(ctx)
	if err != nil {
		return ModelRequest{}, err
	}
	var first database.Row
	if len(f.rows) > 0 {
		first = f.rows[0]
	}
	text, _, err := f.rowText(ctx, first)
	if err != nil {
		return ModelRequest{}, err
	}
	c, _, err := f.rowOpening(ctx, first, text)
	return describe(c.request()), err
}

// reserve leaves each row a second try, a call after each use of a tool, and one with less of its note.
func (f *filling) reserve(ctx context.Context) error {
	if len(f.rows) > agent.UsualCalls {
		if yes, err := f.Confirm(ctx, Confirmation{Question: askManyRows.New(f.column.Name, len(f.rows), agent.UsualCalls)}); err != nil {
			return err
		} else if !yes {
			return agent.TooManyCalls.New(agent.UsualCalls)
		}
	}
	each := 3
	if len(f.skill.Tools) > 0 {
		each += f.skill.MaxToolCalls
	}
	_, limit := f.agents.Calls()
	f.agents.Allow(limit + each*len(f.rows))
	return nil
}

func (f *filling) fillAll(ctx context.Context) ([]database.ProposedRow, error) {
	f.limit.Store(int64(f.target.ContextTokens))
	f.emit(Event{Filled: f.proposal(nil)}) // The host then counts in rows.
	f.emit(Event{Progress: &Progress{Total: len(f.rows)}})
	// After too many failures no row is begun, but those under way may still succeed.
	group, going := errgroup.WithContext(ctx)
	group.SetLimit(concurrency(f.target))
	rows, left := make([]database.ProposedRow, len(f.rows)), atomic.Int64{}
	for i, row := range f.rows {
		if going.Err() != nil {
			break
		}
		group.Go(func() error {
			filled := f.fillRow(ctx, i)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if !filled.told {
				left.Add(1)
			}
			rows[i] = f.proposed(row, filled)
			return f.count(rows[i], filled)
		})
	}
	switch err := cmp.Or(group.Wait(), ctx.Err()); {
	case err != nil:
		return nil, err
	case f.answered == 0 && f.cause != nil:
		return nil, f.cause
	case left.Load() > 0:
		f.notify(cellsLeft.New(left.Load(), len(rows)))
	}
	return rows, nil
}

// count reports a finished row at once, since Stop ends the engine with no last word.
func (f *filling) count(row database.ProposedRow, filled filledCell) error {
	f.counting.Lock()
	defer f.counting.Unlock()
	f.done++
	f.emit(Event{Filled: f.proposal([]database.ProposedRow{row})})
	f.emit(Event{Progress: &Progress{Done: f.done, Total: len(f.rows)}})
	switch {
	case filled.failure != nil:
		f.cause = filled.failure
		if f.failures++; f.failures >= maxFailures {
			return append(diag.List{rowsFailed.New(f.done, len(f.rows), f.failures)}, diag.From(f.cause)...)
		}
	case filled.asked:
		f.answered, f.failures = f.answered+1, 0
	}
	return nil
}

func (f *filling) proposed(row database.Row, filled filledCell) database.ProposedRow {
	title, was := f.table.Columns[0].ID, row.Cells[f.column.ID]
	proposed := database.ProposedRow{ID: row.ID, Status: database.Unchanged, Remarks: filled.remarks, Cells: map[string]database.Cell{}}
	proposed.Cells[title] = database.Cell{Was: row.Cells[title], Now: row.Cells[title]}
	proposed.Cells[f.column.ID] = database.Cell{Was: was, Now: was}
	if filled.told && filled.value != was {
		proposed.Status, proposed.Cells[f.column.ID] = database.Changed, database.Cell{Was: was, Now: filled.value}
	}
	if filled.excerpt != "" && filled.excerpt != row.Cells[title] {
		proposed.Source = database.Source{Block: row.Bound, Text: filled.excerpt}
	}
	return proposed
}

func (f *filling) proposal(rows []database.ProposedRow) *database.Proposal {
	columns := []database.Column{f.table.Columns[0]}
	if f.column.ID != columns[0].ID {
		columns = append(columns, f.column)
	}
	return &database.Proposal{Database: f.table.Place, Columns: columns, Rows: rows}
}

// keepEdits takes out the cells that the user has typed in during the run, each of which would refuse the whole write.
func (f *filling) keepEdits(ctx context.Context, rows []database.ProposedRow) {
	now, err := f.tools.Notes().Table(ctx, f.table.Place)
	if _, there := now.Column(f.column.ID); err != nil || !there {
		return // The write checks again, and says what is wrong.
	}
	held := map[string]string{}
	for _, row := range now.Rows {
		held[row.ID] = row.Cells[f.column.ID]
	}
	for i, row := range rows {
		if value, there := held[row.ID]; !there || value != row.Cells[f.column.ID].Was {
			row.Cells = maps.Clone(row.Cells)
			row.Cells[f.column.ID] = database.Cell{Was: value, Now: value}
			row.Status, row.Remarks = database.Unchanged, []diag.Text{editedMeanwhile}
			rows[i] = row
		}
	}
}
