// Package baseday finds the day that a text's dates count from.
package baseday

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	countsFrom = diag.Define(diag.Info, "run.base-date", "Dates count from {day}, {source}.", "日期从 {day} 算起（{source}）。")
	cannotTell = diag.Define(diag.Warning, "run.base-date-unclear",
		"It is unclear which day the text's dates count from ({days}), so those that depend on it stay in its own words.",
		"无法确定文中的日期从哪一天算起（{days}），受此影响的日期保留原文说法。").
		WithFix("Name the day with --date.", "可用 --date 指定这一天。")

	fromFlag    = diag.Words("as --date says", "由 --date 指定")
	fromText    = diag.Words("the text's own date", "文中写明的日期")
	fromTitle   = diag.Words("the date in the note's title", "文档标题中的日期")
	fromDaily   = diag.Words("the day of this daily note", "这篇日记的日期")
	fromCreated = diag.Words("the day that the text was created", "这段文字的创建日期")
	fromClock   = diag.Words("which is today", "今天")
)

// mostDays bounds the days that every phrase is counted from.
const mostDays = 8

// Note is all that is known of a text and its place.
type Note struct {
	// Before is the note's Markdown above Text.
	Before, Text, Title string
	Attrs               map[string]string
	// Created holds the Markdown of the text's blocks by the day that they were created, as YYYY-MM-DD.
	Created map[string]string
	// Edited is when the note was last changed, down to the end of the text. It may be zero.
	Edited time.Time
}

// Day is what was found. Base holds several days where it cannot be told which is meant.
type Day struct {
	Base   dates.Base
	source diag.Text
}

// Given is a day that the user named.
func Given(day time.Time) Day { return Day{dates.Base{day}, fromFlag} }

// Notice says which day it is, and why.
func (d Day) Notice() *diag.Diagnostic {
	days := make([]string, len(d.Base))
	for i, day := range d.Base {
		days[i] = day.Format(time.DateOnly)
	}
	if len(days) > 1 {
		return cannotTell.New(days)
	}
	return countsFrom.New(days[0], d.source)
}

// Find takes the first of: the text's own date, the title's, a daily note's, the day of creation, and today.
func Find(note Note, now time.Time) Day {
	today, _ := dates.Resolve(now.Format(time.DateOnly), now)
	day := Day{dates.Base{today}, fromClock}
	var created []passage
	for _, written := range slices.Sorted(maps.Keys(note.Created)) {
		if at, ok := dates.Resolve(written, now); ok {
			created = append(created, passage{dates.Base{at}, note.Created[written]})
		}
	}
	if created != nil {
		day = Day{daysOf(created), fromCreated}
	}
	if daily := dailyDates(note.Attrs, now); daily != nil {
		day = Day{daily, fromDaily}
	}
	calendar := calendar{today: today, edited: note.Edited, otherwise: day.Base}
	if title := calendar.read(plain(note.Title), asHeading); title.days != nil {
		day = Day{title.base(day.Base), fromTitle}
	}
	calendar.otherwise = day.Base
	if own := ownDays(note, calendar); own != nil {
		day = Day{own, fromText}
	}
	return day
}

func dailyDates(attrs map[string]string, now time.Time) (days dates.Base) {
	for name := range attrs {
		if written, isDaily := strings.CutPrefix(name, "custom-dailynote-"); isDaily {
			if day, ok := dates.Resolve(written, now); ok {
				days = append(days, day)
			}
		}
	}
	return distinct(days)
}

// passage is a part of the text with the day that it counts from.
type passage struct {
	days dates.Base
	text string
}

// daysOf heeds only the passages with a phrase such as 周五, since the day of the others changes nothing.
func daysOf(passages []passage) (days dates.Base) {
	for _, p := range passages {
		if len(passages) > 1 && dates.DependsOnBase(p.text) {
			days = append(days, p.days...)
		}
	}
	if days == nil {
		return passages[len(passages)-1].days
	}
	return distinct(days)
}

// distinct sorts days. Of too many it keeps the earliest and the latest, which disagree most.
func distinct(days dates.Base) dates.Base {
	days = slices.Clone(days)
	sort.Slice(days, func(a, b int) bool { return days[a].Before(days[b]) })
	days = slices.CompactFunc(days, time.Time.Equal)
	if len(days) > mostDays {
		days = slices.Delete(days, mostDays/2, len(days)-mostDays/2)
	}
	return days
}

var (
	markup = textutil.Pattern(`\]\([^)]*\)|\(\(\d{14}-\w{7} ["']?|["']?\)\)|</?[a-z][^>]*>|https?://\S+|[*\\` + "`" + `\x{200b}]|==|__`)
	quotes = textutil.Pattern(`^[>\s]*(?:\[!\w+\])?`)
)

// plain is a line's words, in half-width signs and without Markdown's.
func plain(line string) string {
	return textutil.OneLine(markup().ReplaceAllString(quotes().ReplaceAllString(strings.Map(textutil.Narrow, line), ""), ""))
}
