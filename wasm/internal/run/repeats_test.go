package run_test

import (
	"strings"
	"testing"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/run"
)

// runBelow runs a bundled skill on an empty line at the end of a page, and returns the page with the result.
func runBelow(t *testing.T, page, command, reply string) (*bench, *run.Result, string) {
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
