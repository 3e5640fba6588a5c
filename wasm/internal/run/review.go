package run

// The review of a model's answer by a skill's rules, which may have the model read some pieces again.

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/skill"
)

// mostPieces bounds the further requests of a run, and mostRounds how often the review may ask for some.
const mostPieces, mostRounds = 24, 2

var (
	unusable = diag.Define(diag.Warning, "run.unusable-answer",
		"The model gave no usable answer for the whole text, so the result may lack items: {cause}", "模型没有对全文给出可用的回答，结果可能有遗漏：{cause}").
		WithFix("Try a larger model.", "请换一个更大的模型。")
	partUnusable = diag.Define(diag.Warning, "run.unusable-part",
		"The model gave no usable answer for part {number} of {count}, so the result may lack its items: {cause}",
		"模型没有对第 {number} 段（共 {count} 段）给出可用的回答，结果可能有遗漏：{cause}").
		WithFix("Try a larger model.", "请换一个更大的模型。")
	piecesUnread = diag.Define(diag.Warning, "run.pieces-unread",
		"{count} passages that the first answer passed over were not asked about again, or got no usable answer.", "首次回答略过的 {count} 处内容未能再次询问，或没有得到可用的回答。")
)

// checked is an answer that was held to its text. Answer is null if the model gave none, and Faults has codes.
type checked struct {
	Text   string          `json:"text,omitempty"`
	Answer json.RawMessage `json:"answer"`
	Faults []string        `json:"faults"`
}

// answerByRules has the model's answer reviewed, if the skill has a script for that.
func (j *job) answerByRules(ctx context.Context) (response, error) {
	read, err := j.readMarks(ctx)
	if err != nil {
		return response{}, err
	}
	j.reviewed = read != nil && j.skill.Rules.Review != nil && j.isRuled()
	reviewReady := inBackground(func() {
		if j.reviewed {
			j.prepareRule(ctx, j.skill, j.skill.Rules.Review)
		}
	})
	reply, failure := j.answerFromSources(ctx)
	reviewReady()
	if !j.reviewed || failure != nil && !isUnusable(failure) {
		return reply, failure
	}
	j.attachments.pictured = slices.ContainsFunc(reply.conversations, hasPictures)
	basis, err := j.basis(ctx)
	if err != nil {
		return response{}, err
	}
	basis.Links, basis.Parts = read.Links, partsOf(reply.conversations)
	first, notices := j.check(ctx, reply.data, basis)
	j.notify(notices...)
	lacks := reply.unusableParts
	if failure != nil && reply.data == nil {
		lacks = diag.List{unusable.New(causeOf(failure))}
	}
	for _, lack := range lacks {
		first.Faults = append(first.Faults, lack.Code)
	}
	verdict, err := j.review(ctx, read, first, basis)
	if err != nil {
		return response{}, err
	}
	if verdict.Answer == nil {
		verdict.Answer = first.Answer
	}
	if failure != nil {
		// An empty list would say that there is nothing to find.
		if verdict.Answer == nil || j.skill.Output.Empty(verdict.Answer) {
			return response{}, failure
		}
		j.notify(lacks...)
		reply.conversations = nil
	}
	return j.ruled(verdict, basis, reply.conversations), nil
}

func causeOf(failure error) *diag.Diagnostic {
	causes := diag.From(failure)
	return causes[len(causes)-1]
}

// mergeUsable joins the answers of the parts that have one, for the review. The error is that of the first part with none.
func (j *job) mergeUsable(answers []response) (merged response, err error) {
	if usable := slices.DeleteFunc(slices.Clone(answers), func(part response) bool { return part.unusable != nil }); len(usable) > 0 {
		merged = j.merge(usable)
	}
	for i, part := range answers {
		if part.unusable != nil {
			err = cmp.Or(err, part.unusable)
			merged.unusableParts = append(merged.unusableParts, partUnusable.New(i+1, len(answers), causeOf(part.unusable)))
		}
	}
	return merged, err
}

// isUnusable is true of a model that answered, but not in a form that can be read.
func isUnusable(err error) bool { return agent.Malformed.Matches(err) || model.RanOn(err) }

// check grounds an answer as any other is, but leaves its sources as numbers.
func (j *job) check(ctx context.Context, data json.RawMessage, basis answer.Basis) (checked, diag.List) {
	result := checked{Faults: []string{}}
	if data == nil {
		return result, nil
	}
	misnumbered := 0
	locate := func(grounded json.RawMessage, basis answer.Basis) (located json.RawMessage, changed diag.List) {
		located, changed, misnumbered = j.skill.Output.Locate(grounded, basis)
		return located, changed
	}
	located, notices := j.grounded(ctx, data, basis, locate)
	for _, notice := range notices {
		if !tagsRespelled.Matches(notice) { // Another spelling is no slip of the model's.
			result.Faults = append(result.Faults, notice.Code)
		}
	}
	result.Answer, result.Faults = located, append(result.Faults, slices.Repeat([]string{"output.wrong-source"}, misnumbered)...)
	return result, notices
}

// review calls the script until it asks for no more pieces, or may not.
func (j *job) review(ctx context.Context, read *ruling, first checked, basis answer.Basis) (ruling, error) {
	hints := j.vars[skill.HintsVariable] // They are about the whole text.
	j.vars[skill.HintsVariable] = nil
	defer func() { j.vars[skill.HintsVariable] = hints }()
	pieces, answers := []checked{}, true
	for round := 0; ; round++ {
		verdict, err := j.callRule(ctx, j.skill.Rules.Review, map[string]any{"reading": read.Reading, "first": first, "pieces": pieces})
		if err != nil || len(verdict.Ask) == 0 || round == mostRounds {
			unread := len(verdict.Ask)
			for _, piece := range pieces {
				if piece.Answer == nil {
					unread++
				}
			}
			if unread > 0 {
				j.notify(piecesUnread.New(unread))
			}
			return verdict, err
		}
		for _, text := range verdict.Ask {
			var reply response
			// Half of the calls are left to other steps, and a server that has failed is not asked again.
			if made, limit := j.agents.Calls(); answers && len(pieces) < mostPieces && made <= limit/2 {
				reply, err = j.askAbout(ctx, text, len(pieces)+1)
				answers = err == nil || isUnusable(err)
			}
			piece, _ := j.check(ctx, reply.data, answer.Basis{Texts: append([]string{text}, basis.Texts[1:]...), Day: basis.Day, Examples: basis.Examples})
			piece.Text = text
			pieces = append(pieces, piece)
		}
		if ctx.Err() != nil {
			return ruling{}, ctx.Err()
		}
	}
}

// askAbout offers no tools, since a call could repeat a write of the first answer's.
func (j *job) askAbout(ctx context.Context, text string, number int) (response, error) {
	c, err := j.opening(ctx, j.skill.Output.Number(text))
	if err != nil {
		return response{}, err
	}
	c.step, c.agent.Tools = fmt.Sprint("#again", number), nil
	return c.answer(ctx)
}
