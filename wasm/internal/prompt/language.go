package prompt

import (
	"unicode"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"
)

// language names the main language of a text: zh, ja, ko, or en for any other.
// It weighs characters against Latin words, since a Chinese note is often full of English terms.
func language(_ *rendering, v value.Value, _ arguments) value.Value {
	var han, kana, hangul, words int
	inWord := false
	for _, r := range plainText(v) {
		isOther := false
		switch {
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			kana++
		case unicode.Is(unicode.Hangul, r):
			hangul++
		default: // An address or an id is one word.
			isOther = unicode.IsLetter(r) || inWord && r < unicode.MaxASCII && !unicode.IsSpace(r)
		}
		if isOther && !inWord {
			words++
		}
		inWord = isOther
	}
	switch {
	case han+kana+hangul <= words:
		return value.FromString("en")
	case hangul > han+kana:
		return value.FromString("ko")
	case kana*5 > han:
		return value.FromString("ja")
	}
	return value.FromString("zh")
}
