package model

import (
	"strings"

	"github.com/tidwall/gjson"
)

// halves rejoins an emoji whose two UTF-16 escapes came in different chunks, as from a gateway written in JavaScript.
type halves struct{ first string }

func (h *halves) text(field gjson.Result) string {
	if field.Type != gjson.String {
		return ""
	}
	raw := h.first + field.Raw[1:len(field.Raw)-1]
	at := max(len(raw)-len(`\ud83d`), 0)
	last := strings.ToLower(raw[at:])
	backslashes := at - len(strings.TrimRight(raw[:at], `\`))
	if h.first = ""; last >= `\ud800` && last <= `\udbff` && backslashes%2 == 0 {
		raw, h.first = raw[:at], raw[at:]
	}
	return gjson.Parse(`"` + raw + `"`).Str
}
