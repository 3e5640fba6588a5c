package model

import "strings"

// codeTracker follows Markdown code through text that it is given line by line.
type codeTracker struct{ fence string }

// blank returns the line with its code replaced by spaces, byte for byte.
func (c *codeTracker) blank(line string) string {
	trimmed := strings.TrimLeft(line, " \t>")
	switch {
	case c.fence != "":
		if strings.HasPrefix(trimmed, c.fence) {
			c.fence = ""
		}
	case strings.HasPrefix(trimmed, "~~~"), strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`"):
		c.fence = leadingRun(trimmed)
	default:
		return blankSpans(line)
	}
	return strings.Repeat(" ", len(line))
}

// withoutCode returns the text with its code replaced by spaces, byte for byte.
func withoutCode(text string) string {
	var prose strings.Builder
	var code codeTracker
	for line := range strings.Lines(text) {
		prose.WriteString(code.blank(line))
	}
	return prose.String()
}

func blankSpans(line string) string {
	var out strings.Builder
	for {
		start := strings.IndexByte(line, '`')
		if start < 0 {
			return out.String() + line
		}
		ticks := leadingRun(line[start:])
		_, rest, closed := strings.Cut(line[start+len(ticks):], ticks)
		if !closed {
			return out.String() + line
		}
		out.WriteString(line[:start] + strings.Repeat(" ", len(line)-len(rest)-start))
		line = rest
	}
}

func leadingRun(text string) string { return text[:len(text)-len(strings.TrimLeft(text, text[:1]))] }
