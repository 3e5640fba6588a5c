package run_test

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"siyuan-copilot/wasm/internal/lutetest"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
)

var rewriters = map[string]string{
	"fix":    "---\ninsert: replace\n---\n{{ selection }}",
	"all":    "---\ninsert: replace\ninput: document\n---\n{{ document }}",
	"say":    "---\ncombine: concat\n---\n{{ selection }}",
	"part":   "---\ninput: section\n---\n{{ selection }}",
	"framed": "---\ninsert: replace\n---\n<!-- prompt -->\n{{ selection }}\n<!-- template -->\n> {{ text }}",
	"own":    "---\nparams:\n  whole: {type: boolean}\n---\n{{ selection }} {{ whole }}",
}

var blockID = regexp.MustCompile(`data-node-id="([^"]+)"`)

// inEditor runs a skill with the caret in the last block. ⟦ and ⟧ mark a selection.
func inEditor(id, args, kramdown string) run.Request {
	page := strings.NewReplacer("⟦", "<!--start-->", "⟧", "<!--end-->").Replace(lutetest.New().Md2BlockDOM(kramdown, false))
	ids := blockID.FindAllStringSubmatch(page, -1)
	return run.Request{Skill: id, Args: args, Input: run.Input{Page: page, BlockID: ids[len(ids)-1][1]}}
}

func replacing(pairs ...string) modeltest.Reply {
	return func(w http.ResponseWriter, r modeltest.Request) {
		_, text, _ := strings.Cut(r.Prompt(), "join none.\n")
		modeltest.Text(strings.NewReplacer(pairs...).Replace(cmp.Or(text, r.Prompt())))(w, r)
	}
}

// afterwards is the page once the result's edits are made, as text and as its ids.
func afterwards(t *testing.T, request run.Request, result *run.Result) (text, ids string) {
	t.Helper()
	dom, fits := note.Applied(strings.NewReplacer("<!--start-->", "", "<!--end-->", "").Replace(request.Input.Page), result.Rewrite.Edits)
	page, _ := note.Select(dom)
	equal(t, fits, true)
	return page.Text(), idsIn(dom)
}

func idsIn(dom string) string { return strings.Join(blockID.FindAllString(dom, -1), " ") }

func (b *bench) started() *run.Start {
	return b.events[slices.IndexFunc(b.events, func(e run.Event) bool { return e.Start != nil })].Start
}

func TestARewriteIsEditsOfTheBlocks(t *testing.T) {
	b := newBench(t, rewriters, slices.Repeat([]modeltest.Reply{replacing("teh", "the")}, 9)...)
	const text = "teh start\n\n# A\n\nteh ⟦teh **注意：**内容 [f](file:///a.pdf)⟧ teh"
	for _, c := range []struct{ id, args, want string }{
		{"fix", "", "teh start\n\n# A\n\nteh the **注意：**内容 [f](file:///a.pdf) teh"},
		{"fix", "--whole", "the start\n\n# A\n\nthe the **注意：**内容 [f](file:///a.pdf) the"},
		{"all", "", "the start\n\n# A\n\nthe the **注意：**内容 [f](file:///a.pdf) the"},
		{"part", "--in-place", "teh start\n\n# A\n\nthe the **注意：**内容 [f](file:///a.pdf) the"},
		{"say", "--beside", "teh start\n\n# A\n\nteh teh **注意：**内容 [f](file:///a.pdf) teh\n\nthe **注意：**内容 [f](file:///a.pdf)"},
	} {
		request := inEditor(c.id, c.args, strings.Replace(text, "**注意：**", `<span data-type="strong">注意：</span>`, 1))
		got, _ := afterwards(t, request, b.succeed(request))
		equal(t, got, c.want)
		equal(t, slices.ContainsFunc(b.events, func(e run.Event) bool { return e.Notice != nil }), false)
	}
	request := inEditor("framed", "", "teh text")
	got, _ := afterwards(t, request, b.succeed(request))
	equal(t, got, "> the text")
	b.fail(inEditor("fix", "", "{{select 1}}"), "note.no-text")
	equal(t, len(b.succeed(inEditor("fix", "", "no typo")).Rewrite.Edits), 0)
}

func TestTheScopeCanBeSwitched(t *testing.T) {
	b := newBench(t, rewriters, slices.Repeat([]modeltest.Reply{echo}, 9)...)
	for _, id := range []string{"say", "all"} {
		request := inEditor(id, "", "one\n\n# A\n\ntwo ⟦three⟧")
		for scope, want := range map[skill.InputScope]string{"selection": "three", "section": "# A\n\ntwo three", "document": "one\n\n# A\n\ntwo three"} {
			request.Scope = scope
			b.succeed(request)
			equal(t, b.lastPrompt(), want)
			equal(t, fmt.Sprint(b.started().Scope, b.started().Scopes), string(scope)+"[selection section document]")
		}
	}
	all := inEditor("say", "", "⟦one⟧\n\ntwo")
	all.Input.Whole = true
	equal(t, b.succeed(all).Markdown, "one\n\ntwo")
	equal(t, b.started().Scope, skill.InputDocument)
	equal(t, strings.ToLower(b.succeed(inEditor("own", "--whole", "one\n\ntwo")).Markdown), "two true")
	b.fail(inEditor("say", "--in-place --beside", "one"), "skill.two-places")
}

func fourHundredBlocks() string {
	var text strings.Builder
	for i := range 400 {
		fmt.Fprintf(&text, []string{"## Heading %d\n\n", "Room %d is free today, says the board.\n\n", "- Item %d is due\n\n", "> Quote %d is short\n\n"}[i%4], i)
	}
	return text.String()
}

var inChinese = []string{"Heading", "标题", "Room", "房间", " is free today, says the board.", " 今天空着。", "Item", "事项", " is due", " 到期", "Quote", "引文", " is short", " 很短"}

func TestALongNoteIsTranslatedInPlace(t *testing.T) {
	var skips atomic.Int32
	translate := func(w http.ResponseWriter, r modeltest.Request) {
		// One block is skipped once, and another each time.
		skipped := []string{"Room 301 is free today, says the board.", ""}
		if strings.Contains(r.Prompt(), "Room 5 ") && skips.Add(1) == 1 {
			skipped = []string{"Room 5 is free today, says the board.", ""}
		}
		replacing(append(skipped, inChinese...)...)(w, r)
	}
	b := newBench(t, rewriters, slices.Repeat([]modeltest.Reply{translate}, 20)...)
	request := inEditor("say", "--whole --in-place", fourHundredBlocks())
	text, ids := afterwards(t, request, b.succeed(request))
	equal(t, ids, idsIn(request.Input.Page))
	want := strings.NewReplacer(append([]string{"Room 301 is free today, says the board.", "Room 301 is free today, says the board."}, inChinese...)...).Replace(fourHundredBlocks())
	equal(t, text, strings.TrimSpace(want))
	b.noticed("note.blocks-lost")
	last := b.events[slices.IndexFunc(b.events, func(e run.Event) bool { return e.Progress != nil && e.Progress.Done == e.Progress.Total })].Progress
	equal(t, last.Total > 1 && b.calls() == last.Total+2, true)
}

func TestPartsLeaveOneTableAndOneCodeBlock(t *testing.T) {
	text := "| teh | n |\n| --- | --- |\n" + strings.Repeat("| teh row of words | 1 |\n", 120) + "\n```go\n" + strings.Repeat("call(teh, other)\n", 150) + "```"
	b := newBench(t, rewriters, slices.Repeat([]modeltest.Reply{replacing("teh", "the")}, 40)...).withContext(600)
	request := inEditor("all", "", text)
	got, ids := afterwards(t, request, b.succeed(request))
	equal(t, got, strings.ReplaceAll(text, "teh", "the"))
	equal(t, ids, idsIn(request.Input.Page))
	equal(t, b.calls() > 4, true)
	equal(t, b.succeed(on("say", text)).Markdown, strings.ReplaceAll(text, "teh", "the"))
}
