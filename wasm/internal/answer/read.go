package answer

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Read finds the JSON in a reply and validates it. The error's text is fit to send back to the model.
// A reply that is cut off, or whose data is spread over several values, is refused whole.
func (s *Spec) Read(reply string) (json.RawMessage, error) {
	var accepted json.RawMessage
	failure, related := diag.List{noJSON.New()}, false
	for at := 0; ; {
		found, ok := nextJSON(reply, at)
		if !ok {
			break
		}
		at = found.end
		switch {
		case found.fault != nil && (accepted != nil || cutOff.Matches(found.fault)):
			return nil, diag.List{found.fault}
		case found.fault != nil:
			failure, related = diag.List{found.fault}, true
		case !s.concerns(found.value) && (accepted != nil || related):
		default:
			data, problems := s.check(found.value)
			if accepted != nil && !bytes.Equal(accepted, data) {
				return nil, diag.List{severalJSON.New()}
			}
			accepted, failure, related = data, problems, s.concerns(found.value)
		}
	}
	if accepted == nil {
		return nil, failure
	}
	return accepted, nil
}

// concerns tells an attempt at the answer from other JSON, such as the schema said back.
func (s *Spec) concerns(value *node) bool {
	isSchema := value.get("type").is(kindString) && value.get("properties").is(kindObject) && !s.names["properties"]
	return !isSchema && (value.is(kindArray) || value.contains(func(part *node) bool { return s.names[strings.ToLower(part.key)] }))
}

// candidate is a stretch of a reply that is meant as JSON: a value, or a fault.
type candidate struct {
	value *node
	fault *diag.Diagnostic
	end   int
}

// nextJSON never looks at a byte twice, nor inside a value, so a whole item of a broken list is not taken for the answer.
func nextJSON(reply string, at int) (candidate, bool) {
	for {
		skipped := strings.IndexAny(reply[at:], "{[")
		if skipped < 0 {
			return candidate{}, false
		}
		start := at + skipped
		r := reader{text: reply, at: start}
		value := r.value(0)
		end := r.at
		// Without a key it may be prose: "- [ ] task", "[1]".
		meant := r.sawKey || startsLine(reply[:start]) && (r.fault == nil && endsLine(reply[end:]) || r.fault != nil && len(value.children) > 1)
		switch {
		case cutOff.Matches(r.problem()) && (meant || startsLine(reply[:start])):
			return candidate{fault: r.fault, end: len(reply)}, true
		case meant && r.fault != nil:
			return candidate{fault: r.fault, end: max(balancedEnd(reply, start), end)}, true
		case meant && continues(reply[end:]):
			return candidate{fault: severalJSON.New(), end: len(reply)}, true
		case meant:
			return candidate{value: value, end: end}, true
		}
		at = max(end, start+1)
	}
}

func (r *reader) problem() error {
	if r.fault == nil {
		return nil
	}
	return r.fault
}

func startsLine(before string) bool {
	before = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(before, " \t"), "json"), "`")
	return before == "" || slices.ContainsFunc([]string{"\n", ":", "："}, func(end string) bool { return strings.HasSuffix(before, end) })
}

func endsLine(after string) bool {
	after = strings.TrimLeft(after, " \t\r`")
	return after == "" || after[0] == '\n'
}

// continues reports whether more members or items follow a value that was closed too early.
func continues(after string) bool {
	after, hasComma := strings.CutPrefix(strings.TrimLeft(after, " \t\r\n]}"), ",")
	return hasComma && strings.IndexAny(strings.TrimLeft(after, " \t\r\n")+"{", `"{[`) == 0
}

// balancedEnd finds where broken JSON ends, by its brackets alone.
func balancedEnd(reply string, start int) int {
	depth, inString := 0, false
	for i := start; i < len(reply); i++ {
		switch c := reply[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(reply)
}
