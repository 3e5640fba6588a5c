package dates

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"siyuan-copilot/wasm/internal/textutil"
)

// Weekdays become ①-⑦ before numerals are read, so that 周五三点 is not 周53点.
var synonyms = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"周周末", "周末"}
	for _, week := range []string{"周", "週", "星期", "礼拜", "禮拜"} {
		for i, name := range []rune("一二三四五六日") {
			pairs = append(pairs, week+string(name), "周"+string('①'+rune(i)))
		}
		pairs = append(pairs, week+"天", "周⑦", week, "周")
	}
	return strings.NewReplacer(append(pairs, "號", "号", "後", "后", "個", "个", "內", "内", "兩", "两", "這", "这",
		"廿", "二十", "卅", "三十", "月份", "月", "年度", "年", "年年", "年", "月月", "月", "a.m.", "am", "p.m.", "pm")...)
})

var spelling = sync.OnceValue(func() (p struct{ numeral, spaceByHan *regexp.Regexp }) {
	p.numeral = regexp.MustCompile(`[〇零一二两三四五六七八九十]+`)
	p.spaceByHan = regexp.MustCompile(` ?([\p{Han}①-⑦]) ?`)
	return p
})

// normalize leaves lower case, Arabic digits, one word for "week", and spaces only between Latin words and numbers.
func normalize(phrase string) string {
	phrase = synonyms().Replace(strings.ToLower(strings.Map(plainRune, phrase)))
	phrase = strings.Trim(strings.Join(strings.Fields(phrase), " "), " .!")
	phrase = spelling().spaceByHan.ReplaceAllString(phrase, "$1")
	return spelling().numeral.ReplaceAllStringFunc(phrase, arabic)
}

func plainRune(r rune) rune {
	r = textutil.Narrow(r)
	if strings.ContainsRune(",()[]【】。*", r) {
		return ' '
	}
	return r
}

// arabic reads 二十三 and 二〇二四. A guess such as 两三 or 十五六 stays, and so matches no rule.
func arabic(numeral string) string {
	digits := strings.Map(func(r rune) rune {
		if i := strings.IndexRune("零一二三四五六七八九〇两", r); i >= 0 {
			return rune("012345678902"[i/len("零")])
		}
		return r
	}, numeral)
	tens, ones, hasTen := strings.Cut(digits, "十")
	switch {
	case !hasTen && (len(digits) == 1 || len(digits) == 4):
		return digits
	case !hasTen || len(tens) > 1 || len(ones) > 1:
		return numeral
	case tens == "":
		tens = "1"
	}
	return strconv.Itoa(number(tens)*10 + number(ones))
}

const (
	chineseHours = `上午|中午|下午|傍晚|晚上|早上|早晨|凌晨|下班|上班`
	englishHours = `eod|cob|eob|end of (?:the )?(?:business )?day|close of business|morning|afternoon|evening|night|noon|midnight`
	clockTime    = `(?:[01]?\d|2[0-4])(?:[点點时](?:半|整|钟|\d\d?分?)?|:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[-+]\d\d:?\d\d)?(?: ?[ap]m)?| ?[ap]m)`
)

// affixes say when in the day, or that the day is a deadline. Each pattern's first group stays.
var affixes = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^(?:截止日期|截止时间|截止|截至|最晚|最迟|不晚于|不迟于|预计|计划|务必|请|需|于|在|到|至|:)(.*)$`),
		regexp.MustCompile(`^(?:no later than|by|before|due|deadline|ddl|on|until|till|at|the)\b(.*)$`),
		regexp.MustCompile(`^(.*?)(?:之前|以前|前|之内|以内|内|为止|截止|完成|当天|` + chineseHours + `|早|晚)$`),
		regexp.MustCompile(`^(.*?)\b(?:` + englishHours + `|at the latest|at|by|in the)$`),
		regexp.MustCompile(`^(.*?\d)t` + clockTime + `$`),
		regexp.MustCompile(`^(.*?[^\d:])` + clockTime + `$`),
		regexp.MustCompile(`^(?:` + englishHours + `|` + clockTime + `) (.*)$`),
	}
})

func stripOneAffix(phrase string) string {
	for _, affix := range affixes() {
		if match := affix.FindStringSubmatch(phrase); match != nil {
			return strings.TrimSpace(match[1])
		}
	}
	return phrase
}
