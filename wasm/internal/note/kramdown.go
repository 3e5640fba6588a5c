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
	token        = textutil.Pattern(`(?s)[0-9A-Za-z]+|-+| +|.`)
	notLetters   = textutil.Pattern(`[^\p{L}]+`)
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
	lines := func(of string) []string { return slices.Collect(strings.Lines(strings.TrimSpace(of) + "\n")) }
	base, wanted, ours := lines(onlyKramdown().ReplaceAllString(kramdown, "")), lines(onlyKramdown().ReplaceAllString(answer, "")), lines(text)
	inWanted, inOurs := twinLines(base, wanted), twinLines(bareLines(base), bareLines(ours))
	var out strings.Builder
	b, w, o := 0, 0, 0
	// The lines that all three have, and the end, cut them into stretches that are merged one by one.
	for at := range len(base) + 1 {
		if inWanted[at] >= 0 && inOurs[at] >= 0 {
			out.WriteString(mergeSpellings(base[b:at], wanted[w:inWanted[at]], ours[o:inOurs[at]]))
			if b, w, o = at+1, inWanted[at]+1, inOurs[at]+1; at < len(base) {
				out.WriteString(ours[o-1])
			}
		}
	}
	return out.String()
}

// bareLines keeps what two spellings of a line have in common.
func bareLines(lines []string) (bare []string) {
	for _, line := range lines {
		bare = append(bare, notLetters().ReplaceAllString(line, ""))
	}
	return bare
}

// twinLines gives, for each line of a and for its end, the same place in b, or -1.
func twinLines(a, b []string) (twins []int) {
	shift := 0
	for _, h := range append(hunks(a, b), lcs.Diff{Start: len(a) + 1, End: len(a) + 1}) {
		for len(twins) < h.Start {
			twins = append(twins, len(twins)+shift)
		}
		twins, shift = append(twins, slices.Repeat([]int{-1}, h.End-h.Start)...), shift+length(h)
	}
	return twins
}

func mergeSpellings(baseLines, wantedLines, ourLines []string) string {
	if slices.Equal(baseLines, wantedLines) {
		return strings.Join(ourLines, "")
	}
	tokens := func(lines []string) []string { return token().FindAllString(strings.Join(lines, ""), -1) }
	base, wanted, ours := tokens(baseLines), tokens(wantedLines), tokens(ourLines)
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
