package model

import (
	"context"
	"net/http"
	"net/url"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
)

var notFollowed = diag.Define(diag.Info, "chat.redirect-not-followed",
	"{said}. A redirect is not followed, since the key and the text would go along: enter the address that it leads to",
	"{said}。为避免密钥和文本被一并带走，不会跟随重定向，请填写它最终指向的地址")

// leadsElsewhere reports whether the server redirects to another host. SiYuan's streaming proxy would follow with
// the key, so this asks first through its other proxy, which can be told not to. It sends no text.
func (c *Client) leadsElsewhere(ctx context.Context, method string, address *url.URL, header http.Header) bool {
	location, err := c.kernel().RedirectOf(ctx, method, address.String(), header)
	if err != nil {
		return false // the call itself will fail, and say why
	}
	next, err := address.Parse(location)
	return err != nil || next.Host != address.Host || next.Scheme != address.Scheme
}

func (c *Client) kernel() *siyuan.Client {
	return &siyuan.Client{BaseURL: c.KernelURL, Transport: c.Transport}
}
