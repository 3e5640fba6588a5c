package skill

import (
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

func trimSpan(span diag.Span) diag.Span {
	text := strings.TrimRightFunc(span.Text(), isBlank)
	return span.Slice(len(text)-len(trimLeft(text)), len(text))
}

func trimLeft(s string) string { return strings.TrimLeftFunc(s, isBlank) }

// isBlank also covers the zero-width characters that come along with text copied from an editor.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func containsFold(list []string, word string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, word) })
}

func narrow(s string) string { return strings.Map(textutil.Narrow, s) }

// splitOn cuts at any of the separators and drops empty pieces.
func splitOn(s, separators string) []string {
	var pieces []string
	for piece := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if piece = strings.TrimSpace(piece); piece != "" {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}
