package dates

import (
	"slices"
	"strings"
	"time"
)

// Only those on a fixed day of the solar calendar: 春节, 中秋 and Easter move.
var holidays = []struct {
	names string
	month time.Month
	day   int
}{
	{"元旦|new year|new years|new years day", time.January, 1},
	{"情人|valentines|valentines day", time.February, 14},
	{"三八|妇女|三八妇女", time.March, 8},
	{"五一|劳动|五一劳动|may day", time.May, 1},
	{"六一|儿童|六一儿童", time.June, 1},
	{"july fourth|fourth of july", time.July, 4},
	{"教师", time.September, 10},
	{"国庆", time.October, 1},
	{"万圣夜|halloween", time.October, 31},
	{"双11", time.November, 11},
	{"双12", time.December, 12},
	{"平安夜|christmas eve|xmas eve", time.December, 24},
	{"圣诞|christmas|christmas day|xmas", time.December, 25},
	{"new years eve", time.December, 31},
}

func holidayRules() []rule { return rulesFor(holiday, chineseYear+`(.+?)节?`+englishYear) }

func holiday(r reader, match []string) (span, bool) {
	for _, known := range holidays {
		if slices.Contains(strings.Split(known.names, "|"), match[2]) {
			// The coming one is meant, unless it is only just past.
			if match[1]+match[3] == "" {
				r.today, r.lean = r.today.AddDate(0, 0, -overdueAcrossNewYear), onward
			}
			read := r.dated(match[1]+match[3], func(year int) span { return oneDay(civil(year, known.month, known.day)) })
			read.before = eve
			return read, true
		}
	}
	return span{}, false
}
