package picture

import (
	"net/url"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
)

// Linked lists the addresses of the pictures in Markdown texts, sorted and once each. They are the keys of run.Input.Files.
func Linked(texts ...string) (addresses []string) {
	for _, text := range texts {
		marks, _ := markdown.FindShown(text)
		for _, mark := range marks {
			if mark.Kind == markdown.ShownImage {
				addresses = append(addresses, mark.Address)
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// FileAt is the path, with slashes, that an address names. It is false of a URL, and of a path with a drive or a server.
func FileAt(address string) (name string, ok bool) {
	name = address[:strings.IndexAny(address+"?", "?#")]
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	name = strings.ReplaceAll(name, `\`, "/")
	first, _, _ := strings.Cut(name, "/")
	return name, name != "" && !strings.Contains(first, ":") && !strings.HasPrefix(name, "//")
}
