package run_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/textutil"
)

// deadline is a phrase, and what the note should show for it.
type deadline struct{ phrase, shown string }

type wordings struct {
	names, tasks, headings []string
	// lines put an owner, a task and a deadline together, and joints two owners.
	lines, joints []string
	deadlines     func(day, later time.Time) []deadline
}

func iso(day time.Time) string { return day.Format(time.DateOnly) }

// weekOf returns a day of the week that is so many weeks on. Monday is 0.
func weekOf(day time.Time, weeks, weekday int) string {
	return iso(day.AddDate(0, 0, 7*weeks+weekday-(int(day.Weekday())+6)%7))
}

func endOfMonth(day time.Time, months int) string { return iso(day.AddDate(0, months+1, -day.Day())) }

// Names end, and tasks begin and end, with what could be part of a date.
var chinese = wordings{
	names:    []string{"张三", "李四", "王五", "王明", "周一鸣", "赵大", "田下", "钱十一", "童安和", "孙本", "林晓"},
	tasks:    []string{"提交报告", "排查7天内未登录的账号", "归档6月30日前的旧合同", "天津客户回访", "部署到线下", "日报汇总", "三方联调", "升级到3.12"},
	headings: []string{"# 2006-01-02 周会", "2006年1月2日 例会", "# 产品周会\n时间：2006/1/2 15:04", "## 20060102 站会"},
	lines:    []string{"%[1]s%[3]s%[2]s。", "%[1]s负责%[2]s，%[3]s。", "- %[2]s（责任人：%[1]s，截止：%[3]s）", "| %[2]s | %[1]s | %[3]s |", "%[1]s%[2]s，原定周六。改为%[3]s。"},
	joints:   []string{"和", "、", "/", "跟"},
	deadlines: func(day, later time.Time) []deadline {
		return []deadline{
			{"", ""}, {"月底前", endOfMonth(day, 0)}, {"下月底", endOfMonth(day, 1)}, {"明天", iso(day.AddDate(0, 0, 1))}, {"后天", iso(day.AddDate(0, 0, 2))},
			{"下周二前", weekOf(day, 1, 1)}, {"下周三到周五", weekOf(day, 1, 4)}, {"本周内", weekOf(day, 0, 6)}, {"48小时内", iso(day.AddDate(0, 0, 2))},
			{"年底前", fmt.Sprint(day.Year(), "-12-31")}, {later.Format("1月2日前"), iso(later)}, {later.Format("2006 年 1 月 2 日"), iso(later)},
			{later.Format("2006年1月2日"), iso(later)}, {later.Format("2006.1.2"), iso(later)},
			{later.Format("0102"), iso(later)}, {"上线后3天内", "上线后3天内"}, {"每月5号前", "每月5号前"}, {"下周", "下周"}, {"待定", ""},
		}
	},
}

var english = wordings{
	names:    []string{"Dana", "May", "April Lee", "Sun", "Tom", "O'Neil", "Mark"},
	tasks:    []string{"send the quote", "archive invoices issued before March 1", "fix the crash of 2/3 of the workers", "plan next week", "upgrade to 3.12"},
	headings: []string{"# Sync 2006-01-02", "Platform team weekly sync - January 2, 2006", "# Standup\nDate: Monday, 2 Jan 2006"},
	lines:    []string{"%[1]s will %[2]s %[3]s.", "- %[1]s: %[2]s (%[3]s)", "| %[2]s | %[1]s | %[3]s |", "%[1]s will %[2]s, which was due Saturday. New date: %[3]s."},
	joints:   []string{" and ", ", ", " & "},
	deadlines: func(day, later time.Time) []deadline {
		return []deadline{
			{"", ""}, {"tomorrow", iso(day.AddDate(0, 0, 1))}, {"a week from tomorrow", iso(day.AddDate(0, 0, 8))}, {"by Friday next week", weekOf(day, 1, 4)},
			{"by the end of the month", endOfMonth(day, 0)}, {later.Format("by Monday, January 2"), iso(later)}, {later.Format("Jan. 2"), iso(later)},
			{"within 2 weeks of signing", "within 2 weeks of signing"}, {"every Friday", "every Friday"}, {"TBD", ""}, {"-", ""},
		}
	},
}

func oneOf[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// compose writes a note, the right answer for it, and what should reach the note.
func (w wordings) compose(random *rand.Rand) (note, answer, want string) {
	day := time.Date(2020, time.January, 1+random.IntN(1600), 0, 0, 0, 0, time.UTC)
	lines, shown, todos := []string{day.Format(oneOf(random, w.headings))}, []string{}, []map[string]string{}
	for _, task := range random.Perm(len(w.tasks))[:1+random.IntN(3)] {
		task, due := w.tasks[task], oneOf(random, w.deadlines(day, day.AddDate(0, 0, random.IntN(200))))
		written := oneOf(random, w.names)
		owner := written
		if other := oneOf(random, w.names); random.IntN(3) == 0 && other != written {
			written, owner = written+oneOf(random, w.joints)+other, written+oneOf(random, w.joints[:2])+other
		}
		lines = append(lines, fmt.Sprintf(oneOf(random, w.lines), written, task, due.phrase))
		todos = append(todos, map[string]string{"action": task, "owner": owner, "deadline": due.phrase})
		shown = append(shown, strings.Replace("- ✅ **"+task+"** · "+owner+" · "+due.shown+" · ⚡ medium", "·  ·", "·", 1))
	}
	return strings.Join(lines, "\n"), textutil.JSON(map[string]any{"todos": todos}), strings.Join(shown, "\n")
}

func TestARightAnswerIsLeftAlone(t *testing.T) {
	random, answer := rand.New(rand.NewPCG(12, 0)), atomic.Value{}
	b := bundledBench(t, func(w http.ResponseWriter, r modeltest.Request) { modeltest.Text(answer.Load().(string))(w, r) })
	// Each run of the rules starts two sandboxes, so most rounds leave them out.
	source, _ := skills.Bundled.ReadFile("todo-extractor.md")
	for round := range 400 {
		if round == 40 {
			b.Places.User = fstest.MapFS{"todo-extractor.md": {Data: regexp.MustCompile(`(?m)^rules:.*$`).ReplaceAll(source, nil)}}
		}
		note, right, want := oneOf(random, []wordings{chinese, english}).compose(random)
		answer.Store(right)
		b.Now = b.Now.AddDate(0, 0, random.IntN(5))
		if got := b.succeed(on("todo-extractor", note)).Markdown; got != want {
			t.Errorf("%s\n\ngot\n%s\nwant\n%s\n%q", note, got, want, b.notices())
		}
	}
}

func TestUrgencyInAnyWordsGivesItsPriority(t *testing.T) {
	for _, c := range []struct{ args, priority, words string }{
		{"--priority low", "high", "urgent|very urgent|URGENT!|urgently|ASAP|as soon as possible|high-priority|top priority|critical|P0|非常紧急|特别急|十万火急|最高优先级|优先级很高|尽快"},
		{"--priority high", "low", "not urgent|not very urgent|isn't urgent|non-urgent|no rush|low priority|nice to have|P3|不急|不太紧急|不是很急|没那么急|不用着急|优先级低|优先级不高"},
		{"--priority high", "medium", "medium|normal priority|P2|一般|中优先级|重要不紧急|重要，但不紧急"},
		{"--priority low", "low", "follow up|highlight|再说"},
	} {
		for words := range strings.SplitSeq(c.words, "|") {
			b := bundledBench(t, modeltest.Text(fmt.Sprintf(`{"todos": [{"action": "send it", "owner": "", "deadline": "", "urgency": %q}]}`, words)))
			request := on("todo-extractor", "Send it: "+words)
			request.Args = c.args
			if got := b.succeed(request).Markdown; got != "- ✅ **send it** · ⚡ "+c.priority {
				t.Errorf("%s: got %s", words, got)
			}
		}
	}
}
