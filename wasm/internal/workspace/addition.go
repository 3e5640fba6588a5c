package workspace

import (
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/note"
)

// Addition is text to add to a note once, however often that is tried.
type Addition struct {
	// Change has no Edits.
	Change
	// ID is that of the first new block. If it is there, nothing is written. Empty means a fresh one.
	ID string
	// Markdown has passed the filter. With rows or tags it may be empty.
	Markdown string
	// The text goes after the block Previous, or else at the end of the note.
	Previous string
	// Skill, if there is one, wrote the text. AsCards puts its outermost list items in the review queue.
	Skill   string
	AsCards bool
}

// Add is Apply for an Addition.
func (w *Workspace) Add(ctx context.Context, a Addition) (*JournalEntry, error) {
	write, err := w.PlanAddition(ctx, a)
	return w.agreed(ctx, write, err)
}

// PlanAddition is Add up to the question.
func (w *Workspace) PlanAddition(ctx context.Context, a Addition) (*Write, error) {
	dom, output, cards := a.blocks(ctx)
	if len(output.Blocks) == 0 && (a.Rows != nil || len(a.Tags) > 0) {
		return w.changing(ctx, a.Change, nil)
	}
	if len(output.Blocks) == 0 {
		return nil, errNothingToWrite.New()
	}
	a.Output, a.Cards = output, cards
	write, err := w.changing(ctx, a.Change, func(now *note.Outline) ([]note.Edit, error) {
		if now.Has(a.ID) {
			return nil, errDoneAlready
		}
		return adding(now, note.Gap{Parent: a.Note, Previous: a.Previous}, dom)
	})
	if err == nil {
		write.After = a.Markdown
	}
	return write, err
}

// AddInOrder is Add for several texts, as one transaction. order lists their IDs among those of texts that came before or
// may come later, and each goes before the next of those that is in the note. Their own Change counts for nothing.
func (w *Workspace) AddInOrder(ctx context.Context, change Change, additions []Addition, order []string) (*JournalEntry, error) {
	doms := map[string]string{}
	for _, a := range additions {
		dom, output, cards := a.blocks(ctx)
		doms[a.ID], change.Cards = output.Marked([]note.Edit{{To: dom}})[0].To, append(change.Cards, cards...)
	}
	write, err := w.changing(ctx, change, func(now *note.Outline) (edits []note.Edit, err error) {
		outermost := map[string]bool{"": true} // for the end of the note
		for _, id := range now.Children(change.Note) {
			outermost[id] = true
		}
		var run strings.Builder
		for _, id := range append(slices.Clip(order), "") {
			switch {
			case doms[id] != "" && now.Has(id) && len(doms) == 1:
				return nil, errDoneAlready
			case doms[id] != "" && now.Has(id):
				return nil, Changed.New()
			case !outermost[id]:
				run.WriteString(doms[id])
			case run.Len() > 0:
				more, err := adding(now, note.Gap{Parent: change.Note, Next: id}, run.String())
				if err != nil {
					return nil, err
				}
				edits = append(edits, more...)
				run.Reset()
			}
		}
		return edits, nil
	})
	return w.agreed(ctx, write, err)
}

func (a Addition) blocks(ctx context.Context) (dom string, output note.Output, cards []string) {
	dom, ids := note.New(a.Markdown)
	if a.ID != "" && len(ids) > 0 {
		dom = strings.Replace(dom, `data-node-id="`+ids[0], `data-node-id="`+a.ID, 1)
		ids[0] = a.ID
	}
	if cards = a.Cards; a.AsCards {
		dom, cards = note.Cards(dom)
	}
	return dom, outputOf(ctx, a.Skill, ids), cards
}

// adding has the blocks take the place of a note's only block, if that is blank.
func adding(now *note.Outline, gap note.Gap, dom string) (edits []note.Edit, err error) {
	if top := now.Children(gap.Parent); len(top) == 1 && now.IsBlank(top[0]) {
		edits, _, err = now.Replace(top, dom)
	} else {
		edits, _, err = now.Insert(gap, dom)
	}
	return edits, err
}
