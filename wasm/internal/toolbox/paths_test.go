package toolbox_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/workspace"
)

// as38 puts two shapes of SiYuan 3.8, written from its source, over the real kernel: calls by path
// are refused, and each super block is reported as tabs.
type as38 struct{ http.RoundTripper }

func (k as38) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.HasSuffix(r.URL.Path, "/getIDsByHPath") || strings.HasSuffix(r.URL.Path, "/createDocWithMd") {
		const refusal = `{"code":-1,"msg":"use structured addressing","data":{"reason":"legacyPathUnsupported"}}`
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(refusal))}, nil
	}
	response, err := k.RoundTripper.RoundTrip(r)
	if err != nil || !strings.Contains(r.URL.Path, "/getBlock") {
		return response, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	renamed := *response
	renamed.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(reply, []byte("NodeSuperBlock"), []byte("NodeTabs"))))
	return &renamed, err
}

func (h host) as38() host {
	h.Kernel = &siyuantest.Kernel{Client: &siyuan.Client{BaseURL: h.BaseURL, Token: h.Token, Transport: as38{h.Transport}}, Notebook: h.Notebook}
	return h
}

// retitle gets past the kernel's checks of a title: that it holds no slash.
func (h host) retitle(id, title string) {
	h.API(h, "attr/setBlockAttrs", "id", id, "attrs", map[string]string{"title": title})
	h.API(h, "filetree/upsertIndexes", "paths", []string{"/" + h.Notebook + h.API(h, "filetree/getPathByID", "id", id).Get("path").Str})
	h.API(h, "sqlite/flushTransaction")
}

func (h host) inFolder(folder string) (ids []string, err error) {
	selection, err := h.InFolder(h.Context(), folder)
	if err != nil {
		return nil, err
	}
	notes, err := h.Select(h.Context(), selection, 10)
	for _, note := range notes {
		ids = append(ids, note.ID)
	}
	return ids, err
}

func testSlashesInTitles(h host) {
	const at, create = `{"notebookId":%q,"path":%q}`, `{"notebookId":%q,"path":%q,"markdown":"new"}`
	child, slashed := h.note("TCP/Ports", ""), h.note("Slashed", "handshakeword")
	h.retitle(slashed, "TCP/IP")
	h.equal(h.API(h, "query/sql", "stmt", "SELECT hpath FROM blocks WHERE id = '"+slashed+"'").Get("0.hpath"), "/TCP/IP")
	ids, _ := h.inFolder("/TCP")
	h.equal(ids, []string{child})

	h = h.as38()
	h.equal(h.do("fulltext_search", `{"keyword":"handshakeword"}`).data.Get("0.title"), "TCP/IP")
	h.equal(h.do("check_path_exists", at, h.Notebook, "/TCP/IP").data.Get("ids.0"), slashed)
	below := h.do("create_doc_with_md", create, h.Notebook, "/TCP/IP/Notes").data.Get("id").Str
	ids, _ = h.inFolder("/Notes/TCP/IP")
	h.equal(ids, []string{below})

	h.do("rename_doc", `{"id":%q,"title":"IP"}`, child)
	h.fails("ambiguous-path", "get_doc_tree", at, h.Notebook, "/TCP/IP")
	h.fails("ambiguous-path", "create_doc_with_md", create, h.Notebook, "/TCP/IP/More")
}

func testFoldersWithOneTitle(h host) {
	const create = `{"notebookId":%q,"path":%q,"markdown":"new"}`
	first, second := h.note("Twin", ""), h.note("Other twin", "")
	inFirst, inSecond := h.note("Twin/One", ""), h.note("Other twin/Two", "")
	h.API(h, "filetree/renameDocByID", "id", second, "title", "Twin")

	_, err := h.inFolder("/Twin")
	h.wantCode("ambiguous-path", err, "a folder")
	_, err = h.FreeSite(h.Context(), h.Notebook, "/Twin/Results")
	h.wantCode("ambiguous-path", err, "a note for results")
	h.fails("ambiguous-path", "get_doc_tree", `{"notebookId":%q,"path":"/Twin"}`, h.Notebook)
	h.fails("ambiguous-path", "create_doc_with_md", create, h.Notebook, "/Twin/New")

	// What one holds is no obstacle in the other.
	h.do("rename_doc", `{"id":%q,"title":"One"}`, inSecond)
	made := h.do("create_doc_with_md", create, h.Notebook, "/"+second+"/Zed")
	h.equal(made.data.Get("path"), "/Twin/Zed")
	ids, _ := h.inFolder("/" + first)
	h.equal(ids, []string{inFirst})
	ids, _ = h.inFolder(second)
	h.equal(ids, []string{inSecond, made.data.Get("id").Str})
}

func testCreatingAfterAWait(h host) {
	folder, elsewhere := h.note("Moving", ""), h.note("Elsewhere", "")
	plan := func(path string) *workspace.Write {
		write, err := h.workspace().PlanNote(h.Context(), h.Notebook, path, workspace.Text{})
		h.equal(err, nil)
		return write
	}
	writes := []*workspace.Write{plan("/Moving/New/A"), plan("/Moving/New/B")}
	h.do("move_docs", `{"fromIDs":[%q],"toID":%q}`, folder, elsewhere)
	for _, write := range writes {
		_, err := h.workspace().Do(h.Context(), write, nil)
		h.equal(err, nil)
	}
	h.equal(h.do("get_doc_tree", `{"notebookId":%q,"path":"/Elsewhere/Moving/New"}`, h.Notebook).data.Get("files.#"), 2)
}

func testUnknownContainers(h host) {
	note := h.note("With tabs", "before\n\n> {{{row\n> first\n>\n> second\n> }}}\n\nafter")
	quote := h.Child(h, note, "first")
	tabs := h.Child(h, quote, "first")
	inner, outside, was := h.Child(h, tabs, "first"), h.Child(h, note, "after"), h.State(h, note)
	newer := h.as38()
	for _, id := range []string{note, quote, tabs, inner} {
		if _, err := newer.try("update_block", rewrite, id, "flat\n\nflatter\n\nflattest\n\nend\n\nmore"); err == nil {
			h.Errorf("blocks were added to %s", id)
		}
	}
	newer.undo(newer.do("update_block", rewrite, inner, "the first"))
	newer.fails("unknown-block", "append_block", `{"parentID":%q,"dataType":"markdown","data":"x"}`, tabs)
	newer.fails("unknown-block", "insert_block", `{"previousID":%q,"dataType":"markdown","data":"x"}`, inner)
	newer.fails("unknown-block", "delete_block", `{"id":%q}`, inner)
	newer.fails("unknown-block", "move_block", `{"id":%q,"previousID":%q}`, outside, inner)
	newer.fails("unknown-block", "move_block", `{"id":%q,"previousID":%q}`, inner, outside)
	h.equal(h.State(h, note), was)

	newer.undo(newer.do("insert_block", `{"previousID":%q,"dataType":"markdown","data":"x"}`, tabs))
	newer.undo(newer.do("move_block", `{"id":%q,"previousID":%q}`, quote, outside))
	h.equal(h.State(h, note), was)
}

// Text that was copied from a web page brings these along.
func testInvisibleSignsInTitles(h host) {
	const create, folder = `{"notebookId":%q,"path":"/%s","markdown":"new"}`, "Web\u00a0clip\u200bs 👩\u200d💻"
	h.do("create_doc_with_md", create, h.Notebook, folder+"/One")
	second := h.do("create_doc_with_md", create, h.Notebook, folder+"/Two")
	h.equal(second.data.Get("path"), "/Web clips 👩\u200d💻/Two")
	ids, _ := h.inFolder("/" + folder)
	h.equal(len(ids), 2)
	h.fails("path-taken", "create_doc_with_md", create, h.Notebook, folder+"/One")
	h.fails("path-taken", "rename_doc", `{"id":%q,"title":"O\u200bne"}`, second.data.Get("id").Str)
}
