package markdown

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/textutil"
)

// IsDrawn reports whether SiYuan hands code in this language to a library that draws it.
func IsDrawn(language string) bool {
	return slices.Contains([]string{"mermaid", "echarts", "abc", "graphviz", "mindmap", "flowchart", "plantuml", "infographic"}, language)
}

func isSafeDiagram(language, source string) bool {
	return language == "mermaid" && isSafeMermaid(source) || language == "echarts" && isSafeChart(source)
}

var (
	// loading matches tags, entities, addresses and CSS that fetches.
	loading = textutil.Pattern(`(?i)<[a-z/!?]|&\w+;|//|\\|(?:https?|file|javascript):|data:(?:image|text)|\b(?:ftp|data|blob|siyuan):\S|url\s*\(|src\(|image\(|image-set|@import`)

	// mermaidMarks are line breaks in labels and class annotations. mermaidEnds may end a statement.
	mermaidMarks = textutil.Pattern(`(?i)<br ?/?>|<<(?:interface|abstract|service|enum|enumeration|fork|join|choice)>>`)
	mermaidEnds  = textutil.Pattern(`(?i)\\n|(fill|stroke|color): ?#[0-9a-f]{3,8};`)
	// mermaidActive matches directives, front matter, image shapes, formulas, C4's $link, Mermaid's own entities,
	// ZenUML, which draws Markdown as HTML, and statements that link or call.
	mermaidActive = textutil.Pattern(`(?im)%%\s*\{|\A\s*---|@\s*\{|\$[$a-z]|!\[|#\w+;|ﬂ|¶|\bzenuml\b|` +
		`(?:^|;)\s*(?:click|links?|callback|properties|details)\s+[^-=.&\s]|\bhref\b|\bclick\s+\S+\s+(?:call\b|")`)

	// chartKey matches the options that link, load a picture or a texture, or compile a pattern.
	chartKey = textutil.Pattern(`(?is)^(?:link|sublink|image|extraCssText|transform|environment|.*texture|reg|__proto__)$`)
	// chartText matches a picture as a symbol, and the start of a tag that a formatter's {value} could finish.
	chartText = textutil.Pattern(`(?i)image:|<\{|<$`)
)

func mayLoad(text string) bool { return hasEntity(text) || loading().MatchString(text) }

// plainSpaces gives each character that JavaScript takes for a line end or a space its ASCII form.
func plainSpaces(r rune) rune {
	switch {
	case r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
		return '\n'
	case unicode.IsSpace(r) || r == '\ufeff':
		return ' '
	}
	return r
}

func isSafeMermaid(source string) bool {
	source = mermaidMarks().ReplaceAllString(strings.Map(plainSpaces, source), " ")
	statements := mermaidEnds().ReplaceAllString(source, "${1}\x00;")
	return !strings.Contains(source, `/\`) && !mayLoad(statements) && !mermaidActive().MatchString(statements)
}

// isSafeChart wants strict JSON, because SiYuan evaluates the text as JavaScript.
func isSafeChart(source string) bool {
	chart := gjson.Parse(source)
	return json.Valid([]byte(source)) && chart.IsObject() && !hasEntity(source) && isPlainOption(chart)
}

func isPlainOption(option gjson.Result) bool {
	if option.Type != gjson.JSON {
		return isPlainLabel(option.Str)
	}
	plain := true
	option.ForEach(func(key, value gjson.Result) bool {
		plain = !chartKey().MatchString(key.Str) && isPlainLabel(key.Str) && isPlainOption(value)
		return plain
	})
	return plain
}

func isPlainLabel(text string) bool {
	leavesAttribute := strings.ContainsAny(text, `"'`) && strings.Contains(text, "=")
	// A browser drops tabs and line ends from an address.
	address := strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(text)
	return !leavesAttribute && !chartText().MatchString(text) && !mayLoad(strings.Map(plainSpaces, address))
}
