package retrieve

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"sync"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
)

const (
	mostNotes = 24
	// mostBlocks bounds those that are read. Of a note with more than longNote, only the surroundings of its best are.
	mostBlocks, longNote = 2400, 340
	// mostInLongNotes bounds the blocks of the long notes together, since the kernel loads each whole to give its order.
	mostInLongNotes = 12_000
	// mostRounds bounds the reading of further notes, where those that were read have nothing in the period.
	mostRounds = 2
)

// kernelSearch reads what a search needs from SiYuan.
type kernelSearch struct {
	*search
	kernel *siyuan.Client
	scope  siyuan.Scope
	labels map[string]siyuan.Labelled
}

func (s *search) inKernel(ctx context.Context, kernel *siyuan.Client) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	k := &kernelSearch{search: s, kernel: kernel, labels: map[string]siyuan.Labelled{}}
	findScope := sync.OnceValue(func() error {
		scope, err := kernel.ScopeOf(ctx, s.Notebook, s.Folder, s.Tag)
		k.scope = scope.Without(s.ExceptNote, s.ExceptBlocks)
		return err
	})
	if len(s.terms.list) == 0 {
		return findScope()
	}
	similar := make(chan []siyuan.Hit, 1)
	go func() {
		defer close(similar)
		if findScope() == nil {
			similar <- k.askSimilar(ctx)
		}
	}()
	// The kernel is slow to list large notebooks, so the survey waits for that only if it must.
	surveyed := siyuan.Everywhere().Without(s.ExceptNote, s.ExceptBlocks)
	if s.Notebook+s.Folder+s.Tag != "" {
		if err := findScope(); err != nil {
			return err
		}
		surveyed = k.scope
	}
	notes, err := k.survey(ctx, surveyed)
	if err = cmp.Or(findScope(), err); err != nil {
		return err
	}
	if err := k.readBest(ctx, s.shortlist(notes)); err != nil {
		return err
	}
	hits := <-similar
	if len(hits) > 0 && !s.isAnswered() {
		hits = k.telling(ctx, hits)
	}
	if err := k.readSimilar(ctx, hits, notes); err != nil {
		return err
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
		for blocks, inLong := 0, 0; len(list) > 0 && len(batch) < mostNotes && blocks < mostBlocks; list = list[1:] {
			if next := list[0].Surveyed; next.Size <= longNote || inLong < mostInLongNotes {
				batch, blocks = append(batch, next), blocks+min(next.Size, longNote)
				if next.Size > longNote {
					inLong += next.Size
				}
			}
		}
		if err := k.readNotes(ctx, batch, nil); err != nil {
			return err
		}
		useful := slices.DeleteFunc(slices.Clone(k.read), func(d *document) bool {
			return !slices.ContainsFunc(d.blocks, func(b *block) bool { return b.isSource && b.score > 0 })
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
	inside := true
	for part := range slices.Chunk(list, atOnce) {
		// The dates inside notes are the slowest, and are read only for the best.
		if err := k.label(ctx, idsIn(part), inside); err != nil {
			return nil, err
		}
		inside = false
		for _, one := range part {
			created := k.roughly(one.Surveyed, siyuan.IsInPeriod)
			switch whole, byCreation := k.calendar.reach(k.labels[one.ID], created > 0); {
			case whole:
				kept = append(kept, one)
			case byCreation && created > 0:
				one.score, kept = created, append(kept, one)
			}
			if len(kept) >= 2*mostNotes {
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
	if equal <= mostNotes/2 {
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
	masked := make([][]siyuan.Masked, len(notes))
	group, together := errgroup.WithContext(ctx)
	group.Go(func() (err error) { orders, err = k.kernel.ReadingOrder(together, ids); return err })
	group.Go(func() error { return k.label(together, ids, false) })
	group.Go(func() (err error) { rows, err = k.kernel.IndexedBlocks(together, k.scope, short, nil); return err })
	for i, one := range notes {
		if one.Size > longNote {
			group.Go(func() (err error) {
				masked[i], err = k.kernel.MasksIn(together, k.scope, k.terms.probes(), one.ID)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, one := range notes {
		if one.Size > longNote {
			around = append(around, surroundings(orders[one.ID], append(k.bestIn(k.labels[one.ID], orders[one.ID], masked[i]), wanted...))...)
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

// bestIn has the blocks of a long note that match best and seem to be in the period.
func (k *kernelSearch) bestIn(label siyuan.Labelled, order []string, masked []siyuan.Masked) (best []string) {
	const most = 16
	// A running log has its days in its headings.
	above, headings := map[string]string{}, map[string]string{}
	if k.calendar.limited {
		for _, one := range masked {
			headings[one.ID] = one.Heading
		}
		last := ""
		for _, id := range order {
			if mayHaveDate(headings[id]) {
				last = headings[id]
			}
			above[id] = last
		}
	}
	var outside []string
	for _, i := range bestFirst(len(masked), func(i int) float64 { return k.terms.weightOf(masked[i].Mask) }) {
		switch id := masked[i].ID; {
		case masked[i].Mask == 0 || len(best) == most:
		case !k.calendar.limited || (above[id] == "" || k.calendar.mayMeet(above[id])) && k.calendar.has(k.calendar.dayOf(label, above[id], createdOn(id))):
			best = append(best, id)
		default:
			outside = append(outside, id)
		}
	}
	// A line that was not looked at may yet put these in the period.
	return append(best, outside[:min(len(outside), most-len(best))]...)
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
