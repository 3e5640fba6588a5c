package template

import (
	"time"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"

	"siyuan-copilot/wasm/internal/dates"
)

const minuteLayout = "2006-01-02 15:04"

func date(r *rendering, v value.Value, args arguments) value.Value {
	resolve, base := dates.Base{r.now}.Resolve, args.text("base", "today")
	// baseDate prints as one day or none, but stands for all that is known of the text's dates.
	if r.reckoning.Base != nil && base == r.reckoning.String() {
		resolve = r.reckoning.Resolve
	} else if day, found := dates.Find(base, r.now); found {
		resolve = dates.Base{day}.Resolve
	}
	if day, ok := resolve(plainText(v)); ok {
		return value.FromString(day.Format(time.DateOnly))
	}
	return v
}

// moment reads a date with a time of day, or any date phrase, and returns the layout to write it back in.
func moment(v value.Value, now time.Time) (t time.Time, layout string, ok bool) {
	text := plainText(v)
	for _, layout := range []string{minuteLayout, time.DateTime, time.RFC3339, "20060102150405"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, layout, true
		}
	}
	t, ok = dates.Resolve(text, now)
	return t, time.DateOnly, ok
}

func dateAdd(r *rendering, v value.Value, args arguments) value.Value {
	months, days := args.integer("months", 0)+12*args.integer("years", 0), args.integer("days", 0)+7*args.integer("weeks", 0)
	t, layout, ok := moment(v, r.now)
	if !ok {
		return v
	}
	// The wall clock is moved, so a change to summer time cannot shift the day.
	_, offset := t.Zone()
	return value.FromString(dates.AddMonths(t.In(time.FixedZone("", offset)), months).AddDate(0, 0, days).Format(layout))
}

func dateFormat(r *rendering, v value.Value, args arguments) value.Value {
	t, _, ok := moment(v, r.now)
	if !ok {
		return v
	}
	return value.FromString(dates.Format(t, args.text("format", "YYYY-MM-DD")))
}
