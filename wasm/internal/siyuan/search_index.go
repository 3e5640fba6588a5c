package siyuan

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
)

// The index is scanned, and not asked through the kernel's full-text search: that has one token for each character, so it
// knows no words, gives no counts for terms, and changes with the user's settings for case and block types.

// Probe is a text to look for, in lower case.
type Probe struct {
	Text string
	// Word is true if no letter may come before it. Then Next has the letters that may come after it.
	Word bool
	Next string
	// Within is the index, plus one, of an earlier probe that is a part of this one: only its hits need a look.
	Within int
}

// Mask tells what a block is, and from bit FlagBits on which probes it holds.
type Mask uint64

// The flags of a Mask.
const (
	IsTitle Mask = 1 << iota
	IsHeading
	IsOwn
	// IsInPeriod is true of a block that was created in the period asked for.
	IsInPeriod
	FlagBits = iota
)

// Has is true if the block holds that probe.
func (m Mask) Has(probe int) bool { return m>>(probe+FlagBits)&1 == 1 }

// Surveyed is a note, with a mask for each of its blocks that holds a probe.
type Surveyed struct {
	ID string
	// Size counts its blocks with text, the title too.
	Size  int
	Masks []Mask
}

// textBlocks hold text and no other blocks. A typed command is not text.
const textBlocks = `type IN ('p', 'h', 'd', 't', 'c', 'm', 'av', 'html') AND content != ''
	AND NOT (type = 'p' AND unicode(markdown) IN (47, 12289, 65295) AND instr(substr(markdown, 2, instr(markdown || ' ', ' ') - 1), '/') = 0)`

// test is true in SQL of a text, t, that is in lower case and has a space at each end.
func (p Probe) test() string {
	test := "instr(t, " + quoted(p.Text) + ") > 0"
	switch first := []rune(p.Text)[0]; {
	case p.Word:
		var barred []byte
		for letter := byte('a'); letter <= 'z'; letter++ {
			if strings.IndexByte(p.Next, letter) < 0 {
				barred = append(barred, letter)
			}
		}
		// A pattern that starts with a letter is the faster by far, so it goes first.
		return fmt.Sprintf("CASE WHEN t GLOB %s THEN t GLOB %s ELSE 0 END", quoted("*"+p.Text+"*"), quoted("*[^a-z]"+p.Text+"[^"+string(barred)+"]*"))
	case strings.ToUpper(p.Text) != p.Text && len([]rune(p.Text)) < len(p.Text):
		// SQLite knows the case of ASCII only.
		capital := strings.ToUpper(string(first)) + p.Text[len(string(first)):]
		return test + " OR instr(t, lower(" + quoted(capital) + ")) OR instr(t, lower(" + quoted(strings.ToUpper(p.Text)) + "))"
	}
	return test
}

func maskOf(probes []Probe, within int) string {
	sum := "0"
	for i, probe := range probes {
		if probe.Within == within {
			sum += fmt.Sprintf(" + CASE WHEN %s THEN %d + %s ELSE 0 END", probe.test(), uint64(1)<<(i+FlagBits), maskOf(probes, i+1))
		}
	}
	return sum
}

// masked is a query for id, root_id, type, ial, created and m. OFFSET keeps SQLite from working t or m out at each use.
func masked(probes []Probe, condition string) string {
	return `SELECT id, root_id, type, ial, created, ` + maskOf(probes, 0) + ` AS m FROM (
		SELECT id, root_id, type, ial, created, ' ' || lower(content) || ' ' || lower(CASE type WHEN 'd' THEN tag || ' ' || alias ELSE '' END) || ' ' AS t
		FROM blocks WHERE ` + textBlocks + ` AND ` + condition + ` LIMIT -1 OFFSET 0) LIMIT -1 OFFSET 0`
}

// Survey looks for the probes in every block of the scope, in one pass. from and to are days such as 20260302.
func (c *Client) Survey(ctx context.Context, scope Scope, probes []Probe, from, to string) ([]Surveyed, error) {
	flags := fmt.Sprintf("(type = 'd') * %d + (type = 'h') * %d + (instr(ial, '%s') > 0) * %d + (substr(created, 1, 8) BETWEEN %s AND %s) * %d",
		IsTitle, IsHeading, markdown.SkillAttribute, IsOwn, quoted(from), quoted(to), IsInPeriod)
	rows, err := selectRows[struct {
		ID, Masks string
		Size      int
	}](ctx, c, `SELECT root_id AS id, count(*) AS size, ifnull(group_concat(mask), '') AS masks FROM (
		SELECT root_id, CASE WHEN m THEN m + `+flags+` END AS mask FROM (`+masked(probes, scope.condition)+`) LIMIT -1 OFFSET 0)
		GROUP BY root_id LIMIT 10000000`)
	notes := make([]Surveyed, len(rows))
	for i, row := range rows {
		notes[i] = Surveyed{ID: row.ID, Size: row.Size}
		for number := range strings.SplitSeq(row.Masks, ",") {
			if mask, err := strconv.ParseUint(number, 10, 64); err == nil {
				notes[i].Masks = append(notes[i].Masks, Mask(mask))
			}
		}
	}
	return notes, err
}

// Masks gives those of one note's blocks that hold a probe, by id and without flags.
func (c *Client) Masks(ctx context.Context, scope Scope, probes []Probe, noteID string) (map[string]Mask, error) {
	// A mask is too long for a number of JSON.
	rows, err := selectRows[struct{ ID, Mask string }](ctx, c,
		"SELECT id, '' || m AS mask FROM ("+masked(probes, "root_id = "+quoted(noteID)+" AND "+scope.condition)+") WHERE m LIMIT 10000000")
	masks := map[string]Mask{}
	for _, row := range rows {
		mask, _ := strconv.ParseUint(row.Mask, 10, 64)
		masks[row.ID] = Mask(mask)
	}
	return masks, err
}

// Indexed is a block as the index has it. Below a heading, Parent is that heading.
type Indexed struct {
	ID, Parent, Note string
	// Type is such as p, h, i or d.
	Type string
	// Text is Markdown, but a note's title, a database's cells, and no more than the start of a list item.
	Text string
	// Own is 1 if it is marked as a skill's output, and Outside if the scope does not have it.
	Own, Outside int
}

// IndexedBlocks gives, in no order, all the blocks of some notes, and some other blocks with all that they are under.
func (c *Client) IndexedBlocks(ctx context.Context, scope Scope, notes, blocks []string) ([]Indexed, error) {
	return selectRows[Indexed](ctx, c, `SELECT id, parent_id AS parent, root_id AS note, type, CASE
			WHEN type IN ('d', 'av', 'html') THEN content WHEN type = 'i' THEN substr(markdown, 1, 12) WHEN type IN ('p', 'h', 't', 'c', 'm') THEN markdown ELSE '' END AS text,
			instr(ial, '`+markdown.SkillAttribute+`') > 0 AS own, NOT (`+scope.condition+`) AS outside
		FROM blocks WHERE root_id IN `+listOf(notes)+` OR id IN (WITH RECURSIVE above(id, parent) AS (SELECT id, parent_id FROM blocks WHERE id IN `+listOf(blocks)+`
			UNION SELECT b.id, b.parent_id FROM blocks AS b JOIN above ON b.id = above.parent) SELECT id FROM above) ORDER BY rowid LIMIT 10000000`)
}

// Labelled is what tells a note from others, and its day.
type Labelled struct {
	ID, Title, Path, Tags string
	// Attrs are as in kramdown, and only those of a daily note.
	Attrs string
	// Dated has, a line each, those headings and short paragraphs that may give a date.
	Dated string
}

// Labels describes notes. Dated is filled only on request.
func (c *Client) Labels(ctx context.Context, notes []string, dated bool) ([]Labelled, error) {
	lines := "''"
	if dated {
		lines = `(SELECT ifnull(group_concat(replace(markdown, char(10), ' '), char(10)), '') FROM blocks AS b WHERE b.root_id = note.id
			AND (b.type IN ('h', 'p') AND b.length < 200 OR b.type = 't' AND b.length < 400) AND b.content GLOB '*[0-9]*'
			AND (b.content GLOB '*[0-9][-/.][0-9]*' OR b.content GLOB '*月*[日号]*' OR b.content GLOB '*20[0-9][0-9]*'))`
	}
	return selectRows[Labelled](ctx, c, `SELECT id, content AS title, tag || ' ' || alias AS tags, hpath AS path, CASE WHEN instr(ial, 'custom-dailynote-') THEN ial ELSE '' END AS attrs, `+lines+` AS dated
		FROM blocks AS note WHERE id IN `+listOf(notes)+` LIMIT 10000000`)
}

// ReadingOrder lists the ids in each note. The index has no order. A container may come before or after what it holds.
func (c *Client) ReadingOrder(ctx context.Context, notes []string) (map[string][]string, error) {
	const opening = ` id="`
	kramdowns, err := get[map[string]string](ctx, c, "block/getBlockKramdowns", object{"ids": notes})
	orders := map[string][]string{}
	for noteID, rest := range kramdowns {
		for found := true; found; {
			if _, rest, found = strings.Cut(rest, opening); found && len(rest) > len(unusedID) && rest[len(unusedID)] == '"' {
				orders[noteID] = append(orders[noteID], rest[:len(unusedID)])
			}
		}
	}
	return orders, err
}

// Similar is the kernel's semantic search, the nearest block first. Where that is off or fails, the kernel gives none.
// Of the scope it heeds only the notebooks and the folder.
func (c *Client) Similar(ctx context.Context, scope Scope, text string, limit int) ([]Hit, error) {
	types := object{"paragraph": true, "heading": true, "table": true, "codeBlock": true, "mathBlock": true, "databaseBlock": true}
	data, err := get[struct{ Blocks []Hit }](ctx, c, "search/semanticSearchBlock", object{"query": text, "paths": scope.paths, "types": types, "page": 1, "pageSize": limit})
	return data.Blocks, err
}
