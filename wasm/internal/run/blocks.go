package run

import (
	"cmp"
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
)

// pages are the blocks that a run can pick its input from: the editor's, and once they are needed all of the note's, also with the selection marked.
type pages struct {
	shown, whole, marked *note.Page
	picked               map[skill.InputScope]*note.Selection
	// leftOut holds the blocks of earlier output that the model is not given.
	leftOut map[string]bool
}

// readPage fills in the input's texts from the editor's blocks, or from the kernel's for a run with no editor.
func (j *job) readPage(ctx context.Context) (err error) {
	in := &j.request.Input
	if in.Stored && j.Tools.Kernel != nil {
		return j.readStored(ctx)
	}
	if in.Page == "" {
		return nil
	}
	if j.pages.shown, err = note.ReadPage(in.Page); err != nil || j.outer != nil {
		return err
	}
	for scope, text := range map[skill.InputScope]*string{skill.InputSelection: &in.Selection, skill.InputBlock: &in.Block} {
		blocks, err := j.blocksOf(ctx, scope)
		if err != nil {
			return err
		}
		*text = blocks.Text()
	}
	if blank(in.Selection) && blank(in.Block) {
		above, err := j.blocksOf(ctx, skill.InputAbove)
		if err != nil {
			return err
		}
		in.Above = above.Text()
	}
	return nil
}

// readStored reads as SiYuan exports. A rewrite reads the blocks again.
func (j *job) readStored(ctx context.Context) (err error) {
	in, kernel := &j.request.Input, j.Tools.Kernel
	if in.DocID, err = kernel.NoteOf(ctx, in.BlockID); err != nil {
		return err
	}
	in.Stored, j.stored = false, true
	if in.Selection, err = j.export(ctx, in.BlockID, skill.InputSelection); err == nil && blank(in.Selection) {
		return NoInput.New(j.skill.ID)
	}
	if in.Block = in.Selection; in.BlockID == in.DocID {
		in.Document = in.Selection
	}
	return err
}

func (j *job) hasBlocks() bool { return j.pages.shown != nil || j.stored }

// readWhole lays the editor's blocks over the kernel's. Once an answer has been placed those are old, and serve only to find the selection.
func (j *job) readWhole(ctx context.Context) error {
	if j.pages.whole != nil || !j.inKernel() {
		return nil
	}
	dom, err := j.Tools.Kernel.DOM(ctx, j.request.Input.DocID)
	if err != nil {
		return err
	}
	isNewer := j.pages.shown == nil
	if undone := j.request.Input.Undone; len(undone) > 0 {
		dom, isNewer = note.Applied(dom, undone)
	}
	if j.pages.shown != nil {
		if j.pages.marked, err = j.pages.shown.Over(dom); err != nil || !isNewer {
			j.pages.whole = j.pages.marked
			return err
		}
	}
	j.pages.whole, err = note.ReadPage(dom)
	return err
}

func (j *job) blocksOf(ctx context.Context, scope skill.InputScope) (blocks *note.Selection, err error) {
	if j.pages.picked == nil {
		j.pages.picked = map[skill.InputScope]*note.Selection{}
	}
	if j.pages.picked[scope] == nil {
		j.pages.picked[scope], err = j.readBlocks(ctx, scope)
	}
	return j.pages.picked[scope], err
}

// readBlocks asks the kernel only if the editor lacks some of them.
func (j *job) readBlocks(ctx context.Context, scope skill.InputScope) (*note.Selection, error) {
	in := j.request.Input
	if j.pages.shown != nil && (!j.isAll(scope) || !j.inKernel()) {
		if blocks, complete := j.pickNotes(ctx, j.pages.shown, scope); complete && !blocks.HasFolded() {
			return blocks, nil
		}
	}
	if err := j.readWhole(ctx); err != nil {
		return nil, err
	}
	whole := cmp.Or(j.pages.whole, j.pages.shown)
	if scope == skill.InputSelection && !in.Whole {
		whole = cmp.Or(j.pages.marked, whole)
	}
	blocks, _ := j.pickNotes(ctx, whole, scope)
	return blocks, nil
}

// isAll is true of a scope that comes to the whole note.
func (j *job) isAll(scope skill.InputScope) bool {
	in := j.request.Input
	return scope == skill.InputDocument || scope == skill.InputSelection && in.Whole || scope == skill.InputSection && in.BlockID == in.DocID
}

func (j *job) pick(page *note.Page, scope skill.InputScope) (blocks *note.Selection, complete bool) {
	in := j.request.Input
	switch {
	case j.stored && scope != skill.InputDocument && scope != skill.InputSection:
		return page.Exported(in.BlockID, in.DocID), true
	case j.isAll(scope):
		return page.Whole(), true
	case scope == skill.InputSelection:
		return page.Selected(), true
	case scope == skill.InputSection:
		return page.Section(in.BlockID), false
	case scope == skill.InputAbove:
		return page.Above(in.BlockID)
	}
	return page.Block(in.BlockID), true
}

// needsOwnBlocks is true where SiYuan's export would mislead: it holds this run's earlier answer, and a skill that
// writes it back needs a text that comes back as it went.
func (j *job) needsOwnBlocks() bool {
	return j.outer == nil && j.hasBlocks() && (j.writesBack() || len(j.request.Input.Undone) > 0)
}

func (j *job) writesBack() bool {
	return slices.ContainsFunc(slices.Concat(j.skill.Tools, j.skill.StepTools), func(t skill.Tool) bool { return t.Name == "update_block" })
}

func (j *job) editsInput() bool {
	return j.outer == nil && (j.skill.Insert == skill.InsertReplace || j.skill.Insert == skill.InsertBeside)
}

// textOf is the input for a scope. It also keeps the blocks that the answer is to edit.
func (j *job) textOf(ctx context.Context, scope skill.InputScope) (string, error) {
	in := j.request.Input
	given := map[skill.InputScope]string{
		skill.InputSelection: in.Selection, skill.InputBlock: in.Block, skill.InputAbove: in.Above,
		skill.InputSection: cmp.Or(in.Selection, in.Block, in.Above),
	}[scope]
	edits := j.editsInput()
	needsBlocks := edits || j.needsOwnBlocks() || scope == skill.InputSection || j.outer == nil && !j.stored && (scope != skill.InputDocument || j.rewrites())
	switch {
	case j.hasBlocks() && needsBlocks:
	case scope == skill.InputDocument:
		return j.document(ctx)
	default:
		return given, nil
	}
	blocks, err := j.blocksOf(ctx, scope)
	if err != nil {
		return "", err
	}
	if j.outer == nil && !j.stored {
		j.request.Input.FirstID, j.request.Input.LastID = blocks.Ends()
	}
	if !edits || j.sparesShown(blocks.Text()) {
		j.tellLeftOut(blocks)
		return blocks.Text(), nil
	}
	text := blocks.Markdown()
	if text != "" {
		j.blocks = blocks
	} else if blocks.Text() != "" {
		return "", note.NoText.New()
	}
	return text, nil
}
