package database

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

var (
	postponement = textutil.Pattern(`(?i)延[期后到至迟]|推[迟到后至]|顺延|提前[到至]|改[到为至成期在]|挪到|调整[到为至]|` +
		`\b(?:postpon|delay|slip|push(?:ed|es|ing)\b|moved?s?\b|moving|resched|extend|brought forward|now due|instead of)`)
	// The new owner's name follows givenTo, or comes before takesOver.
	givenTo = textutil.Pattern(`(?i)(?:由|让|换成?|改[为成]|变更为|[转移]交?给|(?:^|[^提递上呈])交给|` +
		`\b(?:(?:re)?assign|hand|go(?:es)?\b|went|move|pass|transfer)\w*(?: \w+){0,4} to|\b(?:taken over|now owned) by)[\s@]*$`)
	takesOver = textutil.Pattern(`(?i)^[\s:：]*(?:[我来将]*接[手替管]|(?:\S+ ){0,2}(?:t(?:akes?|aking|ook|aken)(?: \w+)? over|now owns))`)
	asWell    = textutil.Pattern(`(?i)也|各|每[人个位]|\b(?:also|too|each|as well|own)\b`)
)

// handsOverTo tells a task that goes to someone else from one that two people each have.
func handsOverTo(owner, sentence string) bool {
	return slices.ContainsFunc(namesIn(owner), func(name string) bool {
		before, after, found := strings.Cut(sentence, name)
		return found && (givenTo().MatchString(before) || takesOver().MatchString(after)) && !asWell().MatchString(sentence)
	})
}

func namesIn(cell string) (names []string) {
	for _, name := range strings.FieldsFunc(strings.ReplaceAll(cell, " and ", ","), func(r rune) bool { return strings.ContainsRune("\n,，、;；/&和与", r) }) {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

// hasName also finds “Nora” in “Nora Lee”.
func hasName(cell, name string) bool {
	return isNamed(name, namesIn(cell)) || isNamed(name, strings.Fields(cell))
}

func sharesName(a, b string) bool {
	return a == b || slices.ContainsFunc(namesIn(a), func(name string) bool { return hasName(b, name) }) ||
		slices.ContainsFunc(namesIn(b), func(name string) bool { return hasName(a, name) })
}

// hasAllNames is true if a cell names everyone that the other does.
func hasAllNames(cell, other string) bool {
	return !slices.ContainsFunc(namesIn(other), func(name string) bool { return !hasName(cell, name) })
}
