package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

const journalVersion = 2

var (
	errNotUndone = diag.Define(diag.Error, "tools.not-undone",
		"Not undone: {summary}. {cause}", "未撤销：{summary}。{cause}")
	warnIrreversible = diag.Define(diag.Warning, "tools.irreversible",
		"This cannot be undone: {summary}.", "此操作无法撤销：{summary}。")
	errJournalFormat = diag.Define(diag.Error, "tools.journal-format",
		"Its record is damaged, or was made by another version of the plugin.", "它的记录已损坏，或来自其他版本的插件。")
	errEditedSince = diag.Define(diag.Error, "siyuan.edited-since",
		"It has been changed since, and undoing would lose that change.", "它之后又被修改过，撤销会丢失那次修改。")
)

// reversal is how to take one write back. One field is set, but Edits, Attrs and Rows may go together, and Written goes with Created.
type reversal struct {
	Edits   *editReversal `json:"edits,omitempty"`
	Attrs   *attrChange   `json:"attrs,omitempty"`
	Rows    *rowsReversal `json:"rows,omitempty"`
	Created []string      `json:"created,omitempty"`
	// Written holds a digest of each note or block as the write left it.
	Written  map[string]string `json:"written,omitempty"`
	Docs     []docReversal     `json:"docs,omitempty"`
	Notebook *notebookReversal `json:"notebook,omitempty"`
	version1
}

// editReversal takes back edits of blocks.
type editReversal struct {
	Notes []string `json:"notes"`
	note.Undoing
	// Added is Outcome.Added.
	Added []string `json:"added,omitempty"`
	// Cards is Change.Cards.
	Cards []string `json:"cards,omitempty"`
	// mayBeUndone takes blocks that are gone for undone, so that they do not hold up the rest of the write.
	mayBeUndone bool
}

func (e *editReversal) edit(now *note.Outline) ([]note.Edit, error) {
	if e.mayBeUndone {
		return note.Standing(e.On(now), now), nil
	}
	return e.On(now), nil
}

func journalEntry(summary diag.Text, back *reversal) *JournalEntry {
	entry := &JournalEntry{Version: journalVersion, Summary: summary}
	if back != nil {
		entry.Undo = json.RawMessage(textutil.JSON(back))
	}
	return entry
}

func (e JournalEntry) reversal() (back reversal, err error) {
	if e.Version < 1 || e.Version > journalVersion || json.Unmarshal(e.Undo, &back) != nil {
		err = errJournalFormat.New()
	}
	return back, err
}

// Undo takes back a run's writes, last first. It returns those that still stand; a refused one may be tried again.
func (w *Workspace) Undo(ctx context.Context, journal []JournalEntry) (remaining []JournalEntry, problems diag.List) {
	for _, entry := range slices.Backward(journal) {
		if entry.Undo == nil {
			remaining, problems = append(remaining, entry), append(problems, warnIrreversible.New(entry.Summary))
		} else if err := w.undo(ctx, entry); err != nil {
			remaining, problems = append(remaining, entry), append(problems, errNotUndone.New(entry.Summary, err))
		}
	}
	slices.Reverse(remaining)
	return remaining, problems
}

func (w *Workspace) undo(ctx context.Context, entry JournalEntry) error {
	back, err := entry.reversal()
	if err != nil {
		return err
	}
	turns, err := w.turnsOf(ctx, back)
	if err != nil {
		return err
	}
	err = w.inTurn(ctx, turns, func(ctx context.Context) error { return w.reverse(ctx, back, turns) })
	switch {
	case entry.Unconfirmed && note.Deleted.Matches(err):
		return nil // What it would have added is not there.
	case isStale(err):
		return errEditedSince.New()
	}
	return err
}

func isStale(err error) bool { return note.Edited.Matches(err) || note.Deleted.Matches(err) }

// turnsOf lists the notes, notebooks and databases that a reversal writes to.
func (w *Workspace) turnsOf(ctx context.Context, back reversal) ([]string, error) {
	turns, blocks := slices.Clone(back.Created), back.blocks()
	if back.Edits != nil {
		turns = append(turns, back.Edits.Notes...)
	}
	if back.Attrs != nil {
		blocks = append(blocks, back.Attrs.ID)
	}
	if back.Rows != nil {
		turns = append(turns, back.Rows.Database.ID)
	}
	if back.Notebook != nil {
		turns = append(turns, back.Notebook.Now.ID)
	}
	for _, move := range back.Docs {
		turns = append(turns, move.Now.ID)
	}
	for _, id := range blocks {
		noteID, err := w.NoteOf(ctx, id)
		if err != nil {
			return nil, err
		}
		turns = append(turns, noteID)
	}
	return turns, nil
}

// reverse refuses when what the write left has been edited since.
func (w *Workspace) reverse(ctx context.Context, back reversal, notes []string) error {
	if err := w.requireUnchanged(ctx, back.Written); err != nil {
		return err
	}
	switch {
	case back.Rows != nil:
		return w.reverseRows(ctx, back, slices.DeleteFunc(notes, func(id string) bool { return id == back.Rows.Database.ID }))
	case back.Notebook != nil:
		return back.Notebook.undo(ctx, w)
	case back.Created != nil:
		return w.uncreate(ctx, back.Created)
	case back.Docs != nil:
		return w.unplace(ctx, back.Docs)
	}
	edit, cards := back.edit, []string(nil)
	if back.Edits != nil {
		edit, notes, cards = back.Edits.edit, back.Edits.Notes, back.Edits.Cards
	}
	var attrs attrChange
	if back.Attrs != nil {
		attrs = attrChange{ID: back.Attrs.ID, Now: back.Attrs.Was, Gained: back.Attrs.Lost, Lost: back.Attrs.Gained}
		if attrs.changesTags() {
			delete(attrs.Now, "tags")
		}
		found, err := w.writableAttrs(ctx, attrChange{ID: attrs.ID, Now: attrs.Now})
		if err != nil {
			return err
		}
		now := found.Was
		// Beside edits, an attribute that has been set again since is left as it is.
		maps.DeleteFunc(attrs.Now, func(name, was string) bool { return now[name] != back.Attrs.Now[name] && now[name] != was })
		if back.Edits == nil && !attrs.changesTags() && len(attrs.Now) < len(now) {
			return errEditedSince.New()
		}
	}
	_, err := w.transact(ctx, notes, edit, attrs, cards...)
	return err
}

func (w *Workspace) requireUnchanged(ctx context.Context, written map[string]string) error {
	if len(written) == 0 {
		return nil
	}
	if err := w.AwaitIndex(ctx); err != nil {
		return err
	}
	now, err := w.digests(ctx, slices.Sorted(maps.Keys(written)))
	if err == nil && !maps.Equal(now, written) {
		return errEditedSince.New()
	}
	return err
}

// digests leaves a digest empty when it cannot be read, so that undo refuses.
func (w *Workspace) digests(ctx context.Context, ids []string) (map[string]string, error) {
	digests := make(map[string]string, len(ids))
	for _, id := range ids {
		digests[id] = ""
	}
	texts, err := w.Kramdowns(ctx, ids)
	if err != nil {
		return digests, err
	}
	for _, id := range ids {
		sum := sha256.Sum256([]byte(siyuan.Comparable(texts[id])))
		digests[id] = hex.EncodeToString(sum[:12])
	}
	return digests, nil
}
