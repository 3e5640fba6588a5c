package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	unsentCitation = diag.Define(diag.Warning, "run.unsent-citation", "Removed the citation {numbers}: the model was given no such source.", "已移除引用 {numbers}：模型并没有收到这样的来源。")
	addedCitation  = diag.Define(diag.Info, "run.added-citation", "Added the citation {numbers} where the answer repeats that source's words.", "回答中有句子与来源的原文一致，已补上引用 {numbers}。")
	noCitation     = diag.Define(diag.Warning, "run.no-citation", "The answer cites no source, so it may not come from your notes.", "回答没有引用任何来源，内容不一定出自你的笔记。")
	strayFigures   = diag.Define(diag.Warning, "run.stray-figures", "No source has these figures as they are written: {figures}", "来源中找不到这些数字：{figures}")
	uncitedClaims  = diag.Define(diag.Warning, "run.uncited-claims", "Sentences that cite no source: {count}. They may not come from your notes.", "有 {count} 句话没有标注来源，不一定出自你的笔记。")
)

func (j *job) cites() bool { return j.skill.Search.Cite && j.skill.Output == nil && !j.onlySteps() }

func plainCitation(number int) string { return fmt.Sprintf("[%d]", number) }

// finishWithSources is finish, for a skill that may have a search.
func (j *job) finishWithSources(ctx context.Context, reply response) (*Result, error) {
	if j.skill.Search == nil {
		return j.finish(ctx, reply)
	}
	j.traceSearch()
	sent, said := j.searched.all(), reply.text
	var cited []int
	if j.cites() && !blank(said) {
		said, cited = j.checkCitations(&reply, sent)
	}
	result, err := j.finish(ctx, reply)
	if emptyResult.Matches(err) && reply.data != nil { // The model chose none of the sources.
		j.notify(noneFound.New(j.skill.ID))
		result, err = &Result{Insert: j.skill.Insert, Kept: j.keep(reply)}, nil
	}
	if err != nil {
		return nil, err
	}
	if !j.onlySteps() {
		result.Reply = said
	}
	if result.Kept != nil {
		result.Kept.Passages = sent
	}
	for _, p := range sent {
		isLinked := !j.cites() && (strings.Contains(result.Markdown, "(("+p.ID) || strings.Contains(result.Markdown, "(("+p.NoteID))
		result.Sources = append(result.Sources, Source{
			Number: p.Number, ID: p.ID, Title: p.Title, Date: p.Date, Excerpt: excerpt(p.Text, j.searched.asked.Query+"\n"+said), Own: p.Own,
			Cited: isLinked || slices.Contains(cited, p.Number),
		})
	}
	return result, nil
}

// checkCitations turns the reply's citations into references. It returns the reply with plain ones, which later turns see
// in place of the model's own: a number that was removed may by then name a source.
func (j *job) checkCitations(reply *response, sent []Passage) (plain string, cited []int) {
	asked := []string{j.bound.Words, j.input, dayOf(j.Now)}
	for _, refinement := range j.request.Refinements {
		asked = append(asked, refinement.Instruction)
	}
	citing := answer.Citing{Question: strings.Join(asked, "\n"), Write: plainCitation}
	if j.rewrites() {
		citing.Stays = j.input
	}
	for _, p := range j.shown(sent, reply.conversations) {
		citing.Sources = append(citing.Sources, answer.Evidence{Number: p.Number, Label: p.Title + " " + p.Heading + " " + p.Date, Text: p.Text, Own: p.Own})
	}
	said := markdown.Unfenced(reply.text, j.input)
	checked := citing.Check(said)
	j.notifyOfCitations(checked)
	if len(reply.conversations) == 1 && !reply.conversations[0].Transcript.CalledTools() && !blank(checked.Text) {
		transcript := reply.conversations[0].Transcript
		reply.conversations[0].Transcript = transcript[:len(transcript)-1].With(model.Say("assistant", checked.Text))
	}
	citing.Write = func(number int) string { return markdown.Reference(sent[number-1].ID, plainCitation(number)) }
	reply.text = citing.Check(said).Text
	for i, part := range reply.parts {
		reply.parts[i] = citing.Check(markdown.Unfenced(part, j.input)).Text
	}
	return checked.Text, checked.Cited
}

// shown leaves out the passages that a template passed over, and the earlier ones that the context no longer holds.
// All count if none is recognised, since a template may show only their titles.
func (j *job) shown(passages []Passage, conversations []Conversation) []Passage {
	const telling = 20 // characters
	var prompts, answers strings.Builder
	for _, conversation := range conversations {
		for _, message := range conversation.Transcript[:max(len(conversation.Transcript)-1, 0)] {
			if message.Role == "assistant" {
				answers.WriteString(message.Text())
			} else {
				prompts.WriteString(message.Text())
			}
		}
	}
	isHidden := func(p Passage) bool {
		first, _, _ := strings.Cut(asData(strings.TrimSpace(p.Text)), "\n")
		start := []rune(first)
		return !strings.Contains(prompts.String(), string(start[:min(len(start), telling)]))
	}
	if !slices.ContainsFunc(passages, func(p Passage) bool { return !isHidden(p) }) {
		return passages
	}
	return slices.DeleteFunc(slices.Clone(passages), func(p Passage) bool {
		return isHidden(p) && (p.Number > len(j.searched.earlier) || !strings.Contains(answers.String(), plainCitation(p.Number)))
	})
}

func (j *job) notifyOfCitations(checked answer.Citations) {
	written := func(numbers []int) (text string) {
		for _, number := range numbers {
			text += plainCitation(number)
		}
		return text
	}
	if checked.Unsent != nil {
		j.notify(unsentCitation.New(written(checked.Unsent)))
	}
	if checked.Added != nil {
		j.notify(addedCitation.New(written(checked.Added)))
	}
	if checked.Figures != nil {
		j.notify(strayFigures.New(strings.Join(checked.Figures, ", ")))
	}
	if len(j.searched.all()) == 0 {
		return
	}
	if checked.Cited == nil {
		j.notify(noCitation.New())
	} else if checked.Uncited > 0 {
		j.notify(uncitedClaims.New(checked.Uncited))
	}
}

func excerpt(passage, about string) string {
	const longest = 140
	return textutil.Cut(textutil.OneLine(answer.Closest(passage, about)), longest)
}
