package script

import (
	"context"
	_ "embed"
	"encoding/json"
	"strings"
	"time"
)

const (
	// maxCalls ends a loop around the API, whose time is not counted.
	maxCalls = 200
	// maxStateMB bounds a script's result, or the calls that it makes at once.
	maxStateMB = 4
	// loadTimeout is for starting a sandbox and compiling, which a slow device must not charge to the script.
	loadTimeout = time.Minute
)

//go:embed prelude.js
var prelude string

// sandbox holds one script in a place that can be ended from outside.
type sandbox interface {
	// ask returns as soon as ctx ends, whatever the script is doing.
	ask(ctx context.Context, order Order) (Report, error)
	// end returns the console lines that no Report has carried.
	end() []string
}

// opener is a Runtime that gives each job a new sandbox.
type opener func() (sandbox, error)

// input is what the prelude's advance takes. With no member it fires the next timer.
type input struct {
	// Evaluate runs the top level, which Start otherwise does first.
	Evaluate bool     `json:"evaluate,omitempty"`
	Start    *start   `json:"start,omitempty"`
	Answers  []answer `json:"answers,omitempty"`
}

type start struct {
	Params   json.RawMessage `json:"params,omitempty"`
	Describe bool            `json:"describe"`
}

type answer struct {
	ID    int             `json:"id"`
	Data  json.RawMessage `json:"data,omitempty"`
	Error *string         `json:"error,omitempty"`
}

// state is what the prelude's report gives: where the script stands once it can do no more by itself.
type state struct {
	Fault   *Fault `json:"fault"`
	Calls   []call `json:"calls"`
	Outcome string `json:"outcome"`
	// Wait is the milliseconds until the next timer.
	Wait *float64 `json:"wait"`
}

type call struct {
	ID     int    `json:"id"`
	Action string `json:"action"`
	Params string `json:"params"`
}

// execution is one job in one sandbox.
type execution struct {
	Job
	box       sandbox
	remaining time.Duration
	calls     int
}

func (open opener) Run(ctx context.Context, job Job) (Outcome, error) {
	box, err := open()
	if err != nil {
		return Outcome{}, job.explain(&Fault{Kind: FaultSandbox, Message: err.Error()})
	}
	return job.in(box).finish(ctx, false)
}

func (j Job) timeout() time.Duration {
	if j.Timeout <= 0 {
		return DefaultTimeout
	}
	return j.Timeout
}

func (j Job) in(box sandbox) *execution {
	j.Timeout, j.Source = j.timeout(), withModules(strings.TrimPrefix(j.Source, "\uFEFF"), j.Modules)
	return &execution{Job: j, box: box, remaining: j.Timeout}
}

// finish does the job, and ends its sandbox.
func (e *execution) finish(ctx context.Context, loaded bool) (outcome Outcome, err error) {
	defer func() { e.log(e.box.end()) }()
	if !loaded {
		err = e.load(ctx)
	}
	if err == nil {
		outcome, err = e.run(ctx)
	}
	if err != nil && ctx.Err() != nil {
		return Outcome{}, ctx.Err()
	}
	return outcome, err
}

func (e *execution) run(ctx context.Context) (Outcome, error) {
	now, err := e.advance(ctx, 0, input{Start: &start{Params: e.Params, Describe: e.Describe}})
	for err == nil {
		switch {
		case now.Fault != nil:
			err = e.explain(now.Fault)
		// Before the outcome, so that a write which the script did not await still happens.
		case len(now.Calls) > 0:
			now, err = e.serve(ctx, now.Calls)
		case now.Outcome != "":
			return e.outcome(now.Outcome)
		case now.Wait != nil:
			now, err = e.advance(ctx, time.Duration(*now.Wait)*time.Millisecond, input{})
		default:
			err = e.inFile(neverSettles.New())
		}
	}
	return Outcome{}, err
}

func (e *execution) load(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	source := e.Source
	if rest, found := strings.CutPrefix(source, "#!"); found {
		source = "//" + rest
	}
	typeScript := strings.HasSuffix(strings.ToLower(e.File), ".ts")
	_, err := e.ask(ctx, Order{Program: &Program{Prelude: prelude, Name: stackName, Source: source, TypeScript: typeScript}})
	return err
}

// advance lets the script go on after a pause, and charges it for both.
func (e *execution) advance(ctx context.Context, pause time.Duration, in input) (now state, err error) {
	encoded, err := json.Marshal(in)
	if err != nil {
		return now, err
	}
	deadline := time.Now().Add(e.remaining)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if pause > 0 {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	report, err := e.ask(ctx, Order{Input: string(encoded)})
	e.remaining = time.Until(deadline)
	switch {
	case err != nil && ctx.Err() != nil:
		return now, e.inFile(timedOut.New(e.Timeout.Seconds()))
	case err != nil:
		return now, err
	case len(report.State) > maxStateMB<<20:
		return now, e.inFile(tooLarge.New(maxStateMB))
	}
	return now, e.decode(report.State, &now)
}

func (e *execution) ask(ctx context.Context, order Order) (report Report, err error) {
	if err = ctx.Err(); err == nil {
		report, err = e.box.ask(ctx, order)
	}
	e.log(report.Logs)
	switch {
	case err != nil:
		return report, e.explain(&Fault{Kind: FaultSandbox, Message: err.Error()})
	case report.Fault != nil:
		return report, e.explain(report.Fault)
	}
	return report, nil
}

func (e *execution) serve(ctx context.Context, calls []call) (state, error) {
	if e.calls += len(calls); e.calls > maxCalls {
		return state{}, e.inFile(tooManyCalls.New(maxCalls))
	}
	answers := make([]answer, len(calls))
	for i, c := range calls {
		if ctx.Err() != nil {
			return state{}, ctx.Err()
		}
		data, err := e.callAPI(ctx, c)
		answers[i] = answer{ID: c.ID, Data: data}
		if err != nil {
			answers[i] = answer{ID: c.ID, Error: new(err.Error())}
		}
	}
	return e.advance(ctx, 0, input{Answers: answers})
}

func (e *execution) callAPI(ctx context.Context, c call) (json.RawMessage, error) {
	if e.API == nil || e.Describe {
		return nil, noAPI.New(c.Action)
	}
	return e.API(ctx, c.Action, json.RawMessage(c.Params))
}

func (e *execution) outcome(encoded string) (outcome Outcome, err error) {
	if err := e.decode(encoded, &outcome); err != nil {
		return Outcome{}, err
	}
	if !outcome.Success && outcome.Error == "" {
		outcome.Error = e.inFile(NoReason.New()).Error()
	}
	return outcome, nil
}

// decode reads JSON that the script had a hand in.
func (e *execution) decode(encoded string, into any) error {
	if err := json.Unmarshal([]byte(encoded), into); err != nil {
		return e.explain(&Fault{Kind: FaultResult, Message: err.Error()})
	}
	return nil
}

func (e *execution) log(lines []string) {
	for _, line := range lines {
		if e.Log != nil {
			e.Log(line)
		}
	}
}
