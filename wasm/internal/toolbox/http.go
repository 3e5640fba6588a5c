package toolbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/tool"
)

const maxResponseBytes = 2 << 20

var (
	errNoNetwork = diag.Define(diag.Error, "tools.no-network", "Web requests cannot be made here.", "此处无法发起网络请求。")
	errBadHeader = diag.Define(diag.Error, "tools.bad-header", "The header {name} cannot be sent.", "不能发送请求头 {name}。")
	errGetBody   = diag.Define(diag.Error, "tools.body-with-get", "A GET request cannot have a body.", "GET 请求不能带请求体。")
	errNoAnswer  = diag.Define(diag.Error, "tools.http-failed", "{host} did not answer: {cause}", "{host} 没有响应：{cause}")
	errCORS      = diag.Define(diag.Error, "tools.http-cors",
		"{host} does not let web pages read its answers (CORS).", "{host} 不允许网页读取其响应（CORS）。").
		WithFix("Use SiYuan's desktop app.", "请使用思源桌面端。").
		WithCommandFix("Use SiYuan's desktop app or the command line.")
	errRedirect = diag.Define(diag.Error, "tools.http-redirect",
		"{host} redirected the request, and redirects are not followed. {location}", "{host} 重定向了请求，而重定向不会被跟随。{location}")
	errStatus   = diag.Define(diag.Error, "tools.http-status", "{host} answered with HTTP {status}: {body}", "{host} 返回 HTTP {status}：{body}")
	errTooLarge = diag.Define(diag.Error, "tools.http-too-large", "The answer from {host} is larger than {limit} MB.", "{host} 的响应超过 {limit} MB。")
	errEncoding = diag.Define(diag.Error, "tools.http-not-text", "The answer from {host} is not UTF-8 text.", "{host} 的响应不是 UTF-8 文本。")

	sentForGood = diag.Words("What is sent cannot be called back.", "发出的内容无法收回。")
)

func httpTool() Builtin {
	return Builtin{
		asks: true, use: (*Set).httpRequest, needs: needsNothing,
		Name: "httpRequest", Description: "Send an HTTP request to one of this skill's hosts.",
		Params: tool.Params{
			{Name: "url", Kind: tool.Text},
			{Name: "method", Kind: tool.OneOf("GET", "POST", "PUT", "PATCH", "DELETE"), Optional: true},
			{Name: "headers", Kind: tool.TextMap, Optional: true},
			{Name: "body", Kind: tool.AnyText, Optional: true},
		},
	}
}

func (s *Set) httpRequest(ctx context.Context, args tool.Args) (tool.Result, error) {
	request, err := s.newRequest(args)
	if err != nil {
		return tool.Result{}, err
	}
	if s.host.Transport == nil {
		return tool.Result{}, errNoNetwork.New()
	}
	host := request.URL.Host
	s.turn.Lock()
	err = s.permit(ctx, "httpRequest "+host, tool.ConsentRequest{
		Tool: "httpRequest", Summary: diag.Words("Send a request to {host}", "向 {host} 发送请求", host),
		After: wording(request, args.Text("body")), Irreversible: &sentForGood,
		Covers: new(diag.Words("Allowing more than once covers every request to {host}, whatever it holds.", "允许不止一次，即允许发往 {host} 的每一个请求，不论内容。", host)),
	})
	s.turn.Unlock()
	if err != nil {
		return tool.Result{}, err
	}
	if runtime.GOOS == "js" {
		// fetch would add SiYuan's cookie and address.
		request.Header.Set("js.fetch:credentials", "omit")
		request.Header.Set("js.fetch:referrer", "")
	}
	ctx, cancel := s.timed(ctx)
	defer cancel()
	result, err := send(s.host.Transport, request.WithContext(ctx))
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result, err
}

func (s *Set) newRequest(args tool.Args) (*http.Request, error) {
	address, err := s.allowedURL(args.Text("url"))
	if err != nil {
		return nil, err
	}
	method, body := cmp.Or(args.Text("method"), http.MethodGet), args.Text("body")
	if method == http.MethodGet && body != "" {
		return nil, errGetBody.New()
	}
	request, err := http.NewRequest(method, address.String(), strings.NewReader(body))
	if err != nil {
		return nil, errBadURL.New(args.Text("url"))
	}
	for name, value := range args.Map("headers") {
		// A colon in a name would set one of fetch's options.
		plain := name != "" && strings.Trim(strings.ToLower(name), hostCharacters) == "" && !strings.ContainsAny(value, "\r\n\x00")
		if !plain || slices.Contains([]string{"cookie", "host"}, strings.ToLower(name)) {
			return nil, errBadHeader.New(name)
		}
		request.Header.Set(name, value)
	}
	return request, nil
}

// wording shows all that a request would send, with its address decoded so that text in it can be recognised.
func wording(request *http.Request, body string) string {
	lines := []string{request.Method + " " + readableURL(request.URL)}
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		lines = append(lines, name+": "+request.Header.Get(name))
	}
	if body != "" {
		lines = append(lines, "", body)
	}
	return strings.Join(lines, "\n")
}

func send(transport http.RoundTripper, request *http.Request) (tool.Result, error) {
	host := request.URL.Host
	response, err := transport.RoundTrip(request)
	if err != nil {
		var fetch interface{ BlockedByCORS() bool }
		if errors.As(err, &fetch) && fetch.BlockedByCORS() {
			return tool.Result{}, errCORS.New(host)
		}
		return tool.Result{}, errNoAnswer.New(host, err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	status, body := response.StatusCode, string(content)
	switch {
	case err != nil:
		err = errNoAnswer.New(host, err)
	// A browser hides a redirect behind the status 0.
	case status == 0 || status/100 == 3:
		err = errRedirect.New(host, response.Header.Get("Location"))
	case status >= http.StatusBadRequest:
		err = errStatus.New(host, status, siyuan.Excerpt(body, 500))
	case len(body) > maxResponseBytes:
		err = errTooLarge.New(host, maxResponseBytes>>20)
	case !isText(body):
		err = errEncoding.New(host)
	}
	return tool.Result{Summary: fmt.Sprintf("HTTP %d", status), Text: body, Data: map[string]any{"status": status, "body": body}}, err
}
