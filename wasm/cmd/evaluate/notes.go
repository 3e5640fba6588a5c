package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// note is a meeting's record, with the day of the meeting and the todos that it really holds.
type note struct {
	// ID starts with zh- or en-, by the main language.
	ID    string
	Day   time.Time
	Kinds []string
	Text  string
	Todos []label
	// answer is what a strong model would reply.
	answer []todo
}

type label struct {
	Action string
	// Owner and Due list all that counts as right, the best first: "this week" may end on Friday or on Sunday.
	// Having none is right if the list is empty or holds "".
	Owner, Due []string
	// Deadline is in the note's own words.
	Deadline string
}

type todo struct {
	Action   string `json:"action"`
	Owner    string `json:"owner"`
	Deadline string `json:"deadline"`
}

func (n note) chinese() bool { return strings.HasPrefix(n.ID, "zh-") }

func readNotes(file string) ([]note, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	read := fromYAML
	if filepath.Ext(file) == ".json" {
		read = fromJSON
	}
	notes, err := read(data)
	if err == nil {
		err = check(notes)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for i := range notes {
		notes[i].Text = strings.TrimSpace(notes[i].Text)
	}
	return notes, nil
}

func fromYAML(data []byte) (notes []note, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err = decoder.Decode(&notes)
	for i, n := range notes {
		notes[i].answer = []todo{}
		for _, want := range n.Todos {
			best := todo{Action: want.Action, Deadline: want.Deadline}
			if len(want.Owner) > 0 {
				best.Owner = want.Owner[0]
			}
			notes[i].answer = append(notes[i].answer, best)
		}
	}
	return notes, err
}

var han = regexp.MustCompile(`\p{Han}`)

// fromJSON reads notes that have no ids, and whose labels part their alternatives with "|".
func fromJSON(data []byte) (notes []note, err error) {
	var records []struct {
		Date, Text string
		Todos      []struct{ Task, Owner, Due string }
		Answer     struct{ Todos []todo }
	}
	if err := json.Unmarshal(data, &records); err != nil {
		return nil, err
	}
	for i, record := range records {
		language := "en"
		if 2*len(han.FindAllString(record.Text, -1)) > len(words(record.Text)) {
			language = "zh"
		}
		n := note{ID: fmt.Sprintf("%s-%02d", language, i+1), Text: record.Text, answer: append([]todo{}, record.Answer.Todos...)}
		if n.Day, err = time.Parse(time.DateOnly, record.Date); err != nil {
			return nil, fmt.Errorf("note %s: %w", n.ID, err)
		}
		for _, want := range record.Todos {
			n.Todos = append(n.Todos, label{Action: want.Task, Owner: strings.Split(want.Owner, "|"), Due: strings.Split(want.Due, "|")})
		}
		notes = append(notes, n)
	}
	return notes, nil
}

// check refuses labels that no answer could meet, since they would lower every score unseen.
func check(notes []note) error {
	seen := map[string]bool{}
	for _, n := range notes {
		if seen[n.ID] || !n.chinese() && !strings.HasPrefix(n.ID, "en-") {
			return fmt.Errorf("the id %q must be unique, and start with zh- or en-", n.ID)
		}
		seen[n.ID] = true
		if n.Day.IsZero() {
			return fmt.Errorf("note %s has no day", n.ID)
		}
		for _, want := range n.Todos {
			if len(words(want.Action)) == 0 {
				return fmt.Errorf("note %s has a todo with no action", n.ID)
			}
			for _, day := range want.Due {
				if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
					return fmt.Errorf("note %s: %w", n.ID, err)
				}
			}
		}
	}
	return nil
}
