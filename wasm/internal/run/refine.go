package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"siyuan-copilot/wasm/internal/model"
)

// kept is what the last refinement goes on from. It has no conversations for a first attempt, a test's refinements or a stored thread.
func (j *job) kept() Kept {
	switch {
	case len(j.request.Refinements) == 0:
		return Kept{}
	case j.request.Kept == nil:
		return Kept{Steps: j.request.Refinements[0].Steps}
	}
	return *j.request.Kept
}

// keep is Result.Kept.
func (j *job) keep(reply response) *Kept {
	if !j.request.Refinable {
		return nil
	}
	return &Kept{Conversations: reply.conversations, Steps: j.steps, Limit: j.partLimit, Size: j.partSize, Remember: j.remembered, Tags: j.nestedTags}
}

func (j *job) lastRefinement() Refinement { return j.request.Refinements[len(j.request.Refinements)-1] }

// withRefinements stands in for a transcript that was not kept.
func (c *conversation) withRefinements() *conversation {
	for i, refinement := range c.job.request.Refinements {
		c.opened = cmp.Or(c.opened, len(c.Transcript))
		c.recall(refinement.Tools)
		c.Transcript = c.Transcript.With(model.Say("assistant", refinement.Reply), model.Say("user", c.job.followUpWords(i)))
	}
	return c
}

// recall adds the tool calls that this conversation made in an earlier turn, one to a round.
func (c *conversation) recall(uses []ToolUse) {
	for _, use := range uses {
		if use.Step != c.step {
			continue
		}
		// Mistral's servers take only ids of nine letters and digits.
		call := model.ToolCall{ID: fmt.Sprintf("call%05d", len(c.Transcript)), Name: use.Name, Arguments: use.Arguments}
		c.Transcript = c.Transcript.With(model.Replying("", []model.ToolCall{call}), model.Answering(call, use.Result))
		c.job.tools.Recall(use.Result)
		c.job.calledTools.Store(true)
		if c.job.skill.Uses("toolCalls") {
			c.Calls = append(slices.Clip(c.Calls), Call{Name: use.Name, Arguments: use.Arguments, OK: use.OK, Data: string(use.Data)})
		}
	}
}

// withInstructions is for a conversation that the earlier answers were not given in.
func (c *conversation) withInstructions() *conversation {
	for i, refinement := range c.job.request.Refinements {
		if !c.job.thread.intents[i].IsQuestion() {
			c.Transcript = c.Transcript.Adding(refinement.Instruction)
		}
	}
	return c
}

// withPartCalls gives a part what its tools returned in a thread that was not kept.
func (c *conversation) withPartCalls() *conversation {
	for _, refinement := range c.job.request.Refinements {
		c.recall(refinement.Tools)
	}
	return c
}

// goOn takes one more turn on an earlier conversation, so the model has its tools' results and no cause to call them again.
func (c *conversation) goOn(ctx context.Context, earlier Conversation, limit int) (response, error) {
	j := c.job
	c.opened = cmp.Or(c.opened, len(c.Transcript))
	c.Conversation = earlier
	for _, message := range earlier.Transcript {
		if message.Role == "tool" {
			j.tools.Recall(message.Text())
		}
	}
	c.Transcript = earlier.Transcript.Adding(j.followUpWords(len(j.request.Refinements) - 1))
	return c.answerWithin(ctx, limit)
}

// refine goes on from the kept conversations, with the parts as they were cut then.
func (j *job) refine(ctx context.Context, whole *conversation, kept Kept) (response, error) {
	// Starting over in smaller parts could repeat a write.
	j.calledTools.Store(slices.ContainsFunc(kept.Conversations, func(c Conversation) bool { return c.Transcript.CalledTools() }))
	j.takeNested(kept.Remember, kept.Tags)
	if kept.Limit == 0 {
		return whole.goOn(ctx, kept.Conversations[0], j.target.ContextTokens)
	}
	parts := make([]string, len(kept.Conversations))
	for i, earlier := range kept.Conversations {
		parts[i] = earlier.Part
	}
	if j.rewritesText() {
		// The note may have changed since.
		if now := j.cutBlocks(kept.Size); !slices.Equal(now, parts) {
			return j.answerParts(ctx, now, kept.Limit, nil)
		}
	}
	return j.answerParts(ctx, parts, kept.Limit, kept.Conversations)
}

// revise refines a report that was put together from steps, and so has no prompt to go back to.
func (j *job) revise(ctx context.Context) (*Result, error) {
	if j.thread.aside {
		return j.finishAside(ctx)
	}
	c := j.plain("Revise the text below as asked, in its own language. Answer with the whole revised text only.\n\n" + j.lastVersion() + "\n\n---\n\n" + j.lastRefinement().Instruction)
	var reply response
	var err error
	if earlier := j.kept().Conversations; earlier != nil {
		reply, err = c.goOn(ctx, earlier[0], j.target.ContextTokens)
	} else {
		reply, err = c.answer(ctx)
	}
	if err != nil {
		return nil, j.withPartial(err, reply.text)
	}
	text, err := j.seal(ctx, j.clean(reply.text))
	if err != nil {
		return nil, err
	}
	result := &Result{Markdown: text, Reply: text, Insert: j.skill.Insert, Kept: j.keep(reply)}
	return result, j.edit(ctx, result, reply)
}
