package answer

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// Basis is what an answer is checked against: the user's texts, and the day that their dates count from.
type Basis struct {
	Texts []string
	Day   dates.Base
	// The rest is for sources. The first of Texts is the one that was numbered, and Blocks are those that it was read from.
	Blocks []Block
	// Days is for many notes. It has, by the id of a block, the day of its note.
	Days map[string]dates.Reckoning
	// Examples are the answers that the model was shown.
	Examples []string
	// Tracked are the titles of the rows that it was shown, which it is to use for whatever the text calls them.
	Tracked []string
	// Links has, by a line's number, those of the lines that a skill's rules found to speak of the same thing.
	Links map[int][]int
	// Parts are those of the numbered text, if the model read it in several.
	Parts []string
	// Asked is true if the user added words of their own, which may ask for another language.
	Asked bool
	// Refined is true of a revised answer, which may be in other words and give a task to someone else.
	Refined bool
	// Pictured is true if the model saw pictures, which may say what no text does. See pictures.
	Pictured bool
}

// Ground takes out of each grounded string what has no basis, and reports it. It never puts another value in its place.
// An emptied string is removed from a list of strings.
func (s *Spec) Ground(data json.RawMessage, basis Basis) (json.RawMessage, diag.List) {
	value, g := decode(data), newGrounder(basis.Day, basis.Texts...)
	g.basis, g.pictures = basis, picturesOf(basis)
	g.walk(value, s.top().possible(), "", false)
	if extra := len(g.problems) - mostProblems; extra > 0 {
		g.problems = append(g.problems[:mostProblems], andMore.New(extra))
	}
	if g.unchecked {
		g.problems = append(g.problems, unchecked.New())
	}
	return value.json(), g.problems
}

type grounder struct {
	basis    Basis
	text     sourceText
	plain    *sourceText
	days     map[string]bool
	problems diag.List
	// pictures is nil if the model saw none. isTexts is true within an item that none of them gave.
	pictures *pictures
	isTexts  bool
	// unchecked is true once a value was kept that only a picture can have given.
	unchecked bool
}

func newGrounder(day dates.Base, texts ...string) *grounder {
	return &grounder{basis: Basis{Texts: texts, Day: day}, text: sourceText{sources: texts}}
}

// walk reports whether it emptied the value itself.
func (g *grounder) walk(value *node, s shape, path string, inherited bool) bool {
	grounded := inherited || s.isGrounded()
	if grounded && value.is(kindString) && !value.isBlank() {
		if s.grounding() == asTerm {
			value.text = g.checkTerm(value.text, shown(path))
		} else {
			value.text = g.check(value.text, s.grounding() == asDeadline, shown(path))
		}
		return value.text == ""
	}
	if g.pictures != nil && value.is(kindObject) && path != "" {
		defer func(outer bool) { g.isTexts = outer }(g.isTexts)
		g.isTexts = !g.pictures.mayGive(claimOf(value, s))
	}
	var kept []*node
	for i, child := range value.children {
		childShape, childPath := s.child(value, i, path)
		if !g.walk(child, childShape, childPath, grounded) || value.is(kindObject) {
			kept = append(kept, child)
		}
	}
	value.children = kept
	return false
}

// check returns what stays of a value.
func (g *grounder) check(value string, isDeadline bool, path string) string {
	wanted := g.seek(value, isDeadline)
	isDate := wanted.isDate
	switch {
	case strings.Trim(fold(value), "-/") == "": // how a table says that a cell is empty
		return ""
	case isDeadline && !isDate && !dates.SaysWhen(value):
		g.problems = append(g.problems, noTime.New(textutil.Cut(value, 60), path))
		return ""
	case g.gives(wanted):
		if name, isCut := g.beforeItsDay(value); isCut && !isDeadline {
			g.problems = append(g.problems, ranIntoDay.New(value, path, name))
			return name
		}
		return value
	case g.pictures != nil && !g.isTexts && (isDeadline || isDate || !g.pictures.isExample(value)):
		g.unchecked = true
		return value
	}
	if !isDeadline && !isDate {
		switch kept, missing := g.knownNames(value); {
		case kept != nil && missing == nil:
			return value
		case kept != nil:
			g.problems = append(g.problems, partlyUngrounded.New(textutil.Cut(strings.Join(missing, ", "), 60), path))
			return joinNames(kept)
		}
	}
	g.problems = append(g.problems, ungrounded.New(textutil.Cut(value, 60), path))
	return ""
}

// sought is a value to look for, with the day that it means if it is a date.
type sought struct {
	value              string
	isDeadline, isDate bool
	day                time.Time
}

func (g *grounder) seek(value string, isDeadline bool) sought {
	day, isDate := dates.Resolve(value, g.basis.Day[0])
	return sought{value, isDeadline, isDate, day}
}

// gives reports whether the texts have a value, or for a day, any words that mean it.
func (g *grounder) gives(s sought) bool {
	return g.text.holds(s.value) || s.isDate && g.names(s.day) || s.isDeadline && !s.isDate && g.holdsInOtherWords(s.value)
}

// names reports whether the input gives this day in other words, as "Jan 15" does 2027-01-15.
func (g *grounder) names(day time.Time) bool {
	if g.days == nil {
		g.days = g.basis.Day.Named(strings.Join(g.basis.Texts, "\n"))
	}
	return g.days[day.Format(time.DateOnly)]
}

var smallWords = textutil.Pattern(`(?i)\b(?:by|on|in|at|due|the|a|an|our|of)\b|[的之以在于]|前$`)

// holdsInOtherWords accepts a deadline that stays a phrase, and differs from the note's only in small words.
func (g *grounder) holdsInOtherWords(value string) bool {
	if g.plain == nil {
		g.plain = &sourceText{sources: []string{smallWords().ReplaceAllString(strings.Join(g.basis.Texts, "\n"), " ")}}
	}
	plain := smallWords().ReplaceAllString(value, " ")
	return strings.TrimSpace(plain) != "" && g.plain.holds(plain)
}

var (
	listMark = textutil.Pattern(`(?i)\s*(?:[,，、/／;；&＆+()（）]|\band\b|\bor\b|\bwith\b)\s*`)
	// These also occur in names, as 和 does in 童安和.
	listWord = textutil.Pattern(`以及|[和与及跟或\s]`)
	// A sum, an address or a sentence has commas and slashes too.
	mayBeName = textutil.Pattern(`^@?\pL[\pL\pN.'’·_-]{0,30}(?: \pL[\pL.'’-]*){0,3}$`)
	isClause  = textutil.Pattern(`\b(?:by|for|to|in|on|at|is|are|was|not)\b|^\p{Han}{11}`)
)

// knownNames reads a value as a list, such as of several owners. It parts those that the input has from those that it lacks.
func (g *grounder) knownNames(value string) (known, missing []string) {
	const longestList = 600
	if len(value) > longestList {
		return nil, nil
	}
	for _, entry := range listMark().Split(value, -1) {
		for _, name := range g.partNames(entry) {
			switch {
			case name == "":
			case !mayBeName().MatchString(name) || isClause().MatchString(name):
				return nil, nil
			case g.text.holds(name):
				known = append(known, name)
			default:
				missing = append(missing, name)
			}
		}
	}
	if missing != nil && slices.ContainsFunc(known, func(name string) bool { return unicode.IsLower([]rune(name)[0]) }) {
		return nil, nil // What is left of a path or a phrase would be a value that nobody gave.
	}
	return known, missing
}

func joinNames(names []string) string {
	if slices.ContainsFunc(names, func(name string) bool { return strings.ContainsFunc(name, textutil.IsUnspaced) }) {
		return strings.Join(names, "、")
	}
	return strings.Join(names, ", ")
}

// partNames cuts Chinese names apart at a joining word, where the input holds the name on one side of it.
func (g *grounder) partNames(entry string) []string {
	if g.text.holds(entry) {
		return []string{entry}
	}
	joints := listWord().FindAllStringIndex(entry, -1)
	for _, side := range []int{0, 1} {
		for _, at := range slices.Backward(joints) {
			names := [2]string{strings.TrimSpace(entry[:at[0]]), strings.TrimSpace(entry[at[1]:])}
			longEnough := min(utf8.RuneCountInString(names[0]), utf8.RuneCountInString(names[1])) > 1
			// A space parts 林晓 周航, but not Dana Lee.
			joins := strings.TrimSpace(entry[at[0]:at[1]]) != "" || strings.ContainsFunc(entry, textutil.IsUnspaced)
			if longEnough && joins && g.text.holds(names[side]) {
				return append(g.partNames(names[0]), g.partNames(names[1])...)
			}
		}
	}
	return []string{entry}
}
