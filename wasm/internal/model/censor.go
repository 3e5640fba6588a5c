package model

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// longestCue bounds the text before a short key that can say what it is.
const longestCue = 48

// An escape such as \n or %20 ends in a letter or digit, and is no part of the next word.
var endsInEscape = textutil.Pattern(`(?:\\[nrt]|%[0-9A-Fa-f]{2})$`)

// censor hides secrets in text that arrives in pieces.
type censor struct {
	secrets []secret
	// held may be the start of a secret, and passed is the end of the text before it.
	held, passed string
}

func hide(text string, secrets []secret) string {
	return (&censor{secrets: secrets, held: text}).flush()
}

func (c *censor) pass(piece string) string {
	c.held += piece
	return c.release(false)
}

// flush ends the text.
func (c *censor) flush() string { return c.release(true) }

func (c *censor) release(ended bool) string {
	text, at := c.passed+c.held, len(c.passed)
	var shown strings.Builder
	for at < len(text) {
		before, rest := text[max(0, at-longestCue):at], text[at:]
		if !ended && slices.ContainsFunc(c.secrets, func(s secret) bool { return s.mayOpen(rest) }) {
			break
		}
		if i := slices.IndexFunc(c.secrets, func(s secret) bool { return s.opens(before, rest) }); i >= 0 {
			shown.WriteString(hidden)
			at += len(c.secrets[i].text)
		} else {
			shown.WriteByte(text[at])
			at++
		}
	}
	c.passed, c.held = text[max(0, at-longestCue):at], text[at:]
	return shown.String()
}

// mayOpen is true when more text is needed to tell. A short secret needs the character after it.
func (s secret) mayOpen(rest string) bool {
	return strings.HasPrefix(s.text, rest) && (len(rest) < len(s.text) || len(s.text) < longKey)
}

func (s secret) opens(before, rest string) bool {
	after, found := strings.CutPrefix(rest, s.text)
	if !found || len(s.text) >= longKey {
		return found
	}
	inWord := func(b byte) bool { return b < 0x80 && isAlphanumeric(rune(b)) }
	if after != "" && inWord(after[0]) || before != "" && inWord(before[len(before)-1]) && !endsInEscape().MatchString(before) {
		return false
	}
	return s.announced == nil || s.announced(before)
}
