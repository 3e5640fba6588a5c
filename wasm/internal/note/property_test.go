package note

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/markdown"
)

var noteCases = flag.Int("note.cases", 150, "random notes for each property")

// author writes notes in which each sentence has words of its own, so that a test can tell whose text a block holds.
type author struct {
	*rand.Rand
	chinese bool
	used    int
}

func forSeeds(t *testing.T, test func(t *testing.T, a *author)) {
	for seed := range *noteCases {
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) {
			test(t, &author{Rand: rand.New(rand.NewPCG(uint64(seed), 14)), chinese: seed%3 == 0})
		}) {
			return
		}
	}
}

func (a *author) word() string {
	a.used++
	if a.chinese {
		return string([]rune{0x5000 + rune(2*a.used), 0x5001 + rune(2*a.used)})
	}
	return fmt.Sprintf("w%c%c%c", 'a'+a.used%26, 'a'+a.used/26%26, 'a'+a.used/676%26)
}

var ownWord = regexp.MustCompile(`\bw[a-z]{3}\b|[\x{5000}-\x{6fff}]{2}`)

func (a *author) sentence() string {
	styles := []string{"**%s**", "*%s*", "`%s`", "==%s==", "[%s](https://example.org/a_b)", red, withMemo("%s"), `%s \*`, "%s 2\\*3\\*4", `<span data-type="strong">%s：</span>`, "%s $x^2$", "%s ![](assets/a.png)"}
	var words []string
	for range 6 + a.IntN(4) {
		word := a.word()
		if a.IntN(5) == 0 {
			word = fmt.Sprintf(styles[a.IntN(len(styles))], word)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ") + "."
}

func (a *author) blocks(depth int) string {
	var blocks []string
	indented := func(first, later, text string) string { return first + strings.ReplaceAll(text, "\n", "\n"+later) }
	for range 1 + a.IntN(5-depth) {
		block := a.sentence()
		switch kind := a.IntN(14); {
		case kind == 0:
			block = "## " + block
		case kind == 1:
			block = "```go\n" + a.word() + " " + a.word() + " " + a.word() + "\n```"
		case kind == 2:
			block = fmt.Sprintf("|%s|%s|\n|-|-|\n|%s|%s|", a.word(), a.word(), a.sentence(), a.word())
		case kind == 3:
			block = "EMPTY"
		case kind == 4 && depth == 0:
			block = "{{select 1}}"
		case kind == 5 && depth < 2:
			block = indented("> ", "> ", a.blocks(depth+1))
		case kind == 6 && depth == 0:
			block = "{{{col\n" + a.blocks(3) + "\n\n" + a.sentence() + "\n\n}}}"
		case kind >= 7 && kind <= 9 && depth < 3:
			marker := []string{"- ", "1. ", "- [ ] "}[kind-7]
			var items []string
			for range 1 + a.IntN(3) {
				item := a.sentence()
				if a.IntN(4) == 0 {
					item += "\n\n" + a.blocks(depth+2)
				}
				items = append(items, indented(marker, strings.Repeat(" ", min(len(marker), 3)), item))
			}
			block = strings.Join(items, "\n")
		}
		blocks = append(blocks, block)
	}
	return strings.Join(blocks, "\n\n")
}

func (a *author) note() string {
	return strings.ReplaceAll(noteOf(a.sentence()+"\n\n"+a.blocks(0)+"\n\n"+a.sentence()), "EMPTY", "")
}

func TestGeneratedNotesKeepAllButTheChangedWord(t *testing.T) {
	forSeeds(t, func(t *testing.T, a *author) {
		dom := a.note()
		s := must(Select(dom))(t)
		equal(t, len(must(s.Rewrite(s.Markdown(), Options{}))(t).Edits), 0)
		words := ownWord.FindAllString(s.Markdown(), -1)
		equal(t, len(words), len(ownWord.FindAllString(dom, -1)))
		change := strings.NewReplacer(words[a.IntN(len(words))], a.word()).Replace
		after, rewrite := rewritten(t, dom, Options{}, change)
		equal(t, after, change(perform(t, dom, nil)))
		equal(t, len(rewrite.Review), 1)
	})
}

// meddle splits, merges, drops, adds, moves or nests one block of some run of neighbours.
func (a *author) meddle(nodes []*markdown.Node) []*markdown.Node {
	at := a.IntN(len(nodes))
	n := nodes[at]
	if !n.IsLeaf() && a.IntN(2) == 0 {
		n.Children = a.meddle(n.Children)
		return nodes
	}
	fresh := markdown.Reader{}.Read(a.word() + " " + a.word() + " " + a.word() + " " + a.word() + " " + a.word())[0]
	if n.Kind == markdown.Item {
		fresh = &markdown.Node{Kind: markdown.Item, Info: n.Info, Task: n.Task, Children: []*markdown.Node{fresh}}
	}
	switch action := a.IntN(8); {
	case action == 0 && n.Kind == markdown.Paragraph && len(n.Text) > 2:
		half := &markdown.Node{Text: n.Text[len(n.Text)/2:]}
		n.Text = n.Text[: len(n.Text)/2 : len(n.Text)/2]
		return slices.Insert(nodes, at+1, half)
	case action == 1 && at > 0 && n.Kind == markdown.Paragraph && nodes[at-1].Kind == markdown.Paragraph:
		nodes[at-1].Text = slices.Concat(nodes[at-1].Text, []markdown.Span{{Text: " "}}, n.Text)
		return slices.Delete(nodes, at, at+1)
	case action == 2 && len(nodes) > 1:
		return slices.Delete(nodes, at, at+1)
	case action == 3 && len(nodes) > 2:
		nodes[at] = fresh
	case action == 4:
		nodes = slices.Delete(nodes, at, at+1)
		return slices.Insert(nodes, a.IntN(len(nodes)+1), n)
	case action == 5:
		nodes[at] = &markdown.Node{Kind: markdown.Quote, Children: []*markdown.Node{n}}
	case action == 6 && !n.IsLeaf():
		return slices.Replace(nodes, at, at+1, n.Children...)
	default:
		return slices.Insert(nodes, at, fresh)
	}
	return nodes
}

func TestNoIDPassesToUnrelatedText(t *testing.T) {
	forSeeds(t, func(t *testing.T, a *author) {
		dom := noteOf(a.sentence()+"\n\n"+a.sentence()) + a.note()
		s := must(Select(dom))(t)
		sent, reader := markdown.Write(s.nodes)
		nodes := reader.Read(sent)
		for range 1 + a.IntN(3) {
			nodes = a.meddle(nodes)
		}
		answer, _ := markdown.Write(nodes)
		t.Log(sent, "\n=====\n", answer)
		after, rewrite := rewritten(t, dom, Options{}, saying(answer))

		keys := func(nodes []*markdown.Node) string { return (&markdown.Node{Children: nodes}).Key() }
		result := must(Select(after))(t)
		if keys(result.nodes) != keys(reader.Read(answer)) {
			t.Fatalf("the note says\n%s", result.Markdown())
		}
		equal(t, strings.Count(after, embedBlock), strings.Count(dom, embedBlock))

		was, now := byID(allBlocks(blocksIn(must(parse(dom))(t))...)), byID(allBlocks(blocksIn(must(parse(after))(t))...))
		remaining := texts(t, after)
		for id, old := range was {
			words := ownWord.FindAllString(textOf(old), -1)
			fresh := now[id]
			equal(t, slices.ContainsFunc(rewrite.Removed, func(r Removal) bool { return r.ID == id }), fresh == nil)
			if fresh == nil && textArea(old) != nil && words != nil {
				for _, text := range remaining {
					equal(t, text == textOf(textArea(old)), false) // it would have lost its id
				}
			}
			isLayout := typeOf(old) == listBlock || typeOf(old) == superBlock
			if fresh != nil && words != nil && !isLayout && textOf(fresh) != "" && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(textOf(fresh), word) }) {
				t.Fatalf("the id of %q passed to %q", textOf(old), textOf(fresh))
			}
		}
	})
}

var noise = strings.Fields("* ** *** _ __ ~~ == # #a# ` `` $ $$ \\ \\( \\) \\[ \\] [ ] ( ) ]( ![ < > <b> </b> <br> &lt; &amp; & | {: {{ }} }}} - 1. 2) --- [x] [!TIP] \" ' ! ＊＊ a b 1 中 文 ： ((20250101000000-bbbbbb1 <div> https://example.org/x")

func (a *author) noise() string {
	var out strings.Builder
	for range 1 + a.IntN(8) {
		out.WriteString(noise[a.IntN(len(noise))] + []string{"", "", " ", "\n"}[a.IntN(4)])
	}
	return out.String()
}

func TestAnyTextComesBackFromMarkdown(t *testing.T) {
	types := []string{"", "", "", "strong", "em", "code", "strong em", "s mark", "tag", "u", `a" data-href="https://example.org/(x`, `block-ref" data-subtype="s" data-id="20250101000000-bbbbbb1`}
	forSeeds(t, func(t *testing.T, a *author) {
		for _, frame := range []string{"TEXT", "- TEXT", "- [ ] TEXT", "> TEXT", "## TEXT", "|TEXT|b|\n|-|-|\n|TEXT|c|"} {
			text := "teh "
			for range 1 + a.IntN(4) {
				piece := html.EscapeString(a.noise())
				if kind := types[a.IntN(len(types))]; kind != "" {
					piece = `<span data-type="` + kind + `">` + piece + "</span>"
				}
				text = []string{text + piece, piece + " " + text}[a.IntN(2)]
			}
			if strings.Contains(frame, "|") {
				text = strings.ReplaceAll(text, "\n", "<br>")
			}
			dom := strings.ReplaceAll(noteOf(frame), "TEXT", text)
			t.Log(frame, text)
			s := must(Select(dom))(t)
			if len(s.fixed) > 0 {
				t.Fatalf("%s is written as %q", text, s.Text())
			}
			edits := must(s.Rewrite(correcting(s.Markdown()), Options{}))(t).Edits
			equal(t, edits[0].To, correcting(edits[0].From))
			letters := func(dom string) string { return strings.Join(strings.Fields(textOf(must(parse(dom))(t))), "") }
			if !strings.Contains(text, "&lt;br&gt;") && !strings.Contains(text, `\|`) { // In some places, the kernel cannot store these as text.
				equal(t, letters(saved(perform(t, dom, must(Plan(edits, dom))(t).Do))), correcting(letters(dom)))
			}
		}
	})
}

var hostile = []string{
	`<img src=x onerror=alert(1)>`, `![a" onerror="alert(1)](assets/a.png "t\" onload=\"alert(1)")`, `![](https://example.org/x.png)`, `[a](javascript:alert(1))`, `[a](java&#115;cript:alert(1))`,
	`[a](https://example.org/"onmouseover="alert(1) "<img src=x>")`, `((20250101000000-bbbbbb1 "<img src=x onerror=alert(1)>"))`, `((20250101000000-bbbbbb1 '&lt;img src=x&gt;'))`,
	`<span data-type="text" style="background: url(https://example.org)">a</span>`, `<span data-type="a" data-href="javascript:alert(1)">a</span>`, `**a**{: onclick="alert(1)"}`,
	`<span data-type="inline-memo" data-inline-memo-content="&quot; onclick=&quot;alert(1)">a</span>`, `<span data-type="block-ref" data-id="&quot; onclick=&quot;alert(1)">a</span>`,
	`$\href{javascript:alert(1)}{a}$`, "\n\n{{//!js alert(1)}}\n\n", "\n\n<iframe src=\"https://example.org\"></iframe>\n\n", "\n{: onclick=\"alert(1)\"}\n", "\n\n```echarts\n{a: alert(1)}\n```\n\n",
	"\n\n```a\"onclick=\"alert(1)\nx\n```\n\n", "\n\n> [!TIP] <img src=x onerror=alert(1)> \\!\\[\\](https://example.org/x.png)\n> a\n\n", "\n\n|a|\n|-|\n|\\!\\[\\](https://example.org/x.png) &lt;img src=x&gt;|\n\n",
	"`<img src=x onerror=alert(1)>`", "**&lt;img src=x&gt;**", "<u>&lt;img src=x&gt;</u>", "[**&lt;img src=x&gt;**](https://example.org)", `<<assets/a.pdf/x" onclick="alert(1) "a">>`,
}

func TestNothingNewRunsOrLoadsOnceTheKernelHasSavedIt(t *testing.T) {
	forSeeds(t, func(t *testing.T, a *author) {
		dom := noteOf("some text\n\n|a|\n|-|\n|b|\n\n> [!TIP] Title\n> a")
		answer := "some text "
		for range 1 + a.IntN(3) {
			answer += []string{"", a.noise()}[a.IntN(2)] + hostile[a.IntN(len(hostile))]
		}
		after := perform(t, dom, must(Plan(must(must(Select(dom))(t).Rewrite(answer, Options{}))(t).Edits, dom))(t).Do)
		for _, drawn := range []string{after, saved(after)} {
			for n := range must(parse(drawn))(t).Descendants() {
				isLive := n.Type == html.ElementNode && !slices.Contains(strings.Fields("div span br img svg use table colgroup col thead tbody tr th td"), n.Data) ||
					n.Data == "img" && n.Type == html.ElementNode && !strings.HasPrefix(get(n, "src"), "assets/") || strings.Contains(get(n, "data-href"), "script:") && !strings.HasPrefix(get(n, "data-href"), "https:") ||
					strings.Contains(get(n, "style"), "url") || strings.Contains(get(n, "data-content"), "alert") && get(n, "data-subtype") != "math" || strings.Contains(get(n, "data-content"), `\href`) ||
					slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return strings.HasPrefix(a.Key, "on") })
				if isLive {
					t.Fatalf("%q gives %s", answer, render(n))
				}
			}
		}
	})
}
