package markdown

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
)

const id = "20240610090000-abcdefg"

// ticks lets a case write ´ for a backtick.
var ticks = strings.NewReplacer("´", "`", "ID", id).Replace

func codes(notices diag.List) string {
	var all []string
	for _, d := range notices {
		all = append(all, strings.TrimPrefix(d.Code, "markdown."))
	}
	return strings.Join(all, " ")
}

var ordinary = []string{
	"# 标题\n\n正文 **粗体** *斜体* ~~删~~ ==亮== H~2~O #标签# ´a<b && c´ costs $5, a < b, R&D &amp; 10:30",
	"- a\n  - b\n    1. c\n\n       more\n- [ ] 任务\n- [x] done\n\n---\n\n***\n\n> quote\n>\n> - item",
	"> [!NOTE] Title\n> body",
	"1. step\n    ´´´js\n    const a = `<img src=x>` + {{b}};\n\n    \\(z\\) $5 $6\n    ´´´\n2. next",
	"| a | b |\n|:--|--:|\n| x<br>y | ´c \\| d´ |",
	"[docs](https://a.test/x?y=1&z=2#w \"Title\") <https://a.test> [wiki](https://a.test/Go_(game)) [f](assets/a.pdf) ![图](assets/a-1.png)",
	"((ID \"锚 [文本]\")) ((ID 'live')) [[ID]] [1] (a) ((b))",
	"$x^2$ and $a + b$, $\\{1\\}$\n\n$$\n\\begin{matrix} a & b \\\\[2pt] c \\end{matrix}\n$$\n\n$$e=mc^2$$",
	"<u>under</u> <kbd>Ctrl</kbd> **red**{: style=\"color: red;\"} Use {{ name }} here, or {{ that }}",
	"{{{col\nleft\n\nright\n\n}}}",
	"´´´mermaid\ngraph TD\n  A[开始<br/>Start] --> B{ok?}\n  B <--> C\n  link --> click\n  style A fill:#f9f,stroke:#333;\n´´´",
	"´´´mermaid\nclassDiagram\n  A <|-- B\n  <<interface>> A\n´´´",
	"´´´echarts\n{\"title\": {\"text\": \"R&D < 5\"}, \"series\": [{\"type\": \"bar\", \"data\": [1e999]}]}\n´´´",
	"´´´´text\n´´´abc\nX:1\n´´´\n´´´´",
	"\\[1\\] and \\[草稿\\] and \\*stars\\*",
}

func TestOrdinaryMarkdownIsUntouched(t *testing.T) {
	for _, text := range ordinary {
		if got, notices := Clean(ticks(text), ""); got != ticks(text) || notices != nil {
			t.Errorf("got\n%s\nwant\n%s\n%v", got, ticks(text), notices)
		}
	}
}

func TestClean(t *testing.T) {
	for _, c := range []struct{ text, want, notices string }{
		{"´´´markdown\n| a |\n|---|\n| 1 |\n´´´\n", "| a |\n|---|\n| 1 |", ""},
		{"\n´´´MD\r\n# a\r\n´´´js\r\nx\r\n´´´\r\n´´´\r\ny\r\n´´´\r\n´´´", "# a\n´´´js\nx\n´´´\n´´´\ny\n´´´", ""},
		{"´´´markdown\n# never closed", "# never closed", ""},
		{"´´´markdown\na\n´´´\ntext\n´´´js\nb\n´´´", "´´´markdown\na\n´´´\ntext\n´´´js\nb\n´´´", ""},
		{"´´´js\nnever closed", "´´´js\nnever closed\n´´´", ""},
		{"1. a\n   ´´´sh\nls\n   ´´´\n2. b", "1. a\n   ´´´sh\n   ls\n   ´´´\n2. b", ""},
		{"**Later**\n4. d\n5. e", "**Later**\n\n4. d\n5. e", ""},
		{"in\n2024. It", "in\n2024\\. It", ""},

		{`\(x^2\), \[y\], and ´\(z\)´`, "$x^2$,\n$$\ny\n$$\n, and ´\\(z\\)´", ""},
		{"- so\n  \\[\n  a \\\\[1em] b\n  \\]", "- so\n  $$\n  a \\\\[1em] b\n  $$", ""},
		{`# \[ x_1 \] and \( 5 \) $$y$$ $ a + b $`, "# $x_1$ and $5$ $y$ $a + b$", ""},
		{"´´´math\nx\n´´´", "$$\nx\n$$", ""},
		{"$5 and $6, $5-$10", `\$5 and \$6, \$5-\$10`, ""},
		{"原价$20，现价15$", `原价\$20，现价15\$`, ""},
		{"$HOME/$USER", `\$HOME/\$USER`, ""},
		{`$5 or \(x\)`, `\$5 or $x$`, ""},
		{"$$ never closed\n\ntext", "\\$\\$ never closed\n\ntext", ""},
		{"3~5天，6~8天", `3\~5天，6~8天`, ""},
		{"![a [1]](assets/a.png) ![b\\[2\\]](assets/b.png)", "![a ［1］](assets/a.png) ![b［2］](assets/b.png)", ""},
		{"![a [1]](http://e.test) ![b] [c](assets/c.png)", `[a [1]](http://e.test) \![b] [c](assets/c.png)`, "image"},
		{"$a<b$", "$a< b$", ""},
		{"$$\n\\includegraphics{//e.test}\n$$", "´´´latex\n\\includegraphics{//e.test}\n´´´", "formula"},
		{"$x&#92;url y$", codeElement + "x&amp;#92;url y</span>", "formula"},

		{"text\na|b\n-|-\n1|2|3\nafter", "text\n\n| a|b |  |\n| -|- | --- |\n| 1|2|3 |\n\nafter", ""},
		{"|a|b|\n|-|-|\n|´x|y´|$|z|$|", "|a|b|\n|-|-|\n|´x\\|y´|$\\vert z\\vert$|", ""},
		{"|a|b|\n|-|-|\n|$5|$6|", "|a|b|\n|-|-|\n|\\$5|\\$6|", ""},
		{"´<b>´", codeElement + "&lt;b&gt;</span>", ""},

		{"![chart](https://e.test/?q=secret)", "[chart](https://e.test/?q=secret)", "image"},
		{"!![](http://e.test)", "\\![http://e.test](http://e.test)", "image"},
		{"[![build](http://e.test/b.svg)](http://a.test)", "[build](http://a.test)", "image"},
		{"![a](assets/../api/x)", "[a]\\(assets/../api/x)", "image link"},
		{"![a\"<b](assets/a.png)", "![a＂＜b](assets/a.png)", ""},
		{"[a](JavaScript:x) [b](file:///bin/sh) [c](/bin/sh)", `[a]\(JavaScript:x) [b]\(file:///bin/sh) [c]\(/bin/sh)`, "link"},
		{"a <img src=x> List<T>", `a \<img src=x> List\<T>`, "html"},
		{"<iframe src=x></iframe>", "´´´html\n<iframe src=x></iframe>\n´´´", "html"},
		{"{{//!js_esc_newline_x()}}", `\{{//!js_esc_newline_x()}}`, "embed"},
		{"- [ ] {{select 1}}", `- [ ] \{{select 1}}`, ""},
		{"a\n{: onmouseover=\"x\"}\nb", "a\n\nb", "attribute"},
		{"- {: id=\"ID\"}a\n  {: id=\"ID\" updated=\"1\"}", "- a", ""},
		{"*a*{: style=\"background:url(x)\"}", "*a*{\\: style=\"background:url(x)\"}", "attribute"},
		{"((ID \"<b>\"))", "((ID \"&lt;b&gt;\"))", ""},
		{"> [!a\"b] c", "> \\[!a\"b] c", ""},
		{"´´´ABC\n%%x\n´´´", "´´´text\n%%x\n´´´", "diagram"},
		{"´´´&#97;bc\nx\n´´´", "´´´\nx\n´´´", ""},
	} {
		if got, notices := Clean(ticks(c.text), ""); got != ticks(c.want) || codes(notices) != c.notices {
			t.Errorf("%q\n got %q, %q\nwant %q, %q", ticks(c.text), got, codes(notices), ticks(c.want), c.notices)
		}
	}
}

func TestActiveDiagramsBecomeCode(t *testing.T) {
	for language, sources := range map[string][]string{
		"mermaid": {
			`graph TD;A["<img src=x>"]`, "graph TD\nclick A go", `graph TD;A;click A "x"`, `%%{init: {}}%%`, "---\nconfig: {}\n---", `A@{ img: "x" }`,
			`A["&lt;img"]`, `A["#60;img"]`, `A["&ltimg"]`, "style A fill:url(x)", `style A fill:u\72l(x)`, "link A: x @ y", `A[<<img src=x>>]`,
			`Person(a, $link="x")`, `A["$$\href$$"]`, "A[https://e.test]", `A["<<br>img src=x>"] --> B["<a>"]`,
		},
		"echarts": {
			"(function(){})()", "{a: 1}", `{"a": 1}, x()`, `{"symbol": "image://x"}`, `{"formatter": "\u003cimg src=x>"}`, `{"title": {"link": "x"}}`,
			`{"a": "&quot;+x()+&quot;"}`, `{"color": "red\" onload=\"x"}`, `{"a": "<i>", "a": 1}`, `{"style": {"image": "x"}}`,
		},
	} {
		for _, source := range sources {
			if got, notices := Safe("```"+language+"\n"+source+"\n```", ""); got != "```text\n"+source+"\n```" || codes(notices) != "diagram" {
				t.Errorf("%s: %s", source, got)
			}
		}
	}
}

func TestWhatTheInputHoldsSurvives(t *testing.T) {
	for _, held := range []string{
		"![logo](https://a.test/logo.png \"Logo\"){: style=\"width: 50%;\" parent-style=\"display: block;\"}",
		"{{select * from blocks where id='ID'}}",
		"<iframe src=\"https://a.test\" border=\"0\"></iframe>",
		"<div>\n<b>mine</b>\n</div>",
		"´´´plantuml\n@startuml\n´´´",
		"[file](file:///home/a.txt) [zot](zotero://select/1)",
		"<span data-type=\"text\" style=\"color: var(--b3-font-color1);\">red</span>",
		"- {: id=\"ID\"}item\n  {: custom-a=\"1\" name=\"n\"}",
		"$\\def\\a{1}\\a$",
		"<<assets/a-ID.pdf/ID \"note\">>",
	} {
		text := ticks("before\n\n" + held + "\n\nafter")
		if got, notices := Clean(text, ticks("old\n\n"+held)); got != text || notices != nil {
			t.Errorf("lost from the input:\n%s\n%v", got, notices)
		}
		for _, input := range []string{"", "´´´´\n" + held + "\n´´´´"} {
			if got, _ := Clean(text, ticks(input)); got == text {
				t.Errorf("%q stays although the input %q does not have it live", held, input)
			}
		}
	}
}

func TestTheInputVouchesOnlyForTheSameThing(t *testing.T) {
	for _, c := range []struct{ input, text, want string }{
		{"![a](http://a.test/x)", "![b](http://a.test/x) ![a](http://a.test/x?secret)", "![b](http://a.test/x) [a](http://a.test/x?secret)"},
		{"[a](http://a.test/x)", "![a](http://a.test/x)", "[a](http://a.test/x)"},
		{"a\n{: onclick=\"x\"}", "a\n{: onclick=\"x\"}", "a"},
		{"[a](javascript:x)", "[a](javascript:x)", "[a]\\(javascript:x)"},
		{"a\n{: id=\"ID\"}", "a\n{: id=\"ID\"}\nb\n{: id=\"ID\"}", "a\n{: id=\"ID\"}\nb"},
		{"´´´md\n# a\n´´´", "´´´md\n# b\n´´´", "´´´md\n# b\n´´´"},
	} {
		if got, _ := Clean(ticks(c.text), ticks(c.input)); got != ticks(c.want) {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '中' {
			return r
		}
		return -1
	}, text)
}

// checkFilter holds for any text: a second pass changes nothing that matters, and no word is lost.
func checkFilter(t *testing.T, text string) {
	t.Helper()
	for _, filter := range []func(string, string) (string, diag.List){Safe, Clean} {
		once, _ := filter(text, "")
		twice, notices := Safe(once, "")
		if notices = slices.DeleteFunc(notices, func(d *diag.Diagnostic) bool { return d.Code == attributeRefused.Code }); len(notices) > 0 {
			t.Fatalf("%q became %q, which still gives %v", text, once, notices)
		}
		if !strings.ContainsAny(text, "{~!") && !strings.Contains(text, "```") && len(letters(twice)) < len(letters(text)) {
			t.Fatalf("%q lost text: %q", text, twice)
		}
	}
}

func TestFilterProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 10000 {
		checkFilter(t, hostile(random))
	}
}

func FuzzFilter(f *testing.F) {
	for _, text := range slices.Concat(ordinary, payloads) {
		f.Add(ticks(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkFilter(t, text)
		_, _ = Safe(text, text)
		_, _ = Link(text, func(string) (string, bool, error) { return text, true, nil })
		_, _ = Split(text, 20, func(part string) int { return len(part) })
	})
}

// BenchmarkClean gives the same MB/s at both sizes if the filter is linear.
func BenchmarkClean(b *testing.B) {
	units := map[string]string{
		"notes": ticks(strings.Join(ordinary, "\n\n") + "\n\n"), "brackets": "[a](", "images": "![", "ticks": "`a``b", "dollars": "$5 ", "latex": `\(`, "angles": "<u>",
		"quotes": "> ", "items": "- ", "formulas": "\\[\n", "attributes": `a{: a="b" `, "entities": "&", "references": ticks(`((ID "`), "rows": "|a\n", "ranges": "1~",
		"bold": "＊＊甲＊＊ **乙： **", "nesting": "1. a\n  - b\n",
	}
	for name, unit := range units {
		for label, size := range map[string]int{"200KB": 200 << 10, "2MB": 2 << 20} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(name+"/"+label, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					_, _ = Clean(text, "")
				}
			})
		}
	}
}
