package database

// A skill's test has no earlier runs, so it says in plain words what their ledger would hold.

import (
	"cmp"
	"slices"
	"strings"
)

// Past is how a row came to be.
type Past struct {
	// Source is the sentence that it was taken from.
	Source string
	// Edited has the ids of the columns that the user has set since.
	Edited []string
}

// Supposed is the ledger of a table that a skill has written on an earlier day. pasts is by row id.
// matches has a column's name for each field's key, and an option for each "field.choice". An empty one is left out.
func (t Table) Supposed(skill string, pasts map[string]Past, matches map[string]string) Ledger {
	var earlier entry
	for _, row := range t.Rows {
		past := pasts[row.ID]
		m := mention{Row: row.ID, Adds: true, Sentence: digest(cmp.Or(fold(past.Source), row.ID)), Said: map[string]string{}, Wrote: map[string]string{}}
		for column, cell := range row.Cells {
			m.Said[column], m.Wrote[column] = digest(cell), digest(cell)
		}
		for _, column := range past.Edited {
			m.Said[column], m.Wrote[column] = "", "something else"
		}
		earlier.Mentions = append(earlier.Mentions, m)
	}
	ledger := Ledger{LedgerVersion, map[string]string{}, []entry{earlier}}
	for key, name := range matches {
		field, choice, isChoice := strings.Cut(key, ".")
		if !isChoice {
			column, _ := t.Named(name)
			ledger.Matches[fieldKey(skill, field)] = cmp.Or(column.ID, leftOut)
			continue
		}
		for _, column := range t.Columns {
			ledger.Matches[choiceKey(fieldKey(skill, field), choice, column.ID)] = cmp.Or(digest(name), leftOut)
		}
	}
	return ledger
}

// MatchesIn gives a skill's matches with a table as Supposed takes them.
func (l Ledger) MatchesIn(t Table, skill string, fields []Field) map[string]string {
	matches := map[string]string{}
	for _, field := range fields {
		key := fieldKey(skill, field.Key)
		if column, found := t.Column(l.Matches[key]); found || l.Matches[key] == leftOut {
			matches[field.Key] = column.Name
		}
		for _, column := range t.Columns {
			for _, choice := range field.Choices {
				matched := l.Matches[choiceKey(key, choice.Key, column.ID)]
				if at := slices.IndexFunc(column.Options, func(option string) bool { return digest(option) == matched }); at >= 0 {
					matches[field.Key+"."+choice.Key] = column.Options[at]
				} else if matched == leftOut {
					matches[field.Key+"."+choice.Key] = ""
				}
			}
		}
	}
	return matches
}
