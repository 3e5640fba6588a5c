package dates

import (
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// A candidate is marked as a deadline, or can only lie ahead. A bare 3号 or "Sat" may be a building or a name.
var deadlineCandidate = sync.OnceValue(func() *regexp.Regexp {
	const numeral = `0-9一二三四五六七八九十两`
	return regexp.MustCompile(`[` + numeral + `上下本这个周星期礼拜月年日号底末天今明后大/-]{2,14}(?:下班)?[之以]?[前内]` +
		`|(?:大?后天|明天|(?:下+|本|这)个?(?:周|星期)[一二三四五六日]|(?:下个?|本|[` + numeral + `]+)?月底)(?:[之以]?前|的)?` +
		`|(?i:\b(?:by|before|due|within|no later than):?(?: [\w/-]+){1,6}|\b(?:tomorrow|(?:next|this) (?:` + weekdayNames + `))\b(?:['’]s)?)`)
})

// Deadlines returns the phrases in a sentence that set a deadline beyond doubt, as they are written.
func Deadlines(sentence string) (phrases []string) {
	for {
		at := deadlineCandidate().FindStringIndex(sentence)
		if at == nil {
			return phrases
		}
		candidate := sentence[at[0]:at[1]]
		phrase := candidate
		for phrase != "" && !liesAhead(phrase) {
			phrase = shorten(phrase)
		}
		if phrase == "" {
			// "by phone tomorrow" holds another candidate.
			word, _, _ := strings.Cut(candidate, " ")
			sentence = sentence[at[0]+len(word):]
			continue
		}
		phrases, sentence = append(phrases, phrase), sentence[at[0]+strings.Index(candidate, phrase)+len(phrase):]
	}
}

// shorten drops what a candidate may have too much of: English words after the date, or the end of a name such as 张三 before it.
func shorten(phrase string) string {
	if phrase[0] < utf8.RuneSelf && phrase[len(phrase)-1] < utf8.RuneSelf {
		return phrase[:max(strings.LastIndexByte(phrase, ' '), 0)]
	}
	if first, size := utf8.DecodeRuneInString(phrase); strings.ContainsRune("一二三四五六七八九十两明大天年月本-", first) && !resolves(phrase) {
		return phrase[size:]
	}
	return ""
}

func resolves(phrase string) bool {
	_, ok := Resolve(phrase, civil(2000, time.January, 3))
	return ok
}

// liesAhead tells 周五前 from 三天前. Every real deadline lies ahead of one of two Mondays half a year apart.
func liesAhead(phrase string) bool {
	for _, monday := range []time.Time{civil(2000, time.January, 3), civil(2000, time.July, 3)} {
		if day, ok := Resolve(phrase, monday); ok && !day.Before(monday) {
			return true
		}
	}
	return false
}
