package retrieve

import (
	"context"
	"slices"
	"time"

	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	mostSimilar, similarSearched = 10, 100
	longestSimilarText           = 1000
	// noSubject is what the semantic search is asked, to learn what it gives for anything.
	noSubject = "lorem ipsum"
)

// semanticPatience is how long the semantic search may take. Tests shorten it.
var semanticPatience = 3 * time.Second

// askSimilar never sends the text of an encrypted note to the server that makes embeddings.
func (k *kernelSearch) askSimilar(ctx context.Context) []siyuan.Hit {
	if k.scope.HasEncrypted && k.ExceptNote != "" {
		if encrypted, err := k.kernel.IsEncrypted(ctx, k.ExceptNote); encrypted || err != nil {
			return nil
		}
	}
	return k.nearest(ctx, k.scope, k.Text)
}

// nearest has no error: the keywords' answer stands without it.
func (k *kernelSearch) nearest(ctx context.Context, scope siyuan.Scope, text string) []siyuan.Hit {
	ctx, giveUp := context.WithTimeout(ctx, semanticPatience)
	defer giveUp()
	limit := 2 * mostSimilar
	if k.Tag != "" || k.calendar.limited {
		limit = similarSearched
	}
	hits, _ := k.kernel.Similar(ctx, scope, textutil.Cut(text, longestSimilarText), limit)
	return hits
}

// telling is for hits that no term bears out. The semantic search fills its page for any text, so it keeps only the first few,
// and only those that stand higher in the whole workspace for this text than for one on no subject.
func (k *kernelSearch) telling(ctx context.Context, hits []siyuan.Hit) (kept []siyuan.Hit) {
	const mostGuesses = 3
	whole := idsOf(hits)
	if k.Notebook+k.Folder != "" {
		whole = idsOf(k.nearest(ctx, siyuan.Everywhere(), k.Text))
	}
	control := idsOf(k.nearest(ctx, siyuan.Everywhere(), noSubject))
	for _, hit := range hits {
		at := slices.Index(whole, hit.ID)
		if at >= 0 && at < mostGuesses && !slices.Contains(control[:min(len(control), at+1)], hit.ID) {
			kept = append(kept, hit)
		}
	}
	return kept
}

func idsOf(hits []siyuan.Hit) (ids []string) {
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

// readSimilar reads the notes of the nearest blocks. The survey has just those notes that are in the scope.
func (k *kernelSearch) readSimilar(ctx context.Context, hits []siyuan.Hit, surveyed []siyuan.Surveyed) error {
	var notes []siyuan.Surveyed
	var noteIDs []string
	for _, hit := range hits {
		noteIDs = append(noteIDs, hit.NoteID)
	}
	if err := k.label(ctx, noteIDs, k.calendar.limited); err != nil {
		return err
	}
	for _, hit := range hits {
		at := slices.IndexFunc(surveyed, func(n siyuan.Surveyed) bool { return n.ID == hit.NoteID })
		if created := k.calendar.has(createdOn(hit.ID)); k.calendar.limited {
			if whole, byCreation := k.calendar.reach(k.labels[hit.NoteID], created); !whole && (!byCreation || !created) {
				continue
			}
		}
		if at < 0 || len(notes) == mostSimilar {
			continue
		}
		k.similar = append(k.similar, hit.ID)
		// A long note is read again, with this block's surroundings.
		k.read = slices.DeleteFunc(k.read, func(d *document) bool { return d.ID == hit.NoteID && surveyed[at].Size > longNote })
		if !slices.ContainsFunc(k.read, func(d *document) bool { return d.ID == hit.NoteID }) && !slices.ContainsFunc(notes, func(n siyuan.Surveyed) bool { return n.ID == hit.NoteID }) {
			notes = append(notes, surveyed[at])
		}
	}
	return k.readNotes(ctx, notes, k.similar)
}
