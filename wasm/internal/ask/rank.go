package ask

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/skill"
)

type candidate struct {
	skill.Summary
	score float64
	// line describes it to the model.
	line string
}

// rank orders the skills that a request may choose by how many of its rarer terms they share. Ties keep the library's order.
func rank(text string, skills []skill.Summary) []candidate {
	wanted := terms(text)
	var candidates []candidate
	var shared []map[string]float64
	holders := map[string]int{}
	for _, s := range skills {
		if !s.General || s.ID == Fallback || s.Shadowed || s.Diagnostics.Err() != nil {
			continue
		}
		weights := sharedTerms(wanted, s)
		for term := range weights {
			holders[term]++
		}
		candidates, shared = append(candidates, candidate{Summary: s}), append(shared, weights)
	}
	for i, weights := range shared {
		for term, weight := range weights {
			candidates[i].score += weight * math.Log(1+float64(len(candidates))/float64(holders[term]))
		}
		// Sums in a map's order differ in their last bits.
		candidates[i].score = math.Round(candidates[i].score*1000) / 1000
	}
	sort.SliceStable(candidates, func(a, b int) bool { return candidates[a].score > candidates[b].score })
	return candidates
}

// sharedTerms counts a term double where it names the skill rather than describes it.
func sharedTerms(wanted map[string]bool, s skill.Summary) map[string]float64 {
	names := slices.Concat([]string{s.ID, s.Name.En, s.Name.Zh}, s.Aliases, s.Triggers)
	weights := map[string]float64{}
	for i, text := range []string{s.Description.En + "\n" + s.Description.Zh, strings.Join(names, "\n")} {
		for term := range terms(text) {
			if wanted[term] {
				weights[term] = float64(i + 1)
			}
		}
	}
	return weights
}

// terms are the stems of words, and each pair of neighbours in scripts that have no spaces.
func terms(text string) map[string]bool {
	const firstWideRune, stemLength = 0x2E80, 5
	found := map[string]bool{}
	var word []rune
	var previous rune
	for _, r := range strings.ToLower(text) + " " {
		letter := unicode.IsLetter(r) || unicode.IsDigit(r)
		if letter && r < firstWideRune {
			word, previous = append(word, r), 0
			continue
		}
		if whole := string(word); len(word) > 1 && !strings.Contains(commonWords, " "+whole+" ") {
			word = []rune(strings.TrimSuffix(whole, "s"))
			found[string(word[:min(len(word), stemLength)])] = true
		}
		if letter && previous != 0 {
			found[string([]rune{previous, r})] = true
		}
		if word, previous = word[:0], r; !letter {
			previous = 0
		}
	}
	return found
}

const commonWords = " an and are as at be by can do does each for from has have how in into is it its me my of on one or our out please" +
	" that the their them these they this to up us use was we what when which who will with you your "
