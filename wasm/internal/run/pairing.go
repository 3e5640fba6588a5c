package run

import (
	"slices"
	"sort"
	"strings"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/note"
)

// pairing finds the statements that the note has already. One written item stands for one statement.
type pairing struct {
	said            []statement
	written         []note.Item
	repeated, taken map[int]bool
}

// repeatsAmong is true at each statement that is written already. The blocks are those that the run has read.
func repeatsAmong(said []statement, written []note.Item, blocks []answer.Block) map[int]bool {
	p := pairing{said, written, map[int]bool{}, map[int]bool{}}
	read, inBlock, anywhere := map[string]bool{}, map[string][]int{}, map[string][]int{}
	for _, block := range blocks {
		read[block.ID] = true
	}
	for at, item := range written {
		// The same words from a text that was not read, such as last week's meeting, are another item.
		isOfText := item.Sources == nil || slices.ContainsFunc(item.Sources, func(id string) bool { return read[id] })
		for _, key := range keysOf(item, item.Edited) {
			for _, id := range item.Sources {
				inBlock[id+key] = append(inBlock[id+key], at)
			}
			if isOfText {
				anywhere[key] = append(anywhere[key], at)
			}
		}
	}
	p.pairIdentical(inBlock, func(s statement) string { return s.block })
	p.pairAlike()
	p.pairIdentical(anywhere, func(statement) string { return "" })
	return p.repeated
}

// keysOf are an item's text, and what is left of the text that it had before an edit.
func keysOf(item note.Item, withDigest bool) []string {
	keys := []string{"\n" + strings.Join(item.Pieces, "\n")}
	if withDigest {
		keys = append(keys, " "+item.Digest)
	}
	return keys
}

func (p pairing) pair(entry, item int) {
	if !p.repeated[entry] && !p.taken[item] {
		p.repeated[entry], p.taken[item] = true, true
	}
}

func (p pairing) pairIdentical(index map[string][]int, prefix func(statement) string) {
	for i, s := range p.said {
		if s.item == nil {
			continue
		}
		for _, key := range keysOf(*s.item, true) {
			for key = prefix(s) + key; !p.repeated[i] && len(index[key]) > 0; index[key] = index[key][1:] {
				p.pair(i, index[key][0])
			}
		}
	}
}

// pairAlike compares the statements that are left with items from their own blocks, and pairs the likest first.
func (p pairing) pairAlike() {
	index := map[string][]int{}
	for at, item := range p.written {
		for _, id := range slices.Concat(item.Sources, item.Blocks) {
			for _, clue := range cluesOf(id, item.Pieces) {
				index[clue] = append(index[clue], at)
			}
		}
	}
	type match struct {
		entry, item int
		likeness    float64
	}
	var matches []match
	for i, s := range p.said {
		if p.repeated[i] {
			continue
		}
		for _, at := range candidates(index, cluesOf(s.block, s.wordings)) {
			switch likeness := s.likeness(p.written[at]); {
			case likeness == 0:
			case slices.Contains(p.written[at].Blocks, s.block): // It was read from that very item, which the user has edited.
				p.repeated[i] = true
			default:
				matches = append(matches, match{i, at, likeness})
			}
		}
	}
	sort.SliceStable(matches, func(a, b int) bool { return matches[a].likeness > matches[b].likeness })
	for _, m := range matches {
		p.pair(m.entry, m.item)
	}
}

// cluesOf are a block's id, alone and with each three characters in a row of the texts.
func cluesOf(block string, texts []string) []string {
	clues, runes := []string{block}, []rune(strings.ToLower(strings.Join(texts, " ")))
	for end := 3; end <= len(runes); end++ {
		clues = append(clues, block+string(runes[end-3:end]))
	}
	slices.Sort(clues)
	return slices.Compact(clues)
}

// candidates are the few items that have the rarest of the clues, since all the rows of a table are one block.
func candidates(index map[string][]int, clues []string) (found []int) {
	const most = 12
	sort.SliceStable(clues, func(a, b int) bool { return len(index[clues[a]]) < len(index[clues[b]]) })
	for _, clue := range clues {
		for _, at := range index[clue] {
			if len(found) == most {
				return found
			}
			if !slices.Contains(found, at) {
				found = append(found, at)
			}
		}
	}
	return found
}
