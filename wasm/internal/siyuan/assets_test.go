package siyuan

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestOnlyAFreshFileIsWaitedFor(t *testing.T) {
	const now = 1_000_000
	for updated, want := range map[int]string{now - 1000: "a & b", now - 60_000: ""} {
		var lookUps atomic.Int32
		kernel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			data := fmt.Sprintf(`{"updated":%d}`, updated)
			if strings.HasSuffix(r.URL.Path, "currentTime") {
				data = fmt.Sprint(now)
			} else if strings.HasSuffix(r.URL.Path, "ByPath") && lookUps.Add(1) > 1 {
				data = `{"assetContent":{"content":"a &amp; b"}}`
			}
			_, _ = fmt.Fprintf(w, `{"code":0,"data":%s}`, data)
		}))
		t.Cleanup(kernel.Close)
		asset, _ := AssetAt("assets/a.pdf?page=2")
		client := &Client{BaseURL: kernel.URL, Transport: http.DefaultTransport}
		if text, indexed, err := client.IndexedText(t.Context(), asset); text != want || indexed != (want != "") || err != nil {
			t.Errorf("got %q, %t, %v; want %q", text, indexed, err, want)
		}
	}
}
