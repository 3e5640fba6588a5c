package toolbox_test

import (
	"strings"

	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func testNotebooks(h host) {
	// SiYuan 3.7.3 miscounts a new notebook's words when it is renamed, and exits if the workspace's count falls below zero.
	h.note(strings.Repeat("ballast ", 50)+"words", "")
	created := h.do("create_notebook", `{"name":"工作 & <b>"}`)
	id := created.data.Get("notebook.id").Str
	listed := func(field string) string {
		return h.do("list_notebooks", `{}`).data.Get(`notebooks.#(id=="` + id + `").` + field).String()
	}
	h.equal(listed("name"), "工作 & <b>")
	h.equal(h.do("get_notebook_conf", `{"notebookId":%q}`, id).data.Get("conf.closed"), false)

	renamed := h.do("rename_notebook", `{"notebookId":%q,"name":"Work"}`, id)
	h.equal(listed("name"), "Work")
	closed := h.do("close_notebook", `{"notebookId":%q}`, id)
	h.equal(listed("closed"), true)
	h.fails("closed-notebook", "create_doc_with_md", `{"notebookId":%q,"path":"/A","markdown":""}`, id)
	h.fails("closed-notebook", "check_path_exists", `{"notebookId":%q,"path":"/A"}`, id)
	opened := h.do("open_notebook", `{"notebookId":%q}`, id)
	h.equal(listed("closed"), false)
	for _, write := range []outcome{opened, closed, renamed} {
		h.undo(write)
	}
	h.equal(listed("name"), "工作 & <b>")

	note := h.do("create_doc_with_md", `{"notebookId":%q,"path":"/Keep","markdown":"mine"}`, id)
	h.undoRefused(created, "undoing a notebook that has a note")
	h.undo(note)
	h.undo(created)
	h.equal(listed("name"), "")

	twin := h.do("create_notebook", `{"name":"Notes"}`)
	h.equal(twin.Warnings[0].Code, "siyuan.same-notebook-name")
	id = twin.data.Get("notebook.id").Str
	h.do("remove_notebook", `{"notebookId":%q}`, id)
	h.equal(listed("name"), "")

	h.fails("bad-name", "create_notebook", `{"name":"a/b"}`)
	h.fails("no-notebook", "rename_notebook", `{"notebookId":%q,"name":"x"}`, unknownID)
	for _, action := range []string{"remove_notebook", "open_notebook", "close_notebook", "get_notebook_conf", "get_doc_tree"} {
		h.fails("no-notebook", action, `{"notebookId":%q}`, unknownID)
	}
}

func testReopening(h host) {
	h.Kernel = &siyuantest.Kernel{Client: h.Client, Notebook: h.API(h, "notebook/createNotebook", "name", "Archive").Get("notebook.id").Str}
	id := h.note("Reopened", "reopenedword")
	h.do("close_notebook", `{"notebookId":%q}`, h.Notebook)
	h.fails("no-block", "export_md_content", `{"id":%q}`, id)
	h.do("open_notebook", `{"notebookId":%q}`, h.Notebook)
	h.equal(h.do("fulltext_search", `{"keyword":"reopenedword"}`).data.Get("0.rootID"), id)

	// What the user has just opened is found too, and not made a second time.
	h.do("close_notebook", `{"notebookId":%q}`, h.Notebook)
	h.API(h, "notebook/openNotebook", "notebook", h.Notebook)
	h.fails("path-taken", "create_doc_with_md", `{"notebookId":%q,"path":"/Reopened","markdown":""}`, h.Notebook)
	h.equal(h.do("export_md_content", `{"id":%q}`, id).Text, "reopenedword")
}

func testDocuments(h host) {
	const at = `{"notebookId":%q,"path":%q}`
	exists := func(path string) bool {
		return h.do("check_path_exists", at, h.Notebook, path).data.Get("exists").Bool()
	}
	create := func(path string) outcome {
		return h.do("create_doc_with_md", `{"notebookId":%q,"path":%q,"markdown":"# 周会\n\n$x^2$ and **bold**"}`, h.Notebook, path)
	}
	h.equal(exists("/日记/2026/03"), false)
	created := create("/日记/2026/03")
	id := created.data.Get("id").Str
	h.equal(exists("/日记/2026/03/"), true)
	h.equal(h.do("export_md_content", `{"id":%q}`, id).Text, "# 周会\n\n$x^2$ and **bold**")
	h.equal(h.do("get_doc_path", `{"id":%q}`, id).Text, "/日记/2026/03")
	h.equal(h.do("get_doc_tree", at, h.Notebook, "/日记").data.Get("files.0.children.0.id"), id)
	h.holds(h.do("get_doc_tree", `{"notebookId":%q,"path":"/日记","maxDepth":1}`, h.Notebook).Text, "[1 more below]")
	for _, same := range []string{"/日记/2026/03", "/日记//2026/ 03 /"} {
		h.fails("path-taken", "create_doc_with_md", `{"notebookId":%q,"path":%q,"markdown":"again"}`, h.Notebook, same)
	}

	renamed := h.do("rename_doc", `{"id":%q,"title":"Q&A \"三月\" <1>"}`, id)
	h.equal(h.do("get_doc_path", `{"id":%q}`, id).Text, `/日记/2026/Q&A "三月" <1>`)
	h.equal(exists(`/日记/2026/Q&A "三月" <1>`), true)
	h.undo(renamed)
	h.undo(created)
	h.equal(exists("/日记"), false)

	id = create("/Old/Child").data.Get("id").Str
	h.note("Old/Sibling", "")
	h.fails("path-taken", "rename_doc", `{"id":%q,"title":"Sibling"}`, id)
	h.fails("bad-name", "rename_doc", `{"id":%q,"title":"a/b"}`, id)
	h.fails("not-a-note", "remove_doc", `{"id":%q}`, h.Child(h, id, "bold"))
	h.do("remove_doc", `{"id":%q}`, id)
	h.equal(exists("/Old/Child"), false)
	h.equal(exists("/Old/Sibling"), true)

	h.fails("bad-path", "create_doc_with_md", `{"notebookId":%q,"path":"relative","markdown":""}`, h.Notebook)
	h.fails("no-path", "get_doc_tree", at, h.Notebook, "/Nowhere")
	h.fails("no-notebook", "check_path_exists", at, unknownID, "/Old")
	h.fails("no-block", "rename_doc", `{"id":%q,"title":"x"}`, unknownID)
	for _, action := range []string{"remove_doc", "get_doc_path", "export_md_content"} {
		h.fails("no-block", action, `{"id":%q}`, unknownID)
		h.fails("no-block", action, `{"id":%q}`, id)
	}
}

func testMovingDocuments(h host) {
	const move = `{"fromIDs":[%q],"toID":%q}`
	a, b, archive := h.note("Inbox/A", "a"), h.note("Inbox/B", "b"), h.note("Archive", "")
	paths := func() string {
		return strings.Join([]string{h.do("get_doc_path", `{"id":%q}`, a).Text, h.do("get_doc_path", `{"id":%q}`, b).Text}, " ")
	}
	both := h.do("move_docs", `{"fromIDs":[%q,%q],"toID":%q}`, a, b, archive)
	h.equal(paths(), "/Archive/A /Archive/B")
	h.fails("into-itself", "move_docs", move, archive, a)
	toRoot := h.do("move_docs", move, a, h.Notebook)
	h.equal(paths(), "/A /Archive/B")
	h.undoRefused(both, "undoing a move that another followed")
	h.undo(toRoot)
	h.undo(both)
	h.equal(paths(), "/Inbox/A /Inbox/B")

	h.note("Archive/A", "another")
	h.fails("path-taken", "move_docs", move, a, archive)
	h.fails("no-block", "move_docs", move, a, unknownID)
	h.fails("no-block", "move_docs", `{"fromIDs":[%q,%q],"toID":%q}`, b, unknownID, archive)
	h.equal(paths(), "/Inbox/A /Inbox/B")
}
