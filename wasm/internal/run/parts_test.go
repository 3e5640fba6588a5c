package run_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

var plantedTodo = regexp.MustCompile(`TODO (task\d+)`)

func longNote(todos, bytes int, filler string) string {
	var blocks []string
	for i := range todos {
		blocks = append(blocks, strings.Repeat(filler, bytes/todos/len(filler)), fmt.Sprintf("TODO task%d", i))
	}
	return strings.Join(blocks, "\n\n")
}

func findTodos(w http.ResponseWriter, r modeltest.Request) {
	todos := []map[string]string{}
	for _, match := range plantedTodo.FindAllStringSubmatch(r.Prompt(), -1) {
		todos = append(todos, map[string]string{"action": match[1]})
	}
	encoded, _ := json.Marshal(map[string]any{"todos": todos})
	modeltest.Text(string(encoded))(w, r)
}

// limited refuses a prompt past the limit, counting `scale` times as many tokens as the engine does.
func limited(limit int, scale float64, reply modeltest.Reply) modeltest.Reply {
	return func(w http.ResponseWriter, r modeltest.Request) {
		if tokens := int(scale * float64(model.EstimateTokens(r.Prompt()))); tokens > limit {
			modeltest.Error(400, fmt.Sprintf("This model's maximum context length is %d tokens. However, your messages resulted in %d tokens.", limit, tokens))(w, r)
			return
		}
		reply(w, r)
	}
}

func allTodos(count int) string {
	var lines []string
	for i := range count {
		lines = append(lines, fmt.Sprintf("- task%d (nobody)", i))
	}
	return strings.Join(lines, "\n")
}

func TestEveryTodoOfALongNoteSurvivesASmallContext(t *testing.T) {
	for name, c := range map[string]struct {
		configured int
		scale      float64
		filler     string
	}{
		"configured":           {4096, 1, "We talked it over. "},
		"learned":              {0, 1, "会上大家讨论了很久。"},
		"a hungrier tokenizer": {0, 1.6, "We talked it over. "},
		"configured too large": {16384, 1, "We talked it over. "},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"todo": todoSkill}, limited(4096, c.scale, findTodos)).withContext(c.configured)
			equal(t, b.succeed(on("todo", longNote(100, 200_000, c.filler))).Markdown, allTodos(100))
			b.noticed("run.split")
			var last run.Progress
			for _, event := range b.events {
				if event.Progress != nil {
					last = *event.Progress
				}
			}
			if last.Total < 10 || last.Done != last.Total {
				t.Errorf("progress ended at %+v", last)
			}
		})
	}
}

func TestConcatLosesNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		note := strings.Join(rapid.SliceOfN(rapid.StringMatching(`[a-z会议]{1,80}`), 1, 40).Draw(r, "blocks"), "\n\n")
		b := newBench(t, map[string]string{"copy": "---\ncombine: concat\n---\n{{ selection }}"}, echo).withContext(rapid.IntRange(250, 900).Draw(r, "context"))
		if result, failure := b.try(on("copy", note)); failure != nil || result.Markdown != note {
			r.Fatalf("got %+v, %+v", result, failure)
		}
	})
}

func TestAnswersAreCombinedByHalvesWhenTooLong(t *testing.T) {
	names := func(w http.ResponseWriter, r modeltest.Request) {
		modeltest.Text(strings.Join(plantedTodo.FindAllString(r.Prompt(), -1), " "), strings.Repeat(" so on", 40))(w, r)
	}
	b := newBench(t, map[string]string{"sum": "---\ncombine: \"Join: {{ parts | join(' ') }}\"\n---\n{{ selection }}"}, limited(600, 1, names)).withContext(600)
	found := plantedTodo.FindAllString(b.succeed(on("sum", longNote(12, 12_000, "word "))).Markdown, -1)
	equal(t, len(found), 12)
	equal(t, found[11], "TODO task11")
	contains(t, b.lastPrompt(), "Join:")
}

func TestATextSkillWithNoWayToCombineIsRefusedWithTheNumbers(t *testing.T) {
	b := newBench(t, map[string]string{"s": "{{ selection }}"}, echo).withContext(4096)
	contains(t, b.fail(on("s", strings.Repeat("字", 9000)), "run.too-long").Diagnostics[0].Message, "9004", "4096")
	equal(t, b.calls(), 0)
}

func TestAFailedPartFailsTheRun(t *testing.T) {
	b := newBench(t, map[string]string{"todo": todoSkill}, func(w http.ResponseWriter, r modeltest.Request) {
		if strings.Contains(r.Prompt(), "task7") {
			modeltest.Error(401, "bad key")(w, r)
		} else {
			findTodos(w, r)
		}
	}).withContext(1024)
	contains(t, b.fail(on("todo", longNote(10, 20_000, "word ")), "run.part-failed").Diagnostics.Report(), "bad key")
}

func TestMoreThanFiftyCallsNeedConsent(t *testing.T) {
	b := newBench(t, map[string]string{"todo": todoSkill}, findTodos).withContext(1024)
	request := on("todo", longNote(100, 200_000, "word "))
	b.fail(request, "run.too-many-calls")
	equal(t, b.calls(), 0)
	b.Confirm = func(_ context.Context, asked run.Confirmation) (bool, error) {
		return asked.Question.Code == "run.ask-more-calls", nil
	}
	equal(t, b.succeed(request).Markdown, allTodos(100))
}
