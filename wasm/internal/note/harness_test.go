package note

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/lutetest"
)

type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) func(tester) T {
	return func(t tester) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

var (
	lute      = lutetest.New()
	passing   = regexp.MustCompile(` (data-node-index|updated)="\d*"|\x{200b}`)
	plainIALs = regexp.MustCompile(`(?m)^[ >]*\{:( (id|updated)="[^"]*")+\}\n?|\{:( (id|updated)="[^"]*")+\}| (id|updated)="[^"]*"`)
	rules     = regexp.MustCompile(` (:?)-+(:?) ?\|`)
	styles    = regexp.MustCompile(`<span data-type="(strong|a)"[^>]*>([^<]*)</span>`)
	columns   = regexp.MustCompile(`\{: colgroup="\|*"\}|colgroup="\|*" `)
	gaps      = regexp.MustCompile(`\n([ >]*\n)+`)
)

// saved is the DOM once the kernel has stored it and drawn it again.
func saved(dom string) string {
	return lute.Tree2BlockDOM(lute.BlockDOM2Tree(dom), lute.RenderOptions, lute.ParseOptions)
}

// noteOf makes a note from SiYuan's Markdown, in which ⟦ and ⟧ mark a selection, and RED colours a cell.
func noteOf(kramdown string) string {
	return strings.NewReplacer("⟦", "<!--start-->", "⟧", "<!--end-->", "<td>RED ", `<td style="color: red;">`).Replace(numberedIDs(saved(saved(lute.Md2BlockDOM(kramdown, false)))))
}

var (
	anyID  = regexp.MustCompile(`data-node-id="[^"]*"`)
	lastID atomic.Int64
)

// numberedIDs keeps a word that a test replaces from turning up in a random id.
func numberedIDs(dom string) string {
	return anyID.ReplaceAllStringFunc(dom, func(string) string { return fmt.Sprintf(`data-node-id="20250102000000-%07d"`, lastID.Add(1)) })
}

func paragraphOf(html string) string {
	return strings.Replace(noteOf("x"), ">x<", ">"+strings.NewReplacer("⟦", "<!--start-->", "⟧", "<!--end-->").Replace(html)+"<", 1)
}

func unmarked(dom string) string {
	return strings.NewReplacer("<!--start-->", "", "<!--end-->", "").Replace(dom)
}

// kramdown is how SiYuan itself writes the blocks, without their ids and blank lines.
func kramdown(dom string) string {
	text := plainIALs.ReplaceAllString(passing.ReplaceAllString(lute.BlockDOM2Md(dom), ""), "")
	text = styles.ReplaceAllStringFunc(rules.ReplaceAllString(text, "$1-$2|"), func(span string) string {
		found := styles.FindStringSubmatch(span)
		return map[string]string{"strong": "**" + found[2] + "**", "a": "[" + found[2] + "]"}[found[1]]
	})
	return strings.TrimSpace(gaps.ReplaceAllString(columns.ReplaceAllString(text, ""), "\n"))
}

// comparableDOM is the DOM without what changes with every save.
func comparableDOM(t tester, dom string) string {
	return passing.ReplaceAllString(render(blocksIn(must(parse(saved(dom)))(t))...), "")
}

// perform does what the kernel does with a transaction, and fails on a missing block or a doubled id.
func perform(t tester, dom string, operations []Operation) string {
	t.Helper()
	root := must(parse(unmarked(dom)))(t)
	for _, o := range operations {
		blocks := byID(allBlocks(blocksIn(root)...))
		find := func(id string) *element {
			if blocks[id] == nil {
				t.Fatalf("%s of %s needs the missing block %q", o.Action, o.ID, id)
			}
			return blocks[id]
		}
		var block *element
		if dom, has := o.Data.(string); has {
			block = blocksIn(must(parse(dom))(t))[0]
		}
		switch {
		case o.Action == "insert" && o.PreviousID != "":
			putAfter(block, find(o.PreviousID))
		case o.Action == "insert":
			putBefore(block, find(o.NextID))
		case o.Action == "move":
			putAfter(find(o.ID), find(o.PreviousID))
		case o.Action == "update":
			swap(find(o.ID), block)
		case o.Action == "delete":
			detach(find(o.ID))
		}
		if all := allBlocks(blocksIn(root)...); len(byID(all)) != len(all) {
			t.Fatalf("after %s of %s an id is in the note twice", o.Action, o.ID)
		}
	}
	for _, block := range allBlocks(blocksIn(root)...) {
		holder := holderOf(block)
		if (typeOf(block) == itemBlock) != (holder != nil && typeOf(holder) == listBlock) || typeOf(block) == "" ||
			slices.Contains([]string{listBlock, itemBlock, quoteBlock, superBlock}, typeOf(block)) && len(blocksIn(block)) == 0 {
			t.Fatalf("SiYuan cannot hold this %s in %s", typeOf(block), kramdown(render(blocksIn(root)...)))
		}
	}
	return strings.ReplaceAll(render(blocksIn(root)...), `<span class="sb__resize" contenteditable="false"></span>`, "")
}

// applied writes the edits, and checks that both ways of undoing them restore the note.
func applied(t tester, dom string, edits []Edit) string {
	t.Helper()
	before := perform(t, dom, nil)
	transaction := must(Plan(edits, unmarked(dom)))(t)
	after := perform(t, before, transaction.Do)
	if undone := perform(t, after, transaction.Undo); undone != before {
		t.Fatalf("Ctrl+Z gives\n%s\nnot\n%s", kramdown(undone), kramdown(before))
	}
	stored := saved(after)
	if undone := perform(t, stored, must(Plan(transaction.Inverse, stored))(t).Do); comparableDOM(t, undone) != comparableDOM(t, before) {
		t.Fatalf("a later undo gives\n%s\nnot\n%s", comparableDOM(t, undone), comparableDOM(t, before))
	}
	return after
}

func rewritten(t tester, dom string, o Options, answer func(sent string) string) (string, *Rewrite) {
	t.Helper()
	s := must(Select(dom))(t)
	rewrite := must(s.Rewrite(answer(s.Markdown()), o))(t)
	return applied(t, dom, rewrite.Edits), rewrite
}

func saying(answer string) func(string) string { return func(string) string { return answer } }

func correcting(sent string) string { return strings.ReplaceAll(sent, "teh", "the") }

// texts gives each paragraph's and heading's text by its id.
func texts(t tester, dom string) map[string]string {
	found := map[string]string{}
	for _, block := range allBlocks(blocksIn(must(parse(dom))(t))...) {
		if area := textArea(block); area != nil {
			found[idOf(block)] = textOf(area)
		}
	}
	return found
}

func ids(t tester, dom string) []string { return idsOf(allBlocks(blocksIn(must(parse(dom))(t))...)) }

func codes(notices diag.List) string {
	var all []string
	for _, notice := range notices {
		all = append(all, notice.Code)
	}
	return strings.Join(all, " ")
}

func equal[T comparable](t tester, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got\n%v\nwant\n%v", got, want)
	}
}
