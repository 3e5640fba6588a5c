package run_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
)

var wordSkills = map[string]string{
	"summarize": "---\naliases: [summarise]\nzh: {name: 总结}\ncombine: Merge {{ parts }}\n---\nSum up ({{ selection }})",
	"translate": "---\nzh: {name: 翻译}\ncombine: concat\n---\nTranslate ({{ selection }})",
	"todos":     "Todos in ({{ selection }})",
	"review":    "---\ninput: document\n---\nReview ({{ document }})",
	"answer":    "Answer {{ arguments }} from ({{ selection }})",
	"write":     "Write something.",
	"log":       "{% if selection %}{{ selection }}{% endif %}",
	"block":     "---\ninput: block\n---\nBlock ({{ blockContent }})",
}

// onFirstLine is a typed line, or after "ask " a request for which the skill was chosen.
func onFirstLine(line, note string) run.Request {
	line, asked := strings.CutPrefix(line, "ask ")
	id, words, _ := strings.Cut(line, " ")
	return run.Request{Skill: id, Args: words, Asked: asked, Input: run.Input{Document: note}}
}

func TestFreeWordsAreTheTextWhenThereIsNoOther(t *testing.T) {
	b := newBench(t, wordSkills, echo)
	const long = "The launch moved to July because two suppliers were late and the budget review took a month"
	for line, want := range map[string]string{
		"translate hello":                         "Translate (hello)",
		"translate content":                       "Translate (content)",
		"translate only you":                      "Translate (only you)",
		"translate this note is short":            "Translate (this note is short)",
		`translate "this note"`:                   "Translate (this note)",
		"translate 这篇文章写得很好":                      "Translate (这篇文章写得很好)",
		"translate please translate it":           "Translate (please translate it)",
		"todos Sam signs this document by Friday": "Todos in (Sam signs this document by Friday)",
		"translate I like this article":           "Translate (I like this article)",
		"todos 张三明天交报告":                           "Todos in (张三明天交报告)",
		"summarize " + long:                       "Sum up (" + long + ")",
		`ask translate put "good day" in French`:  "Translate (good day)\n\nRequest: put \"good day\" in French",
		"ask translate 翻译：你好":                     "Translate (你好)\n\n要求：翻译：你好",
	} {
		b.succeed(onFirstLine(line, "The rest"))
		equal(t, b.lastPrompt(), want)
		b.noticed("run.words-as-text")
	}
}

func TestWordsThatNameTheNoteGetTheNote(t *testing.T) {
	b := newBench(t, wordSkills, echo)
	for _, line := range []string{
		"ask summarize summarise this note", "ask summarize what is the gist of this page?", "ask todos 这篇笔记里有什么要做的", "ask write a title for this note",
		`ask todos list the "urgent" todos of this note`, "summarize please summarise this note.", "summarize 帮我总结一下这篇笔记",
		"translate the whole document into French", "translate 把全文翻译成英文", "answer this note",
		"todos list the todos in this note", "todos 列出这篇笔记里要做的事", "todos go through this page", "translate redo this note",
	} {
		b.succeed(onFirstLine(line, "The rest"))
		contains(t, b.lastPrompt(), "The rest")
		equal(t, b.events[0].Start.Scope, skill.InputDocument)
		calls := b.calls()
		b.fail(onFirstLine(line, ""), "run.no-input")
		equal(t, b.calls(), calls)
	}
}

func TestAnInstructionAloneCallsNoModel(t *testing.T) {
	b := newBench(t, wordSkills, echo)
	for _, line := range []string{
		"summarize costs only", "summarize the main risks", "summarize 只看成本", "translate into French", "translate 成英文", "translate the text above",
		"todos only mine", "todos 只列张三的", "todos 上面的内容", "ask todos what is left to do", "ask translate make it French", "write the above",
	} {
		b.fail(onFirstLine(line, "The rest"), "run.no-input")
	}
	b.fail(onFirstLine("review for tone", ""), "run.no-input")
	b.fail(onFirstLine("ask log write my report", ""), "skill.empty-prompt")
	equal(t, b.calls(), 0)
}

func TestFreeWordsKeepThePlaceThatTheSkillGivesThem(t *testing.T) {
	b := newBench(t, wordSkills, echo)
	for line, want := range map[string]string{
		"answer why the sky is blue":        "Answer why the sky is blue from ()",
		"ask write a poem":                  "Write something.\n\nRequest: a poem",
		"write the article for Monday":      "Write something.\n\nRequest: the article for Monday",
		"ask write write the page on costs": "Write something.\n\nRequest: write the page on costs",
		"block hello":                       "Block ()\n\nRequest: hello",
		"review this note":                  "Review (The rest)\n\nRequest: this note",
	} {
		b.succeed(onFirstLine(line, "The rest"))
		equal(t, b.lastPrompt(), want)
	}
}

func TestLabelsFollowTheLanguageOfTheInput(t *testing.T) {
	const front = "---\nparams: {tone: {default: dry}}\nprerequisites: [x]\n---\n"
	b := newBench(t, map[string]string{"zh": front + "请总结下面的文字", "en": front + "Sum up the text"}, echo)
	english, chinese := []string{"Prerequisites:", "Parameters:", "Request: "}, []string{"前提条件：", "参数：", "要求："}
	for _, c := range []struct {
		id, input, words string
		want             []string
	}{
		{"zh", "Costs rose in May.", "costs only", english},
		{"zh", "Costs rose in May.", "只看成本", english},
		{"en", "五月成本上升。", "costs only", chinese},
		{"en", "", "写一首诗", chinese},
		{"zh", "", "3", chinese},
		{"en", "", "3", english},
	} {
		b.succeed(run.Request{Skill: c.id, Args: c.words, Input: run.Input{Selection: c.input}})
		contains(t, b.server.Requests()[b.calls()-1].JSON.Get("messages.#.content").String(), c.want...)
	}
}
