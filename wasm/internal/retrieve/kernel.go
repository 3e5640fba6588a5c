package retrieve

import (
	"context"
	"maps"
	"slices"
	"sort"
	"time"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	// mostBlocks bounds those that are read. Of a note with more than longNote, only the surroundings of its best are.
	mostBlocks, longNote = 2000, 300
	// mostInLongNotes bounds the blocks of the long notes together, since the kernel loads each whole to give its order.
	mostInLongNotes = 12_000
	// mostRounds bounds the reading of further notes, where those that were read have nothing in the period.
	mostRounds = 3

	mostSimilar, similarSearched = 10, 100
	longestSimilarText           = 1000
	// noSubject is what the semantic search is asked, to learn what it gives for anything.
	noSubject = "lorem ipsum"
)

// semanticPatience is how long the semantic search may take. Tests shorten it.
var semanticPatience = 3 * time.Second

// kernelSearch reads what a search needs from SiYuan.
type kernelSearch struct {
	*search
	kernel *siyuan.Client
	scope  siyuan.Scope
	labels map[string]siyuan.Labelled
}

func (s *search) inKernel(ctx context.Context, kernel *siyuan.Client) error {
	scope, err := kernel.ScopeOf(ctx, s.Notebook, s.Folder, s.Tag)
	if err != nil || len(s.terms.list) == 0 {
		return err
	}
	k := &kernelSearch{search: s, kernel: kernel, scope: scope.Without(s.ExceptNote, s.ExceptBlocks), labels: map[string]siyuan.Labelled{}}
	semantic, giveUp := context.WithTimeout(ctx, semanticPatience)
	defer giveUp()
	similar := make(chan []siyuan.Hit, 1)
	go func() { similar <- k.askSimilar(semantic) }()

	notes, err := kernel.Survey(ctx, k.scope, s.terms.probes(), s.calendar.from, s.calendar.to)
	if err == nil && !slices.ContainsFunc(notes, func(n siyuan.Surveyed) bool { return n.Masks != nil }) {
		// Nothing may only mean not yet.
		err = kernel.AwaitIndex(ctx)
	}
	if err != nil {
		return err
	}
	if err := k.readBest(ctx, s.shortlist(notes)); err != nil {
		return err
	}
	if err := k.readSimilar(ctx, <-similar, notes); err != nil {
		return err
	}
	if s.similar != nil && !s.isAnswered() {
		s.control = idsOf(k.nearest(ctx, noSubject))
	}
	return k.checkAuthors(ctx)
}

func (k *kernelSearch) readBest(ctx context.Context, list []*candidate) error {
	if k.calendar.limited {
		var err error
		if list, err = k.inPeriod(ctx, list); err != nil {
			return err
		}
	} else if err := k.bringEnds(ctx, list); err != nil {
		return err
	}
	for round := 0; round < mostRounds && len(list) > 0; round++ {
		var batch []siyuan.Surveyed
		for blocks, inLong := 0, 0; len(list) > 0 && len(batch) < int(P.notes) && blocks < mostBlocks; list = list[1:] {
			if next := list[0].Surveyed; next.Size <= longNote || inLong < mostInLongNotes {
				batch, blocks = append(batch, next), blocks+min(next.Size, longNote)
				inLong += next.Size * min(1, next.Size/(longNote+1))
			}
		}
		if err := k.readNotes(ctx, batch, nil); err != nil {
			return err
		}
		useful := slices.DeleteFunc(slices.Clone(k.read), func(d *document) bool {
			return !slices.ContainsFunc(d.blocks, func(b *block) bool { return b.isSource && b.coverage > 0 })
		})
		if len(useful) >= len(batch)/3 {
			break
		}
	}
	return nil
}

func (k *kernelSearch) label(ctx context.Context, ids []string, dated bool) error {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return k.labels[id].ID != "" })
	if len(ids) == 0 {
		return nil
	}
	labels, err := k.kernel.Labels(ctx, ids, dated)
	for _, label := range labels {
		k.labels[label.ID] = label
	}
	return err
}

func idsIn(list []*candidate) (ids []string) {
	for _, one := range list {
		ids = append(ids, one.ID)
	}
	return ids
}

// inPeriod keeps the best notes that may have something in the period. Dates are slow to read, so it stops when it has enough.
func (k *kernelSearch) inPeriod(ctx context.Context, list []*candidate) (kept []*candidate, _ error) {
	const atOnce = 500
	for part := range slices.Chunk(list, atOnce) {
		if err := k.label(ctx, idsIn(part), true); err != nil {
			return nil, err
		}
		for _, one := range part {
			created := k.roughly(one.Surveyed, siyuan.IsInPeriod)
			switch any, byCreation := k.calendar.reach(k.labels[one.ID], created > 0); {
			case any:
				kept = append(kept, one)
			case byCreation && created > 0:
				one.score, kept = created, append(kept, one)
			}
			if len(kept) >= mostRounds*int(P.notes) {
				sortCandidates(kept)
				return kept, nil
			}
		}
	}
	sortCandidates(kept)
	return kept, nil
}

// bringEnds moves up the newest and the oldest of the notes that are nearly as good as the best, where not all can be read.
func (k *kernelSearch) bringEnds(ctx context.Context, list []*candidate) error {
	const mostCompared, kept = 200, 4
	equal := sort.Search(min(len(list), mostCompared), func(i int) bool { return list[i].score < list[0].score*nearEqual })
	if equal <= int(P.notes)/2 {
		return nil
	}
	rest := list[kept:equal]
	if err := k.label(ctx, idsIn(rest), false); err != nil {
		return err
	}
	days := map[*candidate]string{}
	for _, one := range rest {
		days[one] = k.calendar.dayOf(k.labels[one.ID], "", createdOn(one.ID))
	}
	for _, sign := range []int{1, 1, 1, -1} {
		end := 0
		for i, one := range rest {
			if day := days[rest[end]]; sign > 0 && days[one] > day || sign < 0 && days[one] < day {
				end = i
			}
		}
		moved := rest[end]
		copy(rest[1:end+1], rest[:end])
		rest[0], rest = moved, rest[1:]
	}
	return nil
}

// readNotes reads and scores notes. Of a long one it reads what is around the blocks that are wanted, or else that match best.
func (k *kernelSearch) readNotes(ctx context.Context, notes []siyuan.Surveyed, wanted []string) error {
	if len(notes) == 0 {
		return nil
	}
	var ids, short, around []string
	for _, one := range notes {
		if ids = append(ids, one.ID); one.Size <= longNote {
			short = append(short, one.ID)
		}
	}
	var orders map[string][]string
	var rows []siyuan.Indexed
	best := make([][]string, len(notes))
	group, together := errgroup.WithContext(ctx)
	group.Go(func() (err error) { orders, err = k.kernel.ReadingOrder(together, ids); return err })
	group.Go(func() error { return k.label(together, ids, false) })
	group.Go(func() (err error) { rows, err = k.kernel.IndexedBlocks(together, k.scope, short, nil); return err })
	for i, one := range notes {
		if one.Size > longNote {
			group.Go(func() (err error) { best[i], err = k.bestIn(together, one.ID); return err })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, one := range notes {
		if one.Size > longNote {
			around = append(around, surroundings(orders[one.ID], slices.Concat(best[i], wanted))...)
		}
	}
	if around != nil {
		more, err := k.kernel.IndexedBlocks(ctx, k.scope, nil, around)
		if rows = append(rows, more...); err != nil {
			return err
		}
	}
	byID := make(map[string]*siyuan.Indexed, len(rows))
	for i := range rows {
		byID[rows[i].ID] = &rows[i]
	}
	for _, id := range ids {
		// A note that was just deleted is still in the index.
		if orders[id] != nil {
			k.add(newDocument(k.labels[id], orders[id], byID))
		}
	}
	return nil
}

// bestIn has the blocks of a long note that match best, the newer of equals first.
func (k *kernelSearch) bestIn(ctx context.Context, noteID string) ([]string, error) {
	const most = 16
	masks, err := k.kernel.Masks(ctx, k.scope, k.terms.probes(), noteID)
	ids := slices.Sorted(maps.Keys(masks))
	slices.Reverse(ids)
	var best []string
	for _, i := range bestFirst(len(ids), func(i int) float64 {
		if !k.calendar.has(createdOn(ids[i])) {
			return k.terms.weightOf(masks[ids[i]]) / 2
		}
		return k.terms.weightOf(masks[ids[i]])
	})[:min(most, len(ids))] {
		best = append(best, ids[i])
	}
	return best, err
}

// surroundings has the opening of a note, which may give its date, and what is near some of its blocks.
func surroundings(order, blocks []string) []string {
	const before, after = 4, 8
	near := slices.Clone(order[:min(after, len(order))])
	for _, id := range blocks {
		if at := slices.Index(order, id); at >= 0 {
			near = append(near, order[max(0, at-before):min(at+after+1, len(order))]...)
		}
	}
	return near
}

// askSimilar never sends the text of an encrypted note to the server that makes embeddings.
func (k *kernelSearch) askSimilar(ctx context.Context) []siyuan.Hit {
	if k.scope.HasEncrypted && k.ExceptNote != "" {
		if encrypted, err := k.kernel.IsEncrypted(ctx, k.ExceptNote); encrypted || err != nil {
			return nil
		}
	}
	return k.nearest(ctx, textutil.Cut(k.Text, longestSimilarText))
}

// nearest has no error: the keywords' answer stands without it.
func (k *kernelSearch) nearest(ctx context.Context, text string) []siyuan.Hit {
	ctx, giveUp := context.WithTimeout(ctx, semanticPatience)
	defer giveUp()
	limit := 2 * mostSimilar
	if k.Tag != "" || k.calendar.limited {
		limit = similarSearched
	}
	hits, _ := k.kernel.Similar(ctx, k.scope, text, limit)
	return hits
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
			if any, byCreation := k.calendar.reach(k.labels[hit.NoteID], created); !any && (!byCreation || !created) {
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

// checkAuthors gives back to people the blocks that they typed over, or split off ours: SiYuan keeps the marks on those.
func (k *kernelSearch) checkAuthors(ctx context.Context) error {
	const mostChecked = 24
	var marked []*block
	for _, d := range k.read {
		for _, b := range d.blocks {
			if b.own && b.isSource && b.score > 0 {
				marked = append(marked, b)
			}
		}
	}
	if marked == nil {
		return nil
	}
	sort.SliceStable(marked, func(a, b int) bool { return marked[a].score > marked[b].score })
	marked = marked[:min(len(marked), mostChecked)]
	var ids []string
	for _, b := range marked {
		ids = append(ids, b.id)
	}
	var doms map[string]string
	err := k.kernel.Call(ctx, "block/getBlockDOMs", map[string]any{"ids": ids}, &doms)
	for _, b := range marked {
		b.own = !note.TypedOver(doms[b.id])
	}
	return err
}
