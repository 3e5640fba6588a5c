package workspace

import (
	"siyuan-copilot/wasm/internal/note"
)

// version1 is how a journal of that version takes back a write of blocks. Its other writes are recorded as they are today.
type version1 struct {
	Blocks *struct {
		Remove            []string
		Rewrite, Reinsert *struct {
			ID, DOM string
			Gap     note.Gap
		}
	} `json:"blocks,omitempty"`
	Move *struct {
		ID   string
		From note.Gap
		// To is the container that the block was put in.
		To string
	} `json:"move,omitempty"`
}

// blocks lists one from each note that the write touched.
func (v version1) blocks() (ids []string) {
	switch {
	case v.Move != nil:
		return []string{v.Move.ID, v.Move.From.Parent}
	case v.Blocks == nil:
		return nil
	case v.Blocks.Rewrite != nil:
		ids = []string{v.Blocks.Rewrite.ID}
	case v.Blocks.Reinsert != nil:
		ids = []string{v.Blocks.Reinsert.Gap.Parent}
	}
	return append(ids, v.Blocks.Remove[:min(len(v.Blocks.Remove), 1)]...)
}

func (v version1) edit(now *note.Outline) ([]note.Edit, error) {
	now.KeepNumbers = true // These writes did not renumber either.
	switch {
	case v.Move != nil && now.Around(note.Gap{Next: v.Move.ID}).Parent != v.Move.To:
		return nil, errEditedSince.New()
	case v.Move != nil:
		return now.Restore([]string{v.Move.ID}, now.DOM(v.Move.ID), v.Move.From)
	case v.Blocks == nil:
		return nil, nil
	case v.Blocks.Rewrite != nil:
		old := v.Blocks.Rewrite
		return now.Restore(append([]string{old.ID}, v.Blocks.Remove...), old.DOM, now.Around(note.Gap{Next: old.ID}))
	case v.Blocks.Reinsert != nil:
		old := v.Blocks.Reinsert
		if now.Has(old.ID) {
			return nil, errEditedSince.New()
		}
		return now.Restore(v.Blocks.Remove, old.DOM, old.Gap)
	}
	return now.Restore(v.Blocks.Remove, "", note.Gap{})
}
