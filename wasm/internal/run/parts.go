package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/model"
)

const (
	// smallestPart is the fewest tokens of a note that are worth a call of their own.
	smallestPart = 64
	// resplits is how often a run starts over with a limit that the server names.
	resplits = 2
	// halvings is how often it then starts over with parts of half the size.
	halvings = 6
)

var (
	cannotSplit = diag.Define(diag.Error, "run.too-long",
		"The request has about {needed} tokens and {model} takes {limit}, and this skill does not say how to combine the answers for parts of the text.",
		"请求约有 {needed} 个 token，而 {model} 最多接受 {limit} 个；此技能也没有说明如何合并分段处理的结果。").
		WithFix("Select less text, give the model a larger context, or add `combine:` to the skill.", "请少选一些文本、调大模型的上下文，或在技能中加上 `combine:`。")
	noRoom = diag.Define(diag.Error, "run.no-room",
		"The request has about {needed} tokens before any part of the note is added, and {model} takes {limit}.",
		"还没有加入笔记内容，请求就已约有 {needed} 个 token，而 {model} 最多接受 {limit} 个。").
		WithFix("Shorten the skill's prompt, or give the model a larger context.", "请缩短技能的提示词，或调大模型的上下文。")
	cannotCombine = diag.Define(diag.Error, "run.answers-too-long",
		"The answers for two parts come to about {needed} tokens, too many to combine: {model} takes {limit}.",
		"两段的结果合计约 {needed} 个 token，无法合并：{model} 最多接受 {limit} 个。").
		WithFix("Have the skill ask for shorter answers, or give the model a larger context.", "请让技能要求更短的回答，或调大模型的上下文。")
	splitting = diag.Define(diag.Info, "run.split", "The text is too long for one request ({model} takes {limit} tokens), so it is read in {count} parts.",
		"文本太长，无法一次发送（{model} 最多接受 {limit} 个 token），已分为 {count} 段处理。")
	halving = diag.Define(diag.Info, "run.halved", "{model} refused the text as too long, so it is read in {count} smaller parts.",
		"{model} 因文本太长而拒绝了请求，已改为分 {count} 段处理。").
		WithFix("Set the model's context size to save the refused calls.", "设置该模型的上下文长度，可省去被拒绝的请求。")
	partFailed = diag.Define(diag.Error, "run.part-failed", "Part {number} of {count} failed, so there is no whole answer.", "第 {number} 段（共 {count} 段）失败，没有得到完整的结果。")
)

// answer asks in one piece if the text fits the model's context, and else in parts.
func (j *job) answer(ctx context.Context) (response, error) {
	if j.thread.aside {
		return j.answerAside(ctx)
	}
	whole, err := j.opening(ctx, j.numbered())
	if err != nil {
		return response{}, err
	}
	needed, limit := whole.tokens(), j.target.ContextTokens
	whole.withRefinements()
	var reply response
	var size partSize
	switch kept := j.kept(); {
	case kept.Conversations != nil:
		reply, err = j.refine(ctx, whole, kept)
	case limit > 0 && j.splittable() && needed+j.replyRoom(limit) > limit:
		if size, err = j.sizeFor(ctx, limit, limit); err != nil {
			return response{}, err
		}
		if size.text < smallestPart {
			return response{}, noRoom.New(size.overhead, j.target.Model, limit)
		}
		reply, err = j.answerInParts(ctx, size)
	case limit > 0 && needed > limit:
		return response{}, cannotSplit.New(needed, j.target.Model, limit)
	case j.rewritesText():
		reply, err = j.rewrite(ctx, whole)
	default:
		reply, err = whole.answerWithin(ctx, limit)
	}
	for round := range resplits + halvings {
		// After a tool call, starting over could repeat a write.
		refusal, tooLong := errors.AsType[*agent.Overflow](err)
		if !tooLong || j.calledTools.Load() || !j.splittable() {
			break
		}
		smaller, sizeErr := j.sizeAfter(ctx, refusal, size, refusal.Limit > 0 && round < resplits)
		switch {
		case sizeErr != nil:
			return response{}, sizeErr
		case smaller.text < smallestPart && smaller.stated > 0 && smaller.overhead > smaller.stated/2 && model.TooLong(refusal.Diagnostic):
			return response{}, noRoom.New(smaller.overhead, j.target.Model, smaller.stated)
		case smaller.text < smallestPart: // the note is not what is too long, so the error stands
			return reply, err
		}
		size = smaller
		j.emit(Event{Restart: true})
		reply, err = j.answerInParts(ctx, size)
	}
	return reply, err
}

// partSize is how a long text is cut, in estimated tokens.
type partSize struct {
	// A request holds at most limit. The prompt takes overhead of that, and the part takes text.
	limit, overhead, text int
	// stated is the limit as the server counts it, for messages. It is 0 when the size was found by halving.
	stated int
}

func (j *job) sizeFor(ctx context.Context, stated, limit int) (partSize, error) {
	bare, err := j.partOpening(ctx, "…")
	if err != nil {
		return partSize{}, err
	}
	overhead := bare.tokens()
	return partSize{limit: limit, overhead: overhead, text: limit - overhead - j.replyRoom(limit-overhead), stated: stated}, nil
}

// sizeAfter goes by the limit in a refusal if that can be trusted, and else halves what was refused.
func (j *job) sizeAfter(ctx context.Context, refusal *agent.Overflow, last partSize, trusted bool) (partSize, error) {
	if trusted {
		return j.sizeFor(ctx, refusal.Limit, refusal.EstimatedLimit())
	}
	size, err := j.sizeFor(ctx, 0, refusal.Estimate-1)
	size.text = (size.limit - size.overhead) / 2
	if last.text > 0 {
		size.text = min(size.text, last.text/2)
	}
	return size, err
}

// failedPart keeps the cause's type, which a plain list would lose.
type failedPart struct {
	diag.List
	cause error
}

func (f failedPart) Unwrap() []error { return []error{f.List, f.cause} }

func (j *job) splittable() bool {
	return j.skill.Output != nil || j.rewritesText() || j.skill.Combine.Concat || j.skill.Combine.Prompt != nil || j.readsMany()
}

// replyRoom is the share of a context that is kept for the answer. One that is joined to the others may be as long as its part.
func (j *job) replyRoom(limit int) int {
	switch longest := j.target.Limit(j.skill.MaxTokens); {
	case longest != nil:
		return min(*longest, limit/2)
	case j.skill.Combine.Concat || j.rewritesText():
		return limit / 2
	}
	return limit / 3
}

// longText is the variable to cut up: the input, unless the prompt reads a longer document.
func (j *job) longText() string {
	if document, _ := j.vars["document"].(string); len(document) > len(j.input) && j.skill.Prompt != nil && j.skill.Prompt.Uses("document") {
		return document
	}
	return j.input
}

// partOpening is the opening with a part in place of the long text. Earlier answers are left out: they were for the whole.
func (j *job) partOpening(ctx context.Context, part string) (*conversation, error) {
	c, err := j.opening(ctx, part)
	c.Part = part
	return c.withInstructions(), err
}

func (j *job) split(size int) ([]string, error) {
	if j.rewritesText() {
		return j.cutBlocks(size), nil
	}
	if j.readsMany() {
		return j.splitNotes(size)
	}
	parts, err := markdown.Split(j.numbered(), size, j.tokensOf)
	return j.skill.Output.NumberParts(parts), err
}

func (j *job) answerInParts(ctx context.Context, size partSize) (response, error) {
	parts, err := j.split(size.text)
	if err != nil {
		return response{}, err
	}
	if size.stated > 0 {
		j.notify(splitting.New(j.target.Model, size.stated, len(parts)))
	} else {
		j.notify(halving.New(j.target.Model, len(parts)))
	}
	return j.answerParts(ctx, parts, size.limit, nil)
}

// answerParts asks about each part and joins the answers. For a refinement, earlier has each part's conversation.
func (j *job) answerParts(ctx context.Context, parts []string, limit int, earlier []Conversation) (response, error) {
	j.partLimit = limit
	if err := j.reserve(ctx, len(parts)); err != nil {
		return response{}, err
	}
	answers, err := j.answerEach(ctx, parts, earlier)
	if err != nil {
		return response{}, err
	}
	joined, err := j.join(ctx, parts, answers, limit)
	joined.conversations = nil
	for _, part := range answers {
		joined.conversations = append(joined.conversations, part.conversations...)
	}
	return joined, err
}

func (j *job) join(ctx context.Context, parts []string, answers []response, limit int) (response, error) {
	if j.skill.Output != nil {
		return j.mergeUsable(answers)
	}
	texts := make([]string, len(answers))
	for i, part := range answers {
		texts[i] = part.text
	}
	if j.rewritesText() {
		return response{text: strings.Join(texts, "\n\n"), parts: texts}, nil
	}
	for i := range texts {
		texts[i] = j.clean(texts[i])
	}
	if j.readsMany() {
		return j.combineNotes(ctx, texts, limit)
	}
	if j.skill.Combine.Concat {
		return response{text: markdown.Join(j.asShown(j.longText()), parts, texts)}, nil
	}
	return j.combine(ctx, texts, limit)
}

func (j *job) answerEach(ctx context.Context, parts []string, earlier []Conversation) ([]response, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency(j.target))
	answers := make([]response, len(parts))
	var counting sync.Mutex
	progress := Progress{Total: len(parts)}
	j.emit(Event{Progress: new(progress)})
	for i, part := range parts {
		group.Go(func() error {
			if ctx.Err() != nil { // a part that is not asked must not use up the budget
				return ctx.Err()
			}
			c, err := j.partOpening(ctx, part)
			switch c.step = fmt.Sprint("#", i+1); {
			case err != nil:
			case earlier != nil:
				answers[i], err = c.goOn(ctx, earlier[i], j.partLimit)
			default:
				answers[i], err = j.answerCovering(ctx, c.withPartCalls(), i)
			}
			if err != nil {
				failure := failedPart{append(diag.List{partFailed.New(i+1, len(parts))}, diag.From(err)...), err}
				if !j.reviewed || !isUnusable(err) {
					return failure
				}
				answers[i].unusable = failure
			}
			counting.Lock()
			defer counting.Unlock()
			progress.Done++
			j.emit(Event{Progress: new(progress)})
			return nil
		})
	}
	return answers, group.Wait()
}

// concurrency is how many requests one model gets at a time. A local server queues them, and a long queue looks like silence.
func concurrency(target model.Target) int {
	if target.Local() {
		return 2
	}
	return 4
}

// partsOf has the text that each conversation was about.
func partsOf(conversations []Conversation) []string {
	parts := make([]string, len(conversations))
	for i, c := range conversations {
		parts[i] = c.Part
	}
	return parts
}

func (j *job) merge(answers []response) response {
	parts := make([]json.RawMessage, len(answers))
	for i, part := range answers {
		parts[i] = part.data
	}
	merged, notices := j.skill.Output.Merge(parts)
	j.notify(notices...)
	return response{text: string(merged), data: merged}
}

// combine has the model join the answers, by halves when they are too long to see at once.
func (j *job) combine(ctx context.Context, texts []string, limit int) (response, error) {
	if len(texts) == 1 || blank(strings.Join(texts, "")) {
		return response{text: texts[0]}, nil
	}
	vars := maps.Clone(j.vars)
	vars["parts"] = texts
	c, err := j.combining(ctx, vars, texts)
	if err != nil {
		return response{}, err
	}
	if j.kept().Conversations != nil {
		c.withInstructions()
	}
	switch needed := c.tokens(); {
	case needed+j.replyRoom(limit) <= limit, len(texts) == 2 && needed < limit:
		return c.answer(ctx)
	case len(texts) == 2:
		return response{}, cannotCombine.New(needed, j.target.Model, limit)
	}
	var halves []string
	for _, half := range [][]string{texts[:len(texts)/2], texts[len(texts)/2:]} {
		combined, err := j.combine(ctx, half, limit)
		if err != nil {
			return response{}, err
		}
		halves = append(halves, combined.text)
	}
	return j.combine(ctx, halves, limit)
}
