package baseday

import (
	"slices"
	"strings"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/textutil"
)

// openingLines is how many lines below a heading may still give its date.
const openingLines = 10

var (
	headingLine = textutil.Pattern(`^(#{1,6})(?: |$)(.*)`)
	listMarker  = textutil.Pattern(`^(?:[-+•]|\d+[.)、])(?: \[.\])? `)
	fence       = textutil.Pattern("^[>\\s]*(?:```|~~~)")
	numbering   = textutil.Pattern(`^\d\d?\.\d\d? `)
	labelCell   = textutil.Pattern(`^(?:` + dateLabel + `)$`)
	// A part of minutes belongs to the meeting above it, whatever the level of its heading.
	partOfMinutes = textutil.Pattern(`议[题程]|结论|决[议定]|待办|行动|遗留|下一步|后续|计划$|安排$|进[展度]|风险|问题|事项|分工|[参与]会|出席|信息|概况|总结|内容|讨论$|` +
		`^[^\pL]*(?:[一二三四五六七八九十]、)?(?:会议)?(?:纪要|记录|时间|日期|地点|主题|任务)|` +
		`\b(?:agenda|actions?|to-?dos?|tasks|decisions?|attendees|participants|next steps|follow-?ups?|discussion|updates?|risks?|summary|topics?|details|info\w*)\b|` +
		`^(?:notes|minutes|date|time|when)\b`)
)

// section is a stretch of a note with a date of its own.
type section struct {
	dating
	// level is that of the heading that ends it.
	level     int
	byHeading bool
	// opensText is true if the text that is worked on starts with this date.
	opensText bool
	hasLines  bool
	text      strings.Builder
}

// outline follows a note's headings, line by line, and knows the date that holds at each.
type outline struct {
	calendar
	open, used []*section
	undated    section
	// level is that of the last heading that names a subject of its own, and heading is the last of any kind.
	level   int
	heading string
	// lines counts those since a heading or a meeting's name, and textLines those of the text so far.
	lines, textLines int
	inText, inTasks  bool
	dateColumn       int
}

// ownDays returns nil if the note gives the text no date.
func ownDays(note Note, calendar calendar) dates.Base {
	before, text := linesOf(note.Before), linesOf(note.Text)
	calendar.numbered = slices.ContainsFunc(slices.Concat(before, text), func(line string) bool {
		heading := headingLine().FindStringSubmatch(line)
		return heading != nil && numbering().MatchString(heading[2]) && !isMeeting().MatchString(strings.ToLower(heading[2]))
	})
	o := outline{calendar: calendar, dateColumn: -1}
	for _, line := range before {
		o.take(line)
	}
	o.inText = true
	for _, line := range text {
		o.take(line)
		o.textLines++
	}
	if o.used == nil {
		return nil
	}
	passages := []passage{{o.otherwise, o.undated.text.String()}}
	for _, s := range o.used {
		passages = append(passages, passage{s.base(o.otherwise), s.text.String()})
	}
	if passages[0].text == "" {
		passages = passages[1:]
	}
	return daysOf(passages)
}

// linesOf leaves out code and what is blank.
func linesOf(markdown string) (lines []string) {
	inCode := false
	for line := range strings.Lines(strings.NewReplacer("<br>", " ", "<br />", " ", "<br/>", " ").Replace(markdown)) {
		if fence().MatchString(line) {
			inCode = !inCode
			continue
		}
		if marker, rest, _ := strings.Cut(strings.TrimSpace(line), " "); marker == "*" {
			line = "- " + rest
		}
		if line = plain(line); !inCode && strings.Trim(line, "-|:= ") != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (o *outline) top() *section {
	if len(o.open) == 0 {
		return &o.undated
	}
	return o.open[len(o.open)-1]
}

func (o *outline) take(line string) {
	if heading := headingLine().FindStringSubmatch(line); heading != nil {
		o.takeHeading(len(heading[1]), strings.ToLower(heading[2]))
		return
	}
	if o.takeDate(strings.ToLower(line)) {
		return
	}
	top := o.top()
	if top.hasLines = true; !o.inText {
		return
	}
	if top.text.Len() == 0 && top != &o.undated {
		o.used = append(o.used, top)
	}
	top.text.WriteString(line + "\n")
}

func (o *outline) takeHeading(level int, words string) {
	said := o.read(words, asHeading)
	isPart := said.byLabel || said.days == nil && (partOfMinutes().MatchString(words) || otherMeeting().MatchString(words))
	o.heading, o.lines, o.inTasks = words, 0, false
	if !isPart {
		o.level = level
		o.leave(level, said.days != nil || isMeeting().MatchString(words))
	}
	if said.days != nil && (!said.byLabel || o.top().days == nil || o.top().byLabel) {
		o.enter(said, !said.byLabel)
	}
}

// leave ends the sections that a heading closes. People often set a meeting's topics as large as its name, so
// after a heading that starts nothing new the date may still hold.
func (o *outline) leave(level int, startsAnew bool) {
	for top := o.top(); len(o.open) > 0 && top.level >= level; top = o.top() {
		if !startsAnew && top.level == level && (top.opensText || !top.hasLines) {
			return
		}
		o.open = o.open[:len(o.open)-1]
		if !startsAnew && top.level == level && (top.ofMeeting || top.byLabel) {
			doubted := &section{dating: top.dating, level: level, hasLines: true}
			doubted.doubtful, o.open = true, append(o.open, doubted)
			return
		}
	}
}

func (o *outline) enter(said dating, byHeading bool) {
	if top := o.top(); len(o.open) > 0 && top.level == o.level {
		o.open = o.open[:len(o.open)-1]
	}
	// Under a meeting, an earlier date more likely heads a review, or a plan for the coming year.
	if outer := o.top(); outer.days != nil && !said.ofMeeting && said.days[0].Before(outer.days[0]) {
		said.days = slices.Concat(said.days, outer.days)
	}
	o.open = append(o.open, &section{dating: said, level: o.level, byHeading: byHeading, opensText: o.inText && o.textLines < openingLines})
}

// takeDate reports whether a line that is no heading gives a date to what follows.
func (o *outline) takeDate(line string) bool {
	const longestName = 40
	at := asLaterLine
	switch {
	case o.lines == 0 || o.inText && o.textLines == 0:
		at = asFirstLine
	case o.lines < openingLines:
		at = asOpening
	}
	o.lines++
	marker := listMarker().FindString(line)
	said, top := o.read(o.withColumnName(line[len(marker):]), at), o.top()
	switch {
	case otherMeeting().MatchString(o.heading):
		return false
	case said.days == nil:
		o.inTasks = o.inTasks || taskField().MatchString(line) || otherMeeting().MatchString(line)
		if marker == "" && utf8.RuneCountInString(line) <= longestName && endsInMeeting().MatchString(line) && !isTask().MatchString(line) && !otherMeeting().MatchString(line) {
			o.heading, o.lines, o.inTasks = line, 1, false
		}
		return false
	case said.byLabel:
		// The first date stands, unless another meeting has been named since.
		if o.inTasks || at == asLaterLine || top.days != nil && !top.doubtful && (top.byHeading && top.level == o.level || !isMeeting().MatchString(o.heading)) {
			return false
		}
		said.doubtful = said.doubtful && !isMeeting().MatchString(o.heading) || isEvent().MatchString(o.heading) && !isMeeting().MatchString(o.heading) ||
			said.doubtful && !hasYear().MatchString(line)
		// The lines above it, such as the meeting's name, are part of the same opening.
		o.undated.text.Reset()
		o.heading = ""
	case marker != "", top.days != nil && !said.ofMeeting && (top.byHeading || top.byLabel), said.alone && at > asFirstLine && top.days == nil && (o.inTasks || at == asLaterLine):
		return false
	case at == asOpening && top.days == nil && !o.inTasks && o.lines <= 3 && said.alone:
		o.undated.text.Reset()
	}
	o.enter(said, false)
	return true
}

var (
	taskField     = textutil.Pattern(`(?:负责人|责任人|任务|事项|待办|截止\pL*|期限|\b(?:owner|assignee|task|action|todo|due|deadline)s?) ?[:|]`)
	endsInMeeting = textutil.Pattern(`(?:会议?|纪要|meeting|sync|stand-?up|minutes)(?:记录)?[^\pL]*$`)
)

// withColumnName turns the first row of a table with a column such as 会议时间 into a labelled line.
func (o *outline) withColumnName(line string) string {
	column, cells := o.dateColumn, strings.Split(line, "|")
	if o.dateColumn = -1; !strings.HasPrefix(line, "|") {
		return line
	}
	if column >= 0 && column < len(cells) {
		return "date: " + cells[column]
	}
	isName := func(cell string) bool { return labelCell().MatchString(strings.TrimSpace(cell)) }
	if meetingField().MatchString(line) && !writtenDate().MatchString(line) {
		o.dateColumn = slices.IndexFunc(cells, isName)
	}
	return line
}

var meetingField = textutil.Pattern(`会议|地点|主持|[参与]会|\b(?:meeting|location|attendees|chair)\b`)
