package database

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
)

// leftOut is the match of a field or choice that the user has no use for.
const leftOut = "-"

var (
	noColumn   = diag.Define(diag.Info, "database.fields-left-out", "“{database}” has no column for these, so they are not saved: {fields}", "“{database}”中没有对应的列，以下内容不会保存：{fields}")
	unanswered = diag.Define(diag.Error, "database.unanswered", "Nothing was saved, since this was not answered: {question}", "没有保存，因为这个问题没有得到回答：{question}").
			WithFix("Run it again and choose one of the answers, or give the column or option that name.", "请重新运行并选择一个答案，或把对应的列或选项改成该名称。")
)

// Target is a database as one skill's rows see it.
type Target struct {
	// Table has only its Place if it is New.
	Table  Table
	New    bool
	Ledger Ledger
	Skill  string
	// Fields has the title first.
	Fields  []Field
	Chinese bool
	// Rematch asks about each column, whatever is known.
	Rematch bool
	// Ask returns one of the options, or "" for no answer. Keep gets the matches after each answer.
	Ask  func(question string, options []string) (string, error)
	Keep func(matches map[string]string) error

	// columns is by field key, and lacks the fields that are left out.
	columns map[string]Column
	matches map[string]string
}

// Fit finds each field's column, and asks where that is unclear. It comes before the other methods.
func (t *Target) Fit() (diag.List, error) {
	t.columns, t.matches = map[string]Column{}, map[string]string{}
	if t.New {
		for _, field := range t.Fields {
			t.use(field, t.newColumn(field))
		}
		return nil, nil
	}
	t.columns[t.Fields[0].Key] = t.Table.Columns[0]
	// What is certain takes its column first, so that less is left to ask about.
	for _, isIt := range []func(Field, Column) bool{t.wasMatched, t.isNamedAs} {
		for _, field := range t.Fields[1:] {
			found := t.free(func(column Column) bool { return field.canUse(column) && isIt(field, column) })
			if len(found) == 1 && !t.Rematch && t.isOpen(field) && t.Ledger.Matches[t.key(field)] != leftOut {
				t.use(field, found[0])
			}
		}
	}
	var lacking []string
	for _, field := range t.Fields[1:] {
		if err := t.settle(field); err != nil {
			return nil, err
		}
		if t.isOpen(field) {
			lacking = append(lacking, t.nameOf(field.Names))
		}
	}
	if lacking == nil {
		return nil, nil
	}
	return diag.List{noColumn.New(t.Table.Name, lacking)}, nil
}

func fieldKey(skill, field string) string { return skill + " " + field }

func (t *Target) key(field Field) string { return fieldKey(t.Skill, field.Key) }

func (t *Target) nameOf(names []string) string { return nameIn(t.Chinese, names) }

func (t *Target) isOpen(field Field) bool { return t.columns[field.Key].ID == "" }

func (t *Target) use(field Field, column Column) {
	t.columns[field.Key], t.matches[t.key(field)] = column, column.ID
}

// free lists the columns that pass the test and that no field has.
func (t *Target) free(test func(Column) bool) []Column {
	return slices.DeleteFunc(slices.Clone(t.Table.Columns), func(column Column) bool {
		return !test(column) || slices.ContainsFunc(t.Fields, func(f Field) bool { return t.columns[f.Key].ID == column.ID })
	})
}

func (t *Target) newColumn(field Field) Column {
	column := Column{ID: note.NewID(), Name: t.nameOf(field.Names), Kind: field.Kind, New: true}
	for _, choice := range field.Choices {
		column.Options = append(column.Options, t.nameOf(choice.Names))
	}
	return column
}

func (t *Target) wasMatched(field Field, column Column) bool {
	return t.Ledger.Matches[t.key(field)] == column.ID
}

// isNamedAs passes over a text called Progress while a select has the field's options.
func (t *Target) isNamedAs(field Field, column Column) bool {
	return isNamed(column.Name, field.Names) && (column.Kind != Text || len(t.free(field.hasOptions)) == 0)
}

func (f Field) hasOptions(column Column) bool {
	return slices.ContainsFunc(f.Choices, func(choice Choice) bool {
		return slices.ContainsFunc(column.Options, func(option string) bool { return isNamed(option, choice.Names) })
	})
}

// isHintedBy is only a reason to ask: 负责人电话 holds no owner.
func (f Field) isHintedBy(column Column) bool {
	return f.hasOptions(column) || slices.ContainsFunc(f.Names, func(name string) bool { return strings.Contains(fold(column.Name), fold(name)) })
}

// suggests is true if the column's kind alone makes it worth asking about.
func (f Field) suggests(column Column) bool {
	isChoice := column.Kind == Select || column.Kind == MultiSelect
	switch {
	case f.IsSource:
		return column.Kind == Links || column.Kind == URL
	case f.Kind == Text:
		return column.Kind == Text || isChoice
	case f.Kind == Select || f.Kind == MultiSelect:
		return isChoice || column.Kind == Checkbox && f.closes() || column.Kind == Text && f.Choices == nil
	}
	return column.Kind == f.Kind
}

func (f Field) canUse(column Column) bool { return f.suggests(column) || column.Kind == Text }

func (f Field) closes() bool {
	return slices.ContainsFunc(f.Choices, func(c Choice) bool { return c.Closes })
}

// settle asks about a field that has no column yet, if there is anything to choose. A source always needs one.
func (t *Target) settle(field Field) error {
	earlier, name := t.Ledger.Matches[t.key(field)], t.nameOf(field.Names)
	if !t.isOpen(field) || earlier == leftOut && !t.Rematch {
		return nil
	}
	candidates := append(
		t.free(func(column Column) bool { return field.canUse(column) && field.isHintedBy(column) }),
		t.free(func(column Column) bool {
			return (field.suggests(column) || t.Rematch && field.canUse(column)) && !field.isHintedBy(column)
		})...)
	question := diag.Words("Which column of “{database}” is for “{field}”?", "“{field}”应写入“{database}”的哪一列？", t.Table.Name, name)
	switch {
	case t.Rematch:
	case earlier != "":
		question = diag.Words("The column of “{database}” that held “{field}” has been deleted, or given another type. Where should that go now?",
			"“{database}”中存放“{field}”的列已被删除或改了类型。现在应写入哪里？", t.Table.Name, name)
	case len(candidates) > 0:
	case field.IsSource:
		t.use(field, t.newColumn(field))
		return nil
	default:
		return nil
	}
	var options []string
	for _, column := range candidates {
		options = append(options, column.Name)
	}
	chosen, err := t.ask(question, options, diag.Words("Add a column “{name}”", "新建“{name}”列", name), diag.Words("Leave it out", "不保存"))
	switch {
	case err != nil:
		return err
	case chosen < len(candidates):
		t.use(field, candidates[chosen])
	case chosen == len(candidates):
		// It is not there until the rows are accepted, so the answer is kept with them.
		t.use(field, t.newColumn(field))
		return nil
	default:
		t.matches[t.key(field)] = leftOut
	}
	return t.Keep(map[string]string{t.key(field): t.matches[t.key(field)]})
}

func (t *Target) say(text diag.Text) string {
	if t.Chinese {
		return text.Zh
	}
	return text.En
}

// ask returns the index of the answer among the names and then the other options.
func (t *Target) ask(question diag.Text, names []string, others ...diag.Text) (int, error) {
	var options []string
	for _, name := range names {
		// Columns may be unnamed, or share a name.
		for name == "" || slices.Contains(options, name) {
			name += "′"
		}
		options = append(options, name)
	}
	for _, other := range others {
		options = append(options, t.say(other))
	}
	answer, err := t.Ask(t.say(question), options)
	at := slices.Index(options, answer)
	if at < 0 {
		at = slices.IndexFunc(options, func(option string) bool { return isNamed(option, []string{answer}) })
	}
	if at < 0 && err == nil {
		err = unanswered.New(question)
	}
	return at, err
}
