package toolbox

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	hostCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_."
	// SiYuan answers on these beside its own port: the desktop app's fixed one, and publishing.
	fixedPort, publishPort = 6806, 6808
)

var (
	errBadURL = diag.Define(diag.Error, "tools.bad-url",
		"{url} is not an http or https address without a user name.", "{url} 不是不含用户名的 http 或 https 地址。")
	errUndeclaredHost = diag.Define(diag.Error, "tools.undeclared-host",
		"The skill may not reach {host}. Its hosts are: {hosts}.", "该技能不能访问 {host}。它声明的主机：{hosts}。")
	errKernelHost = diag.Define(diag.Error, "tools.kernel-host",
		"{host} may be SiYuan itself, which httpRequest never reaches.", "{host} 可能是思源自身，httpRequest 不能访问。")
)

func (s *Set) allowedURL(given string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(given))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || address.User != nil {
		return nil, errBadURL.New(siyuan.Excerpt(given, 200))
	}
	address.Host, address.Fragment = strings.ToLower(address.Host), ""
	// Go sends a query as it was written, and a server refuses a raw space.
	address.RawQuery = escapeUnprintable(address.RawQuery)
	if !slices.ContainsFunc(s.skill.Hosts, func(declared string) bool { return hostCovers(declared, address) }) {
		return nil, errUndeclaredHost.New(address.Host, textutil.JSON(append([]string{}, s.skill.Hosts...)))
	}
	if s.mayBeKernel(address) {
		return nil, errKernelHost.New(address.Host)
	}
	return address, nil
}

func escapeUnprintable(query string) string {
	var escaped strings.Builder
	for _, r := range query {
		if r > ' ' && r <= '~' {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(url.PathEscape(string(r)))
		}
	}
	return escaped.String()
}

func readableURL(address *url.URL) string {
	decoded, err := url.PathUnescape(address.String())
	if err != nil || !isText(decoded) || strings.ContainsFunc(decoded, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return address.String()
	}
	return decoded
}

func portOf(address *url.URL) int {
	port, _ := strconv.Atoi(cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme]))
	return port
}

// hostCovers takes a declared host with no port to mean the scheme's usual one.
func hostCovers(declared string, address *url.URL) bool {
	allowed, name := &url.URL{Scheme: address.Scheme, Host: declared}, address.Hostname()
	if portOf(allowed) != portOf(address) {
		return false
	}
	if domain, wildcard := strings.CutPrefix(allowed.Hostname(), "*"); wildcard {
		return strings.HasSuffix(name, domain) && strings.Trim(name, hostCharacters) == ""
	}
	return name == allowed.Hostname()
}

// mayBeKernel goes by the port, because any name can resolve to this machine and the kernel trusts
// whatever comes from there. Only on the web's own ports does the name have to decide.
func (s *Session) mayBeKernel(address *url.URL) bool {
	port := portOf(address)
	if port == fixedPort || port == publishPort {
		return true
	}
	if s.host.Kernel == nil {
		return false
	}
	kernel, err := url.Parse(s.host.Kernel.BaseURL)
	if err != nil {
		return true
	}
	if own := portOf(kernel); own != 80 && own != 443 {
		return port == own
	}
	name := strings.TrimSuffix(address.Hostname(), ".")
	last := name[strings.LastIndex(name, ".")+1:]
	numeric := strings.Contains(name, ":") || strings.IndexAny(last, "0123456789") == 0
	return (port == 80 || port == 443) && (strings.EqualFold(name, kernel.Hostname()) || last == "localhost" || numeric)
}
