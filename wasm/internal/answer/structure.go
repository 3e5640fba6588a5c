package answer

// A text's structure, and answers with numbered sources, as a skill's rules see them.

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
)

// Line is one of a text's lines with all that its Markdown states.
type Line struct {
	// Number is the one that the model sees, or 0.
	Number int `json:"number"`
	// Kind is "text", "heading", "head", "row" or "code".
	Kind string `json:"kind"`
	// Text and Cells lack Markdown's marks and what is Struck out.
	Text   string   `json:"text"`
	Cells  []string `json:"cells,omitempty"`
	Struck string   `json:"struck,omitempty"`
	// StruckAt counts the characters of Text before the first that was struck out.
	StruckAt int `json:"struckAt,omitempty"`
	// Task is what is in an item's box.
	Task string `json:"task,omitempty"`
	Item bool   `json:"item,omitempty"`
	Bold bool   `json:"bold,omitempty"`
	// Apart is true after a blank line.
	Apart bool `json:"apart,omitempty"`
	// Parent is the index of the line that this one is under, or -1.
	Parent int      `json:"parent"`
	Dates  []string `json:"dates,omitempty"`
}

// Structure lists the lines of a text, whose dates count from a day.
func Structure(text string, day dates.Base) []Line {
	read, source := markdown.Lines(text)
	lines, under, numbered := make([]Line, len(read)), outlineOf(read), numbers(read)
	for i, line := range read {
		l := Line{Number: numbered[i], Kind: "text", Parent: under[i].parent, Item: under[i].isItem}
		l.Apart = line.Index > 0 && strings.Trim(source[line.Index-1], " \t>") == ""
		switch {
		case line.Kind == markdown.Code, line.Kind == markdown.Raw:
			l.Kind, l.Text = "code", line.Text
			lines[i] = l
			continue
		case line.Kind == markdown.Heading:
			l.Kind = "heading"
		case line.Kind == markdown.Table && line.Opens:
			l.Kind = "head"
		case line.Kind == markdown.Table:
			l.Kind = "row"
		}
		l.Task = line.Task(source)
		if l.say(line.Cells(source)); line.Kind != markdown.Table {
			l.Cells = nil
		}
		l.Dates = dates.Phrases(l.Text, day[0])
		lines[i] = l
	}
	return lines
}

func (l *Line) say(cells [][]markdown.Span) {
	var struck []string
	l.Bold = true
	for _, cell := range cells {
		var kept strings.Builder
		for _, span := range cell {
			if span.Marks&markdown.Strike != 0 {
				if struck == nil {
					l.StruckAt = utf8.RuneCountInString(strings.Join(append(slices.Clip(l.Cells), kept.String()), " | "))
				}
				struck = append(struck, span.Text)
				continue
			}
			kept.WriteString(strings.ReplaceAll(span.Text, "\u00a0", " "))
			l.Bold = l.Bold && (span.Marks&markdown.Strong != 0 || !strings.ContainsFunc(span.Text, unicode.IsLetter))
		}
		l.Cells = append(l.Cells, strings.TrimSpace(kept.String()))
	}
	l.Text, l.Struck = strings.Join(l.Cells, " | "), strings.Join(struck, " ")
}

// Locate is Anchor for an answer that goes on to a skill's rules: each source is the number of its line, or 0.
// It also counts the numbers that the model had wrong.
func (s *Spec) Locate(data json.RawMessage, basis Basis) (located json.RawMessage, notices diag.List, misnumbered int) {
	a := &anchorer{keepsNumbers: true}
	if located, notices = s.anchor(data, basis, a); a.citer != nil {
		misnumbered = a.citer.misnumbered
	}
	return located, notices, misnumbered
}

// Settle is Anchor for an answer that the rules gave. It only puts sources in place of the numbers, and lists once what several parts have.
func (s *Spec) Settle(data json.RawMessage, basis Basis) (json.RawMessage, diag.List) {
	return s.anchor(data, basis, &anchorer{settled: true})
}

func (c *citer) number(cited citation) *node {
	number := 0
	if cited.sentence >= 0 && c.lineOf[cited.sentence] < c.own {
		number = c.numberOf[c.lineOf[cited.sentence]]
	}
	return &node{kind: kindNumber, text: strconv.Itoa(number)}
}

// Share gives each part of a numbered text the items that come from it. The first also gets those that no part has.
func (s *Spec) Share(data json.RawMessage, parts []string) []json.RawMessage {
	partOf := s.partsByNumber(parts)
	shares := make([]json.RawMessage, len(parts))
	for i := range parts {
		value := decode(data)
		for _, list := range value.children {
			if key := s.top().possible().member(list.key).item(0).sourceKey(); key != "" {
				list.children = slices.DeleteFunc(list.children, func(item *node) bool {
					source := item.get(key)
					return source == nil && i > 0 || source != nil && partOf[source.text] != i
				})
			}
		}
		shares[i] = value.json()
	}
	return shares
}
