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
	// nested is true within another dated section.
	nested bool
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
	lines, textLines        int
	inText, inTasks, inPart bool
	dateColumn              int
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
		return o.signedOff(text)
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

// signedOff reads the date at the foot of a letter or a notice, which may as well be a last deadline.
func (o *outline) signedOff(text []string) dates.Base {
	if len(text) < 2 {
		return nil
	}
	said := o.read(text[len(text)-1], asFirstLine)
	if !said.alone || !said.withYear || said.days[0].After(o.today) {
		return nil
	}
	said.doubtful = true
	return said.base(o.otherwise)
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
	o.inPart = said.byLabel || said.days == nil && (partOfMinutes().MatchString(words) || otherMeeting().MatchString(words))
	o.heading, o.lines, o.inTasks = words, 0, false
	// What was only mentioned within a meeting ends here, whatever the heading.
	for len(o.open) > 1 && o.top().nested && (!o.top().byHeading || o.top().level >= level) {
		o.open = o.open[:len(o.open)-1]
	}
	if !o.inPart {
		o.level = level
		o.leave(level, said.days != nil || isMeeting().MatchString(words))
	}
	if said.days != nil {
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

// enter starts a section. It takes the place of one that was dated in the same way, as in a log of meetings.
// Within any other it only adds a doubt, since it may head a review or a plan.
func (o *outline) enter(said dating, byHeading bool) {
	if top := o.top(); len(o.open) > 0 && top.level == o.level && top.byHeading == byHeading && top.byLabel == said.byLabel {
		o.open = o.open[:len(o.open)-1]
	}
	outer := o.top()
	if outer.days != nil {
		said.days = slices.Concat(said.days, outer.days)
	}
	o.open = append(o.open, &section{
		dating: said, level: o.level, byHeading: byHeading, nested: outer.days != nil, opensText: o.inText && o.textLines < openingLines,
	})
}

// takeDate reports whether a line that is no heading gives a date to what follows.
func (o *outline) takeDate(line string) bool {
	at := asLaterLine
	switch {
	case o.lines == 0 || o.inText && o.textLines == 0:
		at = asFirstLine
	case o.lines < openingLines:
		at = asOpening
	}
	o.lines++
	marker := listMarker().FindString(line)
	said := o.read(o.withColumnName(line[len(marker):]), at)
	switch {
	case otherMeeting().MatchString(o.heading):
		return false
	case said.days == nil:
		o.inTasks = o.inTasks || taskField().MatchString(line) || otherMeeting().MatchString(line)
		if marker == "" && namesMeeting(line) {
			o.heading, o.lines, o.inTasks, o.inPart = line, 1, false, false
		}
		return false
	case said.byLabel && !o.acceptsLabel(&said, at), !said.byLabel && (marker != "" || !o.acceptsLine(&said, at)):
		return false
	case said.byLabel, said.alone && at == asOpening:
		// The lines above it, such as the meeting's name, are part of the same opening.
		o.undated.text.Reset()
		o.heading = ""
	}
	o.enter(said, false)
	return true
}

func namesMeeting(line string) bool {
	const longestName = 40
	return utf8.RuneCountInString(line) <= longestName && endsInMeeting().MatchString(line) && !isTask().MatchString(line) && !otherMeeting().MatchString(line)
}

// acceptsLabel lets the first 时间：of an opening stand, until another meeting is named.
func (o *outline) acceptsLabel(said *dating, at place) bool {
	top, named := o.top(), isMeeting().MatchString(o.heading)
	if o.inTasks || at == asLaterLine || top.days != nil && !top.doubtful && (!named || top.byHeading && top.level == o.level) {
		return false
	}
	if top.doubtful && top.level == o.level && top.byHeading {
		o.open = o.open[:len(o.open)-1] // as in "2026-03-02 故障复盘", then "时间：2026-03-05"
	}
	said.doubtful = said.doubtful && (!named || !said.withYear) || !named && isEvent().MatchString(o.heading)
	return true
}

// acceptsLine tells a line that heads a meeting from one that reports on some day within it.
func (o *outline) acceptsLine(said *dating, at place) bool {
	top := o.top()
	inLog := top.days != nil && !top.byHeading && !top.byLabel && !top.inSentence
	switch {
	case said.inSentence:
		return top.days == nil && (o.heading == "" || isMeeting().MatchString(o.heading))
	case inLog:
		return said.ofMeeting || said.withYear
	case top.days != nil:
		return said.ofMeeting && !o.inPart
	case at == asFirstLine:
		return !o.inPart || said.withYear || labelCell().MatchString(o.heading)
	}
	said.doubtful = said.doubtful || !said.withYear && at == asLaterLine
	return !o.inPart && (said.ofMeeting || at == asOpening && !o.inTasks)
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
