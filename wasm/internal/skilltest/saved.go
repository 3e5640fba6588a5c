package skilltest

// Assertions on what a run would save besides its text: rows, cards and tags.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/tags"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	statuses      = []string{string(database.Added), string(database.Changed), string(database.Unchanged)}
	wantedRowKeys = []string{"cells", "status", "source", "ticked"}
	cardKeys      = []string{"question", "answer"}
)

// saves is that part of a result.
type saves struct {
	proposal database.Proposal
	cards    []note.Card
	tags     []string
}

func savesOf(result *run.Result) saves {
	s := saves{tags: result.Tags}
	if result.Rows != nil {
		s.proposal = *result.Rows
	}
	if result.Cards {
		s.cards = note.CardsOf(result.Markdown)
	}
	return s
}

// count is of all rows for "".
func (s saves) count(status string) (count int) {
	for _, row := range s.proposal.Rows {
		if status == "" || status == string(row.Status) {
			count++
		}
	}
	return count
}

// summary says what there was for an assertion of a type, in the user's language. It is empty for the other types.
func (s saves) summary(assertionType string) diag.Text {
	switch strings.TrimPrefix(assertionType, "not-") {
	case "row", "rows":
		return diag.Words("the run proposes {added} new, {changed} changed and {unchanged} unchanged rows", "本次运行提议新增 {added} 行、修改 {changed} 行，另有 {unchanged} 行不变",
			s.count(statuses[0]), s.count(statuses[1]), s.count(statuses[2]))
	case "card", "cards":
		return diag.Words("the number of cards that the run queues is {count}", "本次运行加入复习队列的闪卡有 {count} 张", len(s.cards))
	case "tags":
		if s.tags == nil {
			return diag.Words("the note gains no tag", "笔记没有新增标签")
		}
		return diag.Words("the note gains the tags {tags}", "笔记新增的标签是：{tags}", s.tags)
	}
	return diag.Text{}
}

// rowLines has each row on a line, in the words of a `row` assertion.
func (s saves) rowLines() string {
	var lines []string
	for _, row := range s.proposal.Rows {
		var cells []string
		for _, column := range s.proposal.Columns {
			if cell := accepted(row.Cells[column.ID]); cell != "" {
				cells = append(cells, column.Name+": "+textutil.JSON(cell))
			}
		}
		line := fmt.Sprintf("status: %s, cells: {%s}", row.Status, strings.Join(cells, ", "))
		if row.Skip {
			line += ", ticked: false"
		}
		if row.Source.Text != "" {
			line += ", source: " + textutil.JSON(row.Source.Text)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (s saves) cardLines() string {
	var lines []string
	for _, card := range s.cards {
		lines = append(lines, "question: "+textutil.JSON(card.Question)+", answer: "+textutil.JSON(card.Answer))
	}
	return strings.Join(lines, "\n")
}

// unprinted is what the output does not show.
func (s saves) unprinted() string {
	if s.tags == nil {
		return s.rowLines()
	}
	return strings.TrimSpace(s.rowLines() + "\ntags: " + textutil.JSON(s.tags))
}

// accepted is what a cell holds once its row has been accepted as proposed.
func accepted(cell database.Cell) string {
	if cell.Skip {
		return cell.Was
	}
	return cell.Now
}

// says lets a model word a text as it likes around what is wanted. Wanting nothing is wanting it empty.
func says(text, wanted string) bool {
	plain := func(text string) string { return strings.ToLower(textutil.OneLine(text)) }
	return strings.Contains(plain(text), plain(wanted)) && (plain(wanted) != "" || plain(text) == "")
}

// cellHolds takes wanted in the form that the column's Accept gives.
func cellHolds(column database.Column, cell, wanted string) bool {
	switch {
	case column.Kind == database.Title, column.Kind == database.Text:
		return says(cell, wanted)
	case column.Kind == database.MultiSelect && wanted != "":
		held := strings.Split(cell, "\n")
		return !slices.ContainsFunc(strings.Split(wanted, "\n"), func(option string) bool { return !slices.Contains(held, option) })
	}
	return cell == wanted
}

// parts reads a value that is a map, and may not be empty.
func (w written) parts(known []string) map[string]*yaml.Node {
	fields, ok := w.fields(w.value, w.Type+": value", known...)
	if ok && len(fields) == 0 {
		w.missing("value")
	}
	w.Expected = asJSON(w.value)
	return fields
}

func (w written) count(node *yaml.Node, key string) int {
	count, err := strconv.ParseUint(w.text(node, key), 10, 31)
	if err != nil && (given(node) == nil || given(node).Kind == yaml.ScalarNode) {
		w.report(wrongShape.New(w.Type+": "+key, aCount), w.at)
	}
	return int(count)
}

func rowCounts(w written) test {
	wanted := map[string]int{}
	if w.value != nil && w.value.Kind == yaml.MappingNode {
		for status, count := range w.parts(statuses) {
			wanted[status] = w.count(count, status)
		}
	} else {
		wanted[""], w.Expected = w.count(w.value, "value"), asJSON(w.value)
	}
	return func(e evidence) (bool, string, error) {
		holds := true
		for status, count := range wanted {
			holds = holds && e.count(status) == count
		}
		return holds, e.rowLines(), nil
	}
}

func someRow(w written) test {
	fields := w.parts(wantedRowKeys)
	status, source := w.oneOf(fields["status"], "status", statuses), w.text(fields["source"], "source")
	var ticked *bool
	if node := fields["ticked"]; node != nil && (node.Decode(&ticked) != nil || ticked == nil) {
		w.report(wrongShape.New("ticked", aBoolean), node)
	}
	nodes, _ := w.fields(fields["cells"], "cells")
	if len(fields) == 1 && fields["cells"] != nil && len(nodes) == 0 {
		w.missing("cells")
	}
	names, cells := inFileOrder(nodes), map[string]string{}
	for _, name := range names {
		cells[name] = w.cell(nodes[name], name)
	}
	return func(e evidence) (bool, string, error) {
		rows := slices.DeleteFunc(slices.Clone(e.proposal.Rows), func(row database.ProposedRow) bool {
			return status != "" && status != string(row.Status) || ticked != nil && *ticked == row.Skip || fields["source"] != nil && !says(row.Source.Text, source)
		})
		table := database.Table{Place: e.proposal.Database, Columns: e.proposal.Columns}
		for _, name := range names {
			column, err := table.Named(name)
			wanted := cells[name]
			if err == nil {
				wanted, err = column.Accept(wanted)
			}
			// No row could have such a cell, so the "not-" form could never fail.
			if err != nil && table.Columns != nil {
				return false, e.rowLines(), noSuchCell.New(w.Line, w.Type, err)
			}
			rows = slices.DeleteFunc(rows, func(row database.ProposedRow) bool { return !cellHolds(column, accepted(row.Cells[column.ID]), wanted) })
		}
		return len(rows) > 0, e.rowLines(), nil
	}
}

func cardCount(w written) test {
	wanted := w.count(w.value, "value")
	w.Expected = strconv.Itoa(wanted)
	return func(e evidence) (bool, string, error) { return len(e.cards) == wanted, e.cardLines(), nil }
}

func someCard(w written) test {
	fields := w.parts(cardKeys)
	question, answer := w.text(fields["question"], "question"), w.text(fields["answer"], "answer")
	return func(e evidence) (bool, string, error) {
		return slices.ContainsFunc(e.cards, func(card note.Card) bool {
			return (fields["question"] == nil || says(card.Question, question)) && (fields["answer"] == nil || says(card.Answer, answer))
		}), e.cardLines(), nil
	}
}

// gainedTags takes a number for their count. Of a list it wants all gained and, as "not-", none.
func gainedTags(w written) test {
	if w.value != nil && w.value.ShortTag() == "!!int" {
		wanted := w.count(w.value, "value")
		w.Expected = strconv.Itoa(wanted)
		return func(e evidence) (bool, string, error) { return len(e.tags) == wanted, strings.Join(e.tags, "\n"), nil }
	}
	wanted, negated := w.items(), strings.HasPrefix(w.Type, "not-")
	return func(e evidence) (bool, string, error) {
		lacking := len(tags.Without(wanted, e.tags))
		return lacking == 0 || negated && lacking < len(wanted), strings.Join(e.tags, "\n"), nil
	}
}
