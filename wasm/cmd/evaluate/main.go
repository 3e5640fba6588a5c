// Command evaluate scores todo-extractor and a plain prompt on labelled meeting notes.
// It replays recorded calls, and with -live asks the model for those that are missing.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"siyuan-copilot/wasm/internal/model"
)

type evaluation struct {
	data, set, recordings, cache, skills string
	contenders                           []contender
	only                                 *regexp.Regexp
	// server is nil where only recordings may answer.
	server *model.Endpoint
	// faults gets an account of each note that is not wholly right, unless it is nil.
	faults io.Writer
}

func main() {
	log.SetFlags(0)
	e, err := fromFlags(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	report, err := e.report(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report)
}

func fromFlags(args []string) (e evaluation, err error) {
	flags := flag.NewFlagSet("evaluate", flag.ExitOnError)
	flags.StringVar(&e.data, "data", "wasm/cmd/evaluate/data", "`folder` of the notes, the plain prompt and the recordings")
	flags.StringVar(&e.set, "set", "tuning", "tuning, held-out, or the path of a YAML or JSON file of notes")
	flags.StringVar(&e.recordings, "recordings", "", "`folder` of the recordings, for a -set that is a path")
	flags.StringVar(&e.cache, "cache", "", "`folder` that keeps each call of -live, also once the skill no longer makes it")
	flags.StringVar(&e.skills, "skills", "", "`folder` to read the bundled skills from, in place of the built-in ones")
	names := flags.String("contenders", allContenders, "a `list` of todo-extractor@MODEL, plain@MODEL, no-model and right-answer")
	e.only = regexp.MustCompile("")
	flags.TextVar(e.only, "only", regexp.MustCompile(""), "a regular `expression` for the ids of the notes to run")
	live := flags.Bool("live", false, "send the requests that have no recording to $OPENAI_BASE_URL")
	verbose := flags.Bool("v", false, "print the faults in each note, with the model's replies")
	if err := flags.Parse(args); err != nil {
		return e, err
	}
	if flags.NArg() > 0 {
		return e, fmt.Errorf("%q is no flag: -h lists them", flags.Arg(0))
	}
	if *verbose {
		e.faults = os.Stdout
	}
	if e.contenders, err = parseContenders(*names); err != nil || !*live {
		return e, err
	}
	e.server = &model.Endpoint{ID: "server", BaseURL: os.Getenv("OPENAI_BASE_URL"), APIKey: os.Getenv("OPENAI_API_KEY")}
	if e.server.BaseURL == "" {
		return e, errors.New("-live needs the server's address in OPENAI_BASE_URL")
	}
	// llama.cpp answers to any name, so one model's replies would be recorded as another's.
	if countModels(e.contenders) > 1 {
		return e, errors.New("-live records one model at a time: name it in -contenders")
	}
	return e, nil
}

func (e evaluation) report(ctx context.Context) (string, error) {
	notes, err := readNotes(e.notesFile())
	if err != nil {
		return "", err
	}
	var rows []row
	for _, c := range e.contenders {
		r := row{name: c.title()}
		for _, n := range notes {
			if !e.only.MatchString(n.ID) {
				continue
			}
			got, err := e.answer(ctx, c, n, notes)
			if err != nil {
				return "", fmt.Errorf("%s, note %s: %w", c.title(), n.ID, err)
			}
			judged := judge(n, got.markdown)
			if e.faults != nil {
				fmt.Fprint(e.faults, account(c, n, judged, got))
			}
			r.add(n, judged, got)
		}
		if r.all.notes == 0 {
			return "", fmt.Errorf("%s has no note whose id matches %q", e.notesFile(), e.only)
		}
		rows = append(rows, r)
	}
	return table(rows), nil
}

// outside is true of a set that is a file of the user's, whose text must not get into the project.
func (e evaluation) outside() bool { return filepath.Ext(e.set) != "" }

func (e evaluation) notesFile() string {
	if e.outside() {
		return e.set
	}
	return filepath.Join(e.data, e.set+".yaml")
}

var notInFileNames = regexp.MustCompile(`[^\w.-]`)

func (e evaluation) recordingFile(c contender) (string, error) {
	folder := e.recordings
	if folder == "" {
		if e.outside() {
			return "", errors.New("a -set that is a path needs a folder in -recordings")
		}
		folder = filepath.Join(e.data, "recordings")
	}
	set := strings.TrimSuffix(filepath.Base(e.set), filepath.Ext(e.set))
	return filepath.Join(folder, set+"."+c.skill+"."+notInFileNames.ReplaceAllString(c.model, "_")+".json"), nil
}
