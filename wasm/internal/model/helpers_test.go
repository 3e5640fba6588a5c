package model_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

const key = "sk-test/0123456789+abcdef"

// transport answers in memory, so that a test can name any host and cut a body anywhere.
type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// wire is a client whose server answers with the replies in order, and then with the last one again.
type wire struct {
	*model.Client
	// lists holds the body for a GET, by the end of its host and path.
	lists    map[string]string
	requests []modeltest.Request
	gets     []string
}

func newWire(replies ...modeltest.Reply) *wire {
	w := &wire{lists: map[string]string{"/v1/models": `{"data":[{"id":"qwen2.5:7b"},{"id":"llama3:8b"}]}`}}
	w.Client = &model.Client{RetryDelay: time.Millisecond, Transport: transport(func(r *http.Request) (*http.Response, error) {
		recorder := httptest.NewRecorder()
		if r.Method == http.MethodGet {
			w.list(recorder, r)
			return recorder.Result(), nil
		}
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/api/network/forwardProxy" {
			_, _ = io.WriteString(recorder, `{"code":0,"data":{"status":404}}`)
			return recorder.Result(), nil
		}
		request := modeltest.Request{Request: r, JSON: gjson.ParseBytes(body)}
		w.requests = append(w.requests, request)
		replies[min(len(w.requests), len(replies))-1](recorder, request)
		return recorder.Result(), nil
	})}
	return w
}

func (w *wire) list(response http.ResponseWriter, r *http.Request) {
	w.gets = append(w.gets, r.URL.String())
	for end, body := range w.lists {
		if strings.HasSuffix(r.URL.Host+r.URL.Path, end) {
			_, _ = io.WriteString(response, body)
			return
		}
	}
	http.NotFound(response, r)
}

// sent returns what a gjson path finds in each request's body.
func (w *wire) sent(path string) []string {
	found := []string{}
	for _, request := range w.requests {
		found = append(found, request.JSON.Get(path).Raw)
	}
	return found
}

func targetAt(baseURL string) model.Target {
	return model.Target{Endpoint: model.Endpoint{ID: "e", BaseURL: baseURL, APIKey: key}, Model: "qwen2.5"}
}

var target = targetAt("http://models.test/v1")

func asking(text string) model.Request {
	return model.Request{Messages: []model.Message{model.Say("user", text)}}
}

func withTools(names ...string) model.Request {
	request := asking("hi")
	for _, name := range names {
		request.Tools = append(request.Tools, model.ToolSchema{Name: name})
	}
	return request
}

// outcome is all that a caller sees of one Stream.
type outcome struct {
	model.Reply
	err              error
	shown, reasoning string
	// everShown includes the text that was taken back.
	everShown string
	notices   diag.List
}

func stream(t testing.TB, client *model.Client, target model.Target, request model.Request) (o outcome) {
	o.Reply, o.err = client.Stream(t.Context(), target, request, func(delta model.Delta) {
		if delta.Restart {
			o.shown = ""
		}
		o.shown += delta.Text
		o.everShown += delta.Text
		o.reasoning += delta.Reasoning
		if delta.Notice != nil {
			o.notices = append(o.notices, delta.Notice)
		}
	})
	return o
}

func codes(list diag.List) string {
	var all []string
	for _, d := range list {
		all = append(all, d.Code)
	}
	return strings.Join(all, " ")
}

func code(err error) string { return codes(diag.From(err)) }

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func contains(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q is not in:\n%s", part, text)
	}
}
