package run_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

const ruledSkill = `---
rules: {read: stars, review: check}
---
<!-- prompt -->
{{ selection }}{% if hints %}
Starred: {{ hints | join(", ") }}{% endif %}
<!-- output -->
{"type": "json", "schema": {"items": {"type": "array", "items": {"type": "object", "required": ["text", "source"],
  "properties": {"text": {"type": "string", "grounded": "restated"}, "source": {"type": "integer", "grounded": "source"}}}}}}
<!-- template -->
{% for item in items %}- {{ item.text }} ({{ item.source.text }})
{% endfor %}`

const (
	readStars = `const { isStarred } = require("./star.js");
module.exports = ({ lines }) => {
  const items = lines.filter(isStarred).map((line) => ({ text: line.text.slice(1), source: line.number }));
  return { answer: { items }, hints: items.map((item) => item.source), reading: items };
};`
	addStars = `module.exports = ({ reading, first }) => ({ answer: { items: [...reading, ...(first.answer?.items ?? [])] }, notices: [{ en: first.faults.join(), zh: "" }] });`
	starred  = "★red kite\n\ngrey heron"
)

func ruledBench(t *testing.T, review string, replies ...modeltest.Reply) *bench {
	b := newBench(t, map[string]string{"birds": ruledSkill}, replies...)
	for name, source := range map[string]string{"stars": readStars, "star": `exports.isStarred = (line) => line.text.startsWith("★");`, "check": review} {
		b.Places.User.(fstest.MapFS)["tools/"+name+".js"] = &fstest.MapFile{Data: []byte(source)}
	}
	return b
}

func TestRulesHintAndReviewWhatGroundingLeft(t *testing.T) {
	b := ruledBench(t, addStars, modeltest.Text(`{"items": [{"text": "grey heron", "source": 1}, {"text": "blue whale"}]}`))
	equal(t, b.succeed(on("birds", starred)).Markdown, "- red kite (★red kite)\n- grey heron (grey heron)")
	contains(t, b.lastPrompt(), "Starred: 1")
	b.noticed("output.not-in-input")
	b.noticed("run.rule-says")
}

func TestRulesLeaveTagsGroundedAsWithout(t *testing.T) {
	const faults = `module.exports = ({ first }) => ({ notices: [{ en: "faults: " + first.faults.length, zh: "" }] });`
	tagged := strings.NewReplacer("rules:", "save: {tags: {from: tags}}\nrules:",
		`"schema": {`, `"schema": {"tags": {"type": "array", "items": {"type": "string", "grounded": true}}, `).Replace(ruledSkill)
	for _, text := range []string{strings.Replace(tagged, "rules: {read: stars, review: check}\n", "", 1), tagged} {
		b := ruledBench(t, faults, modeltest.Text(`{"items": [{"text": "grey heron", "source": 2}], "tags": ["#heron#", "[[kite]]"]}`))
		b.Places.User.(fstest.MapFS)["birds.md"] = &fstest.MapFile{Data: []byte(text)}
		b.Places.User.(fstest.MapFS)["tools/stars.js"] = &fstest.MapFile{Data: []byte(`module.exports = () => ({});`)}
		equal(t, strings.Join(b.succeed(on("birds", starred)).Tags, ","), "heron,kite")
		b.noticed("run.tags-respelled")
		equal(t, strings.Contains(strings.Join(b.notices(), "\n"), "faults: 0"), text == tagged)
	}
}

func TestRulesAnswerAloneOnlyWhereNoModelIsSetUpAndNoneIsNeeded(t *testing.T) {
	b := ruledBench(t, addStars)
	b.Models = model.Settings{}
	result := b.succeed(on("birds", starred))
	equal(t, result.Markdown, "- red kite (★red kite)")
	equal(t, result.WithoutModel, true)
	b.noticed("run.without-model")

	b.fail(on("birds", "grey heron"), "chat.no-model")
	b.fail(on("birds", strings.Repeat(starred+"\n\n", 20_000)), "chat.no-model")
	b.noticed("run.too-long-for-rules")
	narrowed := on("birds", starred)
	narrowed.Args = "only the owls"
	b.fail(narrowed, "chat.no-model")
	b.NeedsModel = true
	b.fail(on("birds", starred), "chat.no-model")
}

func TestRulesStandInForAnUnusableAnswerButNotForAServerThatFails(t *testing.T) {
	b := ruledBench(t, addStars, modeltest.Text("birds"))
	equal(t, b.succeed(on("birds", starred)).Markdown, "- red kite (★red kite)")
	b.noticed("run.unusable-answer")
	b.fail(on("birds", "grey heron"), "run.malformed")

	refuse := func(w http.ResponseWriter, _ modeltest.Request) { w.WriteHeader(http.StatusUnauthorized) }
	if result, _ := ruledBench(t, addStars, refuse).try(on("birds", starred)); result != nil {
		t.Errorf("got %q from a server that refuses", result.Markdown)
	}
}

func TestAReviewMayAskAboutPiecesWithinABound(t *testing.T) {
	const askOnce = `module.exports = ({ pieces }) => pieces.length ? { answer: pieces[0].answer } : { ask: ["grey heron"] };`
	b := ruledBench(t, askOnce, modeltest.Text(`{"items": []}`), modeltest.Text(`{"items": [{"text": "grey heron"}, {"text": "red kite"}]}`))
	equal(t, b.succeed(on("birds", starred)).Markdown, "- grey heron (grey heron)")
	equal(t, strings.Contains(b.lastPrompt(), "Starred") || strings.Contains(b.lastPrompt(), "kite"), false)

	b = ruledBench(t, `module.exports = () => ({ ask: Array(40).fill("grey heron") });`, modeltest.Text(`{"items": [{"text": "grey heron"}]}`))
	equal(t, b.succeed(on("birds", starred)).Markdown, "- grey heron (grey heron)")
	equal(t, b.calls(), 25)
	b.noticed("run.pieces-unread")
}

func TestAFollowUpGoesOnFromTheReviewedAnswerAndIsNotReviewed(t *testing.T) {
	b := ruledBench(t, addStars, modeltest.Text(`{"items": [{"text": "grey heron", "source": 2}]}`))
	request := on("birds", starred)
	request.Refinable = true
	first := b.succeed(request)
	request.Kept, request.Refinements = first.Kept, []run.Refinement{{Reply: first.Reply, Instruction: "remove the kite"}}
	equal(t, b.succeed(request).Markdown, "- grey heron (grey heron)")
	transcript := first.Kept.Conversations[0].Transcript
	contains(t, transcript[len(transcript)-1].Text(), `"red kite"`)
}

func TestEachPartOfALongNoteKeepsItsOwnReviewedItems(t *testing.T) {
	b := ruledBench(t, addStars, modeltest.Text(`{"items": []}`)).withContext(900)
	request := on("birds", "★red kite\n\n"+strings.Repeat("The marsh lay still all day.\n\n", 100)+"★barn owl")
	request.Refinable = true
	parts := b.succeed(request).Kept.Conversations
	said := func(at int) string { return parts[at].Transcript[len(parts[at].Transcript)-1].Text() }
	equal(t, said(0), `{"items":[{"text":"red kite","source":1}]}`)
	equal(t, said(len(parts)-1), `{"items":[{"text":"barn owl","source":102}]}`)
}

func TestAFaultOfTheRulesIsNamed(t *testing.T) {
	answer := modeltest.Text(`{"items": []}`)
	contains(t, ruledBench(t, `module.exports = () => ({ answer: { items: 3 } });`, answer).fail(on("birds", starred), "run.rule-failed").Diagnostics.Report(), "check.js")
	ruledBench(t, `require("./absent");`, answer).fail(on("birds", starred), "skill.missing-rule")
	newBench(t, map[string]string{"plain": "---\nrules: {read: absent}\n---\nHello"}).fail(on("plain", starred), "skill.rules-need-sources")
	for _, own := range []string{"[be brief]", "{mode: read}"} {
		equal(t, newBench(t, map[string]string{"other": "---\nrules: " + own + "\n---\nHello"}, modeltest.Text("Hi")).succeed(on("other", starred)).Markdown, "Hi")
	}
}

func TestAnUnusablePartLeavesTheOthersTheirAnswers(t *testing.T) {
	reply := func(w http.ResponseWriter, r modeltest.Request) {
		switch prompt := r.Prompt(); {
		case strings.Contains(prompt, "grey heron"):
			modeltest.Text("birds")(w, r)
		case strings.Contains(prompt, "barn owl"):
			modeltest.Text(`{"items": [{"text": "barn owl"}]}`)(w, r)
		default:
			modeltest.Text(`{"items": []}`)(w, r)
		}
	}
	marsh := "grey heron\n\n" + strings.Repeat("The marsh lay still all day.\n\n", 100)
	b := ruledBench(t, addStars, reply).withContext(900)
	request := on("birds", marsh+"barn owl")
	request.Refinable = true
	result := b.succeed(request)
	equal(t, result.Markdown, "- barn owl (barn owl)")
	equal(t, len(result.Kept.Conversations), 0)
	b.noticed("run.unusable-part")
	b.fail(on("birds", marsh), "run.part-failed")
}

func TestAReviewThatGivesNoAnswerLeavesTheModels(t *testing.T) {
	for _, returned := range []string{"", "null", "{}", "{ answer: null }"} {
		review := "module.exports = () => { return " + returned + "; };"
		b := ruledBench(t, review, modeltest.Text(`{"items": [{"text": "grey heron"}]}`), modeltest.Text("birds"))
		equal(t, b.succeed(on("birds", starred)).Markdown, "- grey heron (grey heron)")
		b.fail(on("birds", starred), "run.malformed")
	}
}

func TestAFurtherRequestHasNoToolsAndIsTheLastIfTheServerFails(t *testing.T) {
	const askThrice = `module.exports = ({ pieces }) => pieces.length ? {} : { ask: ["a", "b", "c"] };`
	b := ruledBench(t, askThrice, modeltest.Text(`{"items": [{"text": "grey heron"}]}`), modeltest.Error(http.StatusUnauthorized, "no"))
	withTool := strings.Replace(ruledSkill, "rules:", "tools: [searchNotes]\nrules:", 1)
	b.Places.User.(fstest.MapFS)["birds.md"] = &fstest.MapFile{Data: []byte(withTool)}
	equal(t, b.succeed(on("birds", starred)).Markdown, "- grey heron (grey heron)")
	b.noticed("run.pieces-unread")
	equal(t, b.calls(), 2)
	for at, request := range b.server.Requests() {
		equal(t, request.JSON.Get("tools").Exists(), at == 0)
	}
}
