package run

import (
	"context"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
)

var (
	answersShow = diag.Define(diag.Warning, "run.list-cards-off",
		"List cards are turned off in SiYuan, so in a review each answer will show with its question.", "思源的列表块制卡已关闭，复习时答案会和问题一起显示。").
		WithFix("Turn on List Carding in Settings → Flashcard. The cards are queued all the same.", "请在 设置 → 闪卡 中打开“列表块制卡”。这些闪卡仍会加入复习队列。")
	cardsEncrypted = diag.Define(diag.Warning, "run.cards-encrypted",
		"SiYuan has no flashcards in an encrypted notebook, so these are only a list.", "思源的加密笔记本不支持闪卡，因此只插入列表。")
)

// saveCards sets Result.Cards. A step's list is part of another skill's result, and a rewrite's is the user's own.
func (j *job) saveCards(ctx context.Context, vars map[string]any, result *Result) (err error) {
	if j.skill.Save.Cards == nil || j.outer != nil || j.blocks != nil || !note.HasList(result.Markdown) {
		return nil
	}
	if result.Cards, err = j.skill.Save.Cards.Holds(ctx, vars, j.Now); err != nil || !result.Cards || !j.inKernel() {
		return err
	}
	if encrypted, err := j.Tools.Kernel.IsEncrypted(ctx, j.request.Input.DocID); encrypted || err != nil {
		if result.Cards = false; err == nil {
			j.notify(cardsEncrypted.New())
		}
		return err
	}
	hides, err := j.Tools.Kernel.HidesListAnswers(ctx)
	if !hides && err == nil {
		j.notify(answersShow.New())
	}
	return err
}
