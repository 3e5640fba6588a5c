package run

import (
	"cmp"
	"context"
	"sort"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/skill"
)

// The tokens of the text around the cursor: for a model whose context size is not known, and at most.
const usualSurroundings, mostSurroundings = 2000, 6000

var (
	readAround = diag.Define(diag.Info, "run.read-around", "Nothing is selected, so the note was read as context.", "没有选中内容，已读取本笔记作为上下文。")
	cutAround  = diag.Define(diag.Info, "run.cut-around",
		"The note is long, so only {read} of its {all} characters were read as context: those nearest the cursor.", "笔记较长，只读取了光标附近的 {read} 个字符作为上下文（共 {all} 个）。").
		WithFix(`To work on all of it, say "this note" or add --whole.`, "如需处理整篇，请写明“全文”或加上 --whole。")
)

// surroundings are the note's text on both sides of the cursor, uncut.
type surroundings struct{ before, after string }

// readSurroundings gives textBefore and textAfter to a run that has no selection. They leave out its input.
func (j *job) readSurroundings(ctx context.Context) error {
	in := j.request.Input
	if !j.skill.Uses("textBefore") && !j.skill.Uses("textAfter") {
		return nil
	}
	switch {
	case !blank(in.Selection) || j.scope == skill.InputDocument:
	case j.pages.shown == nil:
		j.around.before = cmp.Or(in.Document, strings.TrimSpace(in.Above+"\n\n"+in.Block))
	default:
		if err := j.readWhole(ctx); err != nil {
			return err
		}
		before, after := cmp.Or(j.pages.whole, j.pages.shown).Around(in.BlockID)
		j.around = surroundings{before.Text(), after.Text()}
	}
	if at := strings.LastIndex(j.around.before, j.input); !blank(j.input) && at >= 0 {
		j.around.before = strings.TrimSpace(j.around.before[:at])
	}
	j.cutSurroundings(usualSurroundings)
	return nil
}

// fitSurroundings is for when the model is known.
func (j *job) fitSurroundings() {
	all := len([]rune(j.around.before + j.around.after))
	if all == 0 {
		return
	}
	room := usualSurroundings
	if limit := j.target.ContextTokens; limit > 0 {
		room = min(limit/3, mostSurroundings)
	}
	if read := j.cutSurroundings(room); read < all {
		j.notify(cutAround.New(read, all))
	} else {
		j.notify(readAround.New())
	}
}

// cutSurroundings favours the text before the cursor, and returns how many characters it kept. The input shares the room.
func (j *job) cutSurroundings(room int) int {
	room = max(room-model.EstimateTokens(j.input), 0)
	before, after := []rune(j.around.before), []rune(j.around.after)
	ending := func(count int) string { return string(before[len(before)-count:]) }
	opening := func(count int) string { return string(after[:count]) }
	most := func(part func(int) string, length, tokens int) int {
		const longestToken = 8
		return sort.Search(min(length, tokens*longestToken), func(count int) bool { return model.EstimateTokens(part(count+1)) > tokens })
	}
	head := most(ending, len(before), room-model.EstimateTokens(opening(most(opening, len(after), room/4))))
	tail := most(opening, len(after), room-model.EstimateTokens(ending(head)))
	j.vars["textBefore"], j.vars["textAfter"] = ending(head), opening(tail)
	return head + tail
}
