package model

import (
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/textutil"
)

// standing is how a closing tag stands in its line, which tells the end of reasoning from a word in a sentence.
type standing int

const (
	mentioned standing = iota // a sentence runs through it
	loose                     // it may be the last word of a sentence
	glued                     // it touches an unfinished sentence
	apart                     // it begins its line or follows a finished sentence
)

// Chinese has neither blanks nor capitals to show that a sentence runs through a tag, so these words must.
var (
	leadsOn  = strings.Fields("用 以 在 是 到 把 将 和 与 或 及 个 为 有 含 于 被 即 如 写 加 见 对 从 通过 按照 根据 输出 给出 打印 出现 生成 缺少 删除 去掉 标签 标记")
	followOn = strings.Fields("标签 标记 标识 符号 结束 结尾 收尾 闭合 开始 开头 作为 表示 代表 用于 用来 之前 之后 之间 前面 后面 里 中的 这个标 就是 以及 然后 并且 则 的 是 和 与 或")
)

// thoughtStarts begin a sentence of their own, even in lower case.
var thoughtStarts = []string{"the ", "i ", "we ", "let", "ok", "hm", "so ", "first", "user "}

// standingOf judges the tag between before and after, which are the rest of its line.
func standingOf(before, after string) standing {
	lead := strings.TrimRight(before, " \t")
	touches, last := lead == before, textutil.LastRune(lead)
	finished := lead == "" || !hasAny(lead, strings.HasSuffix, []string{"e.g.", "i.e."}) && strings.ContainsRune(".!?。！？…", textutil.LastRune(strings.TrimRight(lead, `"'”’)）*`)))
	switch {
	case strings.Count(before, "`")%2 == 1 && strings.Contains(after, "`"),
		touches && strings.ContainsRune("'*_~", last) && textutil.FirstRune(after) == last,
		lead == "" && (strings.HasPrefix(before, "    ") || strings.HasPrefix(before, "\t")), // indented code
		lead != "" && !touches && !strings.ContainsFunc(lead, unicode.IsLetter):              // a list's marker
		return mentioned
	case finished && touches && lead != "" && !startsWithPause(after):
		return apart
	case finished && goesOn(after):
		return mentioned
	case finished:
		return apart
	case strings.ContainsRune(",;:(/，、；：（“‘「《", last) || hasAny(lead, strings.HasSuffix, leadsOn):
		if after == "" {
			return loose
		}
		return mentioned
	case touches && (unicode.IsLetter(last) && last < firstWideRune && !startsWithPause(after) || !goesOn(after)):
		return glued
	case goesOn(after) || spacedWide(after):
		return mentioned
	case unicode.IsUpper(textutil.FirstRune(after)):
		return glued
	}
	return loose
}

// goesOn reports whether the text after a tag reads as the rest of a sentence that the tag is a word of.
func goesOn(after string) bool {
	next := strings.TrimLeft(after, " \t")
	return startsWithPause(next) || next != after && (unicode.IsLower(textutil.FirstRune(next)) || textutil.FirstRune(next) == '(') ||
		hasAny(next, strings.HasPrefix, followOn) && !hasAny(next, strings.HasPrefix, []string{"是的", "的确"})
}

// speaksOfOpener is goesOn for the text after an opening tag.
func speaksOfOpener(after string) bool {
	hyphenated := strings.HasPrefix(after, "-") && unicode.IsLetter(textutil.FirstRune(after[1:]))
	return hyphenated || strings.HasPrefix(after, "(") || goesOn(after) && !hasAny(strings.TrimSpace(after), strings.HasPrefix, thoughtStarts)
}

func startsWithPause(text string) bool {
	return strings.ContainsRune(",.;:!?)/|，。、；：！？）”’」》", textutil.FirstRune(text))
}

// spacedWide spots the blank that Chinese writers put around a Latin word.
func spacedWide(after string) bool {
	return strings.HasPrefix(after, " ") && textutil.FirstRune(after[1:]) >= firstWideRune
}

// inQuotes reports whether a quotation, such as a string of JSON, is open at the end of a line's start.
func inQuotes(before string) bool {
	before = strings.NewReplacer(`\\`, "", `\"`, "").Replace(before)
	return strings.Count(before, `"`)%2 == 1 || strings.Count(before, "“") > strings.Count(before, "”")
}

// restOfLine returns what stands before and after text[start:end] in its line.
func restOfLine(text string, start, end int) (before, after string) {
	after, _, _ = strings.Cut(text[end:], "\n")
	return text[strings.LastIndexByte(text[:start], '\n')+1 : start], strings.TrimRight(after, " \t\r")
}

func hasAny(text string, has func(text, part string) bool, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return has(text, part) })
}
