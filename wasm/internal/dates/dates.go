// Package dates turns the date phrases of Chinese and English notes into days.
// Weeks run from Monday to Sunday, and a period ("本周内", "this month") means its last day.
package dates

import (
	"regexp"
	"strings"
	"sync"
	"time"
)

// longestPhrase keeps a paragraph from being stripped word by word.
const longestPhrase = 120

// Resolve returns the day that a phrase names, seen from base, as its start in base's time zone.
// A phrase that is vague, ambiguous or impossible is not resolved.
func Resolve(phrase string, base time.Time) (day time.Time, ok bool) {
	if len(phrase) > longestPhrase {
		return time.Time{}, false
	}
	day, ok = resolve(normalize(phrase), civil(base.Date()))
	if !ok || day.Year() < 1 || day.Year() > 9999 {
		return time.Time{}, false
	}
	return startOfDay(day, base.Location()), true
}

var fullDate = sync.OnceValue(func() *regexp.Regexp {
	const (
		year      = `(?:19|20)\d\d`
		month     = `\b(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*\.?`
		day       = `\d\d?(?:st|nd|rd|th)?`
		yearFirst = year + `(?:[-/.]\d\d?[-/.]\d\d?|\s*年\s*\d\d?\s*月\s*\d\d?|\d{4})`
		inWords   = `(?:` + day + ` ` + month + `|` + month + ` ` + day + `),? ` + year
	)
	return regexp.MustCompile(`(?:^|\D)(` + yearFirst + `|` + inWords + `)(?:\D|$|\d{6}\b)`)
})

// Find is Resolve, or else the first date with a year in a longer text, such as a note's title or id.
func Find(text string, base time.Time) (day time.Time, ok bool) {
	if day, ok = Resolve(text, base); ok {
		return day, true
	}
	if match := fullDate().FindStringSubmatch(text); match != nil {
		return Resolve(match[1], base)
	}
	return time.Time{}, false
}

// AddMonths keeps the day of the month, or takes the last day of a shorter month.
func AddMonths(t time.Time, months int) time.Time {
	last := civil(t.Year(), t.Month()+time.Month(months)+1, 0)
	return time.Date(last.Year(), last.Month(), min(t.Day(), last.Day()), t.Hour(), t.Minute(), t.Second(), 0, t.Location())
}

// resolve tries the rules before each word that it strips, because 前 is both "by" and "ago".
func resolve(phrase string, today time.Time) (time.Time, bool) {
	for phrase != "" {
		for _, rule := range rules() {
			if match := rule.pattern.FindStringSubmatch(phrase); match != nil {
				return rule.day(match, today)
			}
		}
		shorter := stripOneAffix(phrase)
		if shorter == phrase {
			return resolveWithWeekday(phrase, today)
		}
		phrase = shorter
	}
	return time.Time{}, false
}

var namedTwice = sync.OnceValue(func() [2]*regexp.Regexp {
	weekday := `(?:本|这|下|this |next )?(?P<weekday>周[①-⑦]|` + weekdayNames + `)`
	return [2]*regexp.Regexp{
		regexp.MustCompile(`^(?P<date>.+?) ?` + weekday + `$`),
		regexp.MustCompile(`^` + weekday + ` ?(?P<date>.+)$`),
	}
})

// resolveWithWeekday reads "6月12日（周三）" and "Wed, June 12". The two must agree.
func resolveWithWeekday(phrase string, today time.Time) (time.Time, bool) {
	for _, pattern := range namedTwice() {
		match := pattern.FindStringSubmatch(phrase)
		if match == nil {
			continue
		}
		date := match[pattern.SubexpIndex("date")]
		if strings.ContainsAny(date, "0123456789") || namedDays[date] != 0 || date == "今天" || date == "today" {
			day, ok := resolve(date, today)
			return day, ok && weekdayIndex(day) == weekdayOf(match[pattern.SubexpIndex("weekday")])
		}
	}
	return time.Time{}, false
}

// civil is a day with no time zone, so that counting days never meets a clock change.
func civil(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func startOfDay(day time.Time, zone *time.Location) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if start.Day() != day.Day() { // Summer time began at midnight.
		return start.Add(time.Hour)
	}
	return start
}
