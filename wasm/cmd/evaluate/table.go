package main

import (
	"fmt"
	"strings"
)

// row is one contender's score.
type row struct {
	name                  string
	all, chinese, english tally
}

type tally struct {
	notes, labelled, listed, matched      int
	rightOwners, rightDues, whole         int
	calls, promptTokens, completionTokens int
}

func (r *row) add(n note, j judgement, got answer) {
	r.all.add(j, got)
	if n.chinese() {
		r.chinese.add(j, got)
	} else {
		r.english.add(j, got)
	}
}

func (t *tally) add(j judgement, got answer) {
	t.notes++
	t.labelled += len(j.pairs) + len(j.missed)
	t.listed += len(j.pairs) + len(j.extra)
	t.matched += len(j.pairs)
	for _, p := range j.pairs {
		t.rightOwners += count(p.rightOwner)
		t.rightDues += count(p.rightDue)
		t.whole += count(p.rightOwner && p.rightDue)
	}
	t.calls += len(got.calls)
	for _, call := range got.calls {
		t.promptTokens += call.Usage.PromptTokens
		t.completionTokens += call.Usage.CompletionTokens
	}
}

const notApplicable = "–"

func (t tally) f1(right int) string {
	if t.labelled+t.listed == 0 {
		return notApplicable
	}
	return fmt.Sprintf("%.2f", 2*float64(right)/float64(t.labelled+t.listed))
}

func percent(part, whole int) string {
	if whole == 0 {
		return notApplicable
	}
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(whole))
}

var columns = []struct {
	name  string
	value func(row) string
}{
	{"Contender", func(r row) string { return r.name }},
	{"Whole-item F1", func(r row) string { return r.all.f1(r.all.whole) }},
	{"Item F1", func(r row) string { return r.all.f1(r.all.matched) }},
	{"Chinese", func(r row) string { return r.chinese.f1(r.chinese.matched) }},
	{"English", func(r row) string { return r.english.f1(r.english.matched) }},
	{"Found", func(r row) string { return fmt.Sprintf("%d of %d", r.all.matched, r.all.labelled) }},
	{"Precision", func(r row) string { return percent(r.all.matched, r.all.listed) }},
	{"Right owners", func(r row) string { return percent(r.all.rightOwners, r.all.matched) }},
	{"Right dates", func(r row) string { return percent(r.all.rightDues, r.all.matched) }},
	{"Calls a note", func(r row) string { return fmt.Sprintf("%.1f", float64(r.all.calls)/float64(r.all.notes)) }},
	{"Tokens a note, in + out", func(r row) string {
		if r.all.promptTokens == 0 {
			return notApplicable
		}
		return fmt.Sprintf("%d + %d", r.all.promptTokens/r.all.notes, r.all.completionTokens/r.all.notes)
	}},
}

// table is Markdown, as docs/quality.md holds it.
func table(rows []row) string {
	var out strings.Builder
	for _, column := range columns {
		out.WriteString("| " + column.name + " ")
	}
	out.WriteString("|\n|" + strings.Repeat(" --- |", len(columns)) + "\n")
	for _, r := range rows {
		for _, column := range columns {
			out.WriteString("| " + column.value(r) + " ")
		}
		out.WriteString("|\n")
	}
	return out.String()
}
