package model

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

const (
	// lookAhead is how many bytes after a tag are awaited before it is judged.
	lookAhead = 24
	// mostJudgements keeps the cost linear for a reply that is full of tags. The last judgement is always made.
	mostJudgements = 16
)

// thinkSplitter shows a reply's content as it arrives, as reasoning or as text. It judges all of it anew
// at each tag and at the end, and takes back text that proves to be reasoning.
type thinkSplitter struct {
	on      func(Delta)
	request Request
	content strings.Builder
	// passed is how much of the content has been dealt with.
	passed, judgements int
	thinking           bool
	text, thought      strings.Builder
	reasoned           bool
	// echoes is true once reasoning has come in a field, which the tags then only repeat.
	echoes bool
}

func (s *thinkSplitter) write(piece string) {
	s.content.WriteString(piece)
	for {
		rest := s.content.String()[s.passed:]
		if s.judgements == mostJudgements {
			s.pass(rest)
			return
		}
		at, length, unfinished := nextTag(rest)
		s.pass(rest[:at])
		after, enough := sample(rest[at+length:])
		if unfinished || !enough {
			return
		}
		s.passed += length + after
		s.judgements++
		s.settle(s.judge(s.content.String()[:s.passed], arriving))
	}
}

// sample measures what is read of the text after a tag, which does not depend on how the stream was cut.
func sample(text string) (length int, enough bool) {
	for i, r := range text {
		switch {
		case r == '\n':
			return i + 1, true
		case i >= lookAhead || strings.ContainsRune(tagStarts, r):
			return i, true
		}
	}
	return 0, false
}

func (s *thinkSplitter) pass(piece string) {
	s.passed += len(piece)
	switch {
	case s.thinking:
		s.think(piece)
	case s.text.Len() == 0:
		s.say(strings.TrimLeft(piece, " \t\r\n"))
	default:
		s.say(piece)
	}
}

func (s *thinkSplitter) judge(content string, reached stage) parted {
	prompt := lowerASCII(s.request.prompt())
	p := parting{stage: reached, inField: s.echoes, prompt: prompt, own: cmp.Or(lowerASCII(strings.TrimSpace(s.request.Input)), prompt)}
	return p.part(content)
}

// settle makes what was shown agree with a judgement.
func (s *thinkSplitter) settle(p parted) {
	s.thinking = p.thinking
	if !strings.HasPrefix(p.answer, s.text.String()) {
		s.text.Reset()
		s.on(Delta{Restart: true})
	}
	s.think(p.reasoning[sharedStart(p.reasoning, s.thought.String()):])
	s.say(p.answer[s.text.Len():])
}

func sharedStart(text, other string) (length int) {
	for length < min(len(text), len(other)) && text[length] == other[length] {
		length++
	}
	for length > 0 && length < len(text) && !utf8.RuneStart(text[length]) {
		length--
	}
	return length
}

func (s *thinkSplitter) say(text string) {
	if text != "" {
		s.text.WriteString(text)
		s.on(Delta{Text: text})
	}
}

func (s *thinkSplitter) think(text string) {
	if s.thought.WriteString(text); !s.echoes {
		s.reason(text)
	}
}

func (s *thinkSplitter) reason(text string) {
	if text != "" {
		s.reasoned = true
		s.on(Delta{Reasoning: text})
	}
}

// finish makes the last judgement and returns the answer.
func (s *thinkSplitter) finish(reached stage) string {
	p := s.judge(s.content.String(), reached)
	s.settle(p)
	if p.doubt != nil {
		s.on(Delta{Notice: p.doubt})
	}
	return p.answer
}

// replace shows another text as the answer.
func (s *thinkSplitter) replace(text string) { s.settle(parted{answer: text}) }
