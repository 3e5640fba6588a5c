// Package markdown makes a model's Markdown right and safe for SiYuan.
//
// SiYuan's parser, Lute, differs from CommonMark in many corners, and copies some text into its HTML unescaped.
// So the filter does not search for bad input. It reads the text, and writes it again in forms that can be read
// only one way; every other mark gets a backslash. Ordinary Markdown comes out as it went in.
package markdown

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Clean prepares a model's whole answer for a note: it removes an outer markdown fence,
// turns \( \) and \[ \] into formulas and ＊＊ into bold, and does what Safe does.
func Clean(text, input string) (string, diag.List) {
	f := filter{input: input, answer: true}
	return strings.TrimRight(f.document(answerLines(text, input)), " \t\n"), f.notices
}

func answerLines(text, input string) []string {
	lines := withoutBlankEnds(sourceLines(text))
	if isMarkdownFence(strings.TrimSpace(input)) {
		return lines
	}
	return withoutBlankEnds(withoutOuterFence(lines))
}

// Safe turns whatever would run or load in SiYuan into text, code or a link, and says so.
// The images, embeds, diagrams, HTML and attributes that are live in input may stay.
func Safe(text, input string) (string, diag.List) {
	f := filter{input: input}
	return f.document(sourceLines(text)), f.notices
}

func withoutBlankEnds(lines []string) []string {
	for len(lines) > 0 && strings.TrimSpace(lines[0]) == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func isMarkdownFence(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	fence := openingFence(line)
	return fence != "" && slices.Contains([]string{"markdown", "md"}, strings.ToLower(strings.TrimSpace(line[len(fence):])))
}

// withoutOuterFence allows for code inside the fence with marks of the same length, which is how models write it.
func withoutOuterFence(lines []string) []string {
	if len(lines) == 0 || !isMarkdownFence(strings.TrimSpace(lines[0])) {
		return lines
	}
	outer, inner := openingFence(strings.TrimSpace(lines[0])), ""
	mayHaveClosed := false
	for i, line := range lines[1:] {
		switch text := strings.TrimSpace(line); {
		case inner != "" && closesFence(text, inner):
			inner, mayHaveClosed = "", false
		case mayHaveClosed && openingFence(text) != "":
			return lines
		case inner != "":
		case closesFence(text, outer) && i+2 == len(lines):
			return lines[1 : i+1]
		default:
			inner, mayHaveClosed = openingFence(text), closesFence(text, outer)
		}
	}
	if mayHaveClosed {
		return lines
	}
	return lines[1:]
}
