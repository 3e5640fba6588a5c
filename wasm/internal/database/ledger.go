package database

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
)

// LedgerVersion is that of the stored form.
const LedgerVersion = 1

// Ledger is what runs have done to one database. It tells our cells from the user's, and a source that is new from
// one that was read before. It holds ids, days and digests, and no text.
type Ledger struct {
	Version int `json:"version"`
	// Matches has a column's id for each field, and an option's digest for each choice.
	Matches map[string]string `json:"matches,omitempty"`
	Entries []entry           `json:"entries,omitempty"`
}

// entry is one accepted proposal.
type entry struct {
	Day string `json:"day"`
	// Text is the digest of the skill, the day and all that the run read.
	Text     string    `json:"text"`
	Mentions []mention `json:"mentions"`
}

// mention is what one source had to say of one row. Its maps have digests, by column id.
type mention struct {
	Row      string `json:"row"`
	Block    string `json:"block,omitempty"`
	Sentence string `json:"sentence,omitempty"`
	// Adds is true if it was proposed as a new row, and Declined if the user unticked it.
	Adds     bool              `json:"adds,omitempty"`
	Declined bool              `json:"declined,omitempty"`
	Said     map[string]string `json:"said,omitempty"`
	// Wrote is what we proposed for the cells that were written, and Was what they held before.
	Wrote map[string]string `json:"wrote,omitempty"`
	Was   map[string]string `json:"was,omitempty"`
}

// basis is what a Proposal.Basis holds.
type basis struct {
	Day     string            `json:"day"`
	Text    string            `json:"text"`
	Matches map[string]string `json:"matches,omitempty"`
	// Mentions is by row id. Wrote has every cell that was proposed.
	Mentions map[string]mention `json:"mentions"`
	// Kin counts, for each new row, the table's rows with its title or its source.
	Kin map[string]int `json:"kin,omitempty"`
}

// basis is empty for a proposal that comes from no items.
func (p Proposal) basis() (b basis) {
	_ = json.Unmarshal(p.Basis, &b)
	return b
}

func digest(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

func (m mention) isFrom(other mention) bool {
	return m.Block == other.Block && (m.Block != "" || m.Sentence == other.Sentence)
}

func (m mention) repeats(old statement) bool {
	return old.isFrom(m) && old.Sentence == m.Sentence && maps.Equal(old.Said, m.Said)
}

// isUndone is true of an entry that wrote something, of which nothing stands. SiYuan's own undo does not tell us.
func (e entry) isUndone(rows map[string]Row) bool {
	for _, m := range e.Mentions {
		row, there := rows[m.Row]
		if m.Adds && there {
			return false
		}
		for column, was := range m.Was {
			if there && digest(row.Cells[column]) != was {
				return false
			}
		}
	}
	return e.wrote()
}

func (e entry) wrote() bool {
	return slices.ContainsFunc(e.Mentions, func(m mention) bool { return len(m.Wrote) > 0 })
}

func (l Ledger) standing(table Table) []entry {
	rows := table.RowsByID()
	return slices.DeleteFunc(slices.Clone(l.Entries), func(e entry) bool { return e.isUndone(rows) })
}

// Matched is the ledger with these matches too.
func (l Ledger) Matched(matches map[string]string) Ledger {
	all := map[string]string{}
	maps.Copy(all, l.Matches)
	maps.Copy(all, matches)
	return Ledger{LedgerVersion, all, l.Entries}
}

// With is the ledger after a proposal has been accepted. before is the table that it was written to.
func (l Ledger) With(p Proposal, before Table) Ledger {
	b := p.basis()
	l = l.Matched(b.Matches)
	l.Entries = l.standing(before)
	earlier, added := map[string][]statement{}, entry{Day: b.Day, Text: b.Text}
	for _, e := range l.Entries {
		for _, m := range e.Mentions {
			earlier[m.Row] = append(earlier[m.Row], statement{mention: m})
		}
	}
	for _, row := range p.Rows {
		m := b.Mentions[row.ID].accepted(row)
		// An existing row that is unticked may be the wrong one.
		if len(m.Wrote) > 0 || (m.Adds || !row.Skip) && !slices.ContainsFunc(earlier[m.Row], m.repeats) {
			added.Mentions = append(added.Mentions, m)
		}
	}
	if added.Mentions != nil {
		l.Entries = append(l.Entries, added)
	}
	return l
}

// accepted keeps of a proposed mention what was written.
func (m mention) accepted(row ProposedRow) mention {
	proposed := m.Wrote
	m.Declined, m.Wrote, m.Was = m.Adds && row.Skip, map[string]string{}, map[string]string{}
	for column, cell := range row.Cells {
		if !row.Skip && !cell.Skip && (cell.Now != cell.Was || m.Adds && proposed[column] != "") {
			if m.Wrote[column] = proposed[column]; !m.Adds {
				m.Was[column] = digest(cell.Was)
			}
		}
	}
	return m
}
