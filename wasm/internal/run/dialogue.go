package run

import (
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/prose"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	isDialogue = diag.Define(diag.Error, "run.needs-dialogue", "/{skill} works by asking the user questions, and nobody can answer in a batch or a step.", "/{skill} 需要向用户提问才能完成，而批量运行或步骤中没有人可以回答。").
			WithFix("Run it by itself. If it needs no answers, add `dialogue: false` to its frontmatter.", "请单独运行它；如果它并不需要回答，请在 frontmatter 中加上 `dialogue: false`。")
	unanswered = diag.Define(diag.Error, "run.unanswered", "/{skill} asked a question, and nobody can answer in a batch or a step: {question}", "/{skill} 提出了问题，而批量运行或步骤中没有人可以回答：{question}").
			WithFix("Run it by itself, or give it what it asks for. If that is its result, add `dialogue: false` to its frontmatter.", "请单独运行它，或补上它要的信息；如果这就是结果，请在 frontmatter 中加上 `dialogue: false`。")
)

func nobodyToAsk(skillID, answer string) error {
	const longest = 200
	return unanswered.New(skillID, textutil.Cut(textutil.OneLine(answer), longest))
}

// canAsk is false in a batch and in a step. A skill that a model runs has that model pass its question on.
func (j *job) canAsk() bool {
	if j.outer == nil {
		return !j.Unattended
	}
	isStep := j.outer.steps == nil || j.outer.named.running // steps is set once they are over
	return !isStep && j.outer.canAsk()
}

// openDialogue lets a dialogue begin with no text, or with nothing at all.
func (j *job) openDialogue(context.Context) error {
	if j.thread.asking = j.skill.Asking(); j.thread.asking != prose.Always {
		return nil
	}
	if !j.canAsk() {
		return isDialogue.New(j.skill.ID)
	}
	if j.lacksText = false; blank(j.input+j.bound.Words) && j.scope != skill.InputSelection {
		j.bound.Words = inLanguageOf(j.skill.Body, "Let's begin. Ask me your first question.", "开始吧，请先问我第一个问题。")
		j.vars["inputLanguage"] = LanguageOf(j.bound.Words)
	}
	return nil
}

// waitsAfter reports whether this reply is a turn of a dialogue. A thread that has become one stays one.
func (j *job) waitsAfter(reply string) bool {
	asks := prose.AsksUser
	switch {
	case j.thread.asking == prose.Always, j.thread.relays.Load():
		return true
	case j.thread.asking == prose.Never:
		return false
	case j.thread.asking == prose.Unsaid:
		// The question may be the user's own, reworded, or one that they asked for.
		if j.thread.shaped || strings.ContainsAny(j.input, "?？") || prose.AskingOf(j.bound.Words) == prose.Never {
			return false
		}
		asks = func(reply string) bool { return prose.Clarifies(reply) && prose.Likeness(reply, j.input) < 0.5 }
	case j.thread.shaped && prose.AsksUser(j.input):
		return false
	}
	return asks(reply) || j.thread.asking == prose.Sometimes && !j.thread.shaped && slices.ContainsFunc(j.request.Refinements, func(r Refinement) bool { return asks(r.Reply) })
}
