package model

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
)

var notFollowed = diag.Define(diag.Info, "chat.redirect-not-followed",
	"{said}. A redirect is not followed, since the key and the text would go along: enter the address that it leads to",
	"{said}。为避免密钥和文本被一并带走，不会跟随重定向，请填写它最终指向的地址")

// leadsElsewhere reports whether the server redirects to another host. SiYuan's streaming proxy would follow with
// the key, so this asks first through its other proxy, which can be told not to. It sends no text.
func (c *Client) leadsElsewhere(ctx context.Context, method string, address *url.URL, header http.Header) bool {
	headers := map[string]string{}
	for name := range header {
		headers[name] = header.Get(name)
	}
	order, _ := json.Marshal(map[string]any{"url": address.String(), "method": method, "payload": struct{}{}, "headers": []any{headers}, "redirect": false}) // strings cannot fail
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.KernelURL+"/api/network/forwardProxy", bytes.NewReader(order))
	if err != nil {
		return false
	}
	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return false // the call itself will fail, and say why
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	next, err := address.Parse(gjson.GetBytes(reply, "data.headers.Location.0").Str)
	return err != nil || next.Host != address.Host || next.Scheme != address.Scheme
}
