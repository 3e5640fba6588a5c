package model_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// slowStream gives an event every 50 ms on synctest's clock, and ends after count of them unless that is 0.
type slowStream struct {
	event       func(n int) string
	count, sent int
	pending     string
}

func (s *slowStream) Read(p []byte) (int, error) {
	if s.pending == "" {
		time.Sleep(50 * time.Millisecond)
		if s.pending = sse(s.event(s.sent)); s.sent == s.count && s.count > 0 {
			s.pending = sse(stop, done)
		}
		s.sent++
	}
	n := copy(p, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}

func always(event string) func(int) string { return func(int) string { return event } }

func TestAModelThatRepeatsItselfIsStopped(t *testing.T) {
	for name, c := range map[string]struct {
		event      func(int) string
		mostEvents int
	}{
		"a sentence":     {always(content("And so we go round once more. ")), 700},
		"Chinese":        {always(content("我们再检查一遍。")), 800},
		"a long passage": {func(n int) string { return content(fmt.Sprintf("Step %d of my plan is this. ", n%50)) }, 800},
		"blank lines":    {always(content("\n  ")), 900},
		"a table's row":  {always(content("| the same | row again | and again |\n")), 2100},
		"a counted list": {func(n int) string { return content(fmt.Sprintf("%d. Check the whole of the list once more.\n", n)) }, 4000},
		"reasoning":      {always(delta(`{"reasoning":"Wait, let me check again. "}`)), 400},
		"in tags": {func(n int) string {
			return content(strings.Repeat("<think>", 1-min(n, 1)) + "Wait, let me check again. ")
		}, 800},
		"arguments": {always(calls(`{"id":"a","function":{"name":"find","arguments":"\"the same words\", "}}`)), 900},
		"calls":     {always(calls(`{"function":{"name":"find","arguments":"{\"q\":\"the same words\"}"}}`)), 800},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				body := &slowStream{event: c.event}
				o := stream(t, clientOf(func() io.Reader { return body }), target, withTools("find"))
				equal(t, fmt.Sprint("after ", body.sent, " events"), []any{code(o.err), body.sent <= c.mostEvents}, []any{"chat.repeats", true})
			})
		})
	}
}

func TestAnAnswerOfDistinctItemsIsStoppedEarly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		body, request := &slowStream{event: always(content(`{"action":"paint the fence"},`))}, asking("List the todos.")
		request.Distinct = true
		o := stream(t, clientOf(func() io.Reader { return body }), target, request)
		equal(t, fmt.Sprint("after ", body.sent, " events"), []any{code(o.err), body.sent <= 320}, []any{"chat.repeats", true}) // the time of grace
	})
}

func TestARightAnswerMayRepeat(t *testing.T) {
	const line = "I will not talk in class.\n"
	for name, c := range map[string]struct {
		prompt, piece string
		count         int
	}{
		"equal rows":          {"Make a blank timesheet.", "| | | 0 | none |\n", 3000},
		"as many as asked":    {"Write it 3,000 times.", line, 3000},
		"asked in Chinese":    {"抄写3000遍", line, 3000},
		"an echo":             {"Correct: " + strings.Repeat("spam and eggs, ", 4000), "spam and eggs, ", 4000},
		"a translation":       {"翻译：" + strings.Repeat("上课不许说话。", 3000), line, 3000},
		"a row for each line": {"Classify:\n" + strings.Repeat("ok\n", 2000), `{"mood":"positive","sure":true},`, 2000},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				body := &slowStream{event: always(content(c.piece)), count: c.count}
				o := stream(t, clientOf(func() io.Reader { return body }), target, asking(c.prompt))
				equal(t, "the outcome", []any{code(o.err), len(o.Message.Text())}, []any{"", c.count * len(c.piece)})
			})
		})
	}
}
