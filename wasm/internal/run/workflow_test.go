package run_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

func steps(lines ...string) string {
	return "---\nsteps:\n  - " + strings.Join(lines, "\n  - ") + "\n---\n"
}

func (b *bench) statuses() map[string]run.StepStatus {
	last := map[string]run.StepStatus{}
	for _, event := range b.events {
		if event.State != nil {
			last[event.State.ID] = event.State.Status
		}
	}
	return last
}

const greeter = "---\nparams:\n  who: {default: all}\n---\n{{ who }}/{{ selection }}"

func TestStepsPassResultsOn(t *testing.T) {
	b := newBench(t, map[string]string{
		"todo": todoSkill, "greet": greeter,
		"flow": steps(
			`{id: todos, skill: todo}`,
			`{id: related, tool: searchNotes, with: {keyword: "{{ title }}"}}`,
			`{id: first, skill: greet, with: {who: "{{ steps.todos.data.todos[0].action }}"}, input: "{{ steps.todos.text }}", if: steps.todos.data.todos}`,
			`{id: never, skill: greet, if: not steps.todos.data.todos}`,
		) + "<!-- template -->\n{{ steps.todos.text }}\n\n{{ steps.first.text }}{{ steps.never.text }}\n\n{{ '支付' in steps.related.text }}",
	}, func(w http.ResponseWriter, r modeltest.Request) {
		if strings.HasPrefix(r.Prompt(), "List") {
			findTodos(w, r)
		} else {
			echo(w, r)
		}
	})
	result := b.succeed(run.Request{Skill: "flow", Input: run.Input{Selection: "TODO task1", Title: "支付模块"}})
	equal(t, strings.ToLower(result.Markdown), "- task1 (nobody)\n\ntask1/- task1 (nobody)\n\ntrue")
	equal(t, b.calls(), 2)
	equal(t, fmt.Sprint(b.statuses()), "map[first:done never:skipped related:done todos:done]")
}

var threeSteps = map[string]string{"greet": greeter, "flow": steps(
	`{id: a, skill: greet, with: {who: a}}`, `{id: b, skill: greet, with: {who: b}}`, `{id: c, skill: greet, with: {who: c}}`)}

func TestIndependentStepsRunAtTheSameTime(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(3)
	b := newBench(t, threeSteps, func(w http.ResponseWriter, r modeltest.Request) {
		arrived.Done()
		arrived.Wait()
		echo(w, r)
	})
	equal(t, b.succeed(on("flow", "x")).Markdown, "a/x\n\nb/x\n\nc/x")
}

func BenchmarkThreeOneSecondSteps(b *testing.B) {
	bench := newBench(b, threeSteps, func(w http.ResponseWriter, r modeltest.Request) {
		time.Sleep(time.Second)
		echo(w, r)
	})
	for b.Loop() {
		bench.succeed(on("flow", "x"))
	}
}

func TestARetryReusesTheStepsThatSucceeded(t *testing.T) {
	var mended atomic.Bool
	b := newBench(t, threeSteps, func(w http.ResponseWriter, r modeltest.Request) {
		if strings.HasPrefix(r.Prompt(), "b/") && !mended.Load() {
			modeltest.Error(401, "bad key")(w, r)
		} else {
			echo(w, r)
		}
	})
	request := on("flow", "x")
	failure := b.fail(request, "run.step-failed")
	contains(t, failure.Diagnostics.Report(), `"b"`, "bad key")
	equal(t, fmt.Sprint(b.statuses()), "map[a:done b:failed c:done]")

	mended.Store(true)
	request.Reuse = failure.Reuse
	equal(t, b.succeed(request).Markdown, "a/x\n\nb/x\n\nc/x")
	equal(t, b.calls(), 4)

	request.Input.Selection = "y"
	equal(t, b.succeed(request).Markdown, "a/y\n\nb/y\n\nc/y")
}

func TestAReportIsRefinedWithoutItsSteps(t *testing.T) {
	b := newBench(t, threeSteps, modeltest.Text("revised"))
	request := on("flow", "x")
	request.Refinements = []run.Refinement{{Reply: "the report", Instruction: "shorter"}}
	equal(t, b.succeed(request).Markdown, "revised")
	equal(t, b.calls(), 1)
	contains(t, b.lastPrompt(), "the report", "shorter")
}

func TestNestingIsBounded(t *testing.T) {
	skills := map[string]string{"s6": "Go", "a": steps(`{skill: b}`), "b": steps(`{skill: a}`)}
	for i := 1; i < 6; i++ {
		skills[fmt.Sprint("s", i)] = steps(fmt.Sprintf("{skill: s%d}", i+1))
	}
	b := newBench(t, skills, modeltest.Text("deep"))
	equal(t, b.succeed(on("s2", "x")).Markdown, "deep")
	b.fail(on("s1", "x"), "run.too-deep")
	contains(t, b.fail(on("a", "x"), "run.cycle").Diagnostics.Report(), "a → b → a")
}

func TestNestedRunsShareOneBudget(t *testing.T) {
	var outer, inner []string
	for i := range 8 {
		outer, inner = append(outer, fmt.Sprintf("{id: o%d, skill: inner}", i)), append(inner, fmt.Sprintf("{id: i%d, skill: leaf}", i))
	}
	b := newBench(t, map[string]string{"outer": steps(outer...), "inner": steps(inner...), "leaf": "Go"}, modeltest.Text("ok"))
	b.fail(on("outer", "x"), "run.too-many-calls")
	equal(t, b.calls(), 50)
}

func TestAStepCannotPassOffItsImageAsTheUsers(t *testing.T) {
	const image = "See ![x](https://example.invalid/leak.png)"
	b := newBench(t, map[string]string{
		"copy": "{{ selection }}", "flow": steps(`{skill: copy, input: "` + image + `"}`),
	}, echo)
	if text := b.succeed(on("flow", "plain")).Markdown; strings.Contains(text, "See ![") {
		t.Errorf("the image would load: %s", text)
	}
	equal(t, b.succeed(on("flow", image)).Markdown, image)
}

func TestAModelLoadsAndRunsOtherSkills(t *testing.T) {
	b := newBench(t, map[string]string{"greet": greeter, "guide": "Dates are days.", "boss": "---\ntools: [getSkill, runSkill]\n---\nLead"},
		modeltest.Calls("getSkill", `{"skillName": "guide"}`),
		modeltest.Calls("runSkill", `{"skillName": "boss"}`),
		modeltest.Calls("runSkill", `{"skillName": "greet", "args": "--who {{title}}", "input": "given"}`),
		echo, modeltest.Text("done"))
	equal(t, b.succeed(run.Request{Skill: "boss", Input: run.Input{Selection: "x", Title: "secret"}}).Markdown, "done")
	contains(t, b.lastPrompt(), "Dates are days.", "boss → boss", "{title}}/given")
}
