package baseday

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	month     = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`
	dayInText = `\d\d?(?:st|nd|rd|th)?`
	numeral   = `[\d〇零一二三四五六七八九十]`
	dateLabel = `(?:会议|开会|召开|记录|纪要|访谈|面谈|评审|[例周晨站早]会)? ?(?:时 ?间|日 ?期)(?:[及和与/]?(?:地点|时间))?|(?:meeting )?(?:date|time)(?: ?(?:and|&|/) ?time)?|when|held|sent`
	meeting   = `(?:[^\PL机不就将都也社工学体]会议?|^会议|纪要|复盘|评审|同步|讨论|沟通|访谈|面谈|拜访|[日周月]报|日[记志])(?:记录|纪要|笔记|要点)?(?:$|\PL|[a-z])|` +
		`\b(?:meeting|sync(?:-?up)?|stand-?up|minutes|notes|call|retro(?:spective)?|review|planning|check-?in|kick-?off|huddle|all-hands|` +
		`workshop|session|weekly|daily|monthly|interview|journal|1:1|1on1)\b`
)

var (
	// A written date is in group 1 if it can be nothing else, and in group 2 if it may be a version or a section's number.
	writtenDate = textutil.Pattern(`((?:\b(?:19|20)\d\d ?[-/.] ?\d\d? ?[-/.] ?\d\d?|\b(?:19|20)\d{6}|\b\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|\b\d\d?/\d\d?/\d\d)(?:\b|t)[日号]?|` +
		`(?:` + numeral + `{2,4} ?年 ?)?` + numeral + `{1,2} ?月 ?` + numeral + `{1,3} ?[日号]?|` +
		`\b(?:` + dayInText + `[ -](?:of )?` + month + `|` + month + ` ?` + dayInText + `)(?:,?[ -](?:19|20)\d\d)?\b)|` +
		`(\b\d\d?[-/.]\d\d?\b[日号]?|\b[01]\d[0-3]\d\b)`)
	weekday   = textutil.Pattern(`(?:周|星期|礼拜)[一二三四五六日天]|\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?`)
	timeOfDay = textutil.Pattern(`(?:utc|gmt)(?:[-+]\d\d?(?::\d\d)?)?|(?:\bat )?\d\d?(?::\d\d){1,2}(?: ?[ap]m)?|(?:\bat )?\b\d\d? ?[ap]m\b|[上下]午|晚上|\d\d?点半?`)

	isMeeting = textutil.Pattern(meeting)
	// These are also topics, and so follow the numbers of sections.
	isTopic  = textutil.Pattern(`(?:复盘|评审|同步|讨论|沟通|review|planning|notes)[^\pL]*$`)
	labelled = textutil.Pattern(`(?:^[^\pL]*|^[^\pL]*(?:[一二三]、)|^[^\pL]*(?:会议)?(?:地点|主题|名称|主持人?|参会人?员?|记录[人员]?|location|subject|topic)[ :|].*[ ,;|])(?:` + dateLabel + `)[ :,|(\]】-]*$`)
	// A date after or before one of these is what the line speaks of, not when it was written.
	subjectLead   = textutil.Pattern(`(?:关于|针对|截止|截至|期限|时间|日期|到|至|于|在|自|从|\b(?:of|the|on|for|from|by|before|after|due|deadline|until|since|to|date|eta))[ :(]*$`)
	subjectTail   = textutil.Pattern(`^ ?(?:[之以]?[前后]|起|的|截止|到期|生效)|^(?:` + event + `)`)
	isEvent       = textutil.Pattern(event)
	isPreparation = textutil.Pattern(`准备|筹备|\bprep`)
	isIncident    = textutil.Pattern(incident)
	// These lead to the day of the meeting that the line names.
	meetingLead  = textutil.Pattern(`(?:(?:` + meeting + `) ?(?:held )?(?:on|of|from|for)|\bweek of)(?: the)? *$`)
	meetingTail  = textutil.Pattern(`^ ?的?\pL{0,6}会议?(?:记录|纪要)?$|^(?: [a-z]+){0,2} (?:meeting|sync|stand-?up|call)\b`)
	otherMeeting = textutil.Pattern(`[上下]一?[次周期]\pL{0,4}会|\b(?:next|last|previous|upcoming|follow-up)\b[a-z ]{0,20}\b(?:meeting|sync|call|session)`)
	wasHeld      = textutil.Pattern(`召开|举行|开了\pL{0,8}会|\b(?:held|met|called to order|took place|convened)\b`)
	isTask       = textutil.Pattern(`负责|责任人|任务|待办|组织|安排|准备|筹备|参加|提交|完成|预[订定约]|将|拟|定于|\b(?:will|to|must|should|schedule|book|prepare|send|owner|assignee|task|todo|action)\b`)
	isSentence   = textutil.Pattern(`[。!?;]|\pL\.$|\p{Han},|\b(?:is|are|was|were|has|have)\b`)
)

const (
	incident = `故障|事故|事件|宕机|\b(?:outage|incident|failure|breach)\b`
	event    = incident + `|上线|发布|发版|版本|截止|交付|里程碑|活动|\b(?:launch|release|deadline|go-live|milestone|event|cutover)\b`
)

// place is where a line stands, which says how likely a date in it is the text's own.
type place int

const (
	asHeading place = iota
	asFirstLine
	asOpening
	asLaterLine
)

// dating is what a line says of the text's day. It has no days if it says nothing.
type dating struct {
	days dates.Base
	// doubtful is true where the date may as well be only the subject.
	doubtful bool
	// byLabel is true of "时间：…", ofMeeting of a line that names a meeting, and alone of one with nothing but the date.
	byLabel, ofMeeting, alone bool
	withYear, inSentence      bool
}

func (d dating) base(otherwise dates.Base) dates.Base {
	if d.doubtful {
		return distinct(slices.Concat(d.days, otherwise))
	}
	return distinct(d.days)
}

// calendar reads the dates in a note's lines.
type calendar struct {
	today, edited time.Time
	// otherwise is the base if the line gives none.
	otherwise dates.Base
	// numbered is true where headings are numbered like 2.1.
	numbered bool
}

// candidate is one date in a line, with the words on either side.
type candidate struct {
	written, before, after string
	// short is true of a form that may be no date.
	short, withWeekday bool
}

func (c calendar) read(line string, at place) (found dating) {
	const longestLine, mostDates = 300, 4
	if utf8.RuneCountInString(line) > longestLine {
		return found
	}
	line = timeOfDay().ReplaceAllString(strings.ToLower(strings.ReplaceAll(line, "_", "-")), " ")
	withWeekday := weekday().MatchString(line)
	line = strings.TrimSpace(weekday().ReplaceAllString(line, ""))
	matches := writtenDate().FindAllStringSubmatchIndex(line, mostDates)
	for i, match := range matches {
		date := candidate{line[match[0]:match[1]], line[:match[0]], line[match[1]:], match[2] < 0, withWeekday}
		days := c.daysOf(date.written)
		if days == nil {
			continue
		}
		if i > 0 && found.days != nil && strings.Trim(line[matches[i-1][1]:match[0]], " -–—~至到to") == "" {
			found.days = append(found.days, days...) // the end of a range
		} else if said := c.judge(date, days[0], at); said != nil && found.days == nil {
			found, found.days = *said, days
		}
	}
	return found
}

// judge returns nil for a date that is not the text's own.
func (c calendar) judge(date candidate, day time.Time, at place) *dating {
	words := strings.TrimSpace(date.before + " " + date.after)
	said := &dating{
		byLabel:   labelled().MatchString(date.before) && !subjectTail().MatchString(date.after),
		ofMeeting: isMeeting().MatchString(date.before) || isMeeting().MatchString(date.after),
		alone:     !hasWords(words),
		withYear:  hasYear().MatchString(date.written),
	}
	ahead := c.liesAhead(date.written, day)
	if at == asHeading && said.withYear {
		ahead = day.After(c.today) // the text may have been copied or prepared earlier
	}
	named := said.ofMeeting || said.alone
	switch {
	case date.isOfAnotherMeeting():
		return nil
	case said.byLabel:
		said.doubtful = ahead
	case date.short && !c.isDate(date, named):
		return nil
	case at != asHeading && wasHeld().MatchString(words):
		if said.inSentence = true; at == asLaterLine || ahead || isTask().MatchString(wasHeld().ReplaceAllString(date.before, "")) {
			return nil
		}
	case at != asHeading && (isSentence().MatchString(words) || isTask().MatchString(words)), date.isSubject():
		return nil
	case named:
		said.doubtful = isIncident().MatchString(date.after) || isPreparation().MatchString(words) || date.mayBeNumber(said.alone) || ahead && at != asHeading && !said.withYear
	case at == asHeading && (!ahead || !isEvent().MatchString(words)), at == asFirstLine && said.withYear && !ahead:
		said.doubtful = ahead || !said.withYear || !date.isAtEdge() || date.leadsIntoWords() || isEvent().MatchString(words)
	default:
		return nil
	}
	return said
}

func hasWords(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func (d candidate) isAtEdge() bool { return !hasWords(d.before) || !hasWords(d.after) }

// leadsIntoWords is true of 2026年3月2日库存分析, where the date may say which stock is meant.
func (d candidate) leadsIntoWords() bool {
	next, _ := utf8.DecodeRuneInString(d.after)
	return unicode.IsLetter(next)
}

func (d candidate) isOfAnotherMeeting() bool {
	return otherMeeting().MatchString(d.before) || !hasWords(d.before) && otherMeeting().MatchString(d.after)
}

// isSubject is true of "Review of the 2026-03-02 outage", but not of "Minutes of the 2026-03-02 meeting".
func (d candidate) isSubject() bool {
	namesMeeting := meetingTail().MatchString(d.after) && !isEvent().MatchString(d.after)
	if meetingLead().MatchString(d.before) && (namesMeeting || !hasWords(d.after)) || d.before == "" && namesMeeting {
		return false
	}
	return subjectLead().MatchString(d.before) || subjectTail().MatchString(d.after)
}

// mayBeNumber is true of "3.1 需求评审", and of 3.1 by itself.
func (d candidate) mayBeNumber(alone bool) bool {
	return d.short && !d.withWeekday && strings.Contains(d.written, ".") && (alone || isTopic().MatchString(d.before+d.after))
}

// isDate tells "12.7 周会" from "2.1 背景" and "v3.12 评审".
func (c calendar) isDate(date candidate, named bool) bool {
	switch {
	case strings.HasPrefix(date.after, "."), isCount().MatchString(date.before + "\x00" + date.after):
		return false
	case date.withWeekday || strings.ContainsAny(date.written, "日号"):
		return true
	case strings.Contains(date.written, ".") && (c.numbered && date.before == "" || !date.isAtEdge()):
		return false
	}
	return named
}

var (
	hasYear = textutil.Pattern(`\d{4}\D|\D\d{4}|\d{8}|年|/.*/`)
	// The NUL stands for the number.
	isCount    = textutil.Pattern(`(?:[#第.]|会议室|版本|\b(?:v|no\.|version|release|room|sprint|part)) ?\x00|\x00 ?(?:[次期室版%]|\b(?:release|planning)\b)`)
	yearIsLast = textutil.Pattern(`^(\d\d?)[-/.](\d\d?)[-/.]((?:\d\d)?\d\d)$`)
)

// daysOf reads a written date. It gives two days for 3/4/2024, and for a day with no year that is about to come.
func (c calendar) daysOf(written string) (days dates.Base) {
	const soon, writtenAhead = 3, 31
	written = strings.TrimRight(written, "t ")
	add := func(day time.Time, ok bool) {
		if ok {
			days = append(days, day)
		}
	}
	if parts := yearIsLast().FindStringSubmatch(written); parts != nil {
		year := ("20" + parts[3])[len(parts[3])-2:]
		add(dates.Resolve(year+"-"+parts[1]+"-"+parts[2], c.today))
		add(dates.Resolve(year+"-"+parts[2]+"-"+parts[1], c.today))
		return distinct(days)
	}
	// The title or the day of creation may give the year. So does the last edit, however long ago it was.
	known := c.otherwise[len(c.otherwise)-1]
	if day, ok := dates.ResolveBack(written, known); ok && !day.Before(known.AddDate(0, 0, -soon)) {
		return dates.Base{day}
	}
	if latest := c.edited.AddDate(0, 0, writtenAhead); !c.edited.IsZero() && latest.Before(c.today) {
		add(dates.ResolveBack(written, latest))
		return days
	}
	add(dates.ResolveBack(written, c.today))
	add(dates.ResolveBack(written, c.today.AddDate(0, 0, soon)))
	return distinct(days)
}

// liesAhead reports whether a date reads as a plan: it was still to come when the text was written.
func (c calendar) liesAhead(written string, day time.Time) bool {
	const months = 4
	now := c.today
	if !c.edited.IsZero() && c.edited.Before(now) {
		now = c.edited
	}
	if coming, ok := dates.ResolveBack(written, dates.AddMonths(now, months)); ok {
		day = coming
	}
	return day.After(now)
}
