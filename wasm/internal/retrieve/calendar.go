package retrieve

import (
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/baseday"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

// Days are written as an id starts, so that they compare as text. A day that is not known is empty.
const dayLayout = "20060102"

// calendar knows the period of a query, and the day that a block speaks from.
type calendar struct {
	now      time.Time
	from, to string
	limited  bool
	known    map[[5]string]string
}

func newCalendar(query Query) *calendar {
	c := &calendar{now: query.Now, from: "0", to: "9", limited: !query.From.IsZero() || !query.To.IsZero(), known: map[[5]string]string{}}
	if !query.From.IsZero() {
		c.from = query.From.Format(dayLayout)
	}
	if !query.To.IsZero() {
		c.to = query.To.Format(dayLayout)
	}
	return c
}

func (c *calendar) has(day string) bool { return !c.limited || c.from <= day && day <= c.to }

func createdOn(id string) string {
	if !markdown.IsID(id) {
		return ""
	}
	return id[:len(dayLayout)]
}

// mayHaveDate spares most texts the slow reading of package baseday.
func mayHaveDate(text string) bool {
	if !strings.ContainsAny(text, "0123456789") {
		return strings.Contains(text, "月")
	}
	return writtenLikeDate().MatchString(text)
}

// dayOf is package baseday's day for a text that was created on a day, below some lines of a note.
func (c *calendar) dayOf(label siyuan.Labelled, above, created string) string {
	title := label.Title
	if !mayHaveDate(title) {
		title = ""
	}
	if title == "" && label.Attrs == "" && above == "" {
		return created
	}
	key := [5]string{title, label.Attrs, label.Updated, above, created}
	if day, known := c.known[key]; known {
		return day
	}
	note := baseday.Note{Title: title, Before: above, Text: "Text.", Attrs: map[string]string{}}
	for attribute := range strings.FieldsSeq(label.Attrs) {
		name, _, _ := strings.Cut(attribute, "=")
		note.Attrs[name] = ""
	}
	if at, err := time.Parse(dayLayout, created); err == nil {
		note.Created = map[string]string{at.Format(time.DateOnly): note.Text}
	}
	note.Edited, _ = time.ParseInLocation(dayLayout+"150405", label.Updated, c.now.Location())
	days := baseday.Find(note, c.now).Base
	day := days[0].Format(dayLayout)
	// Of a date that may be only the subject, and the day of creation, the second is sure. And today may be only the last resort.
	if slices.ContainsFunc(days, func(one time.Time) bool { return one.Format(dayLayout) == created }) || created == "" && day == c.now.Format(dayLayout) && !c.namesToday(title+above) {
		day = created
	}
	c.known[key] = day
	return day
}

func (c *calendar) namesToday(text string) bool { return strings.Contains(text, c.now.Format("2006")) }

// date gives a block its day. Of what is above it, only its headings and the lines that open them or the note can give one.
func (c *calendar) date(b *block) string {
	const openingLines, longestLine = 4, 400
	if b.day != "" {
		return b.day
	}
	above := ""
	for heading, end := b.section(), b.index+1; ; heading = heading.heading {
		start, lines := 0, ""
		if heading != nil {
			start, lines = heading.index+1, strings.Repeat("#", heading.depth())+" "+heading.text+"\n"
		}
		for i := start; i < min(start+openingLines, end) && b.note.blocks[i].follows; i++ {
			line := b.note.blocks[i]
			// A note's first heading may only say that its details follow.
			if line.kind == "h" && (heading != nil || i > 0 || mayHaveDate(line.text)) {
				break
			}
			if text := textutil.Cut(line.text, longestLine); line.kind == "t" || line.kind == "p" && len(line.text) < longestLine && mayHaveDate(text) {
				lines += line.marker + text + "\n\n"
			} else if line.kind != "h" {
				lines += "Text.\n\n"
			}
		}
		if above = lines + above; heading == nil {
			break
		}
		end = heading.index
	}
	if !mayHaveDate(above) {
		above = ""
	}
	b.day = c.dayOf(b.note.Labelled, above, createdOn(b.id))
	return b.day
}

func (b *block) depth() int {
	if b.heading == nil {
		return 1
	}
	return min(6, b.heading.depth()+1)
}

var (
	writtenLikeDate = textutil.Pattern(`\d ?[-/.] ?\d|月|\d{4}|\b(?:[Jj]an|[Ff]eb|[Mm]a[ry]|[Aa]pr|[Jj]u[nl]|[Aa]ug|[Ss]ep|[Oo]ct|[Nn]ov|[Dd]ec)[a-z.]* ?\d|\d[a-z ]{1,7}[JFMASOND][a-z]{2}`)
	yearAndDay      = textutil.Pattern(`((?:19|20)\d\d)(?:[-/.年](\d\d?)[-/.月](\d\d?))?`)
)

// mayMeet is a quick test that a text may give a day in the period: it names no year, or a year or day of the period.
func (c *calendar) mayMeet(text string) bool {
	dates := yearAndDay().FindAllStringSubmatch(text, -1)
	return dates == nil && mayHaveDate(text) || slices.ContainsFunc(dates, func(date []string) bool {
		if date[2] == "" {
			return c.from <= date[1]+"9" && date[1] <= c.to
		}
		return c.has(date[1] + "00"[len(date[2]):] + date[2] + "00"[len(date[3]):] + date[3])
	})
}

// reach tells how much of a note may lie in the period: any of it, by a date that it gives, or what was created then.
func (c *calendar) reach(label siyuan.Labelled, someCreated bool) (whole, created bool) {
	born := createdOn(label.ID)
	for line := range strings.Lines(label.Dated) {
		if c.mayMeet(line) {
			if day := c.dayOf(siyuan.Labelled{Updated: label.Updated}, line, born); day != born && c.has(day) {
				return true, true
			}
		}
	}
	if !someCreated && !c.mayMeet(label.Title) && !c.mayMeet(label.Attrs) {
		return false, false
	}
	day := c.dayOf(label, "", born)
	return c.has(day) && (day != born || mayHaveDate(label.Title+label.Attrs+label.Dated)), day == born
}
