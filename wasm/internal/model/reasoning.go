package model

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// parted is a reply's content, with the reasoning apart from the answer.
type parted struct {
	reasoning, answer string
	// thinking is true when the content ends inside the reasoning.
	thinking bool
	// doubt tells the user of a choice that may be wrong.
	doubt *diag.Diagnostic
}

// stage is how much of a reply there is.
type stage int

const (
	arriving stage = iota
	cutShort
	complete
)

// parting takes the reasoning off the front of a reply. Reasoning is a block that the reply opens with,
// or all before a closing tag that nothing opened. A tag in a sentence, in code or from the user's text is text.
type parting struct {
	parted
	// own is the user's text, and prompt all that the model was told. Both are folded.
	own, prompt string
	stage       stage
	// inField is true when the server gave reasoning apart, so that only a tag at the start of a line can end more of it.
	inField bool
}

func (p parting) part(content string) parted {
	const mostBlocks = 64
	p.answer = content
	for range mostBlocks {
		if p.isOwnText() {
			return p.trimmed()
		}
		if !p.takeBlock() && !p.takeUnopened(p.answer != content) {
			break
		}
	}
	if p.answer != content {
		p.unwrap()
	}
	return p.trimmed()
}

func (p *parting) trimmed() parted {
	if p.answer = withoutBlankLines(p.answer); strings.TrimSpace(p.answer) == "" {
		p.answer = ""
	}
	return p.parted
}

// isOwnText reports whether the answer is the user's text again, with corrections at most and no tag more.
func (p *parting) isOwnText() bool {
	text, tagged := lowerASCII(strings.TrimSpace(p.answer)), false
	for _, pair := range reasoningTags {
		for _, tag := range []string{pair.opener, pair.closer} {
			if tag != "" && strings.Contains(text, tag) {
				if tagged = true; strings.Count(text, tag) > strings.Count(p.own, tag) {
					return false
				}
			}
		}
	}
	return text == p.own || tagged && alike(text, p.own)
}

// take moves a thought to the reasoning, and leaves the rest as the answer.
func (p *parting) take(thought, rest string) {
	p.reasoning, p.answer = p.reasoning+thought, strings.TrimLeft(rest, " \t")
}

// closing is a closing tag in a text.
type closing struct {
	tagPair
	start, end    int
	before, after string
	standing      standing
}

// closings lists the closing tags of the pairs in their order. searched is the folded text, less what is to be passed over.
func closings(text, searched string, pairs ...tagPair) (found []closing) {
	for _, pair := range pairs {
		for _, start := range offsetsOf(searched, pair.closer) {
			c := closing{tagPair: pair, start: start, end: start + len(pair.closer)}
			c.before, c.after = restOfLine(text, c.start, c.end)
			c.standing = standingOf(c.before, c.after)
			found = append(found, c)
		}
	}
	sort.SliceStable(found, func(a, b int) bool { return found[a].start < found[b].start })
	return found
}

func (c closing) alone() bool { return strings.TrimSpace(c.before+c.after) == "" }

// takeBlock takes a block that the answer opens with, and reports whether it did.
func (p *parting) takeBlock() bool {
	text := strings.TrimLeftFunc(p.answer, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	lower := lowerASCII(text)
	pair, opens := openingPair(lower)
	if !opens {
		return false
	}
	tag, body := text[:len(pair.opener)], text[len(pair.opener):]
	end, closed := blockEnd(body, lower[len(tag):], pair)
	if !closed {
		return p.takeUnclosed(tag, body, pair)
	}
	thought, rest := body[:end.start], body[end.end:]
	if isSpokenOf(thought, rest, end) || p.isOwnBlock(pair, thought, rest) {
		return false
	}
	if strings.TrimSpace(thought) != "" && (end.standing != apart && goesOn(end.after) || strings.Contains(p.prompt, pair.opener)) {
		p.doubt = takenForReasoning.New(tag)
	}
	p.take(thought, rest)
	return true
}

// isSpokenOf spots a sentence that begins with the two tags, such as "<think> and </think> are tags".
func isSpokenOf(thought, rest string, end closing) bool {
	wordless := !strings.ContainsFunc(thought, isAlphanumeric) && !strings.Contains(thought, "\n")
	switch {
	case wordless:
		return goesOn(end.after)
	case speaksOfOpener(thought):
		return end.standing == mentioned || end.standing == loose && strings.TrimSpace(rest) == ""
	}
	return spacedWide(thought) && end.standing == mentioned && goesOn(end.after)
}

// blockEnd passes over closing tags that the reasoning only speaks of. It takes another spelling when the right one never comes.
func blockEnd(body, lower string, pair tagPair) (closing, bool) {
	own := closings(body, lower, pair)
	for _, least := range []standing{glued, loose} {
		i := slices.IndexFunc(own, func(c closing) bool {
			return c.standing >= least && (!inQuotes(c.before) || !strings.ContainsRune(`"”`, textutil.FirstRune(c.after)))
		})
		// What follows the first tag may be an answer that shows a block of its own.
		if i >= 0 && !strings.Contains(lower[own[0].start:own[i].start], "\n"+pair.opener) {
			return own[i], true
		}
	}
	if len(own) > 0 {
		return own[0], true
	}
	others := closings(body, lower, reasoningTags...)
	if i := slices.IndexFunc(others, func(c closing) bool {
		return c.standing >= glued && (c.opener == "" || !strings.Contains(lower[:c.start], c.opener))
	}); i >= 0 {
		return others[i], true
	}
	return closing{}, false
}

func (p *parting) takeUnclosed(tag, body string, pair tagPair) bool {
	spokenOf := speaksOfOpener(body) || spacedWide(body)
	quoted := strings.Contains(p.own, pair.opener) && (p.stage == arriving || p.echoes(pair, body) ||
		p.stage == complete && !strings.Contains(p.own, pair.closer) && strings.HasPrefix(p.own, pair.opener))
	if quoted || spokenOf && p.stage != cutShort {
		return false
	}
	if p.stage == complete {
		p.doubt = neverClosed.New(tag)
	}
	p.reasoning, p.answer, p.thinking = p.reasoning+body, "", true
	return true
}

// isOwnBlock spots a block of the user's text that comes back corrected, or translated along with what follows it.
func (p *parting) isOwnBlock(pair tagPair, thought, rest string) bool {
	if _, another := openingPair(lowerASCII(strings.TrimSpace(rest))); another && strings.Count(p.own, pair.opener) == 1 {
		return false
	}
	if p.echoes(pair, thought) {
		return true
	}
	body, opens := strings.CutPrefix(p.own, pair.opener)
	ownThought, ownRest, _ := strings.Cut(body, pair.closer)
	translated := mostlyWide(ownThought) != mostlyWide(thought) && (ownRest == "" || mostlyWide(ownRest) != mostlyWide(rest))
	// While the reply arrives, the block is shown as text: reasoning cannot be taken back.
	return opens && asLong(ownThought, thought) && (translated || p.stage == arriving)
}

// echoes reports whether the user's text has much the same words after that opener.
func (p *parting) echoes(pair tagPair, thought string) bool {
	return slices.ContainsFunc(offsetsOf(p.own, pair.opener), func(start int) bool {
		own, _, _ := strings.Cut(p.own[start+len(pair.opener):], pair.closer)
		return alike(own, thought)
	})
}

// takeUnopened takes all before a closing tag whose opener was in the model's template. Once reasoning
// has been taken, only a second tag right behind the first counts.
func (p *parting) takeUnopened(reasoned bool) bool {
	text := p.answer
	prose := lowerASCII(text)
	if p.stage != complete || strings.Count(prose, "```")%2 == 0 { // reasoning may leave a fence open
		prose = withoutCode(prose)
	}
	for _, c := range closings(text, prose, reasoningTags...) {
		thought, rest := text[:c.start], text[c.end:]
		switch {
		case c.closer == harmonyEnd: // other models end their whole answer with it
		case reasoned && (c.standing != apart || strings.TrimSpace(thought) != ""):
			return false
		case c.standing == mentioned || inQuotes(c.before) && c.after != "" || c.standing < apart && strings.TrimSpace(rest) == "":
		case p.inField && c.before != "" || p.isOwnClosing(c, text):
		case c.standing == loose || isIntroduced(thought) || wasOpened(c, text, prose):
			if c.after == "" && !strings.Contains(p.own, c.closer) {
				p.doubt = keptAsAnswer.New(text[c.start:c.end])
			}
		default:
			if strings.TrimSpace(thought) != "" && (!c.alone() && c.opener != "" || strings.Contains(p.own, c.closer)) {
				p.doubt = takenForReasoning.New(text[c.start:c.end])
			}
			p.take(thought, rest)
			return true
		}
	}
	return false
}

// isIntroduced spots a paragraph that announces the tag. A template's closing tag comes with no blank line before it.
func isIntroduced(before string) bool {
	return hasAny(before, strings.HasSuffix, []string{":\n\n", "：\n\n"})
}

// wasOpened reports whether the answer itself opened the tag, as markup or an example does.
func wasOpened(c closing, text, prose string) bool {
	if c.opener == "" {
		return false
	}
	return strings.Contains(prose[:c.start], strings.TrimSuffix(c.opener, ">")+" ") ||
		slices.ContainsFunc(offsetsOf(prose[:c.start], c.opener), func(start int) bool {
			_, after := restOfLine(text, start, start+len(c.opener))
			return !c.alone() || !goesOn(after) && !spacedWide(after)
		})
}

// isOwnClosing reports whether the user's text accounts for a closing tag, so that the reply has none to spare.
func (p *parting) isOwnClosing(c closing, text string) bool {
	own := closings(p.own, p.own, c.tagPair)
	if len(own) == 0 || strings.Count(lowerASCII(text), c.closer) > strings.Count(p.own, c.closer) {
		return false
	}
	return c.standing < apart || slices.ContainsFunc(own, func(mine closing) bool {
		return mine.standing == apart && asLong(p.own[:mine.start], text[:c.start])
	})
}

// unwrap drops the tags that some models put around the answer, unless the prompt asked for them.
func (p *parting) unwrap() {
	for _, pair := range answerTags {
		text := strings.TrimSpace(p.answer)
		lower := lowerASCII(text)
		inner, opened := strings.CutPrefix(lower, pair.opener)
		inner, closed := strings.CutSuffix(inner, pair.closer)
		asked := pair.closer != "" && strings.Contains(p.prompt, pair.closer)
		spokenOf := pair.opener == "" && strings.HasSuffix(inner, " ")
		if opened && closed && !asked && !spokenOf {
			p.answer = strings.TrimRightFunc(text[len(pair.opener):][:len(inner)], unicode.IsSpace)
		}
	}
}

// withoutBlankLines drops leading blank lines and keeps the first line's indent, within reason.
func withoutBlankLines(text string) string {
	const deepestIndent = 64
	blank := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[max(strings.LastIndexByte(text[:blank], '\n')+1, blank-deepestIndent):]
}
