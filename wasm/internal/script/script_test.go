package script

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/diag"
)

func TestDescribeReadsExportsAndCallsNothing(t *testing.T) {
	const body = `() => { throw new Error("called") }`
	for source, want := range map[string]string{
		`module.exports = ` + body + `; module.exports.description = "d"; module.exports.parameters = {type: "object"}`: `{"description":"d","parameters":{"type":"object"}}`,
		`export default ` + body + `; export const description = "说明"`:                                                  `{"description":"说明"}`,
		`export default Object.assign(` + body + `, {description: "d"})`:                                                `{"description":"d"}`,
		`window.siyuan.api.push_msg({}); module.exports = ` + body:                                                      `{}`,
	} {
		outcome, err := New().Run(t.Context(), Job{File: "a.js", Source: source, Describe: true, Timeout: patience,
			API: func(context.Context, string, json.RawMessage) (json.RawMessage, error) {
				t.Error("describing reached the API")
				return nil, nil
			}})
		if err != nil || string(outcome.Data) != want {
			t.Errorf("%s: got %s and %v, want %s", source, outcome.Data, err, want)
		}
	}
}

func TestCallsArriveInOrderEvenUnawaited(t *testing.T) {
	var got []string
	_, err := New().Run(t.Context(), Job{
		File: "a.js", Timeout: patience,
		Source: `module.exports = () => { siyuan.api.append_block({data: "甲"}); siyuan.api.get_version(); return 1 }`,
		API: func(_ context.Context, action string, params json.RawMessage) (json.RawMessage, error) {
			got = append(got, action+string(params))
			return nil, nil
		},
	})
	if want := []string{`append_block{"data":"甲"}`, `get_version{}`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestStopEndsTheScriptAndItsCalls(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	calls := 0
	_, err := New().Run(ctx, Job{
		File: "a.js", Timeout: patience, Source: `module.exports = () => Promise.all([siyuan.api.a(), siyuan.api.b()])`,
		API: func(context.Context, string, json.RawMessage) (json.RawMessage, error) {
			calls++
			stop()
			return nil, nil
		},
	})
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

func TestStopEndsAnEndlessLoop(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), time.Second)
	defer stop()
	_, err := New().Run(ctx, Job{File: "a.js", Timeout: time.Hour, Source: `for (;;);`})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAFileSavedOnWindowsShowsTheSameLine(t *testing.T) {
	source := "\uFEFFmodule.exports = () => {\r\n\r\n\t  missing();\r\n};\r\n"
	_, err := New().Run(t.Context(), Job{File: "tools/我的 工具.JS", Source: source, Timeout: patience})
	want := "tools/我的 工具.JS:3:4: error: The script failed: ReferenceError: missing is not defined [script.threw]\n" +
		"    3 | \t  missing();\n      | \t  ^\n"
	if got := diag.From(err).Report(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestNativeEnginesStayOutOfTheWasm(t *testing.T) {
	list := exec.Command("go", "list", "-deps", ".")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	packages, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"goja", "esbuild"} {
		if strings.Contains(string(packages), name) {
			t.Errorf("the wasm build imports %s", name)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		if _, err := New().Run(b.Context(), Job{File: "a.ts", Source: `export default (): number => 1`}); err != nil {
			b.Fatal(err)
		}
	}
}
