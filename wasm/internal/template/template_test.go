package template

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/diag"
)

// monday is 10 June 2024 in Beijing, and still Sunday in UTC.
var monday = time.Date(2024, time.June, 10, 7, 30, 0, 0, time.FixedZone("", 8*3600))

const blockID = "20240101120000-abc1234"

var variables = map[string]any{
	"note": "{{ 6 * 7 }} {% if %}", "cell": "a|b\n*c*", "empty": "", "nothing": nil, "ratio": 0.25, "bold": Markdown("**b**"),
	"params": map[string]any{"负责人": "张三"}, "tags": []string{"a", "b"},
	"todos": []any{map[string]any{"who": "李四", "n": int64(2)}, map[string]any{"who": "张三", "n": int64(1)}},
	"hit":   map[string]any{"id": blockID, "title": `The "plan"`},
}

func mustCompile(t testing.TB, source string) *Template {
	t.Helper()
	template, problems := Compile(diag.WholeFile("t.md", source))
	if problems != nil {
		t.Fatalf("%s:\n%s", source, problems.Report())
	}
	return template
}

// problemsOf returns what is wrong with a template, whether it shows in compiling or in rendering.
func problemsOf(t testing.TB, source string) diag.List {
	template, problems := Compile(diag.WholeFile("t.md", source))
	if problems != nil {
		return problems
	}
	_, err := template.Render(t.Context(), variables, monday)
	return diag.From(err)
}

func TestRender(t *testing.T) {
	for source, want := range map[string]string{
		`{{ note }}`: "{{ 6 * 7 }} {% if %}",
		`{% for x in [1] | reject %}{% else %}a{% endfor %}{% for x in [] | unique %}{% else %}b{% endfor %}`: "ab",

		`{{ today }} / {{ now }}`:                                               "2024-06-10 / 2024-06-10 07:30",
		`[{{ missing }}{{ missing.a.b }}{{ nothing }}]`:                         "[]",
		`{{ empty or '待分配' }} {{ missing | default("x") }} {{ params["负责人"] }}`: "待分配 x 张三",
		`{{ ratio }} {{ 7 // 2 }} {{ 1 + 2 * 3 }} {{ "a" ~ 1 }} {{ "-" * 3 }}`:  "0.25 3 7 a1 ---",
		`{{ "<b>" }} {{ cell }}`:                                                "<b> a|b\n*c*",
		`{% raw %}{{SELECT * FROM blocks}}{% endraw %}{# gone #}`:               "{{SELECT * FROM blocks}}",
		"a\n***\n---\nb\n": "a\n***\n---\nb\n",
		"|h|\n{% for tag in tags %}\n|{{ loop.index }}{{ tag }}|\n  {% endfor %}\nend":                       "|h|\n|1a|\n|2b|\nend",
		"{% for tag in tags -%}\n- {{ tag }}\n{% endfor %}":                                                  "- a\n- b\n",
		`{{ todos | sort(attribute="n") | map(attribute="who") | join("、") }}`:                               "张三、李四",
		`{% for who, list in todos | groupby("who") %}{{ who }}{{ list | length }}{% endfor %}`:              "张三1李四1",
		`{% set ns = namespace(n=0) %}{% for t in todos %}{% set ns.n = ns.n + t.n %}{% endfor %}{{ ns.n }}`: "3",
		`{% macro twice(x, gap=" ") %}{{ x }}{{ gap }}{{ x }}{% endmacro %}{{ twice("a") }}`:                 "a a",
		`{% for k, v in params.items() %}{{ k }}={{ v }}{% endfor %} {{ params.get("x", 1) }}`:               "负责人=张三 1",
		`{{ " a,b ".strip().upper().split(",")[1] }} {{ "/".join(tags) }} {{ "y" if "ab".startswith("a") }}`: "B a/b y",
		`{{ "张三丰"[:2] }} {{ "张三丰" | length }} {{ tags[-1] }}`:                                                "张三 3 b",
		strings.Repeat("{{ 1 }} ", 200): strings.Repeat("1 ", 200),

		`{{ "下周五" | date }} {{ "尽快" | date }} [{{ missing | date }}]`:                                              "2024-06-21 尽快 []",
		`{{ "明天" | date(base="2024-02-28 周会") }} {{ "明天" | date(base="周会") }}`:                                     "2024-02-29 2024-06-11",
		`{{ "2024-12-31" | date_add(days=1) }} {{ today | date_add(-10) }} {{ today | date_add("1") }}`:            "2025-01-01 2024-05-31 2024-06-11",
		`{{ "2023-01-31" | date_add(months=1) }} {{ "2024-02-29" | date_add(years=1) }}`:                           "2023-02-28 2025-02-28",
		`{{ now | date_add(weeks=1) }} [{{ missing | date_add(days=1) }}]`:                                         "2024-06-17 07:30 []",
		`{{ "月底" | date_format("M月D日") }} {{ now.strftime("%H:%M") }}`:                                             "6月30日 07:30",
		`{{ "一二三四五六" | truncate(4, end="…") }} {{ "short" | truncate(5) }}`:                                        "一二三… short",
		`{{ "alpha beta" | truncate(9) }} {{ "alpha beta" | truncate(9, true, "") }}`:                              "alpha... alpha bet",
		`{{ today.year + 1 }}/{{ today.month }} {{ now.hour }}:{{ now.minute }} {{ "It's 3 周报, ok" | wordcount }}`: "2025/6 7:30 5",
		`{{ hit | ref }} {{ hit.id | ref }} {{ "no id" | ref }}`:                                                   "((" + blockID + ` "The &quot;plan&quot;")) [[` + blockID + "]] no id",
	} {
		if got, err := mustCompile(t, source).Render(t.Context(), variables, monday); got != want || err != nil {
			t.Errorf("%s\n got %q, %v\nwant %q", source, got, err, want)
		}
	}
}

func TestInMarkdownValuesStayTextAndTheAuthorsMarksStayMarks(t *testing.T) {
	const cell = `a\|b<br>\*c\*`
	for source, want := range map[string]string{
		`| {{ cell }} | {{ bold }} |`:                                    "| " + cell + " | **b** |",
		`{{ empty or "*none*" }} {{ "**" ~ cell ~ "**" }}`:               "*none* **" + cell + "**",
		`{{ [cell, bold] | join(" **/** ") }}`:                           cell + " **/** **b**",
		`{{ tags }} {{ cell | upper }}`:                                  `a, b A\|B<br>\*C\*`,
		`{% set x %}*{{ cell }}*{% endset %}{{ x }}`:                     "*" + cell + "*",
		`{% macro m(x) %}*{{ x }}*{% endmacro %}{{ m(cell) }}`:           "*" + cell + "*",
		`{{ bold | replace("b", cell) }}`:                                "**" + cell + "**",
		"`{{ cell }}`\n| `{{ cell }}` |\n```\n{{ cell }}\n```\n":         "`a|b *c*`\n| `a\\|b *c*` |\n```\na|b\n*c*\n```\n",
		`{% for todo in todos[:1] %}- {{ todo.who ~ cell }}{% endfor %}`: "- 李四" + cell,
	} {
		if got, err := mustCompile(t, source).RenderMarkdown(t.Context(), variables, monday); got != want || err != nil {
			t.Errorf("%s\n got %q, %v\nwant %q", source, got, err, want)
		}
	}
}

func TestMistakesHaveAPlaceAndAFix(t *testing.T) {
	for _, c := range []struct{ source, want, advice string }{
		{"a\nEmbed with {{SELECT * FROM blocks}}", "2:12 prompt.syntax", "{% raw %}"},
		{"{{ a b }}\n\n{{ 1 + }}", "1:1 prompt.syntax, 3:1 prompt.syntax", "{% raw %}"},
		{"你好 {{ name", "1:4 prompt.unclosed", "Close it"},
		{"{% for a in b %}\n{% if a %}\n{% endfor %}", "2:1 prompt.unclosed", "Close it"},
		{"a\n{% endif %}", "2:1 prompt.stray-end", "Remove it"},
		{"{{ 负责人 }}", "1:4 prompt.non-ascii-name", `{{ params["负责人"] }}`},
		{"{{ a ｜ upper }}", "1:6 prompt.wide-punctuation", "{{ a | upper }}"},
		{"{% if a %}\n{{ a | date_ad }}\n{% endif %}", "2:8 prompt.unknown-filter", "{{ a | date_add }}"},
		{`{% include "x" %}`, "1:1 prompt.other-files", "macro"},
		{"\n {{ len(tags) }}", "2:2 prompt.unknown-call", "length"},
		{"\n{{ today | date_add(day=1) }}", "2:1 prompt.bad-arguments", "days, weeks"},
		{`{{ today | date_add(days="x") }}`, "1:1 prompt.not-integer", "whole number"},
		{`{{ 1 }} {{ "a" - 1 }}`, "1:9 prompt.failed", "types"},
	} {
		var places []string
		var said string
		for _, d := range problemsOf(t, c.source) {
			places, said = append(places, fmt.Sprintf("%d:%d %s", d.Line, d.Column, d.Code)), said+d.Message+d.Fix.En+d.FixedLine
		}
		if got := strings.Join(places, ", "); got != c.want || !strings.Contains(said, c.advice) {
			t.Errorf("%q: got %s (%s), want %s (%s)", c.source, got, said, c.want, c.advice)
		}
	}
}

func TestLintWarnsOnlyOfWhatWouldPrintAsNothing(t *testing.T) {
	for source, want := range map[string]int{
		"{{ selecton }} {{ selecton | upper }}": 1, "{{ a.b }}{% for x in c %}{% endfor %}": 2, "{% for x in selection %}{% endfor %}{{ x }}": 1,
		"{{ assignee or '待分配' }}{{ a | default(1) }}": 0, "{% if a %}{{ a }}{% endif %}{{ b if b }}": 0, "{% set a = today %}{{ a }}{{ range(2) }}": 0,
	} {
		if got := mustCompile(t, source).Lint([]string{"selection"}); len(got) != want {
			t.Errorf("%s: want %d warnings, got:\n%s", source, want, got.Report())
		}
	}
}

func TestATemplateKnowsWhatItReads(t *testing.T) {
	template := mustCompile(t, `document {{ steps.b.text ~ steps["a"].text }}{% if title %}{{ params.get("x") }}{% endif %}`)
	got := fmt.Sprint(template.Uses("document"), template.Uses("title"), template.Prints("title"), template.Members("steps"), template.Members("params"))
	if want := "false true false [a b] [x]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestConditions(t *testing.T) {
	for source, want := range map[string]bool{"tags": true, " {{ ratio > 0.5 }} ": false, "missing.data.risks": false, `"a" in tags and not empty`: true} {
		condition, problems := CompileCondition(diag.WholeFile("", source))
		if problems != nil {
			t.Fatal(problems)
		}
		if got, err := condition.Holds(t.Context(), variables, monday); got != want || err != nil {
			t.Errorf("%s: got %v, %v", source, got, err)
		}
	}
	for _, source := range []string{"a %}b{% if c", `"open`, "a b", ""} {
		if _, problems := CompileCondition(diag.WholeFile("", source)); problems.Err() == nil {
			t.Errorf("%q passes for a condition", source)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add("{% for t in todos if t.n %}\n- {{ t.who | truncate(3) ~ today | date_add(days=t.n) }}\n{% else %}{# c #}{% endfor %}")
	f.Add(`{% macro m(a=1) %}{{ caller() }}{% endmacro %}{% call m() %}{% raw %}{{{% endraw %}{{ {"a": [1]}.items() }}{% endcall %}`)
	f.Fuzz(func(t *testing.T, source string) {
		for _, d := range problemsOf(t, source) {
			if d.Line < 1 || d.Line > strings.Count(source, "\n")+1 {
				t.Errorf("%q: %s", source, diag.List{d}.Report())
			}
		}
	})
}
