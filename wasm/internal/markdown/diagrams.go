package markdown

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// isDrawn reports whether SiYuan hands code in this language to a library that draws it.
func isDrawn(language string) bool {
	return slices.Contains([]string{"mermaid", "echarts", "abc", "graphviz", "mindmap", "flowchart", "plantuml", "infographic"}, language)
}

func isSafeDiagram(language, source string) bool {
	return language == "mermaid" && isSafeMermaid(source) || language == "echarts" && isSafeChart(source)
}

// mayLoad looks for HTML, entities, addresses and CSS that fetches.
func mayLoad(text string) bool {
	text = strings.ToLower(text)
	for i := range len(text) {
		if text[i] == '<' && opensTag(text[i:]) && text[i+1] != '<' {
			return true
		}
	}
	return hasEntity(text) || containsAny(text, "//", `\`, "http:", "https:", "file:", "javascript:", "data:image", "data:text", "url(", "src(", "image(", "image-set", "@import")
}

var mermaid = sync.OnceValue(func() (p struct{ harmless, active *regexp.Regexp }) {
	// Line breaks in labels, class annotations, and colours that end a statement.
	p.harmless = regexp.MustCompile(`(?i)<br ?/?>|\\n|<<(?:interface|abstract|service|enum|enumeration|fork|join|choice)>>|(?:fill|stroke|color): ?#[0-9a-f]{3,8};`)
	// Directives, front matter, image shapes, formulas, C4's $link, Mermaid's own entities, and statements that link or call.
	p.active = regexp.MustCompile(`(?im)%%\s*\{|\A\s*---|@\s*\{|\$[$a-z]|!\[|#\w+;|ﬂ|¶|(?:^|;)[\s\p{Z}\x{feff}]*(?:click|links?|callback|properties|details)\s+[^-=.&\s]|\bhref\b|\bclick\s+\S+\s+(?:call\b|")`)
	return p
})

func isSafeMermaid(source string) bool {
	source = mermaid().harmless.ReplaceAllString(source, "\x00;")
	return !mayLoad(source) && !mermaid().active.MatchString(source)
}

// isSafeChart wants strict JSON, because SiYuan evaluates the text as JavaScript.
func isSafeChart(source string) bool {
	if !strings.HasPrefix(strings.TrimSpace(source), "{") || !json.Valid([]byte(source)) || hasEntity(source) {
		return false
	}
	tokens := json.NewDecoder(strings.NewReader(source))
	tokens.UseNumber()
	for {
		token, err := tokens.Token()
		if err != nil {
			return true // The end, since it is valid.
		}
		text, _ := token.(string)
		leavesAttribute := strings.ContainsAny(text, `"'`) && strings.Contains(text, "=")
		if mayLoad(strings.ReplaceAll(text, "<br/>", " ")) || leavesAttribute ||
			slices.Contains([]string{"link", "sublink", "image", "extraCssText", "__proto__", "reg"}, text) {
			return false
		}
	}
}
