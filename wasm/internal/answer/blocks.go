package answer

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// Block is an innermost block of a note.
type Block struct{ ID, Markdown string }

type blockLine struct {
	id, text string
	// shows is true of an embed or a database, whose content SiYuan exports in its place.
	shows bool
}

// blockIDs gives the block of each line, or "". It goes by the words, since the text may be SiYuan's export of the
// blocks, which writes references, memos and embeds in its own way.
func blockIDs(lines []markdown.Line, blocks []Block) []string {
	var known []blockLine
	byWords := map[string][]int{}
	for _, block := range blocks {
		read, _ := markdown.Lines(block.Markdown)
		for _, line := range read {
			key := textutil.Letters(line.Text)
			byWords[key] = append(byWords[key], len(known))
			known = append(known, blockLine{block.ID, line.Text, line.Kind == markdown.Raw || strings.HasPrefix(line.Text, "{{")})
		}
	}
	ids := make([]string, len(lines))
	next, waiting := 0, 0
	// The lines that wait lie between two that were found, and so do their blocks.
	settle := func(line, found int) {
		for ; waiting < line; waiting++ {
			ids[waiting] = likest(lines[waiting].Text, known[min(next, found):found], line-waiting)
		}
	}
	for i, line := range lines {
		same := byWords[textutil.Letters(line.Text)]
		if same == nil {
			continue
		}
		at, _ := slices.BinarySearch(same, next)
		found := same[min(at, len(same)-1)]
		settle(i, found)
		ids[i], next, waiting = known[found].id, found+1, i+1
	}
	settle(len(lines), len(known))
	return ids
}

// likest picks the block for a line that is so many before the end of the candidates' stretch.
func likest(text string, candidates []blockLine, fromEnd int) (id string) {
	const reach = 10
	expected := max(len(candidates)-fromEnd, 0)
	words, most := terms(text), 0
	for _, candidate := range candidates[max(expected-reach, 0):min(expected+reach, len(candidates))] {
		theirs, shared := terms(candidate.text), 0
		for _, word := range words {
			if _, holds := slices.BinarySearch(theirs, word); holds {
				shared++
			}
		}
		if shared > most && 2*shared >= min(len(words), len(theirs)) {
			id, most = candidate.id, shared
		} else if id == "" && candidate.shows {
			id = candidate.id
		}
	}
	return id
}
