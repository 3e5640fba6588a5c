package run

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	badClock = diag.Define(diag.Error, "run.bad-clock", "{now} is not a date with a year, or a time such as 2024-06-10T09:00:00+08:00.",
		"{now} 不是带年份的日期，也不是 2024-06-10T09:00:00+08:00 这样的时间。")
	ambiguousClock = diag.Define(diag.Error, "run.ambiguous-clock", "{now} could be {one} or {other}.", "{now} 可能是 {one}，也可能是 {other}。").
			WithFix("Write the year first.", "请把年份写在最前面。")
)

var (
	clockAtEnd = textutil.Pattern(`^(?P<date>.*?)(?:(?P<half>凌晨|早上|上午|中午|下午|傍晚|晚上) ?|t| at |\b)(?P<hour>\d\d?)` +
		`(?:(?:[:点时](?:(?P<minute>\d\d?|半)(?:[:分](?:(?P<second>\d\d?)(?:\.\d+|秒)?)?)?)?) ?(?P<suffix>[ap]m)?| ?(?P<bare>[ap]m))` +
		` ?(?P<utc>z|utc|gmt)? ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>[0-5]\d)?)?$`)
	compactClock = textutil.Pattern(`^(\d{8})t?(\d\d)(\d\d)(\d\d)(\D|$)`)
	// A weekday and an ordinal's ending say nothing that the date does not.
	dateFiller = textutil.Pattern(`\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?:周|星期)[一二三四五六日天]|(\d)(?:st|nd|rd|th)\b|\bof\b|[-/.,()年月日号]`)
)

// Clock reads a fixed time. Empty means the real time, and a time with no zone is in the user's.
func Clock(fixed string) (time.Time, error) {
	if fixed == "" {
		return time.Now(), nil
	}
	return ReadTime(fixed, time.Local)
}

// ReadTime reads a date with a year, and perhaps a time and a zone, as programs and people write them.
func ReadTime(written string, zone *time.Location) (time.Time, error) {
	if exact, err := time.Parse(time.RFC3339, written); err == nil {
		return exact, nil
	}
	text := textutil.OneLine(strings.ToLower(strings.Map(textutil.Narrow, written)))
	text = compactClock().ReplaceAllString(strings.NewReplacer("a.m.", "am", "p.m.", "pm").Replace(text), "$1 $2:$3:$4$5")
	clock, ok := timeOfDay{zone: zone}, true
	if match := clockAtEnd().FindStringSubmatch(text); match != nil {
		part := func(name string) string { return match[clockAtEnd().SubexpIndex(name)] }
		text, ok = part("date"), clock.read(part)
	}
	days := readDays(text)
	switch {
	case !ok || len(days) == 0:
		return time.Time{}, badClock.New(written)
	case len(days) > 1:
		return time.Time{}, ambiguousClock.New(written, days[0].Format(time.DateOnly), days[1].Format(time.DateOnly))
	}
	year, month, day := days[0].Date()
	return time.Date(year, month, day, clock.hour, clock.minute, clock.second, 0, clock.zone), nil
}

// readDays lists each day that a date could be.
func readDays(date string) (days []time.Time) {
	date = textutil.OneLine(strings.Replace(dateFiller().ReplaceAllString(date, "$1 "), "sept ", "sep ", 1))
	for _, layout := range []string{"2006 1 2", "20060102", "1 2 2006", "2 1 2006", "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "2006 Jan 2"} {
		if day, err := time.Parse(layout, date); err == nil && !slices.ContainsFunc(days, day.Equal) {
			days = append(days, day)
		}
	}
	return days
}

type timeOfDay struct {
	hour, minute, second int
	zone                 *time.Location
}

// read takes the groups of clockAtEnd, and reports whether there is such a time.
func (t *timeOfDay) read(part func(name string) string) bool {
	number := func(name string) int {
		n, _ := strconv.Atoi(strings.Replace(part(name), "半", "30", 1)) // what is left out is 0
		return n
	}
	t.hour, t.minute, t.second = number("hour"), number("minute"), number("second")
	switch half := cmp.Or(part("half"), part("suffix"), part("bare")); {
	case half == "晚上" && t.hour == 12:
		return false // It could be either end of the day.
	case slices.Contains([]string{"am", "凌晨"}, half) && t.hour == 12:
		t.hour = 0
	case slices.Contains([]string{"pm", "下午", "傍晚", "晚上"}, half) && t.hour < 12, half == "中午" && t.hour < 3:
		t.hour += 12
	}
	if part("utc")+part("sign") != "" {
		offset, _ := time.ParseDuration(fmt.Sprintf("%s%dh%dm", part("sign"), number("hours"), number("minutes")))
		t.zone = time.FixedZone("", int(offset.Seconds()))
	}
	return t.hour < 24 && t.minute < 60 && t.second < 60 && number("hours") <= 14
}
