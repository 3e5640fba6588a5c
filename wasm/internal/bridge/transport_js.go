package bridge

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall/js"
	"time"
)

// optionPrefix marks a header that is really a fetch option, as in net/http's own js transport.
const optionPrefix = "js.fetch:"

const probeTimeout = 3 * time.Second

// Transport is fetch as an http.RoundTripper. net/http's own would add 7 MB to the engine.
type Transport struct{}

// FetchError is a request that got no response. A browser does not say why.
type FetchError struct {
	cause  error
	origin string
}

func (e *FetchError) Error() string { return e.cause.Error() }

// BlockedByCORS tells a server that the page may not read from one that is not there: only the
// first answers an opaque request. That request goes to the server's root and carries no key.
func (e *FetchError) BlockedByCORS() bool {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	options := map[string]any{"method": "HEAD", "mode": "no-cors", "credentials": "omit", "cache": "no-store"}
	_, err := Await(ctx, js.Global().Call("fetch", e.origin, options))
	return err == nil
}

// RoundTrip streams the response. Closing its body, or ending the request's context, closes the connection.
func (Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	options, err := fetchOptions(req)
	if err != nil {
		return nil, err
	}
	controller := js.Global().Get("AbortController").New()
	options["signal"] = controller.Get("signal")
	ctx, cancel := context.WithCancel(req.Context())
	context.AfterFunc(ctx, func() { controller.Call("abort") })

	response, err := Await(ctx, js.Global().Call("fetch", req.URL.String(), options))
	if err != nil {
		if ctx.Err() == nil {
			err = &FetchError{cause: err, origin: req.URL.Scheme + "://" + req.URL.Host + "/"}
		}
		cancel()
		return nil, err
	}
	status := response.Get("status").Int()
	body := &responseBody{ctx: ctx, cancel: cancel}
	if stream := response.Get("body"); stream.Truthy() {
		body.reader = stream.Call("getReader")
	}
	return &http.Response{
		Status:        fmt.Sprintf("%d %s", status, http.StatusText(status)),
		StatusCode:    status,
		Header:        responseHeader(response),
		Body:          body,
		ContentLength: -1,
		Request:       req,
	}, nil
}

func fetchOptions(req *http.Request) (map[string]any, error) {
	options := map[string]any{"method": req.Method}
	headers := []any{}
	for name, values := range req.Header {
		for _, value := range values {
			if option, ok := strings.CutPrefix(strings.ToLower(name), optionPrefix); ok {
				options[option] = value
			} else {
				headers = append(headers, []any{name, value})
			}
		}
	}
	options["headers"] = headers
	// A round tripper follows no redirect: fetch would take a key's header along. An opaque request has none, and must follow.
	if options["mode"] != "no-cors" {
		options["redirect"] = "manual"
	}
	if req.Body == nil || req.Body == http.NoBody {
		return options, nil
	}
	defer req.Body.Close()
	content, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	body := js.Global().Get("Uint8Array").New(len(content))
	js.CopyBytesToJS(body, content)
	options["body"] = body
	return options, nil
}

func responseHeader(response js.Value) http.Header {
	header := http.Header{}
	// Each value that crosses from JavaScript is costly, so all come as one string. No header can hold a line break.
	joined := js.Global().Get("Array").Call("from", response.Get("headers")).Call("flat").Call("join", "\n").String()
	for fields := strings.Split(joined, "\n"); len(fields) >= 2; fields = fields[2:] {
		header.Add(fields[0], fields[1])
	}
	return header
}

type responseBody struct {
	ctx     context.Context
	cancel  context.CancelFunc
	reader  js.Value
	pending []byte
}

func (b *responseBody) Read(p []byte) (int, error) {
	for len(b.pending) == 0 {
		if !b.reader.Truthy() {
			return 0, io.EOF
		}
		step, err := Await(b.ctx, b.reader.Call("read"))
		if err != nil {
			return 0, err
		}
		if step.Get("done").Bool() {
			return 0, io.EOF
		}
		chunk := step.Get("value")
		b.pending = make([]byte, chunk.Length())
		js.CopyBytesToGo(b.pending, chunk)
	}
	n := copy(p, b.pending)
	b.pending = b.pending[n:]
	return n, nil
}

func (b *responseBody) Close() error {
	b.cancel()
	return nil
}
