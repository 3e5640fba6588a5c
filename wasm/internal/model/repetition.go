package model

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"siyuan-copilot/wasm/internal/textutil"
)

// How many bytes of one passage over and over make a loop, beside twice the prompt's length.
const (
	blankLoop     = 2 << 10
	distinctLoop  = 512
	reasoningLoop = 8 << 10
	textLoop      = 16 << 10
	tableLoop     = 64 << 10
	// countingLoop is for passages that differ in their digits.
	countingLoop = 128 << 10
)

const (
	fewestRounds = 6
	// fewestPieces spares a reply that comes in a few large pieces: that one is finished already.
	fewestPieces = 48
	// A fast reply costs little to wait for, so it is not looked at until it has taken this long or grown this large.
	graceTime, graceBytes = 15 * time.Second, 256 << 10
)

// loopWatch spots a model that writes one passage without end. It looks only when the text has grown
// by an eighth, which keeps the cost linear.
type loopWatch struct {
	// usual is the length of a loop that is no table and not blank.
	usual          int
	text           strings.Builder
	pieces, lookAt int
	began          time.Time
}

func (w *loopWatch) add(piece string) {
	if piece == "" {
		return
	}
	if w.pieces++; w.pieces == 1 {
		w.began = time.Now()
	}
	w.text.WriteString(piece)
}

// check returns the error for a loop, or nil.
func (w *loopWatch) check(request Request) error {
	text := w.text.String()
	shortest := blankLoop
	if request.Distinct {
		shortest = distinctLoop
	}
	if w.pieces < fewestPieces || len(text) < max(w.lookAt, shortest) || len(text) < graceBytes && time.Since(w.began) < graceTime {
		return nil
	}
	w.lookAt = len(text) + len(text)/8
	passage, rounds := repeatedEnd(text)
	limit := w.usual
	switch {
	case strings.TrimSpace(passage) == "":
		limit = blankLoop
	case strings.Count(passage, "|") > 1 || strings.Contains(passage, "</t"):
		limit = tableLoop
	}
	looping := isLoop(passage, rounds, limit, request) || request.Distinct && len(passage)*rounds >= distinctLoop
	if !looping && len(text) > countingLoop {
		passage, rounds = repeatedEnd(strings.Map(withoutDigits, text))
		looping = isLoop(passage, rounds, countingLoop, request)
	}
	if !looping {
		return nil
	}
	const shown = 40
	return repeats.New(textutil.Cut(excerpt(passage), shown), rounds)
}

func withoutDigits(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

var countAskedFor = textutil.Pattern(`(?i)(\d[\d,]*)(?:[ -](?:\w+ ){0,2}(?:times|rows?|lines?|copies|items|entries|cells)\b| ?[遍次行条个份])`)

// isLoop leaves room for all that a prompt can call for: its own text again, a row for each of its lines, or a count that it names.
func isLoop(passage string, rounds, limit int, request Request) bool {
	if len(passage)*rounds < limit {
		return false
	}
	prompt := request.prompt()
	wanted := strings.Count(prompt, "\n")
	for _, match := range countAskedFor().FindAllStringSubmatch(prompt, -1) {
		count, _ := strconv.Atoi(strings.ReplaceAll(match[1], ",", "")) // too many digits is the largest count
		wanted = max(wanted, count)
	}
	return len(passage)*rounds >= limit+2*len(prompt) && rounds/2 > wanted
}

// repeatedEnd finds the longest end of the text that is one passage many times over. It is the
// failure function of Knuth, Morris and Pratt, read backwards.
func repeatedEnd(text string) (passage string, rounds int) {
	last := len(text) - 1
	border := make([]int32, len(text))
	for i, k := 1, 0; i < len(text); i++ {
		for k > 0 && text[last-i] != text[last-k] {
			k = int(border[k-1])
		}
		if text[last-i] == text[last-k] {
			k++
		}
		border[i] = int32(k)
		if period := i + 1 - k; i+1 >= fewestRounds*period {
			passage, rounds = text[last-i:last-i+period], (i+1)/period
		}
	}
	return passage, rounds
}
