package dates

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// wholePeriods read weeks, months, quarters and years.
var wholePeriods = sync.OnceValue(func() []rule {
	return slices.Concat(
		rulesFor(shiftedPeriod, `(?:`+chineseShift+`)?(周|月|季度?)`, `(今|本|明|去|后|)(年)`, `(?:(this|next|last) |the )?(week|month|quarter|year)`),
		rulesFor(reorder(shiftedPeriod, 2, 1), `(?:the )?(week|month) (after next)`),
		rulesFor(monthsOfYear(1), chineseYear+`(\d\d?)月`),
		rulesFor(reorder(monthsOfYear(1), 2, 1), monthName+englishYear),
		rulesFor(monthsOfYear(3), chineseYear+`q([1-4])(?:季度)?`, `(\d{4})[ -]?q([1-4])`, chineseYear+`第?([1-4])个?季度`),
		rulesFor(reorder(monthsOfYear(3), 2, 1), `q([1-4])`+englishYear, `(?:the )?(first|second|third|fourth|[1-4](?:st|nd|rd|th)) quarter`+englishYear),
		rulesFor(monthsOfYear(6), chineseYear+`([上下])半年`, chineseYear+`h([12])`, `(\d{4})[ -]?h([12])`),
		rulesFor(reorder(monthsOfYear(6), 2, 1), `h([12])`+englishYear, `(?:the )?(first|second) half(?: of the year)?`+englishYear),
		rulesFor(monthsOfYear(12), `(20\d\d)年?()`, `(2\d)年()`),
	)
})

// periodRules read a period, or a part of one.
func periodRules() []rule {
	const nth = `first|second|third|fourth|last|[1-4](?:st|nd|rd|th)`
	return slices.Concat(
		rulesFor(partOfPeriod, `(.+?)的?(初|上旬|中旬?|下旬|底|末|[之以]?内|结束)`, `(.+)[ -](end)`),
		rulesFor(reorder(partOfPeriod, 2, 1), `(end|start|beginning|middle|mid|in|within|during)(?: of)?[ -]?(.+)`, `(eo)([wmqy])`),
		rulesFor(weekend, `(?:(this|next) )?weekend`),
		rulesFor(nthDay, `(.+?)底?的?(?:第([1-4])|最后1)个?(周[①-⑦]|工作日|天)`),
		rulesFor(reorder(nthDay, 3, 1, 2), `(`+nth+`) (`+weekdayNames+`|(?:business |working )?day) (?:of|in) (.+)`),
		wholePeriods(),
	)
}

// shiftedPeriod gives a day only for the period under way. "Next week" may mean its start or its end.
func shiftedPeriod(r reader, match []string) (span, bool) {
	shift := shiftOf(match[1])
	first := r.today.AddDate(0, 0, 7*shift-weekdayIndex(r.today))
	last := first.AddDate(0, 0, 6)
	if months := map[string]int{"月": 1, "month": 1, "季": 3, "季度": 3, "quarter": 3, "年": 12, "year": 12}[match[2]]; months > 0 {
		first = civil(r.today.Year(), r.today.Month()-(r.today.Month()-1)%time.Month(months)+time.Month(shift*months), 1)
		last = first.AddDate(0, months, -1)
	}
	return span{first: first, last: last, day: last, vague: match[1] == "" || shift != 0, floats: match[1] == "", period: true}, true
}

// monthsOfYear reads a year and the number of a stretch of so many months in it. Only a quarter or a half is a deadline by itself.
func monthsOfYear(months int) reading {
	return func(r reader, match []string) (span, bool) {
		index := max(number(match[2]), 1+strings.Count(match[2], "下"))
		if months == 1 {
			index = int(monthOf(match[2]))
		}
		read := r.dated(match[1], func(year int) span {
			first := civil(year, time.Month((index-1)*months+1), 1)
			last := first.AddDate(0, months, -1)
			return span{first: first, last: last, day: last, before: unclear, period: true}
		})
		read.yearUnknown, read.vague, read.floats = read.vague, read.vague || months == 1 || months == 12, false
		return read, index >= 1 && index*months <= 12
	}
}

func partOfPeriod(r reader, match []string) (span, bool) {
	if unit, short := map[string]string{"w": "week", "m": "month", "q": "quarter", "y": "year"}[match[1]]; short && match[2] == "eo" {
		match[1] = unit
	}
	period, ok := r.byRules(wholePeriods(), match[1])
	read := span{first: period.first, last: period.last, day: period.last, vague: period.yearUnknown}
	length := daysBetween(period.first, period.last) + 1
	isMonth := length >= 28 && length <= 31
	switch match[2] {
	case "初", "start", "beginning":
		// A bare 月初 may be the one just past or the one to come.
		read.day, read.vague = period.first, read.vague || period.floats
	case "上旬":
		read.day, ok = period.first.AddDate(0, 0, 9), ok && isMonth
	case "中", "中旬", "middle", "mid":
		if read.day = period.first.AddDate(0, 0, 2); isMonth {
			read.day = period.first.AddDate(0, 0, 14)
		}
		read.vague = read.vague || length > 31 || period.floats && read.day.Before(r.today)
	case "下旬":
		ok = ok && isMonth
	}
	return read, ok
}

func weekend(r reader, match []string) (span, bool) {
	sunday := r.today.AddDate(0, 0, 7*shiftOf(match[1])+6-weekdayIndex(r.today))
	return span{first: sunday.AddDate(0, 0, -1), last: sunday, day: sunday, before: eve}, true
}

// nthDay reads "the first Monday of January" and 本月最后一个工作日. With no number it is the last.
func nthDay(r reader, match []string) (span, bool) {
	period, ok := r.byRules(wholePeriods(), match[1])
	var days []time.Time
	for day := period.first; ok && !day.After(period.last); day = day.AddDate(0, 0, 1) {
		if isKindOfDay(day, match[3]) {
			days = append(days, day)
		}
	}
	index := number(match[2]) - 1
	if index < 0 {
		index = len(days) - 1
	}
	if index < 0 || index >= len(days) {
		return span{}, false
	}
	read := oneDay(days[index])
	read.vague = period.yearUnknown || period.floats && read.day.Before(r.today)
	return read, true
}

func isKindOfDay(day time.Time, kind string) bool {
	switch kind {
	case "天", "day":
		return true
	case "工作日", "business day", "working day":
		return weekdayIndex(day) < 5
	}
	return weekdayIndex(day) == weekdayOf(kind)
}
