package model

import (
	"context"
	"net/http"
	"strings"
	"time"
)

// A browser fails a call in the same way whether CORS blocked it or its connection closed.
// These calls, which hold no note text, tell the two apart.

// lostCall is a call that got no response in a browser, from a server that lets the page read other responses.
type lostCall struct {
	error
	request *http.Request
}

func (l *lostCall) Unwrap() error { return l.error }

// allowsPage reports whether the page may read a response to a request with the same headers, and so the same preflight.
func (c *Client) allowsPage(e Endpoint, failed *http.Request) bool {
	list, err := c.newRequest(failed.Context(), e, "/models", nil)
	if err != nil {
		return false
	}
	return c.responds(failed.Context(), http.MethodGet, list.URL.String(), failed.Header, "") ||
		failed.Method != http.MethodGet && c.responds(failed.Context(), http.MethodGet, failed.URL.String(), failed.Header, "")
}

// hidesErrors reports whether the server does answer such a call, but leaves CORS headers off a refusal.
func (c *Client) hidesErrors(ctx context.Context, failed *http.Request) bool {
	const refusable = `{"messages":[]}`
	opaque := http.Header{"js.fetch:mode": {"no-cors"}}
	return c.responds(ctx, failed.Method, failed.URL.String(), opaque, refusable) &&
		!c.responds(ctx, failed.Method, failed.URL.String(), failed.Header, refusable)
}

func (c *Client) responds(ctx context.Context, method, address string, header http.Header, body string) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return false
	}
	request.Header = header.Clone()
	response, err := c.Transport.RoundTrip(request)
	if err == nil {
		response.Body.Close()
	}
	return err == nil
}

func (c *Client) blocked(e Endpoint) error {
	if c.KernelURL == "" {
		return blockedOnPage.New(e.Label())
	}
	blocked := blockedInSiYuan.New(e.Label())
	blocked.File = e.origin()
	return blocked
}
