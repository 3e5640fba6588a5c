package chat

import (
	"strings"
	"unicode"
)

const thinkOpen, thinkClose = "<think>", "</think>"

type thinkState int

const (
	opening   thinkState = iota // too little has come to tell whether it opens with a tag
	thinking                    // inside the tags
	untagged                    // an answer, unless a lone closing tag shows that it was reasoning
	answering                   // past the reasoning
)

// thinkSplitter parts the reasoning that some models write into their content from the answer.
type thinkSplitter struct {
	on func(Delta)
	// strict is for a prompt that itself speaks of the tag: a lone one then counts only on a line of its own.
	strict   bool
	state    thinkState
	held     string
	answer   strings.Builder
	reasoned bool
	// echoes is true once reasoning has come in a field, which the tags then only repeat.
	echoes bool
	// checked is how much of an untagged answer was searched for a closing tag.
	checked int
	code    codeTracker
}

func (s *thinkSplitter) write(piece string) {
	text := s.held + piece
	s.held = ""
	switch s.state {
	case opening:
		s.open(text)
	case thinking:
		s.think(text)
	case untagged:
		s.say(text)
		if strings.Contains(text, "\n") {
			s.seekLoneTag(strings.LastIndexByte(s.answer.String(), '\n') + 1)
		}
	case answering:
		s.say(text)
	}
}

func (s *thinkSplitter) open(text string) {
	trimmed := strings.TrimLeftFunc(text, unicode.IsSpace)
	switch {
	case strings.HasPrefix(trimmed, thinkOpen):
		s.state = thinking
		s.write(trimmed[len(thinkOpen):])
	case strings.HasPrefix(thinkOpen, trimmed):
		s.held = withoutBlankLines(text)
	default:
		s.state = untagged
		s.write(text)
	}
}

func (s *thinkSplitter) think(text string) {
	thought, rest, closed := strings.Cut(text, thinkClose)
	if !closed {
		end := len(text) - openPrefix(text, thinkClose)
		thought, s.held = text[:end], text[end:]
	}
	if !s.echoes {
		s.reason(thought)
	}
	if closed {
		s.state = answering
		s.say(rest)
	}
}

// seekLoneTag searches the answer up to end for the closing tag of a template that opened it in the prompt.
func (s *thinkSplitter) seekLoneTag(end int) {
	text := s.answer.String()
	for line := range strings.Lines(text[s.checked:end]) {
		prose := s.code.blank(line)
		if strings.Contains(prose, thinkOpen) {
			s.state = answering
			return
		}
		at := strings.Index(prose, thinkClose)
		if at >= 0 && (!s.strict || strings.TrimSpace(line) == thinkClose) {
			s.answer.Reset()
			s.on(Delta{Restart: true})
			s.reason(text[:s.checked+at])
			s.state = answering
			s.say(text[s.checked+at+len(thinkClose):])
			return
		}
		s.checked += len(line)
	}
}

func (s *thinkSplitter) say(text string) {
	if s.answer.Len() == 0 {
		if text = withoutBlankLines(text); strings.TrimSpace(text) == "" {
			s.held = text
			return
		}
	}
	s.answer.WriteString(text)
	s.show(text)
}

func (s *thinkSplitter) show(text string) {
	if text != "" {
		s.on(Delta{Text: text})
	}
}

func (s *thinkSplitter) reason(text string) {
	if text != "" {
		s.reasoned = true
		s.on(Delta{Reasoning: text})
	}
}

// finish lets go of what was held back and returns the answer.
func (s *thinkSplitter) finish() string {
	switch s.state {
	case opening:
		s.say(s.held)
	case thinking:
		s.reason(s.held)
	case untagged:
		s.seekLoneTag(s.answer.Len())
	}
	return s.answer.String()
}

// withoutBlankLines drops leading blank lines and keeps the first line's indent, within reason.
func withoutBlankLines(text string) string {
	const deepestIndent = 64
	blank := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[max(strings.LastIndexByte(text[:blank], '\n')+1, blank-deepestIndent):]
}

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
