package dates

import (
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	weekdayNames = `monday|mon|tuesday|tues?|wednesday|weds?|thursday|thurs?|thu|friday|fri|saturday|sat|sunday|sun`
	weekdayName  = `(` + weekdayNames + `)\.?`
	monthName    = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`
	ordinal      = `(\d\d?)(?:st|nd|rd|th)?`
	chineseShift = `(本|这|当|下+|上+)1?个?`
)

var namedDays = map[string]int{
	"今天": 0, "今日": 0, "今晚": 0, "今早": 0, "本日": 0, "即日": 0, "下班": 0,
	"明天": 1, "明日": 1, "明儿": 1, "明早": 1, "明晚": 1, "今明2天": 1, "明后天": 2, "明后2天": 2, "昨天": -1, "昨日": -1, "昨晚": -1,
	"today": 0, "tonight": 0, "this morning": 0, "this afternoon": 0, "this evening": 0, "end of today": 0,
	"eod": 0, "cob": 0, "eob": 0, "end of day": 0, "end of the day": 0, "end of business": 0, "close of business": 0,
	"tomorrow": 1, "tmrw": 1, "tmr": 1, "end of tomorrow": 1, "yesterday": -1,
}

// dayRules read the phrases that name one day.
func dayRules() []rule {
	return slices.Concat(
		rulesFor(yearMonthDay, `(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)[日号]?`, `((?:19|20)\d\d)(\d\d)(\d\d)`,
			chineseYear+`(\d\d?)月(\d\d?)[日号]?`, chineseYear+`(\d\d?)/(\d\d?)[日号]?`, `()(\d\d?)-(\d\d)`),
		rulesFor(namedDay, strings.Join(slices.Collect(maps.Keys(namedDays)), "|")),
		rulesFor(reorder(yearMonthDay, 3, 1, 2), monthName+`[ -]?(?:the )?`+ordinal+englishYear),
		rulesFor(reorder(yearMonthDay, 3, 2, 1), ordinal+`[ -]?(?:of )?`+monthName+englishYear, ordinal+`-`+monthName+`-(\d{4})`,
			`(1[3-9]|[23]\d)/(\d\d?)()`),
		rulesFor(yearLast, `(\d\d?)[-/.](\d\d?)[-/.](\d{4})`, `(\d\d?)/(\d\d?)/(\d\d)`),
		rulesFor(unlessTime, chineseYear+`(\d\d?)\.(\d\d?)[日号]?`, `()(\d\d|[2-9])(\d\d)`),
		rulesFor(dayBeyond, `(大*)(后|前)天`),
		rulesFor(dayOfMonth, chineseShift+`月的?(\d\d?)[日号]`, `()(\d\d?)(?:日|号|st|nd|rd|th)`),
		rulesFor(reorder(dayOfMonth, 2, 1), ordinal+` (?:of )?(this|next|last) month`),
		rulesFor(weekday, `(?:`+chineseShift+`)?(?:周的?)?(周[①-⑦1-7])`, `(?:(next) |this |(?:this )?(?:up)?coming )?`+weekdayName,
			`(this|next|last) week (?:on |by )?`+weekdayName),
		rulesFor(reorder(weekday, 2, 1), weekdayName+` (?:of )?(this|next|last) week`, weekdayName+` (?:(?:of )?(?:the )?week )?(after next)`),
		rulesFor(weekdayInWeeks, `(\d)个?周[之以]?后的?(周[①-⑦])`),
		rulesFor(reorder(weekdayInWeeks, 2, 1), weekdayName+` in (`+englishNumber+`) weeks?`),
		rulesFor(lastWeekday, `last `+weekdayName),
	)
}

func namedDay(r reader, match []string) (span, bool) {
	return oneDay(r.today.AddDate(0, 0, namedDays[match[0]])), true
}

func dayBeyond(r reader, match []string) (span, bool) {
	days := 2 + strings.Count(match[1], "大")
	if match[2] == "前" {
		days = -days
	}
	return oneDay(r.today.AddDate(0, 0, days)), true
}

func yearMonthDay(r reader, match []string) (span, bool) {
	month, day := monthOf(match[2]), number(match[3])
	read := r.dated(match[1], func(year int) span { return oneDay(civil(year, month, day)) })
	return read, read.day.Month() == month && read.day.Day() == day
}

// yearLast reads 25/12/2024 and 12/25/24, but not 3/4/2024, nor 24/12/25, which may start with its year.
func yearLast(r reader, match []string) (span, bool) {
	month, day := match[1], match[2]
	if number(month) > 12 && len(match[3]) == 4 {
		month, day = day, month
	}
	read, ok := yearMonthDay(r, []string{"", match[3], month, day})
	return read, ok && (number(month) == number(day) || number(day) > 12)
}

// unlessTime reads the 12.30 and 1230 of Chinese minutes. After "by" they are as often a time.
func unlessTime(r reader, match []string) (span, bool) {
	read, ok := yearMonthDay(r, match)
	return read, ok && !r.english
}

func dayOfMonth(r reader, match []string) (span, bool) {
	shift, day := shiftOf(match[1]), number(match[2])
	if match[1] == "" && day < r.today.Day() {
		shift = 1
	}
	read := oneDay(civil(r.today.Year(), r.today.Month()+time.Month(shift), day))
	read.floats = match[1] == ""
	return read, read.day.Day() == day
}

func weekday(r reader, match []string) (span, bool) {
	days := weekdayOf(match[2]) - weekdayIndex(r.today)
	if match[1] == "" && days < 0 {
		days += 7
	}
	read := oneDay(r.today.AddDate(0, 0, days+7*shiftOf(match[1])))
	read.floats, read.byWeekday, read.loose = match[1] == "", true, match[1] == "next"
	return read, true
}

func weekdayInWeeks(r reader, match []string) (span, bool) {
	return weekday(r, []string{"", strings.Repeat("下", min(number(match[1]), 52)), match[2]})
}

func lastWeekday(r reader, match []string) (span, bool) {
	read := oneDay(r.today.AddDate(0, 0, -1-(weekdayIndex(r.today)-weekdayOf(match[1])+6)%7))
	read.byWeekday = true
	return read, true
}

func weekdayOf(word string) int {
	if digit, ok := strings.CutPrefix(word, "周"); ok {
		return max(strings.Index("①②③④⑤⑥⑦", digit)/len("①"), number(digit)-1)
	}
	return strings.Index("montuewedthufrisatsun", word[:3]) / 3
}
