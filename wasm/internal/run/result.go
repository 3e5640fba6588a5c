package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/template"
)

var (
	noneFound   = diag.Define(diag.Info, "run.none-found", "/{skill} found nothing in the text.", "/{skill} 没有在文本中找到任何内容。")
	emptyResult = diag.Define(diag.Error, "run.empty-result", "The result of /{skill} came out empty, so nothing is inserted.", "/{skill} 的结果为空，未插入任何内容。").
			WithFix("Check the skill's template, or try again.", "请检查技能的模板，或重试。")
)

// inputVariables are the variables that hold the user's text.
var inputVariables = []string{"selection", "input", "blockContent", "document"}

// incomplete is a failure beside which some of the answer arrived.
type incomplete struct {
	error
	text string
}

func (i *incomplete) Unwrap() error { return i.error }

func (j *job) withPartial(err error, text string) error {
	if blank(text) || j.skill.Output != nil && !j.thread.aside {
		return err
	}
	cleaned, _ := markdown.Clean(text, j.ownText())
	return &incomplete{err, cleaned}
}

func (j *job) clean(reply string) string {
	cleaned, notices := markdown.Clean(reply, j.ownText())
	j.notifyFiltered(notices)
	return cleaned
}

// notifyFiltered leaves it to an edit to tell of what the filter does to its new text.
func (j *job) notifyFiltered(notices diag.List) {
	if j.blocks == nil || !j.answersInOwnWords() {
		j.notify(notices...)
	}
}

// finish turns an answer into the Markdown for the note.
func (j *job) finish(ctx context.Context, reply response) (*Result, error) {
	reply = j.withoutRemarks(reply)
	j.settleTurn(reply)
	result := &Result{Reply: reply.text, Insert: j.skill.Insert, Acted: j.acted, Kept: j.keep(reply), WithoutModel: j.lacksModel != nil}
	vars := maps.Clone(j.vars)
	if j.skill.Uses("toolCalls") {
		vars["toolCalls"] = callVariables(reply.conversations)
	}
	switch {
	case reply.data != nil:
		var err error
		if result.Data, err = j.finalData(ctx, reply); err != nil {
			return nil, err
		}
		data := answer.Value(result.Data)
		vars["data"], vars["text"] = data, reply.text
		if properties, ok := data.(map[string]any); ok {
			maps.Copy(vars, properties)
		}
		if err := j.dropRepeats(ctx, vars, result); err != nil || result.Repeated {
			return result, err
		}
	case j.onlySteps():
		vars["text"] = j.stepTexts()
	default:
		text, err := j.linked(ctx, j.clean(reply.text), false)
		if err != nil {
			return nil, err
		}
		vars["text"] = template.Markdown(text)
	}
	wantedTags, err := j.wantedTags(ctx, vars)
	if err == nil {
		err = j.saveRows(ctx, vars, result)
	}
	if err != nil {
		return nil, err
	}
	savesElse := wantedTags != nil || j.destination != nil || result.Rows != nil
	if result.Data != nil && j.skill.Output.Empty(result.Data) {
		j.notify(noneFound.New(j.skill.ID))
	} else if result.Markdown, err = j.layOut(ctx, vars, result); emptyResult.Matches(err) && j.acted != nil {
		j.notify(onlyActed.New(j.skill.ID, strings.Join(j.acted, ", ")))
	} else if err != nil && (!savesElse || !emptyResult.Matches(err)) {
		return nil, err
	}
	if j.onlySteps() {
		result.Reply = result.Markdown
	}
	if result.Remember, err = j.remember(ctx, vars); err != nil {
		return nil, err
	}
	if err := cmp.Or(j.saveTags(ctx, wantedTags, result), j.saveCards(ctx, vars, result)); err != nil {
		return nil, err
	}
	return result, j.edit(ctx, result, reply)
}

// finalData is an answer as a template gets it, with its sources in place of their numbers.
func (j *job) finalData(ctx context.Context, reply response) (json.RawMessage, error) {
	if reply.settledOn != nil {
		data, notices := j.skill.Output.Settle(reply.data, *reply.settledOn)
		j.notify(notices...)
		return data, nil
	}
	basis, err := j.basis(ctx)
	if err != nil {
		return nil, err
	}
	basis.Parts = partsOf(reply.conversations)
	data, notices := j.grounded(ctx, reply.data, basis, j.skill.Output.Anchor)
	j.notify(notices...)
	return data, nil
}

// anchoring ties the items of an answer to their places in the input.
type anchoring func(json.RawMessage, answer.Basis) (json.RawMessage, diag.List)

// grounded holds a model's answer to its basis, whether or not rules then review it.
func (j *job) grounded(ctx context.Context, data json.RawMessage, basis answer.Basis, anchor anchoring) (json.RawMessage, diag.List) {
	data, respelled := j.withPlainTags(ctx, data)
	data, emptied := j.skill.Output.Ground(data, basis)
	data, changed := anchor(data, basis)
	return data, append(respelled, answer.Notices(emptied, changed)...)
}

// callVariables lets a template show what a tool returned, where a model would copy it badly.
func callVariables(conversations []Conversation) (calls []any) {
	for _, conversation := range conversations {
		for _, made := range conversation.Calls {
			call := map[string]any{"name": made.Name, "ok": made.OK}
			for key, value := range map[string][]byte{"arguments": []byte(made.Arguments), "data": []byte(made.Data)} {
				if json.Valid(value) {
					call[key] = answer.Value(value)
				}
			}
			calls = append(calls, call)
		}
	}
	return calls
}

func (j *job) layOut(ctx context.Context, vars map[string]any, result *Result) (text string, err error) {
	switch {
	case j.skill.Template != nil:
		text, err = j.skill.Template.RenderMarkdown(ctx, vars, j.Now)
	case j.destination != nil: // The rows are the result.
	case result.Data != nil:
		text = j.skill.Output.Layout(result.Data, j.skill.Body)
	default:
		text = fmt.Sprint(vars["text"])
	}
	if err == nil {
		text, err = j.linked(ctx, text, true)
	}
	if err != nil {
		return "", err
	}
	return j.seal(ctx, text)
}

// seal is the last thing that happens to any result, so that nothing put together from safe pieces is unsafe.
func (j *job) seal(ctx context.Context, text string) (string, error) {
	text, unlinked := markdown.Link(text, func(id string) (string, bool, error) { return j.tools.Title(ctx, id) })
	text, removed := markdown.Safe(text, j.ownText())
	j.notify(unlinked...)
	j.notifyFiltered(removed)
	if blank(text) {
		return "", emptyResult.New(j.skill.ID)
	}
	return strings.Trim(text, "\n"), nil
}

// remember leaves an attribute alone when its template comes to nothing, since an empty value would delete it.
func (j *job) remember(ctx context.Context, vars map[string]any) (map[string]string, error) {
	attrs := maps.Clone(j.remembered)
	for _, remembered := range j.skill.Remember {
		value, err := remembered.Value.Render(ctx, vars, j.Now)
		if err != nil {
			return nil, err
		}
		if !blank(value) {
			attrs[remembered.Attr] = strings.TrimSpace(value)
		}
	}
	return attrs, nil
}
