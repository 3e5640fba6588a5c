package skill

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

var notAValue = diag.Define(diag.Warning, "skill.not-a-value",
	"--{name} is on, and `{word}` is read as the first of your words", "--{name} 已开启，`{word}` 按后面文字的开头处理").
	WithFix("To turn it off, write --no-{name}. To say that it is text, put -- before it.", "如需关闭，请写 --no-{name}；如果它只是文字，请在前面加上 --。")

var (
	trueWords  = strings.Fields("true yes y on 1 enable enabled 是 是的 要 真 开 开启 打开 启用")
	falseWords = strings.Fields("false no n off 0 disable disabled 否 不 不是 不要 不用 假 关 关闭 禁用")
	// openers also begin a sentence: "no jargon", "on the budget", "1 page", "不要 emoji".
	openers = strings.Fields("no n off 0 disable disabled y on 1 enable enabled 要 不 不是 不要 不用 打开 启用 禁用")
)

func parseBoolean(text string) (value, ok bool) {
	value = containsFold(trueWords, narrow(text))
	return value, value || containsFold(falseWords, narrow(text))
}

// switchValue reads the value of a boolean flag from the words after it, if the first of them is one.
func (b *binder) switchValue(param Param, following []word) (value string, used int) {
	if !b.startsWithWord(following) {
		return "true", 0
	}
	typed := following[0].text
	value = strings.TrimRight(typed, ",;，；")
	on, ok := parseBoolean(value)
	onByDefault, _ := parseBoolean(param.Default)
	switch {
	case !ok:
		return "true", 0
	case value != typed || following[0].quoted || !b.startsWithWord(following[1:]):
	case containsFold([]string{"or", "and", "或", "和"}, following[1].text): // "true or false questions"
		return "true", 0
	case !containsFold(openers, narrow(value)):
	case !on && onByDefault: // The flag alone would change nothing.
	case !on:
		b.notices = append(b.notices, notAValue.New(param.Name, typed))
		fallthrough
	default:
		return "true", 0
	}
	return value, 1
}
