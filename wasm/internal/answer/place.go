package answer

import (
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

var elsewhere = diag.Define(diag.Warning, "output.elsewhere",
	"the input gives “{value}” only for something else, so it was left out of “{item}”", "输入中的“{value}”说的是别的事，已从“{item}”中略去")

// reach is how many sentences are looked at in each direction, which keeps the time linear.
const reach = 40

// refuseMisplaced empties each grounded value that the input gives only to another, unrelated place. In doubt it stays.
func (a *anchorer) refuseMisplaced(entries []*anchored, s shape) {
	p := &places{citer: a.citer, claimed: map[int]bool{}, grounders: map[[2]int]*grounder{}, given: newGrounder(a.basis.Day, a.basis.Texts[1:]...)}
	rivals := map[string][]string{}
	for _, entry := range entries {
		p.claimed[entry.cited.sentence] = p.claimed[entry.cited.sentence] || entry.cited.sure
		for _, member := range entry.item.children {
			if known := rivals[member.key]; member.is(kindString) && !member.isBlank() && len(known) < reach && !slices.Contains(known, member.text) {
				rivals[member.key] = append(known, member.text)
			}
		}
	}
	for _, entry := range entries {
		if !entry.cited.sure || p.lineOf[entry.cited.sentence] >= p.own {
			continue
		}
		for _, member := range entry.item.children {
			field := s.member(member.key)
			if !member.is(kindString) || member.isBlank() || member == entry.claim || !field.isGrounded() {
				continue
			}
			q := question{places: p, citation: entry.cited, line: p.lineOf[entry.cited.sentence], isDeadline: field.grounding() == asDeadline, rivals: rivals[member.key]}
			if q.claim = p.sentences[q.sentence]; entry.claim != nil {
				q.claim = entry.claim.text
			}
			if kept, refused := q.sift(member.text, a.all); refused != nil {
				a.notices = append(a.notices, elsewhere.New(textutil.Cut(joinNames(refused), 60), textutil.Cut(q.claim, 60)))
				member.text = joinNames(kept)
			}
		}
	}
}

// places is the input as one list's items share it out.
type places struct {
	*citer
	// claimed holds the sentences that some item comes from.
	claimed map[int]bool
	// grounders is by a stretch of sentences, and given is for what the user gave beside the input.
	grounders map[[2]int]*grounder
	given     *grounder
	// general holds the sentences that speak of several tasks at once.
	general []int
}

func (p *places) grounder(first, last int) *grounder {
	if p.grounders[[2]int{first, last}] == nil {
		p.grounders[[2]int{first, last}] = newGrounder(p.basis.Day, strings.Join(p.sentences[first:last], " "))
	}
	return p.grounders[[2]int{first, last}]
}

// question is whether a value belongs to the item from a sentence.
type question struct {
	*places
	citation
	line         int
	claim, value string
	isDeadline   bool
	// rivals are the values that the list has for this property.
	rivals []string
}

// sift parts a value, or the names in it.
func (q question) sift(value string, all *grounder) (kept, refused []string) {
	if q.value = value; q.belongs() {
		return nil, nil
	}
	names, missing := all.knownNames(value)
	if q.isDeadline || len(names) < 2 || missing != nil {
		return nil, []string{value}
	}
	for _, q.value = range names {
		if q.belongs() {
			kept = append(kept, q.value)
		} else {
			refused = append(refused, q.value)
		}
	}
	return kept, refused
}

func (q question) belongs() bool {
	own := q.sentences[q.sentence]
	if q.says(q.sentence) || q.given.gives(q.value, q.isDeadline) || !q.isDeadline && (everyone().MatchString(own) || isCalled(q.value, own)) {
		return true
	}
	return slices.ContainsFunc(q.candidates(), func(other int) bool { return q.lineOf[other] < q.own && q.says(other) && q.bearsOn(other) })
}

// says also finds a value that the end of a sentence cuts in two.
func (q question) says(sentence int) bool {
	gives := func(first, last int) bool { return q.grounder(first, last).gives(q.value, q.isDeadline) }
	next := sentence + 1
	return gives(sentence, next) || next < len(q.sentences) && gives(sentence, next+1) && !gives(next, next+1)
}

// candidates are the sentences that could bear on the item: near it, over it, at the text's ends, general, or on its subject.
func (q question) candidates() (found []int) {
	add := func(first, last int) {
		for sentence := max(first, 0); sentence < min(last, len(q.sentences)); sentence++ {
			found = append(found, sentence)
		}
	}
	add(q.sentence-reach, q.sentence+reach)
	for at := q.line; at >= 0; at = q.outline[at].parent {
		// What opens a section, such as its owner, follows its heading.
		add(q.lines[at].first, q.lines[at].first+reach/4)
	}
	add(0, reach/2)
	add(q.lines[q.own-1].last-reach/2, q.lines[q.own-1].last)
	if q.general == nil {
		q.general = []int{}
		for sentence, text := range q.sentences {
			if several().MatchString(text) {
				q.general = append(q.general, sentence)
			}
		}
	}
	at, _ := slices.BinarySearch(q.general, q.sentence)
	same := q.holding(q.known(terms(q.claim)), 1)
	return slices.Concat(found, q.general[max(at-reach/4, 0):min(at+reach/4, len(q.general))], same[:min(len(same), reach)])
}

func (q question) bearsOn(other int) bool {
	line, text := q.lineOf[other], q.sentences[other]
	parent := q.outline[line].parent
	switch {
	case line == q.line && (q.wholeLine || q.lines[line].Kind == markdown.Table):
		return true
	case rollCall().MatchString(text), parent >= 0 && !q.outline.holds(parent, q.line) && rollCall().MatchString(q.lines[parent].Text):
		return false
	case line != q.line && (q.outline.holds(line, q.line) || q.outline.holds(q.line, line)), several().MatchString(text), q.isSpeaker(other):
		return true
	case q.share(terms(q.claim), other) == 1:
		return true
	case other < q.sentence && q.refersBackTo(other):
		return true
	case q.claimed[other]:
		// "By Friday, Ann does this; Bob does that", or "Ann does this. Then that."
		return other < q.sentence && q.runsOn(line) && q.opensWithValue(text) && !q.holdsRival(q.sentence) && (q.isDeadline || !nobody().MatchString(q.sentences[q.sentence]))
	case q.isOnSubject(other):
		return true
	case q.isUnderAnother(line):
		return false
	case q.isBare(text), endsInColon(text):
		return q.isNearest(other)
	case q.runsOn(line):
		return !assigns().MatchString(text) || !q.isAssigned() || followsUp().MatchString(q.without(text))
	}
	return q.isNextTo(other)
}

// isSpeaker is true of the first sentence of the item's line, if the value is who speaks there.
func (q question) isSpeaker(other int) bool {
	label := labelled().FindStringSubmatch(q.sentences[other])
	return other == q.lines[q.line].first && label != nil && strings.Contains(fold(label[1]), fold(q.value))
}

// runsOn is true of the item's line, and of its neighbour if one sentence runs over both.
func (q question) runsOn(line int) bool {
	first, second := min(line, q.line), max(line, q.line)
	return first == second || second == first+1 && !q.outline[second].isItem && q.lines[second].Kind == markdown.Paragraph &&
		(unicode.IsLower(textutil.FirstRune(q.lines[second].Text)) || strings.ContainsRune(",，、", textutil.LastRune(q.lines[first].Text)))
}

// refersBackTo follows "she", "also" or 同上 to the lines before.
func (q question) refersBackTo(other int) bool {
	own := q.sentences[q.sentence]
	if !q.isDeadline && nobody().MatchString(own) {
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
	return found && len(before) <= len("before")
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
	if verb := leadingVerb().FindString(q.claim); len(words) > 1 && !followsUp().MatchString(q.sentences[other]) {
		words = terms(q.claim[len(verb):])
	}
	if q.shared(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(terms(q.value), word) }), other) > 0 {
		return true
	}
	// "Design: Ann", for a task that is given to design.
	rest := terms(q.rest(q.sentences[other]))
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

// rest is what a sentence says besides who and when.
func (q question) rest(text string) string {
	var said []string
	for _, clause := range clauseMark().Split(q.without(text), reach) {
		if _, isDate := dates.Resolve(strings.TrimSpace(clause), q.basis.Day[0]); !isDate {
			said = append(said, fieldWords().ReplaceAllString(clause, " "))
		}
	}
	return strings.Join(said, " ")
}

// isBare is true of a sentence that gives a value and names no task, as "Owner: Ann" does.
func (q question) isBare(text string) bool {
	if label := labelled().FindStringSubmatch(text); label != nil && !nextMeeting().MatchString(label[1]) {
		if terms(fieldWords().ReplaceAllString(label[1], " ")) == nil && terms(label[1]) != nil {
			return true
		}
		// Any label will do for a value that stands alone, but in a list "Book the room: Ann" is a task.
		if !q.outline[q.line].isItem && strings.Contains(text[len(label[0]):], q.value) && terms(q.rest(text[len(label[0]):])) == nil {
			return true
		}
	}
	return terms(q.rest(text)) == nil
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
	if max(distance, -distance) > near || q.claimedIn(min(other, q.sentence)+1, max(other, q.sentence)) || nextMeeting().MatchString(text) {
		return false
	}
	isProse := !q.outline[line].isItem && q.lines[line].Kind == markdown.Paragraph
	switch {
	case distance > 0 && followsUp().MatchString(q.without(q.lines[line].Text[:min(len(q.lines[line].Text), 1<<10)])):
		return true
	case distance < 0 && strings.ContainsAny(text, "?？"):
		return true
	case distance == 1 && isProse && q.isDeadline && q.opensWithValue(text):
		return true
	}
	return (distance == 1 || distance == -1) && isProse && !q.outline[q.line].isItem && !q.isAssigned() && !assigns().MatchString(text)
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
