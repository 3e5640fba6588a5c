package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestScoring(t *testing.T) {
	n := note{Text: "Ann will fix the login by Friday. 需要整理名单。", Todos: []label{
		{Action: "fix the login", Owner: "Ann", Due: []string{"2024-06-14"}}, {Action: "整理名单"},
	}}
	const right = "- ✅ **fix login** · Ann · 2024-06-14 · ⚡ medium\n"
	for markdown, want := range map[string]tally{
		right + "- ✅ **整理名单** · ⚡ medium": {listed: 2, matched: 2, rightOwners: 2, rightDues: 2},
		right + right: {listed: 2, matched: 1, rightOwners: 1, rightDues: 1},
		"- ✅ **整理名单** · 王五 · 2024-06-14":           {listed: 1, matched: 1, inventedOwners: 1},
		"- ✅ **fix the login** · Owner: Ann · Fri": {listed: 1, matched: 1, rightOwners: 1},
		"- ✅ **paint the fence** · Ann":            {listed: 1},
		"1. Ann will fix the login":                {listed: 1, matched: 1, rightOwners: 1, malformed: 1},
		"- ✅ **事项** · 负责人 · 截止日期":                  {malformed: 1},
		"No todos.": {},
	} {
		want.notes, want.labelled = 1, 2
		if got := tallyOf(n, answer{markdown: markdown}); got != want {
			t.Errorf("%s:\ngot  %+v\nwant %+v", markdown, got, want)
		}
	}
}

func TestThePublishedFiguresAreThoseOfTheRecordings(t *testing.T) {
	page, err := os.ReadFile("../../../docs/quality.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, set := range []string{"tuning", "held-out"} {
		table, err := evaluation{dir: "data", set: set, model: recordedModel}.report(t.Context(), regexp.MustCompile(""))
		if err != nil || !strings.Contains(string(page), table) {
			t.Errorf("%v: docs/quality.md does not hold the table of the %s set:\n%s", err, set, table)
		}
	}
}
