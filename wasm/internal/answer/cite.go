package answer

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// citation is where an item comes from. Its sentence is -1 if that cannot be told.
type citation struct {
	sentence int
	// numbered is true if the model pointed at the sentence's line, and wholeLine if nothing tells its sentences apart.
	numbered, wholeLine bool
	// sure is true if the item's values may be held to this place.
	sure bool
}

// citer weighs the number that a model gave against the words that it wrote.
type citer struct {
	*passage
	basis   Basis
	outline outline
	// byNumber has the sentences of each number, from the first to before the last.
	byNumber map[int][2]int
	// numberOf and ids have the number and the block of each of the input's lines.
	numberOf []int
	ids      []string
	used     map[int]bool
	// misnumbered counts the items whose words are clearly another line's than their number's.
	misnumbered int
	examples    *passage
}

func newCiter(p *passage, basis Basis) *citer {
	own := make([]markdown.Line, p.own)
	for i := range own {
		own[i] = p.lines[i].Line
	}
	c := &citer{passage: p, basis: basis, outline: outlineOf(own), byNumber: map[int][2]int{}, ids: blockIDs(own, basis.Blocks), used: map[int]bool{}}
	c.numberOf = numbers(own)
	for i, number := range c.numberOf {
		span, begun := c.byNumber[number]
		if !begun {
			span[0] = p.lines[i].first
		}
		c.byNumber[number] = [2]int{span[0], p.lines[i].last}
	}
	delete(c.byNumber, 0)
	return c
}

// citeAll takes the numbers out of a list's items. If words show most of them to be wrong, none is believed.
func (c *citer) citeAll(entries []*anchored, key string) {
	right, wrong := 0, 0
	for _, entry := range entries {
		var pointed [2]int
		if given := entry.item.get(key); given != nil {
			number, _ := strconv.Atoi(given.text)
			pointed = c.byNumber[number]
			entry.item.remove(key)
		}
		switch entry.cited = c.cite(entry.item, entry.claim, pointed); {
		case entry.cited.sure && entry.cited.numbered:
			right++
		case entry.cited.sure && pointed[1] > 0:
			wrong++
		}
	}
	c.misnumbered += wrong
	for _, entry := range entries {
		if wrong > max(right, 1) && !entry.cited.sure && entry.cited.numbered {
			entry.cited = c.cite(entry.item, entry.claim, [2]int{})
		}
	}
}

// cite counts most on the claim, or else the item's first string, so words that clearly point elsewhere win over the
// sentences that the number pointed at. The other values and the number decide between sentences that are alike.
func (c *citer) cite(item, claim *node, pointed [2]int) citation {
	const byOthers, byNumber, byAllWords, byBeingNew, least, mostCandidates = 0.4, 0.2, 0.3, 0.01, 0.25, 50
	var others [][]string
	for _, member := range item.children {
		if claim == nil && member.is(kindString) {
			claim = member
		} else if member != claim && member.is(kindString) && terms(member.text) != nil {
			others = append(others, terms(member.text))
		}
	}
	var words, single []string
	if claim != nil {
		words, single = terms(claim.text), characters(claim.text)
	}
	candidates := c.holding(c.known(words), 1)
	candidates = candidates[:min(len(candidates), mostCandidates)]
	if claim != nil {
		if found, _ := c.find(claim.text); found >= 0 {
			candidates = append(candidates, found)
		}
	}
	for sentence := pointed[0]; sentence < min(pointed[1], pointed[0]+mostCandidates); sentence++ {
		candidates = append(candidates, sentence)
	}
	best, most := citation{sentence: -1}, least
	var atNumber citation
	mostAtNumber := -1.0
	for _, sentence := range candidates {
		share := c.share(words, sentence)
		if reordered := c.share(single, sentence); len(single) > 1 && 3*reordered >= 2 {
			share = max(share, 0.75*reordered)
		}
		score := share + byOthers*c.shareAround(others, sentence)
		found := citation{sentence: sentence, numbered: sentence >= pointed[0] && sentence < pointed[1], sure: share >= 0.5}
		found.wholeLine = share == 0 && !slices.ContainsFunc(others, func(other []string) bool { return c.shared(other, sentence) > 0 })
		if share == 1 {
			score += byAllWords
		}
		if !c.used[sentence] && share > 0 {
			score += byBeingNew
		}
		if found.numbered {
			score += byNumber
		}
		if score > most || found.numbered && best.sentence < 0 {
			best, most = found, score
		}
		if found.numbered && score > mostAtNumber {
			atNumber, mostAtNumber = found, score
		}
	}
	// A card's short answer can be in several lines, and its question tells which is meant.
	isShort := slices.ContainsFunc(others, func(other []string) bool { return len(other) > max(len(words), 2) }) && len(words) <= 2
	if atNumber.numbered && !best.numbered && isShort && c.tellsApart(others, atNumber.sentence, best.sentence) {
		best = atNumber
		best.sure = true
	}
	c.used[best.sentence] = true
	return best
}

// tellsApart is true if a sentence has something of the values that its rival lacks, and the rival has no more of them.
func (c *citer) tellsApart(values [][]string, sentence, rival int) bool {
	return c.shareAround(values, sentence) >= c.shareAround(values, rival) && slices.ContainsFunc(slices.Concat(values...), func(term string) bool {
		return c.shared([]string{term}, sentence) > 0 && c.shareAround([][]string{{term}}, rival) == 0
	})
}

func (p *passage) share(terms []string, sentence int) float64 {
	return float64(p.shared(terms, sentence)) / float64(max(len(terms), 1))
}

// shareAround is how much of some values a sentence has, or for a little less, the lines that it is under.
func (c *citer) shareAround(values [][]string, sentence int) (share float64) {
	const inherited = 0.9
	for _, value := range values {
		most := c.share(value, sentence)
		for at := c.lineOf[sentence]; at >= 0 && at < c.own && most < inherited; at = c.outline[at].parent {
			most = max(most, inherited*c.share(value, c.lines[at].first))
		}
		share += most / float64(len(values))
	}
	return share
}

// mayParaphrase is for a claim whose words the input lacks. It needs a number, unless it is in a script that the user
// may have asked for. A small model also gives a number to what it copies from an example.
func (c *citer) mayParaphrase(item *node, claim string, cited citation) bool {
	if slices.Contains(c.basis.Tracked, claim) && len(c.known(terms(claim))) > 0 {
		return true
	}
	if c.examples == nil {
		var shown []string
		for _, example := range c.basis.Examples {
			decode(json.RawMessage(example)).contains(func(part *node) bool {
				shown = append(shown, part.text)
				return false
			})
		}
		c.examples = newPassage(shown)
	}
	// A card's answer may be an example's by chance, but not its question too.
	words := terms(claim)
	for _, member := range item.children {
		if other := terms(member.text); len(words) == 1 && len(other) > 3 {
			words = other
		}
	}
	if words == nil || c.examples.holding(c.examples.known(words), 2*len(words)/3+1) != nil {
		return false
	}
	return cited.numbered || c.basis.Asked && c.own > 0 && isMostlyUnspaced(claim) != isMostlyUnspaced(c.basis.Texts[0])
}

func isMostlyUnspaced(text string) bool {
	const sample = 2 << 10
	text, count := text[:min(len(text), sample)], 0
	for _, r := range text {
		if textutil.IsUnspaced(r) {
			count++
		}
	}
	return 2*count >= len(strings.Fields(text))
}

// source is what a template gets.
func (c *citer) source(cited citation) *node {
	id, text := "", ""
	if cited.sentence >= 0 {
		at := c.lineOf[cited.sentence]
		if text = c.sentences[cited.sentence]; cited.wholeLine || c.lines[at].Kind == markdown.Table {
			text = c.lines[at].Text
		}
		if at < c.own {
			id = c.ids[at]
		}
	}
	return newObject(newString(id).named("id"), newString(text).named("text"))
}
