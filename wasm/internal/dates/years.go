package dates

import (
	"strings"
	"time"
)

const (
	chineseYear = `(?:(\d{4}|2\d|今|本|明|去|后)年的?)?`
	englishYear = `(?: (?:of )?(\d{4}|(?:this|next|last) year))?`
)

// How far from today, in days, a date with no year is still taken to lie.
const (
	overdueAcrossNewYear = 7
	doubtAcrossNewYear   = 31
	overdue              = 62
	overdueIfTyped       = 92
	farthestNextYear     = 214
)

// shiftOf counts periods from the present one: 下下 is 2, and "last" is -1.
func shiftOf(words string) int {
	words = strings.TrimSuffix(words, " year")
	named := map[string]int{"明": 1, "后": 2, "去": -1, "next": 1, "last": -1, "after next": 2}
	return named[words] + strings.Count(words, "下") - strings.Count(words, "上")
}

// dated finds the year of a day or period, which in gives for any year.
// Between a day long overdue and one far ahead, it does not choose.
func (r reader) dated(written string, in func(year int) span) span {
	this := r.today.Year()
	switch year := number(written); {
	case year >= 100:
		return in(year)
	case year > 0:
		return in(2000 + year)
	case written != "":
		return in(this + shiftOf(written))
	}
	past := this
	if in(this).last.After(r.today) {
		past--
	}
	behind, coming := in(past), in(past+1)
	behind.floats, coming.floats = true, true
	since, until := daysBetween(behind.last, r.today), daysBetween(r.today, coming.last)
	lately, doubtful := overdue, until > farthestNextYear
	switch {
	case r.lean == back:
		return behind
	case r.lean == onward:
		lately = 0
	case past < this:
		lately, doubtful = overdueAcrossNewYear, since <= doubtAcrossNewYear
	case r.lean == ahead:
		lately = overdueIfTyped
	}
	if since <= lately {
		return behind
	}
	coming.vague = coming.vague || doubtful && r.lean == neither
	return coming
}

func monthOf(word string) time.Month {
	if len(word) < 3 {
		return time.Month(number(word))
	}
	return time.Month(strings.Index("janfebmaraprmayjunjulaugsepoctnovdec", word[:3])/3 + 1)
}
