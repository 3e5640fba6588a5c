// Package skilltest runs a skill's test cases, against a live model or against a recording of one.
// The command line and the plugin both use it, so they give the same verdict.
package skilltest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/workspace"
)

// The largest files, in megabytes.
const maxTestFile, maxRecording = library.MaxTestFile, 64

// Suite is a skill with its cases and their recording.
type Suite struct {
	Skill skill.Summary
	// Files lists the test files that were found.
	Files       []string
	Diagnostics diag.List

	place     fs.FS
	cases     []testCase
	recording Recording
	// yamlText is the first of the skill's TestFiles, which new cases are added to.
	yamlText string
	// listed has the entries of each folder that a picture was looked for in.
	listed map[string]map[string]fs.FileMode
}

type testCase struct {
	CaseView
	document, title, asked string
	// block is nil when the input stands for it.
	block         *string
	params, attrs map[string]string
	vars          map[string]any
	refinements   []run.Refinement
	calls         []toolAnswer
	// now is zero when the case does not fix the clock.
	now        time.Time
	notes      workspace.Memory
	databases  []givenDatabase
	results    map[string]json.RawMessage
	assertions []assertion
}

// Open finds a skill and loads its suite.
func Open(ctx context.Context, places library.Places, subject Subject) (*Suite, error) {
	found, err := places.Find(ctx, subject.Skill, subject.Location)
	if err != nil {
		return nil, err
	}
	return Load(places, found.Summary), nil
}

// Load reads a skill's test files and recording. A skill with none has an empty suite.
func Load(places library.Places, summary skill.Summary) *Suite {
	s := &Suite{Skill: summary, place: places.Of(summary.Source), listed: map[string]map[string]fs.FileMode{}}
	place, files := s.place, summary.TestFiles()
	if text, found := s.read(place, files[0]); found {
		s.yamlText = text
		s.add(parseYAML(place, diag.WholeFile(files[0], text)))
	}
	// A test_cases.md names no skill, so it counts only where it can mean no other.
	if summary.OwnsFolder() || places.AloneInFolder(summary.Location) {
		if text, found := s.read(place, files[1]); found {
			s.add(parseMarkdown(diag.WholeFile(files[1], text)))
		}
	}
	if len(s.cases) > 0 {
		s.loadRecording(place)
	}
	return s
}

func (s *Suite) read(place fs.FS, file string) (text string, found bool) {
	data, err := readAtMost(place, file, maxTestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false
	}
	s.Files = append(s.Files, file)
	if err != nil {
		s.Diagnostics = append(s.Diagnostics, unreadable.New(file, err))
		return "", false
	}
	text, err = library.Decode(file, data)
	s.Diagnostics = append(s.Diagnostics, diag.From(err)...)
	return text, err == nil
}

func readAtMost(place fs.FS, file string, megabytes int) ([]byte, error) {
	opened, err := place.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, int64(megabytes)<<20+1))
	if len(data) > megabytes<<20 {
		return nil, tooLarge.New(megabytes)
	}
	return data, err
}

func (s *Suite) add(cases []testCase, problems diag.List) {
	s.Diagnostics = append(s.Diagnostics, problems...)
	for _, c := range cases {
		faults := s.findPictures(&c)
		if s.has(c.Name) {
			faults = append(faults, sameName.New(c.Name))
		}
		if faults == nil {
			s.cases = append(s.cases, c)
		}
		for _, fault := range faults {
			fault.File, fault.Line, fault.Column = c.File, c.Line, 1
		}
		s.Diagnostics = append(s.Diagnostics, faults...)
	}
}

func (s *Suite) has(name string) bool {
	return slices.ContainsFunc(s.cases, func(c testCase) bool { return c.Name == name })
}

// RecordingFile is where the recording is kept, within the skill's place.
func (s *Suite) RecordingFile() string {
	return path.Join(path.Dir(s.Skill.File), "recordings", s.Skill.ID+".json")
}

func (s *Suite) loadRecording(place fs.FS) {
	data, err := readAtMost(place, s.RecordingFile(), maxRecording)
	switch {
	case err == nil:
		s.recording, err = ParseRecording(s.RecordingFile(), data)
		s.Diagnostics = append(s.Diagnostics, diag.From(err)...)
	case !errors.Is(err, fs.ErrNotExist):
		s.Diagnostics = append(s.Diagnostics, unreadable.New(s.RecordingFile(), err))
	}
}

// Listing shows the suite.
func (s *Suite) Listing() Listing {
	listing := Listing{Skill: s.Skill.ID, File: s.Skill.TestFiles()[0], Cases: []CaseView{}, Diagnostics: s.Diagnostics}
	for _, c := range s.cases {
		for _, saved := range s.recording.Of(c.Name) {
			if !slices.Contains(c.Recorded, saved.Model) {
				c.Recorded = append(c.Recorded, saved.Model)
			}
		}
		listing.Cases = append(listing.Cases, c.CaseView)
	}
	return listing
}

// request gives the input to every scope, so that the case runs whichever the skill declares.
func (c testCase) request(summary skill.Summary, pictures map[string][]byte) run.Request {
	input := run.Input{Selection: c.Input, Block: c.Input, Document: c.document, Title: c.title, Attrs: c.attrs, Vars: c.vars, Files: pictures, OCR: c.OCR}
	if c.block != nil {
		input.Block = *c.block
	}
	if c.document == "" {
		input.Document = c.Input
	}
	if c.notes != nil || c.databases != nil {
		input.DocID = noteID(0)
	}
	request := run.Request{Skill: summary.ID, Location: &summary.Location, Args: c.Args, Values: c.params, Input: input, Refinements: c.refinements}
	if c.asked != "" {
		request.Argv, request.Literal, request.Asked = []string{"--", c.asked}, true, true
	}
	return request
}
