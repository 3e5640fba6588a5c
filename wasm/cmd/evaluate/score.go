package main

import (
	"regexp"
	"slices"
	"strings"
)

// answer is what would reach the note. Both skills are scored on that alone, by the same rules.
type answer struct {
	markdown                       string
	failed                         bool
	promptTokens, completionTokens int
}

type item struct {
	action, owner, due string
	// loose is true of a line that ignores the format. It gets credit for an owner anywhere in it.
	loose bool
}

type tally struct {
	notes, labelled, listed, matched int
	rightOwners, rightDues           int
	inventedOwners, malformed        int
	promptTokens, completionTokens   int
}

var (
	listItem    = regexp.MustCompile(`^\s*(?:[-*+] |\d+[.、)]|✅)[\s✅]*(.*)`)
	wellFormed  = regexp.MustCompile(`^- ✅ \*\*[^*]+\*\* ·`)
	noneFound   = regexp.MustCompile(`(?i)^\W*(?:no todos|没有待办事项)\W*$`)
	isoDate     = regexp.MustCompile(`\d{4}-\d\d-\d\d`)
	placeholder = regexp.MustCompile(`(?i)^(?:|-|owner|none|n/a|tbd|unassigned|unknown|负责人|待定|待确认|未定|未知|没有负责人.?|无|due date.*|截止日期.*|⚡.*)$`)
	ownerLabel  = regexp.MustCompile(`(?i)^(?:owner|负责人) ?[:：] ?`)
	formatEcho  = regexp.MustCompile(`(?i)^(?:事项|action) · `)
	wordOrHan   = regexp.MustCompile(`[a-z0-9]+|\p{Han}`)
)

// parse is lenient, so that the plain prompt loses nothing but "malformed" by a slip in the format.
func parse(markdown string) (items []item, malformed bool) {
	for line := range strings.Lines(markdown) {
		if line = strings.TrimSpace(line); line == "" || noneFound.MatchString(line) {
			continue
		}
		malformed = malformed || !wellFormed.MatchString(line)
		listed := listItem.FindStringSubmatch(line)
		if listed == nil {
			continue
		}
		text := strings.NewReplacer("*", "", `\`, "").Replace(listed[1])
		if formatEcho.MatchString(text) {
			malformed = true
			continue
		}
		fields := strings.Split(text, "·")
		found := item{action: fields[0], due: isoDate.FindString(line), loose: len(fields) == 1}
		if !found.loose {
			if owner := ownerLabel.ReplaceAllString(strings.Trim(fields[1], " @"), ""); !placeholder.MatchString(owner) && !isoDate.MatchString(owner) {
				found.owner = owner
			}
		}
		items = append(items, found)
	}
	return items, malformed
}

// overlap is the share of a label's words, or Chinese characters, that an action has.
func overlap(label, action string) float64 {
	wanted := slices.DeleteFunc(wordOrHan.FindAllString(strings.ToLower(label), -1), func(word string) bool { return word == "the" || word == "的" })
	had, shared := wordOrHan.FindAllString(strings.ToLower(action), -1), 0
	for _, word := range wanted {
		if slices.Contains(had, word) {
			shared++
		}
	}
	return float64(shared) / float64(len(wanted))
}

// tallyOf pairs each label with at most one item, so a repeated item counts against precision.
func tallyOf(n note, got answer) tally {
	const leastOverlap = 0.6
	items, malformed := parse(got.markdown)
	t := tally{
		notes: 1, labelled: len(n.Todos), listed: len(items), malformed: count(malformed || got.failed),
		promptTokens: got.promptTokens, completionTokens: got.completionTokens,
	}
	for _, it := range items {
		t.inventedOwners += count(!containsFold(n.Text, it.owner))
	}
	for _, want := range n.Todos {
		best := -1
		for i, it := range items {
			if share := overlap(want.Action, it.action); share >= leastOverlap && (best < 0 || share > overlap(want.Action, items[best].action)) {
				best = i
			}
		}
		if best < 0 {
			continue
		}
		it := items[best]
		items = slices.Delete(items, best, best+1)
		t.matched++
		t.rightOwners += count(strings.EqualFold(it.owner, want.Owner) || it.loose && containsFold(it.action, want.Owner))
		t.rightDues += count(slices.Contains(want.Due, it.due) || want.Due == nil && it.due == "")
	}
	return t
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
