package markdown

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/textutil"
)

const (
	wideStar = "＊"
	stars    = "*" + wideStar
	// surnames are the most common ones, which is all that a masked name shows.
	surnames = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向汤"
)

// starRun is a run of asterisks of either width, outside code, formulas and addresses.
type starRun struct{ start, end, count int }

// inContext is the run with a character on each side, to look it up in the input.
func (r starRun) inContext(line string) string {
	return r.asMask(line) + string(firstRune(line[r.end:]))
}

// asMask is the run with the character before it, since 张＊＊ hides a name whatever follows.
func (r starRun) asMask(line string) string {
	return string(lastRune(line[:r.start])) + line[r.start:r.end]
}

// withBold rewrites the bold that a model means and SiYuan does not read: ＊＊this＊＊ and **this: **.
// The line is filtered afterwards, so a wrong guess here cannot make anything live.
func (f *filter) withBold(line string, where place) string {
	if !containsAny(line, wideStar, "** ", " **", "**\u3000", "\u3000**") {
		return line
	}
	runs := boldRuns(line, where)
	if f.collecting {
		for _, r := range runs {
			f.holds(r.inContext(line))
			f.holds(r.asMask(line))
		}
		return line
	}
	var out strings.Builder
	written := 0
	for ; len(runs) > 1; runs = runs[1:] {
		opener, closer := runs[0], runs[1]
		before, content, after := line[:opener.start], line[opener.end:closer.start], line[closer.end:]
		if opener.count != closer.count || where == inTable && strings.Contains(content, "|") || !isMeantAsBold(before, content, after) {
			continue
		}
		runs = runs[1:]
		mayMask := isWordRune(lastRune(before)) && strings.HasPrefix(line[opener.start:], wideStar)
		twoNames := strings.ContainsRune(surnames, lastRune(before)) && strings.ContainsRune(surnames, lastRune(content))
		if mayMask && (twoNames || f.holds(opener.asMask(line))) || f.holds(opener.inContext(line)) && f.holds(closer.inContext(line)) {
			continue
		}
		marks, text := strings.Repeat("*", opener.count), strings.TrimSpace(content)
		left, right, _ := strings.Cut(content, text)
		out.WriteString(line[written:opener.start] + spaceBeside(lastRune(before), left) + marks + text + marks + spaceBeside(firstRune(after), right))
		written = closer.end
	}
	return out.String() + line[written:]
}

// boldRuns finds the runs of two or three asterisks, with a filter of its own that reports to nobody.
func boldRuns(line string, where place) (runs []starRun) {
	s := (&filter{answer: true, held: map[string]bool{}, usedIDs: map[string]bool{}}).scanner(line, where)
	for {
		plain := strings.IndexAny(s.rest(), inlineMarks+wideStar)
		if plain < 0 {
			return runs
		}
		s.keep(plain)
		length := len(s.rest()) - len(strings.TrimLeft(s.rest(), stars))
		if length == 0 {
			s.mark()
			continue
		}
		if count := utf8.RuneCountInString(s.rest()[:length]); count == 2 || count == 3 {
			runs = append(runs, starRun{s.at, s.at + length, count})
		}
		s.keep(length)
	}
}

// isMeantAsBold tells bold from powers (2 ** 3 ** 4), masked names (张＊＊，李＊＊) and Python's **kwargs.
func isMeantAsBold(before, content, after string) bool {
	text := strings.TrimSpace(content)
	switch {
	case text == "" || strings.ContainsRune("，。、；：！？）,;:)", firstRune(text)):
		return false
	case text == content:
		return !startsAlphanumeric(lastByte(before)) || !startsAlphanumeric(text)
	case strings.ContainsAny(text, "，。；,;"):
		return before == "" && after == ""
	case !strings.HasPrefix(content, text) && !unicode.IsSpace(lastRune(before)):
		return false // The first run closes something.
	}
	isLabel, isChinese := strings.ContainsRune(":：", lastRune(text)), textutil.IsHan(firstRune(text)) && textutil.IsHan(lastRune(text))
	return isLabel || isChinese || len(before) <= 1 && unicode.IsSpace(firstRune(after))
}

// spaceBeside moves a space from inside the marks to outside, unless there is one already.
func spaceBeside(neighbour rune, inside string) string {
	if unicode.IsSpace(neighbour) {
		return ""
	}
	return inside
}

// firstRune and lastRune count the end of a line as a space.
func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(cmp.Or(text, " "))
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(cmp.Or(text, " "))
	return r
}
