package dates

import (
	"regexp"
	"strings"
	"sync"
)

const (
	chineseHours = `上午|中午|下午|傍晚|晚上|早上|早晨|凌晨|下班|上班`
	englishHours = `eod|cob|eob|end of (?:the )?(?:business |work(?:ing)? ?)?day|(?:close|end) of (?:business|play)|first thing|` +
		`morning|afternoon|evening|night|noon|midday|midnight|lunch(?:time)?`
	hour      = `(?:[01]?\d|2[0-4])`
	clockTime = `(?:` + hour + `(?::\d\d)?(?: ?[ap]m)?[-到至])?` + hour +
		`(?:[点时](?:半|整|钟|\d\d?分?)?|:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[-+]\d\d:?\d\d)?(?: ?[ap]m)?|(?:\.\d\d)? ?[ap]m| oclock)`
	timeZone = `[pecm][sd]?t|ces?t|[bij]st|sgt|aoe|(?:utc|gmt)(?:[-+]\d\d?(?::\d\d)?)?|(?:pacific|eastern|central|beijing)(?: time)?|local time`
)

// affix says when in the day, or that the day is a deadline. Its pattern's first group stays.
type affix struct {
	pattern *regexp.Regexp
	// before is true of a word that can also mean "before it begins".
	before bool
}

var affixes = sync.OnceValue(func() []affix {
	return []affix{
		{pattern: regexp.MustCompile(`^(?:(?:截止|完成|闭环|交付|计划完成)?(?:日期|时间)|期限|截止|截至|最晚|最迟|不晚于|不迟于|不超过|预计|计划|暂定|争取|力争|尽量|` +
			`务必|必须|北京时间|(?:延期|推迟|顺延|提前|改|定)[到至为在于]|需要|请|需|于|在|到|至|从|:)(.*)$`)},
		{pattern: regexp.MustCompile(`^(?:not? later than|(?:on|by) or before|by|due date|due|deadline|ddl|eta|target|latest|on|until|till|through|over|at|the|sometime)\b(.*)$`)},
		{pattern: regexp.MustCompile(`^(?:before|prior to|ahead of)\b(.*)$`), before: true},
		{pattern: regexp.MustCompile(`^(.*?)[之以]?前$`), before: true},
		{pattern: regexp.MustCompile(`^(.*?)(?:[之以]?内|之间|为止|截止|到期|完成|提交|交付|反馈|闭环|含?当[天日]|含|北京时间|结束|` + chineseHours + `|1?早|晚)$`)},
		{pattern: regexp.MustCompile(`^(.*?)\b(?:` + englishHours + `|(?:at (?:the )?)?latest|at|by|before|in the|` + timeZone + `)$`)},
		{pattern: regexp.MustCompile(`^(.*?\d)t` + clockTime + `$`)},
		{pattern: regexp.MustCompile(`^(.*?[^\d:])` + clockTime + `$`)},
		{pattern: regexp.MustCompile(`^(?:` + englishHours + `|` + clockTime + `)(?: (?:` + timeZone + `))?(?: of)? (.*)$`)},
	}
})

func stripOneAffix(phrase string) (rest string, before bool) {
	for _, affix := range affixes() {
		if match := affix.pattern.FindStringSubmatch(phrase); match != nil {
			return strings.TrimSpace(match[1]), affix.before
		}
	}
	return phrase, false
}
