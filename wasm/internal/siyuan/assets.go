package siyuan

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/markdown"
)

// Asset is a file that a note links to, under the assets folder of the workspace or of a notebook.
type Asset struct {
	// Path begins with "assets/". Link is the same as the note spells it, which may be percent-encoded.
	Path, Link string
	// notebook is named by the links of an encrypted one.
	notebook string
}

// AssetAt is false of an address that leads anywhere else.
func AssetAt(address string) (asset Asset, ok bool) {
	link, query, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(address, "./"), "/"), "?")
	link, _, _ = strings.Cut(link, "#")
	asset = Asset{Path: link, Link: link}
	if decoded, err := url.PathUnescape(link); err == nil {
		asset.Path = decoded
	}
	if values, _ := url.ParseQuery(query); markdown.IsID(values.Get("box")) {
		asset.notebook = values.Get("box")
	}
	return asset, strings.HasPrefix(asset.Path, "assets/") && fs.ValidPath(asset.Path) && !strings.ContainsAny(asset.Path, "\\\x00")
}

// spellings has the link too, since a file's name may itself hold a percent sign, and SiYuan's editor stores OCR text by the link.
func (a Asset) spellings() []string {
	if a.Link == a.Path {
		return []string{a.Path}
	}
	return []string{a.Path, a.Link}
}

// Extension is in lower case, without its dot.
func (a Asset) Extension() string { return strings.ToLower(strings.TrimPrefix(path.Ext(a.Path), ".")) }

// ReadAsset gives the file's first bytes, up to one more than limit. It asks as the editor does, so the kernel finds a
// notebook's own assets, decrypts, and follows no link out of the folder. A file that is not there is fs.ErrNotExist.
func (c *Client) ReadAsset(ctx context.Context, asset Asset, limit int64) ([]byte, error) {
	for _, name := range asset.spellings() {
		address := strings.TrimRight(c.BaseURL, "/") + "/" + (&url.URL{Path: name}).EscapedPath()
		if asset.notebook != "" {
			address += "?box=" + asset.notebook
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return nil, c.unreachable(ctx, err)
		}
		if c.Token != "" {
			request.Header.Set("Authorization", "Token "+c.Token)
		}
		response, err := c.Transport.RoundTrip(request)
		if err != nil {
			return nil, c.unreachable(ctx, err)
		}
		content, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
		switch _ = response.Body.Close(); {
		case err != nil:
			return nil, c.unreachable(ctx, err)
		case response.StatusCode == http.StatusOK:
			return content, nil
		case response.StatusCode != http.StatusNotFound:
			return nil, errRefused.New(asset.Path, http.StatusText(response.StatusCode), response.StatusCode)
		}
	}
	return nil, fs.ErrNotExist
}

// RecognisedText is what SiYuan's OCR has stored for a picture. It starts no OCR.
func (c *Client) RecognisedText(ctx context.Context, asset Asset) (string, error) {
	for _, name := range asset.spellings() {
		data, err := get[struct{ Text string }](ctx, c, "asset/getImageOCRText", object{"path": name})
		if err != nil || strings.TrimSpace(data.Text) != "" {
			return data.Text, err
		}
	}
	return "", nil
}

// IndexedText is a file's text from SiYuan's index of assets, as one line. It waits for a file that has only just been added.
// A file that is not there is fs.ErrNotExist.
func (c *Client) IndexedText(ctx context.Context, asset Asset) (text string, indexed bool, err error) {
	const fresh, pause = 20 * time.Second, 300 * time.Millisecond
	var giveUp time.Time
	for {
		for _, name := range asset.spellings() {
			data, err := get[struct{ AssetContent *struct{ Content string } }](ctx, c, "search/getAssetContentByPath", object{"path": name})
			if err != nil {
				return "", false, err
			} else if data.AssetContent != nil {
				return html.UnescapeString(data.AssetContent.Content), true, nil
			}
		}
		if giveUp.IsZero() {
			age, err := c.assetAge(ctx, asset)
			if err != nil {
				return "", false, err
			}
			giveUp = time.Now().Add(fresh - max(age, 0))
		}
		if time.Now().After(giveUp) || asset.notebook != "" {
			return "", false, nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return "", false, context.Cause(ctx)
		}
	}
}

func (c *Client) assetAge(ctx context.Context, asset Asset) (time.Duration, error) {
	name := asset.Path
	if asset.notebook != "" {
		name += "?box=" + asset.notebook
	}
	file, err := get[struct{ Updated int64 }](ctx, c, "asset/statAsset", object{"path": name})
	if _, refused := errors.AsType[refusal](err); refused {
		return 0, fs.ErrNotExist
	} else if err != nil {
		return 0, err
	}
	now, err := c.Now(ctx)
	return now.Sub(time.UnixMilli(file.Updated)), err
}
