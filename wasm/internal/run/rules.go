package run

// A skill's rules: scripts that read the input before the model does, and review its answer.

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
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	// maxRuledKB and maxRuledLines keep the rules within a script's time and memory.
	maxRuledKB, maxRuledLines = 80, 3000
	// mostPieces bounds the further requests of a run, and mostRounds how often the review may ask for some.
	mostPieces, mostRounds = 24, 2
)

var (
	withoutModel = diag.Define(diag.Warning, "run.without-model",
		"No model is set up, so only marked items were read. The prose was not read, nor any picture, file, database or embed.",
		"尚未设置模型，只读取了带标记的条目，没有读取正文叙述，也没有读取图片、文件、数据库和嵌入块。").
		WithFix("Connect a model in the model settings, or give the command --base-url and --model.", "请在模型设置中连接一个模型；使用命令行时请提供 --base-url 和 --model。")
	tooLongForRules = diag.Define(diag.Warning, "run.too-long-for-rules",
		"The text is over {limit} KB or {lines} lines, so its marks were not read.", "文本超过 {limit} KB 或 {lines} 行，未读取其中的标记。").
		WithFix("Select one part at a time.", "请每次选中一部分。")
	ruleFailed = diag.Define(diag.Error, "run.rule-failed", "{script} failed: {reason}", "{script} 运行失败：{reason}")
	ruleSays   = diag.Define(diag.Info, "run.rule-says", "{text}", "{text}")
	unusable   = diag.Define(diag.Warning, "run.unusable-answer",
		"The model gave no usable answer for the whole text, so the result may lack items: {cause}", "模型没有对全文给出可用的回答，结果可能有遗漏：{cause}").
		WithFix("Try a larger model.", "请换一个更大的模型。")
	partUnusable = diag.Define(diag.Warning, "run.unusable-part",
		"The model gave no usable answer for part {number} of {count}, so the result may lack its items: {cause}",
		"模型没有对第 {number} 段（共 {count} 段）给出可用的回答，结果可能有遗漏：{cause}").
		WithFix("Try a larger model.", "请换一个更大的模型。")
	piecesUnread = diag.Define(diag.Warning, "run.pieces-unread",
		"{count} passages that the first answer passed over were not asked about again, or got no usable answer.", "首次回答略过的 {count} 处内容未能再次询问，或没有得到可用的回答。")
)

// ruling is what a script of the rules returns.
type ruling struct {
	Answer json.RawMessage `json:"answer"`
	// Hints is for the templates, and Reading for the review.
	Hints   json.RawMessage `json:"hints"`
	Reading json.RawMessage `json:"reading"`
	// Links is for answer.Basis.
	Links map[int][]int `json:"links"`
	// Ask has pieces of the input for the model to read one at a time.
	Ask     []string    `json:"ask"`
	Notices []diag.Text `json:"notices"`
}

// checked is an answer that was held to its text. Answer is null if the model gave none, and Faults has codes.
type checked struct {
	Text   string          `json:"text,omitempty"`
	Answer json.RawMessage `json:"answer"`
	Faults []string        `json:"faults"`
}

// mayGoWithout reports whether the rules alone may answer where choosing a model failed.
func (j *job) mayGoWithout(err error) bool {
	hasOtherWork := j.skill.Search != nil || j.skill.Save.Fill != nil
	return j.isRuled() && !hasOtherWork && j.outer == nil && !j.NeedsModel && model.NoneSetUp(err)
}

// isRuled is false where the user has added words or a follow-up, which may ask for other than the marks say.
func (j *job) isRuled() bool {
	return j.skill.Rules != nil && len(j.request.Refinements) == 0 && blank(j.bound.Words)
}

func (j *job) callRule(ctx context.Context, rule *skill.Script, params map[string]any) (r ruling, err error) {
	params["params"], params["openRows"] = j.vars["params"], j.vars[skill.OpenRowsVariable]
	outcome, err := j.Tools.RunScript(ctx, script.Job{File: rule.File, Source: rule.Source, Params: json.RawMessage(textutil.JSON(params)), Timeout: j.skill.ToolTimeout})
	switch {
	case err != nil:
		return r, err
	case !outcome.Success:
		return r, ruleFailed.New(rule.File, outcome.Error)
	case len(outcome.Data) == 0:
		return r, nil
	}
	if err = json.Unmarshal(outcome.Data, &r); string(r.Answer) == "null" {
		r.Answer = nil
	}
	if err == nil && r.Answer != nil {
		r.Answer, err = j.skill.Output.Read(string(r.Answer))
	}
	if err != nil {
		return r, ruleFailed.New(rule.File, err)
	}
	return r, nil
}

// readMarks gives the templates their hints. It returns nil if the skill has no rules, or the text is too long for them.
func (j *job) readMarks(ctx context.Context) (*ruling, error) {
	if j.skill.Rules == nil || !j.skill.Output.Cites() {
		return nil, nil
	}
	text := j.asShown(j.longText())
	var lines []answer.Line
	if len(text) <= maxRuledKB<<10 {
		lines = answer.Structure(text, j.base)
	}
	if lines == nil || len(lines) > maxRuledLines {
		j.notify(tooLongForRules.New(maxRuledKB, maxRuledLines))
		return nil, nil
	}
	read, err := j.callRule(ctx, j.skill.Rules.Read, map[string]any{"lines": lines})
	j.vars[skill.HintsVariable] = answer.Value(read.Hints)
	return &read, err
}

// answerAlone is the answer of a run that has no model. With nothing marked, the run fails for that lack.
func (j *job) answerAlone(ctx context.Context) (response, error) {
	read, err := j.readMarks(ctx)
	if err != nil {
		return response{}, err
	}
	if j.notify(withoutModel.New()); read == nil || read.Answer == nil || j.skill.Output.Empty(read.Answer) {
		return response{}, j.lacksModel
	}
	return j.ruled(*read, nil), nil
}

// answerByRules has the model's answer reviewed, if the skill has a script for that.
func (j *job) answerByRules(ctx context.Context) (response, error) {
	read, err := j.readMarks(ctx)
	if err != nil {
		return response{}, err
	}
	j.reviewed = read != nil && j.skill.Rules.Review != nil && j.isRuled()
	reply, failure := j.answerFromSources(ctx)
	if !j.reviewed || failure != nil && !isUnusable(failure) {
		return reply, failure
	}
	j.sight.pictured = slices.ContainsFunc(reply.conversations, hasPictures)
	basis, err := j.basis(ctx)
	if err != nil {
		return response{}, err
	}
	basis.Links = read.Links
	first, notices := j.check(reply.data, basis)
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
	return j.ruled(verdict, reply.conversations), nil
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

func (j *job) check(data json.RawMessage, basis answer.Basis) (checked, diag.List) {
	result := checked{Faults: []string{}}
	if data == nil {
		return result, nil
	}
	grounded, emptied := j.skill.Output.Ground(data, basis)
	located, changed, misnumbered := j.skill.Output.Locate(grounded, basis)
	notices := answer.Notices(emptied, changed)
	for _, notice := range notices {
		result.Faults = append(result.Faults, notice.Code)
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
			piece, _ := j.check(reply.data, answer.Basis{Texts: append([]string{text}, basis.Texts[1:]...), Day: basis.Day, Examples: basis.Examples})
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

// ruled puts the rules' answer in the model's place in each conversation, so that a follow-up goes on from what the user saw.
func (j *job) ruled(verdict ruling, conversations []Conversation) response {
	for _, notice := range verdict.Notices {
		j.notify(ruleSays.New(notice.Filled()))
	}
	parts := make([]string, len(conversations))
	for i, c := range conversations {
		parts[i] = c.Part
	}
	for i, share := range j.skill.Output.Share(verdict.Answer, parts) {
		said := conversations[i].Transcript
		conversations[i].Transcript = said[:len(said)-1].With(model.Say("assistant", string(share)))
	}
	return response{text: string(verdict.Answer), data: verdict.Answer, conversations: conversations, settled: true}
}
