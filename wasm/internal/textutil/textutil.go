// Package textutil holds the operations on plain text that several packages need.
package textutil

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

// Narrow turns a full-width letter, digit or sign of a Chinese keyboard into ASCII.
func Narrow(r rune) rune {
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// Cut keeps the first so many characters, and marks it if there were more.
func Cut(text string, longest int) string {
	for i := range text {
		if longest--; longest < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// OneLine turns each run of white space into one space, and drops those at the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Pattern compiles on first use, so that the engine's start pays for none.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// JSON encodes plain data compactly, leaving < and & as they are: a model reads it.
func JSON(value any) string { return IndentedJSON(value, "") }

// IndentedJSON is JSON for a file that people read.
func IndentedJSON(value any, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(out.String(), "\n")
}
