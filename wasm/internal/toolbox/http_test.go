package toolbox_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/tool"
)

const webSkill = "tools: [httpRequest]\nhosts: [api.example.com, '*.cdn.example', 'lab.example:8443']"

func get(url string) string { return fmt.Sprintf(`{"url":%q}`, url) }

func TestRequestIsShownWholeAndCarriesNoCredentials(t *testing.T) {
	b := newBench(t)
	b.kernelOver("http://kernel.test:41000")
	b.answers = []tool.Decision{tool.AllowOnce}
	trace := b.works(b.bind(webSkill), "httpRequest",
		`{"url":"https://API.example.com/v1?q=%E7%A7%98%E5%AF%86 词","method":"POST","headers":{"x-key":"k"},"body":"text"}`)
	b.equal(string(trace.Data), `{"body":"ok","status":200}`)
	b.equal(b.asked[0].After, "POST https://api.example.com/v1?q=秘密 词\nX-Key: k\n\ntext")
	b.equal(b.asked[0].Irreversible != nil, true)
	sent := b.web.requests[0]
	body, _ := io.ReadAll(sent.Body)
	b.equal([]any{sent.URL.RawQuery, sent.Header, string(body)}, "[q=%E7%A7%98%E5%AF%86%20%E8%AF%8D map[X-Key:[k]] text]")
}

func TestOnlyDeclaredHostsAreReached(t *testing.T) {
	b := newBench(t)
	tools := b.bind(webSkill)
	for code, urls := range map[string][]string{
		"tools.undeclared-host": {
			"https://other.example/", "https://api.example.com.other.example/", "https://xapi.example.com/", "https://api.example.com:8443/",
			"https://cdn.example/", "https://xcdn.example/", "https://lab.example/", "https://other.example/api.example.com", "https://other.example#.cdn.example",
		},
		"tools.bad-url": {"https://api.example.com@other.example/", `https://other.example\.cdn.example/`, "file:///notes", "api.example.com", "/api/query/sql"},
		"tools.denied":  {"https://api.example.com/", "https://api.example.com:443/", "https://a.b.cdn.example/", "https://lab.example:8443/"},
	} {
		for _, url := range urls {
			b.fails(tools, "httpRequest", get(url), code)
		}
	}
	for _, header := range []string{`"Cookie":"a"`, `"host":"a"`, `"js.fetch:credentials":"include"`, `"A":"b\r\nC: d"`} {
		b.fails(tools, "httpRequest", `{"url":"https://api.example.com","headers":{`+header+`}}`, "tools.bad-header")
	}
	b.equal([]int{len(b.asked), len(b.web.requests)}, []int{4, 0})
}

func TestKernelIsNeverReachedEvenWhenDeclared(t *testing.T) {
	for kernel, hosts := range map[string][]string{
		"http://kernel.test:41000": {"kernel.test:41000", "alias.test:41000", "alias.test:6806", "alias.test:06806", "alias.test:6808"},
		"https://kernel.test":      {"kernel.test", "kernel.test:443", "localhost", "a.localhost", "192.0.2.1", "[2001:db8::1]"},
	} {
		b := newBench(t)
		b.kernelOver(kernel)
		tools := b.bind("tools: [httpRequest]\nhosts: [api.example.com, '" + strings.Join(hosts, "', '") + "']")
		for _, host := range hosts {
			b.fails(tools, "httpRequest", get("http://"+host+"/api/system/version"), "tools.kernel-host")
		}
		b.fails(tools, "httpRequest", get("https://api.example.com"), "tools.denied")
		b.equal(len(b.web.requests), 0)
	}
}

func TestBadAnswersAreFailures(t *testing.T) {
	b := newBench(t)
	b.answers = []tool.Decision{tool.AllowRun}
	tools := b.bind(webSkill)
	for code, answer := range map[string]*http.Response{
		"tools.http-redirect": response(http.StatusFound, ""), "tools.http-status": response(http.StatusNotFound, "gone"),
		"tools.http-too-large": response(http.StatusOK, strings.Repeat("a", 2<<20+1)), "tools.http-not-text": response(http.StatusOK, "\xff\xfe"),
	} {
		b.web.serve = func(*http.Request) (*http.Response, error) { return answer, nil }
		b.fails(tools, "httpRequest", get("https://api.example.com"), code)
	}
	b.equal(len(b.web.requests), 4)
}
