package database

import (
	"cmp"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// How sure it is that an item is about a row. The likeness of their titles is added, and is at most 1.
const (
	resembles  = 0.0
	probably   = 2.0
	byWords    = 4.0
	byBlock    = 6.0
	bySentence = 8.0
	repeated   = 10.0
	sameOwner  = 0.3
	stillOpen  = 0.1
	tooClose   = 0.05
)

var (
	postpones = textutil.Pattern(`(?i)延[期后到至迟]|推[迟到后至]|顺延|提前|改[到为至成期在]|挪到|调整[到为至]|` +
		`\b(?:postpon|delay|slip|push(?:ed|es|ing)\b|moved?s?\b|moving|resched|extend|brought forward|now due|instead of)`)
	// handsOver tells a task that goes to someone else from one that two people each have.
	handsOver = textutil.Pattern(`(?i)改由|[转交移]给|移交|转交|接[手替管]|换成|\b(?:t(?:akes?|aking|ook)(?: \w+)? over|reassign|hand(?:s|ed|ing)?(?: \w+)? (?:over|off)|instead|now own)`)
)

// candidate is an item in the table's terms.
type candidate struct {
	statement
	// values are cells, by column id. defaults are the item's own.
	values, defaults map[string]string
	remarks          []diag.Text
	source           Source
	title, sentence  wording
	// isChange is true if it closes or postpones something, which must then have been there before.
	closes, isChange, isHandover bool
	// row is the one that it is about, and near the best of those that it is not.
	row, near        *tracked
	score, nearScore float64
}

type pairing struct {
	item  *candidate
	row   *tracked
	score float64
}

// pair gives each item at most one row and each row at most one item, the surest first.
func (t *Target) pair(items []*candidate, rows []*tracked) {
	index := newRowIndex(rows)
	var pairs []pairing
	for _, item := range items {
		for _, row := range index.leads(item) {
			if score := t.score(item, row); score > 0 {
				pairs = append(pairs, pairing{item, row, score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pairing) int { return cmp.Compare(b.score, a.score) })
	for _, p := range pairs {
		if p.item.row == nil && !p.row.taken && p.score >= probably {
			p.item.row, p.item.score, p.row.taken = p.row, p.score, true
		}
	}
	for _, p := range pairs {
		// Beside a row of its own, only one that is free is a rival.
		if p.item.near == nil && p.row != p.item.row && (p.item.row == nil || !p.row.taken) {
			p.item.near, p.item.nearScore = p.row, p.score
		}
	}
}

func (t *Target) score(item *candidate, row *tracked) float64 {
	like := item.title.likeness(row.title)
	agrees, clashes := t.compareOwners(item, row)
	score := like
	if agrees {
		score += sameOwner
	}
	if row.closedIn == "" {
		score += stillOpen
	}
	// Two things that one sentence says in so many words are not one thing in two wordings.
	isOther := like == 0 && min(item.title.within(item.sentence), row.title.within(item.sentence)) > 0.9
	switch {
	case slices.ContainsFunc(row.statements, item.repeats):
		return repeated + score
	case !isOther && t.isRestated(item, row, like):
		return bySentence + score
	case item.Block != "" && slices.Contains(row.blocks, item.Block) && !isOther && (like >= Same || !clashes && row.title.isAboutIn(item.sentence)):
		return byBlock + score
	case like == 0:
		return 0
	case row.closedIn != "" && !item.isChange && t.recurs(item, row):
	case like >= Same && (!clashes || item.isHandover || item.closes && like > 0.9):
		return byWords + score
	case clashes || !item.isChange:
	case row.title.isAboutIn(item.sentence) && item.title.isAboutIn(row.title):
		return byWords + score
	case like >= similar:
		return probably + score
	}
	if like < similar {
		return 0
	}
	return resembles + score
}

// isRestated is true if the row was taken from this very sentence. In other words, the owner and the dates must be the same.
func (t *Target) isRestated(item *candidate, row *tracked, like float64) bool {
	return slices.ContainsFunc(row.statements, func(s statement) bool {
		differs := func(field Field) bool {
			column := t.columns[field.Key].ID
			return (field.Identifies || field.Kind == Date) && s.Said[column] != "" && item.Said[column] != "" && s.Said[column] != item.Said[column]
		}
		return item.Sentence != "" && s.Block == item.Block && s.Sentence == item.Sentence && (like >= Same || !slices.ContainsFunc(t.Fields, differs))
	})
}

func namesIn(cell string) []string {
	return strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune("\n,，、;；/&和与", r) })
}

// sharesName also takes “Nora” for “Nora Lee”.
func sharesName(cell, other string) bool {
	return slices.ContainsFunc(namesIn(other), func(name string) bool {
		return isNamed(name, namesIn(cell)) || isNamed(name, strings.Fields(cell))
	})
}

// compareOwners looks at the fields that identify a row. An empty one neither agrees nor clashes.
func (t *Target) compareOwners(item *candidate, row *tracked) (agrees, clashes bool) {
	for _, field := range t.Fields {
		column := t.columns[field.Key].ID
		if said, held := item.values[column], row.Cells[column]; field.Identifies && said != "" && held != "" {
			// The user may have given the row to someone else, which a later meeting need not know.
			same := said == held || sharesName(said, held) || sharesName(held, said) ||
				slices.ContainsFunc(row.statements, func(s statement) bool { return s.Said[column] == item.Said[column] })
			agrees, clashes = agrees || same, clashes || !same
		}
	}
	return agrees, clashes
}

// recurs is true if a row that is over is being set again, as a weekly report is.
func (t *Target) recurs(item *candidate, row *tracked) bool {
	if row.isOutdated(item.statement, "") {
		return false
	}
	return row.isOurs(row.closedIn) || slices.ContainsFunc(t.Fields, func(field Field) bool {
		column := t.columns[field.Key]
		held := row.Cells[column.ID]
		return column.Kind == Date && held != "" && held <= item.day && item.values[column.ID] > held
	})
}

// rowIndex finds the few rows that are worth comparing with an item, which keeps the time linear.
type rowIndex struct{ byTerm, byOrigin map[string][]*tracked }

func newRowIndex(rows []*tracked) rowIndex {
	index := rowIndex{map[string][]*tracked{}, map[string][]*tracked{}}
	// The latest rows come first, since only so many are looked at.
	for _, row := range slices.Backward(rows) {
		origins := append([]string{row.title.folded}, row.blocks...)
		for _, s := range row.statements {
			origins = append(origins, s.Block+s.Sentence)
		}
		for _, origin := range origins {
			index.byOrigin[origin] = append(index.byOrigin[origin], row)
		}
		for _, term := range row.title.terms {
			index.byTerm[term] = append(index.byTerm[term], row)
		}
	}
	delete(index.byOrigin, "")
	return index
}

func (index rowIndex) leads(item *candidate) (rows []*tracked) {
	const mostTerms, mostPerLead = 4, 30
	leads := [][]*tracked{index.byOrigin[item.Block+item.Sentence], index.byOrigin[item.title.folded], index.byOrigin[item.Block]}
	terms := slices.DeleteFunc(slices.Clone(item.title.terms), func(term string) bool { return index.byTerm[term] == nil })
	slices.SortStableFunc(terms, func(a, b string) int { return len(index.byTerm[a]) - len(index.byTerm[b]) })
	for _, term := range terms[:min(len(terms), mostTerms)] {
		leads = append(leads, index.byTerm[term])
	}
	seen := map[*tracked]bool{}
	for _, lead := range leads {
		for _, row := range lead[:min(len(lead), mostPerLead)] {
			if !seen[row] {
				rows, seen[row] = append(rows, row), true
			}
		}
	}
	return rows
}
