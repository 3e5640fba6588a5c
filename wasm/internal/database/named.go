package database

import (
	"math"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	noSuchColumn = diag.Define(diag.Error, "database.no-column",
		"“{database}” has no column “{name}”. Its columns are: {columns}.", "“{database}”中没有“{name}”列。现有的列：{columns}。")
	twinColumns = diag.Define(diag.Error, "database.ambiguous-column",
		"“{database}” has several columns named “{name}”.", "“{database}”中有多个名为“{name}”的列。").
		WithFix("Rename one of them.", "请重命名其中一列。")
	computedColumn = diag.Define(diag.Error, "database.computed-column",
		"The column “{name}” cannot be written: it is a relation, or SiYuan works it out.", "“{name}”列不能写入：它是关联列，或由思源自动计算。")
	notAnOption = diag.Define(diag.Error, "database.no-option",
		"“{value}” is not an option of the column “{column}”, which has: {options}.", "“{value}”不是“{column}”列的选项。现有选项：{options}。")
)

// Named finds a column by its id, or by its name in any case and width.
func (t Table) Named(name string) (Column, error) {
	if column, found := t.Column(name); found {
		return column, nil
	}
	var names []string
	for _, column := range t.Columns {
		names = append(names, column.Name)
	}
	own, found := Column{Options: names}.Option(strings.TrimSpace(name))
	at := slices.Index(names, own)
	switch {
	case !found:
		return Column{}, noSuchColumn.New(t.Name, name, names).Suggesting(diag.Nearest(name, names))
	case slices.Contains(names[at+1:], own):
		return Column{}, twinColumns.New(t.Name, own)
	}
	return t.Columns[at], nil
}

// Writable is Named for a column that is to be written.
func (t Table) Writable(name string) (Column, error) {
	column, err := t.Named(name)
	if err == nil && column.Kind == Computed {
		err = computedColumn.New(column.Name)
	}
	return column, err
}

// AcceptKnown is Accept, but refuses to add an option to a column that has some.
func (c Column) AcceptKnown(value string) (string, error) {
	cell, err := c.Accept(value)
	if cell == "" || len(c.Options) == 0 {
		return cell, err
	}
	for option := range strings.SplitSeq(cell, "\n") {
		if !slices.Contains(c.Options, option) {
			return "", notAnOption.New(textutil.Cut(option, 60), c.Name, c.Options)
		}
	}
	return cell, nil
}

// CellText is a value of decoded JSON as the text for Accept: a list has an item on each line. An object has none.
func CellText(value any) (text string, ok bool) {
	switch value := value.(type) {
	case nil:
		return "", true
	case string:
		return value, true
	case map[string]any:
		return "", false
	case float64: // A longer number has lost its last digits.
		return textutil.JSON(value), math.Abs(value) < 1<<53
	case []any:
		lines := make([]string, len(value))
		for i, item := range value {
			if lines[i], ok = CellText(item); !ok {
				return "", false
			}
		}
		return strings.Join(lines, "\n"), true
	}
	return textutil.JSON(value), true
}
