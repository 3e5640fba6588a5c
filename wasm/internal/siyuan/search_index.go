package siyuan

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// The index is read with SQL, and not through the kernel's own search: that gives no counts for terms, knows no English
// words (each character is a token), and changes with the user's settings for case and block types.

// Probe is a text to look for, in lower case.
type Probe struct {
	Text string
	// Word is true if no letter may come before it. Then Next has the letters that may come after it.
	Word bool
	Next string
	// Unspaced is true of Chinese and the like, which the full-text index finds quickly.
	Unspaced bool
	// Within is the index, plus one, of an earlier probe that is a part of this one: only its hits need a look.
	Within int
}

// Mask tells what a block is, and from bit FlagBits on which probes it holds. It has room for 59.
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

// Surveyed is a note, with a mask for each of its blocks that holds a probe.
type Surveyed struct {
	ID string
	// Size counts its blocks, containers too.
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
		// LIKE is the faster by far, so it goes first.
		return fmt.Sprintf("CASE WHEN t LIKE %s THEN t GLOB %s ELSE 0 END", quoted("%"+p.Text+"%"), quoted("*[^a-z]"+p.Text+"[^"+string(barred)+"]*"))
	case strings.ToUpper(p.Text) != p.Text && len([]rune(p.Text)) < len(p.Text):
		// SQLite knows the case of ASCII only.
		capital := strings.ToUpper(string(first)) + p.Text[len(string(first)):]
		return test + " OR instr(t, lower(" + quoted(capital) + ")) OR instr(t, lower(" + quoted(strings.ToUpper(p.Text)) + "))"
	}
	return test
}

func maskOf(probes []Probe, within int) string {
	sum := []string{"0"}
	for i, probe := range probes {
		if probe.Within == within {
			sum = append(sum, fmt.Sprintf("CASE WHEN %s THEN %d + %s ELSE 0 END", probe.test(), uint64(1)<<(i+FlagBits), maskOf(probes, i+1)))
		}
	}
	return strings.Join(sum, " + ")
}

// masked is a query for id, root_id, type, ial, created and m. OFFSET keeps SQLite from working t or m out at each use.
func masked(probes []Probe, condition string) string {
	return `SELECT id, root_id, type, ial, created, ` + maskOf(probes, 0) + ` AS m FROM (
		SELECT id, root_id, type, ial, created, ' ' || lower(content) || ' ' || lower(CASE type WHEN 'd' THEN tag || ' ' || alias ELSE '' END) || ' ' AS t
		FROM blocks WHERE ` + condition + ` AND ` + textBlocks + ` LIMIT -1 OFFSET 0) LIMIT -1 OFFSET 0`
}

// holdingAny is a quick condition that every title meets, and every block with one of the probes.
func holdingAny(probes []Probe) string {
	tests := []string{"type = 'd'"}
	var phrases []string
	for _, probe := range probes {
		switch {
		case probe.Unspaced:
			phrases = append(phrases, `"`+strings.ReplaceAll(probe.Text, `"`, `""`)+`"`)
		case textutil.IsASCII(probe.Text):
			// The user's settings can make LIKE heed case.
			tests = append(tests, "CASE WHEN 'a' LIKE 'A' THEN content ELSE lower(content) END LIKE "+quoted("%"+probe.Text+"%"))
		default:
			tests = append(tests, "(SELECT "+probe.test()+" FROM (SELECT lower(content) AS t))")
		}
	}
	if phrases != nil {
		tests = slices.Insert(tests, 1, "+rowid IN (SELECT rowid FROM blocks_fts WHERE blocks_fts MATCH "+quoted("content: ("+strings.Join(phrases, " OR ")+")")+")")
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}

// Sample estimates, from one block in so many, how many blocks have text, and how many of those hold each probe.
func (c *Client) Sample(ctx context.Context, scope Scope, probes []Probe, oneIn int) (blocks int, holding []int, _ error) {
	rows, err := selectRows[struct {
		Blocks int
		Masks  string
	}](ctx, c, "SELECT count(*) AS blocks, ifnull(group_concat(nullif(m, 0)), '') AS masks FROM ("+masked(probes, fmt.Sprintf("rowid %% %d = 0 AND %s", oneIn, scope.condition))+") LIMIT 1")
	holding = make([]int, len(probes))
	for _, row := range rows {
		blocks = row.Blocks * oneIn
		for _, mask := range masksOf(row.Masks) {
			mask.Each(func(probe int) { holding[probe] += oneIn })
		}
	}
	return blocks, holding, err
}

// Each calls visit with the index of each probe that the block holds.
func (m Mask) Each(visit func(probe int)) {
	for rest := uint64(m >> FlagBits); rest != 0; rest &= rest - 1 {
		visit(bits.TrailingZeros64(rest))
	}
}

func masksOf(list string) (masks []Mask) {
	for number := range strings.SplitSeq(list, ",") {
		if mask, err := strconv.ParseUint(number, 10, 64); err == nil {
			masks = append(masks, Mask(mask))
		}
	}
	return masks
}

// Survey looks for the probes in the blocks of the scope, and lists its notes, the newest first. Given some that are needed,
// it passes over the blocks that have none of those. from and to are days such as 20260302. It counts the blocks that it saw.
func (c *Client) Survey(ctx context.Context, scope Scope, probes, needed []Probe, from, to string) (notes []Surveyed, blocks int, _ error) {
	flags := fmt.Sprintf("(type = 'd') * %d + (type = 'h') * %d + (instr(ial, '%s') > 0) * %d + (substr(created, 1, 8) BETWEEN %s AND %s) * %d",
		IsTitle, IsHeading, markdown.SkillAttribute, IsOwn, quoted(from), quoted(to), IsInPeriod)
	condition := scope.condition
	if needed != nil {
		condition += " AND " + holdingAny(needed)
	}
	// One text is quicker to send and to read than a row for each note.
	rows, err := selectRows[struct {
		Blocks int
		Notes  string
	}](ctx, c, `SELECT ifnull(sum(seen), 0) AS blocks, ifnull(group_concat(note, ';'), '') AS notes FROM (
		SELECT count(*) AS seen, root_id || ' ' || (SELECT count(*) FROM blocks WHERE root_id = hit.root_id) || ' ' || ifnull(group_concat(mask), '') AS note
		FROM (SELECT root_id, CASE WHEN m THEN m + `+flags+` END AS mask FROM (`+masked(probes, condition)+`) LIMIT -1 OFFSET 0) AS hit
		GROUP BY root_id ORDER BY root_id DESC LIMIT -1 OFFSET 0) LIMIT 1`)
	for _, row := range rows {
		blocks = row.Blocks
		for note := range strings.FieldsFuncSeq(row.Notes, func(r rune) bool { return r == ';' }) {
			id, rest, _ := strings.Cut(note, " ")
			number, masks, _ := strings.Cut(rest, " ")
			size, _ := strconv.Atoi(number)
			notes = append(notes, Surveyed{id, size, masksOf(masks)})
		}
	}
	return notes, blocks, err
}

// Masked is a block that holds a probe, or a heading that may give a date.
type Masked struct {
	ID, Heading string
	// Mask has no flags. It is too long for a number of JSON.
	Mask Mask `json:",string"`
}

// MasksIn lists those of one note, the newest first.
func (c *Client) MasksIn(ctx context.Context, scope Scope, probes []Probe, noteID string) ([]Masked, error) {
	return selectRows[Masked](ctx, c, `SELECT id, '' || m AS mask, CASE type WHEN 'h' THEN (SELECT markdown FROM blocks WHERE id = hit.id) ELSE '' END AS heading
		FROM (`+masked(probes, "root_id = "+quoted(noteID)+" AND "+scope.condition)+`) AS hit WHERE m OR type = 'h' ORDER BY id DESC LIMIT 10000000`)
}

// InTitles keeps the texts that a note's title holds.
func (c *Client) InTitles(ctx context.Context, scope Scope, texts []string) (held []string, _ error) {
	rows, err := selectRows[struct{ Value string }](ctx, c, "SELECT value FROM json_each("+quoted(textutil.JSON(texts))+
		") WHERE instr((SELECT lower(group_concat(content, ' ')) FROM blocks WHERE type = 'd' AND "+scope.condition+"), value) LIMIT 10000000")
	for _, row := range rows {
		held = append(held, row.Value)
	}
	return held, err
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
	// Updated is written like 20260302093000.
	Updated string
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
			AND b.type IN ('h', 'p', 't') AND CASE WHEN b.type = 'h' THEN b.content GLOB '*[0-9月]*' WHEN b.length > (CASE b.type WHEN 'p' THEN 120 ELSE 400 END) THEN 0
			ELSE b.content GLOB '*20[0-9][0-9]*' OR b.content GLOB '*月*[日号]*' OR b.content GLOB '*/[0-9]*' OR b.content LIKE 'date%' OR b.content LIKE '时间%' OR b.content LIKE '日期%' END)`
	}
	return selectRows[Labelled](ctx, c, `SELECT id, content AS title, updated, tag || ' ' || alias AS tags, hpath AS path, CASE WHEN instr(ial, 'custom-dailynote-') THEN ial ELSE '' END AS attrs, `+lines+` AS dated
		FROM blocks AS note WHERE id IN `+listOf(notes)+` LIMIT 10000000`)
}

// ReadingOrder lists the ids in each note. The index has no order. A container may come before or after what it holds.
func (c *Client) ReadingOrder(ctx context.Context, notes []string) (map[string][]string, error) {
	const endpoint, opening = "block/getBlockKramdowns", ` id=\"`
	status, reply, err := c.post(ctx, endpoint, object{"ids": notes})
	if err != nil {
		return nil, err
	}
	// The reply is long and only its ids are wanted, so it is not decoded.
	text := string(reply)
	if !strings.HasPrefix(text, `{"code":0,`) {
		return nil, cmp.Or(decode(endpoint, status, reply, nil), error(errBadReply.New(endpoint, status)))
	}
	orders, noteID, size := map[string][]string{}, "", len(unusedID)
	for at := strings.IndexByte(text, '"'); at >= 0 && at+size+2 < len(text); {
		switch id := text[at+1 : at+1+size]; {
		case text[at+1+size] == '"' && text[at+2+size] == ':' && markdown.IsID(id):
			noteID = id
		case text[at+1+size] == '\\' && strings.HasSuffix(text[:at+1], opening):
			orders[noteID] = append(orders[noteID], id)
		}
		next := strings.IndexByte(text[at+1:], '"')
		if at += 1 + next; next < 0 {
			break
		}
	}
	return orders, nil
}

// Similar is the kernel's semantic search, the nearest block first. Where that is off or fails, the kernel gives none.
// Of the scope it heeds only the notebooks and the folder.
func (c *Client) Similar(ctx context.Context, scope Scope, text string, limit int) ([]Hit, error) {
	types := object{"paragraph": true, "heading": true, "table": true, "codeBlock": true, "mathBlock": true, "databaseBlock": true}
	data, err := get[struct{ Blocks []Hit }](ctx, c, "search/semanticSearchBlock", object{"query": text, "paths": append([]string{}, scope.paths...), "types": types, "page": 1, "pageSize": limit})
	return data.Blocks, err
}
