// Package dates turns the date phrases of Chinese and English notes into days. A phrase is read whole or not at all.
// Weeks run from Monday to Sunday, and a period ("本周内", "this month") or a range means its last day.
package dates

import (
	"regexp"
	"sync"
	"time"

	"siyuan-copilot/wasm/internal/textutil"
)

// longestPhrase keeps a paragraph from being stripped word by word.
const longestPhrase = 120

// Resolve returns the day that a note's phrase names, seen from base, as its start in base's time zone.
// A phrase that is vague, ambiguous, recurring, tied to an event or impossible is not resolved.
func Resolve(phrase string, base time.Time) (day time.Time, ok bool) {
	return resolve(phrase, base, neither)
}

// ResolveAhead is Resolve for a date that a user types: with no year, a day long past is next year's.
func ResolveAhead(phrase string, base time.Time) (day time.Time, ok bool) {
	return resolve(phrase, base, ahead)
}

// ResolveBack is Resolve for the date of a record: with no year, it is the latest such day that is not after base.
func ResolveBack(phrase string, base time.Time) (day time.Time, ok bool) {
	return resolve(phrase, base, back)
}

func resolve(phrase string, base time.Time, lean lean) (time.Time, bool) {
	read, ok := readPhrase(phrase, base, lean)
	if !ok || read.vague || read.day.Year() < 1 || read.day.Year() > 9999 {
		return time.Time{}, false
	}
	return startOfDay(read.day, base.Location()), true
}

// Labels such as DDL and ETA are as common in Chinese notes.
var englishWord = textutil.Pattern(`\b(?:by|at|before|after|from|until|till|than)\b`)

func readPhrase(phrase string, base time.Time, lean lean) (span, bool) {
	if phrase == "" || len(phrase) > longestPhrase {
		return span{}, false
	}
	phrase = normalize(phrase)
	return reader{today: civil(base.Date()), lean: lean, english: englishWord().MatchString(phrase)}.whole(phrase)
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

func daysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / (24 * 60 * 60)) }

// weekdayIndex counts from Monday as 0.
func weekdayIndex(day time.Time) int { return (int(day.Weekday()) + 6) % 7 }
