package answer

// Sources and dates in an answer to many notes.

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// Prose numbers a text for an answer that is not JSON. It serves only for numbers and links.
func Prose(text string) *Spec { return &Spec{numbering: numberingFor(text)} }

// Mark is the form of a line's number, as in [§3].
func (s *Spec) Mark(number int) string { return s.numbering.mark(number) }

// Linker finds where the lines of answers come from.
type Linker struct {
	*citer
	numbering *numbering
}

// Linker is for answers to the first text of the basis, as s numbers it.
func (s *Spec) Linker(basis Basis) *Linker {
	return &Linker{citer: newCiter(newPassage(basis.Texts[:1]), basis), numbering: s.numbering}
}

// Numbered ends each line with the checked numbers of its sources, for a model that is to combine answers.
func (l *Linker) Numbered(text string) string {
	return l.link(text, false, func(line int) string { return l.numbering.mark(l.numberOf[line]) })
}

// Linked ends each line with references to the blocks that it comes from, and takes the model's numbers out.
func (l *Linker) Linked(text string) string {
	return l.link(text, true, func(line int) string {
		if l.ids[line] == "" {
			return ""
		}
		return markdown.Reference(l.ids[line], "↗")
	})
}

// Blocks has the ids of those that a text comes from.
func (l *Linker) Blocks(text string) map[string]bool {
	ids := map[string]bool{}
	l.link(text, false, func(line int) string {
		ids[l.ids[line]] = true
		return ""
	})
	return ids
}

func (l *Linker) link(text string, pins bool, write func(line int) string) string {
	lines, source := markdown.Lines(strings.ReplaceAll(text, "\x00", ""))
	for _, line := range lines {
		written := source[line.Index]
		if line.Kind != markdown.Paragraph && (line.Kind != markdown.Table || line.Opens) {
			continue
		}
		var links []string
		from := l.sourcesOf(line.Text)
		for _, at := range from {
			if link := write(at); link != "" && !slices.Contains(links, link) && (!pins || !strings.Contains(written, "(("+l.ids[at])) {
				links = append(links, link)
			}
		}
		if links == nil {
			continue
		}
		if written = l.unnumbered(written); pins && len(from) == 1 {
			written = pinned(written, l.lines[from[0]].Text, l.basis.Days[l.ids[from[0]]])
		}
		// A row's last bar, and the signs of a line break, stay last.
		words := strings.TrimRight(written, " |\\")
		source[line.Index] = words + " \x00" + strings.Join(links, " ") + "\x00" + written[len(words):]
	}
	// What is between the zeros is ours, and all other numbers go.
	pieces := strings.Split(strings.Join(source, "\n"), "\x00")
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = l.unnumbered(pieces[i])
	}
	return strings.Join(pieces, "")
}

func (l *Linker) unnumbered(text string) string {
	var out strings.Builder
	last := 0
	for _, at := range l.numbering.written.FindAllStringIndex(text, -1) {
		out.WriteString(strings.TrimSuffix(text[last:at[0]], `\`))
		// The space after a list's marker or a heading's stays, and that after the number goes.
		if last = at[1]; strings.HasPrefix(text[last:], " ") && (text[at[0]] != ' ' && (at[0] == 0 || text[at[0]-1] == '\n')) {
			last++
		}
	}
	return out.String() + text[last:]
}

var digits = textutil.Pattern(`\d+`)

// sourcesOf gives lines of the input. The words of each sentence win over its numbers, as in an item of a list.
func (l *Linker) sourcesOf(said string) (lines []int) {
	const mostSources = 8
	var pointed [][2]int
	for _, mark := range l.numbering.written.FindAllString(said, mostSources) {
		for _, written := range digits().FindAllString(mark, mostSources) {
			number, _ := strconv.Atoi(written)
			if span, known := l.byNumber[number]; known {
				pointed = append(pointed, span)
			}
		}
	}
	said = strings.TrimSpace(l.unnumbered(said))
	add := func(claim string, span [2]int) {
		// A word or two, as in a label, come from a line only if it alone has them.
		if words := terms(claim); span[1] == 0 && len(words) < 3 && (len(words) < 2 || len(l.holding(l.known(words), 2)) != 1) {
			return
		}
		text := newString(claim)
		cited := l.cite(newObject(text), text, span)
		if (cited.sure || cited.numbered) && len(lines) < mostSources && !slices.Contains(lines, l.lineOf[cited.sentence]) {
			lines = append(lines, l.lineOf[cited.sentence])
		}
	}
	for _, span := range pointed {
		if len(pointed) > 1 && slices.ContainsFunc(terms(said), func(term string) bool { return l.shared([]string{term}, span[0]) > 0 }) {
			lines = append(lines, l.lineOf[span[0]]) // One of several gives only a part of the words.
		} else {
			add(said, span)
		}
	}
	for rest := said; pointed == nil && rest != ""; {
		end := sentenceEnd(rest)
		add(rest[:end], [2]int{})
		rest = strings.TrimSpace(rest[end:])
	}
	return lines
}

// relativeDay matches the words for a day that have one reading, with what may show them to be parts of other words.
var relativeDay = textutil.Pattern(`(?i)([之以然随此最目当提说证表声发]?)(大?[前后]天|[昨今明][天日]|[上下本这]个?(?:周|星期)[一二三四五六日天]|\b(?:yesterday|today|tomorrow)\b)('s|[气然津线猫使报志起次]| ?[(（]\d)?`)

// pinned writes its day after a word such as 明天 that a text has taken from its source, where it had another note's day beside it.
func pinned(text, source string, day dates.Reckoning) string {
	return relativeDay().ReplaceAllStringFunc(text, func(found string) string {
		parts := relativeDay().FindStringSubmatch(found)
		meant, ok := day.Base.Resolve(parts[2])
		switch {
		case !ok || parts[1]+parts[3] != "" || !strings.Contains(strings.ToLower(source), strings.ToLower(found)):
			return found
		case textutil.IsASCII(found):
			return found + " (" + meant.Format("Jan 2") + ")"
		}
		return found + "（" + meant.Format("1月2日") + "）"
	})
}

// date counts an item's dates from the day of the note that it comes from.
func (a *anchorer) date(entry *anchored, s shape) {
	sentence := entry.sentence
	if s.sourceKey() != "" {
		sentence = entry.cited.sentence
	}
	if a.basis.Days == nil || a.keepsNumbers || sentence < 0 || a.passage.lineOf[sentence] >= a.passage.own {
		return
	}
	if a.citer == nil {
		a.citer = newCiter(a.passage, a.basis)
	}
	line := a.passage.lineOf[sentence]
	day := a.basis.Days[a.citer.ids[line]]
	if deadline := groundedAs(asDeadline, entry.item, s); !deadline.isBlank() {
		if due, ok := day.Resolve(deadline.text); ok {
			deadline.text = due.Format(time.DateOnly)
		}
	}
	if claim := groundedAs(asRestated, entry.item, s); claim != nil {
		claim.text = pinned(claim.text, a.passage.lines[line].Text, day)
	}
}
