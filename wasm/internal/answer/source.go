package answer

import (
	"bytes"
	"index/suffixarray"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/textutil"
)

// sourceText tells whether the input holds a value, word for word.
type sourceText struct {
	sources []string
	folded  []byte
	midWord []bool // for each byte of folded
	found   map[string]bool
	index   *suffixarray.Index
}

// holds scans for the first few values. For many, an index keeps the time linear.
func (t *sourceText) holds(value string) bool {
	const mostScans = 200
	folded := fold(value)
	if found, seen := t.found[folded]; seen || folded == "" {
		return found || folded == ""
	}
	switch len(t.found) {
	case 0:
		t.foldSources()
	case mostScans:
		t.index = suffixarray.New(t.folded)
	}
	// "Tom" is not in "tomorrow", nor "2日" in "12日".
	isWhole := func(start int) bool { return !t.midWord[start] && !t.midWord[start+len(folded)] }
	found := false
	if t.index != nil {
		found = slices.ContainsFunc(t.index.Lookup([]byte(folded), -1), isWhole)
	}
	for at := 0; t.index == nil && !found; at++ {
		skipped := bytes.Index(t.folded[at:], []byte(folded))
		if skipped < 0 {
			break
		}
		at += skipped
		found = isWhole(at)
	}
	t.found[folded] = found
	return found
}

func (t *sourceText) foldSources() {
	t.found = map[string]bool{}
	for _, source := range t.sources {
		previous := ' '
		for _, r := range source {
			if folded := foldRune(r); folded >= 0 {
				t.midWord = append(t.midWord, sameWord(previous, textutil.Narrow(r)))
				t.midWord = append(t.midWord, make([]bool, utf8.RuneLen(folded)-1)...)
				t.folded = utf8.AppendRune(t.folded, folded)
			}
			previous = textutil.Narrow(r)
		}
		// No folded value has a space, so none can span two sources.
		t.folded, t.midWord = append(t.folded, ' '), append(t.midWord, false)
	}
}

func sameWord(a, b rune) bool {
	return unicode.IsDigit(a) && unicode.IsDigit(b) || unicode.Is(unicode.Latin, a) && unicode.Is(unicode.Latin, b)
}

// fold drops what a faithful copy may change: case, width, spacing, the kind of dash, Markdown's marks and a mention's @.
func fold(text string) string { return strings.Map(foldRune, text) }

func foldRune(r rune) rune {
	switch r = textutil.Narrow(r); {
	case unicode.IsSpace(r) || r >= '\u200b' && r <= '\u200d' || r == '\ufeff' || strings.ContainsRune("*_`\\@", r):
		return -1
	case r == '’':
		return '\''
	case unicode.Is(unicode.Pd, r):
		return '-'
	}
	return unicode.ToLower(r)
}
