package markdown

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Link turns each [[ID]] outside code into a reference. An id that title does not find stays text, with a warning.
// Each id is looked up once, and none after a failure.
func Link(text string, title func(id string) (string, bool, error)) (string, diag.List) {
	if !strings.Contains(text, "[[") {
		return text, nil
	}
	l := linker{title: title, known: map[string]string{}}
	lines := sourceLines(text)
	for _, b := range parse(lines, false, nil) {
		for i := b.start; i < b.end && (b.kind == paragraph || b.kind == heading); i++ {
			lines[i] = l.line(lines[i])
		}
	}
	return strings.Join(lines, "\n"), l.notices
}

type linker struct {
	title   func(id string) (string, bool, error)
	known   map[string]string // id to what is written for it
	failed  bool
	notices diag.List
}

func (l *linker) line(line string) string {
	const length = len("[[]]") + idLength
	var out strings.Builder
	var spans codeSpans
	for at := 0; at < len(line); {
		end := at + 1
		switch rest := line[at:]; {
		case rest[0] == '\\':
			end = min(at+2, len(line))
		case rest[0] == '`':
			end = max(spans.end(line, at), at+len(run(rest)))
		case strings.HasPrefix(rest, "[[") && startsWithID(rest[2:]) && strings.HasPrefix(rest[2+idLength:], "]]"):
			out.WriteString(l.reference(rest[2 : 2+idLength]))
			at += length
			continue
		}
		out.WriteString(line[at:end])
		at = end
	}
	return out.String()
}

func (l *linker) reference(id string) string {
	const mostWarnings = 10
	if _, seen := l.known[id]; seen {
		return l.known[id]
	}
	if l.known[id] = "[[" + id + "]]"; l.failed {
		return l.known[id]
	}
	switch title, found, err := l.title(id); {
	case err != nil:
		l.failed, l.notices = true, append(l.notices, lookupFailed.New(err))
	case found:
		l.known[id] = Reference(id, title)
	case len(l.notices) < mostWarnings:
		l.notices = append(l.notices, unknownBlock.New(id))
	}
	return l.known[id]
}
