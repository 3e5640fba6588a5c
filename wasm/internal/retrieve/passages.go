package retrieve

import (
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/textutil"
)

const (
	// numberAndDate is what a passage's label takes besides its title and heading.
	numberAndDate = 20
	longestLabel  = 120
	// nearEqual is the share of the best score from which a block may be the older or the newer word on the same matter.
	nearEqual = 0.7
	ownShare  = 0.5
	// leastShare is that of the best score below which a block is not sent, whatever room is left.
	leastShare = 0.3
	// widestGap is the blocks that may be left out within a passage.
	widestGap = 4
)

// draft is a passage that blocks are still being added to. Its first block is its best.
type draft struct {
	blocks []*block
	texts  map[*block]string
	cost   int
}

// accepts keeps a passage to one section, one day and one author.
func (d *draft) accepts(b *block) bool {
	best := d.blocks[0]
	return best.note == b.note && best.heading == b.heading && best.day == b.day && best.own == b.own &&
		slices.ContainsFunc(d.blocks, func(in *block) bool { return max(in.index-b.index, b.index-in.index) <= widestGap+1 })
}

func (d *draft) passage() Passage {
	best := d.blocks[0]
	p := Passage{ID: best.id, NoteID: best.note.ID, Title: textutil.Cut(best.note.Title, longestLabel), Path: best.note.Path, Own: best.own}
	if best.heading != nil {
		p.Heading = textutil.Cut(textutil.OneLine(best.heading.text), longestLabel)
	}
	blocks := slices.Clone(d.blocks)
	sort.Slice(blocks, func(a, b int) bool { return blocks[a].index < blocks[b].index })
	var text strings.Builder
	for i, b := range blocks {
		if i > 0 {
			if b.index > blocks[i-1].index+1 || !b.follows {
				text.WriteString("\n" + gap)
			}
			if text.WriteByte('\n'); b.marker == "" {
				text.WriteByte('\n')
			}
		}
		text.WriteString(b.marker + d.texts[b])
		if !slices.Contains(p.Blocks, b.id) {
			p.Blocks = append(p.Blocks, b.id)
		}
	}
	p.Markdown = text.String()
	return p
}

// Size is what a passage takes of the budget.
func (p Passage) Size() int {
	return length(p.Title) + length(p.Heading) + length(p.Markdown) + numberAndDate
}

// page is the passages so far.
type page struct {
	*search
	drafts []*draft
	left   int
	taken  map[*block]bool
	said   map[string]bool
	inNote map[*document]int
}

// take adds a block if there is room for it.
func (p *page) take(b *block) {
	// A short line such as "Approved" means something else in each place.
	const shortestRepeat = 40
	if p.taken[b] || !b.isSource || p.said[b.text] || min(length(b.text), 100) > p.left {
		return
	}
	p.calendar.date(b)
	into := &draft{texts: map[*block]string{}}
	if at := slices.IndexFunc(p.drafts, func(d *draft) bool { return d.accepts(b) }); at >= 0 {
		into = p.drafts[at]
	} else if p.OnePerNote && p.inNote[b.note] > 0 {
		return
	}
	room := max(p.Budget/3, min(p.Budget/2, 400))
	if p.OnePerNote {
		// Many notes are wanted, so each has a small share.
		if room = max(p.Budget/8, min(p.Budget/2, 200)); into.cost > 0 && into.cost+length(b.text) > room {
			return
		}
	}
	into.blocks, into.texts[b] = append(into.blocks, b), p.excerpt(b, room)
	cost := into.passage().Size()
	if cost-into.cost > p.left {
		into.blocks = into.blocks[:len(into.blocks)-1]
		return
	}
	if into.cost == 0 {
		p.drafts = append(p.drafts, into)
	}
	p.left, into.cost = p.left-cost+into.cost, cost
	p.taken[b], p.said[b.text] = true, len(b.text) >= shortestRepeat
	p.inNote[b.note]++
}

// passages fills the budget from blocks that are ranked.
func (s *search) passages(ranked []*block) []Passage {
	const mostTried = 300
	if len(ranked) == 0 {
		return nil
	}
	worth := func(b *block) float64 {
		if b.own {
			return b.score * ownShare
		}
		return b.score
	}
	sort.SliceStable(ranked, func(a, b int) bool { return worth(ranked[a]) > worth(ranked[b]) })
	top := worth(ranked[0])
	ranked = slices.DeleteFunc(ranked[:min(len(ranked), mostTried)], func(b *block) bool { return b.score < top*leastShare })
	p := &page{search: s, left: s.Budget, taken: map[*block]bool{}, said: map[string]bool{}, inNote: map[*document]int{}}
	p.take(ranked[0])
	for _, b := range s.ends(ranked, top) {
		p.take(b)
	}
	// A short block is worth more of the budget than a long one, and a note less with each block that it has given.
	value := make([]float64, len(ranked))
	for i, b := range ranked {
		value[i] = worth(b) / math.Pow(float64(min(length(b.text), s.Budget/3)+40), 0.15)
	}
	for range ranked {
		next, most := 0, -1.0
		for i, b := range ranked {
			if now := value[i] / (1 + 0.01*float64(p.inNote[b.note])); now > most {
				next, most = i, now
			}
		}
		if value[next] = -1; p.left > numberAndDate {
			p.take(ranked[next])
		}
	}
	for _, d := range p.drafts {
		sort.SliceStable(d.blocks, func(a, b int) bool { return d.blocks[a].score > d.blocks[b].score })
	}
	sort.SliceStable(p.drafts, func(a, b int) bool {
		first, second := p.drafts[a].blocks[0], p.drafts[b].blocks[0]
		if first.own != second.own {
			return second.own
		}
		return first.score > second.score
	})
	var found []Passage
	for _, d := range p.drafts {
		passage := d.passage()
		if day, err := time.ParseInLocation(dayLayout, d.blocks[0].day, s.Now.Location()); err == nil {
			passage.Date = day
		}
		found = append(found, passage)
	}
	return found
}

// ends has the newest and the oldest of the blocks that are nearly as good as the best, so that a decision is seen to change.
func (s *search) ends(ranked []*block, top float64) []*block {
	var newest, oldest *block
	for _, b := range ranked {
		if b.own || b.score < top*nearEqual {
			continue
		}
		if day := s.calendar.date(b); newest == nil {
			newest, oldest = b, b
		} else if day > newest.day {
			newest = b
		} else if day < oldest.day {
			oldest = b
		}
	}
	if newest == nil {
		return nil
	}
	return []*block{newest, oldest}
}
