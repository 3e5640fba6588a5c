package dates

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/textutil"
)

var (
	qualifier = textutil.Pattern(`(?i)(?:每(?:个|隔)?[单双两]?(?:周|月|天|年|季度)?的?|[农阴]历|\b(?:every|each)(?: other)? )$`)
	isAmount  = textutil.Pattern(`^(?:` + chineseAmount + `[之以]?内|(?:within |in )?` + englishAmount + `)$`)
	// An event runs from the start of its clause, or to the end of it.
	eventBefore = textutil.Pattern(`\pL{0,11}(?:[^\PL然随最稍今往此售]后|日起|天起)的?(第.个)?$`)
	eventAfter  = textutil.Pattern(`(?i)^ (?:of|after|from|before|following)(?: [\pL\d'’-]+){1,5}`)
	// After one of these, a character cannot be the end of a name or of another word.
	leadWord = textutil.Pattern(`(?:[在于到至为要需请须会得]|最晚|最迟|计划|预计|负责|争取|暂定|原定|务必|截止)$`)
	// Across these, the other date is as likely an earlier plan or another matter. A 下 or 上 by itself is a verb's.
	looseJoint = textutil.Pattern(`(?i)\b(?:to|or|and)\b|[,、]|^[上下大]+ `)
	// A comma may part a weekday from its date, and a date from its year.
	dateAfterComma = textutil.Pattern(`(?i)^, (?:\d{4}|(?:the )?(?:` + monthName + ` ` + ordinal + `|` + ordinal + ` (?:of )?` + monthName + `|\d\d?/\d\d?)(?:,? \d{4})?)$`)
	preposition    = textutil.Pattern(`(?i)^(?:by|on|before|within|in|due) `)
)

// Uncut takes a phrase with the text on either side, and returns the whole of which it is a piece, if that
// means another day: 下周二 for 周二, or 上线后3天内 for 3天内. Otherwise it returns the phrase.
func Uncut(before, phrase, after string, base time.Time) string {
	own, ok := readPhrase(phrase, base, neither)
	if !ok {
		return phrase
	}
	for _, left := range starts(before) {
		for _, right := range ends(after) {
			if left+right != "" && !mayBePhrase(strings.TrimSpace(left+phrase+right)) {
				continue
			}
			whole, ok := readPhrase(left+phrase+right, base, neither)
			same := whole.day.Equal(own.day) && whole.vague == own.vague
			switch {
			case ok && !same:
				return qualifier().FindString(strings.TrimSuffix(before, left)) + left + phrase + right
			case ok:
				return qualified(strings.TrimSuffix(before, left), left, phrase, after)
			}
		}
	}
	return phrase
}

// qualified adds the words that make a phrase recur, or tie it to an event. The gap is what stands between those and it.
func qualified(before, gap, phrase, after string) string {
	if found := qualifier().FindString(before); found != "" && !preposition().MatchString(gap+phrase) {
		return found + gap + phrase
	}
	amount := isAmount().MatchString(normalize(phrase))
	if event := eventBefore().FindStringSubmatch(before); event != nil && (amount || event[1] != "") {
		return event[0] + gap + phrase
	}
	if amount {
		return phrase + eventAfter().FindString(after)
	}
	return phrase
}

func isDateToken(text string) bool {
	return dateWord().MatchString(text) || keyWord().MatchString(text)
}

// starts lists the ends of a text that a phrase might begin with, the longest first.
func starts(before string) []string {
	before = before[max(len(before)-longestPhrase, 0):]
	found, tokens := []string{""}, token().FindAllStringIndex(before, -1)
	for i := len(tokens) - 1; i >= max(len(tokens)-mostWords/2, 0) && isDateToken(before[tokens[i][0]:tokens[i][1]]); i-- {
		rest, start := before[:tokens[i][0]], before[tokens[i][0]:]
		first, _ := utf8.DecodeRuneInString(start)
		standsApart := !textutil.IsHan(first) || !textutil.IsHan(textutil.LastRune(rest)) || leadWord().MatchString(rest)
		if standsApart && !unicode.IsPunct(first) && !looseJoint().MatchString(start) {
			found = append([]string{start}, found...)
		}
	}
	return found
}

// ends lists the beginnings of a text that a phrase might end with, the longest first. Each closes its clause.
// The start of a range is a day of its own, and is not made the end.
func ends(after string) []string {
	after = after[:min(len(after), longestPhrase)]
	found := []string{""}
	if strings.IndexAny(strings.TrimSpace(after)+"-", "-–—~～/、到至或") == 0 {
		return found
	}
	for _, at := range token().FindAllStringIndex(after, mostWords/2) {
		if !isDateToken(after[at[0]:at[1]]) {
			break
		}
		end := after[:at[1]]
		next, _ := utf8.DecodeRuneInString(strings.TrimSpace(after[at[1]:]))
		closes := !unicode.IsLetter(next) && !unicode.IsDigit(next) || strings.ContainsRune("前内", textutil.LastRune(end))
		tidy := !strings.ContainsRune(".,:(（", textutil.LastRune(end)) && strings.Count(end, "(")+strings.Count(end, "（") == strings.Count(end, ")")+strings.Count(end, "）")
		if closes && tidy && (!looseJoint().MatchString(end) || dateAfterComma().MatchString(end)) {
			found = append([]string{end}, found...)
		}
	}
	return found
}
