package answer

import (
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// bearsOn reports whether another sentence, which has the value, may give it to the item.
func (q question) bearsOn(other int) bool {
	line, text := q.lineOf[other], q.sentences[other]
	parent := q.outline[line].parent
	switch {
	case line == q.line && (q.wholeLine || q.lines[line].Kind == markdown.Table):
		return true
	case rollCall().MatchString(text), parent >= 0 && !q.outline.holds(parent, q.line) && rollCall().MatchString(q.lines[parent].Text):
		return false
	case line != q.line && (q.outline.holds(line, q.line) || q.outline.holds(q.line, line)), q.isSpeaker(other):
		return true
	case q.isGeneral(other) && (!q.claimed[other] || allOf().MatchString(text)):
		return true
	case q.share(terms(q.claim), other) == 1, other < q.sentence && q.refersBackTo(other):
		return true
	case q.claimed[other]:
		return other < q.sentence && q.runsOn(line) && q.carriesOver(text)
	case q.isOnSubject(other):
		return true
	case q.isUnderAnother(line):
		return false
	case q.isBare(text), endsInColon(text), q.isTitle(other):
		return q.isNearest(other)
	case q.runsOn(line):
		return !assigns().MatchString(text) || !q.isAssigned() || followsUp().MatchString(q.without(text))
	}
	return q.isNextTo(other) || q.isProse(line) && setsTerms().MatchString(text) && !assigns().MatchString(text) && !q.isAssigned()
}

func (q question) isGeneral(other int) bool {
	_, found := slices.BinarySearch(q.general, other)
	return found
}

// isSpeaker is true of the sentence that says who speaks in the item's line, if that is the value.
func (q question) isSpeaker(other int) bool {
	turn := q.line
	for turn > max(q.line-reach, 0) && q.isProse(turn) && !labelled().MatchString(q.lines[turn].Text) {
		turn--
	}
	label := labelled().FindStringSubmatch(q.sentences[other])
	return other == q.lines[turn].first && (turn == q.line || q.isProse(turn) && !q.isAssigned()) && label != nil && strings.Contains(fold(label[1]), fold(q.value))
}

func (q question) isProse(line int) bool {
	return !q.outline[line].isItem && q.lines[line].Kind == markdown.Paragraph
}

// isTitle is true of a short line above the item that is no sentence, as "Action items for Ann" is.
func (q question) isTitle(other int) bool {
	const mostTerms = 5
	line, text := q.lineOf[other], q.sentences[other]
	return line < q.line && q.isProse(line) && text == q.lines[line].Text && !strings.ContainsAny(text, ",，") && !strings.ContainsRune(".。!！", textutil.LastRune(text)) &&
		len(q.rest(text)) <= mostTerms && !assigns().MatchString(text) && !nextMeeting().MatchString(text) && !q.isAssigned()
}

// carriesOver is for an earlier task of the same paragraph: "By Friday, Ann does this; Bob does that", or "Ann does this. Then that."
func (q question) carriesOver(text string) bool {
	if q.isDeadline {
		return q.opensWithValue(text) && !q.holdsRival(q.sentence)
	}
	own, claim := fold(q.values.Replace(opener().ReplaceAllString(q.sentences[q.sentence], ""))), []rune(fold(q.claim))
	return !q.isAssigned() && strings.HasPrefix(own, string(claim[:min(len(claim), 2)]))
}

// runsOn is true of the item's line, and of its neighbour if one sentence runs over both.
func (q question) runsOn(line int) bool {
	first, second := min(line, q.line), max(line, q.line)
	return first == second || second == first+1 && q.isProse(second) &&
		(unicode.IsLower(textutil.FirstRune(q.lines[second].Text)) || strings.ContainsRune(",，、", textutil.LastRune(q.lines[first].Text)))
}

// refersBackTo follows "she", "also" or 同上 to the lines before.
func (q question) refersBackTo(other int) bool {
	own := q.sentences[q.sentence]
	if nobody().MatchString(own) && (!q.isDeadline || !sameTime().MatchString(own)) {
		return false
	}
	from, hasSpeaker := q.line, labelled().MatchString(q.lines[q.line].Text)
	if !refersBack().MatchString(own) && (hasSpeaker || !firstPerson().MatchString(own)) {
		return false
	}
	for from > max(q.line-reach, 1) && refersBack().MatchString(q.lines[from-1].Text) {
		from--
	}
	if !q.outline[q.line].isItem && q.lines[q.line].Kind != markdown.Table {
		from-- // In talk, another may speak in between.
	}
	return q.lineOf[other] >= from-1
}

func (q question) opensWithValue(text string) bool {
	before, _, found := strings.Cut(fold(text), fold(q.value))
	return found && slices.Contains([]string{"", "by", "on", "before", "在", "于", "请"}, before)
}

func (q question) holdsRival(sentence int) bool {
	return slices.ContainsFunc(q.rivals, func(rival string) bool {
		return !strings.Contains(rival, q.value) && q.grounder(sentence, sentence+1).text.holds(rival)
	})
}

func (q question) isAssigned() bool {
	return assigns().MatchString(q.sentences[q.sentence]) || q.holdsRival(q.sentence)
}

// isOnSubject is true of "The quote is now due in May" for "send the quote". To share the verb is not enough.
func (q question) isOnSubject(other int) bool {
	words := terms(q.claim)
	if followsUp().MatchString(q.without(q.sentences[other])) {
		words = terms(fieldWords().ReplaceAllString(q.sentences[q.sentence], " "))
	} else if verb := leadingVerb().FindString(q.claim); len(words) > 1 {
		words = terms(q.claim[len(verb):])
	}
	if q.shared(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(terms(q.value), word) }), other) > 0 {
		return true
	}
	// "Design: Ann", for a task that is given to design.
	rest := q.rest(q.sentences[other])
	return rest != nil && q.shared(rest, q.sentence) == len(rest)
}

// isUnderAnother is true of a line that belongs to another item or section, or heads one.
func (q question) isUnderAnother(line int) bool {
	for at := line; at >= 0 && !q.outline.holds(at, q.line); at = q.outline[at].parent {
		size := q.outline[at].end - at
		// A heading with one line, such as "Owner" and a name, is a label.
		if q.outline[at].isItem && size > 1 || q.lines[at].Kind == markdown.Heading && size != 2 {
			return true
		}
	}
	return line != q.line && q.claimedIn(q.lines[line].first, q.lines[line].last)
}

func (q question) claimedIn(first, last int) bool {
	for sentence := first; sentence < min(last, first+reach); sentence++ {
		if q.claimed[sentence] {
			return true
		}
	}
	return false
}

func (q question) without(text string) string { return strings.ReplaceAll(text, q.value, " ") }

// rest has the terms of what a sentence says besides who and when.
func (q question) rest(text string) []string {
	key := [2]string{text, q.value}
	if rest, known := q.rests[key]; known {
		return rest
	}
	var said []string
	for _, clause := range clauseMark().Split(q.values.Replace(q.without(text)), reach) {
		if _, isDate := dates.Resolve(strings.TrimSpace(clause), q.basis.Day[0]); !isDate {
			said = append(said, fieldWords().ReplaceAllString(clause, " "))
		}
	}
	q.rests[key] = terms(strings.Join(said, " "))
	return q.rests[key]
}

// isBare is true of a sentence that gives a value and names no task, as "Owner: Ann" does.
func (q question) isBare(text string) bool {
	if label := labelled().FindStringSubmatch(text); label != nil && !nextMeeting().MatchString(label[1]) {
		if terms(fieldWords().ReplaceAllString(label[1], " ")) == nil && terms(label[1]) != nil {
			return true
		}
		// Any label will do for a value that stands alone, but in a list "Book the room: Ann" is a task.
		if !q.outline[q.line].isItem && strings.Contains(text[len(label[0]):], q.value) && q.rest(text[len(label[0]):]) == nil {
			return true
		}
	}
	return q.rest(text) == nil
}

// isNearest is true of a bare sentence or a lead-in, unless another of its kind lies between it and the item.
func (q question) isNearest(other int) bool {
	text, line := q.sentences[other], q.lineOf[other]
	label := labelled().FindString(text)
	switch {
	case other > q.sentence && line != q.line && endsInColon(text):
		return false
	case other < q.sentence && other > 0 && q.claimed[other-1] && label != "" && !endsInColon(text) && !q.outline[q.lineOf[other-1]].isItem:
		return false // It goes with the task before it.
	}
	for between := max(min(other, q.sentence)+1, q.sentence-reach); between < min(max(other, q.sentence), q.sentence+reach); between++ {
		theirs := q.sentences[between]
		isLabel := !q.claimed[between] && (endsInColon(theirs) || len(terms(theirs)) <= 2 || labelled().MatchString(theirs))
		if isLabel && !q.says(between) && !q.isUnderAnother(q.lineOf[between]) && other < q.sentence && q.holdsRival(between) ||
			label != "" && label != text && strings.HasPrefix(theirs, label) && !q.says(between) && !q.claimed[between] && (other < q.sentence || q.claimedIn(between, other)) {
			return false
		}
	}
	return true
}

// isNextTo is true of a sentence close by that answers, asks for or changes the item, or of prose beside a task that is still open.
func (q question) isNextTo(other int) bool {
	const near = 4
	line, text := q.lineOf[other], q.sentences[other]
	distance := line - q.line
	if max(distance, -distance) > near || nextMeeting().MatchString(text) {
		return false
	}
	answers := distance > 0 && followsUp().MatchString(q.without(q.lines[line].Text[:min(len(q.lines[line].Text), 1<<10)]))
	switch {
	case q.claimedIn(min(other, q.sentence)+1, max(other, q.sentence)):
		// One reply may take on several tasks that nobody has.
		return answers && q.isProse(line) && q.isProse(q.line) && !q.isAssigned()
	case answers:
		return true
	case distance < 0 && strings.ContainsAny(text, "?？"):
		return true
	case distance == 1 && q.isProse(line) && q.isDeadline && q.opensWithValue(text):
		return true
	}
	return (distance == 1 || distance == -1) && q.isProse(line) && q.isProse(q.line) && !q.isAssigned() && !assigns().MatchString(text)
}

// isCalled is true if a sentence has a short form of a name: 小林 or 林总 for 林晓, and Owen for Owen Clark.
func isCalled(name, sentence string) bool {
	if first, _, isFull := strings.Cut(name, " "); isFull && unicode.IsUpper(textutil.FirstRune(first)) && !listMark().MatchString(name) {
		return slices.ContainsFunc(strings.Fields(name), func(part string) bool { return len(part) > 2 && strings.Contains(sentence, part) })
	}
	runes := []rune(name)
	if len(runes) > 3 || !textutil.IsHan(runes[0]) {
		return false
	}
	family := string(runes[0])
	return len(runes) == 3 && strings.Contains(sentence, string(runes[1:])) ||
		slices.ContainsFunc([]string{"小" + family, "老" + family, family + "总", family + "工", family + "老师", family + "经理", family + "姐", family + "哥"},
			func(short string) bool { return strings.Contains(sentence, short) })
}
