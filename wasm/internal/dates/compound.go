package dates

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/textutil"
)

// whole reads a phrase of any form.
func (r reader) whole(phrase string) (span, bool) {
	if read, ok := r.named(phrase); ok {
		return read, true
	}
	if read, ok := r.byRules(offsetRules(), phrase); ok {
		return read, true
	}
	return r.ranged(phrase)
}

// named reads a day that is named once, or twice as in "Friday, January 15" and 月底（12/30）. The two must agree.
func (r reader) named(phrase string) (span, bool) {
	if read, ok := r.single(phrase); ok {
		return read, true
	}
	previous := ' '
	for i, next := range phrase {
		if previous != ' ' && (next == ' ' || next >= utf8.RuneSelf || previous >= utf8.RuneSelf) {
			if left, ok := r.single(phrase[:i]); ok {
				if right, ok := r.single(strings.TrimSpace(phrase[i:])); ok {
					if read, ok := r.agreed(left, right); ok {
						return read, true
					}
				}
			}
		}
		previous = next
	}
	return span{}, false
}

func (r reader) agreed(a, b span) (span, bool) {
	if b.byWeekday || !a.byWeekday && daysBetween(a.first, a.last) < daysBetween(b.first, b.last) {
		a, b = b, a
	}
	switch {
	case b.vague || !b.first.Equal(b.last):
		return span{}, false
	case a.byWeekday && !b.byWeekday && (a.floats || a.loose):
		return b, a.day.Weekday() == b.day.Weekday()
	}
	return b, a.holds(b.day)
}

// offsetRules count from a day that the phrase names itself. An event in its place reads as no day.
var offsetRules = sync.OnceValue(func() []rule {
	const lead = `(?:(?:by|due|on|within|until|at least|no later than) )*`
	return slices.Concat(
		rulesFor(offset(1), lead+englishAmount+` (?:from|after|on) (.+)`, `(?:by )?within `+englishAmount+` of (.+)`,
			lead+`(a) (week) (today|tomorrow)`, lead+`()(day) after (.+)`),
		rulesFor(offset(-1), lead+englishAmount+` (?:before|prior to|ahead of) (.+)`, lead+`()(day) before (.+)`),
		rulesFor(reorder(offset(1), 2, 3, 1), `(.+?)的?(?:[之以]?后|起)的?第?`+chineseAmount+`(?:[之以]?[内前])?`),
		rulesFor(reorder(offset(-1), 2, 3, 1), `(.+?)的?(?:[之以]?前|提前)的?`+chineseAmount),
		rulesFor(weekdayBeside, lead+`(?:the )?(?:first )?`+weekdayName+` (after|before) (.+)`),
		rulesFor(reorder(weekdayBeside, 3, 2, 1), `(.+?)[之以]?(后|前)的?(?:第1个|那个)?(周[①-⑦])(?:[之以]?前)?`),
	)
})

// anchor reads the day that an offset counts from. How long a Chinese holiday lasts is set anew each year.
func (r reader) anchor(phrase string, sign int) (span, bool) {
	read, ok := r.named(phrase)
	return read, ok && !read.vague && !read.period && (read.before != eve || sign < 0 || r.english)
}

func offset(sign int) reading {
	return func(r reader, match []string) (span, bool) {
		from, ok := r.anchor(match[3], sign)
		if !ok {
			return span{}, false
		}
		day, ok := move(from.day, cmp.Or(match[1], "1"), match[2], sign)
		return oneDay(day), ok
	}
}

func weekdayBeside(r reader, match []string) (span, bool) {
	sign := 1
	if match[2] == "before" || match[2] == "前" {
		sign = -1
	}
	from, ok := r.anchor(match[3], sign)
	days := 1 + (sign*(weekdayOf(match[1])-weekdayIndex(from.day))+13)%7
	return oneDay(from.day.AddDate(0, 0, sign*days)), ok
}

var (
	connector = textutil.Pattern(`(?:起|开始)?直?[到至]|[-、/]|或者?| (?:to|through|thru|until|till|or|and) `)
	rangeLead = textutil.Pattern(`^(?:(?:by|on|from|between|due|the) |从|自|在|于)*`)
	// A bare number takes its unit from the other end: 1月5日-8, 下周三到五, 5-7 January.
	bareNumber  = textutil.Pattern(`^(?:the )?(\d\d?)((?: \d{4})?|[之以]?[前间内])$`)
	endsInDay   = textutil.Pattern(`(?:\d[日号]|[月a-z]\.? ?\d\d?(?:st|nd|rd|th)?|^\d\d?[./]\d\d?)$`)
	onlyDay     = textutil.Pattern(`^(?:the )?\d\d?(?:[日号]|st|nd|rd|th)[之以]?[前间内]?$`)
	startsInDay = textutil.Pattern(`^\d\d?(?:[日号]|st|nd|rd|th| [a-z])`)
)

// ranged reads a range or a choice of two days, either of which is due at its end.
func (r reader) ranged(phrase string) (span, bool) {
	phrase = phrase[len(rangeLead().FindString(phrase)):]
	for _, at := range connector().FindAllStringIndex(phrase, -1) {
		left, joint, right := phrase[:at[0]], phrase[at[0]:at[1]], phrase[at[1]:]
		// Between digits, a slash is part of one date.
		if joint == "/" && left != "" && isDigit(rune(left[len(left)-1])) {
			continue
		}
		if read, ok := r.between(left, right); ok {
			return read, true
		}
	}
	return span{}, false
}

func (r reader) between(left, right string) (span, bool) {
	const longestBareRange = 10 // 12-30日 is more likely a date
	if bareNumber().MatchString(left) {
		end, ok := r.named(right)
		days := end.day.Day() - number(left)
		end.first = end.day.AddDate(0, 0, -days)
		return end, ok && startsInDay().MatchString(right) && days > 0 && days <= longestBareRange
	}
	start, ok := r.named(left)
	if !ok || start.vague {
		return span{}, false
	}
	if bare := bareNumber().FindStringSubmatch(right); bare != nil {
		switch {
		case endsInDay().MatchString(left):
			right = bare[1] + "号"
			if start, ok = r.named(left + strings.TrimRight(bare[2], "之以前间内")); !ok || number(bare[1]) < start.day.Day() {
				return span{}, false
			}
		case start.byWeekday:
			right = "周" + bare[1]
		}
	}
	end, ok := r.named(right)
	switch {
	case ok && start.floats && end.floats && isUnderWay(start, end, onlyDay().MatchString(left) && onlyDay().MatchString(right)):
		// On its last day, the next one may be meant.
		return end, end.day.After(r.today)
	case ok && end.floats:
		end, ok = reader{today: start.day, lean: onward, english: r.english}.named(right)
		ok = ok && !wrapsTooFar(start, end, onlyDay().MatchString(right))
	case ok && start.floats && start.day.After(end.day):
		// The start shares what the end says, as in "Jan 5 to Jan 7, 2020".
		start.first = end.first
	}
	return span{first: start.first, last: end.last, day: end.day, vague: end.vague}, ok && !end.day.Before(start.first)
}

// wrapsTooFar tells 周五到周一 from 周四或周三, whose second day is an earlier one and not next week's. So for months and years.
func wrapsTooFar(start, end span, dayOfMonth bool) bool {
	days := daysBetween(start.day, end.day)
	switch {
	case end.byWeekday:
		return weekdayIndex(end.day) < weekdayIndex(start.day) && days > 4
	case dayOfMonth:
		return end.day.Day() < start.day.Day() && days > 14
	}
	return days > farthestNextYear
}

// isUnderWay is true of 周三到周五 on a Thursday: the start alone would be next week's, but the end comes first.
func isUnderWay(start, end span, daysOfMonth bool) bool {
	inWeek := start.byWeekday && end.byWeekday && weekdayIndex(start.day) < weekdayIndex(end.day)
	return end.day.Before(start.day) && (inWeek || daysOfMonth && start.day.Day() < end.day.Day())
}
