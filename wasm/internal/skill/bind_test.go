package skill_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"siyuan-copilot/wasm/internal/diag"
	. "siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/template"
)

const withParams = `---
name: Todos
params:
  assignee: string
  due-date: date
  priority: {options: [low, high]}
  limit: number
  tasks: boolean
  负责人: string
---
Hi`

func bind(t testing.TB, s *Skill, args Arguments) (Bound, error) {
	return s.Bind(args, func(text string) (string, error) {
		template, problems := template.Compile(diag.WholeFile("", text))
		if template == nil {
			return "", problems
		}
		return template.Render(t.Context(), map[string]any{"lastMeetingDate": "2024-12-31", "title": "{{ 1 + 1 }} --tasks"}, monday)
	}, monday)
}

// outcome prints the parameters that were given, then the free words; or else the errors.
func outcome(bound Bound, err error) string {
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, name := range bound.Given {
		parts = append(parts, fmt.Sprintf("%s=%#v", name, bound.Values[name]))
	}
	if bound.Words != "" {
		parts = append(parts, "| "+bound.Words)
	}
	return strings.Join(parts, " ")
}

func TestTypedArguments(t *testing.T) {
	const choices = "its parameters are: --assignee, --due-date, --priority, --limit, --tasks, --负责人"
	s := loadText("todos.md", withParams)
	for typed, want := range map[string]string{
		`--assignee 张三 --due-date=2024-06-15 --priority high more words`: `assignee="张三" due-date="2024-06-15" priority="high" | more words`,

		`--assignee "Sam Lee" rest`:            `assignee="Sam Lee" | rest`,
		`--assignee=“张 三”`:                     `assignee="张 三"`,
		`--assignee ‘Sam Lee’`:                 `assignee="Sam Lee"`,
		`--assignee "say \"hi\" now"`:          `assignee="say \"hi\" now"`,
		`--assignee O'Brien it's fine`:         `assignee="O'Brien" | it's fine`,
		`--assignee "--limit"`:                 `assignee="--limit"`,
		`--assignee C:\notes\`:                 `assignee="C:\\notes\\"`,
		"\u200b——assignee\u3000张三\u00a0\u200b": `assignee="张三"`,
		`—assignee：张三`:                         `assignee="张三"`,
		`--assignee张三`:                         `assignee="张三"`,
		`-priority HIGH -x`:                    `priority="high" | -x`,
		`--负责人 李四`:                             `负责人="李四"`,
		`--dueDate 明天`:                         `due-date="2024-06-11"`,
		`--due-date next Friday please`:        `due-date="2024-06-21" | please`,
		`--due-date June 12 2025`:              `due-date="2025-06-12"`,
		`--due-date June 12 2024`:              `due-date="2024-06-12"`,
		`--due-date 12 June`:                   `due-date="2024-06-12"`,
		`--due-date Friday next week`:          `due-date="2024-06-21"`,
		`--due-date tomorrow by the way`:       `due-date="2024-06-11" | by the way`,
		`--limit -5`:                           `limit=-5`,
		`--limit １.５`:                          `limit=1.5`,
		`--tasks no meetings`:                  `tasks=true | no meetings`,
		`--tasks false`:                        `tasks=false`,
		`--tasks no`:                           `tasks=false`,
		`--tasks OFF --limit 2`:                `limit=2 tasks=false`,
		`--tasks ０ -- costs`:                   `tasks=false | costs`,
		`--tasks 否 只看成本`:                       `tasks=false | 只看成本`,
		`--tasks 不要`:                           `tasks=false`,
		`--tasks no, costs only`:               `tasks=false | costs only`,
		`--tasks "no" costs only`:              `tasks=false | costs only`,
		`--tasks yes costs only`:               `tasks=true | costs only`,
		`--tasks on`:                           `tasks=true`,
		`--tasks on the budget`:                `tasks=true | on the budget`,
		`--tasks 1 page`:                       `tasks=true | 1 page`,
		`--tasks nothing`:                      `tasks=true | nothing`,
		`--tasks 否则不写`:                         `tasks=true | 否则不写`,
		`--tasks true or false items`:          `tasks=true | true or false items`,
		`--tasks -- no`:                        `tasks=true | no`,
		`--no-tasks`:                           `tasks=false`,
		`a -- --limit 3`:                       `| a --limit 3`,
		`简短些 ——不要客套`:                           `| 简短些 ——不要客套`,
		`keep  "these"  gaps`:                  `| keep  "these"  gaps`,

		`--due-date {{ lastMeetingDate | date_add(days=1) }} rest`: `due-date="2025-01-01" | rest`,
		`--assignee {{ title }} on {{ today }}`:                    `assignee="{{ 1 + 1 }} --tasks" | on 2024-06-10`,
		`--due-date {{ lastReview | date_add(days=1) }}`:           "--due-date is `{{ lastReview | date_add(days=1) }}`, which comes to nothing",

		`explain {{ name }} in Vue`:       "`{{ name }}` in the arguments comes to nothing",
		`--assignee "Dr {{ name }}"`:      "`{{ name }}` in the arguments comes to nothing",
		`{% raw %}{{ name }}{% endraw %}`: `| {{ name }}`,
		`--limit 9007199254740993`:        `limit=9007199254740993`,
		`--limit 12345678901234567890`:    "--limit is `12345678901234567890`, but must be a number of at most 18 digits",

		`--asignee 张三`:           "todos has no parameter --asignee; " + choices,
		`--priority urgent`:      "--priority is `urgent`, but must be one of low, high",
		`--due-date 2024-02-30`:  "--due-date is `2024-02-30`, but must be a date, such as 2024-06-15, tomorrow or next Friday",
		`--assignee --limit NaN`: "--assignee needs a value: text\n--limit is `NaN`, but must be a number",
		`--limit 1 --limit 2`:    "--limit is given twice",
		`--assignee "Sam Lee`:    "the quote in the value of --assignee is never closed",
	} {
		if got := outcome(bind(t, s, Arguments{Typed: typed})); got != want {
			t.Errorf("%s\n got %s\nwant %s", typed, got, want)
		}
	}
}

func TestNoBeforeMoreWordsIsAValueOnlyWhereItChangesSomething(t *testing.T) {
	s := loadText("s.md", "---\nparams:\n  links: {default: true}\n  brief: boolean\n---\nHi")
	for typed, want := range map[string]string{
		"--links no costs only": "links=false | costs only",
		"--brief no jargon":     "brief=true | no jargon (skill.not-a-value)",
		"--brief on costs":      "brief=true | on costs",
	} {
		bound, err := bind(t, s, Arguments{Typed: typed})
		got := outcome(bound, err)
		for _, notice := range bound.Notices {
			got += " (" + notice.Code + ")"
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", typed, got, want)
		}
	}
}

func TestArgumentsFromAShell(t *testing.T) {
	argv := []string{"--assignee", `Sam "the" Lee`, "--due-date", "{{", "lastMeetingDate", "}}", "--负责人=张 三", "two words"}
	got := outcome(bind(t, loadText("todos.md", withParams), Arguments{Argv: argv}))
	if want := `assignee="Sam \"the\" Lee" due-date="2024-12-31" 负责人="张 三" | two words`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAWholeLineInOneShellArgument(t *testing.T) {
	got := outcome(bind(t, loadText("todos.md", withParams), Arguments{Argv: []string{"--assignee 张三 --priority high"}}))
	if want := `assignee="张三" priority="high"`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestADefaultWithNoTypeIsKeptAsWritten(t *testing.T) {
	s := loadText("a.md", "---\nname: a\nparams: {a: {default: 1.10}, b: {default: 007}, c: {default: 1.5}, d: {default: 3}}\n---\nHi")
	bound, err := bind(t, s, Arguments{})
	if got := fmt.Sprintf("%#v %#v %#v %#v", bound.Values["a"], bound.Values["b"], bound.Values["c"], bound.Values["d"]); err != nil || got != `"1.10" "007" 1.5 3` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestValuesWinOverTheLineAndAreNeverRendered(t *testing.T) {
	args := Arguments{Typed: "--assignee a --limit 2", Values: map[string]string{"assignee": "{{ today }}", "due_date": "明天"}}
	if got := outcome(bind(t, loadText("todos.md", withParams), args)); got != `assignee="{{ today }}" due-date="2024-06-11" limit=2` {
		t.Errorf("got %s", got)
	}
}

func TestDefaultsFillInButARequiredValueIsNeverGuessed(t *testing.T) {
	s := loadText("a.md", `---
params:
  topic: {required: true}
  due: {type: date, default: 明天}
  since: {type: date, default: "{{ lastMeetingDate }}"}
  until: {type: date, default: "{{ neverStored }}"}
---
Hi`)
	bound, err := bind(t, s, Arguments{Typed: "some words"})
	if got := fmt.Sprint(bound.Values, bound.Missing, err); got != "map[due:2024-06-11 since:2024-12-31] [topic] <nil>" {
		t.Errorf("got %s", got)
	}
}

func TestAnyQuotedValueArrivesWhole(t *testing.T) {
	s := loadText("todos.md", withParams)
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a-z张—-][a-z三 　=:{|\\$*—-]{0,12}[a-z。]`).Draw(t, "value")
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "habit") }
		quotes := []rune(pick(`""`, `''`, "“”", "””", "‘’", "「」"))
		typed := pick("", "first ") + pick("--", "——", "—") + "assignee" + pick(" ", "=", "\u3000", "  ", "：") +
			string(quotes[0]) + value + string(quotes[1]) + pick(" ", "\u3000") + "--limit 3"
		bound, err := s.Bind(Arguments{Typed: typed}, nil, monday)
		if err != nil || bound.Values["assignee"] != value || bound.Values["limit"] != int64(3) {
			t.Fatalf("%s gave %s", typed, outcome(bound, err))
		}
	})
}

func FuzzBind(f *testing.F) {
	for _, typed := range []string{`--assignee "a b" --due-date next Friday rest`, `——负责人＝“张三” {{ a }} -- --tasks`, `--limit=1e3 --no-tasks it's`} {
		f.Add(typed)
	}
	s := loadText("todos.md", withParams)
	f.Fuzz(func(t *testing.T, typed string) {
		bound, err := s.Bind(Arguments{Typed: typed}, nil, monday)
		if bound.Raw != strings.TrimFunc(typed, IsBlank) {
			t.Fatalf("the words of %q join to %q", typed, bound.Raw)
		}
		if priority, given := bound.Values["priority"]; err == nil && given && priority != "low" && priority != "high" {
			t.Fatalf("%q let priority be %v", typed, priority)
		}
	})
}
