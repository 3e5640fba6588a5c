package retrieve

import (
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/workspace"
)

// inMemory searches the notes of a test case. They are in no notebook or folder, and their blocks have their note's id.
func (s *search) inMemory(notes workspace.Memory) error {
	tag := fold(strings.Trim(s.Tag, "#＃/ "))
	lacksTag := func(note workspace.Note) bool {
		text := fold(note.Content)
		return tag != "" && !strings.Contains(text, "#"+tag+"#") && !strings.Contains(text, "#"+tag+"/")
	}
	notes = slices.DeleteFunc(slices.Clone(notes), lacksTag)
	switch {
	case s.Notebook != "":
		return siyuan.NoNotebookNamed.New(s.Notebook, "–")
	case strings.Trim(s.Folder, "/ ") != "":
		return siyuan.NoFolder.New(s.Folder)
	case tag != "" && len(notes) == 0:
		return siyuan.NoTag.New(s.Tag)
	}
	var titled []string
	for _, text := range s.terms.texts() {
		if slices.ContainsFunc(notes, func(note workspace.Note) bool {
			return note.ID != s.ExceptNote && strings.Contains(fold(note.Title), text)
		}) {
			titled = append(titled, text)
		}
	}
	s.terms.choose(titled)
	var read []*document
	blocks := 0
	for _, note := range notes {
		if note.ID == s.ExceptNote {
			continue
		}
		order, rows := rowsOf(note)
		d := newDocument(siyuan.Labelled{ID: note.ID, Title: note.Title, Path: "/" + note.Title}, order, rows)
		texts := []string{note.Title}
		for _, b := range d.blocks {
			b.id, texts = note.ID, append(texts, b.text)
		}
		for _, text := range texts {
			text = fold(text)
			for _, one := range s.terms.list {
				one.blocks += min(1, one.count(text))
			}
		}
		read, blocks = append(read, d), blocks+len(texts)
	}
	s.terms.weigh(blocks)
	for _, d := range read {
		s.add(d)
	}
	return nil
}

// rowsOf is a note's Markdown as the index would have it, with each line of a paragraph or list as a block.
func rowsOf(note workspace.Note) (order []string, rows map[string]*siyuan.Indexed) {
	rows = map[string]*siyuan.Indexed{note.ID: {ID: note.ID, Note: note.ID, Type: "d"}}
	// under has the id that is above a heading of each level, and last that above text.
	under := slices.Repeat([]string{note.ID}, 7)
	var last *siyuan.Indexed
	inCode := false
	for line := range strings.Lines(note.Content) {
		row := &siyuan.Indexed{ID: strconv.Itoa(len(order)) + "@" + note.ID, Parent: under[6], Note: note.ID, Type: "p", Text: line}
		bare := strings.TrimSpace(line)
		isFence := strings.HasPrefix(bare, "```") || strings.HasPrefix(bare, "~~~")
		switch level := len(line) - len(strings.TrimLeft(line, "#")); {
		case inCode || strings.HasPrefix(bare, "|") && last != nil && last.Type == "t":
			last.Text += line
			inCode = inCode && !isFence
			continue
		case isFence:
			row.Type, inCode = "c", true
		case strings.HasPrefix(bare, "|"):
			row.Type = "t"
		case level > 0 && level < len(under) && strings.HasPrefix(line[level:], " "):
			row.Type, row.Parent = "h", under[level-1]
			for below := level; below < len(under); below++ {
				under[below] = row.ID
			}
		}
		order, rows[row.ID], last = append(order, row.ID), row, row
	}
	return order, rows
}
