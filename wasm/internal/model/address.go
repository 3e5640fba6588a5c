package model

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/textutil"
)

const (
	completionsPath = "/chat/completions"
	ollamaPort      = "11434"
)

// base parses the base URL as people type it. Its path has no trailing slash.
func (e Endpoint) base() (*url.URL, error) {
	typed := strings.Trim(strings.TrimSpace(strings.Map(narrow, e.BaseURL)), "\"'`“”")
	hasScheme := strings.Contains(typed[:strings.IndexByte(typed+"?", '?')], "://")
	if !hasScheme {
		typed = "http://" + typed
	}
	u, err := url.Parse(typed)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, badAddress.New() // what was typed may hold a key
	}
	u.Host, u.Fragment, u.RawPath = strings.ToLower(u.Host), "", ""
	if !hasScheme && expectsTLS(u) {
		u.Scheme = "https"
	}
	u.Path = apiPath(u)
	return u, nil
}

// narrow undoes what a Chinese input method and a copy from a web page do to an address.
func narrow(r rune) rune {
	switch {
	case r == '。':
		return '.'
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return textutil.Narrow(r)
}

func expectsTLS(u *url.URL) bool {
	if u.Port() != "" {
		return u.Port() == "443"
	}
	host := u.Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.IsPrivate() && !onThisMachine(host)
	}
	return strings.Contains(host, ".") && !strings.HasSuffix(host, ".local")
}

func apiPath(u *url.URL) string {
	path := strings.TrimRight(u.Path, "/")
	switch {
	case strings.HasSuffix(path, completionsPath):
		return strings.TrimSuffix(path, completionsPath)
	case strings.HasSuffix(path, "/v1/models"):
		return strings.TrimSuffix(path, "/models")
	case u.Port() == ollamaPort && strings.HasPrefix(path+"/", "/api/"):
		return "/v1"
	case path != "":
		return path
	case u.Host == "openrouter.ai":
		return "/api/v1"
	case u.Host == "generativelanguage.googleapis.com":
		return "/v1beta/openai"
	case isAzure(u):
		return "/openai/v1"
	}
	return "/v1"
}

func isAzure(u *url.URL) bool {
	return strings.HasSuffix(u.Hostname(), ".azure.com") || strings.Contains(u.Path, "/openai/deployments/")
}

func (e Endpoint) isAnthropic() bool { return strings.HasSuffix(e.origin(), "://api.anthropic.com") }

func (e Endpoint) onOllamaPort() bool { return strings.HasSuffix(e.origin(), ":"+ollamaPort) }

func onThisMachine(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && (ip.IsLoopback() || ip.IsUnspecified())
}

// Local reports whether the server is on this machine.
func (e Endpoint) Local() bool {
	u, err := e.base()
	return err == nil && onThisMachine(u.Hostname())
}

// Local reports whether the model runs on this machine.
func (t Target) Local() bool { return t.Endpoint.Local() && !relayed(t.Model) }

// relayed spots the "cloud" models that Ollama passes on to its own service.
func relayed(model string) bool {
	model = strings.ToLower(model)
	return strings.HasSuffix(model, ":cloud") || strings.HasSuffix(model, "-cloud")
}

func (e Endpoint) origin() string {
	u, err := e.base()
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// Address is the base URL without anything secret. It is empty when the URL cannot be read.
func (e Endpoint) Address() string {
	u, err := e.base()
	if err != nil {
		return ""
	}
	return e.origin() + e.redact(u.Path)
}

// Label is what to call the endpoint in front of the user.
func (e Endpoint) Label() string {
	_, host, _ := strings.Cut(e.origin(), "://")
	return cmp.Or(e.label, e.Name, host, e.ID)
}

// sameServer compares base URLs, taking all names for this machine as one.
func sameServer(a, b Endpoint) bool {
	u, errU := a.base()
	v, errV := b.base()
	if errU != nil || errV != nil {
		return false
	}
	sameHost := u.Hostname() == v.Hostname() || a.Local() && b.Local()
	return sameHost && u.Scheme == v.Scheme && u.Port() == v.Port() && u.Path == v.Path
}

// SameHost reports whether a key for one of the endpoints is also one for the other.
func SameHost(a, b Endpoint) bool { return a.origin() == b.origin() }
