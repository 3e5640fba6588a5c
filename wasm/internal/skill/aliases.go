package skill

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var fixedAliases = diag.Define(diag.Error, "skill.fixed-aliases", "the aliases of {file} cannot be changed without harm to its other keys", "无法在不影响其他字段的情况下修改 {file} 的 aliases").
	WithFix("Write `aliases:` on a line of its own.", "请把 `aliases:` 单独写成一行。")

// WithAliases returns a skill's text with these aliases in place of its own. Every other line stays as it is.
func WithAliases(file, text string, aliases []string) (string, error) {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	var entryText string
	if len(aliases) > 0 {
		entryText = "aliases: " + textutil.JSON(aliases) + newline
	}
	before, entries := readKeys(file, text)
	lines := slices.Collect(strings.Lines(text))
	start, end, anchored := len(before.front.lines), len(before.front.lines), false
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.key == "aliases" }); i >= 0 {
		start, anchored = entries[i].keyNode.Line-1, entries[i].Anchor != ""
		end = before.front.endOfEntry(start)
	} else if end == 0 && entryText != "" {
		entryText = "---" + newline + entryText + "---" + newline
	}
	if anchored || end > len(lines) { // a lone \r ends a line only for the loader
		return "", fixedAliases.New(file)
	}
	changed := strings.Join(slices.Replace(lines, start, end, entryText), "")

	after, left := readKeys(file, changed)
	lost := slices.ContainsFunc(entries, func(e entry) bool {
		return e.key != "aliases" && !slices.ContainsFunc(left, func(other entry) bool { return other.key == e.key })
	})
	if lost || !slices.Equal(after.Aliases, aliases) {
		return "", fixedAliases.New(file)
	}
	return changed, nil
}

// readKeys lists the frontmatter's entries, and reads the aliases alone.
func readKeys(file, text string) (*loader, []entry) {
	l := &loader{Skill: &Skill{}}
	text, _ = textutil.Decode([]byte(text))
	l.file = diag.WholeFile(file, text)
	l.splitFrontmatter()
	entries := l.entries(entry{Node: l.parseFrontmatter()}, keyNames...)
	for _, e := range entries {
		if e.key == "aliases" && !e.isEmpty() {
			l.readField(e)
		}
	}
	return l, entries
}

// endOfEntry is the index after an entry's last line. Comments below it are about the next.
func (f frontmatter) endOfEntry(start int) int {
	end := start + 1
	for i := end; i < len(f.lines) && !opensEntry(f.lines[i].text); i++ {
		if line := strings.TrimSpace(f.lines[i].text); line != "" && line[0] != '#' {
			end = i + 1
		}
	}
	return end
}
