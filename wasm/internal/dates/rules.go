package dates

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	weekdayNames = `monday|mon|tuesday|tues?|wednesday|wed|thursday|thurs?|thu|friday|fri|saturday|sat|sunday|sun`
	monthName    = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`
	ordinal      = `(\d\d?)(?:st|nd|rd|th)?`
	count        = `(\d{1,4}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)`
	englishUnit  = `(day|week|fortnight|month|year|(?:business|working) day)s?`
	chineseUnit  = `个?(天|日|周|月|年|工作日)`
	chineseShift = `(本|这|当|下下|下|上上|上)[1个]*`
	chineseYear  = `(?:(\d{4}|今|本|明|去|后)年)?`
)

var namedDays = map[string]int{
	"今天": 0, "今日": 0, "今晚": 0, "今早": 0, "本日": 0, "当天": 0, "当日": 0, "下班": 0,
	"明天": 1, "明日": 1, "明早": 1, "明晚": 1, "次日": 1, "后天": 2, "大后天": 3,
	"昨天": -1, "昨日": -1, "昨晚": -1, "前天": -2, "大前天": -3,
	"today": 0, "tonight": 0, "eod": 0, "cob": 0, "end of day": 0, "end of the day": 0, "end of today": 0,
	"this morning": 0, "this afternoon": 0, "this evening": 0,
	"tomorrow": 1, "end of tomorrow": 1, "day after tomorrow": 2, "yesterday": -1, "day before yesterday": -2,
}

// shifts counts periods from the present one.
var shifts = map[string]int{"下": 1, "下下": 2, "上": -1, "上上": -2, "明": 1, "后": 2, "去": -1, "next": 1, "last": -1}

type reading func(match []string, today time.Time) (time.Time, bool)

type rule struct {
	pattern *regexp.Regexp
	day     reading
}

var rules = sync.OnceValue(func() []rule {
	var all []rule
	add := func(day reading, patterns ...string) {
		all = append(all, compile(day, patterns)...)
	}
	add(yearMonthDay, `(\d{4})[-/.](\d\d?)[-/.](\d\d?)`, `((?:19|20)\d\d)(\d\d)(\d\d)`,
		chineseYear+`(\d\d?)月(\d\d?)[日号]?`, `()(\d\d?)[/.](\d\d?)[日号]?`, `()(\d\d)-(\d\d)`)
	add(namedDay, strings.Join(slices.Collect(maps.Keys(namedDays)), "|"))
	add(reorder(yearMonthDay, 3, 1, 2), monthName+` ?(?:the )?`+ordinal+`(?: (\d{4}))?`)
	add(reorder(yearMonthDay, 3, 2, 1), ordinal+`[ -]?(?:of )?`+monthName+`(?:[ -](\d{4}))?`)
	add(yearLast, `(\d\d?)[-/.](\d\d?)[-/.](\d{4})`)
	add(dayOfMonth, chineseShift+`月(\d\d?)[日号]`, `()(\d\d?)(?:日|号|st|nd|rd|th)`)
	add(weekday, `(?:`+chineseShift+`)?(?:周的?)?(周[①-⑦1-7])`, `(?:(next) |this |(?:this )?coming )?(`+weekdayNames+`)`,
		`(this|next|last) week (?:on )?(`+weekdayNames+`)`)
	add(reorder(weekday, 2, 1), `(`+weekdayNames+`) (?:of )?(this|next|last) week`)
	add(lastWeekday, `last (`+weekdayNames+`)`)
	add(distance(1), `(?:未来)?(\d{1,4}|半)`+chineseUnit+`[之以]?[内后]`, `(?:in|within) (?:the next )?`+count+` `+englishUnit,
		count+` `+englishUnit+` (?:from now|from today|later)`)
	add(distance(-1), `(\d{1,4}|半)个?(天|周|年|工作日)[之以]?前`, `(\d{1,4}|半)个(月)[之以]?前`, count+` `+englishUnit+` ago`)
	add(partOfPeriod, `(?:`+chineseShift+`|)(周|月|季度?)(初|中旬?|底|末|[之以]?内|结束)`, `(本|这)个?(周|月|季度)()`,
		`(今|本|明|去|)(年)(初|底|末|[之以]?内)`, `(this) (week|weekend|month|quarter)()`, `(next|)\s?(weekend)()`, `()eo(w|m|q|y)()`)
	add(reorder(partOfPeriod, 2, 3, 1), `(end|start|beginning|middle|within)(?: of)? (?:the )?(?:(this|next|last) )?(week|month|quarter|year)`)
	add(partOfPeriod, `()(week|month|quarter|year)[ -](end)`)
	add(partOfMonth, chineseYear+`(\d\d?)月(初|中旬?|底|末|[之以]?内)`)
	add(reorder(partOfMonth, 3, 2, 1), `(end|start|beginning|middle|mid)(?: of |[ -])`+monthName+`(?: (\d{4}))?`)
	add(endOfQuarter, `q([1-4])(?:末|底|内|结束)`, `第?([1-4])季度(?:末|底|内|结束)`, `end of q([1-4])`)
	return all
})

func compile(day reading, patterns []string) []rule {
	compiled := make([]rule, len(patterns))
	for i, pattern := range patterns {
		compiled[i] = rule{regexp.MustCompile(`^(?:` + pattern + `)$`), day}
	}
	return compiled
}

// reorder lets a pattern with its groups in another order share a reading.
func reorder(day reading, groups ...int) reading {
	return func(match []string, today time.Time) (time.Time, bool) {
		ordered := []string{match[0]}
		for _, group := range groups {
			ordered = append(ordered, match[group])
		}
		return day(ordered, today)
	}
}

func namedDay(match []string, today time.Time) (time.Time, bool) {
	return today.AddDate(0, 0, namedDays[match[0]]), true
}

func yearMonthDay(match []string, today time.Time) (time.Time, bool) {
	month, day := monthOf(match[2]), number(match[3])
	return existing(yearOf(match[1], civil(today.Year(), month, day), today), month, day)
}

// yearLast reads 25/12/2024 and 12/25/2024, but not 3/4/2024.
func yearLast(match []string, _ time.Time) (time.Time, bool) {
	first, second := number(match[1]), number(match[2])
	day, ok := existing(number(match[3]), time.Month(min(first, second)), max(first, second))
	return day, ok && (first == second || max(first, second) > 12)
}

// yearOf supplies a missing year. Notes mostly look ahead, so a day long past is next year's;
// a day just past is overdue, also across the new year.
func yearOf(written string, thisYears, today time.Time) int {
	switch {
	case number(written) > 0:
		return number(written)
	case written != "":
		return today.Year() + shifts[written]
	case thisYears.Before(AddMonths(today, -3)):
		return today.Year() + 1
	case !thisYears.AddDate(-1, 0, 7).Before(today):
		return today.Year() - 1
	}
	return today.Year()
}

func dayOfMonth(match []string, today time.Time) (time.Time, bool) {
	shift, day := shifts[match[1]], number(match[2])
	if match[1] == "" && day < today.Day() {
		shift = 1
	}
	month := AddMonths(today, shift)
	return existing(month.Year(), month.Month(), day)
}

func weekday(match []string, today time.Time) (time.Time, bool) {
	ahead := weekdayOf(match[2]) - weekdayIndex(today)
	if match[1] == "" && ahead < 0 {
		ahead += 7
	}
	return today.AddDate(0, 0, ahead+7*shifts[match[1]]), true
}

func lastWeekday(match []string, today time.Time) (time.Time, bool) {
	return today.AddDate(0, 0, -1-(weekdayIndex(today)-weekdayOf(match[1])+6)%7), true
}

func distance(sign int) reading {
	return func(match []string, today time.Time) (time.Time, bool) {
		n := sign * number(match[1])
		if match[1] == "半" {
			if match[2] == "年" {
				return AddMonths(today, sign*6), true
			}
			return today.AddDate(0, 0, sign*15), match[2] == "月"
		}
		switch match[2] {
		case "天", "日", "day":
			return today.AddDate(0, 0, n), true
		case "周", "week":
			return today.AddDate(0, 0, 7*n), true
		case "fortnight":
			return today.AddDate(0, 0, 14*n), true
		case "月", "month":
			// Without 个, 6月内 is "in June", and 6月后 is "after June".
			if strings.HasSuffix(match[0], "内") && strings.HasPrefix(match[0], match[1]+"月") {
				return partOfMonth([]string{"", "", match[1], "内"}, today)
			}
			return AddMonths(today, n), !strings.Contains(match[0], match[1]+"月")
		case "年", "year":
			return AddMonths(today, 12*n), number(match[1]) < 100
		}
		return addWorkdays(today, number(match[1]), sign), true
	}
}

func addWorkdays(day time.Time, count, sign int) time.Time {
	for count > 0 {
		if day = day.AddDate(0, 0, sign); weekdayIndex(day) < 5 {
			count--
		}
	}
	return day
}

func partOfPeriod(match []string, today time.Time) (time.Time, bool) {
	shift, part := shifts[match[1]], match[3]
	months := 1
	switch match[2] {
	case "周", "week", "weekend", "w":
		monday := today.AddDate(0, 0, 7*shift-weekdayIndex(today))
		return pick(part, monday, monday.AddDate(0, 0, 2), monday.AddDate(0, 0, 6)), match[1] != "" || !isStart(part)
	case "季", "季度", "quarter", "q":
		months = 3
	case "年", "year", "y":
		months = 12
	}
	first := civil(today.Year(), today.Month()-(today.Month()-1)%time.Month(months)+time.Month(shift*months), 1)
	// A bare 月初 may be the one just past or the one to come, and the middle of a quarter is no day.
	definite := (match[1] != "" || !isStart(part)) && (months == 1 || !isMiddle(part))
	return pick(part, first, first.AddDate(0, 0, 14), first.AddDate(0, months, -1)), definite
}

func partOfMonth(match []string, today time.Time) (time.Time, bool) {
	month := monthOf(match[2])
	in := func(year int) time.Time {
		return pick(match[3], civil(year, month, 1), civil(year, month, 15), civil(year, month+1, 0))
	}
	return in(yearOf(match[1], in(today.Year()), today)), month >= time.January && month <= time.December
}

func endOfQuarter(match []string, today time.Time) (time.Time, bool) {
	return partOfMonth([]string{"", "", strconv.Itoa(3 * number(match[1])), "end"}, today)
}

func pick(part string, first, middle, last time.Time) time.Time {
	switch {
	case isStart(part):
		return first
	case isMiddle(part):
		return middle
	}
	return last
}

func isStart(part string) bool { return part == "初" || part == "start" || part == "beginning" }
func isMiddle(part string) bool {
	return strings.HasPrefix(part, "中") || strings.HasPrefix(part, "mid")
}

func existing(year int, month time.Month, day int) (time.Time, bool) {
	date := civil(year, month, day)
	return date, date.Month() == month && date.Day() == day
}

func number(word string) int {
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	if word == "a" || word == "an" {
		return 1
	}
	return slices.Index(strings.Fields("one two three four five six seven eight nine ten eleven twelve"), word) + 1
}

func monthOf(word string) time.Month {
	if len(word) < 3 {
		return time.Month(number(word))
	}
	return time.Month(strings.Index("janfebmaraprmayjunjulaugsepoctnovdec", word[:3])/3 + 1)
}

// weekdayIndex counts from Monday as 0.
func weekdayIndex(day time.Time) int { return (int(day.Weekday()) + 6) % 7 }

func weekdayOf(word string) int {
	if digit, ok := strings.CutPrefix(word, "周"); ok {
		return max(strings.Index("①②③④⑤⑥⑦", digit)/len("①"), number(digit)-1)
	}
	return strings.Index("montuewedthufrisatsun", word[:3]) / 3
}
