package dates

import "time"

// Only those on a fixed day of the solar calendar: 春节, 中秋 and Easter move.
var holidays = []struct {
	names string
	month time.Month
	day   int
}{
	{`元旦|new years?(?: day)?`, time.January, 1},
	{`情人|valentines(?: day)?`, time.February, 14},
	{`三八|(?:三八)?妇女`, time.March, 8},
	{`五一|(?:五一)?劳动|may day`, time.May, 1},
	{`六一|(?:六一)?儿童`, time.June, 1},
	{`july fourth|fourth of july`, time.July, 4},
	{`教师`, time.September, 10},
	{`国庆`, time.October, 1},
	{`万圣夜|halloween`, time.October, 31},
	{`双11`, time.November, 11},
	{`双12`, time.December, 12},
	{`平安夜|(?:christmas|xmas) eve`, time.December, 24},
	{`圣诞|(?:christmas|xmas)(?: day)?`, time.December, 25},
	{`new years eve`, time.December, 31},
}

func holidayRules() (rules []rule) {
	for _, holiday := range holidays {
		rules = append(rules, rulesFor(func(r reader, match []string) (span, bool) {
			read := r.dated(match[1]+match[2], true, func(year int) span { return oneDay(civil(year, holiday.month, holiday.day)) })
			read.before = eve
			return read, true
		}, chineseYear+`(?:`+holiday.names+`)节?`+englishYear)...)
	}
	return rules
}
