package toolbox_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"

	"siyuan-copilot/wasm/internal/note"

	"siyuan-copilot/wasm/internal/workspace"
)

const (
	rewrite = `{"dataType":"markdown","id":%q,"data":%q}`
	// rich holds much that Markdown cannot carry.
	rich = `**注意：**teh 2\*3\*4 <span data-type="inline-memo" data-inline-memo-content="a memo">noted</span>
{: name="first" memo="why"}

![chart](assets/chart.png){: style="width: 120px;"}

{{{col
- left
- [ ] task

3. right
}}}

|{: colspan="2"}merged|{: class="fn__none"}|
|-|-|
|a|b|
{: colgroup="width: 90px;|"}

{{SELECT * FROM blocks WHERE 0}}

<div><b>raw</b></div>

<div data-type="NodeAttributeView" data-av-id="20240101000000-avavava" data-av-type="table"></div>

last`
)

// testEchoes gives each read back, as it is and with one word changed.
func testEchoes(h host) {
	note := h.note("Rich", rich)
	before, first := h.State(h, note), h.Child(h, note, "teh")
	for _, part := range []string{"inline-memo", `colspan="2"`, "width: 120px", "NodeAttributeView"} {
		h.holds(h.API(h, "block/getBlockDOM", "id", note).Get("dom").Str, part)
	}
	for _, id := range []string{note, first} {
		for _, read := range []string{"export_md_content", "get_block_kramdown"} {
			text := h.do(read, `{"id":%q}`, id).Text
			h.equal(len(h.do("update_block", rewrite, id, text).journal), 0)
			done := h.do("update_block", rewrite, id, strings.Replace(text, "teh", "the", 1))
			h.equal(h.State(h, note), strings.Replace(before, "teh", "the", 1))
			h.undo(done)
			h.equal(h.State(h, note), before)
		}
	}
	for _, child := range h.do("get_child_blocks", `{"id":%q}`, note).data.Array() {
		h.equal(len(h.do("update_block", rewrite, child.Get("id").Str, child.Get("markdown").Str).journal), 0)
	}
}

func testSmallestEdits(h host) {
	note := h.note("Items", "1. apples\n2. pears\n3. plums\n\nend")
	list, before := h.Child(h, note, "apples"), h.State(h, note)
	items := func() string {
		return h.Child(h, list, "apples") + h.Child(h, list, "pears") + h.Child(h, list, "plums")
	}
	was := items()
	for _, read := range []string{"export_md_content", "get_block_kramdown"} {
		done := h.do("update_block", rewrite, list, strings.Replace(h.do(read, `{"id":%q}`, list).Text, "\n2. ", "\n2. figs\n3. ", 1))
		h.equal(h.Text(h, note), "1. apples\n2. figs\n3. pears\n4. plums\n\nend")
		h.equal(items(), was)
		h.undo(done)
		h.equal(h.State(h, note), before)
	}
}

// A block that is deleted and inserted again would lose its cards and database rows.
func testMovesKeepCards(h host) {
	note, other := h.note("Cards", "> question\n\nend"), h.note("More cards", "- first")
	card := h.Child(h, h.Child(h, note, "question"), "question")
	h.API(h, "riff/addRiffCards", "deckID", "20230218211946-2kw8jgx", "blockIDs", []string{card})
	h.API(h, "sqlite/flushTransaction")
	isCard := func() {
		h.Helper()
		h.equal(h.API(h, "attr/getBlockAttrs", "id", card).Get("custom-riff-decks").Exists(), true)
	}
	h.do("move_block", `{"id":%q,"previousID":%q}`, card, h.Child(h, note, "question"))
	isCard()
	away := h.do("move_block", `{"id":%q,"parentID":%q}`, card, other)
	isCard()
	h.undo(away)
	isCard()
	h.equal(h.Text(h, note), "question\n\nend")
}

var hidden = regexp.MustCompile(`fold="1"`)

func testFolds(h host) {
	const text = "top\n\n## Head\n\nbody\n\n### Sub\n\ninner"
	for i, c := range []struct{ action, params, old, new string }{
		{"append_block", `$MD:"result","parentID":"$NOTE"`, "inner", "inner\n\nresult"},
		{"insert_block", `$MD:"result","previousID":"$HEAD"`, "Head", "Head\n\nresult"},
		{"insert_block", `$MD:"result","nextID":"$BODY"`, "body", "result\n\nbody"},
		{"delete_block", `"id":"$HEAD"`, "## Head\n\n", ""},
		{"update_block", `$MD:"Head","id":"$HEAD"`, "## Head", "Head"},
		{"move_block", `"id":"$TOP","previousID":"$HEAD"`, "top\n\n## Head", "## Head\n\ntop"},
		{"move_block", `"id":"$HEAD","parentID":"$NOTE"`, "top\n\n## Head", "## Head\n\ntop"},
	} {
		note := h.note(fmt.Sprint("Fold ", i), text)
		ids := strings.NewReplacer("$NOTE", note, "$TOP", h.Child(h, note, "top"), "$HEAD", h.Child(h, note, "Head"), "$BODY", h.Child(h, note, "body"),
			"$MD", `"dataType":"markdown","data"`)
		h.fold(ids.Replace("$HEAD"))
		done := h.do(c.action, "{%s}", ids.Replace(c.params))
		h.equal(h.Text(h, note), strings.Replace(text, c.old, c.new, 1))
		if kramdown := h.API(h, "block/getBlockKramdown", "id", note).Get("kramdown").Str; hidden.MatchString(kramdown) {
			h.Errorf("%s %s leaves something folded:\n%s", c.action, c.params, kramdown)
		}
		h.undo(done)
		h.equal(h.Text(h, note), text)
	}

	// A fold that is in nothing's way stays, also inside a container.
	note := h.note("Fold stays", "> ## teh head\n>\n> teh body\n\nend")
	head := h.Child(h, h.Child(h, note, "head"), "head")
	h.fold(head)
	h.do("update_block", rewrite, note, "> ## the head\n>\n> the body\n\nend\n\nmore")
	h.equal(h.Text(h, note), "> ## the head\n>\n> the body\n\nend\n\nmore")
	h.equal(h.API(h, "attr/getBlockAttrs", "id", head).Get("fold"), 1)
	h.equal(h.API(h, "attr/getBlockAttrs", "id", h.Child(h, head, "body")).Get("parent-heading").Exists(), false)
}

// fold does so as the editor does, which marks the section too.
func (h host) fold(id string) {
	h.equal(h.Transact(h.Context(), []note.Operation{{Action: "foldHeading", ID: id}}), nil)
}

func testUndoWithoutNeighbours(h host) {
	note := h.note("Neighbours", "a\n\nb\n\nc\n\nd")
	remove := func(text string) { h.Delete(h, h.Child(h, note, text)) }
	added := h.do("insert_block", `{"dataType":"markdown","data":"x\n\ny","previousID":%q}`, h.Child(h, note, "a"))
	remove("a")
	h.API(h, "block/insertBlock", "dataType", "markdown", "data", "mine", "previousID", h.Child(h, note, "x"))
	h.undo(added)
	h.equal(h.Text(h, note), "mine\n\nb\n\nc\n\nd")

	deleted := h.do("delete_block", `{"id":%q}`, h.Child(h, note, "c"))
	remove("b")
	remove("d")
	h.undo(deleted)
	h.equal(h.Text(h, note), "mine\n\nc")
}

func testAdditions(h host) {
	id := note.NewID()
	note, source := h.note("Results", ""), h.note("Source of results", "text")
	add := func(a workspace.Addition) (done outcome) {
		entry, err := h.workspace().Add(h.Context(), a)
		if h.equal(err, nil); entry != nil {
			done.journal = []workspace.JournalEntry{*entry}
		}
		return done
	}
	seen := func() string { return h.API(h, "attr/getBlockAttrs", "id", source).Get("custom-seen").Str }
	// Forty blocks and an attribute are past the kernel's shortcut.
	long := strings.Repeat("line\n\n", 39) + "end"
	second := workspace.Addition{Change: workspace.Change{Note: note, Attrs: map[string]string{"custom-seen": "yes"}, AttrsOf: source}, ID: id, Markdown: long}
	done := add(second)
	second.Attrs = map[string]string{"custom-seen": "again"}
	h.equal(len(add(second).journal), 0)
	const earlier = "20200101000000-earlier"
	_, err := h.workspace().AddInOrder(h.Context(), workspace.Change{Note: note}, []workspace.Addition{{ID: earlier, Markdown: "first"}}, []string{earlier, id})
	h.equal(err, nil)
	h.equal([]string{h.Text(h, note), seen()}, []string{"first\n\n" + long, "yes"})
	h.undo(done)
	h.equal([]string{h.Text(h, note), seen()}, []string{"first", ""})

	_, err = h.workspace().Apply(h.Context(), workspace.Change{Note: note, Attrs: map[string]string{"title-img": "x"}})
	h.wantCode("attribute-refused", err, "an attribute that loads")
}

// testReleasedJournals has entries as the first release wrote them, each with its note before and after the write.
func testReleasedJournals(h host) {
	content, err := os.ReadFile("testdata/journals-v1.jsonl")
	h.equal(err, nil)
	for line := range strings.Lines(string(content)) {
		var stored struct {
			Note, Before, After string
			Entry               workspace.JournalEntry
		}
		h.equal(json.Unmarshal([]byte(line), &stored), nil)
		h.API(h, "filetree/createDoc", "notebook", h.Notebook, "path", "/"+stored.Note+".sy", "title", regexp.MustCompile(`title="(\w+)"`).FindStringSubmatch(stored.Before)[1], "md", "")
		blank := h.Child(h, stored.Note, "")
		h.equal(h.Transact(h.Context(), []note.Operation{{Action: "insert", Data: stored.After, PreviousID: blank}, {Action: "delete", ID: blank}}), nil)
		h.undo(outcome{journal: []workspace.JournalEntry{stored.Entry}})
		h.equal(h.State(h, stored.Note), stored.Before)
	}
}
