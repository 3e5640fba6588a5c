package run_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/textutil"
)

const copySkill = "---\ncombine: concat\n---\n{{ selection }}"

// refusing has a context of so many tokens, and refuses a longer prompt in the given words.
func refusing(limit int, words string, reply modeltest.Reply) modeltest.Reply {
	return func(w http.ResponseWriter, r modeltest.Request) {
		if model.EstimateTokens(r.Prompt()) > limit {
			modeltest.Error(400, words)(w, r)
			return
		}
		reply(w, r)
	}
}

func TestAnOverflowWithNoLimitIsSplitByHalving(t *testing.T) {
	for _, words := range []string{
		"Prompt exceeds max length", "Total tokens of image and text exceed max message tokens",
		"invalid params, context window exceeds limit (2013)", "the prompt is longer than the context length currently available to the model",
	} {
		b := newBench(t, map[string]string{"todo": todoSkill}, refusing(8000, words, findTodos))
		equal(t, b.succeed(on("todo", longNote(100, 200_000, "We talked it over. "))).Markdown, allTodos(100))
		b.noticed("run.halved")
		if b.calls() > 20 {
			t.Errorf("%d calls after %q", b.calls(), words)
		}
	}
}

func TestHalvedPartsAreCombined(t *testing.T) {
	names := func(w http.ResponseWriter, r modeltest.Request) {
		modeltest.Text(strings.Join(plantedTodo.FindAllString(r.Prompt(), -1), " "), strings.Repeat(" so on", 60))(w, r)
	}
	b := newBench(t, map[string]string{"sum": "---\ncombine: \"Join: {{ parts | join(' ') }}\"\n---\n{{ selection }}"}, refusing(1000, "Prompt exceeds max length", names))
	equal(t, len(plantedTodo.FindAllString(b.succeed(on("sum", longNote(24, 24_000, "word "))).Markdown, -1)), 24)
}

func TestHalvingGoesOnPastALimitThatIsWrong(t *testing.T) {
	b, note := newBench(t, map[string]string{"copy": copySkill}, refusing(500, "maximum context length is 128000 tokens", echo)), longNote(20, 16_000, "word.")
	equal(t, b.succeed(on("copy", note)).Markdown, note)
}

func TestHalvingEndsWithTheServersWords(t *testing.T) {
	for _, note := range []string{"One line.", longNote(20, 4000, "word ")} {
		b := newBench(t, map[string]string{"todo": todoSkill}, modeltest.Error(400, "Prompt exceeds max length"))
		contains(t, b.fail(on("todo", note), "chat.context-too-long").Diagnostics.Report(), "Prompt exceeds max length")
		if b.calls() > 12 {
			t.Errorf("%d calls", b.calls())
		}
	}
}

func TestReasoningThatFillsTheContextDoesNotBlameThePrompt(t *testing.T) {
	for _, read := range []int{250, 2400} {
		full := modeltest.Events(modeltest.Reasoning("hm"), modeltest.Finish("length"), modeltest.Usage(read, 4096-read), modeltest.Done)
		b := newBench(t, map[string]string{"todo": strings.Replace(todoSkill, "List", strings.Repeat("Do. ", read*2/3)+"List", 1)}, full).withContext(4096)
		b.fail(on("todo", "TODO task0"), "chat.reasoning-overrun")
		equal(t, b.calls(), 1)
	}
}

func TestAJSONSkillOnAServerThatHoldsTheReasoningToTheSchema(t *testing.T) {
	thought := func(text string) modeltest.Reply {
		return modeltest.Events(modeltest.Reasoning(text), modeltest.Finish("stop"), modeltest.Done)
	}
	b := newBench(t, map[string]string{"todo": todoSkill}, thought(`{"todos":[{"action":"task0"}]}`))
	equal(t, b.succeed(on("todo", "TODO task0")).Markdown, allTodos(1))
	equal(t, b.calls(), 1)

	b = newBench(t, map[string]string{"todo": todoSkill}, thought("Let me see."), findTodos)
	equal(t, b.succeed(on("todo", "TODO task0")).Markdown, allTodos(1))
	equal(t, b.server.Requests()[1].JSON.Get("response_format").Exists(), false)
}

func TestOnlyTheAnswerReachesTheNote(t *testing.T) {
	b := newBench(t, map[string]string{"copy": copySkill}, modeltest.Text("<thought>A fruit.</thought>A pear."))
	equal(t, b.succeed(on("copy", "Name a fruit.")).Markdown, "A pear.")

	b = newBench(t, map[string]string{"fix": "Correct this.\n\n{{ selection }}"}, modeltest.Text("<think>the plan is simple</think>\n\nGo."))
	contains(t, b.succeed(on("fix", "<think>thw plan is simple</think>\n\nGo.")).Markdown, "the plan is simple", "Go.")
}

func TestTheRequestEventHoldsWhatWasSent(t *testing.T) {
	b := newBench(t, map[string]string{"s": "---\ntemperature: 0\ntop_p: 0.5\nmax_tokens: 50\n---\n{{ selection }}"}, echo)
	fields, _ := model.ReadFields("temperature=0.6\nmax_tokens=null\nreasoning_effort=low")
	b.Models.Fields = map[string]map[string]model.Fields{"e": {strings.ToUpper(modeltest.Model): fields}}
	b.succeed(on("s", "hi"))
	shown := b.events[slices.IndexFunc(b.events, func(e run.Event) bool { return e.Request != nil })].Request
	equal(t, textutil.JSON([]any{shown.Temperature, shown.TopP, shown.MaxTokens, shown.Fields}), `[0.6,0.5,null,{"reasoning_effort":"low"}]`)
	equal(t, b.server.Requests()[0].JSON.Get("[temperature,top_p,max_tokens,reasoning_effort]").Raw, `[0.6,0.5,"low"]`)
}
