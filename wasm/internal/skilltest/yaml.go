package skilltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var caseKeys = []string{
	"name", "input", "input_file", "args", "asked", "params", "now", "block", "title", "document", "attrs", "vars", "ocr",
	"notes", "sources", "databases", "tools", "calls", "refinements", "assert",
}

// lookAlike matches a line with a no-break or full-width space, or a full-width colon, where YAML needs the plain one.
var lookAlike = textutil.Pattern(`^[ -]*(?:\w+:?)?([\x{a0}\x{3000}：])`)

// reader turns YAML nodes into cases, and reports every problem that it meets.
type reader struct {
	place    fs.FS
	file     diag.Span
	problems diag.List
}

func parseYAML(place fs.FS, file diag.Span) ([]testCase, diag.List) {
	r := &reader{place: place, file: file}
	var cases []testCase
	count := 0
	for documents := yaml.NewDecoder(strings.NewReader(file.Text())); ; {
		var document yaml.Node
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			// A full decode finds repeated keys, and anchors that expand without end.
			err = document.Decode(new(any))
		}
		if err != nil {
			return nil, diag.List{r.syntaxError(err)}
		}
		for _, node := range r.list(document.Content[0], file.File, aCaseList) {
			count++
			before := len(r.problems)
			if c := r.testCase(node, count); r.problems[before:].Err() == nil {
				cases = append(cases, c)
			}
		}
	}
	if count == 0 && r.problems == nil {
		return nil, diag.List{noCases.New(file.File).At(file, 0)}
	}
	return cases, r.problems
}

func (r *reader) syntaxError(err error) *diag.Diagnostic {
	cause, line := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:\n  "), 1
	place, rest, _ := strings.Cut(cause, ": ")
	if number, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
		line, cause = number, rest
	}
	// The line that the parser gives is often one off.
	for _, suspect := range []int{line - 1, line, line + 1} {
		start := r.file.Offset(suspect, 1)
		if at := lookAlike().FindStringSubmatchIndex(r.file.Text()[start:]); at != nil {
			character, _ := utf8.DecodeRuneInString(r.file.Text()[start+at[2]:])
			return badYAML.New(notPlain(character)).At(r.file, start+at[2])
		}
	}
	return badYAML.New(diag.Cause(cause)).At(r.file, r.file.Offset(line, 1))
}

func (r *reader) testCase(node *yaml.Node, number int) testCase {
	fields, ok := r.fields(node, diag.Words("a case", "用例"), caseKeys...)
	if !ok {
		return testCase{}
	}
	text := func(key string) string { return r.text(fields[key], key) }
	c := testCase{
		CaseView: CaseView{Name: strings.TrimSpace(text("name")), File: r.file.File, Line: node.Line, Input: text("input"), Args: text("args")},
		document: text("document"), title: text("title"), now: r.moment(fields["now"]),
		params: r.texts(fields["params"], "params"), attrs: r.texts(fields["attrs"], "attrs"),
		notes: r.notes(fields["notes"]), databases: r.databases(fields["databases"]), results: map[string]json.RawMessage{},
		asked: text("asked"), vars: r.vars(fields["vars"]), calls: r.calls(fields["calls"]), refinements: r.refinements(fields["refinements"]),
	}
	c.OCR = r.texts(fields["ocr"], "ocr")
	if given(fields["block"]) != nil {
		c.block = new(text("block"))
	}
	if name := text("input_file"); name != "" {
		c.InputFile = path.Join(path.Dir(r.file.File), name)
		c.Input = r.inputFile(name, fields["input_file"], fields["input"] != nil)
	}
	if c.Name == "" {
		c.Name = fmt.Sprint("case ", number)
	}
	results, _ := r.fields(fields["tools"], "tools")
	for name, result := range results {
		c.results[name] = json.RawMessage(asJSON(result))
	}
	r.sources(fields["sources"], c.results)
	before := len(r.problems)
	for _, item := range r.list(fields["assert"], "assert", aList) {
		c.assertions = append(c.assertions, r.assertion(item))
	}
	if c.assertions == nil && len(r.problems) == before {
		r.report(noAssertion.New(c.Name), node)
	}
	return c
}

func (r *reader) inputFile(name string, at *yaml.Node, besideInput bool) string {
	if besideInput {
		r.report(twoInputs.New(), at)
	}
	file := path.Join(path.Dir(r.file.File), name)
	data, err := readAtMost(r.place, file, maxTestFile)
	if err != nil {
		r.report(unreadable.New(file, err), at)
	}
	text, err := library.Decode(file, data)
	r.problems = append(r.problems, diag.From(err)...)
	return strings.TrimSpace(text)
}

// moment puts a time with no zone in UTC, so that a case gives the same request on every machine.
func (r *reader) moment(node *yaml.Node) time.Time {
	text := r.text(node, "now")
	if text == "" {
		return time.Time{}
	}
	moment, err := run.ReadTime(text, time.UTC)
	r.reportAll(err, node)
	return moment
}

func (r *reader) reportAll(err error, at *yaml.Node) {
	for _, problem := range diag.From(err) {
		r.report(problem, at)
	}
}

func (r *reader) report(problem *diag.Diagnostic, at *yaml.Node) *diag.Diagnostic {
	const mostProblems = 100
	// Past the limit a problem still spoils its case, but is not worth the search for its line.
	if len(r.problems) < mostProblems {
		problem.At(r.file, r.file.Offset(at.Line, at.Column))
	}
	r.problems = append(r.problems, problem)
	return problem
}

// given follows an alias, and returns nil for a value that is missing or null.
func given(node *yaml.Node) *yaml.Node {
	if node != nil && node.Alias != nil {
		node = node.Alias
	}
	if node == nil || node.ShortTag() == "!!null" {
		return nil
	}
	return node
}

// text keeps a scalar as it was written, so that 1.10 and 2024-06-12 stay themselves.
func (r *reader) text(node *yaml.Node, what string) string {
	if node = given(node); node == nil {
		return ""
	}
	if node.Kind != yaml.ScalarNode {
		r.report(wrongShape.New(what, someText), node)
	}
	if node.Style == 0 && strings.HasPrefix(node.Value, "“") && strings.HasSuffix(node.Value, "”") {
		r.report(curlyQuotes.New(node.Value), node)
	}
	return node.Value
}

func (r *reader) texts(node *yaml.Node, what string) map[string]string {
	fields, _ := r.fields(node, what)
	texts := map[string]string{}
	for key, value := range fields {
		texts[key] = r.text(value, key)
	}
	return texts
}

func (r *reader) textList(node *yaml.Node, what string) (texts []string) {
	for _, item := range r.list(node, what, aList) {
		texts = append(texts, r.text(item, what))
	}
	return texts
}

func (r *reader) list(node *yaml.Node, what string, shape diag.Text) []*yaml.Node {
	if node = given(node); node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		r.report(wrongShape.New(what, shape), node)
		return nil
	}
	return node.Content
}

// fields reads a map, with its `<<` merges. With no known keys, any key will do.
func (r *reader) fields(node *yaml.Node, what any, known ...string) (fields map[string]*yaml.Node, ok bool) {
	if node == nil || given(node) == nil && known == nil {
		return nil, true
	}
	var values map[string]yaml.Node
	if given(node) == nil || node.Decode(&values) != nil {
		r.report(wrongShape.New(what, aMap), node)
		return nil, false
	}
	for pair := range slices.Chunk(given(node).Content, 2) {
		if key := pair[0]; known != nil && key.Value != "<<" && !slices.Contains(known, key.Value) {
			skill.Suggest(r.report(unknownKey.New(key.Value, known), key), key.Value, known)
		}
	}
	fields = map[string]*yaml.Node{}
	for key, value := range values {
		fields[key] = &value
	}
	return fields, true
}

// asJSON keeps the order of keys and the spelling of dates, which a decode would lose.
func asJSON(node *yaml.Node) string {
	var parts []string
	switch node = given(node); {
	case node == nil:
		return "null"
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, asJSON(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			parts = append(parts, textutil.JSON(pair[0].Value)+":"+asJSON(pair[1]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case node.ShortTag() != "!!str" && json.Valid([]byte(node.Value)):
		return node.Value
	}
	return textutil.JSON(node.Value)
}
