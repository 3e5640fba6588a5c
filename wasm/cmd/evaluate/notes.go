package main

import (
	"os"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// note is a meeting's record, with the day of the meeting and the todos that it really holds.
type note struct {
	ID    string
	Day   time.Time
	Text  string
	Todos []label
}

type label struct {
	Action, Owner string
	// Due lists every day that counts as right: "this week" may end on Friday or on Sunday.
	Due []string
}

func readNotes(file string) (notes []note, err error) {
	source, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	decoder := yaml.NewDecoder(source)
	decoder.KnownFields(true)
	err = decoder.Decode(&notes)
	for i := range notes {
		notes[i].Text = strings.TrimSpace(notes[i].Text)
	}
	return notes, err
}

func (n note) chinese() bool { return strings.HasPrefix(n.ID, "zh-") }
