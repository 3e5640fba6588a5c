package main

import (
	"fmt"
	"strings"
)

// column is one skill's score.
type column struct {
	skill                 string
	all, chinese, english tally
}

func (c *column) add(n note, got answer) {
	t, byLanguage := tallyOf(n, got), &c.english
	if n.chinese() {
		byLanguage = &c.chinese
	}
	c.all.add(t)
	byLanguage.add(t)
}

func (t *tally) add(more tally) {
	t.notes += more.notes
	t.labelled += more.labelled
	t.listed += more.listed
	t.matched += more.matched
	t.rightOwners += more.rightOwners
	t.rightDues += more.rightDues
	t.inventedOwners += more.inventedOwners
	t.malformed += more.malformed
	t.promptTokens += more.promptTokens
	t.completionTokens += more.completionTokens
}

func (t tally) f1() string {
	return fmt.Sprintf("%.2f", 2*float64(t.matched)/float64(max(t.labelled+t.listed, 1)))
}

func share(part, whole int) string {
	return fmt.Sprintf("%d of %d (%.0f%%)", part, whole, 100*float64(part)/float64(max(whole, 1)))
}

var measures = []struct {
	name  string
	value func(column) string
}{
	{"Item F1", func(c column) string { return c.all.f1() }},
	{"Item F1, Chinese", func(c column) string { return c.chinese.f1() }},
	{"Item F1, English", func(c column) string { return c.english.f1() }},
	{"Todos found", func(c column) string { return share(c.all.matched, c.all.labelled) }},
	{"Listed items that are todos", func(c column) string { return share(c.all.matched, c.all.listed) }},
	{"Right owners", func(c column) string { return share(c.all.rightOwners, c.all.matched) }},
	{"Right due dates", func(c column) string { return share(c.all.rightDues, c.all.matched) }},
	{"Wrong due dates", func(c column) string { return fmt.Sprint(c.all.matched - c.all.rightDues) }},
	{"Invented owners", func(c column) string { return fmt.Sprint(c.all.inventedOwners) }},
	{"Malformed outputs", func(c column) string { return share(c.all.malformed, c.all.notes) }},
	{"Tokens a note, in + out", func(c column) string {
		notes := max(c.all.notes, 1)
		return fmt.Sprintf("%d + %d", c.all.promptTokens/notes, c.all.completionTokens/notes)
	}},
}

// table is Markdown, as docs/quality.md holds it.
func table(columns []column) string {
	var out strings.Builder
	row := func(name string, value func(column) string) {
		out.WriteString("| " + name + " |")
		for _, c := range columns {
			out.WriteString(" " + value(c) + " |")
		}
		out.WriteString("\n")
	}
	row("Measure", func(c column) string { return c.skill })
	row("---", func(column) string { return "---" })
	for _, measure := range measures {
		row(measure.name, measure.value)
	}
	return out.String()
}
