package toolbox_test

import (
	"context"

	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/tool"
)

func testCreateBlockRequests(b *bench, k *siyuantest.Kernel) {
	requests := &siyuantest.Requests{}
	b.Kernel = &siyuan.Client{BaseURL: k.BaseURL, Token: k.Token, Transport: requests}
	for _, ending := range []string{
		"", "text", "## heading", "1. a\n   - b", "> a\n>\n> b", "{{{col\na\n\nb\n}}}", "|a|b|\n|-|-|\n|1|2|", "$$\nx\n$$", "---", "<div>\nx\n</div>",
		"```\n{: id=\"20200101000000-aaaaaaa\"}\n```", "a\n{: memo=\"x &quot;y&quot; }\" custom-id=\"20200101000000-aaaaaaa\"}",
	} {
		id := k.Create(b, `/Ends/R&D "1" &amp; 2`, ending)
		before, title := k.State(b, id), k.API(b, "block/getBlockInfo", "id", id).Get("rootTitle").Str
		b.place.DocID, b.answers, b.asked, b.journal = id, []tool.Decision{tool.AllowOnce}, nil, nil
		b.works(b.bind("tools: [createBlock]"), "createBlock", `{"markdown":"added\n\n- and more"}`)
		b.equal(requests.Take(), "[attr/getBlockAttrs block/getBlockKramdown transactions block/getBlockDOM]")
		b.equal(b.asked[0].Summary.En, "Add text at the end of “"+title+"”")
		b.equal(k.API(b, "block/getChildBlocks", "id", id).Get("@reverse.[1.content,0.type]").Value(), "[added l]")
		remaining, _ := b.Workspace().Undo(b.Context(), b.journal)
		b.equal([]any{len(remaining), k.State(b, id)}, []any{0, before})
		requests.Take()
	}
}

func testCreateBlockGuard(b *bench, k *siyuantest.Kernel) {
	lock := func(id, value string) {
		k.API(b, "attr/setBlockAttrs", "id", id, "attrs", map[string]string{"custom-sy-readonly": value})
	}
	var whileAsking func()
	b.Consent = func(context.Context, tool.ConsentRequest) (tool.Decision, error) {
		whileAsking()
		return tool.AllowOnce, nil
	}
	id := k.Create(b, "/Guarded", "## Plan\n\nfirst")
	b.place.DocID = id
	tools := b.bind("tools: [createBlock]")

	whileAsking = func() { lock(id, "true") }
	b.fails(tools, "createBlock", `{"markdown":"locked meanwhile"}`, "siyuan.read-only")
	whileAsking = func() { b.Error("the user was asked about a locked note") }
	b.fails(tools, "createBlock", `{"markdown":"locked before"}`, "siyuan.read-only")
	lock(id, "false")

	whileAsking = func() { k.API(b, "block/appendBlock", "parentID", id, "dataType", "markdown", "data", "typed") }
	b.works(tools, "createBlock", `{"markdown":"wombat"}`)

	whileAsking = func() { k.API(b, "block/foldBlock", "id", k.Child(b, id, "Plan")) }
	b.works(tools, "createBlock", `{"markdown":"in sight"}`)
	b.equal(k.Text(b, id), "## Plan\n\nfirst\n\ntyped\n\nwombat\n\nin sight")
	b.equal(k.API(b, "attr/getBlockAttrs", "id", k.Child(b, id, "Plan")).Get("fold").Str, "")

	whileAsking = func() { b.equal(k.DeleteDoc(b.Context(), id), nil) }
	b.fails(tools, "createBlock", `{"markdown":"deleted meanwhile"}`, "siyuan.no-block")
	b.equal(len(b.journal), 2)
}

func testQueryAfterAWrite(b *bench, k *siyuantest.Kernel) {
	b.place.DocID, b.answers = k.Create(b, "/Queried", "text"), []tool.Decision{tool.AllowRun}
	tools := b.bind("tools: [createBlock, queryNotes]")
	b.works(tools, "createBlock", `{"markdown":"numbat one"}`)
	b.works(tools, "createBlock", `{"markdown":"numbat two"}`)
	found := b.works(tools, "queryNotes", `{"sql":"SELECT group_concat(content) AS found FROM (SELECT content FROM blocks WHERE content LIKE 'numbat%' ORDER BY content)"}`)
	b.holds(found.Result, "numbat one,numbat two")
}
