// Package markdown makes a model's Markdown right and safe for SiYuan.
package markdown

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Clean prepares a model's whole answer for a note.
func Clean(text, input string) (string, diag.List) {
	text = strings.TrimSpace(unixLines(text))
	if inner, ok := strings.CutPrefix(text, "```markdown\n"); ok {
		text = strings.TrimSuffix(inner, "\n```")
	}
	return Safe(text, input)
}

// Safe turns whatever would run or load in SiYuan into text. What input holds may stay.
func Safe(text, input string) (string, diag.List) {
	if strings.Contains(input, text) {
		return text, nil
	}
	return strings.NewReplacer(`\<`, `\<`, `\\`, `\\`, "<br>", "<br>", "<", `\<`, "![", "[", "{{", `\{\{`, "{:", `{\:`).Replace(text), nil
}

// Link turns [[ID]] into a reference.
func Link(text string, title func(id string) (string, bool, error)) (string, diag.List) {
	parts := strings.Split(text, "[[")
	for i, part := range parts[1:] {
		parts[i+1] = "[[" + part
		if id, rest, closed := strings.Cut(part, "]]"); closed && IsID(id) {
			name, found, err := title(id)
			if err != nil {
				return text, diag.From(err)
			}
			if found {
				parts[i+1] = Reference(id, name) + rest
			}
		}
	}
	return strings.Join(parts, ""), nil
}

// Split cuts text at block boundaries into parts of at most budget tokens.
func Split(text string, budget int, tokens func(string) int) ([]string, error) {
	parts, used := []string{""}, 0
	for _, block := range strings.SplitAfter(text, "\n\n") {
		size := tokens(block)
		if used > 0 && used+size > budget {
			parts, used = append(parts, ""), 0
		}
		parts[len(parts)-1] += block
		used += size
	}
	return parts, nil
}
