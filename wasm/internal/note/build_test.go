package note

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/markdown"
)

func TestNewBlocksAreThoseThatLuteMakes(t *testing.T) {
	for _, text := range []string{
		"# One\n\ntwo **bold** *it* ~~gone~~ ==hi== `a < b` #tag# <u>u</u> <kbd>K</kbd> H<sub>2</sub> $x<y$\nnext line",
		"- a\n  - b\n\n    c\n- d\n\ntext\n\n3. e\n4. f\n\ntext\n\n- [ ] g\n- [x] h",
		"> quote\n>\n> - in it\n\ntext\n\n> [!TIP] Title\n> body\n\ntext\n\n> [!NOTE]\n> plain",
		"| a | b |\n| :-: | --: |\n| c<br>d | `e` \\| f |",
		"```go\nif a < b && c {}\n```\n\n```mermaid\ngraph LR\nA --> B\n```\n\n$$\na < b & c\n$$\n\n---\n\nend",
		"[l](https://example.org/?a=1&b=2 \"T\") ((20250101000000-bbbbbb1 \"s\")) ((20250101000000-bbbbbb1 'd')) ![alt](assets/a.png \"t\")",
		"{{{col\nleft\n\nright\n}}}\n\nred\n{: style=\"color: red;\"}",
		"2*3*4 costs $5 and $6, <b> {{x}} a_b_c",
	} {
		filtered, _ := markdown.Safe(text, "")
		dom, made := New(filtered)
		equal(t, kramdown(saved(dom)), kramdown(saved(lute.Md2BlockDOM(filtered, false))))
		equal(t, strings.Join(made, " "), strings.Join(idsOf(blocksIn(must(parse(dom))(t))), " "))
	}
}
