package main

import (
	"slices"
	"strings"
	"testing"
)

func tallied(n note, lines ...string) (t tally) {
	t.add(judge(n, strings.Join(lines, "\n")), answer{})
	return t
}

func TestScoring(t *testing.T) {
	n := note{
		Todos: []label{
			{Action: "fix the login", Owner: []string{"Ann"}, Due: []string{"2024-06-14", "2024-06-16"}},
			{Action: "整理名单", Due: []string{"", "2024-06-11"}},
		},
		answer: []todo{{"fix the login", "Ann", "this week"}, {"整理名单", "", "尽快"}},
	}
	const right = "- ✅ **fix login** · Ann · 2024-06-14 · ⚡ medium\n"
	whole := tally{listed: 1, matched: 1, rightOwners: 1, rightDues: 1, whole: 1}
	for markdown, want := range map[string]tally{
		right + "- ✅ **整理名单** · ⚡ medium": {listed: 2, matched: 2, rightOwners: 2, rightDues: 2, whole: 2},
		right + right: {listed: 2, matched: 1, rightOwners: 1, rightDues: 1, whole: 1},
		"- ✅ **fix login** · @ann · 2024-06-16":                  whole,
		"- ✅ **整理名单** · 尽快 · ⚡ medium":                           whole,
		"- ✅ **整理 2024-03-02 的名单** · ⚡ medium":                   whole,
		"1. Ann will fix the login by 2024-06-14":                whole,
		"- ✅ **整理名单** · 王五 · 2024-06-14":                         {listed: 1, matched: 1},
		"- ✅ **fix the login** · Owner: Ann · Fri":               {listed: 1, matched: 1, rightOwners: 1},
		"- ✅ **fix the login** · Anna · 2024-06-14":              {listed: 1, matched: 1, rightDues: 1},
		"- ✅ **fix the login** · 2024-06-14":                     {listed: 1, matched: 1, rightDues: 1},
		"- ✅ **paint the fence** · Ann":                          {listed: 1},
		"- ✅ **事项** · 负责人 · 截止日期":                                {},
		"a. fix the login\n- Owner: Ann\n- Due date: 2024-06-14": whole,
		"No todos.": {},
	} {
		want.notes, want.labelled = 1, 2
		if got := tallied(n, markdown); got != want {
			t.Errorf("%s:\ngot  %+v\nwant %+v", markdown, got, want)
		}
	}
}

func TestALongLineMatchesOneLabel(t *testing.T) {
	n := note{Todos: []label{{Action: "book the hall"}, {Action: "print the badges"}, {Action: "order lunch"}}}
	if got := tallied(n, "- book the hall, print the badges and order lunch"); got.matched != 1 {
		t.Errorf("it matches %d", got.matched)
	}
}

func TestOrderDoesNotMatter(t *testing.T) {
	labels := []label{
		{Action: "review the plan", Owner: []string{"Ann"}}, {Action: "review the plan", Owner: []string{"Bob"}},
		{Action: "review the test plan", Owner: []string{"Cy"}}, {Action: "order lunch", Owner: []string{"Di"}},
	}
	lines := []string{"- review the test plan · Cy", "- review the plan, then order lunch · Di", "- review the plan · Bob", "- review the plan · Ann"}
	for range 2 {
		for range labels {
			for range lines {
				if got := tallied(note{Todos: labels}, lines...); got.whole != len(labels) {
					t.Fatalf("%v\n%q\ngive %+v", labels, lines, got)
				}
				lines = append(lines[1:], lines[0])
			}
			labels = append(labels[1:], labels[0])
		}
		slices.Reverse(lines)
	}
}

func TestListsOfOwners(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"林川、苏雨和", "苏雨和/林川", true},
		{"林川、苏雨和", "苏雨和和林川", true},
		{"林川和苏雨", "苏雨与林川", true},
		{"Ann, Anna, Bo Li", "bo li & @Anna and Ann", true},
		{"Ann and Sandy", "Sandy、Ann", true},
		{"", "", true},
		{"林川、苏雨", "林川", false},
		{"Ann", "Anna", false},
		{"Ann", "", false},
	} {
		if sameOwners(c.a, c.b) != c.same || sameOwners(c.b, c.a) != c.same {
			t.Errorf("%q and %q: want %v", c.a, c.b, c.same)
		}
	}
}
