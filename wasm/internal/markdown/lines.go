package markdown

import (
	"strconv"
	"strings"
)

const tabWidth = 4

// sourceLines also drops what no parser agrees on: control characters, and the one that Lute takes for its cursor.
func sourceLines(text string) []string {
	return strings.Split(strings.Map(func(r rune) rune {
		if r == '‸' || r < ' ' && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, unixLines(text)), "\n")
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func indentation(line string) (columns int, text string) {
	for i := range len(line) {
		switch line[i] {
		case ' ':
			columns++
		case '\t':
			columns += tabWidth - columns%tabWidth
		default:
			return columns, line[i:]
		}
	}
	return columns, ""
}

func dedent(line string, columns int) string {
	for columns > 0 && startsWithAny(line, " \t") {
		if line[0] == '\t' {
			columns -= tabWidth - 1
		}
		line, columns = line[1:], columns-1
	}
	return strings.Repeat(" ", max(-columns, 0)) + line
}

// run is the repeats of a text's first byte.
func run(text string) string {
	if text == "" {
		return ""
	}
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}

func listMarker(text string) string {
	const mostDigits = 9
	length := len(text) - len(strings.TrimLeft(text, digits))
	if (length == 0 && startsWithAny(text, "-+*") || length > 0 && length <= mostDigits && startsWithAny(text[length:], ".)")) && endsWord(text[length+1:]) {
		return text[:length+1]
	}
	return ""
}

func itemNumber(marker string) (number int, isNumbered bool) {
	number, err := strconv.Atoi(strings.Trim(marker, " .)"))
	return number, err == nil
}

func headingMarker(text string) string {
	if marks := run(text); startsWithAny(text, "#") && len(marks) <= 6 && endsWord(text[len(marks):]) {
		return marks
	}
	return ""
}

func isRule(text string) bool {
	return startsWithAny(text, "-*_") && strings.Trim(text, text[:1]+" \t") == "" && strings.Count(text, text[:1]) >= 3
}

func openingFence(text string) string {
	if !startsWithAny(text, "`~") {
		return ""
	}
	if fence := run(text); len(fence) >= 3 && !strings.Contains(text[len(fence):], text[:1]) {
		return fence
	}
	return ""
}

func closesFence(text, fence string) bool {
	return strings.HasPrefix(text, fence) && strings.TrimSpace(text[len(run(text)):]) == ""
}

// tagName reads the name of the HTML tag that a text starts with.
func tagName(text string) string {
	end := 1
	for end < len(text) && isLetter(text[end]) {
		end++
	}
	if !startsWithAny(text, "<") || !endsWord(text[end:]) && !startsWithAny(text[end:], "/>") {
		return ""
	}
	return strings.ToLower(text[1:end])
}

// isTableRule is generous, since Lute is.
func isTableRule(line string) bool {
	return strings.Trim(line, "|:- \t") == "" && strings.ContainsAny(line, "-:")
}
