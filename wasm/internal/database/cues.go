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
	// finished ends a clause that reports work as over, unless the clause only asks for that.
	finished = textutil.Pattern(`(?i)(?:已经?(?:全部|基本|顺利)?(?:\p{Han}{2})?(?:完[成毕工]|搞定|[做修写改弄办][好完])了?|[做修写改弄办][好完]了|搞定了|` +
		`\b(?:is|are|was|were|ha(?:s|ve) been) (?:now |already |all )?(?:done|finished|completed?|fixed))[\s。.!！]*$`)
	asksFor = textutil.Pattern(`(?i)确[保认]|保证|检查|是否|如果|[等待若]|\b(?:sure|ensure|check|confirm|verify|whether|if|when|once|until|after|before)\b`)
)

// reportsFinished is true if the sentence ends by saying that the work of that title is over.
func reportsFinished(title wording, sentence string) bool {
	clauses := strings.FieldsFunc(sentence, func(r rune) bool { return strings.ContainsRune(",，;；", r) })
	if len(clauses) == 0 {
		return false
	}
	last := clauses[len(clauses)-1]
	return finished().MatchString(last) && !asksFor().MatchString(sentence) && title.isAboutIn(wordingOf(last))
}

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
