package run_test

import (
	"fmt"
	"strings"
	"testing"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/run"
)

// runBelow runs a bundled skill on an empty line at the end of a page, and returns the page with the result.
func runBelow(t testing.TB, page, command, reply string) (*bench, *run.Result, string) {
	t.Helper()
	b := newBench(t, nil, modeltest.Text(reply))
	b.Places.Bundled = skills.Bundled
	id, args, _ := strings.Cut(command, " ")
	line, lineIDs := note.New("x")
	result := b.succeed(run.Request{Skill: id, Args: args, Input: run.Input{Page: page + strings.Replace(line, ">x<", "><", 1), BlockID: lineIDs[0]}})
	if result.Markdown == "" {
		return b, result, page
	}
	dom, ids := note.New(result.Markdown)
	return b, result, page + note.Output{Skill: id, Blocks: ids}.Marked([]note.Edit{{To: dom}})[0].To
}

func todos(entries ...string) string {
	for i, entry := range entries {
		f := strings.Split(entry+"||", "|")
		entries[i] = `{"action":"` + f[0] + `","owner":"` + f[1] + `","deadline":"` + f[2] + `","source":1}`
	}
	return `{"todos":[` + strings.Join(entries, ",") + `]}`
}

func cards(entries ...string) string {
	for i, entry := range entries {
		question, answer, _ := strings.Cut(entry, "|")
		entries[i] = `{"question":"` + question + `","answer":"` + answer + `","source":1}`
	}
	return `{"cards":[` + strings.Join(entries, ",") + `]}`
}

func TestASecondRunAddsOnlyWhatIsNew(t *testing.T) {
	const zh, en = "张三周五前修复登录页面的超时问题，还要修复支付页面。", "Nora will fix the login page and fix the payment page by Friday."
	const twice = "整理报价单的事提了一下。\n\n张三整理报价单。"
	const capitals, risk = "法国的首都是巴黎，德国的首都是柏林。", `{"risks":[{"risk":"小桥可能通不过验收。","source":1,`
	for _, c := range []struct{ name, command, notes, edit, first, second, adds string }{
		{name: "the same", notes: zh, first: todos("修复支付页面|张三|周五前"), second: todos("修复支付页面|张三|周五前")},
		{name: "other words", notes: zh, first: todos("修复登录页面的超时问题|张三|周五前"), second: todos("解决登录超时|张三|周五")},
		{name: "looser words", notes: en, first: todos("fix the login page|Nora|by Friday"), second: todos("get login working|Nora|Friday")},
		{name: "an owner left out", notes: en, first: todos("fix the login page|Nora"), second: todos("fix the login page")},
		{name: "one more", notes: zh, first: todos("修复支付页面|张三"), second: todos("修复登录页面|张三", "修复支付页面|张三"), adds: "登录"},
		{name: "another of the sentence", notes: en, first: todos("fix the login page|Nora"), second: todos("fix the payment page|Nora"), adds: "payment"},
		{name: "a new owner", notes: zh, edit: "张三|李四", first: todos("修复支付页面|张三"), second: todos("修复支付页面|李四"), adds: "李四"},
		{name: "one owner of two", notes: "张三、李四修复支付页面。", edit: "张三、李四修|李四修", first: todos("修复支付页面|张三、李四"), second: todos("修复支付页面|李四"), adds: "李四"},
		{name: "a new date", notes: en, edit: "Friday|Thursday", first: todos("fix the login page|Nora|by Friday"), second: todos("fix the login page|Nora|by Thursday"), adds: "login"},
		{name: "an item that the user added to", notes: en, edit: "medium|medium, started", first: todos("fix the login page|Nora"),
			second: strings.Replace(todos("fix the login page|Nora", "fix the login page|Nora"), `1}]`, `2}]`, 1)},
		{name: "another place", notes: "张三联系北京客户。", edit: "北京|上海", first: todos("联系北京客户|张三"), second: todos("联系上海客户|张三"), adds: "上海"},
		{name: "another server", notes: "Nora will deploy to staging.", edit: "staging|production",
			first: todos("deploy to staging|Nora"), second: todos("deploy to production|Nora"), adds: "production"},
		{name: "a corrected owner", notes: zh, edit: "· 张三|· 王五", first: todos("修复支付页面|张三"), second: todos("修复支付页面|张三")},
		{name: "a corrected date", notes: zh, edit: "2024-06-14|2024-06-20", first: todos("修复支付页面|张三|周五前"), second: todos("修复支付页面|张三|周五前")},
		{name: "a corrected task", notes: zh, edit: ">修复支付页面<|>重做收银台<", first: todos("修复支付页面|张三"), second: todos("修复支付页面|张三")},
		{name: "corrected, and in other words", notes: zh, edit: "· 张三|· 王五", first: todos("修复登录页面的超时问题|张三"), second: todos("解决登录超时|张三")},
		{name: "corrected, and with a new date", notes: zh, edit: "· 张三|· 王五", first: todos("修复支付页面|张三"), second: todos("修复支付页面|张三|周五前"), adds: "06-14"},
		{name: "another mention", notes: twice, first: todos("整理报价单"), second: strings.Replace(todos("整理报价单"), `:1`, `:2`, 1)},
		{name: "both mentions", notes: twice, first: todos("整理报价单"), second: strings.Replace(todos("整理报价单", "整理报价单|张三"), `1}]`, `2}]`, 1), adds: "张三"},
		{name: "another card in translation", command: "flashcards 用中文", notes: "Mitosis yields two diploid cells, while meiosis yields four haploid cells.",
			first: cards("有丝分裂产生什么？|两个二倍体细胞"), second: cards("减数分裂产生什么？|四个单倍体细胞"), adds: "减数"},
		{name: "a translation with a shared term", command: "flashcards 用中文", notes: "DNA is copied and transcribed in the nucleus.",
			first: cards("DNA 在哪里复制？|细胞核"), second: cards("DNA 在哪里转录？|细胞核"), adds: "转录"},
		{name: "a card reworded", command: "flashcards", notes: capitals, first: cards("法国的首都是哪里？|巴黎"), second: cards("哪座城市是法国首都？|巴黎")},
		{name: "a card alike", command: "flashcards", notes: capitals, first: cards("法国的首都是哪里？|巴黎"), second: cards("德国的首都是哪里？|柏林"), adds: "柏林"},
		{name: "a card with the same answer", command: "flashcards", notes: "Shakespeare wrote Hamlet and Macbeth.",
			first: cards("Who wrote Hamlet?|Shakespeare"), second: cards("Who wrote Macbeth?|Shakespeare"), adds: "Macbeth"},
		{name: "a card past the count", command: "flashcards --count 1", notes: capitals,
			first: cards("法国的首都？|巴黎", "德国的首都？|柏林"), second: cards("法国的首都？|巴黎", "德国的首都？|柏林")},
		{name: "a risk judged otherwise", command: "risk-assessor", notes: "小桥可能通不过验收。",
			first: risk + `"level":"high","response":"提前预检"}]}`, second: risk + `"level":"low","response":"联系监理"}]}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.command == "" {
				c.command = "todo-extractor --date 2024-06-10"
			}
			page, _ := note.New(c.notes)
			_, first, page := runBelow(t, page, c.command, c.first)
			contains(t, first.Markdown, "↗")
			if old, edited, edits := strings.Cut(c.edit, "|"); edits {
				contains(t, page, old)
				page = strings.Replace(page, old, edited, 1)
			}
			b, second, _ := runBelow(t, page, c.command, c.second)
			contains(t, second.Markdown, c.adds)
			equal(t, strings.Count(second.Markdown, "↗"), min(len(c.adds), 1))
			if equal(t, second.Repeated, c.adds == ""); second.Repeated {
				b.noticed("run.all-repeated")
			}
		})
	}
}

func TestTheSameTaskOfAnotherMeetingIsNew(t *testing.T) {
	first, _ := note.New("## 第一周\n\n张三写周报。")
	second, _ := note.New("## 第二周\n\n张三写周报。")
	_, _, page := runBelow(t, first, "todo-extractor", todos("写周报|张三"))
	_, result, _ := runBelow(t, page+second, "todo-extractor", todos("写周报|张三"))
	contains(t, result.Markdown, "写周报")
}

// tableOfTodos is a table with the todos of its rows below it, and answers in the same and in other words.
func tableOfTodos(t testing.TB, rows int) (page, same, reworded string) {
	text, entries := "| 事项 | 人 |\n|-|-|\n", make([]string, rows)
	for i := range rows {
		text += fmt.Sprintf("| 修复%d号页面 | 张三 |\n", i)
		entries[i] = fmt.Sprintf(`{"action":"修复%d号页面","owner":"张三","deadline":"","source":%d}`, i, i+1)
	}
	same = `{"todos":[` + strings.Join(entries, ",") + `]}`
	page, _ = note.New(text)
	_, _, page = runBelow(t, page, "todo-extractor", same)
	return page, same, strings.ReplaceAll(same, "修复", "修好")
}

func TestASecondRunOverATableTakesWorkInProportion(t *testing.T) {
	work := func(rows int) float64 {
		page, _, reworded := tableOfTodos(t, rows)
		return testing.AllocsPerRun(1, func() {
			_, result, _ := runBelow(t, page, "todo-extractor", reworded)
			equal(t, result.Repeated, true)
		})
	}
	if few, many := work(25), work(100); many > 5*few {
		t.Errorf("%.0f allocations for 25 rows, %.0f for 100", few, many)
	}
}

func BenchmarkSecondRun(b *testing.B) {
	for _, rows := range []int{100, 1000} {
		page, same, reworded := tableOfTodos(b, rows)
		for _, reply := range [][2]string{{"same", same}, {"reworded", reworded}} {
			b.Run(fmt.Sprint(reply[0], rows), func(b *testing.B) {
				for b.Loop() {
					if _, result, _ := runBelow(b, page, "todo-extractor", reply[1]); !result.Repeated {
						b.Fatal(result.Markdown)
					}
				}
			})
		}
	}
}

func TestMinutesWithNoReferenceGroundNoTodo(t *testing.T) {
	notes, _ := note.New("## 周会\n\n今天随便聊了聊。")
	_, _, page := runBelow(t, notes, "meeting-minutes", `{"summary":["李四也许该联系客户。"],"decisions":[],"risks":[],"todos":[]}`)
	_, _, page = runBelow(t, page, "summarize", "一次闲谈。")
	b, _, _ := runBelow(t, page, "todo-extractor", todos())
	b.noticed("run.output-left-out")
	equal(t, strings.Contains(b.lastPrompt(), "李四"), false)
	contains(t, b.lastPrompt(), "随便聊了聊")
	contains(t, b.lastPrompt(), "一次闲谈")
}

func TestEarlierOutputIsNotReadUnlessItIsAllThatIsSelected(t *testing.T) {
	notes, _ := note.New("Nora will paint the fence.")
	_, _, page := runBelow(t, notes, "meeting-minutes", `{"summary":["A short meeting."],"decisions":[],"risks":[],`+todos("paint the fence|Nora")[1:])
	b, result, _ := runBelow(t, page, "todo-extractor", todos("paint the fence|Nora"))
	b.noticed("run.output-left-out")
	equal(t, strings.Contains(b.lastPrompt(), "A short meeting"), false)
	contains(t, result.Markdown, "paint the fence")

	output := strings.TrimPrefix(page, notes)
	b = newBench(t, map[string]string{"meeting-minutes": "<!-- prompt -->\n{{ selection }}"}, echo)
	read := func(page, args string) bool {
		b.succeed(run.Request{Skill: "meeting-minutes", Args: args, Input: run.Input{Page: page, BlockID: noteID}})
		return strings.Contains(b.lastPrompt(), "A short meeting")
	}
	equal(t, read("<!--start-->"+page+"<!--end-->", ""), false)
	equal(t, read(notes+"<!--start-->"+output+"<!--end-->", ""), true)
	equal(t, read("<!--start-->"+page+"<!--end-->", "--in-place"), true)
}
