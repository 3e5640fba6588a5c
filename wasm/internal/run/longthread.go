package run

import (
	"context"
	"errors"
	"slices"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/prose"
)

var (
	turnsLeftOut = diag.Define(diag.Warning, "run.turns-left-out", "The thread is too long for {model}, so it was not given {count} of the earlier answers.", "对话太长，超出 {model} 的上下文，之前的回答中有 {count} 条没有发送。").
			WithFix("Say again what still matters, or give the model a larger context.", "请重申仍然重要的内容，或调大模型的上下文。")
	textCut = diag.Define(diag.Warning, "run.text-cut", "The thread is too long for {model}, so the middle of its longest text was left out.", "对话太长，超出 {model} 的上下文，其中最长的文本略去了中间部分。").
		WithFix("Select the part that you are asking about, or give the model a larger context.", "请只选中要问的部分，或调大模型的上下文。")
)

const elision = "[…]"

// answerWithin takes a turn with as much of the thread as the model has room for. All of it is kept for the next.
func (c *conversation) answerWithin(ctx context.Context, limit int) (reply response, err error) {
	if c.opened == 0 || c.shrinksSources(limit) {
		return c.answer(ctx)
	}
	const tries = 5
	whole, refused := c.Transcript, 0
	for range tries {
		c.Transcript = whole
		notices := c.fit(limit)
		c.dropPattern()
		if refused > 0 && c.tokens() >= refused {
			break
		} else if refused > 0 {
			c.job.emit(Event{Step: c.step, Restart: true})
		}
		if reply, err = c.answer(ctx); err == nil {
			said := &reply.conversations[0].Transcript
			*said = whole.With((*said)[len(c.Transcript):]...)
			c.job.notify(notices...)
		}
		refusal, tooLong := errors.AsType[*agent.Overflow](err)
		if !tooLong || c.calledTools {
			break
		}
		if refused, limit = refusal.Estimate, refusal.Estimate*2/3; refusal.Limit > 0 {
			limit = min(refusal.EstimatedLimit(), refused-1)
		}
	}
	return reply, err
}

func tokensOf(messages ...model.Message) int {
	return model.Request{Messages: messages}.EstimatedTokens()
}

// fit leaves out the oldest middle turns, then the first answer, and at last what this follow-up needs least.
func (c *conversation) fit(limit int) (notices diag.List) {
	t, thread := c.Transcript, &c.job.thread
	var starts []int // of the follow-ups, the last of which is being asked
	for i := c.opened + 1; i < len(t); i++ {
		if t[i].Role == "user" && t[i-1].Role == "assistant" {
			starts = append(starts, i)
		}
	}
	if limit == 0 || starts == nil {
		return nil
	}
	const remark = 300 // tokens
	needsAnswer := thread.aside || thread.asking >= prose.Sometimes && !thread.shaped
	room := min(tokensOf(t[len(t)-2]), limit/2)
	if needsAnswer {
		room = min(remark, limit/4)
	}
	excess, left := c.tokens()+room-limit, 0
	// The turn that holds the latest version of the work stays. Turns with tools' results go after the others.
	version, gone := len(starts)-len(thread.intents)+thread.version-1, make([]bool, len(t))
	for _, withTools := range []bool{false, true} {
		for k := 0; k < len(starts)-2 && excess > 0; k++ {
			if turn := t[starts[k]:starts[k+1]]; k != version && turn.CalledTools() == withTools {
				excess, left = excess-tokensOf(turn...), left+1
				copy(gone[starts[k]:], slices.Repeat([]bool{true}, len(turn)))
			}
		}
	}
	c.Transcript = nil
	for i, message := range t {
		if i == starts[0]-1 && excess > 0 && version >= 0 {
			excess, left, message = excess-tokensOf(message), left+1, model.Say("assistant", elision)
		}
		if !gone[i] {
			c.Transcript = append(c.Transcript, message)
		}
	}
	// A remark goes before the work that an instruction is more likely about.
	if k := len(starts) - 2; excess > 0 && !needsAnswer && k >= 0 && k != version {
		turn, end := t[starts[k]:starts[k+1]], len(c.Transcript)-1
		c.Transcript, excess, left = slices.Delete(c.Transcript, end-len(turn), end), excess-tokensOf(turn...), left+1
	}
	switch last := len(c.Transcript) - 1; {
	case excess <= 0:
	case !needsAnswer: // An instruction can be followed afresh.
		c.Transcript, left = c.Transcript[:last-1].Adding(c.Transcript[last].Text()), left+1
	case c.cutLongest(c.tokens() + room - limit):
		notices = append(notices, textCut.New(c.job.target.Model))
	}
	if left > 0 {
		notices = append(notices, turnsLeftOut.New(c.job.target.Model, left))
	}
	return notices
}

// cutLongest shortens the input and the tools' results. The instructions, the answers and the question stay whole.
func (c *conversation) cutLongest(excess int) (cut bool) {
	const shortest = 50 // tokens
	for excess > 0 {
		at, part, most := 0, 0, 2*shortest
		for i, message := range c.Transcript[:len(c.Transcript)-1] {
			for k := range message.Parts {
				size := model.EstimateTokens(model.Message{Parts: message.Parts[k : k+1]}.Text())
				if size > most && (message.Role == "user" || message.Role == "tool") {
					at, part, most = i, k, size
				}
			}
		}
		if most == 2*shortest {
			break
		}
		parts, keep := slices.Clone(c.Transcript[at].Parts), max(most-excess-shortest/2, shortest)
		text := &parts[part].Text
		if result := parts[part].Result; result != nil {
			parts[part].Result = new(*result)
			text = &parts[part].Result.Text
		}
		runes := []rune(*text)
		half := int(int64(len(runes)) * int64(keep) / int64(most) / 2)
		*text = string(runes[:half]) + "\n" + elision + "\n" + string(runes[len(runes)-half:])
		c.Transcript[at].Parts, excess, cut = parts, excess-max(most-model.EstimateTokens(*text), 1), true
	}
	return cut
}
