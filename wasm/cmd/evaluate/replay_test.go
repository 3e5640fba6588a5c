package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestALiveRunAsksOnlyForWhatIsNew(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "Refuse") {
			http.Error(w, `{"error":{"message":"bad key"}}`, http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"choices":[{"message":{"role":"assistant","content":"- book the hall · Ann"},"finish_reason":"stop"}],"usage":{"prompt_tokens":10,"completion_tokens":5}}`)
	}))
	defer server.Close()
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	dir, skills := t.TempDir(), t.TempDir()
	set := filepath.Join(dir, "mine.yaml")
	const oneNote = "- {id: %s, day: 2026-03-11, text: Ann books the hall., todos: [{action: book the hall, owner: [Ann]}]}"
	write(t, filepath.Join(skills, "first.md"), "---\nname: First\n---\nTidy {{ selection }}")
	flags := []string{"-set", set, "-recordings", dir, "-cache", filepath.Join(dir, "cache"), "-skills", skills, "-contenders", extractor + "@tiny:1b"}

	for _, step := range []struct {
		why, id, prompt, fault string
		live                   bool
		asked                  int32
	}{
		{why: "nothing is recorded", id: "en-a", prompt: "List", fault: "no recording"},
		{why: "both calls are new", id: "en-a", prompt: "List", live: true, asked: 2},
		{why: "both replay", id: "en-a", prompt: "List"},
		{why: "the server fails", id: "en-a", prompt: "Refuse", live: true, asked: 1, fault: "bad key"},
		{why: "that lost nothing", id: "en-a", prompt: "List"},
		{why: "one request changed", id: "en-a", prompt: "Name", live: true, asked: 1},
		{why: "the old one is gone", id: "en-a", prompt: "List", fault: "no recording"},
		{why: "the cache has it", id: "en-b", prompt: "List", live: true},
		{why: "the old note is gone", id: "en-a", prompt: "Name", fault: "no recording"},
	} {
		write(t, set, fmt.Sprintf(oneNote, step.id))
		write(t, filepath.Join(skills, extractor+".md"), "---\nname: Two calls\nsteps:\n  - {id: tidy, skill: first}\n---\n"+step.prompt+" the todos in {{ steps.tidy }}")
		asked.Store(0)
		table, err := evaluate(t, append(flags, fmt.Sprint("-live=", step.live))...)
		if asked.Load() != step.asked {
			t.Errorf("%s: %d requests, want %d", step.why, asked.Load(), step.asked)
		}
		if step.fault != "" && (err == nil || !strings.Contains(err.Error(), step.fault)) {
			t.Errorf("%s: got %v, want %q", step.why, err, step.fault)
		}
		if step.fault == "" && !strings.Contains(table, "| 1.00 | 1.00 | – | 1.00 | 1 of 1 | 100% | 100% | 100% | 2.0 | 20 + 10 |") {
			t.Errorf("%s: %v\n%s", step.why, err, table)
		}
	}
}

func TestNotesInJSON(t *testing.T) {
	set := filepath.Join(t.TempDir(), "mine.json")
	write(t, set, `[{"date": "2026-03-11", "text": "林川负责预订会场，明天完成。",
		"todos": [{"task": "预订会场", "owner": "|林川", "due": "2026-03-12"}],
		"answer": {"todos": [{"action": "预订会场", "owner": "林川", "deadline": "明天"}]}}]`)
	if table, err := evaluate(t, "-set", set, "-contenders", rightAnswer); !strings.Contains(table, "| 1.00 | 1.00 | 1.00 | – | 1 of 1 |") {
		t.Errorf("%v\n%s", err, table)
	}
	if _, err := evaluate(t, "-set", set); err == nil || !strings.Contains(err.Error(), "-recordings") {
		t.Errorf("its recordings could get into the project: %v", err)
	}
}
