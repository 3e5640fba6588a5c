package markdown

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestWhatIsIndentedUnderAnItemJoinsIt(t *testing.T) {
	for text, want := range map[string]string{
		"1. a\n  - b\n  - c\n2. d":               "1. a\n   - b\n   - c\n2. d",
		"1. a\n - b\n2. c":                       "1. a\n   - b\n2. c",
		"9) a\n  1) b\n    * c\n10) d\n  - e":    "9) a\n   1) b\n      * c\n10) d\n    - e",
		"> 1. [ ] a\n>   - [x] b\n> 2. [ ] c":    "> 1. [ ] a\n>    - [x] b\n> 2. [ ] c",
		"1. a\n\n  more\n\n  > quote\n\n2. b":    "1. a\n\n   more\n\n   > quote\n\n2. b",
		"1. a\n  ```\n  - x\n    y\n  ```\n2. b": "1. a\n   ```\n   - x\n     y\n   ```\n2. b",
	} {
		got, _ := Clean(text, "")
		if again, _ := Safe(got, ""); got != want || again != want {
			t.Errorf("%q became %q, then %q; want %q", text, got, again, want)
		}
	}
}

func TestWhatIsNotUnderAnItemStaysOutside(t *testing.T) {
	for _, text := range []string{
		"1. a\n  2. b\n  3. c", " 9. a\n10. b", "- a\n - b", "1. a\n- b", "  1. a\n  - b", "1. a\n\n text",
		"```\n1. a\n  - b\n```", "$$\n1. a\n  - b\n$$",
	} {
		if got, _ := Clean(text, ""); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	const own = "1. a\n  - b\n  - c\n2. d"
	if got, _ := Clean(own, own); got != own {
		t.Errorf("the user's own list became %q", got)
	}
}

// outline is a list whose levels are all the same number of spaces apart, and the depth of each item.
func outline(random *rand.Rand) (text string, depths []int) {
	step, quote := strings.Repeat(" ", 2+random.IntN(3)), []string{"", "> "}[random.IntN(2)]
	var items func(depth int)
	items = func(depth int) {
		style, box := random.IntN(3), []string{"", "[ ] "}[random.IntN(2)]
		for i := range 1 + random.IntN(11)/(1+3*depth) {
			marker := []string{"-", fmt.Sprint(i+1, "."), fmt.Sprint(i+1, ")")}[style]
			text += quote + strings.Repeat(step, depth) + marker + " " + box + "item\n"
			if depths = append(depths, depth); depth < 3 && random.IntN(2) == 0 {
				items(depth + 1)
			}
		}
	}
	items(0)
	return text, depths
}

func TestAnOutlineKeepsItsDepths(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for range 300 {
		text, want := outline(random)
		cleaned, _ := Clean(text, "")
		var got []int
		for _, b := range parse(sourceLines(cleaned), false, nil) {
			got = append(got, len(slices.DeleteFunc(slices.Clone(b.path), (*container).isQuote))-1)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s\nbecame\n%s", text, cleaned)
		}
	}
}

func TestLuteReadsAnOutlineAsOneList(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	texts, depths := make([]string, 40), make([][]int, 40)
	for i := range texts {
		texts[i], depths[i] = outline(random)
		texts[i], _ = Clean(texts[i], "")
	}
	for i, dom := range toDOMs(texts) {
		var open []string
		var got []int
		outermost := 0
		for _, tag := range regexp.MustCompile(`</?div[^>]*>`).FindAllString(dom, -1) {
			lists := strings.Count(strings.Join(open, ""), `"NodeList"`)
			switch {
			case tag == "</div>":
				open = open[:len(open)-1]
				continue
			case strings.Contains(tag, `"NodeListItem"`):
				got = append(got, lists-1)
			case strings.Contains(tag, `"NodeList"`) && lists == 0:
				outermost++
			}
			open = append(open, tag)
		}
		if outermost != 1 || !slices.Equal(got, depths[i]) {
			t.Errorf("%d lists with the depths %v, want one with %v:\n%s", outermost, got, depths[i], texts[i])
		}
	}
}
