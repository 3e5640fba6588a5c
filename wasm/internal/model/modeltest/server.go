// Package modeltest is a scripted OpenAI-compatible server for tests.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Model is the one model that a Server lists.
const Model = "scripted"

// Request is one call to /chat/completions.
type Request struct {
	*http.Request
	JSON gjson.Result
}

// Prompt joins the content of all messages.
func (r Request) Prompt() string {
	var contents []string
	for _, content := range r.JSON.Get("messages.#.content").Array() {
		contents = append(contents, content.Str)
	}
	return strings.Join(contents, "\n")
}

// Reply answers one request. One that depends on the request can call another Reply.
type Reply func(w http.ResponseWriter, r Request)

// Server answers with its replies in order, and then with the last one again.
type Server struct {
	// URL is the base URL, ending in /v1.
	URL string

	server   *httptest.Server
	replies  []Reply
	mu       sync.Mutex
	requests []Request
}

// New starts a server on loopback, to stop when the test ends. A *testscript.Env fits as Cleanup(env.Defer).
func New(t interface{ Cleanup(func()) }, replies ...Reply) *Server {
	s := &Server{replies: replies}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.complete)
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"object":"list","data":[{"id":%q}]}`, Model)
	})
	s.server = httptest.NewServer(mux)
	s.URL = s.server.URL + "/v1"
	t.Cleanup(func() {
		s.server.CloseClientConnections()
		s.server.Close()
	})
	return s
}

// Cleanup lets any function that defers work stand in for a test.
type Cleanup func(func())

// Cleanup defers f.
func (c Cleanup) Cleanup(f func()) { c(f) }

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a request that was cut short shows in the test's own checks
	request := Request{Request: r, JSON: gjson.ParseBytes(body)}
	s.mu.Lock()
	reply := s.replies[min(len(s.requests), len(s.replies)-1)]
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	reply(w, request)
}

// Requests returns the calls so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Events streams each as the data of one event, and adds nothing.
func Events(events ...string) Reply {
	return func(w http.ResponseWriter, _ Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, data := range events {
			fmt.Fprintf(w, "data: %s\n\n", data)
			w.(http.Flusher).Flush()
		}
	}
}

// Done is the event that ends a stream.
const Done = "[DONE]"

// Delta is an event with the given JSON as its delta.
func Delta(delta string) string { return `{"choices":[{"index":0,"delta":` + delta + `}]}` }

// Content is an event with a piece of the answer.
func Content(text string) string { return Delta(`{"content":` + quote(text) + `}`) }

// Reasoning is an event with a piece of the reasoning, in a field of its own.
func Reasoning(text string) string { return Delta(`{"reasoning_content":` + quote(text) + `}`) }

// Finish is an event with a finish reason.
func Finish(reason string) string {
	return `{"choices":[{"index":0,"delta":{},"finish_reason":` + quote(reason) + `}]}`
}

// Usage is an event with token counts.
func Usage(prompt, completion int) string {
	return fmt.Sprintf(`{"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, prompt, completion)
}

// Text streams a whole answer in the given pieces.
func Text(pieces ...string) Reply {
	var events []string
	for _, piece := range pieces {
		events = append(events, Content(piece))
	}
	return Events(append(events, Finish("stop"), Done)...)
}

// Calls asks for tools, given as a name, then its JSON arguments, and so on.
func Calls(namesAndArguments ...string) Reply {
	var events []string
	for call := range slices.Chunk(namesAndArguments, 2) {
		events = append(events, Delta(fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":"call_%[1]d","type":"function","function":{"name":%s,"arguments":%s}}]}`,
			len(events), quote(call[0]), quote(call[1]))))
	}
	return Events(append(events, Finish("tool_calls"), Done)...)
}

// Status answers with a plain body and headers, given as a name, then its value, and so on.
func Status(status int, body string, headers ...string) Reply {
	return func(w http.ResponseWriter, _ Request) {
		for header := range slices.Chunk(headers, 2) {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Error answers with an error in OpenAI's form.
func Error(status int, message string, headers ...string) Reply {
	return Status(status, `{"error":{"message":`+quote(message)+`}}`, headers...)
}

// Stall streams the events and then stays silent. It calls hungUp, which may be nil, when the client leaves.
func Stall(hungUp func(), events ...string) Reply {
	return func(w http.ResponseWriter, r Request) {
		Events(events...)(w, r)
		<-r.Context().Done()
		if hungUp != nil {
			hungUp()
		}
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}
