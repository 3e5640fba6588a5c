package database

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

var noOption = diag.Define(diag.Info, "database.cannot-say", "The column “{column}” cannot say “{value}”.", "“{column}”列无法表示“{value}”。")

func choiceKey(field, choice, column string) string { return field + " " + choice + " " + column }

func (t *Target) choiceKey(field Field, choice Choice) string {
	return choiceKey(t.key(field), choice.Key, t.columns[field.Key].ID)
}

// knownOption is the user's option for a choice, where that is clear.
func (t *Target) knownOption(field Field, choice Choice) (option string, known bool) {
	column, own := t.columns[field.Key], t.nameOf(choice.Names)
	switch {
	case column.Kind == Checkbox:
		// A tick means the first way to close a row, such as done, and not the others.
		first := field.Choices[slices.IndexFunc(field.Choices, func(c Choice) bool { return c.Closes })]
		if choice.Key == first.Key {
			return "true", true
		}
		return "", true
	case len(column.Options) == 0:
		return own, true
	}
	matched, key := t.matches[t.choiceKey(field, choice)], t.choiceKey(field, choice)
	if matched == "" && !t.Rematch {
		matched = t.Ledger.Matches[key]
	}
	switch matched {
	case leftOut:
		return "", true
	case digest(own):
		return own, true
	}
	for _, isIt := range []func(string) bool{
		func(option string) bool { return digest(option) == matched },
		func(option string) bool { return isNamed(option, []string{own}) },
		func(option string) bool { return isNamed(option, choice.Names) },
	} {
		if found := slices.DeleteFunc(slices.Clone(column.Options), func(option string) bool { return !isIt(option) }); len(found) == 1 {
			return found[0], true
		}
	}
	return "", false
}

// option asks once where knownOption cannot tell. It is empty for a choice that is left out.
func (t *Target) option(field Field, choice Choice) (string, error) {
	if option, known := t.knownOption(field, choice); known {
		return option, nil
	}
	column, own, key := t.columns[field.Key], t.nameOf(choice.Names), t.choiceKey(field, choice)
	chosen, err := t.ask(diag.Words("Which option of the column “{column}” means “{value}”?", "“{column}”列的哪个选项表示“{value}”？", column.Name, own),
		column.Options, diag.Words("Add an option “{name}”", "新建选项“{name}”", own), diag.Words("Leave the cell empty", "留空"))
	if err != nil {
		return "", err
	}
	option := append(slices.Clone(column.Options), own, "")[chosen]
	if t.matches[key] = digest(option); option == "" {
		t.matches[key] = leftOut
	}
	return option, t.Keep(map[string]string{key: t.matches[key]})
}

// cell is what a field's value comes to in its column. remark tells of one that the column cannot hold.
func (t *Target) cell(field Field, value string) (cell string, remark *diag.Diagnostic, err error) {
	column := t.columns[field.Key]
	if choice, declared := field.choice(value); declared {
		if cell, err = t.option(field, choice); cell == "" && choice.Closes {
			remark = noOption.New(column.Name, t.nameOf(choice.Names))
		}
		return cell, remark, err
	}
	if cell, err = column.Accept(value); err != nil {
		return "", diag.From(err)[0], nil
	}
	return cell, nil, nil
}

// closing lists, by column id, the cells that end a row.
func (t *Target) closing() map[string][]string {
	cells := map[string][]string{}
	for _, field := range t.Fields {
		for _, choice := range field.Choices {
			if !choice.Closes || t.isOpen(field) {
				continue
			}
			if option, _ := t.knownOption(field, choice); option != "" {
				cells[t.columns[field.Key].ID] = append(cells[t.columns[field.Key].ID], option)
			}
		}
	}
	return cells
}
