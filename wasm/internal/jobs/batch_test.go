package jobs_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

func runnerOf(t testing.TB, kernel *siyuantest.Kernel, replies ...modeltest.Reply) (*run.Runner, *modeltest.Server) {
	server := modeltest.New(t, replies...)
	return &run.Runner{
		Places: library.Places{KnownTools: toolbox.Known(), User: fstest.MapFS{
			"sum.md":  {Data: []byte("---\nname: Sum *up*\nremember: {seen: \"{{ title }}\"}\n---\n{{ selection }}")},
			"mark.md": {Data: []byte("---\nname: Mark\ntools: [set_block_attrs]\n---\n{{ docId }}")},
			"log.md":  {Data: []byte("---\nname: Log\ntools: [append_block, update_block]\n---\n{{ selection }}")},
			"fix.md":  {Data: []byte("---\nname: Fix\ninsert: replace\n---\n{{ selection }}")},
		}},
		Chat:   &model.Client{Transport: http.DefaultTransport},
		Models: model.Settings{Endpoints: []model.Endpoint{{ID: "e", BaseURL: server.URL}}},
		Tools:  toolbox.Host{Kernel: kernel.Client, Scripts: script.New()},
		Now:    time.Now(),
	}, server
}

func answer(w http.ResponseWriter, r modeltest.Request) {
	if strings.Contains(r.Prompt(), "poison") {
		modeltest.Error(401, "bad key")(w, r)
	} else {
		modeltest.Text("Result of "+r.Prompt()+"\n\n- and a list")(w, r)
	}
}

func plan(t testing.TB, runner *run.Runner, order jobs.Order) jobs.Batch {
	t.Helper()
	planned, err := jobs.Plan(t.Context(), runner, order)
	if err != nil {
		t.Fatal(err)
	}
	return planned
}

// stored is what a host has of a batch.
type stored struct {
	mu      sync.Mutex
	batch   jobs.Batch
	journal []workspace.JournalEntry
}

// run goes on from the stored batch, and calls after for each note that ends.
func (s *stored) run(ctx context.Context, runner *run.Runner, after func()) error {
	return jobs.Run(ctx, *runner, s.batch, jobs.Host{
		Concurrency: 3,
		Save: func(_ context.Context, progress jobs.Batch) error {
			s.batch = progress
			return nil
		},
		Journal: func(_ context.Context, write jobs.Write) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if write.Entry != nil && !write.Entry.Unconfirmed {
				s.journal = append(s.journal, *write.Entry)
			}
		},
		Emit: func(jobs.Event) { after() },
	})
}

func (s *stored) statuses() (seen []jobs.Status) {
	for _, note := range s.batch.Notes {
		seen = append(seen, note.Status)
	}
	return seen
}

func (s *stored) expect(t *testing.T, runner *run.Runner, statuses string) {
	t.Helper()
	if err := s.run(t.Context(), runner, func() {}); err != nil || fmt.Sprint(s.statuses()) != "["+statuses+"]" {
		t.Fatalf("want %s, got %v of %+v", statuses, err, s.batch.Notes)
	}
}

func (s *stored) undo(t *testing.T, runner *run.Runner) {
	t.Helper()
	if remaining, problems := runner.Tools.Workspace().Undo(t.Context(), s.journal); remaining != nil {
		t.Fatal(problems)
	}
	s.journal = nil
}

// statuses runs a batch from the state that it is given, and keeps nothing.
func statuses(ctx context.Context, runner *run.Runner, planned jobs.Batch, after func()) ([]jobs.Status, error) {
	s := stored{batch: planned}
	err := s.run(ctx, runner, after)
	return s.statuses(), err
}

func allow(context.Context, tool.ConsentRequest) (tool.Decision, error) { return tool.AllowRun, nil }

// afterCall answers a note's first request with a tool call, and the next as it is told.
func afterCall(name string, arguments func(prompt string) string, then modeltest.Reply) modeltest.Reply {
	return func(w http.ResponseWriter, r modeltest.Request) {
		if len(r.JSON.Get("messages").Array()) == 1 {
			modeltest.Calls(name, arguments(r.Prompt()))(w, r)
		} else {
			then(w, r)
		}
	}
}

// transactions counts the writes that reach the kernel, and refuses them if told to.
type transactions struct {
	refuse bool
	count  atomic.Int32
}

func (c *transactions) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.HasSuffix(r.URL.Path, "/transactions") || strings.HasSuffix(r.URL.Path, "/setBlockAttrs") {
		if c.count.Add(1); c.refuse {
			return nil, http.ErrServerClosed
		}
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestHostBatches(t *testing.T) {
	kernel := siyuantest.Start(t)
	sum := run.Request{Skill: "sum"}
	folder := func(path string, texts ...string) (ids []string) {
		for i, text := range texts {
			ids = append(ids, kernel.Create(t, fmt.Sprintf("%s/%02d", path, i), text))
		}
		return ids
	}

	t.Run("sources", func(t *testing.T) {
		ids := folder("/it's 100%", "会议 Alpha #周会#", "alpha beta #周会/技术#", "beta #周会记录#")
		kernel.Create(t, "/it's 100% more/other", "outside")
		runner, server := runnerOf(t, kernel, answer)
		for _, c := range []struct {
			kind   jobs.SourceKind
			source string
			want   []string
		}{
			{jobs.FromFolder, "it's 100%/", ids},
			{jobs.FromTag, "#周会#", ids[:2]},
			{jobs.FromSearch, "ALPHA 会议", ids[:1]},
			{jobs.FromSQL, "select id from blocks where content like '%beta%'; -- two", ids[1:]},
		} {
			var got []string
			planned := plan(t, runner, jobs.Order{Request: sum, Kind: c.kind, Source: c.source})
			for _, note := range planned.Notes {
				got = append(got, note.ID)
			}
			if !slices.Equal(got, c.want) || planned.EstimatedTokens < 5*len(got) {
				t.Errorf("%s %s: got %+v", c.kind, c.source, planned)
			}
		}
		for code, order := range map[string]jobs.Order{
			"gather.no-notes":     {Request: sum, Kind: jobs.FromTag, Source: "x') OR 1 --"},
			"siyuan.no-id-column": {Request: sum, Kind: jobs.FromSQL, Source: "select content from blocks"},
			"skill.unknown-flag":  {Request: run.Request{Skill: "sum", Args: "--x 1"}, Kind: jobs.FromTag, Source: "周会"},
		} {
			if _, err := jobs.Plan(t.Context(), runner, order); err == nil || diag.From(err)[0].Code != code {
				t.Errorf("want %s, got %v", code, err)
			}
		}
		if len(server.Requests()) > 0 {
			t.Error("planning called the model")
		}
	})

	t.Run("each note once, though no progress was saved", func(t *testing.T) {
		ids := folder("/each", "a", "b", "poison", "", "e", "f", "g", "locked")
		kernel.API(t, "attr/setBlockAttrs", "id", ids[7], "attrs", map[string]string{"custom-sy-readonly": "true"})
		runner, _ := runnerOf(t, kernel, answer)
		planned := plan(t, runner, jobs.Order{Request: sum, Kind: jobs.FromFolder, Source: "/each"})
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		if seen, err := statuses(ctx, runner, planned, stop); err == nil || seen[6] != jobs.Waiting {
			t.Fatalf("not stopped: %v, %v", seen, err)
		}
		seen, err := statuses(t.Context(), runner, planned, func() {})
		if got := fmt.Sprint(seen); err != nil || got != "[written written failed empty written written written failed]" {
			t.Errorf("got %s, %v", got, err)
		}
		again, server := runnerOf(t, kernel, answer)
		if _, err := statuses(t.Context(), again, planned, func() {}); err != nil || len(server.Requests()) != 1 {
			t.Errorf("only the failed note may be asked about again: %d calls, %v", len(server.Requests()), err)
		}
		for i, text := range []string{"a", "b"} {
			if got := kernel.Text(t, ids[i]); !strings.HasPrefix(got, text+"\n\n**Sum") || strings.Count(got, "Result of "+text) != 1 {
				t.Errorf("got %q", got)
			}
		}
		if got := kernel.API(t, "attr/getBlockAttrs", "id", ids[1]).Get("custom-seen").Str; got != "01" {
			t.Errorf("remembered %q", got)
		}
	})

	t.Run("a result and what it remembers are one write, and one undo", func(t *testing.T) {
		id := folder("/unwritten", "a")[0]
		before := kernel.State(t, id)
		runner, _ := runnerOf(t, kernel, answer)
		s := stored{batch: plan(t, runner, jobs.Order{Request: sum, Kind: jobs.FromFolder, Source: "/unwritten"})}
		client, writes := *kernel.Client, &transactions{refuse: true}
		client.Transport, runner.Tools.Kernel = writes, &client
		seen := func() string { return kernel.API(t, "attr/getBlockAttrs", "id", id).Get("custom-seen").Str }
		if s.expect(t, runner, "failed"); seen() != "" {
			t.Error("an answer that was not written is remembered")
		}
		writes.refuse = false
		writes.count.Store(0)
		if s.expect(t, runner, "written"); seen() != "00" || writes.count.Load() != 1 {
			t.Errorf("remembered %q in %d writes", seen(), writes.count.Load())
		}
		if s.undo(t, runner); kernel.State(t, id) != before {
			t.Errorf("undone to %s", kernel.State(t, id))
		}
	})

	t.Run("collected in order", func(t *testing.T) {
		ids := folder("/collect", "slow", "b", "c", "d")
		runner, _ := runnerOf(t, kernel, func(w http.ResponseWriter, r modeltest.Request) {
			if r.Prompt() == "slow" {
				time.Sleep(300 * time.Millisecond)
			}
			modeltest.Text("of "+r.Prompt())(w, r)
		})
		order := jobs.Order{Request: sum, Kind: jobs.FromFolder, Source: "/collect", Collect: "Reports/All"}
		planned := plan(t, runner, order)
		for range 2 {
			if _, err := statuses(t.Context(), runner, planned, func() {}); err != nil {
				t.Fatal(err)
			}
		}
		want := fmt.Sprintf("## ((%s \"00\"))\n\nof slow\n\n## ((%s \"01\"))\n\nof b\n\n## ((%s \"02\"))\n\nof c\n\n## ((%s \"03\"))\n\nof d", ids[0], ids[1], ids[2], ids[3])
		if got := kernel.Text(t, planned.ID); got != want || kernel.Text(t, ids[0]) != "slow" {
			t.Errorf("got %q", got)
		}
		if _, err := jobs.Plan(t.Context(), runner, order); err == nil {
			t.Error("a second batch may not take the same path")
		}
	})

	t.Run("a collection keeps its order through a retry, and is made again when deleted", func(t *testing.T) {
		folder("/again", "poison 0", "b", "poison 2", "d")
		failing, _ := runnerOf(t, kernel, answer)
		working, server := runnerOf(t, kernel, func(w http.ResponseWriter, r modeltest.Request) { modeltest.Text("Result of "+r.Prompt())(w, r) })
		results := func(id string) string {
			return strings.Join(regexp.MustCompile(`of \w+( \d)?`).FindAllString(kernel.Text(t, id), -1), ", ")
		}
		for path, calls := range map[string]int{"/Retried": 2, "/Deleted": 4} {
			s := stored{batch: plan(t, failing, jobs.Order{Request: sum, Kind: jobs.FromFolder, Source: "/again", Collect: path})}
			s.expect(t, failing, "failed written failed written")
			if path == "/Deleted" {
				kernel.API(t, "filetree/removeDocByID", "id", s.batch.ID)
				s.journal = nil
			}
			asked := len(server.Requests())
			s.expect(t, working, "written written written written")
			if got := results(s.batch.ID); got != "of poison 0, of b, of poison 2, of d" || len(server.Requests())-asked != calls {
				t.Errorf("%s: got %q in %d calls", path, got, len(server.Requests())-asked)
			}
			if s.undo(t, working); kernel.API(t, "block/checkBlockExist", "id", s.batch.ID).Bool() {
				t.Errorf("%s is there after an undo", path)
			}
		}
	})

	t.Run("the path of a collection may begin with a notebook", func(t *testing.T) {
		folder("/Reports/in", "a")
		other := kernel.API(t, "notebook/createNotebook", "name", "Work").Get("notebook.id").Str
		runner, _ := runnerOf(t, kernel, answer)
		order := jobs.Order{Request: sum, Kind: jobs.FromFolder, Source: "/Reports/in"}
		for typed, want := range map[string]string{
			"/Notes/Reports/June": "Notes/Reports/June", "/Work/Reports/June": "Work/Reports/June",
			"/" + other + "/July": "Work/July", "/Reports/May": "Notes/Reports/May",
		} {
			order.Collect = typed
			s := stored{batch: plan(t, runner, order)}
			s.expect(t, runner, "written")
			if got := kernel.API(t, "filetree/getFullHPathByID", "id", s.batch.ID).Str; got != want {
				t.Errorf("%s is at %s", typed, got)
			}
		}
		if got := kernel.API(t, "filetree/getIDsByHPath", "notebook", kernel.Notebook, "path", "/Reports").Array(); len(got) != 1 {
			t.Errorf("the folder is there %d times", len(got))
		}
		kernel.API(t, "notebook/createNotebook", "name", "Work")
		for typed, code := range map[string]string{"/Notes/Reports/May": "siyuan.path-taken", "/Work/August": "siyuan.ambiguous-path"} {
			order.Collect = typed
			if _, err := jobs.Plan(t.Context(), runner, order); err == nil || diag.From(err)[0].Code != code {
				t.Errorf("%s: want %s, got %v", typed, code, err)
			}
		}
	})

	t.Run("of two at once, one runs", func(t *testing.T) {
		ids := folder("/twice", slices.Repeat([]string{"a"}, 6)...)
		refused := make(chan struct{})
		runner, server := runnerOf(t, kernel, func(w http.ResponseWriter, r modeltest.Request) {
			<-refused
			answer(w, r)
		})
		ends := make(chan error)
		for _, source := range []string{"/twice", "/Notes/twice"} {
			planned := plan(t, runner, jobs.Order{Request: sum, Kind: jobs.FromFolder, Source: source})
			go func() {
				_, err := statuses(t.Context(), runner, planned, func() {})
				ends <- err
			}()
		}
		first := <-ends
		close(refused)
		if second := <-ends; !siyuan.Claimed.Matches(first) || second != nil || len(server.Requests()) != len(ids) {
			t.Errorf("got %v and %v, with %d calls", first, second, len(server.Requests()))
		}
		for _, id := range ids {
			if got := kernel.Text(t, id); strings.Count(got, "Result of") != 1 {
				t.Errorf("got %q", got)
			}
		}
	})

	t.Run("a result after a folded heading shows", func(t *testing.T) {
		id := folder("/folded", "a\n\n## Last\n\nhidden")[0]
		heading := kernel.Child(t, id, "Last")
		kernel.API(t, "block/foldBlock", "id", heading)
		runner, _ := runnerOf(t, kernel, modeltest.Text("the result"))
		(&stored{batch: plan(t, runner, jobs.Order{Request: sum, Kind: jobs.FromFolder, Source: "/folded"})}).expect(t, runner, "written")
		drawn := kernel.API(t, "filetree/getDoc", "id", id).Get("content").Str
		if !strings.Contains(drawn, "the result") || !strings.HasPrefix(kernel.Text(t, id), "a\n\n## Last\n\nhidden\n\n**Sum") {
			t.Errorf("the editor gets %s of %q", drawn, kernel.Text(t, id))
		}
	})

	t.Run("tools that update one shared note each get their block", func(t *testing.T) {
		var texts, want []string
		for i := range 12 {
			texts, want = append(texts, fmt.Sprintf("slot %02d", i)), append(want, fmt.Sprintf("slot %02d is done\n\nand %02[1]d more", i))
		}
		folder("/shared", texts...)
		board := kernel.Create(t, "/Board", strings.Join(texts, "\n\n"))
		before, slots := kernel.State(t, board), map[string]string{}
		for _, text := range texts {
			slots[text] = kernel.Child(t, board, text)
		}
		runner, _ := runnerOf(t, kernel, afterCall("update_block", func(prompt string) string {
			return fmt.Sprintf(`{"id": %q, "dataType": "markdown", "data": "%s is done\n\nand %s more"}`, slots[prompt[:7]], prompt[:7], prompt[5:7])
		}, modeltest.Text("done")))
		runner.Tools.Consent = allow
		s := stored{batch: plan(t, runner, jobs.Order{Request: run.Request{Skill: "log"}, Kind: jobs.FromFolder, Source: "/shared"})}
		s.expect(t, runner, strings.TrimSpace(strings.Repeat("written ", len(texts))))
		if got := kernel.Text(t, board); got != strings.Join(want, "\n\n") {
			t.Errorf("got %q", got)
		}
		for text, id := range slots {
			if kernel.Child(t, board, text) != id {
				t.Errorf("%s lost its id", text)
			}
		}
		if s.undo(t, runner); kernel.State(t, board) != before {
			t.Errorf("undone to %s", kernel.State(t, board))
		}
	})

	t.Run("a retried note does not repeat a tool's write, in whatever words", func(t *testing.T) {
		folder("/retried", "a")
		log := kernel.Create(t, "/Log", "Log")
		attempt := func(words string, then modeltest.Reply) *run.Runner {
			runner, _ := runnerOf(t, kernel, afterCall("append_block", func(string) string {
				return fmt.Sprintf(`{"parentID": %q, "dataType": "markdown", "data": %q}`, log, words)
			}, then))
			runner.Tools.Consent = allow
			return runner
		}
		refusal := modeltest.Error(http.StatusBadRequest, "no good")
		s := stored{batch: plan(t, attempt("", nil), jobs.Order{Request: run.Request{Skill: "log"}, Kind: jobs.FromFolder, Source: "/retried"})}
		s.expect(t, attempt("private words", refusal), "failed")
		s.expect(t, attempt("private words", refusal), "failed")
		if state := textutil.JSON(s.batch); strings.Contains(state, "private") {
			t.Errorf("the progress holds a note's text: %s", state)
		}
		s.expect(t, attempt("other words", modeltest.Text("done")), "written")
		if got := kernel.Text(t, log); got != "Log\n\nprivate words" {
			t.Errorf("got %q", got)
		}
	})

	t.Run("only an argument has notes rewritten, each once", func(t *testing.T) {
		ids := folder("/rewrite", "# Plan\n\nthw **first**\n\n- thw item", "nothing wrong")
		before, item := kernel.State(t, ids[0]), kernel.Child(t, ids[0], "item")
		runner, server := runnerOf(t, kernel, func(w http.ResponseWriter, r modeltest.Request) {
			modeltest.Text(strings.ReplaceAll(r.Prompt(), "thw", "the"))(w, r)
		})
		order := jobs.Order{Request: run.Request{Skill: "fix"}, Kind: jobs.FromFolder, Source: "/rewrite"}
		s := stored{batch: plan(t, runner, order)}
		if s.expect(t, runner, "written written"); kernel.Text(t, ids[1]) != "nothing wrong\n\n**Fix**\n\nnothing wrong" {
			t.Errorf("a skill that replaces wrote %q", kernel.Text(t, ids[1]))
		}
		s.undo(t, runner)

		for flag, want := range map[string]string{"--in-place": "# Plan\n\nthe **first**\n\n- the item", "--beside": "thw **first**\n\nthe **first**"} {
			order.Request.Args = flag
			planned := plan(t, runner, order)
			s = stored{batch: planned}
			s.expect(t, runner, "written empty")
			s.batch = planned
			asked := len(server.Requests())
			s.expect(t, runner, "written empty")
			if got := kernel.Text(t, ids[0]); !strings.Contains(got, want) || kernel.Child(t, ids[0], "item") != item || len(server.Requests()) != asked+1 {
				t.Errorf("%s: got %q", flag, got)
			}
			if s.undo(t, runner); kernel.State(t, ids[0]) != before {
				t.Errorf("%s: undone to %s", flag, kernel.State(t, ids[0]))
			}
		}
		order.Collect = "/Both"
		if _, err := jobs.Plan(t.Context(), runner, order); err == nil || diag.From(err)[0].Code != "batch.two-places" {
			t.Errorf("got %v", err)
		}
	})

	t.Run("a rewrite names a block that it removes, and may not remove one that is referred to", func(t *testing.T) {
		const text = "The first paragraph stays.\n\nA remark\n\nThe last paragraph stays too."
		ids := folder("/referred", text, text)
		id := ids[0]
		kernel.Create(t, "/Referrer", fmt.Sprintf(`((%s "see"))`, kernel.Child(t, id, "remark")))
		runner, _ := runnerOf(t, kernel, modeltest.Text(strings.Replace(text, "A remark\n\n", "", 1)))
		s := stored{batch: plan(t, runner, jobs.Order{Request: run.Request{Skill: "fix", Args: "--in-place"}, Kind: jobs.FromFolder, Source: "/referred"})}
		if s.expect(t, runner, "failed written"); kernel.Text(t, id) != text {
			t.Errorf("got %q", kernel.Text(t, id))
		}
		if told := s.batch.Notes[1].Diagnostics.Report(); !strings.Contains(told, "A remark") || strings.Contains(kernel.Text(t, ids[1]), "remark") {
			t.Errorf("of the block that nobody refers to: %s", told)
		}
	})

	t.Run("a rewrite may not drop a picture", func(t *testing.T) {
		const text = "The plan is on the board. ![board](assets/board.png)"
		id := folder("/pictured", text)[0]
		runner, _ := runnerOf(t, kernel, modeltest.Text("The plan is on the whiteboard."))
		s := stored{batch: plan(t, runner, jobs.Order{Request: run.Request{Skill: "fix", Args: "--in-place"}, Kind: jobs.FromFolder, Source: "/pictured"})}
		if s.expect(t, runner, "failed"); !strings.Contains(kernel.Text(t, id), "board.png") {
			t.Errorf("got %q", kernel.Text(t, id))
		}
	})

	t.Run("a common cause stops it", func(t *testing.T) {
		folder("/bad", slices.Repeat([]string{"poison"}, 16)...)
		runner, server := runnerOf(t, kernel, answer)
		_, err := statuses(t.Context(), runner, plan(t, runner, jobs.Order{Request: sum, Kind: jobs.FromFolder, Source: "/bad"}), func() {})
		if err == nil || !strings.Contains(err.Error(), "bad key") || len(server.Requests()) > 12 {
			t.Errorf("%d calls, %v", len(server.Requests()), err)
		}
	})

	t.Run("consent for the run covers the batch", func(t *testing.T) {
		ids := folder("/tools", "a", "b", "c")
		runner, _ := runnerOf(t, kernel, func(w http.ResponseWriter, r modeltest.Request) {
			if len(r.JSON.Get("messages").Array()) == 1 {
				modeltest.Calls("set_block_attrs", fmt.Sprintf(`{"id": %q, "attrs": {"custom-x": "y"}}`, r.Prompt()[:22]))(w, r)
			} else {
				modeltest.Text("done")(w, r)
			}
		})
		asked := 0
		runner.Tools.Consent = func(context.Context, tool.ConsentRequest) (tool.Decision, error) {
			asked++
			return tool.AllowRun, nil
		}
		_, err := statuses(t.Context(), runner, plan(t, runner, jobs.Order{Request: run.Request{Skill: "mark"}, Kind: jobs.FromFolder, Source: "/tools"}), func() {})
		if got := kernel.API(t, "attr/getBlockAttrs", "id", ids[2]).Get("custom-x").Str; err != nil || asked != 1 || got != "y" {
			t.Errorf("asked %d times, set %q, %v", asked, got, err)
		}
	})
}
