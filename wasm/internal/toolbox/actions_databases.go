package toolbox

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

const (
	defaultRowLimit = 50
	maxRowLimit     = 1000
	// maxPageBytes keeps a page of rows, and what it says of the rest, under the size at which a result is cut.
	maxPageBytes = 24 << 10
)

var warnUncomputed = diag.Define(diag.Info, "tools.uncomputed",
	"The computed cells of {count} rows that the database's view hides were not read.", "数据库视图隐藏的行中，有 {count} 行的计算列没有读取。")

var databaseParam = tool.Param{Name: "database", Kind: tool.Text, About: "its name or id"}

func databaseActions() []Builtin {
	addOptions := tool.Param{Name: "addOptions", Kind: tool.Flag, Optional: true, About: "let a select gain options"}
	newRows := tool.Param{Name: "rows", Kind: tool.Objects, About: `[{"column name": value}]; a date is YYYY-MM-DD`}
	return []Builtin{
		{Name: "list_databases", Description: "List the databases, or those whose name holds a word.", use: (*Set).listDatabases, needs: needsNotes,
			Params: tool.Params{{Name: "name", Kind: tool.Text, Optional: true}}},
		{Name: "get_database", Description: "Read a database's columns and rows.", use: (*Set).readDatabase, needs: needsNotes, Params: tool.Params{
			databaseParam, {Name: "where", Kind: tool.Object, Optional: true, About: `column name: value; "" finds empty cells`},
			{Name: "offset", Kind: tool.Count(0, math.MaxInt32), Optional: true}, {Name: "limit", Kind: tool.Count(1, maxRowLimit), Optional: true},
		}},
		{Name: "add_database_rows", Description: "Add rows to a database.", plan: (*Set).addRows, repeat: repeatRows,
			Params: tool.Params{databaseParam, newRows, addOptions}},
		{Name: "update_database_rows", Description: "Set cells of a database's rows. An empty value clears one.", plan: (*Set).updateRows,
			Params: tool.Params{databaseParam, {Name: "rows", Kind: tool.Objects, About: `[{"id": row id, "cells": {"column name": value}}]`}, addOptions}},
		{Name: "create_database", Description: "Add a database with rows to a note.", plan: (*Set).createDatabase, repeat: repeatOnce, Params: tool.Params{
			{Name: "parentID", Kind: tool.ID, Optional: true}, {Name: "name", Kind: tool.Text},
			{Name: "columns", Kind: tool.Objects, About: `[{"name", "type"}], the title first`}, newRows,
		}},
	}
}

func (s *Set) listDatabases(ctx context.Context, args tool.Args) (tool.Result, error) {
	places, err := s.notes.Databases(ctx, strings.TrimSpace(args.Text("name")))
	return tool.Result{Summary: fmt.Sprintf("Databases: %d", len(places)), Data: append([]database.Place{}, places...)}, err
}

func (s *Set) table(ctx context.Context, args tool.Args) (database.Table, error) {
	place, err := workspace.OneDatabase(ctx, s.notes, args.Text("database"), func(place database.Place) bool { return place.Note == s.place.DocID })
	if err != nil {
		return database.Table{}, err
	}
	return s.notes.Table(ctx, place)
}

func (s *Set) readDatabase(ctx context.Context, args tool.Args) (tool.Result, error) {
	table, err := s.table(ctx, args)
	if err != nil {
		return tool.Result{}, err
	}
	matching, err := where(table, args.Object("where"))
	if err != nil {
		return tool.Result{}, err
	}
	keys, columns := columnKeys(table), []object{}
	for _, column := range table.Columns {
		described := object{"name": keys[column.ID], "type": column.Kind}
		if column.Options != nil {
			described["options"] = column.Options
		}
		if column.Format != "" {
			described["format"] = column.Format
		}
		columns = append(columns, described)
	}
	offset, rows, size := min(args.Count("offset"), len(matching)), []object{}, len(textutil.JSON(columns))
	for _, row := range matching[offset:min(offset+cmp.Or(args.Count("limit"), defaultRowLimit), len(matching))] {
		cells := map[string]string{}
		for id, cell := range row.Cells {
			cells[keys[id]] = cell
		}
		described := object{"id": row.ID, "cells": cells}
		if row.Bound != "" {
			described["block"] = row.Bound
		}
		if size += len(textutil.JSON(described)); size > maxPageBytes && len(rows) > 0 {
			break
		}
		rows = append(rows, described)
	}
	data := object{"id": table.ID, "name": table.Name, "columns": columns, "rows": rows, "total": len(matching)}
	result := tool.Result{Summary: fmt.Sprintf("Rows of %s: %d of %d", table.Name, len(rows), len(matching)), Data: data}
	if table.Uncomputed > 0 {
		result.Warnings = diag.List{warnUncomputed.New(table.Uncomputed)}
	}
	if next := offset + len(rows); next < len(matching) {
		data["nextOffset"] = next
		result.Text = fmt.Sprintf("%d more rows are left out. For those, call again with offset %d.\n%s", len(matching)-next, next, textutil.JSON(data))
	}
	return result, nil
}

// columnKeys gives what a call names each column by: its id where the name would not do.
func columnKeys(table database.Table) map[string]string {
	keys := map[string]string{}
	for _, column := range table.Columns {
		if keys[column.ID] = column.ID; column.Name != "" {
			if _, err := table.Named(column.Name); err == nil {
				keys[column.ID] = column.Name
			}
		}
	}
	return keys
}

// where keeps the rows that pass every condition.
func where(table database.Table, conditions object) ([]database.Row, error) {
	rows := slices.Clone(table.Rows)
	for _, name := range slices.Sorted(maps.Keys(conditions)) {
		column, err := table.Named(name)
		if err != nil {
			return nil, err
		}
		wanted, err := cellText(column, conditions[name])
		isWhole := slices.Contains([]database.Kind{database.Number, database.Checkbox, database.Select, database.MultiSelect}, column.Kind)
		if err == nil && isWhole {
			wanted, err = column.AcceptKnown(wanted)
		}
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, func(row database.Row) bool {
			cell := row.Cells[column.ID]
			if wanted != "" && !isWhole {
				return !strings.Contains(strings.ToLower(database.Inert(cell)), strings.ToLower(database.Inert(wanted)))
			}
			held := strings.Split(cell, "\n")
			return slices.ContainsFunc(strings.Split(wanted, "\n"), func(part string) bool { return !slices.Contains(held, part) || part == "" && cell != "" })
		})
	}
	return rows, nil
}
