// Package siyuan talks to SiYuan's kernel: its files, notebooks, notes and blocks. Package workspace guards the writes.
package siyuan

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
)

const maxReplyBytes = 32 << 20

var (
	errUnreachable = diag.Define(diag.Error, "siyuan.unreachable",
		"SiYuan did not answer at {address}: {cause}", "无法连接 {address} 上的思源：{cause}").
		WithFix("Check that SiYuan is running there.", "请确认思源正在该地址运行。")
	errUnauthorized = diag.Define(diag.Error, "siyuan.unauthorized",
		"SiYuan refused the credentials (HTTP {status}).", "思源拒绝了凭据（HTTP {status}）。").
		WithFix("Unlock SiYuan, or reload its window.", "请解锁思源，或重新加载窗口。").
		WithCommandFix("Unlock SiYuan. For the command, set SIYUAN_TOKEN to the API token in SiYuan's settings.")
	errBadReply = diag.Define(diag.Error, "siyuan.bad-reply",
		"The answer to {endpoint} (HTTP {status}) is not one that SiYuan's API gives.", "{endpoint} 的响应（HTTP {status}）不是思源 API 的格式。").
		WithFix("Check the address, and that SiYuan is up to date.", "请检查地址，并确认思源已是较新版本。")
	errReplyTooLarge = diag.Define(diag.Error, "siyuan.reply-too-large",
		"The answer to {endpoint} is larger than {megabytes} MB.", "{endpoint} 的响应超过 {megabytes} MB。")
	errRefused = diag.Define(diag.Error, "siyuan.refused",
		"SiYuan refused {endpoint}: {reason} (code {code})", "思源拒绝了 {endpoint}：{reason}（代码 {code}）")
	errNoEffect = diag.Define(diag.Error, "siyuan.no-effect",
		"SiYuan accepted the request, but the change is not there.", "思源接受了请求，但更改并未生效。").
		WithFix("SiYuan's log may say why.", "思源的日志中可能有原因。")
	errNoData = diag.Define(diag.Error, "siyuan.no-data",
		"SiYuan answered {endpoint} with no data, so the call did not work.", "思源对 {endpoint} 没有返回数据，调用未成功。")
)

// Client reaches one kernel. In the plugin the session cookie stands in for Token.
type Client struct {
	BaseURL, Token string
	Transport      http.RoundTripper
	// Zone is the user's time zone, where that is not this device's.
	Zone *time.Location
	// These count the calls of FlushLater: all, and those that a Flush has followed. They are plain, so that a Client can be copied.
	flushesOwed, flushesMade uint32
}

// refusal keeps the kernel's own code and words beside the diagnostic.
type refusal struct {
	*diag.Diagnostic
	code   int
	reason string
}

func (r refusal) Unwrap() error { return r.Diagnostic }

// Call posts body to an endpoint under /api/, such as "block/getBlockDOM", and decodes the reply's data.
// The kernel answers many bad requests with code 0 and no data, so that is an error unless data is nil.
func (c *Client) Call(ctx context.Context, endpoint string, body, data any) error {
	status, reply, err := c.post(ctx, endpoint, body)
	if err != nil {
		return err
	}
	return decode(endpoint, status, reply, data)
}

func (c *Client) post(ctx context.Context, endpoint string, body any) (status int, reply []byte, err error) {
	if readsIndex(endpoint) {
		if err := c.CatchUp(ctx); err != nil {
			return 0, nil, err
		}
	}
	if body == nil {
		body = struct{}{}
	}
	payload, err := json.Marshal(body)
	if err != nil {
		return 0, nil, err
	}
	kind := "application/json"
	switch form := body.(type) {
	case url.Values:
		payload, kind = []byte(form.Encode()), "application/x-www-form-urlencoded"
	case upload:
		payload, kind = form.encode()
	}
	address := strings.TrimRight(c.BaseURL, "/") + "/api/" + endpoint
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(payload))
	if err != nil {
		return 0, nil, c.unreachable(ctx, err)
	}
	request.Header.Set("Content-Type", kind)
	if c.Token != "" {
		request.Header.Set("Authorization", "Token "+c.Token)
	}
	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return 0, nil, c.unreachable(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		return 0, nil, errUnauthorized.New(response.StatusCode)
	}
	reply, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return 0, nil, c.unreachable(ctx, err)
	}
	if len(reply) > maxReplyBytes {
		return 0, nil, errReplyTooLarge.New(endpoint, maxReplyBytes>>20)
	}
	return response.StatusCode, reply, nil
}

func (c *Client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return errUnreachable.New(c.BaseURL, err)
}

func decode(endpoint string, status int, reply []byte, data any) error {
	// gjson finds the data of a long reply in a fraction of the time.
	envelope := gjson.GetManyBytes(reply, "code", "msg", "data")
	switch code, message, given := envelope[0], envelope[1].Str, envelope[2]; {
	case code.Type != gjson.Number || !gjson.ValidBytes(reply):
		return errBadReply.New(endpoint, status)
	case code.Int() != 0:
		return refusal{errRefused.New(endpoint, message, int(code.Int())), int(code.Int()), message}
	case status != http.StatusOK:
		return errBadReply.New(endpoint, status)
	case data == nil:
		return nil
	case given.Type == gjson.Null:
		return errNoData.New(endpoint)
	case json.Unmarshal([]byte(given.Raw), data) != nil:
		return errBadReply.New(endpoint, status)
	}
	return nil
}

// object is a request's body.
type object = map[string]any

// get is Call for a caller that wants the data as a value.
func get[T any](ctx context.Context, c *Client, endpoint string, body any) (T, error) {
	var data T
	err := c.Call(ctx, endpoint, body, &data)
	return data, err
}

// Now reads the kernel's clock, which is the one that stamps its files.
func (c *Client) Now(ctx context.Context) (time.Time, error) {
	millis, err := get[int64](ctx, c, "system/currentTime", nil)
	return time.UnixMilli(millis), err
}

// TookEffect turns the check that follows a write into its error.
func TookEffect(done bool, err error) error {
	if err == nil && !done {
		return errNoEffect.New()
	}
	return err
}

// Version is such as "3.7.3".
func (c *Client) Version(ctx context.Context) (string, error) {
	return get[string](ctx, c, "system/version", nil)
}

// Notify shows plain text in SiYuan's window, for so many milliseconds or else the usual time.
func (c *Client) Notify(ctx context.Context, text string, millis int) (map[string]any, error) {
	// SiYuan draws a message as HTML, images included.
	body := object{"msg": html.EscapeString(text)}
	if millis > 0 {
		body["timeout"] = millis
	}
	return get[object](ctx, c, "notification/pushMsg", body)
}
