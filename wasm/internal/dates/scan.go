package dates

import (
	"iter"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/textutil"
)

// mostWords is the length of the longest phrase that is looked for in running text.
const mostWords = 16

var (
	token = textutil.Pattern(`[A-Za-z0-9０-９]+(?:['’]s)?|[^ \t*\\]`)
	// dateWord matches the tokens that a date phrase is made of, and keyWord those of which it needs one.
	dateWord = textutil.Pattern(`(?i)^(?:[-–—~～/.,:：()（）、〇零一二两三四五六七八九十廿半个第上下本这当今明去后前昨次大最之以的内初中旬底末到至或` +
		`星期礼拜作自然小分钟度国圣诞节元早午点]|` + englishNumber + `|the|of|in|within|by|on|at|to|or|from|after|before|this|next|last|coming|` +
		`end|mid|middle|start|beginning|first|second|third|fourth|business|working|new|year['’]?s|eve|[ap]m)$`)
	keyWord = textutil.Pattern(`(?i)^(?:[qh]?[\d０-９]\w*|[天儿日号周週期拜月年季工时晚早旦庆诞]|` + weekdayNames + `|` + monthName +
		`|(?:hour|day|week|weekend|fortnight|month|quarter|year)s?|today|tonight|tomorrow|tmrw?|yesterday|eo[dwmqy]|cob|christmas)$`)
)

// word is the place of a token in a text.
type word struct{ start, end int }

// runs yields each row of tokens that may hold a date phrase.
func runs(text string) iter.Seq[[]word] {
	return func(yield func([]word) bool) {
		var run []word
		keyed := false
		for _, at := range token().FindAllStringIndex(text+"\n", -1) {
			found := text[at[0]:min(at[1], len(text))]
			isKey := keyWord().MatchString(found)
			if isKey || dateWord().MatchString(found) {
				run, keyed = append(run, word{at[0], at[1]}), keyed || isKey
				continue
			}
			if keyed && !yield(run) {
				return
			}
			run, keyed = nil, false
		}
	}
}

var (
	plainNumbers = textutil.Pattern(`^[^\pL]*$`)
	numericDate  = textutil.Pattern(`^(?:\d{3,4}|\d{8}|\d{1,4}(?:[-/.]\d{1,4}){1,2}(?: ?[-–—~～] ?\d{1,4}(?:[-/.]\d{1,4}){1,2})?)$`)
	// No phrase starts or ends with a sign, or holds a list of numbers.
	ragged = textutil.Pattern(`^[^\pL\pN]|[^\pL\pN)）]$|\d[, ]+\d\d?(?:[, ]+\d|$)|\d[,、]\d`)
)

// mayBePhrase spares the full reading, which is slow, for what a log or a table of figures is full of.
func mayBePhrase(text string) bool {
	if plainNumbers().MatchString(text) {
		return numericDate().MatchString(text)
	}
	return !ragged().MatchString(text)
}

func isPhrase(text string, base time.Time) bool {
	_, ok := readPhrase(text, base, neither)
	return ok
}

// phrasesIn yields the longest phrases that read as dates, from left to right.
func phrasesIn(text string, base time.Time) iter.Seq[string] {
	return func(yield func(string) bool) {
		reads := map[string]bool{}
		longest := func(run []word) int {
			for n := min(len(run), mostWords); n > 0; n-- {
				phrase := text[run[0].start:run[n-1].end]
				if _, tried := reads[phrase]; !tried {
					reads[phrase] = mayBePhrase(phrase) && isPhrase(phrase, base)
				}
				if reads[phrase] {
					return n
				}
			}
			return 0
		}
		for run := range runs(text) {
			for len(run) > 0 {
				n := longest(run)
				if n > 0 && !yield(text[run[0].start:run[n-1].end]) {
					return
				}
				// The 三 of 张三月底 may be the name's, so the phrase without it counts too.
				if n == 0 || textutil.IsHan(textutil.LastRune(text[:run[0].start])) && strings.ContainsAny(text[run[0].start:run[0].end], "一二三四五六七八九十明大") {
					n = 1
				}
				run = run[n:]
			}
		}
	}
}

// Phrases lists those of a text that read as dates, also vague ones.
func Phrases(text string, base time.Time) []string { return slices.Collect(phrasesIn(text, base)) }

// DependsOnBase reports whether a text holds a phrase whose day depends on the day that it counts from.
func DependsOnBase(text string) bool {
	one, another := civil(2000, time.January, 1), civil(2004, time.January, 1)
	for phrase := range phrasesIn(text, one) {
		day, ok := ResolveAhead(phrase, one)
		if other, _ := ResolveAhead(phrase, another); ok && !other.Equal(day) {
			return true
		}
	}
	return false
}

// Named lists, as YYYY-MM-DD, each day that a fair reader could take a phrase of the text to mean.
func (b Base) Named(text string) map[string]bool {
	const week = 7
	days, seen := map[string]bool{}, map[string]bool{}
	for phrase := range phrasesIn(text, b[0]) {
		if seen[phrase] {
			continue
		}
		seen[phrase] = true
		for _, from := range b {
			for _, read := range readings(phrase, from) {
				days[read.day.Format(time.DateOnly)] = true
				// To many, a week ends on Friday.
				for day := read.last; read.holds(day) && daysBetween(day, read.last) < week; day = day.AddDate(0, 0, -1) {
					days[day.Format(time.DateOnly)] = true
				}
			}
		}
	}
	return days
}

// readings are the one that a phrase has, or both where only its year is in doubt.
func readings(phrase string, base time.Time) (all []span) {
	for _, lean := range []lean{neither, ahead, back} {
		if read, ok := readPhrase(phrase, base, lean); ok && !read.vague {
			if all = append(all, read); lean == neither {
				break
			}
		}
	}
	return all
}
