package markdown

import (
	"flag"
	"fmt"
	stdhtml "html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/lutetest"
)

var (
	luteCases = flag.Int("lute.cases", 5000, "random documents to pass through SiYuan's parser")
	luteSeed  = flag.Uint64("lute.seed", 1, "their seed")
)

// toDOM converts with SiYuan's parser. Its sanitiser is off, so that the filter gets no help from it.
func toDOM(text string) string {
	lute := lutetest.New()
	lute.SetSanitize(false)
	return lute.Md2BlockDOM(text, false)
}

func toDOMs(texts []string) (doms []string) {
	for _, text := range texts {
		doms = append(doms, toDOM(text))
	}
	return doms
}

var (
	anyTag       = regexp.MustCompile(`<[a-zA-Z/!?](?:[^>"]|"[^"]*")*>?`)
	wellFormed   = regexp.MustCompile(`^</?([a-z0-9]+)((?:\s+[\w:-]+(?:="[^"]*")?)*)\s*/?>$`)
	anyAttribute = regexp.MustCompile(`([\w:-]+)(?:="([^"]*)")?`)
	liveValue    = map[string]*regexp.Regexp{
		"data-type":    regexp.MustCompile(`Embed|HTMLBlock|IFrame|Video|Audio|Widget`),
		"data-subtype": regexp.MustCompile(`^(abc|graphviz|mindmap|flowchart|plantuml|infographic)$`),
		"data-href":    regexp.MustCompile(`(?i)^\s*(javascript|file|data):`),
		"data-content": regexp.MustCompile(`\\href|<img|alert\(`),
		"data-node-id": regexp.MustCompile(`-stolen1`),
		"style":        regexp.MustCompile(`url`),
		"src":          regexp.MustCompile(`^(?:[^a]|a[^s])`),
	}
	ownTags       = strings.Fields("div span svg use table colgroup col thead tbody tr th td br img")
	ownAttributes = strings.Fields(`class contenteditable spellcheck updated style draggable xlink:href aria-label align spin src loading alt title`)
)

// live names the first thing in block DOM that would run or load, or that Lute did not mean to write.
func live(dom string) string {
	for _, tag := range anyTag.FindAllString(dom, -1) {
		parts := wellFormed.FindStringSubmatch(tag)
		if parts == nil || !slices.Contains(ownTags, parts[1]) {
			return tag
		}
		for _, a := range anyAttribute.FindAllStringSubmatch(parts[2], -1) {
			name, value := a[1], stdhtml.UnescapeString(a[2])
			neverEvaluated := containsAny(tag, `data-subtype="math"`, `data-subtype="mermaid"`)
			if name == "data-content" && neverEvaluated {
				value = strings.ReplaceAll(value, "alert(", "")
			}
			if !strings.HasPrefix(name, "data-") && !slices.Contains(ownAttributes, name) || liveValue[name] != nil && liveValue[name].MatchString(value) {
				return tag
			}
		}
	}
	return ""
}

var payloads = []string{
	"![a](http://e.test/x)", "<img src=//e.test onerror=alert(1)>", "\n{{select 1}}\n", "\n<iframe src=\"//e.test\"></iframe>\n",
	"\n```abc\n%%x\n```\n", "\n```echarts\nalert(1)\n```\n", "**b**{: onclick=\"x\"}", "p\n{: onclick=\"x\"}\n", "p\n{: id=\"20240610090000-stolen1\"}\n",
	"[a](javascript:alert(1))", "<javascript:x>", "$\\href{x}{y}$", "\n$$\n\\href{x}{y}\n$$\n", "*a*{: style=\"background:url(//e.test)\"}",
	"((20240610090000-abcdefg \"<img src=//e.test>\"))", "![a\" onx=\"1](assets/a.png)", "\n> [!a\" onx=\"1] t\n> b\n", "\n```<img/src=//e.test>\nx\n```\n",
	"<span data-type=\"text\" style=\"background:url(//e.test)\">a</span>", "\n<video src=\"//e.test\"></video>\n", "\n<div>a</div>\n",
}

var fragments = append(strings.Fields("` ` `` ``` ~~~ ~ $ $ $$ \\ \\ \\( \\) \\[ \\] [ ] ]( ( ) (( )) ! ![ < > {{ }} {: } | | * ** _ == # ^ & ; &lt; &gt; &quot; &#96; \" ' : - x y 5 中 ‸ "+
	"<u> </u> <kbd> </kbd> <b> </b> <code> </code> <br> </span> <!-- --> <? <<< abc echarts mermaid math (assets/a.png) (http://a.test) <http://a.test> 20240610090000-abcdefg "+
	"&lt;img&#32;src=//e.test&gt; \u200b [!NOTE] :smile: ＊＊ ＊＊"),
	" ", " ", "\t", "\u00a0", "\u3000", "\r", "\n", "\n", "\n", "\n", "\n\n", "\n ", "\n  ", "\n   ", "\n    ", "\n\t", "\n> ", "\n>", "> ", "\n- ", "- ", "\n-", "\n* ", "\n1. ", "\n2. ", "\n10) ", "\n  - ",
	"[ ] ", "\n- [ ] ", "\n# ", "\n---\n", "\n```\n", "\n  ```\n", "\n> ```\n", "```\n", "\n~~~\n", "\n$$\n", "\n|-|-|\n", "\n|a|b|\n|-|-|\n|", "\n:-:\n", "\n{{{row\n", "\n}}}\n",
	"\n> [!NOTE] ", "{: style=\"color:red\"}", "\n{: style=\"color:red\"}\n", "{: id=\"20240610090000-stolen1\"}", codeElement, "((20240610090000-abcdefg \"", "\"))", " \"t\")")

// hostile mixes payloads with the marks that could make two parsers disagree on what is code.
func hostile(random *rand.Rand) string {
	var out strings.Builder
	for range 2 + random.IntN(14) {
		piece := fragments[random.IntN(len(fragments))]
		if random.IntN(5) == 0 {
			piece = payloads[random.IntN(len(payloads))]
			switch random.IntN(5) {
			case 0:
				piece = strings.TrimSpace(piece)
			case 1:
				piece = "`" + strings.TrimSpace(piece) + "`"
			case 2:
				piece = strings.ReplaceAll("\n```\n"+piece+"\n```", "\n", []string{"\n", "\n  ", "\n> ", "\n    ", "\n\t", "\n  > "}[random.IntN(6)])
			}
		}
		out.WriteString(piece)
	}
	return out.String()
}

func TestLuteMakesEachPayloadLiveUnlessFiltered(t *testing.T) {
	for _, payload := range payloads {
		if dom := toDOM(payload); live(dom) == "" && !strings.HasPrefix(payload, "<img") {
			t.Errorf("the check finds nothing in the unfiltered %q: %s", payload, dom)
		}
		safe, _ := Safe(payload, "")
		if found := live(toDOM(safe)); found != "" {
			t.Errorf("%q is live after the filter: %s", payload, found)
		}
	}
}

func TestLuteFindsNothingLiveInFilteredText(t *testing.T) {
	random := rand.New(rand.NewPCG(*luteSeed, 0))
	var failures []string
	for i := range *luteCases {
		source := hostile(random)
		filtered, _ := []func(string, string) (string, diag.List){Safe, Clean}[i%2](source, "")
		if found := live(toDOM(filtered)); found != "" {
			failures = append(failures, fmt.Sprintf("%q\n  became %q\n  with %.150s", source, filtered, found))
		}
	}
	slices.SortFunc(failures, func(a, b string) int { return len(a) - len(b) })
	if failures != nil {
		t.Errorf("%d of %d are live:\n%s", len(failures), *luteCases, strings.Join(failures[:min(len(failures), 12)], "\n"))
	}
}
