package dates

import (
	"time"

	"siyuan-copilot/wasm/internal/textutil"
)

// Base is the day that a text's dates count from. It holds several where it cannot be told which is meant.
type Base []time.Time

// Resolve returns a phrase's day only if it is the same from every day of the base.
func (b Base) Resolve(phrase string) (day time.Time, ok bool) {
	for i, from := range b {
		other, resolved := Resolve(phrase, from)
		if !resolved || i > 0 && !other.Equal(day) {
			return time.Time{}, false
		}
		day = other
	}
	return day, len(b) > 0
}

// Reckoning is how the dates of one text are counted.
type Reckoning struct {
	Base
	// Overdue is true of a text that speaks of overdue work. There a distant day with no year may as well be past,
	// and elsewhere one that is long past may as well be next year's.
	Overdue bool
}

// String is the base day as YYYY-MM-DD, or empty if it is one of several.
func (r Reckoning) String() string {
	if len(r.Base) != 1 {
		return ""
	}
	return r.Base[0].Format(time.DateOnly)
}

// Resolve returns a phrase's day, if the text leaves no doubt about it.
func (r Reckoning) Resolve(phrase string) (time.Time, bool) {
	const monthsAhead, monthsPast = 4, 1
	day, ok := r.Base.Resolve(phrase)
	if !ok {
		return day, false
	}
	from := r.Base[0]
	switch {
	case r.Overdue && day.After(AddMonths(from, monthsAhead)):
		past, _ := ResolveBack(phrase, from)
		ok = past.Equal(day)
	case !r.Overdue && day.Before(AddMonths(from, -monthsPast)):
		// Seen from years away, only a day with a year stays where it is.
		later, _ := ResolveBack(phrase, from.AddDate(2, 0, 0))
		ok = later.Equal(day)
	}
	return day, ok
}

var overdueWork = textutil.Pattern(`(?i)逾期|过期|超期|拖[了到]|[本原]应|本该|早该|至今|[还仍][没未]有?[交完做]|` +
	`\b(?:overdue|past due|late\b|missed|slipped|should have|still (?:not|has)|w(?:as|ere) (?:to|supposed|meant)\b)`)

// Reckon reads from a text what bears on its dates, besides the day that they count from.
func Reckon(base Base, text string) Reckoning {
	return Reckoning{base, overdueWork().MatchString(text)}
}
