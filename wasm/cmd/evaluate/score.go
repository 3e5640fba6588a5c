package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// leastOverlap is the share of a label's words that an item needs to match it.
const leastOverlap = 0.6

// judgement is one answer, held against its note's labels.
type judgement struct {
	pairs  []pair
	missed []label
	extra  []item
}

type pair struct {
	want                 label
	got                  item
	rightOwner, rightDue bool
}

// judge pairs each label with at most one item and the reverse, so neither a repeated item nor one that holds a whole
// paragraph gains anything. The most alike pair first, whatever the order of either list.
func judge(n note, markdown string) (j judgement) {
	type candidate struct {
		pair
		label, item int
		likeness    float64
	}
	items := parse(n, markdown)
	var candidates []candidate
	for l, want := range n.Todos {
		for i, got := range items {
			if share := overlap(want.Action, got.action); share >= leastOverlap {
				p := pair{want, got, want.ownedAs(got), slices.Contains(orNone(want.Due), got.due)}
				candidates = append(candidates, candidate{p, l, i, share + overlap(got.action, want.Action)})
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(
			cmp.Compare(b.likeness, a.likeness), count(b.rightOwner)-count(a.rightOwner), count(b.rightDue)-count(a.rightDue),
			cmp.Compare(a.want.String(), b.want.String()), cmp.Compare(a.got.String(), b.got.String()),
		)
	})
	found, matched := make([]bool, len(n.Todos)), make([]bool, len(items))
	for _, c := range candidates {
		if !found[c.label] && !matched[c.item] {
			found[c.label], matched[c.item] = true, true
			j.pairs = append(j.pairs, c.pair)
		}
	}
	j.missed, j.extra = without(n.Todos, found), without(items, matched)
	return j
}

func without[T any](all []T, taken []bool) (rest []T) {
	for i, one := range all {
		if !taken[i] {
			rest = append(rest, one)
		}
	}
	return rest
}

var wordOrHan = regexp.MustCompile(`[a-z0-9]+|\p{Han}`)

func words(text string) []string {
	return slices.DeleteFunc(wordOrHan.FindAllString(strings.ToLower(text), -1), func(word string) bool { return word == "the" || word == "的" })
}

// overlap is the share of one text's words, or Chinese characters, that another has.
func overlap(text, other string) float64 {
	wanted, had, shared := words(text), words(other), 0
	for _, word := range wanted {
		shared += count(slices.Contains(had, word))
	}
	return float64(shared) / float64(max(len(wanted), 1))
}

func (l label) ownedAs(got item) bool {
	return slices.ContainsFunc(orNone(l.Owner), func(owner string) bool {
		if got.loose {
			_, all := withoutNames(got.action, owner)
			return all
		}
		return sameOwners(owner, got.owner)
	})
}

func orNone(alternatives []string) []string {
	if len(alternatives) == 0 {
		return []string{""}
	}
	return alternatives
}

var (
	// 和 also ends names, so it parts two only where a whole name follows.
	joinedNames = regexp.MustCompile(`(\p{Han}{2})[和与及](\p{Han}{2})`)
	nameWord    = regexp.MustCompile(`[\pL\pN]+`)
	onlyJoiners = regexp.MustCompile(`^(?:[^\pL\pN]|and|以及|[和与及跟])*$`)
)

// sameOwners ignores the case, the order and the separators of a list of names.
func sameOwners(a, b string) bool {
	holdsOnly := func(text, owners string) bool {
		rest, all := withoutNames(text, owners)
		return all && onlyJoiners.MatchString(rest)
	}
	return holdsOnly(a, b) || holdsOnly(b, a)
}

// withoutNames takes each of the owners out of a text, and says whether all were there.
func withoutNames(text, owners string) (rest string, all bool) {
	names := nameWord.FindAllString(joinedNames.ReplaceAllString(strings.ToLower(owners), "$1 $2"), -1)
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) }) // Anna before Ann
	rest = strings.ToLower(text)
	for _, name := range names {
		if name != "and" && !strings.Contains(rest, name) {
			return rest, false
		}
		rest = strings.Replace(rest, name, " ", 1)
	}
	return rest, true
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
