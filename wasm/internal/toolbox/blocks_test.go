package toolbox_test

import (
	"fmt"
	"strings"
)

const sample = "one\n\n## Head\n\n- x\n- y\n\n> quoted\n\nlast"

// sampleNote returns a new note, and a replacer of $NAMES by the ids of its blocks.
func (h host) sampleNote(title string) (string, *strings.Replacer) {
	note := h.note(title, sample)
	list, quote := h.Child(h, note, "x"), h.Child(h, note, "quoted")
	h.API(h, "attr/setBlockAttrs", "id", h.Child(h, note, "one"), "attrs", map[string]string{"custom-keep": `a "b" <c> & d`, "name": "first"})
	return note, strings.NewReplacer("$NOTE", note, "$ONE", h.Child(h, note, "one"), "$HEAD", h.Child(h, note, "Head"),
		"$LIST", list, "$X", h.Child(h, list, "x"), "$Y", h.Child(h, list, "y"), "$QUOTED", h.Child(h, quote, "quoted"), "$QUOTE", quote,
		"$LAST", h.Child(h, note, "last"), "$NONE", unknownID, "$MD", `"dataType":"markdown","data"`)
}

// testBlockEdits checks each edit's text, and that its undo restores every id and attribute.
func testBlockEdits(h host) {
	for i, c := range []struct{ action, params, old, new string }{
		{"insert_block", `$MD:"a\n\nb","previousID":"$ONE"`, "one", "one\n\na\n\nb"},
		{"insert_block", `$MD:"a\n\nb","nextID":"$ONE"`, "one", "a\n\nb\n\none"},
		{"insert_block", `$MD:"a\n\nb","parentID":"$NOTE"`, "one", "a\n\nb\n\none"},
		{"insert_block", `$MD:"a\n\nb","previousID":"$LAST"`, "last", "last\n\na\n\nb"},
		{"insert_block", `$MD:"- a\n- b","previousID":"$X"`, "- x", "- x\n- a\n- b"},
		{"insert_block", `$MD:"- a\n- b","nextID":"$X"`, "- x", "- a\n- b\n- x"},
		{"prepend_block", `$MD:"a\n\nb","parentID":"$NOTE"`, "one", "a\n\nb\n\none"},
		{"append_block", `$MD:"a\n\nb","parentID":"$NOTE"`, "last", "last\n\na\n\nb"},
		{"append_block", `$MD:"- a\n- b","parentID":"$LIST"`, "- y", "- y\n- a\n- b"},
		{"append_block", `$MD:"a\n\nb","parentID":"$LIST"`, "- y", "- y\n- a\n- b"},
		{"update_block", `$MD:"a","id":"$ONE"`, "one", "a"},
		{"update_block", `$MD:"# a\n\nb\n\nc","id":"$ONE"`, "one", "# a\n\nb\n\nc"},
		{"update_block", `$MD:"### New","id":"$HEAD"`, "## Head", "### New"},
		{"update_block", `$MD:"- a\n- b","id":"$X"`, "- x", "- a\n- b"},
		{"update_block", `$MD:"1. a","id":"$LIST"`, "- x\n- y", "1. a"},
		{"update_block", `$MD:"a","id":"$QUOTED"`, "quoted", "a"},
		{"update_block", `$MD:"a\n\nb","id":"$NOTE"`, sample, "a\n\nb"},
		{"delete_block", `"id":"$ONE"`, "one\n\n", ""},
		{"delete_block", `"id":"$HEAD"`, "## Head\n\n", ""},
		{"delete_block", `"id":"$Y"`, "\n- y", ""},
		{"delete_block", `"id":"$QUOTED"`, "> quoted\n\n", ""},
		{"move_block", `"id":"$ONE","previousID":"$HEAD"`, "one\n\n## Head", "## Head\n\none"},
		{"move_block", `"id":"$HEAD","parentID":"$NOTE"`, "one\n\n## Head", "## Head\n\none"},
		{"move_block", `"id":"$X","previousID":"$Y"`, "- x\n- y", "- y\n- x"},
		{"move_block", `"id":"$QUOTED","previousID":"$LAST"`, "> quoted\n\nlast", "last\n\nquoted"},
		{"move_block", `"id":"$QUOTED","previousID":"$QUOTE"`, "> quoted", "quoted"},
	} {
		h.run(c.action+" "+c.params, func(h host) {
			note, ids := h.sampleNote(fmt.Sprint("Edit ", i))
			before := h.State(h, note)
			done := h.do(c.action, "{%s}", ids.Replace(c.params))
			h.equal(h.Text(h, note), strings.Replace(sample, c.old, c.new, 1))
			if c.action == "update_block" && strings.Contains(c.params, "$ONE") {
				attrs := h.do("get_block_attrs", `{"id":%q}`, ids.Replace("$ONE")).data
				h.equal(attrs.Get("custom-keep").Str+attrs.Get("name").Str, `a "b" <c> & dfirst`)
			}
			h.undo(done)
			h.equal(h.State(h, note), before)
		})
	}

	h.run("a numbered list counts on from its start", func(h host) {
		for i, c := range [][3]string{
			{"move_block", `"id":"$X","previousID":"$Z"`, "3. y\n4. z\n5. x\n\nend\n\n1. other"},
			{"move_block", `"id":"$X","parentID":"$OTHER"`, "3. y\n4. z\n\nend\n\n1. x\n2. other"},
			{"move_block", `"id":"$LONE","previousID":"$X"`, "3. x\n4. other\n5. y\n6. z\n\nend"},
			{"delete_block", `"id":"$X"`, "3. y\n4. z\n\nend\n\n1. other"},
			{"insert_block", `$MD:"1. a\n2. b","nextID":"$X"`, "3. a\n4. b\n5. x\n6. y\n7. z\n\nend\n\n1. other"},
			{"insert_block", `$MD:"a","previousID":"$X"`, "3. x\n4. a\n5. y\n6. z\n\nend\n\n1. other"},
			{"update_block", `$MD:"3. a\n3. b","id":"$X"`, "3. a\n4. b\n5. y\n6. z\n\nend\n\n1. other"},
		} {
			note := h.note(fmt.Sprint("Numbered ", i), "3. x\n4. y\n5. z\n\nend\n\n1. other")
			list, other, before := h.Child(h, note, "x"), h.Child(h, note, "other"), h.State(h, note)
			ids := strings.NewReplacer("$X", h.Child(h, list, "x"), "$Z", h.Child(h, list, "z"), "$OTHER", other,
				"$LONE", h.Child(h, other, "other"), "$MD", `"dataType":"markdown","data"`)
			done := h.do(c[0], "{%s}", ids.Replace(c[1]))
			h.equal(h.Text(h, note), c[2])
			h.undo(done)
			h.equal(h.State(h, note), before)
		}
	})

	h.run("below a folded heading", func(h host) {
		note, ids := h.sampleNote("Folded")
		h.API(h, "block/foldBlock", "id", ids.Replace("$HEAD"))
		for _, c := range [][3]string{
			{"insert_block", `$MD:"a","previousID":"$HEAD"`, "Head\n\na"}, {"update_block", `$MD:"## Other","id":"$HEAD"`, "Other"},
		} {
			done := h.do(c[0], "{%s}", ids.Replace(c[1]))
			h.equal(h.Text(h, note), strings.Replace(sample, "Head", c[2], 1))
			h.undo(done)
			h.equal(h.Text(h, note), sample)
		}
		done := h.do("delete_block", `{"id":%q}`, ids.Replace("$HEAD"))
		h.equal(h.Text(h, note), strings.Replace(sample, "## Head\n\n", "", 1))
		h.undo(done)
		h.equal(h.Text(h, note), sample)
	})

	h.run("a hundred blocks", func(h host) {
		long := h.note("Long", "old")
		before, text := h.State(h, long), strings.Repeat("line\n\n", 99)+"end"
		for _, target := range []string{h.Child(h, long, "old"), long} {
			done := h.do("update_block", `{"dataType":"markdown","data":%q,"id":%q}`, text, target)
			h.equal(h.Text(h, long), text)
			h.undo(done)
			h.equal(h.State(h, long), before)
		}
	})

	h.run("into another note", func(h host) {
		from, to := h.note("From", "- item\n\nstays"), h.note("To", "- first")
		before := h.State(h, from) + h.State(h, to)
		item := h.do("move_block", `{"id":%q,"parentID":%q}`, h.Child(h, h.Child(h, from, "item"), "item"), h.Child(h, to, "first"))
		last := h.do("move_block", `{"id":%q,"parentID":%q}`, h.Child(h, from, "stays"), to)
		h.equal(h.Text(h, from)+"|"+h.Text(h, to), "|stays\n\n- item\n- first")
		h.undo(last)
		h.undo(item)
		h.equal(h.State(h, from)+h.State(h, to), before)
	})

	h.run("a note's only block", func(h host) {
		lone := h.note("Lone", "only")
		before := h.State(h, lone)
		done := h.do("delete_block", `{"id":%q}`, h.Child(h, lone, "only"))
		h.equal(h.Text(h, lone), "")
		h.undo(done)
		h.equal(h.State(h, lone), before)
	})

	h.run("a new empty note, filled and undone", func(h host) {
		created := h.do("create_doc_with_md", `{"notebookId":%q,"path":"/Blank","markdown":""}`, h.Notebook)
		h.undo(h.do("append_block", `{"dataType":"markdown","data":"a","parentID":%q}`, created.data.Get("id").Str))
		h.undo(created)
	})
}

func testBlockFailures(h host) {
	note, ids := h.sampleNote("Failures")
	before := h.State(h, note)
	for _, c := range [][3]string{
		{"no-anchor", "insert_block", `$MD:"a"`},
		{"no-block", "insert_block", `$MD:"a","previousID":"$NONE"`},
		{"no-block", "insert_block", `$MD:"a","previousID":"$ONE","parentID":"$NONE"`},
		{"is-a-note", "insert_block", `$MD:"a","previousID":"$NOTE"`},
		{"missing-parameter", "insert_block", `"data":"a","previousID":"$ONE"`},
		{"bad-parameter", "insert_block", `"dataType":"dom","data":"<div></div>","previousID":"$ONE"`},
		{"no-block", "prepend_block", `$MD:"a","parentID":"$NONE"`},
		{"not-a-container", "append_block", `$MD:"a","parentID":"$HEAD"`},
		{"no-block", "update_block", `$MD:"a","id":"$NONE"`},
		{"bad-parameter", "update_block", `$MD:" ","id":"$ONE"`},
		{"no-block", "delete_block", `"id":"$NONE"`},
		{"is-a-note", "delete_block", `"id":"$NOTE"`},
		{"no-anchor", "move_block", `"id":"$ONE"`},
		{"no-block", "move_block", `"id":"$ONE","previousID":"$NONE"`},
		{"into-itself", "move_block", `"id":"$LIST","parentID":"$X"`},
		{"into-itself", "move_block", `"id":"$ONE","previousID":"$ONE"`},
		{"list-mismatch", "move_block", `"id":"$ONE","previousID":"$X"`},
		{"no-block", "get_block_kramdown", `"id":"$NONE"`},
		{"no-block", "get_child_blocks", `"id":"$NONE"`},
	} {
		h.fails(c[0], c[1], "{%s}", ids.Replace(c[2]))
	}
	h.equal(h.State(h, note), before)

	h.API(h, "attr/setBlockAttrs", "id", note, "attrs", map[string]string{"custom-sy-readonly": "true"})
	h.fails("read-only", "append_block", "%s", ids.Replace(`{$MD:"a","parentID":"$NOTE"}`))
	h.fails("read-only", "delete_block", "%s", ids.Replace(`{"id":"$ONE"}`))
	h.fails("read-only", "remove_doc", `{"id":%q}`, note)
}

func testBlockReads(h host) {
	note, ids := h.sampleNote("Reads")
	h.holds(h.do("get_block_kramdown", `{"id":%q}`, note).Text, ids.Replace(`id="$LAST"`))
	h.equal(h.do("get_child_blocks", `{"id":%q}`, note).data.Get("#.type"), `["p","h","l","b","p"]`)
	h.equal(h.do("get_child_blocks", `{"id":%q}`, ids.Replace("$HEAD")).data.Get("#.type"), `["l","b","p"]`)
	h.equal(h.do("get_child_blocks", `{"id":%q}`, ids.Replace("$LAST")).data, `[]`)

	source := h.note("Source", fmt.Sprintf(`see ((%s "it"))`, note))
	links, err := h.Backlinks(h.Context(), note)
	if err != nil || len(links) != 1 || links[0].DocID != source || links[0].Title != "Source" {
		h.Errorf("backlinks: %+v, %v", links, err)
	}
	h.equal(h.Text(h, source), fmt.Sprintf(`see ((%s "it"))`, note))
	described, err := h.Note(h.Context(), note)
	h.equal([]any{described.Title, err}, []any{"Reads", nil})
	notebook, path, err := h.Whereabouts(h.Context(), note)
	h.equal([]any{notebook, path, err}, []any{h.Notebook, "/Reads", nil})
}

func testAttributes(h host) {
	note, ids := h.sampleNote("Attributes")
	before, one := h.State(h, note), ids.Replace("$ONE")
	done := h.do("set_block_attrs", `{"id":%q,"attrs":{"custom-due":"6月12日 \"前\"\n<b>","name":"","custom-keep":"new"}}`, one)
	attrs := h.do("get_block_attrs", `{"id":%q}`, one).data
	h.equal(attrs.Get("[custom-due,name,custom-keep]").Value(), []string{"6月12日 \"前\"\n<b>", "new"})
	h.undo(done)
	h.equal(h.State(h, note), before)

	for _, name := range []string{"id", "style", "onclick", "title-img", "custom-sy-readonly", "custom-hidden", "custom-Due", "custom-负责人"} {
		h.fails("attribute-refused", "set_block_attrs", `{"id":%q,"attrs":{%q:"x"}}`, one, name)
	}
	h.fails("attribute-html", "set_block_attrs", `{"id":%q,"attrs":{"memo":"<img src=x>"}}`, one)
	h.fails("bad-parameter", "set_block_attrs", `{"id":%q,"attrs":{"custom-n":1}}`, one)
	h.fails("no-block", "set_block_attrs", `{"id":%q,"attrs":{"custom-a":"x"}}`, unknownID)
	h.fails("no-attributes", "set_block_attrs", `{"id":%q,"attrs":{}}`, one)
	h.fails("no-block", "get_block_attrs", `{"id":%q}`, unknownID)
}

func testFilter(h host) {
	target, note := h.note("Target", "t"), h.note("Filtered", "first\n\nsecond")
	text := "[[" + target + "]]\n\n![x](https://example.invalid/?q=secret)\n\n{{SELECT * FROM blocks}}\n\nhover\n{: onmouseover=\"x()\"}" +
		"\n\n[film](https://example.invalid/secret.mp4)\n\n![](https://example.invalid/secret.mp3)\n\n$x^2$"
	h.do("append_block", `{"dataType":"markdown","data":%q,"parentID":%q}`, text, note)
	h.do("update_block", `{"dataType":"markdown","data":%q,"id":%q}`, text, h.Child(h, note, "first"))
	created := h.do("create_doc_with_md", `{"notebookId":%q,"path":"/Filtered too","markdown":%q}`, h.Notebook, text)
	for _, id := range []string{note, created.data.Get("id").Str} {
		dom := h.API(h, "block/getBlockDOM", "id", id).Get("dom").Str
		h.holds(dom, `data-id="`+target+`"`)
		h.holds(dom, `data-type="inline-math"`)
		for _, active := range []string{"<img", "<video", "<audio", "NodeBlockQueryEmbed", ` onmouseover="`} {
			if strings.Contains(dom, active) {
				h.Errorf("%s reached the note:\n%s", active, dom)
			}
		}
	}
}

func testUndoRefusals(h host) {
	for i, c := range []struct{ action, params, edited string }{
		{"append_block", `$MD:"new\n\nnewer","parentID":"$NOTE"`, "newer"},
		{"update_block", `$MD:"new","id":"$ONE"`, "new"},
		{"update_block", `$MD:"new","id":"$NOTE"`, "new"},
	} {
		note, ids := h.sampleNote(fmt.Sprint("Edited ", i))
		done := h.do(c.action, "{%s}", ids.Replace(c.params))
		h.Edit(h, h.Child(h, note, c.edited), "the user's words")
		before := h.State(h, note)
		h.undoRefused(done, c.params)
		h.equal(h.State(h, note), before)
	}

	created := h.do("create_doc_with_md", `{"notebookId":%q,"path":"/Made","markdown":"a"}`, h.Notebook)
	id := created.data.Get("id").Str
	h.Edit(h, h.Child(h, id, "a"), "b")
	h.undoRefused(created, "a created note")
	h.equal(h.Text(h, id), "b")

	set := h.do("set_block_attrs", `{"id":%q,"attrs":{"custom-a":"1"}}`, id)
	h.API(h, "attr/setBlockAttrs", "id", id, "attrs", map[string]string{"custom-a": "2"})
	h.undoRefused(set, "an attribute")

	note, ids := h.sampleNote("Edited elsewhere")
	done := h.do("delete_block", `{"id":%q}`, ids.Replace("$HEAD"))
	h.Edit(h, ids.Replace("$LAST"), "changed")
	h.undo(done)
	h.equal(h.Text(h, note), strings.Replace(sample, "last", "changed", 1))
	h.undoRefused(done, "a second undo")
}
