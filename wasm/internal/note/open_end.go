package note

import (
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

var outermostFold = textutil.Pattern(`(?m)^\{:.* fold="1"`)

// OpenEnd reads, from a note's kramdown, an outline that serves only to add blocks at its end. plain is false when that is not
// all there is to know: the note is read-only, a fold may hide its end, or the text is not what the kernel gives for a note.
func OpenEnd(noteID, kramdown string) (end *Outline, plain bool) {
	// The attributes of a block are on the line after it, so the last two lines are those of the last block and of the note.
	lastList := func(text string) (before, list, id string) {
		text = strings.TrimRight(text, "\n")
		at := strings.LastIndexByte(text, '\n') + 1
		if found := idList().FindStringSubmatch(text[at:]); found != nil && found[0] == text[at:] {
			id = found[1]
		}
		return text[:at], text[at:], id
	}
	blocks, own, id := lastList(kramdown)
	_, _, last := lastList(blocks)
	if id != noteID || last == "" || strings.Contains(own, ` custom-sy-readonly="true"`) || outermostFold().MatchString(blocks) {
		return nil, false
	}
	standIn := newParagraph()
	set(standIn, "data-node-id", last)
	end = &Outline{notes: map[*element]string{}, blocks: map[string]*element{}, Partial: true}
	end.addNote(noteID, adopt(newElement("div"), standIn))
	return end, true
}
