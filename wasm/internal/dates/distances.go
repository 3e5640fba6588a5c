package dates

import (
	"slices"
	"strings"
	"time"
)

const (
	englishNumber = `\d{1,4}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen`
	// An amount is a count and a unit. Of a range of counts, the last holds.
	englishAmount = `(?:(?:` + englishNumber + `)(?:-| to | or ))?(` + englishNumber + `|the) ?(?:calendar )?` +
		`(minute|min|hour|hr|h|day|week|wk|fortnight|month|year|(?:business|working|work) ?day)s?`
	chineseAmount = `(?:\d{1,3}[-到至])?(\d{1,3}|半)(个月|个?(?:分钟|小时|h|自然日|工作日|天|周|年)|日)`
)

// distanceRules read the phrases that count from today.
func distanceRules() []rule {
	return slices.Concat(
		rulesFor(distance(1), `(?:未来|今后|接下来的?)?`+chineseAmount+`[之以]?[内后]`, `(?:in|within) (?:the next )?`+englishAmount+`(?: time)?`,
			englishAmount+` (?:from now|later)`, `(next) ((?:business|working) day)`, `(下)1?个?(工作日)`),
		// 5日前 is "by the 5th", which the rules for days read.
		rulesFor(distance(-1), `(\d{1,3}|半)(个月|个?(?:工作日|天|周|年))[之以]?前`, englishAmount+` ago`),
	)
}

func distance(sign int) reading {
	return func(r reader, match []string) (span, bool) {
		day, ok := move(r.today, match[1], match[2], sign)
		return oneDay(day), ok && match[1] != "the"
	}
}

func move(from time.Time, count, unit string, sign int) (time.Time, bool) {
	const hoursOfTheSameDay = 8
	n := max(number(count), shiftOf(count))
	unit = strings.TrimPrefix(unit, "个")
	if count == "半" {
		smaller, ok := map[string][2]string{"年": {"6", "月"}, "月": {"15", "天"}, "天": {"4", "h"}, "小时": {"30", "min"}}[unit]
		if !ok {
			return from, false
		}
		return move(from, smaller[0], smaller[1], sign)
	}
	switch unit {
	case "分钟", "minute", "min":
		return from, n <= 60*hoursOfTheSameDay
	case "小时", "hour", "hr", "h":
		// The day of 36 hours depends on the time, which a note does not give.
		return from.AddDate(0, 0, sign*n/24), n%24 == 0 || n <= hoursOfTheSameDay
	case "天", "日", "自然日", "day":
		return from.AddDate(0, 0, sign*n), true
	case "周", "week", "wk":
		return from.AddDate(0, 0, 7*sign*n), true
	case "fortnight":
		return from.AddDate(0, 0, 14*sign*n), true
	case "月", "month":
		return AddMonths(from, sign*n), true
	case "年", "year":
		return AddMonths(from, 12*sign*n), n < 100
	}
	for n > 0 {
		if from = from.AddDate(0, 0, sign); weekdayIndex(from) < 5 {
			n--
		}
	}
	return from, true
}
