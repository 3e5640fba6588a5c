package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/skilltest"
	"siyuan-copilot/wasm/internal/textutil"
)

// replay runs a note on a real model's answers. A live run is saved at once, since a whole set takes long on a small machine.
func (e evaluation) replay(ctx context.Context, c contender, n note, set []note) (answer, error) {
	file, err := e.recordingFile(c)
	if err != nil {
		return answer{}, err
	}
	recording, err := readRecording(file)
	if err != nil {
		return answer{}, err
	}
	saved := skilltest.RecordedRun{Case: n.ID, Model: c.model, Now: n.Day}
	if runs := recording.Of(n.ID); len(runs) > 0 {
		saved = runs[0]
	}
	chat := &reusing{named: named(c.model), server: e.server, cache: e.cache, known: slices.Clone(saved.Calls)}
	got := e.run(ctx, c, n, chat)
	got.calls = chat.used
	if e.server == nil || len(chat.known) == 0 {
		return got, chat.trouble
	}
	saved.Now, saved.Calls = n.Day, chat.known
	// A run that broke off, on a server's fault or the skill's, does not show which calls are stale.
	if chat.trouble == nil && (got.failure == nil || len(chat.used) > 0) {
		saved.Calls = slices.DeleteFunc(saved.Calls, func(call skilltest.Exchange) bool {
			return !slices.ContainsFunc(chat.used, func(used skilltest.Exchange) bool { return reflect.DeepEqual(used, call) })
		})
	}
	if chat.waited > 0 {
		saved.Millis = chat.waited.Milliseconds()
	}
	return got, errors.Join(chat.trouble, save(file, saved, set))
}

// save reads the file again, since another process may have recorded other notes. It drops those that left the set.
func save(file string, fresh skilltest.RecordedRun, set []note) error {
	recording, err := readRecording(file)
	if err != nil {
		return err
	}
	recording = recording.With(fresh)
	recording.Runs = slices.DeleteFunc(recording.Runs, func(r skilltest.RecordedRun) bool {
		return len(r.Calls) == 0 || !slices.ContainsFunc(set, func(n note) bool { return n.ID == r.Case })
	})
	return writeRecording(file, recording)
}

// reusing is a model that asks its server only what neither the recording nor the cache can answer, one request at a time.
type reusing struct {
	named
	server *model.Endpoint
	cache  string

	mu          sync.Mutex
	known, used []skilltest.Exchange
	waited      time.Duration
	// trouble is no fault of the model's, so the run must not be scored.
	trouble error
}

func (r *reusing) Stream(ctx context.Context, target model.Target, request model.Request, on func(model.Delta)) (model.Reply, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.trouble != nil {
		return model.Reply{}, r.trouble
	}
	// A part that fails cancels the others. Their calls end all the same, since a replay may get to them first.
	exchange, err := r.exchange(context.WithoutCancel(ctx), target, request)
	if err != nil {
		r.trouble = err
		return model.Reply{}, err
	}
	r.used = append(r.used, exchange)
	return playerOf(exchange).Stream(ctx, target, request, on)
}

func (r *reusing) exchange(ctx context.Context, target model.Target, request model.Request) (skilltest.Exchange, error) {
	file := r.cacheFile(request)
	for _, exchange := range r.known {
		if answers(ctx, exchange, request) {
			return exchange, r.keep(file, exchange)
		}
	}
	if r.server == nil {
		return skilltest.Exchange{}, errors.New("a request has no recording: -live asks the model for it")
	}
	exchange, err := r.fetch(ctx, file, target, request)
	if err != nil {
		return exchange, err
	}
	r.known = append(r.known, exchange)
	return exchange, r.keep(file, exchange)
}

func (r *reusing) fetch(ctx context.Context, cacheFile string, target model.Target, request model.Request) (skilltest.Exchange, error) {
	if r.cache != "" {
		cached, err := readRecording(cacheFile)
		if err != nil {
			return skilltest.Exchange{}, err
		}
		if len(cached.Runs) == 1 && len(cached.Runs[0].Calls) == 1 {
			return cached.Runs[0].Calls[0], nil
		}
	}
	// A small machine may take this long to read a long note.
	const patience = 30 * time.Minute
	recorder := &skilltest.Recorder{Model: &model.Client{Transport: http.DefaultTransport, LoadTimeout: patience, SilenceTimeout: patience}}
	target.Endpoint = *r.server
	began := time.Now()
	_, err := recorder.Stream(ctx, target, request, nil)
	r.waited += time.Since(began)
	if recorded, _ := recorder.Recorded(); len(recorded.Calls) > 0 {
		return recorded.Calls[0], nil
	}
	return skilltest.Exchange{}, err
}

func (r *reusing) cacheFile(request model.Request) string {
	asked := []any{r.named, model.Flatten(request.Messages), request.Tools, request.NoToolCalls, request.Schema, request.Temperature, request.TopP, request.MaxTokens}
	return filepath.Join(r.cache, fmt.Sprintf("%x.json", sha256.Sum256([]byte(textutil.JSON(asked)))))
}

func (r *reusing) keep(cacheFile string, exchange skilltest.Exchange) error {
	if r.cache == "" || r.server == nil {
		return nil
	}
	return writeRecording(cacheFile, skilltest.Recording{Runs: []skilltest.RecordedRun{{Model: string(r.named), Calls: []skilltest.Exchange{exchange}}}})
}

func playerOf(exchange skilltest.Exchange) *skilltest.Player {
	return skilltest.NewPlayer(skilltest.RecordedRun{Calls: []skilltest.Exchange{exchange}})
}

func answers(ctx context.Context, exchange skilltest.Exchange, request model.Request) bool {
	player := playerOf(exchange)
	_, _ = player.Stream(ctx, model.Target{}, request, nil) // Its error may be a recorded one.
	_, missed := player.Recorded()
	return missed == nil
}

// readRecording takes a missing file for an empty one.
func readRecording(file string) (skilltest.Recording, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return skilltest.Recording{}, nil
	}
	if err != nil {
		return skilltest.Recording{}, err
	}
	return skilltest.ParseRecording(file, data)
}

// writeRecording never leaves half a file for another process to read.
func writeRecording(file string, recording skilltest.Recording) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d", file, os.Getpid())
	if err := os.WriteFile(draft, []byte(recording.Text()), 0o644); err != nil {
		return err
	}
	return os.Rename(draft, file)
}
