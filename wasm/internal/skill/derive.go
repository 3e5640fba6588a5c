package skill

import (
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// identityKeys say which skill a file is, and not how it works.
var identityKeys = []string{"name", "description", "description_en", "description_zh", "introduction", "version", "zh", "aliases", "trigger", "triggers", "scope", "instruction"}

var usageSection = textutil.Pattern(`(?s)<!-- usage -->.*?<!-- endusage -->\s*`)

// WithInstruction is the text of a new skill that works as this Instructed one does, with an instruction of its own.
func WithInstruction(file, text, name string, instruction []string) string {
	const longestDescription = 120
	text, _ = textutil.Decode([]byte(text))
	l, entries := readKeys(file, text)
	lines := slices.Collect(strings.Lines(text))
	for _, e := range entries {
		if start := e.keyNode.Line - 1; slices.Contains(identityKeys, e.key) {
			clear(lines[start:l.front.endOfEntry(start)])
		}
	}
	// Go's escapes are YAML's too.
	description := textutil.Cut(textutil.OneLine(strings.Join(instruction, "; ")), longestDescription)
	head := []string{"---", "name: " + strconv.Quote(name), "description: " + strconv.Quote(description), "instruction:"}
	for _, line := range instruction {
		head = append(head, "  - "+strconv.Quote(line))
	}
	_, rest, _ := strings.Cut(usageSection().ReplaceAllString(strings.Join(lines, ""), ""), "---\n")
	return strings.Join(append(head, rest), "\n")
}
