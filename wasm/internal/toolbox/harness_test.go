package toolbox_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

// bench is a host whose user gives scripted answers, and whose network only records.
type bench struct {
	*testing.T
	toolbox.Host
	files fstest.MapFS
	place toolbox.Place
	// answers are given in order, and then Deny.
	answers  []tool.Decision
	asked    []tool.ConsentRequest
	journal  []workspace.JournalEntry
	reported []string
	web      *web
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, files: fstest.MapFS{}, web: &web{}}
	b.Host = toolbox.Host{
		Transport: b.web, Scripts: script.New(),
		Wrote:   func(entry workspace.JournalEntry) { b.journal = append(b.journal, entry) },
		Granted: func(grant tool.Grant) { b.Grants = append(b.Grants, grant) },
		Consent: func(_ context.Context, request tool.ConsentRequest) (tool.Decision, error) {
			b.asked = append(b.asked, request)
			if len(b.answers) == 0 {
				return tool.Deny, nil
			}
			answer := b.answers[0]
			b.answers = b.answers[1:]
			return answer, nil
		},
	}
	return b
}

func (b *bench) write(name, content string) { b.files[name] = &fstest.MapFile{Data: []byte(content)} }

// declare writes ID/SKILL.md. Its time-out is long, so that a slow machine fails no test.
func (b *bench) declare(id, frontmatter string) {
	if !strings.Contains(frontmatter, "tool_timeout") {
		frontmatter += "\ntool_timeout: 60"
	}
	b.write(id+"/SKILL.md", fmt.Sprintf("---\nname: %s\ndescription: d\n%s\n---\nDo it.", id, frontmatter))
}

func (b *bench) places() library.Places {
	return library.Places{User: b.files, KnownTools: toolbox.Known()}
}

func (b *bench) open(session *toolbox.Session, id string, nested bool, extras ...toolbox.Extra) *toolbox.Set {
	b.Helper()
	loaded, err := b.places().Find(b.Context(), id, nil)
	if err == nil {
		err = loaded.Diagnostics.Err()
	}
	if err != nil {
		b.Fatal(err)
	}
	tools, err := session.Bind(b.Context(), loaded, b.place, nested, extras...)
	if err != nil {
		b.Fatal(err)
	}
	return tools
}

// start begins a new run of a skill.
func (b *bench) start(id string) *toolbox.Set {
	b.Helper()
	return b.open(toolbox.NewSession(b.Host), id, false)
}

func (b *bench) bind(frontmatter string) *toolbox.Set {
	b.Helper()
	b.declare("s", frontmatter)
	return b.start("s")
}

// calls takes a name, then its arguments, and so on.
func (b *bench) calls(tools *toolbox.Set, namesAndArguments ...string) []tool.Trace {
	var calls []model.ToolCall
	for pair := range slices.Chunk(namesAndArguments, 2) {
		calls = append(calls, model.ToolCall{Name: pair[0], Arguments: pair[1]})
	}
	return tools.Call(b.Context(), calls, func(trace tool.Trace) { b.reported = append(b.reported, trace.Name) })
}

func (b *bench) works(tools *toolbox.Set, name, arguments string) tool.Trace {
	b.Helper()
	trace := b.calls(tools, name, arguments)[0]
	if !trace.OK {
		b.Fatalf("%s %s: %s", name, arguments, trace.Result)
	}
	return trace
}

// fails checks that both the user and the model are told.
func (b *bench) fails(tools *toolbox.Set, name, arguments, code string) tool.Trace {
	b.Helper()
	trace := b.calls(tools, name, arguments)[0]
	if trace.OK || !hasCode(trace, code) || !strings.HasPrefix(trace.Result, "Error: ") {
		b.Errorf("%s %s: want %s, got %s\n%s", name, arguments, code, trace.Result, trace.Diagnostics.Report())
	}
	return trace
}

func hasCode(trace tool.Trace, code string) bool {
	return strings.Contains(trace.Diagnostics.Report(), "["+code+"]")
}

func (b *bench) equal(got, want any) {
	b.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		b.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

func (b *bench) holds(text, part string) {
	b.Helper()
	if !strings.Contains(text, part) {
		b.Errorf("%q is not in:\n%s", part, text)
	}
}

// web opens no connection. It answers with serve, or else with "ok".
type web struct {
	mu       sync.Mutex
	requests []*http.Request
	serve    func(*http.Request) (*http.Response, error)
}

func (w *web) RoundTrip(request *http.Request) (*http.Response, error) {
	w.mu.Lock()
	w.requests = append(w.requests, request)
	w.mu.Unlock()
	if w.serve != nil {
		return w.serve(request)
	}
	return response(http.StatusOK, "ok"), nil
}

func response(status int, body string) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}
}
