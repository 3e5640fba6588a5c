package retrieve

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/workspace"
)

type host struct {
	*testing.T
	*siyuantest.Kernel
}

func (h host) notes() *workspace.Workspace { return &workspace.Workspace{Client: h.Client} }

func (h host) find(query Query) []Passage {
	h.Helper()
	return find(h.T, h.notes(), query)
}

// expectTitles takes them in any order.
func (h host) expectTitles(query Query, want ...string) {
	h.Helper()
	expect(h, slices.Sorted(slices.Values(titles(h.find(query)))), slices.Sorted(slices.Values(want)))
}

func (h host) mark(id string, attrs map[string]string) {
	h.API(h, "attr/setBlockAttrs", "id", id, "attrs", attrs)
	h.API(h, "sqlite/flushTransaction")
}

func TestHostFind(t *testing.T) { testFind(t, siyuantest.Start(t).Recorded) }

func TestReplayedFind(t *testing.T) { testFind(t, siyuantest.Replayed) }

func testFind(t *testing.T, kernel siyuantest.Source) {
	for _, part := range []struct {
		name string
		test func(host)
	}{{"terms", testTerms}, {"order", testOrder}, {"places", testPlaces}, {"tags", testTags}, {"authors", testAuthors}, {"long note", testLongNote}} {
		t.Run(part.name, func(t *testing.T) { part.test(host{t, kernel(t)}) })
	}
}

func testTerms(h host) {
	for pair := range slices.Chunk(office, 2) {
		h.Create(h, "/"+pair[0], pair[1])
	}
	for question, want := range map[string]string{
		"支付超时最后怎么定的？": "支付", "Ｐ９９ ４．２": "延迟", "WHO was Interviewing": "Hiring", "борщ": "Кухня", "c++'); --\x00": "Language", "照片删掉了吗": "相册",
		"which night train goes from Vienna to Venice": "", strings.Repeat("红烧肉，", 3): "",
	} {
		expect(h, append(titles(h.find(Query{Text: question})), "")[0], want)
	}
	passage := "The database is copied to tape."
	for i := range 80 {
		passage = fmt.Sprintf("unheard%d %s", i, passage)
	}
	h.expectTitles(Query{Text: passage + " Backups matter.", OnePerNote: true}, "Backups")
}

func testOrder(h host) {
	id := h.Create(h, "/Trip", "## Bags\n\nPack for Tromso:\n\n1. Boots\n2. Gloves\n\n   - [x] Liners\n\n## Other\n\nCall home.\n\n/ask-notes Tromso?")
	// The index now has these after the rest.
	h.API(h, "block/insertBlock", "previousID", h.Child(h, id, "Bags"), "dataType", "markdown", "data", "It is cold in Tromso.")
	h.Edit(h, h.Child(h, id, "Pack"), "Pack this for Tromso:")
	found := h.find(Query{Text: "Tromso"})
	if len(found) != 1 {
		h.Fatalf("%+v", found)
	}
	expect(h, []string{found[0].NoteID, found[0].Path, found[0].Heading}, []string{id, "/Trip", "Bags"})
	expect(h, found[0].Markdown, "It is cold in Tromso.\n\nPack this for Tromso:\n1. Boots\n2. Gloves\n  - [X] Liners")
	found = h.find(Query{Text: "Tromso", ExceptBlocks: []string{h.Child(h, id, "cold"), h.Child(h, id, "Boots")}})
	expect(h, found[0].Markdown, "Pack this for Tromso:")
	h.expectTitles(Query{Text: "Tromso", ExceptNote: id})
}

func testPlaces(h host) {
	folder := h.Create(h, "/Zoo/Sea", "A walrus.")
	h.Create(h, "/Zoo/Sea/Pool", "Walrus two.")
	h.Create(h, "/Zoo/Seal", "Walrus three.")
	other := h.API(h, "notebook/createNotebook", "name", "Mara's").Get("notebook.id").Str
	h.API(h, "filetree/createDocWithMd", "notebook", other, "path", "/Private", "markdown", "Walrus four.")
	h.API(h, "sqlite/flushTransaction")
	h.expectTitles(Query{Text: "walrus"}, "Sea", "Pool", "Seal", "Private")
	h.expectTitles(Query{Text: "walrus", Notebook: "mara's"}, "Private")
	h.expectTitles(Query{Text: "walrus", Notebook: other}, "Private")
	for _, name := range []string{"/Zoo/Sea", "Notes/Zoo/Sea/", "sea", folder} {
		h.expectTitles(Query{Text: "walrus", Folder: name}, "Sea", "Pool")
	}
	expectError(h, h.notes(), Query{Text: "walrus", Notebook: "Nowhere"}, "search.no-notebook")
	expectError(h, h.notes(), Query{Text: "walrus", Folder: "/Zoo/O'Sea"}, "search.no-folder")
	expectError(h, h.notes(), Query{Text: "walrus", Folder: "/Zoo", Notebook: other}, "search.no-folder")
	h.API(h, "notebook/closeNotebook", "notebook", other)
	h.expectTitles(Query{Text: "walrus"}, "Sea", "Pool", "Seal")
	expectError(h, h.notes(), Query{Text: "walrus", Notebook: other}, "siyuan.closed-notebook")
}

func testTags(h host) {
	h.mark(h.Create(h, "/Whole", "Otter one."), map[string]string{"tags": "Wild/river"})
	h.Create(h, "/Line", "Otter two #wild#\n\nOtter untagged.")
	h.Create(h, "/Item", "- Seen #wild#\n\n  - Otter three\n- Otter untagged")
	h.Create(h, "/Section", "## Seen #wild#\n\nOtter four.\n\n## Rest\n\nOtter untagged.")
	h.Create(h, "/Longer", "Otter untagged #wilder#")
	found := h.find(Query{Text: "otter", Tag: "#wild#"})
	expect(h, slices.Sorted(slices.Values(titles(found))), []string{"Item", "Line", "Section", "Whole"})
	expect(h, strings.Contains(fmt.Sprint(found), "untagged"), false)
	h.expectTitles(Query{Text: "otter", Tag: "wild/river"}, "Whole")
	expectError(h, h.notes(), Query{Text: "otter", Tag: "wil"}, "search.no-tag")
}

func testAuthors(h host) {
	ours := h.Create(h, "/Ours", "Heron nest, heron nest.")
	h.mark(h.Child(h, ours, "Heron"), map[string]string{"custom-copilot-skill": "summary"})
	quoted := h.Create(h, "/Quoted", "> The heron nest.")
	h.mark(h.Child(h, quoted, "heron"), map[string]string{"custom-copilot-skill": "summary"})
	typed := h.Create(h, "/Typed over", "I found the heron nest by myself.")
	h.mark(h.Child(h, typed, "heron"), map[string]string{"custom-copilot-skill": "summary", "custom-copilot-output": "run otherwords"})
	h.Create(h, "/Theirs", "A long while after the rain had stopped, we came upon the nest of a heron.")
	var got []string
	for _, p := range h.find(Query{Text: "heron nest"}) {
		got = append(got, fmt.Sprint(p.Title, " ", p.Own))
	}
	expect(h, got, []string{"Typed over false", "Theirs false", "Ours true", "Quoted true"})
}

func testLongNote(h host) {
	var log strings.Builder
	for i := range 120 {
		fmt.Fprintf(&log, "## %s\n\nPuffin count %d.\n\nWind %d.\n\n", day("2025-01-01").AddDate(0, 0, i).Format(time.DateOnly), i, i)
	}
	h.Create(h, "/Log", strings.Replace(log.String(), "Wind 77.", "A narwhal came.", 1))
	found := h.find(Query{Text: "narwhal"})
	expect(h, []any{len(found), found[0].Date, found[0].Markdown}, []any{1, day("2025-03-19"), "Puffin count 77.\n\nA narwhal came."})
	found = h.find(Query{Text: "puffin", From: day("2025-02-10"), To: day("2025-02-10")})
	expect(h, []any{len(found), found[0].Markdown}, []any{1, "Puffin count 40.\n\nWind 40."})
}

// These are not replayed: a recording masks the days, and has no encrypted notebook.
func TestHostDaysAndSecrets(t *testing.T) {
	h := host{t, siyuantest.Start(t)}
	for pair := range slices.Chunk(weeklyNotes(), 2) {
		h.API(h, "filetree/createDocWithMd", "notebook", h.Notebook, "path", "/"+pair[0], "markdown", pair[1])
	}
	h.mark(h.Create(h, "/Diary", "支付超时再议。"), map[string]string{"custom-dailynote-20260304": "20260304"})
	h.Create(h, "/Minutes", "时间：2026年3月5日\n\n支付超时不变。")
	h.Create(h, "/Old", "支付超时待查。\n{: id=\"20260306100000-aaaaaaa\"}\n\n支付超时已查。\n{: id=\"20260406100000-aaaaaaa\"}")
	h.expectTitles(Query{Text: "支付超时", From: day("2026-03-01"), To: day("2026-03-08")}, "2026-03-02 周会", "Diary", "Minutes", "Old")
	if all := titles(h.find(Query{Text: "支付超时定为多少秒", Budget: 600})); !slices.Contains(all, "2026-01-05 周会") || !slices.Contains(all, "2026-12-14 周会") {
		t.Errorf("the oldest or the newest is missing: %v", all)
	}

	h.API(h, "setting/setSearch", "caseSensitive", true, "limit", 32, "paragraph", false)
	// That starts a new index.
	h.Create(h, "/Plain", "Lynx tracks.")
	open(h, h.Kernel, h.Notebook, 100)
	h.expectTitles(Query{Text: "LYNX"}, "Plain")

	usual := mostSurveyed
	mostSurveyed = 20
	h.Create(h, "/Rare", "支付网关叫 Борщ，用 Kestrel。")
	for _, text := range []string{"支付网关的超时", "kestrel 支付", "борщ 支付"} {
		expect(t, titles(h.find(Query{Text: text}))[0], "Rare")
	}
	mostSurveyed = usual

	const password = "a password for the test"
	h.API(h, "notebook/enableEncryptedNotebooks", "password", password)
	safe := h.API(h, "notebook/createEncryptedNotebook", "name", "Safe", "password", password).Get("notebook.id").Str
	secret := h.API(h, "filetree/createDocWithMd", "notebook", safe, "path", "/Secret", "markdown", "Lynx den.").Str
	h.API(h, "sqlite/flushTransaction")
	expect(t, h.Text(h, secret), "Lynx den.")
	h.expectTitles(Query{Text: "lynx"}, "Plain")
	expectError(t, h.notes(), Query{Text: "lynx", Notebook: "Safe"}, "search.encrypted")

	server := embeddings(h)
	h.expectTitles(Query{Text: "Lynx den.", ExceptNote: secret}, "Plain")
	expect(t, server.asked("Lynx den."), false)
}

// embedder is a scripted server of embeddings, in which words for one thing are near each other.
type embedder struct {
	failing, slow atomic.Bool
	inputs        atomic.Pointer[[]string]
}

func (e *embedder) asked(text string) bool { return slices.Contains(*e.inputs.Load(), text) }

func (e *embedder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request) != nil || e.failing.Load() {
		http.Error(w, "out of order", http.StatusBadRequest)
		return
	}
	if e.slow.Load() {
		time.Sleep(2 * time.Second)
	}
	all := slices.Concat(*e.inputs.Load(), request.Input)
	e.inputs.Store(&all)
	var data []any
	for i, text := range request.Input {
		vector := []float64{0, 0, 0.1}
		for axis, words := range [][]string{{"feline", "kitten"}, {"automobile", "sedan"}} {
			if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
				vector[axis] = 1 + float64(len(text))/100
			}
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

// embeddings turns on the semantic search, and waits for its index.
func embeddings(h host) *embedder {
	e := &embedder{}
	e.inputs.Store(&[]string{})
	server := httptest.NewServer(e)
	h.Cleanup(server.Close)
	h.API(h, "setting/setAI", "embedding", map[string]any{"enabled": true, "apiKey": "key", "baseURL": server.URL + "/v1", "name": "scripted", "timeout": 30})
	h.API(h, "ai/reindexEmbedding")
	for range 600 {
		if stat := h.API(h, "ai/embeddingStat"); stat.Get("pending").Int() == 0 && stat.Get("indexed").Int() > 0 {
			return e
		}
		time.Sleep(100 * time.Millisecond)
	}
	h.Fatal("SiYuan made no embeddings")
	return nil
}

func TestHostSemanticSearch(t *testing.T) {
	h := host{t, siyuantest.Start(t)}
	pets := h.Create(h, "/Home/2026-03-02 Pets", "The kitten sleeps a lot. #pets#")
	h.Create(h, "/Work/Visit", "A feline came to the office.")
	h.Create(h, "/Work/Fleet", "The sedan needs new tyres. #cars#")
	for i := range 25 {
		h.Create(h, fmt.Sprint("/Rest/", i), fmt.Sprint("Some other matter, number ", i))
	}
	h.expectTitles(Query{Text: "automobile"})
	server := embeddings(h)
	expect(t, titles(h.find(Query{Text: "automobile"}))[0], "Fleet")
	expect(t, titles(h.find(Query{Text: "feline"}))[:2], []string{"Visit", "2026-03-02 Pets"})
	h.expectTitles(Query{Text: "quantum entanglement"})
	h.expectTitles(Query{Text: "feline", Folder: "/Home"}, "2026-03-02 Pets")
	h.expectTitles(Query{Text: "feline", Tag: "pets"}, "2026-03-02 Pets")
	h.expectTitles(Query{Text: "feline", To: day("2026-03-02")}, "2026-03-02 Pets")
	expect(t, slices.Contains(titles(h.find(Query{Text: "feline", ExceptNote: pets})), "2026-03-02 Pets"), false)

	server.failing.Store(true)
	h.expectTitles(Query{Text: "feline"}, "Visit")
	server.failing.Store(false)
	server.slow.Store(true)
	defer func(usual time.Duration) { semanticPatience = usual }(semanticPatience)
	semanticPatience = 100 * time.Millisecond
	h.expectTitles(Query{Text: "feline"}, "Visit")
}
