package toolbox_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

const unknownID = "20200101000000-nothing"

// host runs actions against the real kernel, and notes which have worked and which have failed.
type host struct {
	*testing.T
	*siyuantest.Kernel
	worked, failed map[string]bool
}

func TestHostActions(t *testing.T) {
	kernel := siyuantest.Start(t)
	testActions(t, kernel.Recorded)
	t.Run("files", func(t *testing.T) { testFiles(host{T: t, Kernel: kernel}) })
}

func TestReplayedActions(t *testing.T) { testActions(t, siyuantest.Replayed) }

func testActions(t *testing.T, kernel siyuantest.Source) {
	worked, failed := map[string]bool{}, map[string]bool{}
	parts := []struct {
		name string
		test func(host)
	}{
		{"notebooks", testNotebooks}, {"reopening", testReopening}, {"documents", testDocuments}, {"moving documents", testMovingDocuments},
		{"block edits", testBlockEdits}, {"block failures", testBlockFailures}, {"block reads", testBlockReads},
		{"attributes", testAttributes}, {"filter", testFilter}, {"undo refusals", testUndoRefusals},
		{"echoes", testEchoes}, {"smallest edits", testSmallestEdits}, {"folds", testFolds}, {"lost neighbours", testUndoWithoutNeighbours},
		{"moves keep cards", testMovesKeepCards}, {"additions", testAdditions}, {"released journals", testReleasedJournals},
		{"sql", testSQL}, {"search", testSearch}, {"system", testSystem},
		{"slashes in titles", testSlashesInTitles}, {"folders with one title", testFoldersWithOneTitle},
		{"creating after a wait", testCreatingAfterAWait}, {"unknown containers", testUnknownContainers},
		{"invisible signs in titles", testInvisibleSignsInTitles}, {"wrong token", testWrongToken}, {"databases", testDatabases},
	}
	ran := 0
	for _, part := range parts {
		t.Run(part.name, func(t *testing.T) { ran++; part.test(host{t, kernel(t), worked, failed}) })
	}
	if len(toolbox.Actions()) != 34 {
		t.Errorf("there are %d actions", len(toolbox.Actions()))
	}
	for _, action := range toolbox.Actions() {
		if ran == len(parts) && (!worked[action.Name] || !failed[action.Name]) {
			t.Errorf("%s: seen to work %t, seen to fail %t", action.Name, worked[action.Name], failed[action.Name])
		}
	}
}

func (h host) run(name string, test func(host)) {
	h.Run(name, func(t *testing.T) { test(host{t, h.Kernel, h.worked, h.failed}) })
}

func (h host) workspace() *workspace.Workspace { return &workspace.Workspace{Client: h.Client} }

func (h host) try(name, params string, values ...any) (done outcome, err error) {
	actions := toolbox.Actions()
	action := actions[slices.IndexFunc(actions, func(a toolbox.Builtin) bool { return a.Name == name })]
	args, err := action.Params.Parse(json.RawMessage(fmt.Sprintf(params, values...)))
	if err != nil {
		return done, err
	}
	wrote := func(entry workspace.JournalEntry) {
		if regexp.MustCompile(`\d{14}-\w{7}`).MatchString(entry.Summary.En+entry.Summary.Zh) || entry.Summary.Zh == "" {
			h.Errorf("%s is not put in words: %+v", name, entry.Summary)
		}
		done.journal = append(done.journal, entry)
	}
	done.Result, err = toolbox.Invoke(h.Context(), toolbox.Host{Kernel: h.Client, Wrote: wrote}, toolbox.Invocation{Action: action, Args: args})
	done.data = gjson.Parse(textutil.JSON(done.Data))
	return done, err
}

type outcome struct {
	tool.Result
	data    gjson.Result
	journal []workspace.JournalEntry
}

func (h host) do(name, params string, values ...any) outcome {
	h.Helper()
	result, err := h.try(name, params, values...)
	if err != nil {
		h.Fatalf("%s: %v", name, err)
	}
	h.worked[name] = true
	return result
}

func (h host) fails(code, name, params string, values ...any) {
	h.Helper()
	_, err := h.try(name, params, values...)
	h.wantCode(code, err, name+" "+params)
	h.failed[name] = true
}

func (h host) wantCode(code string, err error, what string) {
	h.Helper()
	if problems := diag.From(err); err == nil || strings.TrimPrefix(problems[0].Code, "siyuan.") != code {
		h.Errorf("%s: want %s, got %v", what, code, diag.From(err).Report())
	}
}

func (h host) tryUndo(of outcome) error {
	if of.journal == nil {
		h.Fatalf("%q is not in the journal", of.Summary)
	}
	_, problems := h.workspace().Undo(h.Context(), of.journal)
	return problems.Err()
}

func (h host) undoRefused(of outcome, what string) {
	h.Helper()
	if err := h.tryUndo(of); err == nil || !strings.Contains(err.Error(), "changed since") {
		h.Errorf("%s: want a refusal, got %v", what, err)
	}
}

func (h host) undo(of outcome) {
	h.Helper()
	if err := h.tryUndo(of); err != nil {
		h.Fatalf("undoing %q: %v", of.Summary, err)
	}
}

func (h host) equal(got, want any) {
	h.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		h.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

func (h host) holds(text, part string) {
	h.Helper()
	if !strings.Contains(text, part) {
		h.Errorf("%q is not in:\n%s", part, text)
	}
}

func (h host) note(title, markdown string) string { return h.Create(h, "/"+title, markdown) }

// testWrongToken checks that no failed call passes for "not found".
func testWrongToken(h host) {
	id := h.note("Behind the token", "text")
	stranger := siyuan.Client{BaseURL: h.BaseURL, Transport: h.Transport, Token: "wrong"}
	h.Kernel = &siyuantest.Kernel{Client: &stranger, Notebook: h.Notebook}
	h.fails("unauthorized", "list_notebooks", `{}`)
	h.fails("unauthorized", "check_path_exists", `{"notebookId":%q,"path":"/Behind the token"}`, h.Notebook)
	h.fails("unauthorized", "get_block_attrs", `{"id":%q}`, id)
	h.fails("unauthorized", "delete_block", `{"id":%q}`, id)
	h.fails("unauthorized", "fulltext_search", `{"keyword":"text"}`)
	h.fails("unauthorized", "sql_query", `{"sql":"SELECT 1"}`)
	stranger.BaseURL += "/elsewhere"
	if _, err := h.try("get_version", `{}`); err == nil {
		h.Error("an address that is not the API gave a version")
	}
}
