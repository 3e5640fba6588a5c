package dates

import (
	"regexp"
	"slices"
	"sync"
	"time"

	"siyuan-copilot/wasm/internal/textutil"
)

// span is what a phrase names: some days, and the one of them that a deadline falls on.
type span struct {
	first, last, day time.Time
	// vague is true where no one day is meant, as by 下周, or where the year cannot be told.
	vague bool
	// yearUnknown is true of a month that makes each of its parts vague.
	yearUnknown bool
	// floats is true where the week, month or year is left open, so that the start of a range can supply it.
	floats bool
	// byWeekday is true of a day that is named by its weekday, and loose of "next Friday", which to some is this week's.
	byWeekday, loose bool
	// period is true of a whole week, month or year, whose 前两天 are days in it.
	period bool
	before meaning
}

// meaning is what 前 and "before" do to a span.
type meaning int

const (
	sameDay meaning = iota // 周五前
	eve                    // 国庆前
	unclear                // Q2前: its start, or its end
)

func oneDay(day time.Time) span { return span{first: day, last: day, day: day} }

func (s span) beforehand() span {
	switch s.before {
	case eve:
		return oneDay(s.first.AddDate(0, 0, -1))
	case unclear:
		s.vague = true
	}
	return s
}

func (s span) holds(day time.Time) bool { return !day.Before(s.first) && !day.After(s.last) }

// lean is the way to look for a year that is left out.
type lean int

const (
	neither lean = iota
	ahead
	back
	onward // never behind, as for the end of a range
)

// reader reads normalized phrases.
type reader struct {
	today   time.Time
	lean    lean
	english bool
}

type reading func(r reader, match []string) (span, bool)

// rule compiles its pattern only once a phrase may fit it, so that a new engine does not pay for all of them.
type rule struct {
	pattern func() *regexp.Regexp
	ascii   bool
	read    reading
}

func rulesFor(read reading, patterns ...string) (rules []rule) {
	for _, pattern := range patterns {
		rules = append(rules, rule{textutil.Pattern(`^(?:` + pattern + `)$`), textutil.IsASCII(pattern), read})
	}
	return rules
}

// reorder lets a pattern with its groups in another order share a reading.
func reorder(read reading, groups ...int) reading {
	return func(r reader, match []string) (span, bool) {
		ordered := []string{match[0]}
		for _, group := range groups {
			ordered = append(ordered, match[group])
		}
		return read(r, ordered)
	}
}

func (r reader) byRules(rules []rule, phrase string) (span, bool) {
	ascii := textutil.IsASCII(phrase)
	for _, rule := range rules {
		if rule.ascii && !ascii {
			continue
		}
		if match := rule.pattern().FindStringSubmatch(phrase); match != nil {
			if read, ok := rule.read(r, match); ok {
				return read, true
			}
		}
	}
	return span{}, false
}

var singleRules = sync.OnceValue(func() []rule {
	return slices.Concat(dayRules(), holidayRules(), periodRules(), distanceRules())
})

// single reads one naming of a day. It tries the rules before each word that it strips, because 前 is both "by" and "ago".
func (r reader) single(phrase string) (span, bool) {
	if read, ok := r.byRules(singleRules(), phrase); ok {
		return read, true
	}
	rest, before := stripOneAffix(phrase)
	if rest == phrase || rest == "" {
		return span{}, false
	}
	read, ok := r.single(rest)
	if before {
		read = read.beforehand()
	}
	return read, ok
}
