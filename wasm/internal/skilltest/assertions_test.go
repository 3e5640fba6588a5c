package skilltest

import (
	"fmt"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/tool"
)

func TestEachAssertionAndItsNegation(t *testing.T) {
	seen := evidence{
		output: "张三 ships v1.10 on 2024-06-12", calls: []tool.Trace{{Name: "searchNotes"}, {Name: "getSkill"}}, millis: 500,
		data: `{"todos": [{"owner": "张三", "due": "2024-06-12", "hours": 2, "done": false}]}`,
	}
	for written, holds := range map[string]bool{
		`equals, value: " 张三 ships v1.10 on 2024-06-12\n"`: true,
		`equals, value: 张三`:                                false,
		`equals, value: ""`:                                false,
		`equals, value: {todos: [{due: 2024-06-12, owner: 张三, done: false, hours: 2.0}]}`: true,
		`contains, value: 2024-06-12`:                           true,
		`contains, value: 1.10`:                                 true,
		`contains, value: 1.100`:                                false,
		`contains, value: SHIPS`:                                false,
		`icontains, value: SHIPS`:                               true,
		`contains-all, value: [张三, ships]`:                      true,
		`contains-all, value: "张三，李四"`:                          false,
		`contains-any, value: "李四, ships"`:                      true,
		`contains-any, value: [李四, 王五]`:                         false,
		`regex, value: '^张三.*\d{4}'`:                            true,
		`regex, value: ^ships`:                                  false,
		`is-json`:                                               true,
		`is-json, value: {required: [todos]}`:                   true,
		`is-json, value: {required: [risks]}`:                   false,
		`json-path, path: todos.0.owner, value: 张三`:             true,
		`json-path, path: todos.0.due, value: 2024-06-12`:       true,
		`json-path, path: "todos.#", value: 1`:                  true,
		`json-path, path: todos.0.hours, value: 2.0`:            true,
		`json-path, path: todos.0.done, value: false`:           true,
		`json-path, path: "todos.#.owner", value: [张三]`:         true,
		`json-path, path: todos.0.owner, value: ""`:             false,
		`json-path, path: todos.1.owner, value: ""`:             false,
		`json-path, path: todos.0`:                              true,
		`json-path, path: risks`:                                false,
		`latency, threshold: 500`:                               true,
		`latency, value: 499`:                                   false,
		`trajectory:tool-used, value: searchNotes`:              true,
		`trajectory:tool-used, value: [getSkill, searchNotes]`:  true,
		`trajectory:tool-used, value: [createBlock, sql_query]`: false,
	} {
		text := fmt.Sprintf("- assert:\n  - {type: %s}\n  - {type: not-%[1]s}", written)
		cases, problems := parseYAML(nil, diag.WholeFile("t", text))
		if problems != nil {
			t.Errorf("%s: %v", written, problems)
			continue
		}
		for i, want := range []bool{holds, !holds} {
			if check, err := cases[0].assertions[i].check(seen); err != nil || check.Passed != want {
				t.Errorf("%s of %s: got %+v, %v", check.Type, written, check, err)
			}
		}
	}
}

func TestNeitherFormOfAnAssertionOnDataPassesWithoutJSON(t *testing.T) {
	for _, written := range []string{"json-path, path: error", "json-path, path: a, value: 1", "equals, value: {a: 1}", "equals, value: []"} {
		for _, form := range []string{"", "not-"} {
			b := newFixture(t, echoSkill, "- {input: hi, assert: [{type: "+form+written+"}]}", modeltest.Text(`Sure: {"a": 2`))
			if why := b.expect(live, Failed)[0].Explain(); !strings.Contains(why, "the output is not JSON") {
				t.Errorf("%s%s: %s", form, written, why)
			}
		}
	}
	newFixture(t, echoSkill, "- {input: hi, assert: [{type: not-is-json}]}", modeltest.Text("prose")).expect(live, Passed)
}

func TestAPathThatCouldNeverExistIsRefused(t *testing.T) {
	for path, refused := range map[string]bool{"$.error": true, "todos[0].owner": true, "todos[*]": true, "$schema": false, "todos.[0,1]": false, "todos.#(n>1)": false} {
		_, problems := parseYAML(nil, diag.WholeFile("t", fmt.Sprintf("- assert: [{type: not-json-path, path: %q}]", path)))
		if notGJSON.Matches(problems.Err()) != refused {
			t.Errorf("%s: %v", path, problems)
		}
	}
}

func TestOneForbiddenToolIsEnoughToFail(t *testing.T) {
	cases, _ := parseYAML(nil, diag.WholeFile("t", "- assert: [{type: not-trajectory:tool-used, value: [a, b]}]"))
	if check, _ := cases[0].assertions[0].check(evidence{calls: []tool.Trace{{Name: "b"}}}); check.Passed {
		t.Error("it passed")
	}
}

func TestTextAssertionsSeeTheMarkdownAndJSONOnesTheData(t *testing.T) {
	b := newFixture(t, jsonSkill, `
- input: hi
  assert:
    - {type: equals, value: 2 found}
    - {type: json-path, path: todos.1, value: c}`, modeltest.Text(`{"todos": ["a", "b"]}`))
	checks := b.expect(live, Failed)[0].Checks
	if want := (Check{Type: "json-path", Path: "todos.1", Line: 5, Expected: "c", Actual: "b"}); !checks[0].Passed || checks[1] != want {
		t.Errorf("got %+v", checks)
	}
}

func TestAFailedRunPassesNoNegativeAssertion(t *testing.T) {
	b := newFixture(t, jsonSkill, "- {input: hi, assert: [{type: not-contains, value: x}]}", modeltest.Text("no JSON"))
	if why := b.expect(live, Failed)[0].Explain(); !strings.Contains(why, "run.malformed") {
		t.Error(why)
	}
}

func TestARubricIsGradedByTheJudgeAndReplayed(t *testing.T) {
	const rubric = "- {input: hi, assert: [{type: llm-rubric, value: is polite}]}"
	b := newFixture(t, echoSkill, rubric, modeltest.Text("go away"), modeltest.Text(`{"reason": "It is rude.", "pass": false}`))
	b.expect(Plan{Live: true, Record: true, Judge: &models("wise")[0]}, Failed)
	asked := b.server.Requests()[1]
	if asked.JSON.Get("model").Str != "wise" || !strings.Contains(asked.Prompt(), "go away") || !strings.Contains(asked.Prompt(), "is polite") {
		t.Errorf("the judge was asked %s", asked.JSON.Raw)
	}
	if outcome := b.expect(replay, Failed)[0]; outcome.Checks[0].Actual != "It is rude." || outcome.Model != modeltest.Model {
		t.Errorf("got %+v", outcome)
	}
	b.write("echo.tests.yaml", strings.Replace(rubric, "polite", "rude", 1))
	b.expect(replay, Broken)
}

func TestAJudgeWithNoVerdictPassesNeitherForm(t *testing.T) {
	b := newFixture(t, echoSkill, "- {input: hi, assert: [{type: not-llm-rubric, value: is rude}]}", modeltest.Text("hello"))
	b.expect(live, Broken)
}
