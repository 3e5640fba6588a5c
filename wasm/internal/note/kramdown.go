package note

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"siyuan-copilot/wasm/internal/textutil"
)

var (
	idList = textutil.Pattern(`\{:(?: [\w-]+="[^"]*")* id="(\d{14}-\w{7})"(?: [\w-]+="[^"]*")*\}`)
	// onlyKramdown matches a list of attributes, with its line if it has one to itself, and the fence of a super block.
	onlyKramdown = textutil.Pattern(`(?m)^[> \t]*(?:\{:(?: [\w-]+="[^"]*")+\}|\{\{\{(?:row|col)|\}\}\})[ \t]*(?:\n|\z)|\{:(?: [\w-]+="[^"]*")+\}|\x{200b}`)
	token        = textutil.Pattern(`(?s)[0-9A-Za-z]+|.`)
)

// IsKramdown is true of a text that names blocks of the outline as the kernel does, and as their own text does not.
func (o *Outline) IsKramdown(text, own string) bool {
	return slices.ContainsFunc(idList().FindAllStringSubmatch(text, -1), func(list []string) bool {
		return o.Has(list[1]) && !strings.Contains(own, list[0])
	})
}

// FromKramdown carries what an answer changes in the kernel's kramdown over to the Text of the same blocks.
// The two spell much differently, and a rewrite would take each difference for a change.
func FromKramdown(answer, kramdown, text string) string {
	tokens := func(of string) []string { return token().FindAllString(strings.TrimSpace(of), -1) }
	base, wanted, ours := tokens(onlyKramdown().ReplaceAllString(kramdown, "")), tokens(onlyKramdown().ReplaceAllString(answer, "")), tokens(text)
	changes, changed := phrases(base, wanted), 0
	for _, h := range changes {
		changed += h.End - h.Start
	}
	if changed*2 > len(base) {
		return strings.Join(wanted, "")
	}
	var out []string
	at := 0
	replace := func(h lcs.Diff, with []string) {
		out, at = append(append(out, base[at:h.Start]...), with[h.ReplStart:h.ReplEnd]...), h.End
	}
	for _, spelling := range hunks(base, ours) {
		for ; len(changes) > 0 && changes[0].End <= spelling.Start; changes = changes[1:] {
			replace(changes[0], wanted)
		}
		// Where the answer changes what is spelled differently, its own spelling stands.
		if at <= spelling.Start && (len(changes) == 0 || changes[0].Start >= spelling.End) {
			replace(spelling, ours)
		}
	}
	for _, h := range changes {
		replace(h, wanted)
	}
	return strings.Join(append(out, base[at:]...), "")
}
