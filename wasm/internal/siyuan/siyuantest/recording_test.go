package siyuantest

import (
	"fmt"
	"net/http"
	"testing"
)

// witness takes the failures of a replay.
type witness struct {
	*testing.T
	failures []string
	cleanups []func()
}

func (w *witness) Errorf(format string, values ...any) {
	w.failures = append(w.failures, fmt.Sprintf(format, values...))
}
func (w *witness) Failed() bool     { return w.failures != nil }
func (w *witness) Cleanup(f func()) { w.cleanups = append(w.cleanups, f) }

func TestAReplayFailsUnlessTheRequestsAreTheSame(t *testing.T) {
	const fresh, stored, start = "20261229171158-abc1234", moment + "-0000001", " Token " + token + " "
	write := func(text string) [2]string { return [2]string{"transactions", fresh + " 20261229171158 " + text} }
	read := [2]string{"read", fresh}
	for name, c := range map[string]struct {
		requests [][2]string
		fails    bool
	}{
		"the same, with its own ids and times": {[][2]string{write("a"), read}, false},
		"another text":                         {[][2]string{write("b"), read}, true},
		"another order":                        {[][2]string{read, write("a")}, true},
		"one less":                             {[][2]string{write("a")}, true},
		"one more":                             {[][2]string{write("a"), read, read}, true},
	} {
		w := &witness{T: t}
		kernel := replay(w, []exchange{
			{`/api/transactions` + start + `"` + stored + " " + moment + ` a"`, `{"code":0,"data":"` + stored + `"}`, http.StatusOK},
			{`/api/read` + start + `"` + stored + `"`, `{"code":0,"data":"` + stored + `"}`, http.StatusOK},
		})
		for _, request := range c.requests {
			var id string
			if err := kernel.Call(t.Context(), request[0], request[1], &id); err == nil && id != fresh {
				t.Errorf("%s: the reply has the id %s", name, id)
			}
		}
		for _, cleanup := range w.cleanups {
			cleanup()
		}
		if w.Failed() != c.fails {
			t.Errorf("%s: the failures are %q", name, w.failures)
		}
	}
}
