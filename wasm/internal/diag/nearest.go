package diag

import "strings"

// Nearest returns the candidate that word is most likely a misspelling of, or "" when none is close.
func Nearest(word string, candidates []string) string {
	const longestName = 64
	typed := []rune(strings.ToLower(word))
	if len(typed) > longestName {
		return ""
	}
	best, bestDistance := "", min(len(typed)/4+1, 3)+1
	for _, candidate := range candidates {
		if distance := editDistance(typed, []rune(strings.ToLower(candidate))); distance < bestDistance && distance < len(typed) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			substitution := diagonal
			if a[i] != b[j] {
				substitution++
			}
			diagonal, row[j+1] = row[j+1], min(substitution, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Suggesting makes a name, unless that is empty, the diagnostic's fix.
func (d *Diagnostic) Suggesting(nearest string) *Diagnostic {
	if nearest != "" {
		d.Fix = Words("Did you mean {nearest}?", "是不是 {nearest}？", nearest)
	}
	return d
}
