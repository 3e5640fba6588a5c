package tags

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAKeywordBecomesPlainTags(t *testing.T) {
	for keyword, want := range map[string]string{
		"支付模块":                        "支付模块",
		"#支付# #退款#":                   "支付|退款",
		"#api":                        "api",
		"a, b，c、d":                    "a|b|c|d",
		"1,000,000 users":             "1000000 users",
		"C#":                          "C#",
		"#C##":                        "C#",
		"C++":                         "C++",
		"R&D":                         "R&D",
		"snake_case_name":             "snake_case_name",
		"**bold** `code`":             "bold code",
		"[link](https://x.test)":      "link",
		"[[wiki]]":                    "wiki",
		"<img src=x>tag &lt;b&gt;":    "tag",
		" /项目 // 支付/ ":                "项目/支付",
		"“quoted”":                    "quoted",
		"#":                           "",
		"---":                         "",
		strings.Repeat("sentence", 9): "",
	} {
		if got := strings.Join(NewSpeller("").Read([]string{keyword}), "|"); got != want {
			t.Errorf("%q: got %q, want %q", keyword, got, want)
		}
	}
}

func TestAKeywordOfTheTextIsKeptOrItsChangeIsTold(t *testing.T) {
	s := NewSpeller(`__init__ \_\_del\_\_ a*b*c a->b 2024. 总结 List&lt;T> TCP/IP apis **bold** #tag# <u>under</u> 1,000`)
	keywords := strings.Split("__init__|__del__|a*b*c|a->b|2024. 总结|List<T>|IP|apis|**bold**|#tag#|<u>under</u>|1,000|支付", "|")
	got := strings.Join(s.Respell(s.Read(keywords), nil, []string{"TCP/IP", "init", "List", "API", "项目/支付"}), "|")
	if got != "__init__|__del__|a*b*c|a->b|2024. 总结|List＜T＞|IP|API|bold|tag|under|1000|项目/支付" {
		t.Errorf("got %q", got)
	}
	if want := []string{"List<T> → List＜T＞", "<u>under</u> → under", "1,000 → 1000", "apis → API", "支付 → 项目/支付"}; !slices.Equal(s.Changes, want) {
		t.Errorf("told of %q", s.Changes)
	}
}

func TestAKeywordTakesTheSpellingInUse(t *testing.T) {
	held := []string{"财务/报销", "Kubernetes"}
	used := []string{"kubernetes", "API", "stories", "cache", "Machine-Learning", "项目/支付", "项目/预算", "财务/预算", "项目/报销", "HTTP", "new", "AW", "Redis", "box"}
	for keyword, want := range map[string]string{
		"KUBERNETES": "Kubernetes", "ＡＰＩ": "API", "APIs": "API", "story": "stories", "caches": "cache", "boxes": "box", "machine learning": "Machine-Learning",
		"支付": "项目/支付", "报销": "财务/报销", "REDIS": "Redis",
		"预算": "预算", "https": "https", "news": "news", "AWS": "AWS", "支付模块": "支付模块",
	} {
		if got := NewSpeller("").Respell([]string{keyword}, held, used); got[0] != want {
			t.Errorf("%q: got %q, want %q", keyword, got[0], want)
		}
	}
	if got := New([]string{"ＳＱＬ"}, NewSpeller("").Respell([]string{"test", "Tests", "sql"}, nil, nil)); !slices.Equal(got, []string{"test"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheOfferIsBoundedAndStartsWithWhatTheTextNames(t *testing.T) {
	var used []string
	for i := range 100 {
		used = append(used, fmt.Sprint("common", i))
	}
	got := Offer(append(used, "release plan", "项目/支付", "COMMON0"), "支付模块的 release 推迟了")
	if len(got) != offered || !slices.Equal(got[:4], []string{"项目/支付", "release plan", "common0", "common1"}) {
		t.Errorf("got %q", got)
	}
}
