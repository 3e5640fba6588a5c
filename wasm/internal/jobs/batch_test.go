package jobs_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/toolbox"
)

func runnerOf(t *testing.T, kernel *siyuantest.Kernel, replies ...modeltest.Reply) (*run.Runner, *modeltest.Server) {
	server := modeltest.New(t, replies...)
	return &run.Runner{
		Places: library.Places{KnownTools: toolbox.Known(), User: fstest.MapFS{
			"sum.md":  {Data: []byte("---\nname: Sum *up*\nremember: {seen: \"{{ title }}\"}\n---\n{{ selection }}")},
			"mark.md": {Data: []byte("---\nname: Mark\ntools: [set_block_attrs]\n---\n{{ docId }}")},
		}},
		Chat:   &model.Client{Transport: http.DefaultTransport},
		Models: model.Settings{Endpoints: []model.Endpoint{{ID: "e", BaseURL: server.URL}}},
		Tools:  toolbox.Host{Kernel: kernel.Client},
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

func plan(t *testing.T, runner *run.Runner, order jobs.Order) jobs.Batch {
	t.Helper()
	planned, err := jobs.Plan(t.Context(), runner, order)
	if err != nil {
		t.Fatal(err)
	}
	return planned
}

func statuses(ctx context.Context, runner *run.Runner, planned jobs.Batch, after func()) ([]jobs.Status, error) {
	seen := make([]jobs.Status, len(planned.Notes))
	err := jobs.Run(ctx, *runner, planned, jobs.Options{Concurrency: 3}, func(event jobs.Event) {
		if event.Note != nil {
			seen[event.Index] = event.Note.Status
			after()
		}
	})
	return seen, err
}

type noAppending struct{}

func (noAppending) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.HasSuffix(r.URL.Path, "/appendBlock") {
		return nil, http.ErrServerClosed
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
			"batch.no-notes":      {Request: sum, Kind: jobs.FromTag, Source: "x') OR 1 --"},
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
		if seen, err := statuses(ctx, runner, planned, stop); err == nil || seen[6] != "" {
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

	t.Run("nothing is remembered of an answer that was not written", func(t *testing.T) {
		ids := folder("/unwritten", "a")
		runner, _ := runnerOf(t, kernel, answer)
		planned := plan(t, runner, jobs.Order{Request: sum, Kind: jobs.FromFolder, Source: "/unwritten"})
		client := *kernel.Client
		client.Transport, runner.Tools.Kernel = noAppending{}, &client
		seen, _ := statuses(t.Context(), runner, planned, func() {})
		if attrs := kernel.API(t, "attr/getBlockAttrs", "id", ids[0]); seen[0] != jobs.Failed || attrs.Get("custom-seen").Exists() {
			t.Errorf("got %v and %s", seen, attrs)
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

	t.Run("a file of the first release resumes", func(t *testing.T) {
		id := folder("/saved", "text")[0]
		kernel.API(t, "attr/setBlockAttrs", "id", id, "attrs", map[string]string{"title": "TCP/IP"})
		var saved jobs.Batch
		err := json.Unmarshal(fmt.Appendf(nil, `{"version":1,"request":{"skill":"sum","input":{}},"kind":"folder","source":"/saved","collect":"/Saved/All",
			"id":"20260101090000-abcdefg","name":{"en":"Sum","zh":"Sum"},"notebook":%q,"now":"2026-01-01T09:00:00Z",
			"notes":[{"id":%q,"path":"/saved/TCP/IP","status":"waiting"}],"estimatedTokens":9}`, kernel.Notebook, id), &saved)
		runner, _ := runnerOf(t, kernel, modeltest.Text("done"))
		if _, failure := statuses(t.Context(), runner, saved, func() {}); err != nil || failure != nil {
			t.Fatal(err, failure)
		}
		if got := kernel.Text(t, saved.ID); got != fmt.Sprintf("## ((%s \"TCP/IP\"))\n\ndone", id) {
			t.Errorf("got %q", got)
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
		runner.Tools.Consent = func(context.Context, toolbox.ConsentRequest) (toolbox.Decision, error) {
			asked++
			return toolbox.AllowRun, nil
		}
		_, err := statuses(t.Context(), runner, plan(t, runner, jobs.Order{Request: run.Request{Skill: "mark"}, Kind: jobs.FromFolder, Source: "/tools"}), func() {})
		if got := kernel.API(t, "attr/getBlockAttrs", "id", ids[2]).Get("custom-x").Str; err != nil || asked != 1 || got != "y" {
			t.Errorf("asked %d times, set %q, %v", asked, got, err)
		}
	})
}
