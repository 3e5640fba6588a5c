package textutil

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsHan is true of a Chinese character.
func IsHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// Letters is a text with only its letters and digits.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// CountHan counts a text's Chinese characters.
func CountHan(text string) (count int) {
	for _, r := range text {
		if IsHan(r) {
			count++
		}
	}
	return count
}

// IsASCII is true of a text whose characters take one byte each.
func IsASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

// FirstRune is 0 for an empty text.
func FirstRune(text string) rune {
	r, size := utf8.DecodeRuneInString(text)
	return r * rune(min(size, 1))
}

// LastRune is 0 for an empty text.
func LastRune(text string) rune {
	r, size := utf8.DecodeLastRuneInString(text)
	return r * rune(min(size, 1))
}
