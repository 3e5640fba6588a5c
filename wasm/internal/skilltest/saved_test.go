package skilltest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/workspace"
)

const (
	rowsSkill = `---
params: {to: {type: string}}
save:
  rows:
    to: "{{ to }}"
    from: todos
    columns:
      task: {type: title, name: Task}
      owner: {name: Owner}
      due: {type: date, name: Due}
      state: {name: State, options: [open, done], closed: done}
      source: source
---
<!-- prompt -->
{{ selection }}
<!-- output -->
{"type": "json", "schema": {"type": "object", "properties": {"todos": {"type": "array", "items": {"type": "object", "properties": {
"task": {"type": "string"}, "owner": {"type": "string"}, "due": {"type": "string"}, "state": {"type": "string"},
"source": {"type": "integer", "grounded": "source"}}}}}}}
<!-- template -->
{% if not to %}{% for todo in todos %}- {{ todo.task }} {{ todo.source | ref("↗") }}
{% endfor %}{% endif %}`
	meeting = `- name: meeting
  input: |
    The fence painting moves to 2024-07-01.
    Ivan has replaced the gate lock.
    Ada will order gravel.
    Oscar will redraw the map by 2024-08-02.
    The roof repair goes on.
  args: --to Tasks
  databases:
    - name: Tasks
      columns: {Who: text, Task: title, Notes: text, Due: date, Stage: {options: [Begun, Over]}}
      matches: {owner: Who, state: Stage, state.done: Over, state.open: Begun}
      rows:
        - {Task: fence painting, Who: Nora, Due: 2024/6/20}
        - {Task: gate lock, Who: Ivan, Stage: Begun}
        - {cells: {Task: redraw the map, Due: 2024-07-30}, edited: [Due]}
        - {Task: roof repair}
  assert:
    - `
	todos = `{"todos": [{"task": "fence painting", "due": "2024-07-01", "source": 1}, {"task": "gate lock", "state": "done", "source": 2},
{"task": "order gravel", "owner": "Ada", "source": 3}, {"task": "redraw the map", "due": "2024-08-02", "source": 4}, {"task": "roof repair", "source": 5}]}`

	fillSkill = "---\nparams: {column: {type: string}}\nsave: {fill: {column: '{{ column }}'}}\n---\nFill it in."
	books     = `- name: books
  args: --column Kind
  databases:
    - name: Books
      columns: {Name: title, Year: number, Kind: multi-select}
      rows:
        - {Name: Emma, Kind: [novel, old]}
        - {cells: {Name: Dune, Year: 1965}, note: Sand and spice}
  assert:
    - `

	cardsSkill = "---\nsave: {cards: true}\n---\n{{ selection }}"
	cards      = "- What is an **acorn**?\n  - The fruit\n  - of an oak\n- 橡树何时开花？\n  - 春天"
	tagsSkill  = "---\nsave: {tags: {from: words}}\n---\n<!-- prompt -->\n{{ selection }}\n<!-- output -->\n" +
		`{"type": "json", "schema": {"words": {"type": "array"}}}` + "\n<!-- template -->\n{{ '' }}"
	tagged = "- {input: hi, vars: {tags: [2024], workspaceTags: [API]}, assert: ["
	words  = `{"words": ["api", "2024", "支付"]}`
)

func TestAssertionsOnWhatIsSaved(t *testing.T) {
	for _, c := range []struct {
		skill, before, after, reply string
		hold, fail                  []string
	}{
		{rowsSkill, meeting, "", todos, []string{
			"rows, value: 5", "rows, value: {new: 1, changed: 3, unchanged: 1}",
			"row, value: {status: changed, cells: {Task: FENCE, Due: 2024年7月1日, who: Nora}, source: moves to, ticked: True}",
			"row, value: {cells: {Task: lock, Stage: Over}}", "row, value: {status: new, cells: {Who: Ada, Due: }}",
			"row, value: {cells: {Task: map, Due: 2024-07-30}}", "cards, value: 0", "tags, value: 0",
		}, []string{
			"rows, value: 4", "rows, value: {new: 1, changed: 0}", "row, value: {status: new, cells: {Task: fence}}",
			"row, value: {cells: {Task: fence, Due: 2024-06-20}}", "row, value: {cells: {Task: fence, Who: ''}}",
			"row, value: {cells: {Task: gravel}, source: Oscar}", "row, value: {ticked: false}", "row, value: {cells: {Due: 2024-08-02}}",
		}},
		{rowsSkill, strings.Replace(meeting, "--to Tasks", "--to Other", 1), "", todos, []string{"rows, value: {new: 4}", "row, value: {cells: {Owner: Ada}}"}, nil},
		{rowsSkill, strings.Replace(meeting, "--to Tasks", "", 1), "", todos, []string{"rows, value: 0"}, []string{"row, value: {cells: {Task: fence}}"}},
		{fillSkill, books, "", `{"value": ["novel", "old"]}`, []string{"rows, value: {changed: 1}", "row, value: {cells: {Name: Dune, Kind: [old]}}"},
			[]string{"row, value: {cells: {Name: Emma}}", "row, value: {cells: {Kind: [old, new]}}"}},
		{cardsSkill, "- {input: hi, assert: [", "]}", cards, []string{"cards, value: 2", "card, value: {question: 'an acorn?', answer: fruit of an oak}", "card, value: {answer: 春天}"},
			[]string{"cards, value: 4", "card, value: {question: acorn, answer: 春天}", "card, value: {question: fruit}"}},
		{echoSkill, "- {input: hi, assert: [", "]}", cards, []string{"cards, value: 0"}, []string{"card, value: {answer: 春天}"}},
		{tagsSkill, tagged, "]}", words, []string{"tags, value: [API, 支付]", "tags, value: 2"}, []string{"tags, value: ['2024']", "tags, value: 3"}},
	} {
		b := newFixture(t, c.skill, c.before+"{type: rows, value: 99}"+c.after, modeltest.Text(c.reply))
		b.expect(record, Failed)
		for _, assertion := range slices.Concat(c.hold, c.fail) {
			for _, not := range []string{"", "not-"} {
				b.write("echo.tests.yaml", c.before+"{type: "+not+assertion+"}"+c.after)
				outcome := b.run(replay)[0]
				if want := slices.Contains(c.hold, assertion) == (not == ""); len(outcome.Checks) != 1 || outcome.Checks[0].Passed != want {
					t.Errorf("%s%s should pass: %v\n%s", not, assertion, want, outcome.Explain())
				}
			}
		}
	}
}

func TestAFailedRowShowsThoseThatWereProposed(t *testing.T) {
	b := newFixture(t, rowsSkill, meeting+"{type: row, value: {cells: {Task: gutter}}}\n    - {type: not-row, value: {cells: {Tusk: a}}}\n    - {type: not-row, value: {cells: {Due: soon}}}", modeltest.Text(todos))
	outcome := b.expect(live, Failed)[0]
	explained := outcome.Explain()
	for _, problem := range outcome.Diagnostics {
		explained += problem.MessageZh
	}
	for _, want := range []string{
		`status: new, cells: {Task: "order gravel", Who: "Ada"}, source: "Ada will order gravel."`,
		"line 19: row does not hold; the run proposes 1 new, 3 changed and 1 unchanged rows", "新增 1 行、修改 3 行",
		"line 20: not-row cannot be checked. “Tasks” has no column “Tusk”", "line 21: not-row cannot be checked. “soon” does not suit",
	} {
		if !strings.Contains(explained, want) {
			t.Errorf("%q is not in:\n%s", want, explained)
		}
	}
}

func TestMistakesInADatabaseOrItsAssertionsHaveTheirLine(t *testing.T) {
	const good = meeting + "{type: rows, value: 5}"
	for _, c := range []struct {
		right, wrong string
		line         int
		says         string
	}{
		{"      rows:", "      row:", 13, "row is not one of the keys"},
		{"Due: date", "Due: day", 11, `and not "day"`},
		{"Task: title", "Task: text", 11, "exactly one is a title"},
		{"      columns:", "      #", 10, "needs `columns`"},
		{"{options: [Begun, Over]}", "{type: date, options: [a]}", 11, "options is not one of the keys"},
		{"{options: [Begun, Over]}", "{options: Begun}", 11, "options must be a list"},
		{"owner: Who", "owner: Whom", 12, "no column “Whom”"},
		{"done: Over", "done: Ended", 12, `and not "Ended"`},
		{"Who: Nora", "Whom: Nora", 14, "no column “Whom”"},
		{"2024/6/20", "Friday", 14, "“Friday” does not suit"},
		{"Who: Nora", "Who: {a: b}", 14, "Who must be text"},
		{"Stage: Begun", "Stage: Began", 15, "“Began” is not an option"},
		{"edited: [Due]", "edit: [Due]", 16, "edit is not one of the keys"},
		{"edited: [Due]", "edited: [Do]", 16, "no column “Do”"},
		{"{Task: roof repair}", "roof repair", 17, "a row must be a map"},
		{"args: --to Tasks", "vars: {workspaceTags: API}", 8, "workspaceTags must be a list"},
		{"rows, value: 5", "rows", 19, "must be a whole number"},
		{"rows, value: 5", "rows, value: {added: 1}", 19, "added is not one of the keys"},
		{"rows, value: 5", "rows, value: {new: -1}", 19, "must be a whole number"},
		{"rows, value: 5", "row", 19, "must be given"},
		{"rows, value: 5", "row, value: {cells: {}}", 19, "must be given"},
		{"rows, value: 5", "row, value: {Task: a}", 19, "Task is not one of the keys"},
		{"rows, value: 5", "row, value: {status: added}", 19, `and not "added"`},
		{"rows, value: 5", "row, value: {ticked: maybe}", 19, "true or false"},
		{"rows, value: 5", "card, value: a", 19, "must be a map"},
		{"rows, value: 5", "cards, value: [a]", 19, "must be text"},
		{"rows, value: 5", "tags, value: []", 19, "must be given"},
	} {
		cases, problems := parseYAML(nil, diag.WholeFile("", strings.Replace(good, c.right, c.wrong, 1)))
		if cases != nil || len(problems) == 0 || problems[0].Line != c.line || !strings.Contains(problems[0].Message, c.says) {
			t.Errorf("%s: got %s", c.wrong, problems.Report())
		}
	}
}

func TestARunThatSavedIsACaseThatPassesOnTheSameAnswerOnly(t *testing.T) {
	for _, c := range []struct{ skill, given, reply, other string }{
		{rowsSkill, meeting, todos, strings.Replace(todos, "07-01", "07-02", 1)},
		{rowsSkill, strings.Replace(meeting, "--to Tasks", "--to Other", 1), todos, strings.Replace(todos, "Ada", "Bo", 1)},
		{fillSkill, books, `{"value": ["novel"]}`, `{"value": ["old"]}`},
		{cardsSkill, "- input: hi\n  assert:\n    - ", cards, cards + "\n- More"},
		{tagsSkill, "- input: hi\n  vars: {workspaceTags: [API]}\n  assert:\n    - ", words, `{"words": ["api"]}`},
	} {
		b := newFixture(t, c.skill, c.given+"{type: rows, value: 0}", modeltest.Text(c.reply), modeltest.Text(c.reply), modeltest.Text(c.other))
		suite := b.suite()
		notes, request := suite.cases[0].memory("echo"), suite.cases[0].request(suite.Skill, nil)
		b.runner.Tools.Notes = notes
		result, failure := b.runner.Run(t.Context(), request, func(run.Event) {})
		if failure != nil {
			t.Fatal(failure.Diagnostics.Report())
		}
		accept(t, notes, result)
		request.Args = strings.TrimPrefix(request.Args, "--column Kind") // as if it had been asked for
		saved, err := suite.Add(t.Context(), &b.runner, Draft{
			Name: "saved", Request: request, Now: b.runner.Now.Format(time.RFC3339),
			Markdown: result.Markdown, Data: result.Data, Rows: result.Rows, Cards: result.Cards, Tags: result.Tags,
		})
		if err != nil {
			t.Fatal(err)
		}
		b.write(saved.File, saved.Text)
		b.expect(Plan{Live: true, Repeat: 2, Cases: []string{"saved"}}, Passed, Failed)
		if sent := b.server.Requests(); sent[0].Prompt() != sent[1].Prompt() {
			t.Errorf("the run sent %q, and its case %q", sent[0].Prompt(), sent[1].Prompt())
		}
	}
}

// accept writes a result's rows to the database that a case gave.
func accept(t *testing.T, notes workspace.Memory, result *run.Result) {
	if result.Rows == nil || result.Rows.New {
		return
	}
	table := &notes[len(notes)-1].Tables[0]
	write, err := result.Rows.Write(*table)
	if err != nil {
		t.Fatal(err)
	}
	table.Columns, table.Rows = append(table.Columns, write.Columns...), append(table.Rows, write.Rows...)
	for _, cell := range write.Cells {
		table.RowsByID()[cell.Row].Cells[cell.Column] = cell.Now
	}
}

func TestASavedCaseKnowsAWordedSourceByTheAnswer(t *testing.T) {
	b := newFixture(t, rowsSkill, "", modeltest.Text(`{"todos": [{"task": "order gravel", "source": 1}]}`))
	saved, err := b.suite().Add(t.Context(), &b.runner, Draft{
		Name: "saved", Request: run.Request{Input: run.Input{Selection: "Ada will order gravel."}},
		Markdown: `- order gravel ((20240610090000-abc1234 "see"))`, Data: []byte(`{"todos": [{"source": {"id": "20240610090000-abc1234", "text": "Ada"}}]}`),
	})
	if err != nil {
		t.Fatal(err)
	}
	b.write(saved.File, saved.Text)
	b.expect(live, Passed)
}
