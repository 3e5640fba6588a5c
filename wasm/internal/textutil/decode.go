package textutil

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads a file's bytes as UTF-8, or as UTF-16 after its byte-order mark, and ends each line with \n.
// When they are not text, it returns what comes before the fault, and false.
func Decode(data []byte) (text string, ok bool) {
	decoded, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	text, _, binary := strings.Cut(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), "\x00")
	return text, err == nil && !binary
}
