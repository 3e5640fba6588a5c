package database

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/sorting"
)

// ground is why an item is taken to be about a row, the weakest first.
type ground int

const (
	unrelated ground = iota
	// resembles is only offered as the other reading, and probably is proposed unticked.
	resembles
	probably
	byWords
	byBlock
	bySentence
	repeated
)

// candidate is an item in the table's terms.
type candidate struct {
	statement
	item Item
	// values are cells, by column id.
	values          map[string]string
	remarks         []diag.Text
	title, sentence wording
	// closes, postpones and handsOver say what it does to something that was there before.
	closes, postpones, handsOver bool
	// twin is an earlier item of the same text that says the same.
	twin *candidate
	// match is its row, and rival the best of the others.
	match, rival pairing
}

type pairing struct {
	item   *candidate
	row    *tracked
	ground ground
	// fit orders the pairings on one ground.
	fit float64
}

// joinTwins finds what a text says twice, as in its discussion and its list of actions. The later values win.
// The same sentence in two places is two things, as under the headings Android and iOS.
func (t *Target) joinTwins(items []*candidate) {
	const mostCompared = 100
	byTitle := map[string][]*candidate{}
	for _, item := range items {
		key := strings.Join(slices.Sorted(maps.Keys(item.title.units)), " ")
		earlier := byTitle[key][max(len(byTitle[key])-mostCompared, 0):]
		at := slices.IndexFunc(earlier, func(first *candidate) bool {
			_, clashes := t.compareOwners(item.values, first.values)
			return !clashes && first.closes == item.closes && first.Sentence != item.Sentence && (item.postpones || !t.differ(first.Said, item.Said, isDate))
		})
		if at < 0 || key == "" {
			byTitle[key] = append(byTitle[key], item)
			continue
		}
		item.twin = earlier[at]
		item.twin.postpones = item.twin.postpones || item.postpones
		for column, value := range item.values {
			if column != t.titleID() {
				item.twin.values[column], item.twin.Said[column] = value, item.Said[column]
			}
		}
	}
}

// pair gives each item at most one row and each row at most one item, the surest first.
func (t *Target) pair(items []*candidate, rows []*tracked) {
	index := t.indexOf(rows)
	var pairs []pairing
	for _, item := range items {
		for _, row := range t.leads(index, item) {
			if p := t.compare(item, row); p.ground != unrelated && (item.twin == nil || p.ground >= bySentence) {
				pairs = append(pairs, p)
			}
		}
	}
	sorting.Stable(pairs, func(a, b pairing) int { return cmp.Or(int(b.ground-a.ground), cmp.Compare(b.fit, a.fit)) })
	for _, p := range pairs {
		if p.item.match.row == nil && p.row.takenBy == nil && p.ground >= probably {
			p.item.match, p.row.takenBy = p, p.item
		}
	}
	for _, p := range pairs {
		// Beside a row of its own, only one that is free is a rival.
		if p.item.rival.row == nil && (p.item.match.row == nil || p.row.takenBy == nil) {
			p.item.rival = p
		}
	}
}

func (t *Target) compare(item *candidate, row *tracked) pairing {
	like := item.title.likeness(row.title)
	// The user may have renamed it.
	if slices.ContainsFunc(row.statements, func(s statement) bool { return s.Said[t.titleID()] == item.Said[t.titleID()] }) {
		like = 1
	}
	agrees, clashes := t.compareOwners(item.values, row.Cells)
	// The user may have given it to someone else, which a later meeting need not know.
	clashes = clashes && !slices.ContainsFunc(row.statements, func(s statement) bool { return t.share(s.Said, item.Said, identifies) })
	p := pairing{item, row, t.groundFor(item, row, like, clashes), like}
	// Of “last week's report is in” and “this week's is due”, the first is about the row.
	for i, holds := range []bool{row.closedIn == "", item.closes, agrees} {
		if holds {
			p.fit += float64(i+1) / 10
		}
	}
	return p
}

func (t *Target) groundFor(item *candidate, row *tracked, like float64, clashes bool) ground {
	// Two things that one sentence says in so many words are not one thing in two wordings.
	isOther := like == 0 && min(item.title.within(item.sentence), row.title.within(item.sentence)) > 0.55
	isChange := item.closes || item.postpones
	switch {
	case slices.ContainsFunc(row.statements, item.repeats):
		return repeated
	case !isOther && t.isRestated(item, row, like):
		return bySentence
	case item.Block != "" && slices.Contains(row.blocks, item.Block) && !isOther && (like >= Same || !clashes && row.title.isAboutIn(item.sentence)):
		return byBlock
	case like < similar:
		return unrelated
	case row.closedIn != "" && !item.closes && t.recurs(item, row):
		return resembles
	case like >= Same && (like == 1 || item.title.hasHeadOf(row.title)) && (!clashes || item.handsOver):
		return byWords
	case isChange && !clashes && row.title.isAboutIn(item.sentence) && item.title.isAboutIn(row.title):
		return byWords
	// Whoever reports on a task need not be its owner, but may as well have one of the same name.
	case isChange && (!clashes || like >= Same):
		return probably
	}
	return resembles
}

// isRestated is true if the row was taken from this very sentence. In other words, the owner and the dates must be the same.
func (t *Target) isRestated(item *candidate, row *tracked, like float64) bool {
	return item.Sentence != "" && slices.ContainsFunc(row.statements, func(s statement) bool {
		return s.isFrom(item.mention) && s.Sentence == item.Sentence && (like >= Same || !t.differ(s.Said, item.Said, isDate) && !t.differ(s.Said, item.Said, identifies))
	})
}

// recurs is true if a row that is over is being set again, as a weekly report is. One that the user closed may still be postponed.
func (t *Target) recurs(item *candidate, row *tracked) bool {
	if row.isOutdated(item.statement, "") {
		return false
	}
	return row.isOurs(row.closedIn) || !item.postpones && slices.ContainsFunc(t.Fields, func(field Field) bool {
		column := t.columns[field.Key]
		return isDate(field) && item.values[column.ID] != "" && !column.holds(row.Cells[column.ID], item.values[column.ID])
	})
}

func isDate(field Field) bool     { return field.Kind == Date }
func identifies(field Field) bool { return field.Identifies }

// differ and share look at the fields of a sort for which both have a value.
func (t *Target) differ(a, b map[string]string, of func(Field) bool) bool {
	return t.anyPair(a, b, of, func(x, y string) bool { return x != y })
}

func (t *Target) share(a, b map[string]string, of func(Field) bool) bool {
	return t.anyPair(a, b, of, func(x, y string) bool { return x == y })
}

func (t *Target) anyPair(a, b map[string]string, of func(Field) bool, test func(x, y string) bool) bool {
	return slices.ContainsFunc(t.Fields, func(field Field) bool {
		column := t.columns[field.Key].ID
		return of(field) && a[column] != "" && b[column] != "" && test(a[column], b[column])
	})
}

// compareOwners looks at the fields that identify a row. An empty one neither agrees nor clashes.
func (t *Target) compareOwners(a, b map[string]string) (agrees, clashes bool) {
	return t.anyPair(a, b, identifies, sharesName), t.anyPair(a, b, identifies, func(x, y string) bool { return !sharesName(x, y) })
}

// rowIndex finds the few rows that are worth comparing with an item, which keeps the time linear.
type rowIndex struct{ byTerm, byKey map[string][]*tracked }

func (t *Target) indexOf(rows []*tracked) rowIndex {
	index := rowIndex{map[string][]*tracked{}, map[string][]*tracked{}}
	// The latest rows come first, since only so many are looked at.
	for _, row := range slices.Backward(rows) {
		keys := append([]string{row.title.folded, t.ownersOf(row.Cells)}, row.blocks...)
		for _, s := range row.statements {
			keys = append(keys, s.Block+s.Sentence, s.Said[t.titleID()], s.Block+s.Said[t.titleID()])
		}
		for _, key := range keys {
			index.byKey[key] = append(index.byKey[key], row)
		}
		for _, term := range row.title.terms {
			index.byTerm[term] = append(index.byTerm[term], row)
		}
	}
	delete(index.byKey, "")
	return index
}

func (t *Target) ownersOf(cells map[string]string) (owners string) {
	for _, field := range t.Fields {
		if field.Identifies {
			owners += fold(cells[t.columns[field.Key].ID])
		}
	}
	return owners
}

func (t *Target) leads(index rowIndex, item *candidate) (rows []*tracked) {
	const mostTerms, mostPerLead = 4, 30
	var leads [][]*tracked
	title := item.Said[t.titleID()]
	for _, key := range []string{item.Block + item.Sentence, item.Block + title, title, item.title.folded, item.Block, t.ownersOf(item.values)} {
		leads = append(leads, index.byKey[key])
	}
	terms := slices.DeleteFunc(slices.Clone(item.title.terms), func(term string) bool { return index.byTerm[term] == nil })
	sorting.Stable(terms, func(a, b string) int { return len(index.byTerm[a]) - len(index.byTerm[b]) })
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
