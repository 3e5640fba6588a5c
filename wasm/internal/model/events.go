package model

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	maxReplyBytes = 2 << 20
	// maxEventBytes fits a whole reply in one event, even with every byte escaped.
	maxEventBytes = 6*maxReplyBytes + 64<<10
)

// event is one server-sent event, or a body that was not sent as events.
type event struct {
	name, data string
	// bare is true for data outside any event: a plain JSON reply, or a page of some other service.
	bare bool
	// last is true when the input ended before the event did.
	last bool
}

// readEvents hands over each event until the input ends or handle returns an error.
func readEvents(body io.Reader, handle func(event) error) error {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEventBytes)
	lines.Split(splitLines())
	framer := framer{handle: handle}
	for lines.Scan() {
		if err := framer.line(strings.TrimPrefix(lines.Text(), "\uFEFF")); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return replyTooLarge.New()
	}
	framer.event.last = true
	if err := framer.dispatch(); err != nil {
		return err
	}
	return lines.Err()
}

// splitLines ends a line at LF, CR or CRLF, without waiting to see what follows a CR.
func splitLines() bufio.SplitFunc {
	searched, afterCR := 0, false
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && bytes.HasPrefix(data, []byte("\n")) {
			start = 1
		}
		searched = max(searched, start)
		if i := bytes.IndexAny(data[searched:], "\r\n"); i >= 0 {
			end := searched + i
			searched, afterCR = 0, data[end] == '\r'
			return end + 1, data[start:end], nil
		}
		if atEOF && len(data) > start {
			searched, afterCR = 0, false
			return len(data), data[start:], nil
		}
		searched = len(data)
		return 0, nil, nil
	}
}

type framer struct {
	handle func(event) error
	event  event
	data   strings.Builder
}

func (f *framer) line(line string) error {
	field, value, _ := strings.Cut(line, ":")
	switch {
	case f.event.bare:
		return f.add(line)
	case strings.TrimSpace(line) == "":
		return f.dispatch()
	case field == "" || field == "id" || field == "retry":
		return nil
	case field == "event":
		f.event.name = strings.TrimSpace(value)
		return nil
	case field == "error": // older llama.cpp
		f.event.name = field
	case field != "data":
		f.event.bare, value = true, line
	}
	return f.add(value)
}

// add hands over a line that is whole by itself at once, since some gateways send no blank lines.
func (f *framer) add(line string) error {
	whole := f.data.Len() == 0 && (strings.TrimSpace(line) == "[DONE]" || isJSON(line))
	f.data.WriteString(line)
	f.data.WriteByte('\n')
	switch {
	case f.data.Len() > maxEventBytes:
		return replyTooLarge.New()
	case whole:
		return f.dispatch()
	}
	return nil
}

func (f *framer) dispatch() error {
	e := f.event
	e.data = strings.TrimSpace(f.data.String())
	f.event = event{}
	f.data.Reset()
	if e.data == "" {
		return nil
	}
	return f.handle(e)
}

func opensJSON(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

func isJSON(text string) bool { return opensJSON(text) && gjson.Valid(text) }
