package run

// How what was read goes into requests, and what an answer may rest on.

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/model"
)

// answerSeeing asks again with OCR text if the pictures are refused, and with less of what was attached if that is too long.
func (j *job) answerSeeing(ctx context.Context) (response, error) {
	const leastRoom = 100
	for {
		actions := j.actions.Load()
		reply, err := j.answerByRules(ctx)
		terms := j.attachments.Terms
		switch {
		case err == nil:
			j.attachments.pictured = slices.ContainsFunc(reply.conversations, hasPictures)
			j.followAnswer(reply.text)
			return reply, nil
		case j.actions.Load() > actions, j.calledTools.Load() && (j.partLimit > 0 || isTooLong(err)): // Starting over could repeat a write.
			return reply, err
		case model.RefusesImages.Matches(err) && !terms.Blind:
			// The server's own words may show another cause, such as a limit on size.
			cause := *diag.From(err)[0]
			cause.Severity, cause.Fix, terms.Blind = diag.Info, diag.Text{}, true
			j.notify(&cause)
		case isTooLong(err) && j.attachments.Largest >= 2*leastRoom:
			terms.Room = min(cmp.Or(terms.Room, j.attachments.Largest), j.attachments.Largest, cmp.Or(j.target.ContextTokens, j.attachments.Largest)) / 2
		default:
			return reply, err
		}
		if j.showAttachments(ctx, terms); terms.Room > 0 && (terms.Room < leastRoom || !j.attachments.readable) {
			return reply, err
		}
		if err := j.checkReadable(); err != nil {
			return response{}, err
		}
		j.tellSeen()
		j.partLimit = 0
	}
}

func isTooLong(err error) bool {
	_, overflows := errors.AsType[*agent.Overflow](err)
	return overflows || cannotSplit.Matches(err) || noRoom.Matches(err) || markdown.TooLong.Matches(err)
}

func hasPictures(c Conversation) bool {
	return slices.ContainsFunc(c.Transcript, func(m model.Message) bool {
		return slices.ContainsFunc(m.Parts, func(part model.Part) bool { return part.Image != nil })
	})
}

// withAttached gives a transcript the pictures, and what is given apart from the text, unless it has them already.
func (j *job) withAttached(transcript agent.Transcript) agent.Transcript {
	var lacking []string
	for _, aside := range j.attachments.Aside {
		if !slices.ContainsFunc(transcript, func(m model.Message) bool { return m.Role != "assistant" && strings.Contains(m.Text(), aside) }) {
			lacking = append(lacking, aside)
		}
	}
	if lacking != nil {
		transcript = slices.Clone(transcript)
		text, last := strings.Join(lacking, "\n\n"), &transcript[len(transcript)-1]
		lead := "For reference only. This is no part of the text to work on.\n\n"
		if j.attachments.Chinese {
			lead = "以下内容仅供参考，不属于要处理的原文。\n\n"
		}
		// It stays out of the user's turn where the model would rewrite that too.
		switch {
		case !j.rewrites() && !j.outermost().writesInputBack():
			last.Parts = slices.Insert(slices.Clone(last.Parts), 0, model.Part{Text: text + "\n\n---\n\n"})
		case transcript[0].Role == "system":
			transcript[0] = transcript[0].Followed(lead + text)
		default:
			transcript = slices.Insert(transcript, 0, model.Say("system", lead+text))
		}
	}
	return j.attachments.Illustrated(transcript)
}

// tokensOf counts a part of the long text with its pictures.
func (j *job) tokensOf(text string) int {
	return model.EstimateTokens(text) + j.attachments.PictureTokens(text)
}

// addSeen lets an answer rest on all that the model was shown, and a source lead to the block that shows it.
func (j *job) addSeen(basis *answer.Basis) {
	for i, text := range basis.Texts {
		basis.Texts[i] = j.asShown(text)
	}
	basis.Texts, basis.Pictured = append(basis.Texts, j.attachments.Aside...), j.attachments.pictured
	for _, leaf := range j.attachments.Referred() {
		written, _ := markdown.Write([]*markdown.Node{leaf.Node})
		basis.Blocks = append(basis.Blocks, answer.Block{ID: leaf.ID, Markdown: written})
	}
	for i, block := range basis.Blocks {
		basis.Blocks[i].Markdown = j.attachments.Block(block.ID, block.Markdown)
	}
}
