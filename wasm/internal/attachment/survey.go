package attachment

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/textutil"
)

// Survey names what a text shows, and fetches nothing. words is the rest of it, and is empty if that says nothing.
func Survey(text string) (entries []Entry, words string) { return survey(text, true) }

// survey without titles also leaves out the headings that have nothing under them but what is shown.
func survey(text string, titles bool) (entries []Entry, words string) {
	marks, lines := markdown.FindShown(text)
	rest := make([][]byte, len(lines))
	for i, line := range lines {
		rest[i] = []byte(line)
	}
	marked, names := map[int]bool{}, map[string]bool{"": true}
	for _, mark := range marks {
		entry, shows := describe(mark, note.View{})
		if shows {
			entries, marked[mark.Line] = append(entries, entry), true
			names[bare(entry.Name)], names[bare(strings.TrimSuffix(entry.Name, path.Ext(entry.Name)))] = true, true
		}
		// An annotation quotes its file, and a link around a picture has no words of its own.
		if line := rest[mark.Line][mark.At:]; shows && mark.Kind != markdown.ShownAnnotation || strings.HasPrefix(mark.Written, "[![") {
			clear(line[:min(len(line), len(mark.Written))])
		}
	}
	if entries == nil {
		return nil, text
	}
	const deepestHeading = 6
	var kept []string
	under := 0 // A heading of a lower level than this is over something shown.
	for i, written := range slices.Backward(rest) {
		if marked[i] {
			under = deepestHeading + 1
		}
		line := frame().ReplaceAllString(string(written), "")
		switch level := len(headingMark().FindString(line)) - 1; {
		case !titles && level > 0 && level < under:
			under = level
		case !names[bare(line)]:
			kept = append(kept, line)
		}
	}
	slices.Reverse(kept)
	return entries, strings.Join(kept, "\n")
}

var (
	// frame matches what has letters or digits and says nothing: an item's number and box, a callout's type, and a tag of HTML.
	frame       = textutil.Pattern(`^(?:[\s>*+-]|\d+[.)]\s|\[[xX ]\]|\[!\w+\])+|</?\w+[^<>]*>`)
	headingMark = textutil.Pattern(`^#{1,6} `)
)

// bare is a text's letters and digits in lower case, by which a caption is known for a file's name.
func bare(text string) string { return strings.ToLower(textutil.Letters(text)) }

func isWorded(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}
