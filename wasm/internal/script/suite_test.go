package script

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
)

// patience is a time limit that no busy machine reaches.
const patience = time.Minute

type expectation struct {
	Data              any
	Error, Code, Logs string
	Line              int
	Timeout           float64
}

func suiteAPI(_ context.Context, action string, params json.RawMessage) (json.RawMessage, error) {
	question := gjson.GetBytes(params, "question").Str
	switch {
	case action != "askUser":
		return nil, fmt.Errorf("%s is not granted", action)
	case question == "broken":
		return nil, errors.New("nobody is there")
	case question == "slow":
		time.Sleep(4 * time.Second)
	}
	return json.Marshal(map[string]string{"text": question})
}

func TestSuite(t *testing.T) {
	suite, err := txtar.ParseFile("testdata/suite.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range suite.Files {
		t.Run(file.Name, func(t *testing.T) {
			source := string(file.Data)
			var want expectation
			if err := json.Unmarshal([]byte(source[strings.LastIndex(source, "\n// ")+4:]), &want); err != nil {
				t.Fatal(err)
			}
			var logs []string
			outcome, err := New().Run(t.Context(), Job{
				File: file.Name, Source: source, Params: json.RawMessage(`{"keyword": "支付"}`), API: suiteAPI,
				Timeout: cmp.Or(time.Duration(want.Timeout*float64(time.Second)), patience),
				Log:     func(line string) { logs = append(logs, line) },
			})
			want.check(t, outcome, err)
			mustMatch(t, cmp.Or(want.Logs, "^$"), strings.Join(logs, "\n"))
		})
	}
}

func (want expectation) check(t *testing.T, outcome Outcome, err error) {
	t.Helper()
	if want.Code != "" {
		problem, ok := errors.AsType[*diag.Diagnostic](err)
		if !ok || problem.Code != want.Code || problem.Line != want.Line {
			t.Fatalf("got %+v and %v, want %s on line %d", outcome, err, want.Code, want.Line)
		}
		mustMatch(t, want.Error, problem.Message)
		return
	}
	var data any
	_ = json.Unmarshal(outcome.Data, &data) // No data stays nil.
	if err != nil || outcome.Success != (want.Error == "") || !reflect.DeepEqual(data, want.Data) {
		t.Fatalf("got success %v, data %s, error %q and %v; want %+v", outcome.Success, outcome.Data, outcome.Error, err, want)
	}
	mustMatch(t, want.Error, outcome.Error)
}

func mustMatch(t *testing.T, pattern, text string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("%q does not match %s", text, pattern)
	}
}
