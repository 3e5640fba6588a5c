package markdown

import (
	stdhtml "html"
	"strings"
	"testing"
)

// prose maps text whose marks SiYuan would drop to the form that keeps them.
var prose = map[string]string{
	"熟悉C#和F#语言":            `熟悉C\#和F#语言`,
	"问题#1和#2":              `问题\#1和#2`,
	"see #12, #13 or PR#4": `see \#12, \#13 or PR#4`,
	"x^2+y^2=z^2":          `x\^2+y\^2=z^2`,
	"e^x 与 e^y":            `e\^x 与 e^y`,
	"^_^":                  `\^_^`,
	"周一~周五，周六~周日":          `周一\~周五，周六~周日`,
	"好的~谢谢~":               `好的\~谢谢~`,
	"3~5天\n6~8天":           "3\\~5天\n6~8天",
	"3~5~7":                `3\~5~7`,
	"http://a.test/~a/~b":  `http://a.test/\~a/~b`,
	"1920*1080和1280*720":   `1920\*1080和1280*720`,
	"a==b和c==d":            `a\=\=b和c==d`,
	"10:100:20 s3:key:x":   `10\:100:20 s3\:key:x`,
}

func TestMarksInProseStayText(t *testing.T) {
	for text, want := range prose {
		got, _ := Clean(text, "")
		if again, _ := Safe(got, ""); got != want || again != want {
			t.Errorf("%q became %q, then %q; want %q", text, got, again, want)
		}
	}
}

func TestStylesAndUnpairedMarksAreUntouched(t *testing.T) {
	for _, text := range []string{
		"见#标签#和 #维生素C# #a##b/c# #my tag#", "x^2^+y^n+1^ 文^[1,2]^ C~6~H~12~O~6~ V~总~", "*a* **b** ***c*** 第*1*名 ~~d~~ 很==重要==的",
		"C# and F#, #12 and #13", "~/a and ~/b", "2*3 and **4**", "3~5天\n\n6~8天", "| a |\n|-|\n| 3~5 |\n| 6~8 |",
		"12:30:45 2024-06-10T09:00:00+08:00 done :tada:",
	} {
		if got, _ := Clean(text, ""); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAPairThatTheInputHoldsStaysAStyle(t *testing.T) {
	const text = "v1#draft#2 and a^see note^"
	if got, _ := Clean(text, "Old: "+text); got != text {
		t.Errorf("got %q", got)
	}
}

func TestLuteShowsEveryMarkOfProse(t *testing.T) {
	var texts, sources []string
	for text, escaped := range prose {
		texts, sources = append(texts, text), append(sources, text, escaped)
	}
	doms := toDOMs(sources)
	shown := func(dom string) string {
		return strings.ReplaceAll(stdhtml.UnescapeString(anyTag.ReplaceAllString(dom, "")), "\u200b", "")
	}
	for i, text := range texts {
		if raw, filtered := shown(doms[2*i]), shown(doms[2*i+1]); raw == text || filtered != text {
			t.Errorf("%q shows as %q, and filtered as %q", text, raw, filtered)
		}
	}
}
