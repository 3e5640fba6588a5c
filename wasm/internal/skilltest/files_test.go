package skilltest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/tool"
)

func TestFaultsInATestFileAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "1 test.no-cases",
		"name: a":                            "1 test.wrong-shape",
		"- name: a\n  input: b":              "1 test.no-assertion",
		"- name: a\n  assert: []":            "1 test.no-assertion",
		"- name: a\n  asserts: []":           "2 test.unknown-key Did you mean assert?",
		"- name: a\n\tinput: b":              "2 test.bad-yaml",
		"- name: a\n  name: b":               "2 test.bad-yaml",
		"- &a [*a]":                          "1 test.bad-yaml",
		"- name：a":                           "1 test.wrong-shape",
		"-":                                  "1 test.wrong-shape",
		"- now: June\n  input: b":            "1 run.bad-clock",
		"- input: [a]":                       "1 test.wrong-shape",
		"- assert:\n  - type: contain":       "2 test.unknown-assertion Did you mean contains?",
		"- assert:\n  - type: contains":      "2 test.wrong-shape",
		"- assert:\n  - type: equals":        "2 test.wrong-shape",
		"- assert:\n  - type: json-path":     "2 test.wrong-shape",
		"- assert:\n  - type: latency":       "2 test.wrong-shape",
		"- assert:\n  - type: contains-all":  "2 test.wrong-shape",
		oneCase + "\n" + oneCase:             "2 test.same-name",
		oneCase + "\n---\n" + oneCase:        "3 test.same-name",
		"- name: \xd5\xc5\xc8\xfd":           "1 skill.not-utf8",
		strings.Repeat("#", maxTestFile<<21): "0 test.unreadable",

		"- assert:\n  - {type: contains, value: ''}":             "2 test.wrong-shape",
		"- assert:\n  - {type: contains-any, value: []}":         "2 test.wrong-shape",
		"- assert:\n  - {type: contains, value: “a”}":            "2 test.curly-quotes",
		"- assert:\n  - {type: contains, value: a, path: b}":     "2 test.unknown-key",
		"- assert:\n  - {type: regex, value: '(?=a)'}":           "2 test.bad-value",
		"- assert:\n  - {type: is-json, value: {pattern: '(['}}": "2 test.bad-value",
	} {
		problems := newFixture(t, echoSkill, text).suite().Diagnostics
		if len(problems) == 0 || !strings.HasPrefix(fmt.Sprint(problems[0].Line, " ", problems[0].Code, " ", problems[0].Fix.En), want) {
			t.Errorf("%.60q: got %swant %s", text, problems.Report(), want)
		}
	}
}

func TestALookAlikeOfASpaceOrColonIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"- name:\u00a0a\n  input: b":        "1:8 no-break",
		"- name:\u3000a\n  input: b":        "1:8 no-break",
		"- name：a\n  input: b":              "1:7 colon is full-width",
		"- name: a\n  input：b\n  title: c":  "2:8 colon is full-width",
		"- name: a\n\u00a0\u00a0input: b\n": "2:1 no-break",
		"- name: 甲：乙\u00a0丙\n\tinput: b":    "2:1 tab character",
	} {
		place, cause, _ := strings.Cut(want, " ")
		report := newFixture(t, echoSkill, text).suite().Diagnostics.Report()
		if !strings.Contains(report, ":"+place+": ") || !strings.Contains(report, cause) {
			t.Errorf("%q: got %swant %s", text, report, want)
		}
	}
}

func TestCasesMayShareSettingsThroughAnchors(t *testing.T) {
	b := newFixture(t, echoSkill, "\ufeff- &first\r\n  name: a\r\n  input: hi\r\n  now: 2025-01-02T23:00:00-08:00\r\n"+
		"  assert: [{type: contains, value: hello}]\r\n- {<<: *first, name: b}\r\n", modeltest.Text("hello"))
	b.expect(live, Passed, Passed)
	if got := b.server.Requests()[1].Prompt(); got != "Today is 2025-01-02. Repeat: hi" {
		t.Error(got)
	}
}

func TestACaseMayWriteItsDayAsPeopleDo(t *testing.T) {
	for _, now := range []string{"2026/12/29", "2026年12月29日 晚上11点", "Dec 29, 2026", "20261229", "2026-12-29"} {
		b := newFixture(t, echoSkill, "- input: hi\n  now: "+now+"\n  assert: [{type: contains, value: hello}]", modeltest.Text("hello"))
		b.expect(live, Passed)
		if got := b.server.Requests()[0].Prompt(); got != "Today is 2026-12-29. Repeat: hi" {
			t.Errorf("%s: %s", now, got)
		}
	}
}

func TestMarkdownCasesBecomeRubrics(t *testing.T) {
	cases, problems := parseMarkdown(diag.WholeFile("test_cases.md", "# Cases\n\n### TC-01 标准输入\nInput: one\ntwo\nExpected: four parts\n\n---\n"+
		"### TC-02\n- **输入：**\n```\n### TC-09\nExpected: text\n```\n- **预期**: 待确认\n\n## Notes\nnothing\n### TC-03\nInput: x\n"))
	var got []string
	for _, c := range cases {
		got = append(got, fmt.Sprintf("%s|%s|%s|%s", c.Name, c.Input, c.assertions[0].Type, c.assertions[0].Expected))
	}
	if want := "[TC-01 标准输入|one\ntwo|llm-rubric|four parts TC-02|### TC-09\nExpected: text|llm-rubric|待确认]"; fmt.Sprint(got) != want {
		t.Errorf("got %q", got)
	}
	if len(problems) != 1 || !noAssertion.Matches(problems) || problems[0].Line != 19 {
		t.Errorf("got %v", problems)
	}
}

func TestMarkdownCasesAreNotSharedBetweenSkills(t *testing.T) {
	b := newFixture(t, echoSkill, oneCase)
	b.write("test_cases.md", "### TC-01\nInput: a\nExpected: b")
	b.write("README.md", "")
	if got := len(b.suite().cases); got != 2 {
		t.Errorf("a lone skill has %d cases", got)
	}
	b.write("other.md", echoSkill)
	if got := len(b.suite().cases); got != 1 {
		t.Errorf("one of two skills has %d cases", got)
	}
}

func TestARunSavedAsACasePassesOnTheSameAnswerOnly(t *testing.T) {
	b := newFixture(t, echoSkill, "# Keep me.\n"+oneCase, modeltest.Text("hello\n\n- a: b"), modeltest.Text("hello"))
	saved, err := b.suite().Add(t.Context(), &run.Runner{}, Draft{Name: "greets", Request: run.Request{Input: run.Input{Above: "hi"}}, Markdown: "hello\n\n- a: b", Now: "2023-03-04T01:00:00+08:00"})
	if err != nil || !strings.HasPrefix(saved.Text, "# Keep me.\n"+oneCase+"\n\n- name: greets (2)\n") {
		t.Fatal(saved, err)
	}
	b.write(saved.File, saved.Text)
	b.expect(Plan{Live: true, Repeat: 2, Cases: []string{"greets (2)"}}, Passed, Failed)
	if got := b.server.Requests()[0].Prompt(); got != "Today is 2023-03-04. Repeat: hi" {
		t.Error(got)
	}
}

func TestASavedCaseExpectsNoReferenceToASource(t *testing.T) {
	const citing = echoSkill + `
<!-- output -->
{"schema": {"items": {"type": "array", "items": {"properties": {"text": "string", "source": {"type": "integer", "grounded": "source"}}}}}}`
	b := newFixture(t, citing, "", modeltest.Text(`{"items": ["hi"]}`))
	saved, err := b.suite().Add(t.Context(), &run.Runner{}, Draft{Request: run.Request{Input: run.Input{Above: "hi"}}, Markdown: `- hi ((20240101120000-abc1234 "↗"))`})
	if err != nil {
		t.Fatal(err)
	}
	b.write(saved.File, saved.Text)
	b.expect(live, Passed)
}

func TestNoCaseIsAddedToAFileThatItWouldSpoil(t *testing.T) {
	for _, text := range []string{"- name: [", "[" + oneCase[2:] + "]", "- name: \xd5\xc5"} {
		if _, err := newFixture(t, echoSkill, text).suite().Add(t.Context(), &run.Runner{}, Draft{Markdown: "a"}); !cannotAppend.Matches(err) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestASavedCaseKeepsAnyText(t *testing.T) {
	suite := newFixture(t, echoSkill, "").suite()
	text := rapid.StringOf(rapid.RuneFrom([]rune("a张 \t\n\n:#-|'\"“”\\{[&*!%1\u0085\u2028\u3000\ufeff😀")))
	rapid.Check(t, func(t *rapid.T) {
		input, args := text.Draw(t, "input"), text.Draw(t, "args")
		saved, err := suite.Add(t.Context(), &run.Runner{}, Draft{Scope: skill.InputSelection, Request: run.Request{Args: args, Input: run.Input{Selection: input}}, Markdown: text.Draw(t, "output")})
		cases, problems := parseYAML(nil, diag.WholeFile("", saved.Text))
		if err != nil || problems.Err() != nil || cases[0].Input != input || cases[0].Args != args {
			t.Fatal(err, problems, saved.Text)
		}
	})
}

func TestASavedFreeFormRequestIsNotTakenForItsText(t *testing.T) {
	b := newFixture(t, echoSkill, "", modeltest.Text("hello"), modeltest.Text("hello"))
	request := run.Request{Skill: "echo", Argv: []string{"--", "repeat this: {{ today }}"}, Literal: true, Asked: true}
	result, _ := b.runner.Run(t.Context(), request, func(run.Event) {})
	saved, err := b.suite().Add(t.Context(), &run.Runner{}, Draft{Request: request, Markdown: result.Markdown, Now: b.runner.Now.Format(time.RFC3339)})
	if err != nil {
		t.Fatal(err)
	}
	b.write(saved.File, saved.Text)
	b.expect(live, Passed)
	if sent := b.server.Requests(); sent[0].Prompt() != sent[1].Prompt() {
		t.Errorf("the run sent %q, and its case %q", sent[0].Prompt(), sent[1].Prompt())
	}
}

func TestASavedCallKeepsItsData(t *testing.T) {
	const data = `{"z":[1,2.50,null,true,"1","a\n\"b\" 张"],"a":{},"2024-06-10":"null"}`
	calls := []tool.Trace{{Name: "queryNotes", Arguments: data, Result: " text", Kept: []byte(data), Outside: true}, {Name: "pureScript"}}
	saved, err := newFixture(t, echoSkill, "").suite().Add(t.Context(), &run.Runner{}, Draft{Calls: calls})
	cases, problems := parseYAML(nil, diag.WholeFile("", saved.Text))
	want := []toolAnswer{{Tool: "queryNotes", Arguments: data, Text: " text", Data: []byte(data)}}
	if err != nil || problems != nil || !reflect.DeepEqual(cases[0].calls, want) {
		t.Fatal(err, problems, saved.Text)
	}
}

func TestRecordingADraftDropsNoOtherCase(t *testing.T) {
	b := newFixture(t, echoSkill, oneCase, modeltest.Text("hello"), modeltest.Text("hello"))
	b.expect(record, Passed)
	b.write("echo.tests.yaml", strings.Replace(oneCase, "greets", "draft", 1))
	b.expect(Plan{Live: true, Record: true, Unsaved: true}, Passed)
	b.write("echo.tests.yaml", oneCase)
	b.expect(replay, Passed)
}
