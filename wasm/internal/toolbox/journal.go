package toolbox

import (
	"context"
	"encoding/json"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

const journalVersion = 1

var (
	errNotUndone = diag.Define(diag.Error, "tools.not-undone",
		"Not undone: {summary}. {cause}", "未撤销：{summary}。{cause}")
	warnIrreversible = diag.Define(diag.Warning, "tools.irreversible",
		"This cannot be undone: {summary}.", "此操作无法撤销：{summary}。")
	errJournalFormat = diag.Define(diag.Error, "tools.journal-format",
		"Its record is damaged, or was made by another version of the plugin.", "它的记录已损坏，或来自其他版本的插件。")
)

func journalEntry(summary diag.Text, reversal *siyuan.Reversal) JournalEntry {
	entry := JournalEntry{Version: journalVersion, Summary: summary}
	if reversal != nil {
		entry.Undo = json.RawMessage(textutil.JSON(reversal))
	}
	return entry
}

// Undo takes back a run's writes, last first. It returns those that still stand; a refused one may be tried again.
func Undo(ctx context.Context, kernel *siyuan.Client, journal []JournalEntry) (remaining []JournalEntry, problems diag.List) {
	for _, entry := range slices.Backward(journal) {
		if entry.Undo == nil {
			remaining, problems = append(remaining, entry), append(problems, warnIrreversible.New(entry.Summary))
		} else if err := entry.undo(ctx, kernel); err != nil {
			remaining, problems = append(remaining, entry), append(problems, errNotUndone.New(entry.Summary, err))
		}
	}
	slices.Reverse(remaining)
	return remaining, problems
}

func (e JournalEntry) undo(ctx context.Context, kernel *siyuan.Client) error {
	var reversal siyuan.Reversal
	switch {
	case e.Version != journalVersion || json.Unmarshal(e.Undo, &reversal) != nil:
		return errJournalFormat.New()
	case kernel == nil:
		return errNoKernel.New()
	}
	return kernel.Undo(ctx, reversal)
}
