package run_test

import (
	"fmt"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
)

func texts(replies ...string) (scripted []modeltest.Reply) {
	for _, reply := range replies {
		scripted = append(scripted, modeltest.Text(reply))
	}
	return scripted
}

// inParagraph runs a skill on a selected block, so that its answer can be a Rewrite.
func inParagraph(id, text string) run.Request {
	const blockID = "20240101120001-para001"
	page := `<!--start--><div data-node-id="` + blockID + `" data-type="NodeParagraph" class="p"><div contenteditable="true">` + text + `</div></div><!--end-->`
	return run.Request{Skill: id, Input: run.Input{Page: page, BlockID: blockID}}
}

func TestAQuestionAboutARewriteLeavesTheTextAlone(t *testing.T) {
	const fixed, why = "我们已经把大门都锁好了。", "“以经”是错别字，而且句末多了一个字。"
	for name, args := range map[string]string{"fix": "", "translate": "--in-place"} {
		b := newBench(t, map[string]string{"fix": "---\ninsert: replace\n---\n{{ selection }}", "translate": "---\ncombine: concat\n---\n{{ selection }}"},
			texts(fixed, why, "“以经”是错别字。", "我们把大门都锁好了。", "我们把后门都锁好了。", "这个说法不太常见。")...)
		request := inParagraph(name, "我们以经把大门都锁好了了。")
		request.Args = args
		request, result := b.refinable(request)
		for _, turn := range []struct {
			words, want string
			insert      skill.InsertMode
		}{
			{"为什么这么改？", "revises false, rewrite false", skill.InsertPreview},
			{"短一点", "revises true, rewrite false", skill.InsertPreview}, // The model shortened its explanation.
			{"再短一点", "revises false, rewrite true", skill.InsertReplace},
			{"把大门改成后门", "revises true, rewrite true", skill.InsertReplace},
			{"后门", "revises false, rewrite true", skill.InsertPreview},
		} {
			request, result = b.refine(request, result, turn.words)
			equal(t, fmt.Sprintf("%s: revises %v, rewrite %v", turn.words, result.Revises, result.Rewrite != nil), turn.words+": "+turn.want)
			equal(t, result.Insert, turn.insert)
		}
	}
}

func TestAQuestionAfterJSONGetsProse(t *testing.T) {
	const list, other = `{"todos": [{"action": "ship", "owner": "Ann"}]}`, `{"todos": [{"action": "ship", "owner": "Bob"}]}`
	for name, replies := range map[string][]string{"at once": {list, "Ann does. ![x](https://example.com/x.png)", other}, "asked again": {list, list, "Ann does.", other}} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"s": "---\nremember: {last: '{{ text }}'}\n---\n" + todoSkill}, texts(replies...)...)
			request, result := b.refinable(on("s", "Ann will ship"))
			request, result = b.refine(request, result, "who owns the first one?")
			equal(t, b.lastSent("response_format"), "")
			equal(t, b.events[0].Start.JSON, false)
			equal(t, strings.HasPrefix(result.Markdown, "Ann does.") && !strings.Contains(result.Markdown, "!["), true)
			equal(t, result.Data == nil && result.Remember == nil && !result.Revises, true)

			_, result = b.refine(request, result, "change Ann to Bob")
			equal(t, result.Markdown, "- ship (Bob)")
			contains(t, b.lastPrompt(), list, "Ann does.")
			contains(t, b.lastSent("response_format"), "todos")
		})
	}
}

func TestAQuestionAboutPartsOrStepsIsOneCall(t *testing.T) {
	skills := map[string]string{"long": "---\ncombine: concat\n---\n{{ selection }}", "flow": "---\nsteps: [{id: a, skill: one}]\n---\n", "one": "{{ selection }}"}
	for id, input := range map[string]string{"long": longNote(12, 6000, "some words "), "flow": "Short."} {
		b := newBench(t, skills, limited(1000, 1, modeltest.Text("The work."))).withContext(1000)
		request, result := b.refinable(on(id, input))
		work := b.calls()
		b.server = modeltest.New(t, limited(1000, 1, modeltest.Text("Since it reads well.")), limited(1000, 1, modeltest.Text("The work.")))
		b.Models.Endpoints[0].BaseURL = b.server.URL
		request, result = b.refine(request, result, "why?")
		equal(t, result.Markdown, "Since it reads well.")
		contains(t, b.lastPrompt(), "The work.")
		b.refine(request, result, "shorter")
		equal(t, b.calls(), 1+work)
		equal(t, strings.Contains(b.lastPrompt(), "reads well"), false)
	}
}

func TestAStoredThreadKeepsItsToolsAndSteps(t *testing.T) {
	b := newBench(t, map[string]string{
		"s":    lookUp + "---\n<!-- prompt -->\n{{ selection }}\n<!-- template -->\n{{ text }} {{ toolCalls[0].data.title }}",
		"flow": "---\nsteps: [{id: a, skill: s}]\n---\nSum up {{ steps.a.text }}",
	}, readsFirst(modeltest.Text("See")), modeltest.Text("See"), readsFirst(modeltest.Text("See")), readsFirst(modeltest.Text("See")), modeltest.Text("See"))
	for _, id := range []string{"s", "flow"} {
		request, first := b.refinable(on(id, "ship"))
		stored := run.Refinement{Reply: first.Reply, Instruction: "shorter", Steps: first.Kept.Steps}
		for _, event := range b.events {
			if trace := event.Tool; trace != nil {
				stored.Tools = append(stored.Tools, run.ToolUse{Step: event.Step, Name: trace.Name, Arguments: trace.Arguments, Result: trace.Result, OK: trace.OK, Data: trace.Kept})
			}
		}
		equal(t, len(stored.Tools), 1)
		request.Refinements = []run.Refinement{stored}
		equal(t, b.succeed(request).Markdown, first.Markdown)
		equal(t, b.toolCalls(), 0)
		contains(t, b.lastPrompt(), "支付模块", "shorter")
	}
}

func TestALongThreadLosesItsOldestMiddleTurns(t *testing.T) {
	for name, known := range map[string]int{"a known context": 900, "the server's refusal": 0} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"s": "{{ selection }}"}, limited(900, 1, modeltest.Text("Because."))).withContext(known)
			request := on("s", "The note.")
			for i := range 10 {
				request.Refinements = append(request.Refinements, run.Refinement{Reply: fmt.Sprint("answer", i, strings.Repeat(" word", 150)), Instruction: fmt.Sprintf("why %d?", i)})
			}
			request, result := b.refinable(request)
			for range 2 { // rebuilt, and then kept
				b.noticed("run.turns-left-out")
				contains(t, b.lastPrompt(), "The note.", "answer0", "answer9", "why 9?")
				equal(t, strings.Contains(b.lastPrompt(), "answer1"), false)
				equal(t, strings.Contains(b.lastSent("messages.#.role"), `"user","user"`), false)
				request, result = b.refine(request, result, "and why that?")
			}
		})
	}
}

func TestAQuestionKeepsTheAnswerThatItIsAbout(t *testing.T) {
	answer := "Opening" + strings.Repeat(" word", 300)
	b := newBench(t, map[string]string{"s": "{{ selection }}"}, limited(700, 1, modeltest.Text(answer))).withContext(700)
	request, result := b.refinable(on("s", "First"+strings.Repeat(" note", 400)+" last"))
	request, result = b.refine(request, result, "why?")
	contains(t, b.lastPrompt(), answer, "First", "last", "[…]")
	b.noticed("run.text-cut")
	// A later instruction works on all of the text.
	b.refine(request, result, "kinder")
	contains(t, b.lastPrompt(), strings.Repeat(" note", 400))
}

func TestAQuestionThatWasTranslatedIsAskedAgain(t *testing.T) {
	b := newBench(t, map[string]string{"s": "---\ncombine: concat\nsystem: Translate all.\n---\n{{ selection }}"}, texts("院子里有门。", "What does yard mean?", "就是院子。")...)
	request, result := b.refinable(on("s", "The yard has a gate."))
	_, result = b.refine(request, result, "yard 是什么意思？")
	equal(t, result.Markdown, "就是院子。")
	equal(t, strings.Contains(b.lastPrompt(), "Translate all"), false)
}
