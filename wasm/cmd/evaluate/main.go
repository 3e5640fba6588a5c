// Command evaluate scores todo-extractor and a plain prompt on labelled meeting notes.
// It replays recorded answers, and with -live asks the model for those that are missing or stale.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"siyuan-copilot/wasm/internal/api"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skilltest"
)

// The two skills that are compared. The first is in the data folder, and the second is bundled.
var contenders = []string{"plain", "todo-extractor"}

const recordedModel = "granite-4.0-350m-q8_0"

type evaluation struct {
	dir, set, model string
	live, verbose   bool
}

func main() {
	log.SetFlags(0)
	var e evaluation
	flag.StringVar(&e.dir, "data", "wasm/cmd/evaluate/data", "folder of the notes and recordings")
	flag.StringVar(&e.set, "set", "tuning", "tuning or held-out")
	flag.StringVar(&e.model, "model", recordedModel, "the model")
	flag.BoolVar(&e.live, "live", false, "call $OPENAI_BASE_URL where there is no recording")
	flag.BoolVar(&e.verbose, "v", false, "print each output")
	only := flag.String("only", "", "a regular expression for the SKILL/NOTE pairs to run")
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	report, err := e.report(context.Background(), chosen)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report)
}

func (e evaluation) report(ctx context.Context, chosen *regexp.Regexp) (string, error) {
	notes, err := readNotes(filepath.Join(e.dir, e.set+".yaml"))
	if err != nil {
		return "", err
	}
	var columns []column
	for _, skill := range contenders {
		wanted := slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return !chosen.MatchString(skill + "/" + n.ID) })
		c := column{skill: skill}
		for _, n := range wanted {
			got, err := e.answer(ctx, skill, n)
			if err != nil {
				return "", fmt.Errorf("%s on %s: %w", skill, n.ID, err)
			}
			if e.verbose {
				log.Printf("--- %s on %s: %+v\n%s\n", skill, n.ID, tallyOf(n, got), got.markdown)
			}
			c.add(n, got)
		}
		columns = append(columns, c)
	}
	return table(columns), nil
}

// answer saves each new recorded run at once, since a whole set takes long on a small machine.
func (e evaluation) answer(ctx context.Context, skill string, n note) (answer, error) {
	file := filepath.Join(e.dir, "recordings", e.set+"."+skill+".json")
	var recording skilltest.Recording
	data, err := os.ReadFile(file)
	if err == nil {
		recording, err = skilltest.ParseRecording(file, data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return answer{}, err
	}
	var recorded skilltest.RecordedRun
	for _, saved := range recording.Of(n.ID) {
		if saved.Model == e.model {
			recorded = saved
		}
	}
	got, _, err := e.ask(ctx, skill, n, skilltest.NewPlayer(recorded))
	if err == nil || !e.live {
		return got, err
	}
	began := time.Now()
	recorder := &skilltest.Recorder{Model: &model.Client{Transport: http.DefaultTransport}, Chosen: &model.Ref{Endpoint: "server", Model: e.model}}
	got, saved, err := e.ask(ctx, skill, n, recorder)
	if err != nil {
		return got, err
	}
	saved.Case, saved.Now, saved.Millis = n.ID, n.Day, time.Since(began).Milliseconds()
	return got, os.WriteFile(file, []byte(recording.With(saved).Text()), 0o644)
}

func (e evaluation) ask(ctx context.Context, skill string, n note, chat skilltest.RecordedModel) (answer, skilltest.RecordedRun, error) {
	places := api.WorkspacePlaces(ctx, nil)
	places.User = os.DirFS(e.dir)
	server := model.Endpoint{ID: "server", BaseURL: os.Getenv("OPENAI_BASE_URL"), APIKey: os.Getenv("OPENAI_API_KEY")}
	runner := run.Runner{Places: places, Chat: chat, Models: model.Settings{Endpoints: []model.Endpoint{server}}, Now: n.Day}
	result, failure := runner.Run(ctx, run.Request{Skill: skill, Input: run.Input{Selection: n.Text}}, func(run.Event) {})
	saved, err := chat.Recorded()
	if err == nil && len(saved.Calls) == 0 && failure != nil {
		err = failure.Diagnostics
	}
	got := answer{failed: failure != nil}
	if got.failed {
		got.markdown = failure.Partial
	} else {
		got.markdown = result.Markdown
	}
	for _, call := range saved.Calls {
		got.promptTokens += call.Usage.PromptTokens
		got.completionTokens += call.Usage.CompletionTokens
	}
	return got, saved, err
}
