package run

// How the passages that a search found are numbered, written and fitted to the model.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/retrieve"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/template"
	"siyuan-copilot/wasm/internal/textutil"
)

var fewerSources = diag.Define(diag.Info, "run.fewer-sources", "{model} has room for {sent} of the {found} passages that were found.",
	"找到 {found} 个片段，{model} 的上下文只容得下其中 {sent} 个。")

func (p Passage) size() int {
	return retrieve.Passage{Title: p.Title, Heading: p.Heading, Markdown: p.Text}.Size()
}

func (p Passage) written(chinese bool) string {
	head := p.Title
	if p.Heading != "" && p.Heading != p.Title {
		head += " › " + p.Heading
	}
	var remarks []string
	if p.Date != "" {
		remarks = append(remarks, p.Date)
	}
	if p.Own && chinese {
		remarks = append(remarks, "AI 生成")
	} else if p.Own {
		remarks = append(remarks, "AI-written")
	}
	if remarks != nil {
		head += " (" + strings.Join(remarks, ", ") + ")"
	}
	return fmt.Sprintf("[%d] %s\n%s", p.Number, asData(textutil.OneLine(head)), asData(strings.TrimSpace(p.Text)))
}

// asData keeps a note's text from passing for a number of ours, or for the special token that opens a role.
func asData(text string) string {
	return strings.NewReplacer("<|", "< |", "<｜", "< ｜", "<start_of_turn>", "< start_of_turn>", "[INST]", "[ INST]").Replace(answer.Unnumbered(text))
}

func (j *job) inChinese() bool { return j.vars["inputLanguage"] == "Chinese" }

func (j *job) listing(passages []Passage) (listing template.Listing) {
	for _, p := range passages {
		listing = append(listing, template.Entry{Text: p.written(j.inChinese()), Members: map[string]any{
			"number": p.Number, "id": p.ID, "noteId": p.NoteID, "title": p.Title, "path": p.Path, "heading": p.Heading,
			"date": p.Date, "text": asData(p.Text), "own": p.Own,
		}})
	}
	return listing
}

func (j *job) showSources(passages []Passage) { j.vars[skill.SourcesVariable] = j.listing(passages) }

// all is the earlier passages, and the fresh ones numbered on from them.
func (s searched) all() []Passage {
	fresh := slices.Clone(s.fresh)
	if s.newestFirst {
		sort.SliceStable(fresh, func(a, b int) bool {
			return fresh[b].Own && !fresh[a].Own || fresh[a].Own == fresh[b].Own && fresh[a].Date > fresh[b].Date
		})
	}
	for i := range fresh {
		fresh[i].Number = len(s.earlier) + i + 1
	}
	return slices.Concat(s.earlier, fresh)
}

// answerFromSources is answer, for a skill that may have a search.
func (j *job) answerFromSources(ctx context.Context) (reply response, err error) {
	if j.skill.Search == nil {
		return j.answer(ctx)
	}
	request := j.request
	defer func() {
		j.request = request
		j.showSources(j.searched.all())
	}()
	if kept := j.kept(); len(kept.Conversations) == 1 && kept.Limit == 0 && len(j.searched.earlier) > 0 {
		var asked bool
		if reply, asked, err = j.followUp(ctx, kept.Conversations[0]); asked {
			return reply, err
		}
		j.request = request
	}
	return j.answerAfresh(ctx)
}

// followUp sends the fresh passages with the user's words. asked is false if the conversation has no room for them.
func (j *job) followUp(ctx context.Context, earlier Conversation) (reply response, asked bool, err error) {
	words := j.lastRefinement().Instruction
	if fresh := j.searched.all()[len(j.searched.earlier):]; len(fresh) > 0 {
		form := "More sources:\n\n%s\n\nFollow-up: %s"
		if j.inChinese() {
			form = "补充资料：\n\n%s\n\n追问：%s"
		}
		words = fmt.Sprintf(form, j.listing(fresh), words)
	}
	// After a tool call, starting over could repeat a write.
	mustGoOn, limit := earlier.Transcript.CalledTools(), j.target.ContextTokens
	if needed := (model.Request{Messages: earlier.Transcript.Adding(words)}).EstimatedTokens(); !mustGoOn && limit > 0 && needed+j.replyRoom(limit) > limit {
		return reply, false, nil
	}
	j.request.Refinements = slices.Clone(j.request.Refinements)
	j.request.Refinements[len(j.request.Refinements)-1].Instruction = words
	j.searched.shrinks = !mustGoOn
	reply, err = j.answer(ctx)
	return reply, !j.mayShrink(err), err
}

// answerAfresh puts the passages in the skill's own prompt: as many as fit, the best first.
func (j *job) answerAfresh(ctx context.Context) (response, error) {
	s := &j.searched
	j.forgetConversation()
	fresh, pool := s.fresh, inTurns(s.fresh, j.citedFirst(s.earlier))
	keep := func(count int) {
		s.fresh = fresh[:len(slices.DeleteFunc(slices.Clone(pool[:count]), func(p Passage) bool { return p.Number > 0 }))]
		j.showSources(slices.DeleteFunc(s.all(), func(p Passage) bool {
			return p.Number <= len(s.earlier) && !slices.ContainsFunc(pool[:count], func(kept Passage) bool { return kept.Number == p.Number })
		}))
	}
	for count, limit := len(pool), j.target.ContextTokens; ; {
		count = j.fitting(ctx, count, limit, keep)
		keep(count)
		s.shrinks = count > 1
		reply, err := j.answer(ctx)
		if count <= 1 || !j.mayShrink(err) {
			if err == nil && count < len(pool) {
				j.notify(fewerSources.New(j.target.Model, count, len(pool)))
			}
			return reply, err
		}
		j.emit(Event{Restart: true})
		if refusal, _ := errors.AsType[*agent.Overflow](err); refusal.Limit > 0 && limit == j.target.ContextTokens {
			count, limit = count-1, refusal.EstimatedLimit()
		} else {
			count /= 2
		}
	}
}

// fitting is how many passages leave room for the answer, and at least one.
// Beside a text that is read in parts, or a thread that can be cut, they may take a third.
func (j *job) fitting(ctx context.Context, most, limit int, keep func(count int)) int {
	if limit == 0 || most <= 1 {
		return most
	}
	return 1 + sort.Search(most-1, func(i int) bool {
		keep(i + 2)
		shown, _ := j.vars[skill.SourcesVariable].(template.Listing)
		c, err := j.opening(ctx, j.numbered())
		fits := err != nil || c.withRefinements().tokens()+j.replyRoom(limit) <= limit
		return !fits && (!j.splittable() && len(j.request.Refinements) == 0 || model.EstimateTokens(shown.String()) > limit/3)
	})
}

// shrinksSources is true when a server's refusal is better met with fewer passages than with a cut through them.
func (c *conversation) shrinksSources(limit int) bool {
	return c.job.searched.shrinks && !c.job.calledTools.Load() && (limit == 0 || c.tokens() <= limit)
}

func (j *job) mayShrink(err error) bool {
	_, tooLong := errors.AsType[*agent.Overflow](err)
	return tooLong && !j.calledTools.Load()
}

// forgetConversation has the earlier turns rebuilt from their words. A turn loses its citations
// unless its numbers are known to name the same passages as now.
func (j *job) forgetConversation() {
	kept := j.kept()
	if len(kept.Conversations) > 1 && len(j.searched.fresh) == 0 || slices.ContainsFunc(kept.Conversations, func(c Conversation) bool { return c.Transcript.CalledTools() }) {
		j.searched.fresh = nil
		return
	}
	kept.Conversations = nil
	j.request.Kept, j.request.Refinements = &kept, slices.Clone(j.request.Refinements)
	for i, refinement := range j.request.Refinements {
		then, now := tracedPassages(refinement), j.searched.earlier
		isKnown := len(then) > 0 && slices.EqualFunc(then, now[:min(len(then), len(now))], func(a, b Passage) bool { return a.ID == b.ID })
		if j.cites() && !isKnown {
			j.request.Refinements[i].Reply = answer.Citing{}.Check(refinement.Reply).Text
		}
	}
}

func (j *job) citedFirst(earlier []Passage) []Passage {
	earlier = slices.Clone(earlier)
	cited := func(at int) bool {
		return strings.Contains(j.lastRefinement().Reply, plainCitation(earlier[at].Number))
	}
	sort.SliceStable(earlier, func(a, b int) bool { return cited(a) && !cited(b) })
	return earlier
}
