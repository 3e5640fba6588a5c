package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"syscall"
	"time"

	"siyuan-copilot/wasm/internal/diag"
)

const proxyHeaderPrefix = "Siyuan-Proxy-"

// Proxies reports whether calls to the endpoint go through SiYuan's kernel. Headers that need it take that way
// unasked only to a kernel on this machine, where no reverse proxy logs the key.
func (c *Client) Proxies(e Endpoint) bool {
	return c.KernelURL != "" && (e.viaKernel || e.needsKernel && Endpoint{BaseURL: c.KernelURL}.Local())
}

// send posts body to a path under the base URL, or gets the path when body is nil.
// Any status but success comes back as a *refusal.
func (c *Client) send(ctx context.Context, e Endpoint, relative string, body []byte) (io.ReadCloser, error) {
	e.viaKernel = c.Proxies(e)
	request, err := c.newRequest(ctx, e, relative, body)
	if err != nil {
		return nil, err
	}
	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return nil, c.connectionFailure(e, request, err)
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	const longestErrorBody = 64 << 10
	text, _ := io.ReadAll(io.LimitReader(response.Body, longestErrorBody)) // the status is enough to go on
	// A browser hides a redirect behind the status 0.
	refused := newRefusal(e, cmp.Or(response.StatusCode, http.StatusTemporaryRedirect), hide(string(text), proxyParameters(e, request)))
	header := response.Header
	if e.viaKernel {
		if header = relayedHeaders(header); len(header) == 0 && !refused.is(http.StatusRequestEntityTooLarge) { // that is a reverse proxy's limit
			return nil, kernelFailure(e, refused)
		}
	}
	refused.retryAfter = retryAfter(header)
	return nil, refused
}

func (c *Client) newRequest(ctx context.Context, e Endpoint, relative string, body []byte) (*http.Request, error) {
	u, err := e.base()
	if err != nil {
		return nil, err
	}
	header, err := credentials(e, u)
	if err != nil {
		return nil, err
	}
	u.User, u.Path = nil, path.Join("/", u.Path, relative)
	address := u.String()
	if e.viaKernel {
		// An empty POST also finds a redirect that only a POST gets, but may count against the server's limits.
		// It is spent where the user did not choose this route.
		probe := http.MethodGet
		if e.needsKernel && body != nil {
			probe = http.MethodPost
		}
		if len(e.secrets()) > 0 && c.leadsElsewhere(ctx, probe, u, header) {
			return nil, newRefusal(e, http.StatusTemporaryRedirect, "")
		}
		address = c.kernel().ProxyAddress(address, header)
		header = http.Header{}
	}
	method, content := http.MethodGet, io.Reader(nil)
	if body != nil {
		method, content = http.MethodPost, bytes.NewReader(body)
		header.Set("Content-Type", "application/json")
	}
	request, err := http.NewRequestWithContext(ctx, method, address, content)
	if err != nil {
		return nil, badAddress.New()
	}
	request.Header = header
	return request, nil
}

// credentials holds only what the server needs, since each further header can fail a CORS preflight.
func credentials(e Endpoint, u *url.URL) (http.Header, error) {
	header := http.Header{}
	switch key := e.key(); {
	case key != "" && isAzure(u):
		header.Set("Api-Key", key)
	case key != "":
		header.Set("Authorization", "Bearer "+key)
	case u.User != nil:
		header.Set("Authorization", "Basic "+basicCredentials(u))
	}
	if e.isAnthropic() {
		header.Set("Anthropic-Dangerous-Direct-Browser-Access", "true")
		header.Set("Anthropic-Version", "2023-06-01")
		header.Set("X-Api-Key", e.key())
	}
	for name, value := range e.Headers {
		header.Set(name, strings.TrimSpace(value))
	}
	for name := range header {
		if strings.ContainsFunc(name+header.Get(name), func(r rune) bool { return r < ' ' || r > '~' && (!e.viaKernel || !e.needsKernel) }) {
			return nil, unsendableKey.New(e.Label())
		}
	}
	return header, nil
}

// proxyParameters are secrets too: they hold the key, only encoded.
func proxyParameters(e Endpoint, request *http.Request) []secret {
	if !e.viaKernel {
		return nil
	}
	query := request.URL.Query()
	return []secret{{text: query.Get("u")}, {text: query.Get("h")}}
}

func (c *Client) connectionFailure(e Endpoint, request *http.Request, err error) error {
	cause := e.redact(hide(err.Error(), proxyParameters(e, request)))
	var fetch interface{ BlockedByCORS() bool }
	switch {
	case e.viaKernel:
		return proxyFailed.New(e.Label(), diag.Cause(cause))
	case wasDropped(err):
		return endedEarly.New(e.Label())
	case !errors.As(err, &fetch) || !fetch.BlockedByCORS():
		return unreachable(e, cause)
	case c.allowsPage(e, request):
		return &lostCall{endedEarly.New(e.Label()), request}
	}
	return c.blocked(e)
}

// wasDropped tells a server that hung up, as one does on a connection that it thinks idle, from one that is not there.
func wasDropped(err error) bool {
	// Windows has numbers of its own for these, which syscall names only there.
	const windowsAborted, windowsReset = syscall.Errno(10053), syscall.Errno(10054)
	return errors.Is(err, windowsAborted) || errors.Is(err, windowsReset) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) ||
		strings.Contains(err.Error(), "server closed idle connection") // net/http does not export this one
}

func unreachable(e Endpoint, cause string) error {
	if e.Local() {
		return notRunning.New(e.Address(), diag.Cause(cause))
	}
	return noConnection.New(e.Address(), diag.Cause(cause))
}

// kernelFailure words an answer that came from the kernel itself, not from the server behind it.
func kernelFailure(e Endpoint, refused *refusal) error {
	if refused.status == http.StatusBadGateway {
		return unreachable(e, refused.message)
	}
	return proxyFailed.New(e.Label(), refused.summary())
}

func relayedHeaders(header http.Header) http.Header {
	relayed := http.Header{}
	for name, values := range header {
		if original, ok := strings.CutPrefix(http.CanonicalHeaderKey(name), proxyHeaderPrefix); ok {
			relayed[original] = values
		}
	}
	return relayed
}

func retryAfter(header http.Header) time.Duration {
	const aYear = 365 * 24 * 3600 // keeps an absurd figure from overflowing
	var wait float64
	if millis, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		wait = millis / 1000
	} else if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = time.Until(date).Seconds()
	} else {
		wait, _ = strconv.ParseFloat(header.Get("Retry-After"), 64)
	}
	if wait > 0 {
		return time.Duration(min(wait, aYear) * float64(time.Second))
	}
	return 0
}
