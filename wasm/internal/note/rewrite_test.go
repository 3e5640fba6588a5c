package note

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const red = `<span data-type="text" style="color: red;">%s</span>{: style="color: red;"}`

func inRed(text string) string { return fmt.Sprintf(red, text) }

func withMemo(text string) string {
	return `<span data-type="inline-memo" data-inline-memo-content="ask again">` + text + `</span>`
}

// awkward holds notes that Markdown cannot carry, or carries only with care. Each has the word "teh".
var awkward = map[string]string{
	"columns":                noteOf("{{{col\nteh first\n\nsecond\n\n}}}"),
	"lists in columns":       noteOf("{{{col\n- teh gains\n- speed\n{: id=\"20250101000000-aaaaaa1\"}\n\n- risks\n- cost\n{: id=\"20250101000000-aaaaaa2\"}\n\n}}}"),
	"colour on the word":     noteOf("Mind " + inRed("teh hot plate") + " there."),
	"twin words":             noteOf(`teh **stop** or <span data-type="strong text" style="color: red;">stop</span>{: style="color: red;"} now.`),
	"memo on the word":       noteOf("Mind " + withMemo("teh step") + " there."),
	"memo on only the word":  noteOf("Mind " + withMemo("teh") + " step."),
	"highlight on the word":  noteOf("Mind ==teh== step."),
	"every mark":             noteOf(`teh <u>u</u> CO<sub>2</sub> m<sup>3</sup> ==m== ~~s~~ <kbd>Esc</kbd> #plan# *i* <span data-type="strong em u">all</span> end`),
	"bold in Chinese":        noteOf(`teh <span data-type="strong">注意：</span>先看<span data-type="strong">“附录”</span>再<span data-type="strong">动手 </span>x re<span data-type="em">writ</span>ten`),
	"marks on code and link": noteOf(`teh <span data-type="strong code">x</span>, <span data-type="strong a" data-href="https://example.org">L</span>, <span data-type="code a" data-href="https://example.org/c">c</span>`),
	"links":                  noteOf(`teh [a](zotero://select/1) [b](file:///tmp/b.pdf) [c](assets/c%20d.pdf?page=2) [d](https://example.org/?a=1&copy=2 "Title") ((20250101000000-bbbbbb1 "ref")) ((20250101000000-bbbbbb2 'live'))`),
	"image with a size":      noteOf(`teh ![cat](https://example.org/cat.png "Cat"){: style="width: 120px;"} end`),
	"formulas":               noteOf("teh $x<y$ and $\\def\\n{2}\\n$ and $|v|$\n\n$$\n\\sum_{a<b} c & d\n$$"),
	"merged cell":            noteOf("|{: colspan=\"2\" rowspan=\"1\"}teh title|{: class=\"fn__none\"}|\n|---|---|\n|1|2|"),
	"cell colour":            noteOf("|teh|b|\n|:-:|--:|\n|RED 1|2<br />3|"),
	"signs in cells":         noteOf("|teh|b|\n|---|---|\n|<span data-type=\"code\">Map&lt;K&gt;</span>|<span data-type=\"code\">p &amp;&amp; q</span> a\\|b|"),
	"task marks":             noteOf("- [ ] teh one\n- [x] two\n- [/] three\n- [-] four"),
	"numbers from seven":     noteOf("7. teh seven\n8. eight"),
	"folded item":            noteOf("- {: fold=\"1\"}teh outer\n  - inner\n- next"),
	"diagrams":               noteOf("teh text\n\n```mermaid\ngraph LR\n  A[x<br>y] --> B\n```\n\n```graphviz\ndigraph { a -> b }\n```"),
	"word in a diagram":      noteOf("```mermaid\ngraph LR\n  A[teh] --> B\n```"),
	"word in a mind map":     noteOf("```mindmap\n- teh root\n  - [leaf](https://example.org)\n```"),
	"fence in code":          noteOf("teh text\n\n````md\n```sh\nls\n```\n````"),
	"only Markdown code":     noteOf("```markdown\n# teh title\n```"),
	"indented code":          noteOf("- item\n\n  ```py\n    teh = 1\n\n  \tx = 2\n  ```"),
	"headings":               noteOf("## teh F#\n\n### 1. Scope {#x}"),
	"escapes":                noteOf(`teh costs \$5 and \$6, 2\*3\*4, a\_b\_c, \*stars\*, C:\\temp\\\_x`),
	"callout":                noteOf("> [!TIP] Own teh title\n> teh body\n\n> [!NOTE]\n> - teh item"),
	"HTML and an embed":      noteOf("teh text\n\n<div>\n<b>x</b>\n</div>\n\n{{select * from blocks}}\n\n<iframe src=\"https://example.org\"></iframe>\n\nteh end"),
	"blank line inside":      paragraphOf("teh first\n\nthird"),
	"list inside":            paragraphOf("teh steps\n1) mix\n2) bake\n- cool\n# serve\n> eat\n---"),
	"list inside, and real":  paragraphOf("teh steps\n1. mix\n- cool") + noteOf("1. teh real\n\n- real"),
	"angles":                 paragraphOf("teh Map&lt;K&gt;, the &lt;b&gt; and &lt;br&gt; tags, &amp;lt; and &lt;/think&gt;"),
	"prices":                 paragraphOf("teh price is $5 or $6, 张＊＊ and 李＊＊"),
	"spaces at the ends":     paragraphOf("  teh indented  \n  second line "),
	"empty lines":            noteOf("Plan.") + paragraphOf("") + noteOf("A owes teh bank 100.\n{: name=\"a\" memo=\"first\"}\n\nB owes teh bank 900.\n{: name=\"b\"}"),
	"twins":                  noteOf("teh same\n\nthe same\n\nteh same\n\nteh same"),
}

func TestAnEchoWritesNothingAndOneWordChangesOneWord(t *testing.T) {
	for name, dom := range awkward {
		t.Run(name, func(t *testing.T) {
			s := must(Select(dom))(t)
			for _, sent := range []string{s.Markdown(), s.Text(), "```markdown\n" + s.Markdown() + "\n```\n"}[:3-min(strings.Count(s.Markdown(), "```"), 1)] {
				for _, o := range []Options{{}, {Translation: true, Complete: true}, {Beside: true, Complete: true}} {
					echo := must(s.Rewrite(sent, o))(t)
					equal(t, fmt.Sprint(echo.Review)+codes(echo.Notices), "[]")
				}
				fixed := must(s.Rewrite(correcting(sent), Options{}))(t)
				equal(t, applied(t, dom, fixed.Edits), correcting(perform(t, dom, nil)))
				equal(t, strings.TrimSpace(strings.ReplaceAll(codes(fixed.Notices), "note.not-rewritten", "")), "")
			}
		})
	}
}

func TestSiYuansOwnMarkdownIsAnEchoToo(t *testing.T) {
	for _, name := range []string{"lists in columns", "colour on the word", "memo on the word", "every mark", "merged cell", "image with a size", "empty lines", "HTML and an embed", "callout"} {
		echo := must(must(Select(awkward[name]))(t).Rewrite(lute.BlockDOM2Md(awkward[name]), Options{}))(t)
		equal(t, fmt.Sprint(name, echo.Review), name+"[]")
	}
}

func TestWhatAModelIsSent(t *testing.T) {
	for dom, want := range map[string]string{
		noteOf("**注意：** 2\\*3\\*4 = \\$24 in C#"):            "**注意：** 2*3*4 = $24 in C#",
		noteOf("- a\n  - [x] b\n- c\n\n> q\n\n5. d"):         "- a\n  - [X] b\n- c\n\n> q\n\n5. d",
		paragraphOf("先看 ⟦1. 接口以经联调⟧ 再说"):                     "1. 接口以经联调",
		noteOf("## ⟦1\\. 项目⟧"):                               "1. 项目",
		noteOf("- one ⟦two\n- three⟧ four"):                  "- two\n- three",
		noteOf("- one ⟦two⟧ three"):                          "two",
		noteOf("```go\na\n⟦  b⟧\nc\n```"):                    "```go\n  b\n```",
		noteOf("|a|⟦b|c|\n|-|-|-|\n|d|e⟧|f|"):                "| b |\n| --- |\n| e |",
		noteOf(withMemo("word") + " and " + inRed("colour")): "word and colour",
	} {
		equal(t, must(Select(dom))(t).Markdown(), want)
	}
	equal(t, must(Select(noteOf(withMemo("word")+"\n\n{{select 1}}")))(t).Text(), "word<sup>(ask again)</sup>\n\n{{select 1}}")
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		name, note, answer, want, notices string
		options                           Options
	}{
		{name: "a number stays text in a paragraph", note: "先看 ⟦1. 接口以经联调⟧ 再说", answer: "1. 接口已经联调", want: "先看 1. 接口已经联调 再说"},
		{name: "and in a heading", note: "## ⟦1\\. 项木⟧", answer: "1. 项目", want: "## 1\\. 项目"},
		{name: "from one item into the next", note: "- keep teh ⟦teh one\n- teh two⟧ keep teh\n- three", answer: "- the one\n- the two", want: "- keep teh the one\n- the two keep teh\n- three"},
		{name: "two ends made one", note: "head ⟦one\n\ntwo⟧ tail", answer: "both", want: "head both\ntail"},
		{name: "text inside bold", note: "a **b ⟦c⟧ d** e", answer: "new", want: "a **b new d** e"},
		{name: "a longer answer splits the block", note: "head ⟦middle⟧ tail", answer: "one\n\n- two\n\nthree", want: "head one\n- two\nthree tail"},
		{name: "a list in mid-line", note: "head ⟦middle⟧ tail", answer: "- one", want: "head\n- one\ntail"},
		{name: "a list at the start of a line", note: "⟦start⟧ tail", answer: "- one", want: "- one\ntail"},
		{name: "code without its fence", note: "```go\na\n⟦b⟧\nc\n```", answer: "x < y", want: "```go\na\nx < y\nc\n```"},
		{name: "text in a cell", note: "|a|b ⟦c⟧|\n|-|-|\n|d|e|", answer: "x\n\ny", want: "|a|b x<br />y|\n|-|-|\n|d|e|"},
		{name: "bold is added and removed", note: "**one two** three four", answer: "one two **three four**", want: "one two **three four**"},
		{name: "a task is ticked", note: "- [ ] first\n- [x] second", answer: "- [x] first\n- [x] second", want: "- [X] first\n- [X] second"},
		{name: "bullets become numbers", note: "- first\n- second", answer: "1. first\n2. second", want: "1. first\n2. second"},
		{name: "an item is added", note: "5. first item\n6. second item", answer: "5. first item\n6. quite new words here\n7. second item", want: "5. first item\n6. quite new words here\n7. second item"},
		{name: "paragraphs become a list", note: "first thing\n\nsecond thing", answer: "- first thing\n- second thing", want: "- first thing\n- second thing"},
		{name: "a list becomes paragraphs", note: "- first thing\n- second thing", answer: "first thing\n\nsecond thing", want: "first thing\nsecond thing"},
		{name: "an item is indented", note: "- first thing\n- second thing", answer: "- first thing\n  - second thing", want: "- first thing\n  - second thing"},
		{name: "a new block stays in its column", note: "{{{col\nleft side\n\nright side\n\n}}}", answer: "left side\n\nsomething quite new\n\nright side",
			want: "{{{col\n{{{row\nleft side\nsomething quite new\n}}}\nright side\n}}}"},
		{name: "a row is added under a merged cell", note: "|{: colspan=\"2\" rowspan=\"1\"}t|{: class=\"fn__none\"}|\n|-|-|\n|a|b|", answer: "|t||\n|-|-|\n|c|d|\n|a|b|",
			want: "|{: colspan=\"2\" rowspan=\"1\"}t|{: class=\"fn__none\"}|\n|-|-|\n|c|d|\n|a|b|"},
		{name: "a covered cell is filled", note: "|{: colspan=\"2\" rowspan=\"1\"}t|{: class=\"fn__none\"}|\n|-|-|\n|a|b|", answer: "|t|u|\n|-|-|\n|a|b|", want: "|t|u|\n|-|-|\n|a|b|", notices: "note.unmerged"},
		{name: "sorted rows keep their colours", note: "|h|\n|-|\n|RED zebra|\n|apple|", answer: "|h|\n|-|\n|apple|\n|zebra|", want: "|h|\n|-|\n|apple|\n|{: style=\"color: red;\"}zebra|"},
		{name: "what is dropped is named", note: "see [docs](https://example.org), ((20250101000000-bbbbbb1 \"that\")) and ![](assets/a.png) " + withMemo("here"), answer: "see", want: "see",
			notices: "note.images-lost note.links-lost note.memos-lost note.references-lost"},
		{name: "one of two coloured words goes", note: "keep " + inRed("this") + " word and then " + inRed("that") + " one", answer: "keep this word and then one",
			want: `keep <span data-type="text">this</span>{: style="color: red;"} word and then one`, notices: "note.colours-lost"},
		{name: "a memo follows a split", note: "First sentence here. Second " + withMemo("sentence") + " follows it closely now.", answer: "First sentence here.\n\nSecond sentence follows it closely now.",
			want: "First sentence here.\nSecond " + withMemo("sentence") + " follows it closely now."},
		{name: "a name follows a merge", note: "First sentence is here.\n\nSecond one.\n{: name=\"n\"}", answer: "First sentence is here. Second one.", want: "First sentence is here. Second one.\n{: name=\"n\"}"},
		{name: "a translation keeps a memo and a colour", note: inRed("Good morning") + "\n\n" + withMemo("Good night"), answer: "早上好\n\n晚安", want: `<span data-type="text">早上好</span>{: style="color: red;"}` + "\n" + withMemo("晚安")},
		{name: "a translation keeps the structure", note: "## Plan\n\n- one thing\n- other thing\n\n```sh\nls\n```", answer: "计划\n\n一件事\n\n另一件事", options: Options{Translation: true, Complete: true},
			want: "## 计划\n- 一件事\n- 另一件事\n```sh\nls\n```"},
		{name: "what a translation lacks stays", note: "Room 1 is free\n\nRoom 2 is taken\n\nRoom 3 is shut", answer: "1 号房空着\n\n3 号房关了", options: Options{Translation: true, Complete: true},
			want: "1 号房空着\nRoom 2 is taken\n3 号房关了", notices: "note.blocks-lost"},
		{name: "a number that a translation spells out", note: "Three rooms are free\n\nWe have 3 keys", answer: "3 个房间空着\n\n我们有三把钥匙", options: Options{Translation: true, Complete: true},
			want: "3 个房间空着\n我们有三把钥匙"},
		{name: "a preamble takes no block's place", note: "Room 1 is free\n\nRoom 2 is taken\n\nRoom 3 is shut", answer: "译文如下：\n\n1 号房空着\n\n3 号房关了", options: Options{Translation: true, Complete: true},
			want: "1 号房空着\nRoom 2 is taken\n3 号房关了", notices: "note.blocks-lost"},
		{name: "a number that two blocks have", note: "3 月 5 日开会\n\n5 月上线", answer: "Meeting on March 5\n\nLaunch in May", want: "Meeting on March 5\nLaunch in May", options: Options{Translation: true, Complete: true}},
		{name: "a word that two languages share", note: "Introduction générale\n\nPrésentation\n\nFin", answer: "Overview\n\nIntroduction\n\nEnd", want: "Overview\nIntroduction\nEnd", options: Options{Translation: true, Complete: true}},
		{name: "a preamble and a fence", note: "The cat sleeps\n\nThe dog barks", answer: "译文如下：\n\n```\n猫在睡觉\n\n狗在叫\n```", want: "猫在睡觉\n狗在叫", options: Options{Translation: true, Complete: true}},
		{name: "a preamble", note: "The cat sleeps\n\nThe dog barks", answer: "译文如下：\n\n猫在睡觉\n\n狗在叫", want: "猫在睡觉\n狗在叫", options: Options{Translation: true, Complete: true}},
		{name: "lines that became paragraphs", note: "The cat sleeps\nIt dreams\n\nThe dog barks", answer: "猫在睡觉\n\n它在做梦\n\n狗在叫", want: "猫在睡觉\n它在做梦\n狗在叫", options: Options{Translation: true, Complete: true}},
		{name: "a split here and a merge there", note: "# Pets\n\nThe cat sleeps. It dreams.\n\n## Dogs\n\nThe dog barks.\n\nIt bites.", answer: "# 宠物\n\n猫在睡觉。\n\n它在做梦。\n\n## 狗\n\n狗在叫，还咬人。",
			want: "# 宠物\nThe cat sleeps. It dreams.\n## 狗\nThe dog barks.\nIt bites.", notices: "note.blocks-lost", options: Options{Translation: true, Complete: true}},
		{name: "a bare fence", note: "one teh two\n\nthree four", answer: "```\none the two\n\nthree four\n```", want: "one the two\nthree four"},
		{name: "a name is not the preamble's", note: "The cat sleeps\n{: name=\"n\"}", answer: "译文如下：\n\n猫在睡觉", want: "译文如下：\n猫在睡觉\n{: name=\"n\"}"},
		{name: "remarks stay outside the sentences", note: "head ⟦alpha teh gamma\n\ndelta epsilon zeta⟧ tail", answer: "Here you go:\n\nalpha the gamma\n\ndelta epsilon zeta\n\nHope it helps.",
			want: "Here you go:\nhead alpha the gamma\ndelta epsilon zeta tail\nHope it helps."},
		{name: "a reworded Chinese sentence", note: "预算还没批下来，得再等等。\n{: name=\"n\"}\n\n下周再开会讨论一下。", answer: "预算尚未获批，仍需等待。\n\n下周再开会讨论。", want: "预算尚未获批，仍需等待。\n{: name=\"n\"}\n下周再开会讨论。"},
		{name: "dropped bullets tear no sentence", note: "- keep ⟦one teh two\n- next part⟧ rest", answer: "one the two\n\nnext part", want: "- keep one the two\n- next part rest"},
		{name: "a title that is not selected stays", note: "> [!TIP] Keep\n> ⟦body\n\nnext⟧", answer: "A short summary", want: "> [!TIP] 💡 Keep\nA short summary"},
		{name: "words about code follow it", note: "```go\na\n⟦b⟧\nc\n```", answer: "Renamed:\n\n```go\nx\n```", want: "```go\na\nx\nc\n```\nRenamed:"},
		{name: "words beside code are not code", note: "```go\n⟦foo()⟧\nbar()\n```", answer: "It calls foo.", options: Options{Beside: true}, want: "```go\nfoo()\nbar()\n```\nIt calls foo."},
		{name: "a list starts at another number", note: "3. one\n4. two", answer: "1. one\n2. two", want: "1. one\n2. two"},
		{name: "beside", note: "## Plan\n\n- one thing\n\n```sh\nls\n```", answer: "## 计划\n\n- 一件事\n\n```sh\nls\n```", options: Options{Beside: true, Complete: true},
			want: "## Plan\n计划\n- one thing\n  一件事\n```sh\nls\n```"},
		{name: "nothing new runs or loads", note: "some text", answer: "some text ![x](https://example.org/x.png) [y](javascript:alert(1))\n\n{{select 1}}\n\n```abc\nX:1\n```",
			want: "some text [x] y\n```text\n{{select 1}}\n```\n```text\nX:1\n```", notices: "markdown.image markdown.link markdown.embed markdown.diagram"},
		{name: "a diagram that could load is not changed", note: "```graphviz\ndigraph { a }\n```", answer: "```graphviz\ndigraph { b }\n```", want: "```graphviz\ndigraph { a }\n```", notices: "note.not-redrawn"},
	} {
		t.Run(c.name, func(t *testing.T) {
			after, rewrite := rewritten(t, noteOf(c.note), c.options, saying(c.answer))
			equal(t, kramdown(after), c.want)
			equal(t, codes(rewrite.Notices), c.notices)
		})
	}
}

func TestWhatTheKernelWouldRespellIsKeptOrShown(t *testing.T) {
	for _, text := range []string{"teh 10\u00a0kg", `teh <span data-type="strong">bold </span> tail`} {
		dom := paragraphOf(text)
		edits := must(must(Select(dom))(t).Rewrite(correcting(must(Select(dom))(t).Markdown()), Options{}))(t).Edits
		stored := saved(perform(t, dom, must(Plan(edits, dom))(t).Do))
		equal(t, texts(t, stored)[ids(t, dom)[0]], correcting(texts(t, dom)[ids(t, dom)[0]]))
	}
	s := must(Select(paragraphOf(`teh <span data-type="strong">Map&lt;K&gt;</span>`)))(t)
	equal(t, must(s.Rewrite(correcting(s.Markdown()), Options{}))(t).Review[0].After, "the **Map**<**K>**")
}

func TestIDsStayWithTheirText(t *testing.T) {
	dom := noteOf("- Anna owes teh bank 100 for rent\n- Bert owes teh bank 900 for a car\n- Cleo owes nothing at all")
	for answer, want := range map[string]string{
		"- Bert owes the bank 900 for a car\n- Cleo owes nothing at all":                                    "Bert Cleo",
		"- Cleo owes nothing at all\n- Anna owes the bank 100 for rent\n- Bert owes the bank 900 for a car": "Anna Bert Cleo",
		"- Anna owes teh bank 100 for rent\n- Lunch is served upstairs daily\n- Cleo owes nothing at all":   "Anna Cleo",
		"Anna owes the bank 100 for rent\n\nCleo owes nothing at all":                                       "Anna Cleo",
	} {
		after, rewrite := rewritten(t, dom, Options{}, saying(answer))
		var kept []string
		for id, was := range texts(t, dom) {
			now, stays := texts(t, after)[id]
			if stays {
				equal(t, now[:4], was[:4])
				kept = append(kept, now[:4])
			}
			equal(t, slices.ContainsFunc(rewrite.Removed, func(r Removal) bool { return r.ID == id }), !stays)
		}
		slices.Sort(kept)
		equal(t, strings.Join(kept, " "), want)
	}
}

func TestABlockRewrittenAloneKeepsItsID(t *testing.T) {
	for note, answer := range map[string]string{"apples 3, pears 4\n{: name=\"n\"}": "|a|b|\n|-|-|\n|1|2|", "- one thing\n- another\n{: name=\"n\"}": "something else entirely now", "old words\n{: name=\"n\"}": "# Quite new"} {
		dom := noteOf(note)
		after, _ := rewritten(t, dom, Options{}, saying(answer))
		equal(t, ids(t, after)[0], ids(t, dom)[0])
		equal(t, get(blocksIn(must(parse(after))(t))[0], "name"), "n")
	}
}

func TestAnswersThatDoNotFit(t *testing.T) {
	tabs := `<div data-node-id="20250101000000-tabs001" data-type="NodeTabs">` + noteOf("first title\n\nsecond title") + `</div>`
	for _, c := range [][3]string{
		{noteOf("|⟦a|b⟧|c|\n|-|-|-|\n|d|e|f|"), "|x|\n|-|", "note.cells"},
		{noteOf("|⟦a⟧|b|\n|-|-|"), "- x", "note.cell"},
		{noteOf("text"), " \n", "note.no-answer"},
		{noteOf("{{select 1}}"), "x", "note.no-text"},
		{noteOf("a task of ours\n{: custom-avs=\"20250101000000-av00001\"}\n\nanother one"), "- a task of ours\n- another one", "note.unbinds"},
		{tabs, "first title", "note.pinned"},
	} {
		_, err := must(Select(c[0]))(t).Rewrite(c[1], Options{})
		equal(t, errorCode(err), c[2])
	}
	equal(t, len(must(must(Select(tabs))(t).Rewrite("first title\n\nsecond heading", Options{}))(t).Edits), 1)
}

func TestPartsNeverSplitABlock(t *testing.T) {
	lines := func(format string) (text string) {
		for i := range 60 {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	dom := noteOf("|teh|n|\n|-|-|\n" + lines("|teh row|%d|\n") + "\n```go\n" + lines("  teh(%d)\n") + "```\n\n" + lines("1. teh item %d\n") +
		"\n> [!TIP] teh title\n" + lines("> teh quote %d\n>\n") + "\n" + lines("Here is teh **sentence** %d. "))
	s := must(Select(dom))(t)
	parts := s.Parts(300, 400, func(text string) int { return len(text) })
	var answers []string
	for _, part := range parts {
		equal(t, len(part.Markdown()) <= 400, true)
		answers = append(answers, correcting(part.Markdown()))
		equal(t, part.Lost(correcting(part.Markdown()), Options{}), 0)
		equal(t, part.Lost("", Options{}), part.Blocks())
	}
	rewrite := must(s.RewriteParts(parts, answers, Options{Complete: true}))(t)
	equal(t, applied(t, dom, rewrite.Edits), correcting(perform(t, dom, nil)))

	answers[1] = "Sorry."
	rewrite = must(s.RewriteParts(parts, answers, Options{Complete: true}))(t)
	equal(t, codes(rewrite.Notices), "note.blocks-lost")
	equal(t, correcting(applied(t, dom, rewrite.Edits)), correcting(perform(t, dom, nil)))
}

func BenchmarkRewrite(b *testing.B) {
	for _, count := range []int{500, 5000} {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "Paragraph %d has teh **usual** words, and 一些中文 too.\n\n", i)
		}
		dom := lute.Md2BlockDOM(text.String(), false)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				s := must(Select(dom))(b)
				must(Plan(must(s.Rewrite(correcting(s.Markdown()), Options{}))(b).Edits, dom))(b)
			}
		})
	}
}
