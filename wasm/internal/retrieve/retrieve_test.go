package retrieve

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/workspace"
)

var now = time.Date(2026, time.December, 29, 9, 0, 0, 0, time.UTC)

func day(text string) time.Time {
	at, _ := time.Parse(time.DateOnly, text)
	return at
}

// memory takes a title, then its content, and so on. Each note was created on 2026-01-05.
func memory(titlesAndContents ...string) (notes workspace.Memory) {
	for pair := range slices.Chunk(titlesAndContents, 2) {
		notes = append(notes, workspace.Note{ID: fmt.Sprintf("20260105090000-%07d", len(notes)), Title: pair[0], Content: pair[1]})
	}
	return notes
}

func find(t testing.TB, notes workspace.Reader, query Query) []Passage {
	t.Helper()
	query.Now = now
	found, err := Find(t.Context(), notes, query)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func titles(found []Passage) (all []string) {
	for _, p := range found {
		all = append(all, p.Title)
	}
	return all
}

func expect(t testing.TB, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got  %q\nwant %q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func expectError(t testing.TB, notes workspace.Reader, query Query, code string) {
	t.Helper()
	if _, err := Find(t.Context(), notes, query); err == nil || diag.From(err)[0].Code != code {
		t.Errorf("%+v: got %v, want %s", query, err, code)
	}
}

var office = []string{
	"支付", "网关的超时定为 30 秒。",
	"延迟", "P99 在 4.2 版降到 80ms。",
	"旧版", "P99 在 14.25 版是 300ms。",
	"Hiring", "We interviewed two designers and chose Mara.",
	"Backups", "The database is copied every night.",
	"Кухня", "Борщ варится два часа.",
	"Language", "The parser is in C++.",
	"相册", "旧图片已经移除。",
}

func TestQuestions(t *testing.T) {
	for question, want := range map[string]string{
		"支付超时最后怎么定的？": "支付", "超时是多少": "支付", "Ｐ９９ ４．２": "延迟", "4.2版的p99是多少": "延迟",
		"who did we choose after the interview?": "Hiring", "how often are databases copying": "Backups",
		"борщ": "Кухня", "what is written in c++": "Language", "照片删掉了吗": "相册",
		"any opinion or verdict on Mara?": "Hiring",
		// One word in common, or none, or no word at all.
		"数据库迁移失败以后的回滚方案": "", "which night train goes from Vienna to Venice": "", "红烧肉": "", "what is it?": "", "": "", `"'*[%_\`: "",
	} {
		found := append(titles(find(t, memory(office...), Query{Text: question})), "")
		if found[0] != want {
			t.Errorf("%s: got %q, want %q first", question, found, want)
		}
	}
}

func TestWordForms(t *testing.T) {
	for _, family := range []string{
		"note notes noted noting", "plan plans planned planning", "copy copies copied copying", "close closes closed closing", "box boxes",
		"migrate migrates migrated migrating migration", "deploy deploys deployed deployment", "add adds added adding",
		"notify notified notification", "process processes processed", "open opens opened opening", "pay pays paying", "meeting meetings meet",
	} {
		for asked := range strings.FieldsSeq(family) {
			for written := range strings.FieldsSeq(family) {
				if !stemOf(asked).matches(written) {
					t.Errorf("%s does not find %s", asked, written)
				}
			}
		}
	}
	for asked, other := range map[string]string{"note": "not", "tab": "table", "plan": "planes", "art": "article", "string": "str", "comment": "come"} {
		if stemOf(asked).matches(other) {
			t.Errorf("%s finds %s", asked, other)
		}
	}
}

func TestAHeadingBringsItsText(t *testing.T) {
	found := find(t, memory("Handbook", "# Parking\nLevel two.\nAsk Ines for a badge.\n# Lunch\nAt noon."), Query{Text: "parking"})
	expect(t, len(found), 1)
	expect(t, []string{found[0].Heading, found[0].Markdown}, []string{"Parking", "Level two.\n\nAsk Ines for a badge."})
}

func TestLongBlocksAreCut(t *testing.T) {
	lines := func(format string) (text string) {
		for i := range 900 {
			text += fmt.Sprintf(format, strings.Replace(fmt.Sprint("item", i), "item600", "walrus", 1))
		}
		return text
	}
	for content, parts := range map[string][]string{
		"|Name|Stock|\n|-|-|\n" + lines("|%s|7|\n"): {"|Name|Stock|\n|-|-|\n…\n", "\n|walrus|7|\n"},
		"```go\n" + lines("var %s = 7\n") + "```":   {"```go\n…\n", "\nvar walrus = 7\n", "\n…\n```"},
		lines("We saw %s there. "):                  {"…We saw", "We saw walrus there."},
		lines("%s，"):                                {"…", "walrus"},
	} {
		found := find(t, memory("Stock", content), Query{Text: "walrus"})
		if len(found) != 1 || found[0].Size() > 1400 || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(found[0].Markdown, part) }) {
			t.Errorf("want %q in a short passage, got %+v", parts, found)
		}
	}
}

func weeklyNotes() (all []string) {
	for week := range 50 {
		all = append(all, day("2026-01-05").AddDate(0, 0, 7*week).Format("2006-01-02 周会"), fmt.Sprintf("支付超时定为 %d 秒。%s", 10+week, strings.Repeat("另有杂事若干。", 5+week%7)))
	}
	return all
}

func TestTheBudgetHoldsTheOldestAndTheNewest(t *testing.T) {
	for _, budget := range []int{400, 1000, DefaultBudget} {
		found, size := find(t, memory(weeklyNotes()...), Query{Text: "支付超时怎么定的", Budget: budget}), 0
		for _, p := range found {
			size += p.Size()
		}
		if all := titles(found); size > budget || !slices.Contains(all, "2026-01-05 周会") || !slices.Contains(all, "2026-12-14 周会") {
			t.Errorf("%d characters of %d: %v", size, budget, all)
		}
	}
}

func TestACommonSubjectStillCounts(t *testing.T) {
	if find(t, memory(weeklyNotes()...), Query{Text: "支付超时的来龙去脉"}) == nil {
		t.Error("nothing was found")
	}
}

func TestDays(t *testing.T) {
	notes := memory(
		"2026-03-02 周会", "预算批了。", "纪要", "时间：2026年4月7日\n预算减半。", "随手记", "预算待定。",
		"Log", "## 2026-05-11 sync\n预算追加。\n## 2026-06-15 sync\n### Decisions\n预算冻结。", "Review of the 2026-07-01 outage", "预算不变。")
	days := map[string]string{}
	for _, p := range find(t, notes, Query{Text: "预算"}) {
		_, said, _ := strings.Cut(p.Markdown, "预算")
		days["预算"+said] = p.Date.Format(time.DateOnly)
	}
	expect(t, days, map[string]string{"预算批了。": "2026-03-02", "预算减半。": "2026-04-07", "预算待定。": "2026-01-05", "预算追加。": "2026-05-11", "预算冻结。": "2026-06-15", "预算不变。": "2026-01-05"})
	found := find(t, notes, Query{Text: "预算", From: day("2026-04-07"), To: day("2026-05-11")})
	expect(t, slices.Sorted(slices.Values(titles(found))), []string{"Log", "纪要"})
	expectError(t, notes, Query{Text: "预算", From: day("2026-05-11"), To: day("2026-04-07")}, "search.backwards")
}

func TestWhatIsNoSource(t *testing.T) {
	const twice = "The walrus enclosure opens at nine on every weekday."
	notes := memory("A", "/ask-notes walrus?\n、ask walrus", "B", "/srv/walrus is the folder", "C", twice, "D", twice, "E", "walrus")
	found := find(t, notes, Query{Text: "walrus", ExceptNote: notes[4].ID})
	expect(t, slices.Sorted(slices.Values(titles(found))), []string{"B", "C"})
}

func TestAPassageFindsNotesOnItsSubjects(t *testing.T) {
	var text strings.Builder
	for i := range 300 {
		text.WriteString(string([]rune{0x5100 + rune(i)*3, 0x6100 + rune(i)*3, '，'}))
	}
	notes := memory(append([]string{"灰度发布", "先放一成流量。\n# 灰度发布的回滚\n十分钟内完成。", "Kubernetes", ""}, office...)...)
	found := find(t, notes, Query{Text: text.String() + "最后谈到灰度发布和 Kubernetes。", OnePerNote: true})
	expect(t, slices.Sorted(slices.Values(titles(found))), []string{"Kubernetes", "灰度发布"})
}

func TestReadable(t *testing.T) {
	expect(t, readable("**See** ((20260105090000-aaaaaaa \"the plan\")), <kbd>F5</kbd>, ![chart](assets/a.png), [site](https://a.example), ~~old~~ and `**<u>`"),
		"See the plan, F5, chart, [site](https://a.example), ~~old~~ and `**<u>`")
}

func FuzzFind(f *testing.F) {
	f.Add("ies eed sss ying 4.2 会", "# a\n```\n|x|\n\xff会议", 50)
	f.Fuzz(func(t *testing.T, text, content string, budget int) {
		size := 0
		for _, p := range find(t, memory(text, content, "Other", text), Query{Text: text, Budget: budget%9000 | 1}) {
			size += p.Size()
		}
		if size > max(0, budget%9000|1) {
			t.Errorf("%d characters", size)
		}
	})
}
