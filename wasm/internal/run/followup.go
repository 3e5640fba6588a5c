package run

// What a follow-up is to the answer before it: a new version, or an aside that leaves the work as it is.

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/prose"
	"siyuan-copilot/wasm/internal/skill"
)

// thread is what a job has read from its skill's words and from the earlier turns.
type thread struct {
	// instructed is what the words of an Instructed skill want.
	instructed prose.Intent
	// intents has one for each of the refinements. version is the one whose Reply is the latest that is no aside.
	intents []prose.Intent
	version int
	// shaped is true of a skill whose answer has a form, or a place in the note, that a remark would not fit.
	shaped bool
	// aside is true when this turn's answer is such a remark.
	aside  bool
	asking prose.Asking
	// waits is Result.Dialogue. relays is set when a nested skill has a question for the user.
	waits  bool
	relays atomic.Bool
}

func (j *job) readThread(context.Context) error {
	t, turns := &j.thread, j.request.Refinements
	t.shaped = !j.answersInOwnWords() || j.rewrites() || j.skill.Save.Fill != nil
	for i, turn := range turns {
		if i > 0 && !t.intents[i-1].IsQuestion() && !j.followsAside(i-1, turn.Reply) {
			t.version = i
		}
		t.intents = append(t.intents, prose.IntentOf(turn.Instruction))
		t.aside = t.intents[i].IsQuestion()
	}
	return nil
}

func (j *job) lastVersion() string { return j.request.Refinements[j.thread.version].Reply }

// followsAside is true when the model took an instruction to be about its last remark, and not about the work before that.
func (j *job) followsAside(turn int, reply string) bool {
	return j.thread.version < turn && !isData(reply) && prose.Likeness(reply, j.request.Refinements[turn].Reply) > prose.Likeness(reply, j.lastVersion())
}

func isData(text string) bool {
	text = strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), "```json"), "`\n ")
	return strings.ContainsAny(text[:min(len(text), 1)], "{[") && gjson.Valid(text)
}

// followUpWords are the user's, and for a shaped skill a line that tells the model whether the form still holds.
func (j *job) followUpWords(turn int) string {
	t, words := &j.thread, j.request.Refinements[turn].Instruction
	switch {
	case t.shaped && t.intents[turn].IsQuestion():
		return words + "\n\n" + inLanguageOf(words, "(This is a question about your answer. Reply in plain sentences, and do not give that answer again.)",
			"（这是针对你的回答的提问。请用几句话直接回答，不要重复之前的结果。）")
	case t.shaped && turn > 0 && t.intents[turn-1].IsQuestion():
		return words + "\n\n" + inLanguageOf(words, "(Do this to your result, not to your explanation, and answer in the result's form.)",
			"（请修改你给出的结果，而不是刚才的解释，并按结果原来的格式回答。）")
	}
	return words
}

func inLanguageOf(words, en, zh string) string {
	if LanguageOf(words) == "Chinese" {
		return zh
	}
	return en
}

// answerAside asks for prose, whatever form the skill's own answers have.
func (j *job) answerAside(ctx context.Context) (reply response, err error) {
	kept, c := j.kept(), j.plain(strings.TrimSpace(j.skill.Description.En+"\n\n"+j.input+"\n\n"+j.bound.Words))
	hasPrompt := !j.onlySteps() && j.skill.Save.Fill == nil
	if hasPrompt {
		if c, err = j.opening(ctx, j.numbered()); err != nil {
			return reply, err
		}
	}
	c.agent.Format = nil
	isWhole := hasPrompt && kept.Limit == 0
	if j.takeNested(kept.Remember, kept.Tags); isWhole && kept.Conversations != nil {
		reply, err = c.goOn(ctx, kept.Conversations[0], j.target.ContextTokens)
	} else {
		reply, err = c.withRefinements().answerWithin(ctx, j.target.ContextTokens)
	}
	if err == nil && j.thread.shaped && !c.calledTools && j.repeatsWork(reply.text) {
		reply, err = j.askPlainly(ctx, reply)
	}
	if !isWhole { // The next instruction goes on from the parts.
		reply.conversations, j.partLimit, j.partSize = kept.Conversations, kept.Limit, kept.Size
	}
	return reply, err
}

// dropPattern has an aside go without the skill's system message and examples, which tell a model to treat every message as input.
func (c *conversation) dropPattern() {
	j := c.job
	if !j.thread.aside || !j.thread.shaped || j.skill.Search != nil || j.skill.Examples == nil && (j.skill.System == nil || !j.rewrites()) {
		return
	}
	prompt := c.opened - 1
	if c.Transcript[prompt].Role != "user" { // A reminder was put before it.
		prompt++
	}
	role := inLanguageOf(j.lastRefinement().Instruction, "You have done this task for the user: %s\nNow answer their questions about your result.", "你刚为用户完成了这项任务：%s\n现在请用中文回答用户关于结果的问题。")
	task := inLanguageOf(j.lastRefinement().Instruction, j.skill.Description.En, j.skill.Description.Zh)
	c.Transcript = agent.Transcript{model.Say("system", fmt.Sprintf(role, task))}.With(c.Transcript[prompt:]...)
}

// repeatsWork is true when a small model has kept to the skill's pattern: it gave its result again, or worked on the question.
func (j *job) repeatsWork(reply string) bool {
	const alike = 0.8
	words, sent := j.lastRefinement().Instruction, j.followUpWords(len(j.thread.intents)-1)
	isTranslated := j.skill.Combine.Concat && LanguageOf(reply) != LanguageOf(words) && len(reply) <= 2*len(words)
	return isData(reply) || isTranslated || slices.ContainsFunc([]string{j.lastVersion(), words, sent}, func(said string) bool { return prose.Likeness(reply, said) >= alike })
}

// askPlainly puts the question once more, without the skill's instructions, and has that answer take the first one's place.
func (j *job) askPlainly(ctx context.Context, first response) (response, error) {
	words := j.lastRefinement().Instruction
	c := j.plain(inLanguageOf(words, "Text:\n", "原文：\n") + j.input + inLanguageOf(words, "\n\nResult:\n", "\n\n结果：\n") + j.lastVersion() +
		inLanguageOf(words, "\n\nAnswer this question about them in plain sentences: ", "\n\n请根据原文和结果，用几句话回答：") + words)
	if limit := j.target.ContextTokens; limit > 0 && c.tokens() > limit {
		return first, nil
	}
	j.emit(Event{Restart: true})
	again, err := c.answer(ctx)
	if err != nil {
		return again, err
	}
	said := &first.conversations[0].Transcript
	first.text, *said = again.text, (*said)[:len(*said)-1].With(model.Say("assistant", again.text))
	return first, nil
}

// finishAside is the whole turn for a skill that has no conversation of its own.
func (j *job) finishAside(ctx context.Context) (*Result, error) {
	reply, err := j.answerAside(ctx)
	if err != nil {
		return nil, j.withPartial(err, reply.text)
	}
	j.steps = j.kept().Steps
	return j.finish(ctx, reply)
}

// settleTurn takes from the skill all that would lay out, save or place a reply that is not its work.
func (j *job) settleTurn(reply response) {
	t, turns := &j.thread, len(j.request.Refinements)
	t.aside = t.aside || t.shaped && turns > 0 && j.followsAside(turns-1, reply.text)
	t.waits = j.waitsAfter(reply.text)
	if !t.aside && (!t.waits || reply.data != nil || !prose.AsksUser(reply.text)) {
		return
	}
	t.aside = true
	s := j.skill
	s.Output, s.Template, s.Steps, s.Remember, s.Save = nil, nil, nil, nil, skill.Save{}
	j.blocks, j.destination, j.nestedRows, j.offersRewrite = nil, nil, nil, false
}

// isNewVersion reports whether an answer may take the input's place. It follows the thread from the input on, since a
// shorter form of some advice is no more a version of the text than the advice was.
func (j *job) isNewVersion(answer string) (is bool) {
	version, previous := j.input, j.input
	for i, turn := range append(slices.Clip(j.request.Refinements), Refinement{Reply: answer}) {
		wanted := j.thread.instructed
		if i > 0 {
			wanted = j.thread.intents[i-1]
		}
		isOfVersion := previous == version || prose.Likeness(turn.Reply, version) > prose.Likeness(turn.Reply, previous)
		is = i == 0 && !j.guessesPlace() || isOfVersion && (prose.Revises(wanted, version, turn.Reply) || prose.Revises(wanted, j.input, turn.Reply))
		if previous = turn.Reply; is {
			version = turn.Reply
		}
	}
	return is
}

// conclude tells the host what the answer is.
func (j *job) conclude(result *Result) error {
	t, turns := &j.thread, j.request.Refinements
	if t.waits && !j.canAsk() {
		return nobodyToAsk(j.skill.ID, result.Markdown)
	}
	result.Dialogue = t.waits
	if last := len(turns) - 1; last >= 0 {
		intent := t.intents[last]
		const related = 0.4
		if t.waits && (intent.Change == prose.NoChange || prose.Likeness(turns[last].Reply, result.Reply) < related) {
			intent = prose.Intent{Asks: true} // A reply to the skill's question may be worded like anything.
		}
		isOfLast := t.version == last || j.followsAside(last, result.Reply) || !t.shaped && prose.Likeness(j.lastVersion(), result.Reply) == 0
		result.Revises = isOfLast && prose.Revises(intent, turns[last].Reply, result.Reply)
	}
	if t.aside {
		result.Rewrite, result.Tags, result.Remember = nil, nil, nil
	}
	// A skill that only names another has not told the user that it tags the note.
	tagsUnasked := j.named.offered != nil && result.Tags != nil && j.skill.Save.Tags == nil && result.Rewrite == nil
	if tagsUnasked || (t.aside || t.waits) && result.Insert != skill.InsertAppend && result.Insert != skill.InsertChildDoc {
		result.Insert = skill.InsertPreview
	}
	return nil
}
