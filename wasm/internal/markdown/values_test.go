package markdown

import (
	"errors"
	stdhtml "html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"完成 API_v2 文档 (10:30) [草稿] a < b": "完成 API_v2 文档 (10:30) [草稿] a < b",
		"a|b\r\nc":            `a\|b<br>c`,
		"**x** `y` $5 #z":     "\\*\\*x\\*\\* \\`y\\` \\$5 \\#z",
		"- item":              `\- item`,
		"1. item":             `1\. item`,
		"![a](http://e.test)": `![a\](http://e.test)`,
		"<img src=x> &lt;":    `\<img src=x> \&lt;`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

var (
	cell     = regexp.MustCompile(`(?s)<td>(.*?)</td>`)
	nodeType = regexp.MustCompile(`data-type="(\w[^"]*)"`)
)

func shown(dom string) string {
	text := stdhtml.UnescapeString(anyTag.ReplaceAllString(dom, ""))
	return strings.Join(strings.Fields(strings.NewReplacer("\u200b", "", "‸", "").Replace(text)), "")
}

func TestLuteShowsAnEscapedValueAsItIs(t *testing.T) {
	random := rand.New(rand.NewPCG(*luteSeed, 1))
	var values, texts []string
	for range *luteCases / 5 {
		value := "v" + hostile(random)
		if random.IntN(2) == 0 {
			value = value[1:] + "v"
		}
		text, _ := Safe("- [ ] "+Escape(value)+"\n\n| a | b |\n|---|---|\n| "+Escape(value)+" | end |", "")
		values, texts = append(values, value), append(texts, text)
	}
	failures := 0
	for i, dom := range toDOMs(texts) {
		want := shown(stdhtml.EscapeString(values[i]))
		item, _, _ := strings.Cut(dom, "<table")
		cells := cell.FindAllStringSubmatch(dom, -1)
		var types []string
		for _, match := range nodeType.FindAllStringSubmatch(dom, -1) {
			if match[1] != "backslash" {
				types = append(types, match[1])
			}
		}
		if len(cells) != 2 || shown(cells[0][1]) != want || shown(item) != want || strings.Join(types, " ") != "NodeList NodeListItem NodeParagraph NodeTable" {
			t.Errorf("%q\n written as %q\n shows as %q with %v", values[i], texts[i], shown(dom), types)
			if failures++; failures == 5 {
				return
			}
		}
	}
}

func TestLink(t *testing.T) {
	const missing = "20240610090000-missing"
	lookups := 0
	got, notices := Link(ticks("[[ID]] ´[[ID]]´ [["+missing+"]] [[a]]\n´´´\n[[ID]]\n´´´\n| [[ID]] |"), func(asked string) (string, bool, error) {
		lookups++
		return "a \"b\"\n| <c>", asked == id, nil
	})
	const reference = `((ID "a &quot;b&quot; &#124; &lt;c&gt;"))`
	if want := ticks(reference + " ´[[ID]]´ [[" + missing + "]] [[a]]\n´´´\n[[ID]]\n´´´\n| " + reference + " |"); got != want || codes(notices) != "unknown-block" || lookups != 2 {
		t.Errorf("got %q, %v after %d lookups", got, notices, lookups)
	}

	text := ticks("[[ID]] [[" + missing + "]]")
	got, notices = Link(text, func(string) (string, bool, error) { return "", false, errors.New("no kernel") })
	if got != text || codes(notices) != "lookup-failed" {
		t.Errorf("got %q, %v", got, notices)
	}
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		text   string
		budget int
		want   []string
	}{
		{"aaaa\n\nbbbb", 10, []string{"aaaa\n\nbbbb"}},
		{"aaaa\n\n# h\n\nbbbb\n", 12, []string{"aaaa\n\n", "# h\n\nbbbb\n"}},
		{"aa\n\n```\nb\n\nc\n```", 14, []string{"aa\n\n", "```\nb\n\nc\n```"}},
		{"- a\n  - b\n- c\n  - d", 15, []string{"- a\n  - b\n", "- c\n  - d"}},
		{"|h|\n|-|\n|1|\n|2|\n", 13, []string{"|h|\n|-|\n|1|\n", "|h|\n|-|\n|2|\n"}},
		{"一二三。四五六！Pi is 3.14. End", 12, []string{"一二三。四五六！", "Pi is 3.14.", " End"}},
	} {
		if got, err := Split(c.text, c.budget, utf8.RuneCountInString); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("Split(%q) = %q, %v", c.text, got, err)
		}
	}
	if _, err := Split(strings.Repeat("a", 50), 10, utf8.RuneCountInString); !TooLong.Matches(err) || !strings.Contains(err.Error(), "50 tokens, but only 10") {
		t.Errorf("got %v", err)
	}
}

func TestSplitKeepsEveryLineWithinTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for range 1000 {
		var text strings.Builder
		for range 10 {
			text.WriteString(unixLines(hostile(random)) + "\n")
		}
		const budget = 400
		parts, err := Split(text.String(), budget, utf8.RuneCountInString)
		if err != nil {
			t.Fatalf("%q: %v", text.String(), err)
		}
		rest := strings.Join(parts, "")
		for line := range strings.Lines(text.String()) {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.TrimSpace(line)); !found {
				t.Fatalf("%q is missing from %q", line, parts)
			}
		}
		if slices.ContainsFunc(parts, func(part string) bool { return utf8.RuneCountInString(part) > budget }) {
			t.Fatalf("a part is too long: %q", parts)
		}
	}
}
