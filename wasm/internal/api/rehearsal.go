package api

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

const (
	rehearsedRequest = `{"environment": {"models": {"endpoints": [{"id": "e", "baseURL": "http://rehearsal.invalid/v1"}], "default": {"endpoint": "e", "model": "m"}}},
		"request": {"skill": "todo-extractor", "input": {"selection": "张三下周五前写周报"}}}`
	rehearsedReply = `data: {"choices": [{"delta": {"content": "{\"todos\": [{\"action\": \"写周报\", \"owner\": \"张三\", \"deadline\": \"下周五前\"}]}"}, "finish_reason": "stop"}]}` + "\n\n"
)

// Rehearse makes a whole run that touches nothing, and writes its events. An idle instance so does ahead of time
// what a first run is slow for: it compiles patterns, fills the JSON caches and grows its memory.
func Rehearse(events io.Writer) error {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodPost, "/run", strings.NewReader(rehearsedRequest))
	if err != nil {
		return err
	}
	lines := json.NewEncoder(events)
	return Handler{Transport: understudy{}}.serve(request, func(data any) { _ = lines.Encode(frame{Data: data}) })
}

type understudy struct{}

func (understudy) RoundTrip(*http.Request) (*http.Response, error) {
	header := http.Header{"Content-Type": {"text/event-stream"}}
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(strings.NewReader(rehearsedReply))}, nil
}
