package dates

import (
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/textutil"
)

var (
	placeholder = textutil.Pattern(`^(?:t\.?b\.?[acd]|n/?a|none|nil|null|no|unknown|unspecified|undecided|open|done|pending|blocked|in progress|` +
		`(?:no|not|to be)(?: yet)? (?:deadline|due date|date|set|specified|stated|given|decided|determined|confirmed|applicable)(?: yet| set| given)?|` +
		`(?:时间|日期|期限)?(?:暂时?)?(?:待定|待确[认定]|未定|未知|未确?定|未明确|未提及|不确?定|不限|另定|另行通知|无|没有)(?:明确)?(?:截止)?(?:时间|日期|期限)?)$`)
	// A phrase in Chinese is a time if it has a word of time, or names something that happens.
	chineseTime = textutil.Pattern(`[\d当前后後时時间内內年月日号號周週拜天季期夜晚早午末底初旬节点次每快即急速会假]|马上|立刻|随[时后]|长[期久]|持续|有空|回头|` +
		`上线|发布|发版|交付|验收|迭代|版本|上班|下班|开学|结束|开始|阶段|元旦|清明|端午|中秋|国庆|圣诞|[五六十]一|除夕`)
	// Latin words may be another language's, or an event's name, so only an English manner or condition is known to be none.
	englishCondition = textutil.Pattern(`^(?:(?:on|as|if|per|via|with|subject to|depend\w+|based on)\b|by (?:consensus|e?mail|phone|hand)$)`)
	englishTime      = textutil.Pattern(`\d|\b(?:` + weekdayNames + `|` + monthName + `|\w*days?|(?:hour|week|month|quarter|year|time|night|morning|afternoon|evening)\w*|` +
		`soon|early|next|before|after|when|until|eve|christmas|easter|thanksgiving|launch|release|delivery|signing|signature|arrival|receipt|completion|` +
		`approval|merge|return|go-live|kick-?off|meeting|call|sync|stand-?up|demo|sprint)\b`)
)

// SaysWhen reports whether words say when at all, however vaguely. "After the launch" and 尽快 do; "-", 待定 and "on consensus" do not.
func SaysWhen(phrase string) bool {
	phrase = strings.Trim(textutil.OneLine(strings.ToLower(strings.Map(plainRune, phrase))), " .!")
	switch {
	case !strings.ContainsFunc(phrase, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }), placeholder().MatchString(phrase):
		return false
	case englishCondition().MatchString(phrase):
		return englishTime().MatchString(phrase)
	}
	return chineseTime().MatchString(phrase) || strings.ContainsFunc(phrase, func(r rune) bool { return unicode.IsLetter(r) && !textutil.IsHan(r) })
}
