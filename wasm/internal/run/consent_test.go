package run_test

import (
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func TestAFollowUpOnAnotherModelAsksAboutWhatItsThreadDrewOn(t *testing.T) {
	for _, isKept := range []bool{true, false} {
		b := newBench(t, showSkill, modeltest.Text("ok"))
		b.withAssets(map[string]string{"pdf": "secret"})
		request := on("show", "words "+board+" [a](assets/a.pdf)")
		request.Refinable = isKept
		first := b.succeed(request)
		request.Kept, request.Refinements = first.Kept, []run.Refinement{{Reply: first.Reply, Private: first.Private, Instruction: "more"}}
		request.Input.Selection = "words"
		questions := b.remote(false, true)
		b.fail(request, "run.withheld")
		equal(t, b.calls(), 1)
		contains(t, (*questions)[0], "draws on board.png, a.pdf", "this model is not asked")
		equal(t, strings.Join(b.succeed(request).Private, " "), "board.png a.pdf")
	}
}

func TestAFollowUpGoesOnWithoutWhatWasDeclined(t *testing.T) {
	b := newBench(t, showSkill, modeltest.Text("ok"))
	b.withAssets(map[string]string{"pdf": "secret"})
	questions, request := b.remote(false), on("show", "words [a](assets/a.pdf)")
	request.Refinable = true
	for range 3 {
		result := b.succeed(request)
		lacks(t, b.sent(), "secret")
		request.Kept, request.Refinements = result.Kept, append(request.Refinements, run.Refinement{Reply: result.Reply, Private: result.Private, Instruction: "more"})
	}
	equal(t, len(*questions), 1)
}

func TestWhatALocalStepMadeOfAFileNeedsConsent(t *testing.T) {
	const near = "---\nsteps:\n  - {id: a, skill: near}\n"
	for name, flow := range map[string]string{
		"the prompt":    near + "---\n{{ steps.a.text }}",
		"a later step":  near + "  - {id: b, skill: show, input: '{{ steps.a.text }}'}\n---\n",
		"a third step":  near + "  - {id: b, skill: near, input: '{{ steps.a.text }}'}\n  - {id: c, skill: show, input: '{{ steps.b.text }}'}\n---\n",
		"a nested flow": near + "  - {id: b, skill: inner, input: '{{ steps.a.text }}'}\n---\n",
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{
				"flow": flow, "show": "{{ selection }}", "near": "---\nmodel: " + modeltest.Model + "\n---\n{{ selection }}",
				"inner": "---\nsteps:\n  - {id: c, skill: show}\n---\n",
			}, echo)
			b.withAssets(map[string]string{"pdf": "secret"})
			b.remote(false, true)
			sentAway := func() bool {
				return slices.ContainsFunc(b.server.Requests(), func(r modeltest.Request) bool {
					return r.JSON.Get("model").Str != modeltest.Model && strings.Contains(sentIn(r), "secret")
				})
			}
			b.fail(on("flow", "words [a](assets/a.pdf)"), "run.withheld")
			equal(t, sentAway(), false)
			b.succeed(on("flow", "words [a](assets/a.pdf)"))
			equal(t, sentAway(), true)
		})
	}
}

func TestHostOCRTextInTheIndex(t *testing.T) { ocrTextInTheIndex(t, siyuantest.Start(t).Recorded(t)) }

func TestReplayedOCRTextInTheIndex(t *testing.T) { ocrTextInTheIndex(t, siyuantest.Replayed(t)) }

func ocrTextInTheIndex(t *testing.T, kernel *siyuantest.Kernel) {
	kernel.API(t, "asset/setImageOCRText", "path", "assets/card.png", "text", "secret 4242")
	id := kernel.Create(t, "/Cards", "Plain words.\n\n- My card ![](assets/card.png)")
	var questions *[]string
	query := func(sql string, answers ...bool) (*bench, run.Request) {
		b := newBench(t, map[string]string{"q": "---\nsteps:\n  - {id: q, tool: queryNotes, with: {sql: \"" + sql + "\"}}\n---\n{{ steps.q.text }}"}, modeltest.Text("ok"))
		b.Tools.Kernel, questions = kernel.Client, b.remote(answers...)
		return b, on("q", "words")
	}
	from := " FROM blocks b WHERE b.root_id = '" + id + "'"
	for _, columns := range []string{"content", "upper(b.fcontent) AS f", "group_concat(content) AS c"} {
		for _, agrees := range []bool{false, true} {
			b, request := query("SELECT "+columns+from, agrees)
			b.succeed(request)
			equal(t, len(*questions), 1)
			equal(t, strings.Contains(b.sent(), "4242"), agrees)
			contains(t, strings.ToLower(b.sent()), "my card")
		}
	}
	for _, sql := range []string{"SELECT markdown" + from, "SELECT content" + from + " AND content LIKE 'Plain%'"} {
		b, request := query(sql)
		b.succeed(request)
		contains(t, b.sent(), "Plain words")
	}
	for _, sql := range []string{"SELECT content FROM main.blocks WHERE root_id = '" + id + "'", "SELECT content FROM blocks_fts WHERE blocks_fts MATCH '4242'"} {
		b, request := query(sql, false)
		b.fail(request, "tools.needs-ocr")
		equal(t, b.calls(), 0)
	}
}
