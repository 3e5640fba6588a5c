package dates

import (
	"fmt"
	"strings"
	"time"
)

// field is one part of a date in the two styles of pattern, and in Go's.
type field struct{ token, strftime, layout string }

// Longer tokens come first.
var fields = []field{
	{"YYYY", "%Y", "2006"}, {"yyyy", "%Y", "2006"}, {"YY", "%y", "06"},
	{"MMMM", "%B", "January"}, {"MMM", "%b", "Jan"}, {"MM", "%m", "01"}, {"M", "%-m", "1"},
	{"dddd", "%A", "Monday"}, {"ddd", "%a", "Mon"}, {"DD", "%d", "02"}, {"dd", "%d", "02"}, {"D", "%-d", "2"}, {"d", "%e", "2"},
	{"HH", "%H", "15"}, {"hh", "%I", "03"}, {"h", "%-I", "3"}, {"mm", "%M", "04"}, {"ss", "%S", "05"}, {"A", "%p", "PM"},
}

// Format writes a time by a strftime pattern (%Y-%m-%d) or, if it has no %, by one like YYYY-MM-DD.
// In both, 周E and 星期E give the Chinese weekday.
func Format(t time.Time, pattern string) string {
	year, week := t.ISOWeek()
	weekday := string([]rune("一二三四五六日")[weekdayIndex(t)])
	strftime := []string{"周E", "周" + weekday, "星期E", "星期" + weekday}
	tokens := append([]string{"WW", fmt.Sprintf("%02d", week), "GGGG", fmt.Sprint(year), "H", fmt.Sprint(t.Hour())}, strftime...)
	var known []string
	for _, f := range fields {
		strftime, known = append(strftime, f.strftime, t.Format(f.layout)), append(known, f.token, t.Format(f.layout))
	}
	if strings.Contains(pattern, "%") {
		return strings.NewReplacer(append(strftime, "%%", "%", "%F", t.Format(time.DateOnly), "%T", t.Format(time.TimeOnly),
			"%V", fmt.Sprintf("%02d", week), "%G", fmt.Sprint(year), "%j", t.Format("002"), "%z", t.Format("-0700"),
			"%u", fmt.Sprint(weekdayIndex(t)+1), "%w", fmt.Sprint(int(t.Weekday())), "%-H", fmt.Sprint(t.Hour()))...).Replace(pattern)
	}
	return replaceOutsideBrackets(pattern, strings.NewReplacer(append(known, tokens...)...))
}

// replaceOutsideBrackets keeps [text] as it is, without the brackets.
func replaceOutsideBrackets(pattern string, replacer *strings.Replacer) string {
	var out strings.Builder
	for pattern != "" {
		var tokens, literal string
		tokens, pattern, _ = strings.Cut(pattern, "[")
		literal, pattern, _ = strings.Cut(pattern, "]")
		out.WriteString(replacer.Replace(tokens) + literal)
	}
	return out.String()
}
