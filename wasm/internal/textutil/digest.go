package textutil

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is so many bytes of a hash of plain data, in hex. Users' files hold its results, so they must not change.
func Digest(bytes int, values ...any) string {
	sum := sha256.Sum256([]byte(JSON(values)))
	return hex.EncodeToString(sum[:bytes])
}
