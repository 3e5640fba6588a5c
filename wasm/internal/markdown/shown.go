package markdown

import (
	"slices"
	"strings"

	xhtml "golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/textutil"
)

// ShownKind is what a mark in a text stands for.
type ShownKind int

// The kinds. A ShownPlayer is audio, video, a frame or a widget.
const (
	ShownImage ShownKind = iota
	ShownLink
	ShownAnnotation
	ShownReference
	ShownEmbed
	ShownDatabase
	ShownPlayer
)

// Shown is a mark for which SiYuan shows or opens something that the text does not hold.
type Shown struct {
	Kind ShownKind
	// Written is the mark itself, which begins at the byte At of the line with the index Line.
	Written  string
	Line, At int
	// Address is a file's, a block's id, a database's id or an embed's statement.
	Address string
	// Below is the last line of the block that holds the mark. Indent begins a further line in that block's containers.
	Below  int
	Indent string
}

var (
	shownTag      = textutil.Pattern(`^<(img|audio|video|iframe)\s(?:[^<>]*?\s)?src="([^"]+)"[^<>]*>(?:</(?:audio|video|iframe)>)?`)
	shownDatabase = textutil.Pattern(`^<div data-type="NodeAttributeView"[^<>]* data-av-id="([^"]+)"[^<>]*></div>`)
	shownQuote    = textutil.Pattern(`^<<(assets/[^<>"]+)/\d{14}-[0-9a-z]{7} "[^"]*">>`)
	shownBlock    = textutil.Pattern(`^\(\((\d{14}-[0-9a-z]{7})(?: "[^"]*"| '[^']*')?\)\)`)
)

// FindShown lists the marks outside code and formulas, in order. It also gives the lines as they are written.
func FindShown(text string) (found []Shown, source []string) {
	if !slices.ContainsFunc([]string{"](", "((", "{{", "<"}, func(sign string) bool { return strings.Contains(text, sign) }) {
		return nil, nil
	}
	source = sourceLines(text)
	for _, b := range parse(source, false, nil) {
		if b.kind != paragraph && b.kind != heading && b.kind != html {
			continue
		}
		var indent strings.Builder
		for _, c := range b.path {
			if indent.WriteString(strings.Repeat(" ", c.width)); c.isQuote() {
				indent.WriteString("> ")
			}
		}
		for line := b.start; line < b.end; line++ {
			marks := shownIn(source[line])
			if written := strings.TrimSpace(b.lines[0]); len(b.lines) == 1 && len(written) > len("{{}}") && strings.HasPrefix(written, "{{") && strings.HasSuffix(written, "}}") {
				statement := strings.ReplaceAll(written[2:len(written)-2], "_esc_newline_", "\n")
				marks = []Shown{{Kind: ShownEmbed, Written: written, At: max(strings.Index(source[line], written), 0), Address: strings.TrimSpace(statement)}}
			}
			for _, mark := range marks {
				mark.Line, mark.Below, mark.Indent = line, b.end-1, indent.String()
				found = append(found, mark)
			}
		}
	}
	return found, source
}

func shownIn(line string) (found []Shown) {
	// No mark's beginning is longer, so a line of unfinished ones is read in linear time.
	const reach = 4 << 10
	var brackets []int
	unclosed := map[string]bool{}
	for at := 0; at < len(line); at++ {
		rest := line[at:]
		near := rest[:min(len(rest), reach)]
		add := func(kind ShownKind, start, end int, address string) {
			// A picture in a link is met before the link.
			place := len(found)
			for place > 0 && found[place-1].At > start {
				place--
			}
			found, at = slices.Insert(found, place, Shown{Kind: kind, Written: line[start:end], At: start, Address: xhtml.UnescapeString(address)}), end-1
		}
		switch rest[0] {
		case '\\':
			at++
		case '`':
			ticks := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
			if at += len(ticks) - 1; !unclosed[ticks] {
				length := strings.Index(rest[len(ticks):], ticks)
				if unclosed[ticks] = length < 0; length >= 0 {
					at += length + len(ticks)
				}
			}
		case '[':
			brackets = append(brackets, at)
		case ']':
			if len(brackets) == 0 {
				continue
			}
			start := brackets[len(brackets)-1]
			brackets = brackets[:len(brackets)-1]
			if t, ok := readTarget(rest[1:]); ok && start > 0 && line[start-1] == '!' {
				add(ShownImage, start-1, at+1+t.length, t.address)
			} else if ok {
				add(ShownLink, start, at+1+t.length, t.address)
			}
		case '(':
			if match := shownBlock().FindStringSubmatch(near); match != nil {
				add(ShownReference, at, at+len(match[0]), match[1])
			}
		case '<':
			if match := shownTag().FindStringSubmatch(near); match != nil && match[1] == "img" {
				add(ShownImage, at, at+len(match[0]), match[2])
			} else if match != nil {
				add(ShownPlayer, at, at+len(match[0]), match[2])
			} else if match = shownDatabase().FindStringSubmatch(near); match != nil {
				add(ShownDatabase, at, at+len(match[0]), match[1])
			} else if match = shownQuote().FindStringSubmatch(near); match != nil {
				add(ShownAnnotation, at, at+len(match[0]), match[1])
			}
		}
	}
	return found
}
