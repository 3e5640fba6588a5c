package diag

import (
	"strings"
	"unicode/utf8"
)

// maxSourceLine keeps a one-line megabyte out of every diagnostic that points into it.
const maxSourceLine = 400

// Span is a stretch of a file. It keeps the whole text, so that positions count from the top of the file.
type Span struct {
	File       string
	Whole      string
	Start, End int
}

// WholeFile returns the span of all of a file's text.
func WholeFile(file, text string) Span { return Span{File: file, Whole: text, End: len(text)} }

// Text returns the span's own text.
func (s Span) Text() string { return s.Whole[s.Start:s.End] }

// Slice returns a part of the span, by byte offsets within it.
func (s Span) Slice(start, end int) Span {
	s.Start, s.End = s.Start+start, s.Start+end
	return s
}

// Offset turns a line and character column within the span, both from 1, into a byte offset within it.
func (s Span) Offset(line, column int) int {
	text := s.Text()
	rest := text
	for ; line > 1 && rest != ""; line-- {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	for ; column > 1 && rest != "" && rest[0] != '\n'; column-- {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	return len(text) - len(rest)
}

func (s Span) locate(offset int) (line, column int, sourceLine string) {
	before := s.Whole[:min(max(s.Start+offset, 0), len(s.Whole))]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	sourceLine, _, _ = strings.Cut(s.Whole[lineStart:], "\n")
	if len(sourceLine) > maxSourceLine {
		sourceLine = strings.ToValidUTF8(sourceLine[:maxSourceLine], "") + "…"
	}
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1, sourceLine
}
