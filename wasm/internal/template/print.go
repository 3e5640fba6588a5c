package template

import (
	"strconv"
	"strings"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2"
	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"

	"siyuan-copilot/wasm/internal/markdown"
)

// place is where in the template's Markdown a value is printed. In code, a backslash would show.
type place int

const (
	inText place = iota
	inFence
	inCodeSpan
	inTableCodeSpan
)

// markdownContext follows the template's own text, as far as code is concerned.
type markdownContext struct {
	fence, span    int // lengths of the open runs of backticks
	midLine, inRow bool
}

func (c *markdownContext) advance(text string) place {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\n':
			c.span, c.midLine, c.inRow = 0, false, false
		case ' ', '\t', '>':
		case '`':
			run := len(text[i:]) - len(strings.TrimLeft(text[i:], "`"))
			c.backticks(run)
			i += run - 1
			c.midLine = true
		default:
			c.inRow = c.inRow || text[i] == '|' && !c.midLine
			c.midLine = true
		}
	}
	c.midLine = true
	switch {
	case c.fence > 0:
		return inFence
	case c.span > 0 && c.inRow:
		return inTableCodeSpan
	case c.span > 0:
		return inCodeSpan
	}
	return inText
}

func (c *markdownContext) backticks(run int) {
	switch {
	case c.fence > 0:
		if !c.midLine && run >= c.fence {
			c.fence = 0
		}
	case !c.midLine && run >= 3:
		c.fence = run
	case c.span == 0:
		c.span = run
	case c.span == run:
		c.span = 0
	}
}

// asCode keeps a value from ending the code that it is printed in.
func asCode(r *rendering, v value.Value, args []value.Value) value.Value {
	if !r.markdown || v.IsSafe() {
		return v
	}
	text := plainText(v)
	where, _ := args[0].AsInt()
	if place(where) == inFence {
		var out strings.Builder
		for line := range strings.Lines(text) {
			if strings.HasPrefix(strings.TrimLeft(line, " \t"), "```") {
				out.WriteString("    ")
			}
			out.WriteString(line)
		}
		return value.FromSafeString(out.String())
	}
	return value.FromSafeString(markdown.EscapeCode(text, place(where) == inTableCodeSpan))
}

// format is called by the library for everything that {{ }} prints.
func format(state *minijinja.State, v value.Value, escapeHTML func(string) string) string {
	r := renderingOf(state)
	text := r.text(v)
	if state.AutoEscape().IsHTML() && !v.IsSafe() {
		text = escapeHTML(plainText(v))
	}
	r.write(len(text))
	return text
}

// text is what a value prints as.
func (r *rendering) text(v value.Value) string {
	if !r.markdown || v.IsSafe() {
		return plainText(v)
	}
	items, isList := v.AsSlice()
	if !isList {
		return markdown.Escape(plainText(v))
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = r.text(item)
	}
	return strings.Join(texts, ", ")
}

func plainText(v value.Value) string {
	if number, ok := v.Raw().(float64); ok && number != float64(int64(number)) {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	if v.IsNone() {
		return ""
	}
	if listing := asListing(v); listing != nil {
		return listing.String()
	}
	return v.String()
}
