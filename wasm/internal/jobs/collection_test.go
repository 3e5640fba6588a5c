package jobs_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/jobs"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func TestHostLongCollection(t *testing.T) {
	const count = 72
	kernel := siyuantest.Start(t)
	var want []string
	for n := range count {
		text := fmt.Sprint("note ", n)
		if n%9 == 4 {
			text += " poison"
		}
		kernel.API(t, "filetree/createDocWithMd", "notebook", kernel.Notebook, "path", fmt.Sprintf("/long/%02d", n), "markdown", text)
		want = append(want, fmt.Sprint("of note ", n))
	}
	writes := &transactions{}
	kernel.Transport = writes
	failing, _ := runnerOf(t, kernel, answer)
	s := stored{batch: plan(t, failing, jobs.Order{Request: run.Request{Skill: "sum"}, Kind: jobs.FromFolder, Source: "/long", Collect: "/All"})}
	results := func() []string {
		return regexp.MustCompile(`of note \d+`).FindAllString(kernel.Text(t, s.batch.ID), -1)
	}
	written := func() int { return strings.Count(fmt.Sprint(s.statuses()), "written") }

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stopping, _ := runnerOf(t, kernel, func(w http.ResponseWriter, r modeltest.Request) {
		if r.Prompt() == "note 50" {
			stop()
		}
		answer(w, r)
	})
	if err := s.run(ctx, stopping, func() {}); err == nil || written() < 42 || written() != len(results()) {
		t.Fatalf("a stop gave %v, and %d notes count as written for %d results", err, written(), len(results()))
	}
	if err := s.run(t.Context(), failing, func() {}); err != nil || written() != count-8 {
		t.Fatalf("got %v with %v", err, s.statuses())
	}
	// The failed notes lie apart, and come in one group.
	working, server := runnerOf(t, kernel, func(w http.ResponseWriter, r modeltest.Request) { modeltest.Text("Result of "+r.Prompt())(w, r) })
	before := writes.count.Load()
	s.expect(t, working, strings.TrimSpace(strings.Repeat("written ", count)))
	if got := results(); !slices.Equal(got, want) || len(server.Requests()) != 8 {
		t.Errorf("after %d calls: %q", len(server.Requests()), got)
	}
	if all := writes.count.Load(); all > count/2 || all-before != 1 {
		t.Errorf("it took %d writes, %d of them for the failed notes", all, all-before)
	}
	if s.undo(t, working); kernel.API(t, "block/checkBlockExist", "id", s.batch.ID).Bool() {
		t.Error("the collection is there after an undo")
	}
}

func TestHostFailuresBetweenWaitingResultsAreNotInARow(t *testing.T) {
	const count, firstBad = 120, 90
	kernel := siyuantest.Start(t)
	var want []string
	for n := range count {
		text, status := fmt.Sprint("note ", n), "written"
		if n >= firstBad && n%2 == 0 {
			text, status = text+" poison", "failed"
		}
		kernel.API(t, "filetree/createDocWithMd", "notebook", kernel.Notebook, "path", fmt.Sprintf("/mixed/%03d", n), "markdown", text)
		want = append(want, status)
	}
	runner, _ := runnerOf(t, kernel, answer)
	s := stored{batch: plan(t, runner, jobs.Order{Request: run.Request{Skill: "sum"}, Kind: jobs.FromFolder, Source: "/mixed", Collect: "/All"})}
	s.expect(t, runner, strings.Join(want, " "))
}
