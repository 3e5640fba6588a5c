package workspace

import (
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
)

// Referred warns of a block that goes away while others refer to it.
var Referred = diag.Define(diag.Warning, "workspace.referred",
	"“{text}” goes away, and references to it in {notes} will lead nowhere.", "“{text}”将被删除，{notes}中指向它的引用将失效。")

// PlanRewrite is for making a block or note say the text, with the smallest edits of it as it was read.
// What others have changed in it since is kept, or else the write is refused.
func (w *Workspace) PlanRewrite(ctx context.Context, read Reading, text string) (*Write, error) {
	target, err := w.Writable(ctx, read.ID)
	if err != nil {
		return nil, err
	}
	if read.Kramdown == "" && read.blocks.IsKramdown(text, read.Text) {
		if read.Kramdown, err = w.Kramdown(ctx, read.ID); err != nil {
			return nil, err
		}
	}
	if read.Kramdown != "" {
		text = note.FromKramdown(text, read.Kramdown, read.Text)
	}
	if strings.TrimSpace(text) == strings.TrimSpace(read.Text) {
		return &Write{}, nil
	}
	answer, notices, err := w.linked(ctx, text)
	if err != nil {
		return nil, err
	}
	rewrite, err := read.blocks.Select(read.ID).Rewrite(answer, note.Options{})
	if err != nil {
		return nil, err
	}
	write, err := w.PlanEdits(ctx, Change{Note: target.NoteID}, rewrite)
	if err != nil {
		return nil, err
	}
	write.Summary = diag.Words("Replace a block's text in “{note}”", "替换“{note}”中一个块的内容", target.Note)
	if target.IsNote() {
		write.Summary = diag.Words("Replace all the text of “{note}”", "替换“{note}”的全部内容", target.Note)
	}
	orphans, err := w.Orphans(ctx, rewrite.Removed)
	write.Notices = slices.Concat(notices, rewrite.Notices, orphans)
	return write, err
}

// PlanEdits is for a rewrite of blocks in change.Note, with that change's attributes.
func (w *Workspace) PlanEdits(ctx context.Context, change Change, rewrite *note.Rewrite) (*Write, error) {
	write, err := w.changing(ctx, change, func(*note.Outline) ([]note.Edit, error) { return rewrite.Edits, nil })
	if err != nil {
		return nil, err
	}
	write.show(rewrite.Review)
	transact := write.do
	write.do = func(ctx context.Context) (Outcome, error) {
		done, err := transact(ctx)
		if done.Data = (object{"ids": append([]string{}, rewrite.Placed...)}); isStale(err) {
			err = Changed.New()
		}
		return done, err
	}
	if len(rewrite.Edits)+len(change.Attrs)+len(change.Tags) == 0 && change.Rows == nil {
		write.do = nil
	}
	return write, nil
}

func (write *Write) show(review []note.Difference) {
	var before, after []string
	for _, difference := range review {
		before, after = append(before, difference.Before), append(after, difference.After)
	}
	write.Before, write.After, write.Review = paragraphs(before), paragraphs(after), review
}

func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// Orphans names each block that goes away while others refer to it.
func (w *Workspace) Orphans(ctx context.Context, removed []note.Removal) (notices diag.List, err error) {
	ids := make([]string, len(removed))
	for i, removal := range removed {
		ids[i] = removal.ID
	}
	referrers, err := w.Referrers(ctx, ids)
	titles := map[string][]string{}
	for _, referrer := range referrers {
		titles[referrer.Target] = append(titles[referrer.Target], "“"+referrer.Title+"”")
	}
	for _, removal := range removed {
		if notes := titles[removal.ID]; notes != nil {
			notices = append(notices, Referred.New(siyuan.Excerpt(removal.Text, shownRunes), slices.Compact(notes)))
		}
	}
	return notices, err
}
