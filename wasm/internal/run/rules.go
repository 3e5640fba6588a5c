package run

// A skill's rules: calling its scripts, and making a run's answer of what they return.

import (
	"context"
	"encoding/json"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

// maxRuledKB and maxRuledLines keep the rules within a script's time and memory.
const maxRuledKB, maxRuledLines = 80, 3000

var (
	withoutModel = diag.Define(diag.Warning, "run.without-model",
		"No model is set up, so only marked items were read. The prose was not read, nor any picture, file, database or embed.",
		"尚未设置模型，只读取了带标记的条目，没有读取正文叙述，也没有读取图片、文件、数据库和嵌入块。").
		WithFix("Connect a model in the model settings.", "请在模型设置中连接一个模型。").
		WithCommandFix("To read it too, name a model server with --base-url or OPENAI_BASE_URL (Ollama's is localhost:11434), or set SIYUAN_BASE_URL to use the models of a running SiYuan.")
	tooLongForRules = diag.Define(diag.Warning, "run.too-long-for-rules",
		"The text is over {limit} KB or {lines} lines, so its marks were not read.", "文本超过 {limit} KB 或 {lines} 行，未读取其中的标记。").
		WithFix("Select one part at a time.", "请每次选中一部分。")
	ruleFailed = diag.Define(diag.Error, "run.rule-failed", "{script} failed: {reason}", "{script} 运行失败：{reason}")
	ruleSays   = diag.Define(diag.Info, "run.rule-says", "{text}", "{text}")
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

// mayGoWithout reports whether the rules alone may answer where choosing a model failed.
func (j *job) mayGoWithout(err error) bool {
	hasOtherWork := j.skill.Search != nil || j.skill.Save.Fill != nil
	return j.isRuled() && !hasOtherWork && j.outer == nil && !j.NeedsModel && model.NoneSetUp(err)
}

// isRuled is false where the user has added words or a follow-up, which may ask for other than the marks say.
func (j *job) isRuled() bool {
	return j.skill.Rules != nil && len(j.request.Refinements) == 0 && blank(j.bound.Words)
}

func ruleJob(of *skill.Skill, rule *skill.Rule) script.Job {
	return script.Job{File: rule.File, Source: rule.Source, Modules: rule.Modules, Key: of.Fingerprint + " " + rule.File, Timeout: of.ToolTimeout}
}

func (j *job) callRule(ctx context.Context, rule *skill.Rule, params map[string]any) (r ruling, err error) {
	params["params"], params["openRows"] = j.vars["params"], j.vars[skill.OpenRowsVariable]
	call := ruleJob(j.skill, rule)
	call.Params = json.RawMessage(textutil.JSON(params))
	outcome, err := j.Tools.RunScript(ctx, call)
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
	basis, err := j.basis(ctx)
	return j.ruled(*read, basis, nil), err
}

// ruled puts the rules' answer in the model's place in each conversation, so that a follow-up goes on from what the user saw.
func (j *job) ruled(verdict ruling, basis answer.Basis, conversations []Conversation) response {
	for _, notice := range verdict.Notices {
		j.notify(ruleSays.New(notice.Filled()))
	}
	for i, share := range j.skill.Output.Share(verdict.Answer, partsOf(conversations)) {
		said := conversations[i].Transcript
		conversations[i].Transcript = said[:len(said)-1].With(model.Say("assistant", string(share)))
	}
	return response{text: string(verdict.Answer), data: verdict.Answer, conversations: conversations, settledOn: &basis}
}
