package run

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
)

// usualPart is the tokens of a note that one request of a rewrite gets. A model's answers are bounded more tightly
// than its context, and the longer the text, the likelier it skips a block.
const usualPart = 1200

var askingAgain = diag.Define(diag.Info, "run.asking-again", "An answer left out some blocks, so its part was asked for again.", "有回答漏掉了一些块，已重新请求该部分。")

var ifReplaced = diag.Define(diag.Info, "run.if-replaced", "If you choose Replace: {loss}", "如果选择“替换”：{loss}")

const keepEveryBlock = "The text has %d blocks: paragraphs, headings, list items, tables and code. Answer with one block for each, in the same order. Leave none out, and join none."

// rewritesText is true if the model's own words take the place of the input's, so that each block can be looked for in them.
func (j *job) rewritesText() bool {
	return j.blocks != nil && j.answersInOwnWords() && j.skill.Combine.Prompt == nil && j.longText() == j.input
}

// answersInOwnWords is false of a result that a template or a schema lays out.
func (j *job) answersInOwnWords() bool {
	return j.skill.Output == nil && j.skill.Template == nil && !j.onlySteps()
}

// options says what the answer may do. A skill that works piece by piece, and is only told to do so in place, keeps the structure.
func (j *job) options() note.Options {
	o := note.Options{Beside: j.skill.Insert == skill.InsertBeside, Translation: j.told == skill.InsertReplace && j.skill.Combine.Concat}
	o.Complete = j.rewritesText() && (o.Translation || o.Beside && j.skill.Combine.Concat || len(j.parts) > 1)
	return o
}

// cutBlocks keeps the parts for the answers to be laid over, and returns their texts.
func (j *job) cutBlocks(largest int) (texts []string) {
	usual := largest
	if j.skill.Combine.Concat {
		usual = usualPart
	}
	j.parts, j.partSize = j.blocks.Parts(usual, min(largest, max(usual, 2*usualPart)), j.tokensOf), largest
	for _, part := range j.parts {
		texts = append(texts, part.Markdown())
	}
	return texts
}

// rewrite asks for a text that fits the model's context: at once if it is short, and else in parts.
func (j *job) rewrite(ctx context.Context, whole *conversation) (response, error) {
	if texts := j.cutBlocks(math.MaxInt32); len(texts) > 1 {
		return j.answerParts(ctx, texts, math.MaxInt32, nil)
	}
	return j.answerCovering(ctx, whole, 0)
}

// answerCovering asks once more if an answer that must cover its part does not, and takes the better of the two.
func (j *job) answerCovering(ctx context.Context, c *conversation, at int) (response, error) {
	reply, err := c.answerWithin(ctx, j.target.ContextTokens)
	o := j.options()
	isEmpty := emptyAnswer.Matches(err) && len(j.parts) > 1
	if err != nil && !isEmpty || !o.Complete || c.calledTools {
		return reply, err
	}
	part := j.parts[at]
	lost := part.Lost(reply.text, o)
	if lost == 0 {
		return reply, nil
	}
	j.notify(askingAgain.New())
	// The reminder stays out of the user's turn, which the model would rewrite too.
	reminder := fmt.Sprintf(keepEveryBlock, part.Blocks())
	if c.Transcript = slices.Clone(c.Transcript); c.Transcript[0].Role == "system" {
		c.Transcript[0] = c.Transcript[0].Followed(reminder)
	} else {
		c.Transcript = slices.Insert(c.Transcript, 0, model.Say("system", reminder))
	}
	again, err := c.answer(ctx)
	switch {
	case err != nil && !emptyAnswer.Matches(err):
		return again, err
	case part.Lost(again.text, o) < lost:
		return again, nil
	}
	return reply, nil
}

// edit gives the result its Rewrite, if it has blocks to edit. Enter overwrites them only with a new version.
func (j *job) edit(ctx context.Context, result *Result, reply response) error {
	if result.Insert == skill.InsertReplace && !j.isNewVersion(result.Reply) {
		result.Insert = skill.InsertPreview
	}
	if j.skill.Instructed {
		return j.editAsInstructed(ctx, result, reply)
	}
	return j.layOver(ctx, result, reply)
}

// layOver lays the answer over the blocks. The model's own words go as they came, since the filter would alter what they repeat.
func (j *job) layOver(ctx context.Context, result *Result, reply response) (err error) {
	if j.blocks == nil {
		if result.Insert == skill.InsertBeside {
			result.Insert = skill.InsertCursor
		}
		return nil
	}
	answers := reply.parts
	switch {
	case blank(result.Markdown):
		return nil
	case !j.answersInOwnWords():
		answers = []string{result.Markdown}
	case answers == nil:
		answers = []string{reply.text}
	}
	for i := range answers {
		if !strings.Contains(j.input, "[[") {
			answers[i], _ = markdown.Link(answers[i], func(id string) (string, bool, error) { return j.tools.Title(ctx, id) })
		}
	}
	if len(answers) > 1 {
		result.Rewrite, err = j.blocks.RewriteParts(j.parts, answers, j.options())
	} else {
		result.Rewrite, err = j.blocks.Rewrite(answers[0], j.options())
	}
	if err != nil {
		return &incomplete{err, result.Markdown}
	}
	if workspace := j.Tools.Workspace(); workspace != nil && result.Rewrite.Removed != nil {
		orphans, err := workspace.Orphans(ctx, result.Rewrite.Removed)
		if err != nil {
			return &incomplete{err, result.Markdown}
		}
		result.Rewrite.Notices = append(orphans, result.Rewrite.Notices...)
	}
	j.notify(noticesOf(result)...)
	return nil
}

// noticesOf words a rewrite's losses as conditional where Enter only adds the answer.
func noticesOf(result *Result) (notices diag.List) {
	if result.Insert != skill.InsertPreview {
		return result.Rewrite.Notices
	}
	for _, notice := range result.Rewrite.Notices {
		if !strings.HasPrefix(notice.Code, "markdown.") { // The filter's hold either way.
			notice = ifReplaced.New(notice)
		}
		notices = append(notices, notice)
	}
	return notices
}
