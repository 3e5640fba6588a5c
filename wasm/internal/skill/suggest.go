package skill

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Suggest makes the nearest candidate, if one is near, the diagnostic's fix.
// A diagnostic that points at the word also gets its line mended.
func Suggest(d *diag.Diagnostic, word string, candidates []string) *diag.Diagnostic {
	if nearest := diag.Nearest(word, candidates); nearest != "" {
		mend(d.Suggesting(nearest), word, nearest)
	}
	return d
}

// mend sets FixedLine by replacing the first `old` at or after the diagnostic's column.
func mend(d *diag.Diagnostic, old, replacement string) {
	line := []rune(d.SourceLine)
	column := min(max(d.Column-1, 0), len(line))
	if rest := string(line[column:]); strings.Contains(rest, old) && !strings.HasSuffix(rest, "…") {
		d.FixedLine = string(line[:column]) + strings.Replace(rest, old, replacement, 1)
	}
}
