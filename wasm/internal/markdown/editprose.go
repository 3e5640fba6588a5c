package markdown

import (
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// Masked stands, in ProseLine.Words, for each byte that is not prose.
const Masked = "\x00"

// ProseLine is a line of a paragraph, list item, table or heading.
type ProseLine struct {
	// Words is Text with its code, formulas, links, references and addresses masked.
	Text, Words string
	// Heads is true of a heading, and of a table's head and rule.
	Heads bool
}

// notProse takes for a link only what has an address, since [1](最新) is a citation and a remark.
var notProse = textutil.Pattern(`!?\[(?:[^\[\]]|\[[^\[\]]*\])*\]\([^()\s]*[/:.#][^()\s]*(?:\([^()\s]*\)[^()\s]*)*(?: "[^"]*")?\)|` +
	`\(\(\d{14}-\w{7}(?: "[^"]*"| '[^']*')?\)\)|\[\[\d{14}-\w{7}\]\]|\b[a-z]+://[!-Z\\^-~]+(?:\[\d*\][=&][!-Z\\^-~]*)*|` +
	`\$\$[^$]+\$\$|\$[^$\s\d](?:[^$]*[^$\s])?\$|\$(?:\d[^$]*[^$\s]| [^$\p{Han}]* )\$\B|\\\(.+?\\\)|\\\[[^\]]*\[.*?\\\]|` +
	`<(?:kbd|code)>.*?</(?:kbd|code)>|\{:[^{}]*\}`)

// EditProse puts what edit returns in the place of each line of prose. Code, formulas and HTML stay as they are.
func EditProse(text string, edit func(ProseLine) string) string {
	lines := sourceLines(text)
	for _, b := range parse(sourceLines(text), false, nil) {
		inFormula := false
		for i := b.start; i < b.end && (b.kind == paragraph || b.kind == heading); i++ {
			if fence := strings.TrimSpace(lines[i]); inFormula || fence == `\[` {
				inFormula = !strings.HasSuffix(fence, `\]`)
				continue
			}
			isRule := func(at int) bool { return at < b.end && strings.Contains(lines[at], "|") && isTableRule(lines[at]) }
			lines[i] = edit(ProseLine{Text: lines[i], Words: mask(lines[i]), Heads: b.kind == heading || isRule(i) || isRule(i+1)})
		}
	}
	return strings.Join(lines, "\n")
}

func mask(line string) string {
	words := []byte(line)
	var spans codeSpans
	for at := 0; at < len(line); at++ {
		switch line[at] {
		case '\\':
			at++
		case '`':
			end := max(spans.end(line, at), at+len(run(line[at:])))
			clear(words[at:end])
			at = end - 1
		}
	}
	for _, found := range notProse().FindAllIndex(words, -1) {
		clear(words[found[0]:found[1]])
	}
	return string(words)
}
