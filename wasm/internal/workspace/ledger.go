package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// ledgers is synced with the workspace, as the databases are.
const ledgers = "/data/storage/petal/copilot/databases"

var errLedgerFormat = diag.Define(diag.Error, "database.ledger-format",
	"The record of earlier runs on this database is damaged, or was made by a newer version of the plugin: {file}",
	"此数据库的运行记录已损坏，或来自更新版本的插件：{file}").
	WithFix("Update the plugin, or delete that file. Without it, every cell counts as your own.", "请更新插件，或删除该文件；删除后，所有单元格都视为你自己填写的。")

// Ledger is empty for a database that no run has written to.
func (w *Workspace) Ledger(ctx context.Context, databaseID string) (ledger database.Ledger, err error) {
	content, err := fs.ReadFile(w.FS(ctx, ledgers), databaseID+".json")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ledger, nil
	case err == nil && (json.Unmarshal(content, &ledger) != nil || ledger.Version != database.LedgerVersion):
		err = errLedgerFormat.New(path.Join(ledgers, databaseID+".json"))
	}
	return ledger, err
}

// Destination reads a database that rows are to be saved in, and fails at once if its note is locked.
func (w *Workspace) Destination(ctx context.Context, place database.Place) (table database.Table, ledger database.Ledger, err error) {
	if _, err = w.Writable(ctx, place.Note); err == nil {
		table, err = w.StoredTable(ctx, place)
	}
	if err == nil {
		ledger, err = w.Ledger(ctx, place.ID)
	}
	return table, ledger, err
}

// KeepMatches stores the user's answers at once, so that they hold even if the run's rows are turned down.
func (w *Workspace) KeepMatches(ctx context.Context, place database.Place, matches map[string]string) error {
	return w.inTurn(ctx, []string{place.ID}, func(ctx context.Context) error {
		return w.changeLedger(ctx, place, func(ledger database.Ledger) database.Ledger { return ledger.Matched(matches) })
	})
}

// record notes a proposal that has been accepted. The caller holds the database's turn, and gives the table as it was
// before the write. For a new database, its Place must name the note that shows it.
func (w *Workspace) record(ctx context.Context, accepted database.Proposal, before database.Table) error {
	if accepted.Basis == nil {
		return nil
	}
	return w.changeLedger(ctx, accepted.Database, func(ledger database.Ledger) database.Ledger { return ledger.With(accepted, before) })
}

func (w *Workspace) changeLedger(ctx context.Context, place database.Place, change func(database.Ledger) database.Ledger) error {
	old, err := w.Ledger(ctx, place.ID)
	if err != nil {
		return err
	}
	ledger := change(old)
	// The digest of a date or a status is easy to guess.
	if secret, err := w.IsEncrypted(ctx, place.Note); err != nil {
		return err
	} else if secret {
		ledger.Entries = nil
	}
	if content := textutil.JSON(ledger); content != textutil.JSON(old) {
		return w.WriteFile(ctx, path.Join(ledgers, place.ID+".json"), []byte(content))
	}
	return nil
}
