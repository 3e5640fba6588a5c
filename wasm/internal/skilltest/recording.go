package skilltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"sort"
	"time"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/textutil"
)

const recordingVersion = 1

// Recording holds what models answered. It is made above the wire, so it never sees a key or a header.
type Recording struct {
	Version int           `json:"version"`
	Runs    []RecordedRun `json:"takes"`
}

// RecordedRun is one attempt at one case.
type RecordedRun struct {
	Case  string    `json:"case"`
	Model string    `json:"model"`
	Now   time.Time `json:"now"`
	// ContextTokens is by skill. It decides where a long note is split.
	ContextTokens map[string]int `json:"contextTokens,omitempty"`
	Millis        int64          `json:"millis"`
	Calls         []Exchange     `json:"calls"`
	// Verdicts are the judge's calls, for llm-rubric.
	Verdicts []Exchange `json:"verdicts,omitempty"`
}

// Exchange is one model call.
type Exchange struct {
	Request question          `json:"request"`
	Reply   model.FlatMessage `json:"reply"`
	Usage   model.Usage       `json:"usage"`
	// Fault is why an answer was not whole, such as reaching max_tokens.
	Fault diag.List `json:"fault,omitempty"`
	// Limit and Needed are those of a fault that is a model.ContextError, after which a run splits its input.
	Limit  int `json:"limit,omitempty"`
	Needed int `json:"needed,omitempty"`
}

func newExchange(request model.Request, reply model.Reply, err error) Exchange {
	exchange := Exchange{Request: questionOf(request), Reply: reply.Message.Flat(), Usage: reply.Usage, Fault: diag.From(err)}
	if overflow, ok := errors.AsType[*model.ContextError](err); ok {
		exchange.Limit, exchange.Needed = overflow.Limit, overflow.Needed
	}
	return exchange
}

func (e Exchange) err() error {
	if len(e.Fault) > 0 && (e.Limit > 0 || model.TooLong(e.Fault)) {
		return &model.ContextError{Diagnostic: e.Fault[0], Limit: e.Limit, Needed: e.Needed}
	}
	return e.Fault.Err()
}

// question is all of a request that can change the answer.
type question struct {
	Messages    []model.FlatMessage `json:"messages"`
	Tools       []offeredTool       `json:"tools,omitempty"`
	NoToolCalls bool                `json:"noToolCalls,omitempty"`
	Schema      json.RawMessage     `json:"schema,omitempty"`
	Temperature *float64            `json:"temperature,omitempty"`
	TopP        *float64            `json:"topP,omitempty"`
	MaxTokens   *int                `json:"maxTokens,omitempty"`
}

type offeredTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
}

func questionOf(r model.Request) question {
	q := question{Messages: model.Flatten(r.Messages), NoToolCalls: r.NoToolCalls, Schema: r.Schema, Temperature: r.Temperature, TopP: r.TopP, MaxTokens: r.MaxTokens}
	for _, tool := range r.Tools {
		q.Tools = append(q.Tools, offeredTool(tool))
	}
	return q
}

func (q question) text() string { return textutil.JSON(q) }

func (q question) images() (images []model.FlatImage) {
	for _, message := range q.Messages {
		images = append(images, message.Images...)
	}
	return images
}

// ParseRecording reads a recording. file names it in errors.
func ParseRecording(file string, data []byte) (Recording, error) {
	var recording Recording
	err := readVersioned(file, data, recordingVersion, &recording, badRecording)
	return recording, err
}

// readVersioned looks at the version first, since another one may have another shape.
func readVersioned(file string, data []byte, version int, into any, malformed *diag.Kind) error {
	text, err := library.Decode(file, data)
	if err != nil {
		return err
	}
	found := gjson.Get(text, "version")
	if found.Exists() && found.Int() != int64(version) {
		return otherVersion.New(file, found.Raw, version)
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return malformed.New(file, err)
	}
	if !found.Exists() {
		return malformed.New(file, diag.Words("it has no version", "缺少 version"))
	}
	return nil
}

// Text is the file's content. Runs are sorted, so that recording one case again makes a small diff.
func (r Recording) Text() string {
	runs := append([]RecordedRun{}, r.Runs...)
	sort.SliceStable(runs, func(a, b int) bool {
		return cmp.Or(cmp.Compare(runs[a].Case, runs[b].Case), cmp.Compare(runs[a].Model, runs[b].Model)) < 0
	})
	return textutil.IndentedJSON(Recording{Version: recordingVersion, Runs: runs}, "  ") + "\n"
}

// With returns the recording with fresh runs in place of any earlier ones of the same case and model.
func (r Recording) With(fresh ...RecordedRun) Recording {
	r.Runs = append(slices.DeleteFunc(slices.Clone(r.Runs), func(old RecordedRun) bool {
		return slices.ContainsFunc(fresh, func(t RecordedRun) bool { return t.Case == old.Case && t.Model == old.Model })
	}), fresh...)
	return r
}

// Of returns the runs of a case.
func (r Recording) Of(name string) []RecordedRun {
	return slices.DeleteFunc(slices.Clone(r.Runs), func(t RecordedRun) bool { return t.Case != name })
}
