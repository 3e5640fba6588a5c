package prompt

import (
	"time"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"

	"siyuan-copilot/wasm/internal/dates"
)

const minuteLayout = "2006-01-02 15:04"

// unclearDay is a base that is one of several days. To all but the date filter it is empty.
type unclearDay struct{ days dates.Base }

func (unclearDay) GetAttr(string) value.Value { return value.Undefined() }
func (unclearDay) ObjectIsTrue() bool         { return false }
func (unclearDay) String() string             { return "" }

func date(r *rendering, v value.Value, args arguments) value.Value {
	base := dates.Base{r.now}
	if unclear, ok := args["base"].Raw().(unclearDay); ok {
		base = unclear.days
	} else if day, found := dates.Find(args.text("base", ""), r.now); found {
		base = dates.Base{day}
	}
	if day, ok := base.Resolve(plainText(v)); ok {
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
	t, ok = dates.ResolveAhead(text, now)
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
