package run_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

const lookUp = "---\ntools: [getNoteContent]\n"

// readsFirst calls the tool in any conversation that holds no result of it, as a model would.
func readsFirst(then modeltest.Reply) modeltest.Reply {
	return func(w http.ResponseWriter, r modeltest.Request) {
		if r.JSON.Get(`messages.#(role=="tool")`).Exists() {
			then(w, r)
		} else {
			modeltest.Calls("getNoteContent", `{"id":"`+noteID+`"}`)(w, r)
		}
	}
}

func (b *bench) refinable(request run.Request) (run.Request, *run.Result) {
	b.t.Helper()
	request.Refinable = true
	return request, b.succeed(request)
}

// refine hands the result back as a host does, through JSON.
func (b *bench) refine(request run.Request, result *run.Result, instruction string) (run.Request, *run.Result) {
	b.t.Helper()
	request.Kept = nil
	encoded, _ := json.Marshal(result.Kept)
	equal(b.t, json.Unmarshal(encoded, &request.Kept), nil)
	request.Refinements = append(slices.Clip(request.Refinements), run.Refinement{Reply: result.Reply, Instruction: instruction})
	return request, b.succeed(request)
}

func (b *bench) toolCalls() (count int) {
	for _, event := range b.events {
		if event.Tool != nil {
			count++
		}
	}
	return count
}

func (b *bench) lastSent(path string) string {
	return b.server.Requests()[b.calls()-1].JSON.Get(path).Raw
}

func TestARefinementKeepsToolResultsAndCallsNoToolAgain(t *testing.T) {
	for name, c := range map[string]struct{ skill, reply, want string }{
		"text":      {"---\n{{ selection }}", "Fine.", "Fine."},
		"JSON":      {"---\n" + todoSkill, `{"todos": [{"action": "ship"}]}`, "- ship (nobody)"},
		"toolCalls": {"---\n<!-- prompt -->\n{{ selection }}\n<!-- template -->\n{{ text }} {{ toolCalls[0].data.title }}", "See", "See 支付模块"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"s": lookUp + c.skill}, readsFirst(modeltest.Text(c.reply)))
			request, result := b.refinable(on("s", "ship"))
			equal(t, b.toolCalls(), 1)
			for _, instruction := range []string{"shorter", "kinder"} {
				request, result = b.refine(request, result, instruction)
				equal(t, b.toolCalls(), 0)
				equal(t, result.Markdown, c.want)
			}
			equal(t, b.lastSent("messages.#.role"), `["user","assistant","tool","assistant","user","assistant","user"]`)
			contains(t, b.lastPrompt(), "支付模块的设计", "shorter", "kinder")
			equal(t, b.lastSent("tools.#"), "1")
		})
	}
}

func TestARefinementWithNoToolsSendsWhatItsSavedTestDoes(t *testing.T) {
	const good = `{"todos": [{"action": "ship"}]}`
	b := newBench(t, map[string]string{"s": todoSkill}, modeltest.Text("no JSON"),
		modeltest.Events(modeltest.Reasoning("hm"), modeltest.Content(good+"\n"), modeltest.Finish("stop"), modeltest.Done))
	request, result := b.refinable(on("s", "ship"))
	request, _ = b.refine(request, result, "shorter")
	sent := b.lastSent("@this")
	request.Kept, request.Refinable = nil, false
	equal(t, b.succeed(request).Kept, nil)
	equal(t, b.lastSent("@this"), sent)
}

func TestARefinementRunsNoStepAgainWhenTheNoteHasChanged(t *testing.T) {
	const flow = "---\ninput: document\nsteps:\n  - {id: a, skill: reader}\n  - {id: b, skill: reader, if: 'false'}\n---\n"
	for name, prompt := range map[string]string{"with a prompt": "Sum up {{ steps.a.text }}", "of steps only": ""} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"flow": flow + prompt, "reader": lookUp + "---\nRead {{ selection }}"},
				readsFirst(modeltest.Text("Read.")), modeltest.Text("Read."), modeltest.Text("Report."))
			request, result := b.refinable(run.Request{Skill: "flow", Input: run.Input{Document: "Before"}})
			request.Input.Document += "\n\n" + result.Markdown
			for _, instruction := range []string{"shorter", "kinder"} {
				before := b.calls()
				request, result = b.refine(request, result, instruction)
				equal(t, b.calls()-before, 1)
			}
			contains(t, b.lastPrompt(), "Read.", "shorter", "kinder")
			if prompt != "" {
				equal(t, b.statuses()["b"], run.StepSkipped)
			}
		})
	}
}

func TestARefinementGoesOnWithEachPart(t *testing.T) {
	for name, c := range map[string]struct {
		skill  string
		answer modeltest.Reply
		extra  int
	}{
		"merged":   {"---\n" + todoSkill, findTodos, 0},
		"joined":   {"combine: concat\n---\n{{ selection }}", modeltest.Text(strings.Repeat("word ", 300)), 0},
		"combined": {"combine: 'Join {{ parts }}'\n---\n{{ selection }}", modeltest.Text("short"), 1},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"s": lookUp + c.skill}, limited(1000, 1, func(w http.ResponseWriter, r modeltest.Request) {
				if strings.HasPrefix(r.Prompt(), "Join") {
					c.answer(w, r)
				} else {
					readsFirst(c.answer)(w, r)
				}
			})).withContext(1000)
			request, first := b.refinable(on("s", longNote(12, 6000, "some words ")))
			parts, before := b.toolCalls(), b.calls()
			if parts < 2 {
				t.Fatalf("%d parts", parts)
			}
			request.Input.Selection = "Since added.\n\n" + request.Input.Selection
			_, second := b.refine(request, first, "kinder")
			equal(t, b.toolCalls(), 0)
			equal(t, second.Markdown, first.Markdown)
			equal(t, b.calls()-before, parts+c.extra)
			for _, sent := range b.server.Requests()[before:] {
				contains(t, sent.Prompt(), "kinder")
			}
		})
	}
}

func TestARefinementThatIsTooLongDropsTheOldAnswerAndKeepsTheResults(t *testing.T) {
	b := newBench(t, map[string]string{"s": lookUp + "---\n{{ selection }}"},
		limited(300, 1, readsFirst(modeltest.Text(strings.Repeat("word ", 300)))))
	request, result := b.refinable(on("s", "ship"))
	b.refine(request, result, "shorter")
	equal(t, b.toolCalls(), 0)
	equal(t, b.lastSent("messages.#.role"), `["user","assistant","tool","user"]`)
}
