package markdown

import (
	"fmt"
	"strings"
	"testing"
)

func TestFindShown(t *testing.T) {
	for text, want := range map[string]string{
		`a ![x [y]](assets/a (1).png "t") b`:                           "0 assets/a (1).png 0 ''",
		"[![x](assets/a.png)](assets/a.pdf?page=2&amp;x)":              "1 assets/a.pdf?page=2&x 0 ''; 0 assets/a.png 0 ''",
		"> 1. {{select 1_esc_newline_from blocks}}":                    "4 select 1\nfrom blocks 0 '>    '",
		"| ![](a.png) |\n| - |\n| b |\n\nc":                            "0 a.png 2 ''",
		`<<assets/a b.pdf/20240101120000-abc1234 "quote">>`:            "2 assets/a b.pdf 0 ''",
		`see ((20240101120000-abc1234 'it'))`:                          "3 20240101120000-abc1234 0 ''",
		`<div data-type="NodeAttributeView" data-av-id="x"></div>`:     "5 x 0 ''",
		`<iframe sandbox="" src="/widgets/w/" data-src="y"></iframe>`:  "6 /widgets/w/ 0 ''",
		"`![](a.png)` \\[x](b) {{ x }}\n\n```\n![](a.png)\n```\n\n{{{": "",
	} {
		var got []string
		found, lines := FindShown(text)
		for _, mark := range found {
			if got = append(got, fmt.Sprintf("%d %s %d '%s'", mark.Kind, mark.Address, mark.Below, mark.Indent)); !strings.HasPrefix(lines[mark.Line][mark.At:], mark.Written) {
				t.Errorf("%q is not at its place in %q", mark.Written, text)
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func BenchmarkFindShown(b *testing.B) {
	for name, piece := range map[string]string{"prose": "会议记录 (one) with [a link](assets/a.pdf).\n\n", "unfinished": "![a](((<img ``"} {
		for _, size := range []int{200_000, 2_000_000} {
			text := strings.Repeat(piece, size/len(piece))
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				for b.Loop() {
					FindShown(text)
				}
			})
		}
	}
}
