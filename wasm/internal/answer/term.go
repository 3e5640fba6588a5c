package answer

// `"grounded": "term"`: a string that names what a text is about, as a tag does.

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

const asTerm = "term"

var noTerm = diag.Define(diag.Info, "output.no-term",
	"“{value}” is only a day, or a person who has work, so it was left out of {path}", "“{value}”只是日期或经办人，已从 {path} 中略去")

var (
	// A holiday or a quarter is a day too, but may well be a subject.
	calendarDay = textutil.Pattern(`(?i)\d ?[日号]|\d[-/]\d|[a-z]{3}\.? \d\d?\b|\d(?:th|st|nd|rd)? [a-z]{3}|周|星期|[今明后]天|[a-z]day\b|tomorrow`)
	// Surnames such as 高, 方 and 程 open too many other words.
	chineseName = textutil.Pattern(`^(?:[老小]?[王李张刘陈杨赵吴徐孙朱胡郭罗郑梁谢宋韩邓冯曹彭]\p{Han}{0,2})$`)
	takesWork   = textutil.Pattern(`^(?:负责[^人]|答应)`)
	reports     = textutil.Pattern(`^(?:[:：]|说[^明])`)
)

// checkTerm returns a term that the texts have, unless it is a day or someone who has work in them.
func (g *grounder) checkTerm(value, path string) string {
	if value = g.check(value, false, path); value == "" {
		return ""
	}
	// The user's own words may ask for such terms, and an offered tag is a text of its own.
	isWanted := g.basis.Asked || g.basis.Refined || slices.Contains(g.basis.Texts[1:], value)
	isDay := calendarDay().MatchString(value) && (g.seek(value, false).isDate || slices.Contains(dates.Phrases(value, g.basis.Day[0]), value))
	if isWanted || !isDay && !g.hasWork(value) {
		return value
	}
	g.problems = append(g.problems, noTerm.New(textutil.Cut(value, 60), path))
	return ""
}

// hasWork is true of a name before a word of taking on work, or before what they say with a day in it.
func (g *grounder) hasWork(name string) bool {
	if !chineseName().MatchString(name) {
		return false
	}
	return slices.ContainsFunc(strings.Split(g.basis.Texts[0], name)[1:], func(after string) bool {
		line, _, _ := strings.Cut(after, "\n")
		return takesWork().MatchString(line) || reports().MatchString(line) && slices.ContainsFunc(dates.Phrases(line, g.basis.Day[0]), calendarDay().MatchString)
	})
}
