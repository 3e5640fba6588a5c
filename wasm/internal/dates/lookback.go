package dates

import (
	"cmp"
	"strings"
	"sync"
	"time"
)

// Period returns the first and the last day of a stretch of the past, such as 上个月, "last 30 days" or "since March".
// The open end of "since" or "before" is zero.
func Period(phrase string, now time.Time) (from, to time.Time, ok bool) {
	if phrase == "" || len(phrase) > longestPhrase {
		return from, to, false
	}
	r := reader{today: civil(now.Date()), lean: back}
	phrase = normalize(strings.Replace(phrase, "..", " to ", 1))
	read, ok := r.byRules(openPeriods(), phrase)
	if !ok {
		read, ok = r.closedPeriod(phrase)
	}
	if !read.first.IsZero() {
		from = startOfDay(read.first, now.Location())
	}
	if !read.last.IsZero() {
		to = startOfDay(read.last, now.Location())
	}
	return from, to, ok
}

var openPeriods = sync.OnceValue(func() []rule {
	bound := func(of func(span) span) reading {
		return func(r reader, match []string) (span, bool) {
			read, ok := r.pastPeriod(match[1])
			return of(read), ok
		}
	}
	var rules []rule
	for _, some := range [][]rule{
		rulesFor(lately, `(?:最近|近|过去|这)的?`+chineseAmount+`(?:以?[内来])?`, chineseAmount+`[之以]?[内来]`,
			`(?:in )?(?:the )?(?:last|past) `+englishAmount, `(?:in )?(?:the )?past ()(day|week|month|year)`),
		rulesFor(bound(func(s span) span { return span{first: s.first} }), `(?:since|from) (.+)`, `(?:自从?|从)?(.+?)(?:以来|起|开始|至今|到现在)`),
		rulesFor(bound(func(s span) span { return span{first: s.last.AddDate(0, 0, 1)} }), `after (.+)`, `(.+?)[之以]?后`),
		rulesFor(bound(func(s span) span { return span{last: s.first.AddDate(0, 0, -1)} }), `before (.+)`, `(.+?)[之以]前`),
		rulesFor(bound(func(s span) span { return span{last: s.last} }), `(?:until|up to) (.+)`, `截[至止]到?(.+)`),
	} {
		rules = append(rules, some...)
	}
	return rules
})

func lately(r reader, match []string) (span, bool) {
	first, ok := move(r.today, cmp.Or(match[1], "1"), match[2], -1)
	return span{first: first, last: r.today}, ok
}

// closedPeriod reads one period, or two that are joined. The first of two is seen from the second, as in 11月到1月.
func (r reader) closedPeriod(phrase string) (span, bool) {
	if read, ok := r.pastPeriod(phrase); ok {
		return read, true
	}
	phrase = phrase[len(rangeLead().FindString(phrase)):]
	for _, at := range connector().FindAllStringIndex(phrase, -1) {
		start, startOK := r.pastPeriod(phrase[:at[0]])
		end, endOK := r.pastPeriod(phrase[at[1]:])
		switch {
		case !startOK || !endOK:
			continue
		case start.floats:
			start, _ = reader{today: end.last, lean: back}.pastPeriod(phrase[:at[0]])
		case end.floats:
			end, _ = reader{today: start.first, lean: onward}.byRules(singleRules(), phrase[at[1]:])
		}
		return span{first: start.first, last: end.last}, !end.last.Before(start.first)
	}
	return span{}, false
}

var periodsOfRecords = sync.OnceValue(func() []rule {
	return append(rulesFor(monthsOfYear(1), `(\d{4})[-/.](\d\d?)`), singleRules()...)
})

// pastPeriod takes a period with no year for the latest that has begun, and a bare weekday for the latest such day.
func (r reader) pastPeriod(phrase string) (span, bool) {
	phrase = strings.TrimPrefix(phrase, "in ")
	read, ok := r.byRules(periodsOfRecords(), phrase)
	later, _ := reader{today: r.today.AddDate(1, 0, 0), lean: back}.byRules(periodsOfRecords(), phrase)
	switch {
	case !ok:
	case read.byWeekday && read.floats && read.first.After(r.today):
		read = oneDay(read.first.AddDate(0, 0, -7))
	case read.period && !later.first.Equal(read.first):
		earlier, _ := reader{today: r.today, lean: onward}.byRules(periodsOfRecords(), phrase)
		if earlier.holds(r.today) {
			read = earlier
		}
		read.floats = !strings.ContainsAny(phrase, "上本这去今") && !strings.Contains(phrase, "last") && !strings.Contains(phrase, "this")
	}
	return read, ok
}
