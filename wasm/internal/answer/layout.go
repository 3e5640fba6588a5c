package answer

import (
	"encoding/json"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
)

// Layout writes the data as Markdown for a skill with no template. A list's items fill the prompt's [FIELD] line,
// or else a table. Every property is shown, and every value stays text.
func (s *Spec) Layout(data json.RawMessage, promptSource string) string {
	value, top := decode(data), s.top().possible()
	showSources(value, top)
	names := columns(top, []*node{value})
	lines, placed, listed := fieldLines(promptSource), map[string]bool{}, map[string]string{}
	for _, name := range names {
		if list := value.get(name); isRecords(list) {
			if line, ok := bestLine(lines, columns(top.member(name).item(0), list.children), names); ok {
				listed[name] = line.fill(list.children, value, placed)
			}
		}
	}
	var blocks []string
	if line, ok := bestLine(lines, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isRecords(value.get(name)) }), nil); ok && len(listed) == 0 {
		blocks = append(blocks, line.fill([]*node{value}, nil, placed))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return placed[name] && listed[name] == "" || value.get(name).isBlank() })
	if len(blocks) == 0 && len(names) > 1 && !slices.ContainsFunc(names, func(name string) bool { return !value.get(name).isScalar() }) {
		return table(names, []*node{value})
	}
	for _, name := range names {
		member, block := value.get(name), listed[name]
		if block == "" {
			block = plainBlock(member, top.member(name))
		}
		switch label := "**" + markdown.Escape(name) + "**"; {
		case len(names) == 1 && len(blocks) == 0:
			blocks = append(blocks, block)
		case member.isScalar():
			blocks = append(blocks, label+": "+block)
		default:
			blocks = append(blocks, label, block)
		}
	}
	return strings.Join(blocks, "\n\n")
}

// showSources puts a reference in place of each source that has a block, and its sentence in place of any other.
func showSources(value *node, s shape) {
	if s.grounding() == asSource && value.get("id") != nil {
		*value = node{kind: kindString, key: value.key, text: value.get("text").text, block: value.get("id").text}
	}
	for i, child := range value.children {
		childShape, _ := s.child(value, i, "")
		showSources(child, childShape)
	}
}

// written is a value as Markdown.
func written(value *node) string {
	if value != nil && value.block != "" {
		return markdown.Reference(value.block, "↗")
	}
	return markdown.Escape(inline(value))
}

func isRecords(list *node) bool {
	return list.is(kindArray) && len(list.children) > 0 && !slices.ContainsFunc(list.children, func(item *node) bool { return !item.is(kindObject) })
}

// columns lists the schema's properties, or for a schema that names none, the first few that the records have.
func columns(s shape, records []*node) []string {
	const mostColumns = 100
	names := s.properties()
	if len(names) > 0 {
		return names
	}
	for _, record := range records {
		for _, member := range record.children {
			if len(names) < mostColumns && !slices.Contains(names, member.key) {
				names = append(names, member.key)
			}
		}
	}
	return names
}

func plainBlock(value *node, s shape) string {
	switch names := s.item(0).properties(); {
	case isRecords(value) && len(names) == 2 && s.item(0).sourceKey() == names[1]:
		var items []string
		for _, item := range value.children {
			text := "- " + written(item.get(names[0]))
			if source := item.get(names[1]); source != nil && source.block != "" {
				text += " " + written(source)
			}
			items = append(items, text)
		}
		return strings.Join(items, "\n")
	case isRecords(value):
		return table(columns(s.item(0), value.children), value.children)
	case value.is(kindObject):
		return table(columns(s, []*node{value}), []*node{value})
	case value.is(kindArray):
		var items []string
		for _, item := range value.children {
			if !item.isBlank() {
				items = append(items, "- "+markdown.Escape(inline(item)))
			}
		}
		return strings.Join(items, "\n")
	}
	return markdown.Escape(inline(value))
}

func table(names []string, records []*node) string {
	rows := []string{tableHead(names)}
	for _, record := range records {
		rows = append(rows, tableRow(names, func(name string) string { return written(record.get(name)) }))
	}
	return strings.Join(rows, "\n")
}

func tableHead(names []string) string {
	return tableRow(names, markdown.Escape) + "\n|" + strings.Repeat(" --- |", len(names))
}

func tableRow(names []string, cell func(name string) string) string {
	cells := make([]string, len(names))
	for i, name := range names {
		cells[i] = cell(name)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// inline writes any value as plain text.
func inline(value *node) string {
	if value.isBlank() {
		return ""
	}
	if value.isScalar() {
		return strings.TrimSpace(value.text)
	}
	var parts []string
	separator := ", "
	for _, child := range value.children {
		if !child.isScalar() {
			separator = "; "
		}
		if text := inline(child); text != "" && value.is(kindObject) {
			parts = append(parts, child.key+": "+text)
		} else if text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, separator)
}
