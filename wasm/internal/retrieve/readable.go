package retrieve

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/textutil"
)

// gap marks where something was left out.
const gap = "…"

var (
	// The groups are code, which stays as it is, and the words of a reference, a picture and a link into the workspace.
	markup = textutil.Pattern("(`+[^`]*`+)|" + `\(\(\d{14}-\w{7} ["'](.*?)["']\)\)|!\[([^\]]*)\]\([^)]*\)|\[([^\]]*)\]\((?:siyuan:|assets/)[^)]*\)|` +
		`</?(?:span|kbd|u|sup|sub|mark)\b[^>]*>|\{: [^}]*\}|\*\*`)
	padding = textutil.Pattern(` {2,}|-{4,}`)
	htmlTag = textutil.Pattern(`(?s)<(?:script|style)\b.*?</(?:script|style)>|<[^>]*>`)
)

// readable is Markdown without what costs characters and tells a reader nothing. Struck text and addresses on the web stay.
func readable(text string) string {
	text = strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(text, "\u200b", ""), "\u200d\n", "\n"))
	if !strings.ContainsAny(text, "<*{") && !strings.Contains(text, "](") && !strings.Contains(text, "((") {
		return strings.Trim(text, "\u200d")
	}
	return strings.TrimSpace(markup().ReplaceAllString(text, "$1$2$3$4"))
}

// textOf is what is searched and sent of a block of a type.
func textOf(blockType, text string) string {
	switch blockType {
	case "c", "m", "d":
		return strings.TrimSpace(text)
	case "h":
		return readable(strings.TrimLeft(text, "#"))
	case "t":
		return padding().ReplaceAllStringFunc(readable(text), func(run string) string { return run[:1] })
	case "html":
		return textutil.OneLine(html.UnescapeString(htmlTag().ReplaceAllString(html.UnescapeString(text), " ")))
	}
	return readable(text)
}

// isCommand is true of a line such as "/ask-notes why?", and not of a path.
func isCommand(text string) bool {
	rest := strings.TrimLeft(text, "/、／")
	name, _, _ := strings.Cut(rest, " ")
	return utf8.RuneCountInString(text[:len(text)-len(rest)]) == 1 && name != "" && !strings.Contains(name, "/")
}

func length(text string) int { return utf8.RuneCountInString(text) }

// piecesOf parts a block into its rows, lines or sentences, which put together are the block again.
func piecesOf(b *block) (pieces []string) {
	const longest = 240
	for line := range strings.Lines(b.text) {
		start, runes := 0, 0
		for at, r := range line {
			runes++
			end := at + utf8.RuneLen(r)
			endsSentence := b.kind == "p" && (strings.ContainsRune("。！？；", r) || r == ' ' && at > 0 && strings.IndexByte(".!?", line[at-1]) >= 0)
			if end > at && end < len(line)-1 && (endsSentence || runes >= longest && b.kind != "t" || runes >= 3*longest) {
				pieces, start, runes = append(pieces, line[start:end]), end, 0
			}
		}
		pieces = append(pieces, line[start:])
	}
	return pieces
}

// excerpt cuts a block to about so many characters: the pieces that match best, and those around them.
// A table keeps its head, and code its fences.
func (s *search) excerpt(b *block, room int) string {
	if length(b.text) <= room {
		return b.text
	}
	pieces := piecesOf(b)
	kept, scores := make([]bool, len(pieces)), make([]float64, len(pieces))
	keep := func(i int) {
		if cost := length(pieces[i]) + 2; !kept[i] && cost <= room {
			kept[i], room = true, room-cost
		}
	}
	if last := len(pieces) - 1; last > 1 && b.kind == "t" {
		keep(0)
		keep(1)
	} else if last > 1 && (b.kind == "c" || b.kind == "m") {
		keep(0)
		keep(last)
	}
	for i, piece := range pieces {
		score := s.terms.sum(s.terms.counts(fold(piece)))
		for near := max(0, i-2); near <= min(i+2, len(pieces)-1); near++ {
			scores[near] = max(scores[near], score/float64(1+(near-i)*(near-i)))
		}
	}
	order := bestFirst(len(pieces), func(i int) float64 { return scores[i] })
	for _, i := range order {
		if scores[i] >= scores[order[0]]/5 {
			keep(i)
		}
	}
	var text strings.Builder
	for i, piece := range pieces {
		switch {
		case kept[i]:
			text.WriteString(piece)
		case i > 0 && !kept[i-1]:
		case b.kind == "p" || b.kind == "av" || b.kind == "html":
			text.WriteString(gap)
		default:
			text.WriteString(gap + "\n")
		}
	}
	if cut := strings.TrimSpace(text.String()); cut != gap {
		return cut
	}
	return textutil.Cut(pieces[order[0]], room-1)
}
