package skilltest

// What a case that is made from a run says of its rows, cards and tags.

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/tags"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/workspace"
)

const (
	// mostFilled keeps a case to a few calls of the model.
	mostFilled = 10
	// withheld stands in History for a cell that no model saw.
	withheld = "…"
)

// addCardsAndTags takes the run's own tags back off the note, and has the workspace spell them as it did.
func (d Draft) addCardsAndTags(c *draftCase, around run.Context) {
	if d.Cards {
		c.Assert = append(c.Assert, draftAssertion{"cards", len(note.CardsOf(d.Markdown))})
	}
	if len(d.Tags) == 0 {
		return
	}
	held, _ := around.Vars[noteTags].([]string)
	used, _ := around.Vars[workspaceTags].([]string)
	c.Vars[noteTags] = jsonText(textutil.JSON(append([]string{}, tags.Without(held, d.Tags)...)))
	c.Vars[workspaceTags] = jsonText(textutil.JSON(slices.Concat(used, tags.Without(d.Tags, used))))
	c.Assert = append(c.Assert, draftAssertion{"tags", jsonText(textutil.JSON(d.Tags))})
}

// addRows gives the case the rows that the run dealt with, as they were before it, and expects the same of them.
func (s *Suite) addRows(ctx context.Context, c *draftCase, d Draft, save skill.Save, notes workspace.Reader) error {
	proposal := *d.Rows
	if save.Fill != nil {
		proposal.Rows = proposal.Rows[:min(len(proposal.Rows), mostFilled)]
	}
	table := database.Table{Columns: proposal.Columns}
	if !proposal.New && notes != nil {
		now, err := notes.Table(ctx, proposal.Database)
		if err != nil {
			return err
		}
		table = tableBefore(now, proposal, save.Fill != nil)
		written, err := s.draftDatabase(ctx, table, proposal, save, notes)
		if err != nil {
			return err
		}
		for _, id := range []string{table.ID, proposal.Database.Block} {
			if id != "" && strings.Contains(textutil.JSON([]any{d.Request.Args, d.Request.Values}), id) {
				written.ID = quoted(id)
			}
		}
		c.Databases = []draftDatabase{written}
	}
	for _, param := range s.Skill.Params {
		// The user may have pointed at the column, or have been asked for it.
		if fill := save.Fill; fill != nil && fill.Column != nil && fill.Column.Prints(param.Name) {
			column, _ := table.Column(proposal.Columns[len(proposal.Columns)-1].ID)
			c.Params[param.Name] = quoted(column.Name)
		}
	}
	if save.Fill == nil {
		c.Assert = append(c.Assert, draftAssertion{"rows", object{{string(database.Added), saves{proposal: proposal}.count(string(database.Added))}}})
	}
	c.Assert = append(c.Assert, rowAssertions(table, proposal)...)
	return nil
}

// tableBefore takes a proposal back out of the table, which may have accepted it by now. Only a fill reads the other columns.
func tableBefore(now database.Table, proposal database.Proposal, allColumns bool) database.Table {
	table, shown := database.Table{Place: now.Place}, database.Table{Columns: proposal.Columns}
	for _, column := range slices.Concat(now.Columns, proposal.Columns) {
		_, isShown := shown.Column(column.ID)
		if _, taken := table.Column(column.ID); taken || !isShown && !allColumns {
			continue
		}
		for column.Name == "" || slices.ContainsFunc(table.Columns, func(other database.Column) bool { return other.Name == column.Name }) {
			column.Name += "′"
		}
		for _, row := range proposal.Rows {
			column = withOptions(column, row.Cells[column.ID].Now)
		}
		table.Columns = append(table.Columns, column)
	}
	held := now.RowsByID()
	for _, proposed := range proposal.Rows {
		row, there := held[proposed.ID]
		if !there || proposed.Status == database.Added {
			continue
		}
		row.Cells = maps.Clone(row.Cells)
		for _, column := range table.Columns {
			switch cell := proposed.Cells[column.ID]; {
			case cell.Now == cell.Was:
			case cell.Was != withheld:
				row.Cells[column.ID] = cell.Was
			case cellHolds(column, row.Cells[column.ID], cell.Now):
				delete(row.Cells, column.ID)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (s *Suite) draftDatabase(ctx context.Context, table database.Table, proposal database.Proposal, save skill.Save, notes workspace.Reader) (draftDatabase, error) {
	written := draftDatabase{Name: quoted(table.Name)}
	for _, column := range table.Columns {
		var declared any = column.Kind
		if len(column.Options) > 0 {
			declared = object{{"type", column.Kind}, {"options", column.Options}}
		}
		written.Columns = append(written.Columns, member{column.Name, declared})
	}
	rows := table.RowsByID()
	for _, proposed := range proposal.Rows {
		row, there := rows[proposed.ID]
		if !there {
			continue
		}
		given := givenRow(table, row, proposed)
		if save.Fill == nil {
			given.Source = quoted(proposed.Source.Text)
		} else if row.Bound != "" {
			read, _ := notes.Read(ctx, row.Bound) // The run also does without a note that cannot be read.
			given.Note = quoted(read.Text)
		}
		written.Rows = append(written.Rows, given)
	}
	if save.Rows == nil {
		return written, nil
	}
	_, ledger, err := notes.Destination(ctx, table.Place)
	written.Matches = allQuoted(ledger.MatchesIn(table, s.Skill.ID, save.Rows.Fields()))
	return written, err
}

func givenRow(table database.Table, row database.Row, proposed database.ProposedRow) (given draftRow) {
	for _, column := range table.Columns {
		// SiYuan lets a user type anything where an address or a number of a phone belongs.
		cell := row.Cells[column.ID]
		if _, err := column.AcceptKnown(cell); cell != "" && (err == nil || column.Kind == database.Computed) {
			given.Cells = append(given.Cells, member{column.Name, cell})
		}
		if proposed.Cells[column.ID].Skip {
			given.Edited = append(given.Edited, quoted(column.Name))
		}
	}
	return given
}

// rowAssertions gives a row that stays as it is no status, since why it does may lie in runs that the case has not.
func rowAssertions(table database.Table, proposal database.Proposal) (assertions []draftAssertion) {
	before := table.RowsByID()
	for _, row := range proposal.Rows {
		old, there := before[row.ID]
		if !there && row.Status != database.Added {
			continue
		}
		var cells object
		for _, column := range table.Columns {
			cell := row.Cells[column.ID]
			// A case has no blocks to link to.
			if cell.Now != cell.Was && !cell.Skip && column.Kind != database.Links && !strings.HasPrefix(cell.Now, "siyuan://") {
				cells = append(cells, member{column.Name, cell.Now})
			} else if column.Kind == database.Title {
				cells = append(cells, member{column.Name, cmp.Or(old.Cells[column.ID], cell.Now)})
			}
		}
		wanted := object{{"cells", cells}}
		if row.Status != database.Unchanged {
			wanted = append(object{{"status", row.Status}}, wanted...)
		}
		assertions = append(assertions, draftAssertion{"row", wanted})
	}
	return assertions
}
