package answer

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// outline tells, for each line of a text, which line it is under.
type outline []branch

type branch struct {
	// parent is -1 for none. The lines under this one come before end.
	parent, end int
	// isItem is also true of a line that is numbered by hand, as with "1、".
	isItem bool
}

// handNumber's groups are the styles of numbering.
var handNumber = textutil.Pattern(`^(?:(\d+、)|(\d+[.．])(?:\D|$)|(\d+[)）])|([(（]\d+[)）])|([一二三四五六七八九十]+、)|([(（][一二三四五六七八九十]+[)）])|([a-z][.)] )|([①-⑳])|([•·●○▪]))`)

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// outlineOf puts a line under its list item, its table's head, the line that leads into it, or its heading.
func outlineOf(lines []markdown.Line) outline {
	const deepest = 40
	o, styles := make(outline, len(lines)), make([]int, len(lines))
	var open []int
	for i, line := range lines {
		if number := handNumber().FindStringSubmatch(line.Text); number != nil && line.Kind == markdown.Paragraph && !line.Opens {
			styles[i] = 1 + slices.IndexFunc(number[1:], func(style string) bool { return style != "" })
		}
		o[i].isItem = styles[i] > 0 || line.Opens && line.Kind != markdown.Table
		holds := func(at int) bool {
			above := lines[at]
			switch {
			case above.Kind == markdown.Heading && above.Depth == 0:
				return line.Kind != markdown.Heading || line.Depth > 0 || line.Level > above.Level
			case line.Kind == markdown.Heading && line.Depth == 0:
				return false
			case above.Kind == markdown.Table:
				return above.Opens && line.Kind == markdown.Table && !line.Opens
			case above.Opens:
				// A line at the margin right below a list is in its last item only to a parser.
				return line.Depth > above.Depth || line.Depth == above.Depth && !line.Opens && line.At > 0
			case line.Depth != above.Depth:
				return line.Depth > above.Depth
			case styles[at] > 0:
				return styles[i] != styles[at] && (styles[i] > 0 || line.At > above.At || line.Kind != markdown.Paragraph)
			}
			return o[i].isItem || line.Kind != markdown.Paragraph || line.At > above.At || endsInColon(above.Text) && !endsInColon(line.Text)
		}
		if closed := slices.IndexFunc(open, func(at int) bool { return !holds(at) }); closed >= 0 {
			open = open[:closed]
		}
		o[i].parent, o[i].end = -1, i+1
		for _, at := range open {
			o[i].parent, o[at].end = at, i+1
		}
		if len(open) < deepest && (line.Kind != markdown.Code && line.Kind != markdown.Raw || line.Opens) {
			open = append(open, i)
		}
	}
	return o
}

// holds reports whether a line is another, or is over it.
func (o outline) holds(outer, inner int) bool { return outer <= inner && inner < o[outer].end }
