package siyuan

import (
	"context"
	"encoding/base64"
	"net/http"

	"siyuan-copilot/wasm/internal/textutil"
)

// ProxyAddress is where to send a request for the kernel to pass on. It follows redirects, with the headers.
func (c *Client) ProxyAddress(address string, header http.Header) string {
	encode := base64.RawURLEncoding.EncodeToString
	return c.BaseURL + "/api/network/proxy?u=" + encode([]byte(address)) + "&h=" + encode([]byte(textutil.JSON(header)))
}

// RedirectOf has the kernel send an empty request, and returns where the server redirects it, if it does.
func (c *Client) RedirectOf(ctx context.Context, method, address string, header http.Header) (string, error) {
	headers := map[string]string{}
	for name := range header {
		headers[name] = header.Get(name)
	}
	data, err := get[struct{ Headers http.Header }](ctx, c, "network/forwardProxy",
		object{"url": address, "method": method, "payload": struct{}{}, "headers": []any{headers}, "redirect": false})
	return data.Headers.Get("Location"), err
}
