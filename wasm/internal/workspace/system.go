package workspace

import (
	"context"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
)

var warnIndexOnly = diag.Define(diag.Warning, "siyuan.index-only",
	"SQL changes only SiYuan's search index, not the notes.", "SQL 只会修改思源的搜索索引，不会修改文档。")

// PlanSQL is for a statement that writes.
func (w *Workspace) PlanSQL(sql string) (*Write, error) {
	statement, err := siyuan.Statement(sql)
	return &Write{
		Summary: diag.Words("Run SQL that changes SiYuan's index", "执行会修改思源索引的 SQL"), After: statement, AlwaysAsk: true,
		Irreversible: new(diag.Words(
			"This changes SiYuan's search index, not the notes. Only rebuilding the index takes it back.",
			"此操作修改的是思源的搜索索引而非文档，只有重建索引才能还原。")),
		do: func(ctx context.Context) (Outcome, error) {
			changed, err := w.Execute(ctx, statement)
			return Outcome{Data: object{"changed": changed}, Warnings: diag.List{warnIndexOnly.New()}}, err
		},
	}, err
}

// PlanMessage is for a notification.
func (w *Workspace) PlanMessage(text string, millis int) *Write {
	return &Write{
		Summary: diag.Words("Show a notification", "显示一条通知"), After: text, Passing: true,
		Irreversible: new(diag.Words("A notification cannot be taken back. It changes no note.", "通知无法撤回，但它不会修改任何文档。")),
		do: func(ctx context.Context) (Outcome, error) {
			shown, err := w.Notify(ctx, text, millis)
			return Outcome{Data: shown}, err
		},
	}
}
