package textutil

import "unicode"

// IsUnspaced is true of a script whose words cannot be told by spaces. Korean counts, since it joins particles to them.
func IsUnspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || r == 'ー'
}
