package skilltest

import (
	"fmt"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

const reportVersion = 1

// Report is a whole test run. As JSON, it is also the baseline of a later one.
type Report struct {
	Version int  `json:"version"`
	OK      bool `json:"ok"`
	// Diagnostics holds the faults of test files, and each reason why OK is false.
	Diagnostics diag.List    `json:"diagnostics,omitempty"`
	Models      []ModelTally `json:"models,omitempty"`
	Results     []Result     `json:"results"`
}

// Tally counts attempts.
type Tally struct {
	Passed   int `json:"passed"`
	Attempts int `json:"attempts"`
}

// ModelTally counts all attempts on one model.
type ModelTally struct {
	Model string `json:"model"`
	Tally
}

// Result is all attempts at one case on one model.
type Result struct {
	Skill string `json:"skill"`
	Case  string `json:"case"`
	Model string `json:"model"`
	Tally
	Outcomes []Outcome `json:"outcomes,omitempty"`
}

func (t *Tally) count(o Outcome) {
	t.Attempts++
	if o.Status == Passed {
		t.Passed++
	}
}

func (t Tally) clean() bool { return t.Passed == t.Attempts }

func (r Result) sameCase(other Result) bool { return r.Skill == other.Skill && r.Case == other.Case }

// NewReport returns an empty report.
func NewReport() *Report { return &Report{Version: reportVersion, Results: []Result{}} }

// ParseReport reads a report's JSON. file names it in errors.
func ParseReport(file string, data []byte) (*Report, error) {
	var report Report
	if err := readVersioned(file, data, reportVersion, &report, badBaseline); err != nil {
		return nil, err
	}
	if len(report.Results) == 0 {
		return nil, badBaseline.New(file, diag.Words("it has no results", "其中没有结果"))
	}
	return &report, nil
}

// Add counts an outcome.
func (r *Report) Add(o Outcome) {
	fresh := Result{Skill: o.Skill, Case: o.Case, Model: o.Model}
	i := slices.IndexFunc(r.Results, func(result Result) bool { return result.sameCase(fresh) && result.Model == o.Model })
	if i < 0 {
		i, r.Results = len(r.Results), append(r.Results, fresh)
	}
	r.Results[i].count(o)
	r.Results[i].Outcomes = append(r.Results[i].Outcomes, o)

	m := slices.IndexFunc(r.Models, func(tally ModelTally) bool { return tally.Model == o.Model })
	if m < 0 {
		m, r.Models = len(r.Models), append(r.Models, ModelTally{Model: o.Model})
	}
	r.Models[m].count(o)
}

// Conclude decides OK. minPass is the share of attempts that must pass on each model, and baseline may be nil.
// Neither excuses a broken attempt, or a run in which nothing was tested.
func (r *Report) Conclude(minPass float64, baseline *Report) {
	broken := 0
	for _, result := range r.Results {
		for _, outcome := range result.Outcomes {
			if outcome.Status == Broken {
				broken++
			}
		}
	}
	switch {
	case broken > 0:
		r.Diagnostics = append(r.Diagnostics, someBroken.New(broken))
	case len(r.Results) == 0 && r.Diagnostics.Err() == nil:
		r.Diagnostics = append(r.Diagnostics, nothingRan.New())
	}
	for _, m := range r.Models {
		if broken == 0 && float64(m.Passed)/float64(m.Attempts) < minPass {
			r.Diagnostics = append(r.Diagnostics, belowMinimum.New(m.Passed, m.Attempts, modelLabel(m.Model), fmt.Sprintf("%.4g%%", minPass*100)))
		}
	}
	if baseline != nil {
		r.compare(baseline)
	}
	r.OK = r.Diagnostics.Err() == nil
}

// compare holds a model to its own baseline. One that the baseline does not know is held to what any model passed.
func (r *Report) compare(baseline *Report) {
	for _, now := range r.Results {
		known := slices.ContainsFunc(baseline.Results, func(then Result) bool { return then.Model == now.Model })
		passedThen := func(then Result) bool {
			return then.sameCase(now) && then.clean() && (!known || then.Model == now.Model)
		}
		if !now.clean() && slices.ContainsFunc(baseline.Results, passedThen) {
			r.Diagnostics = append(r.Diagnostics, regressed.New(now.Skill, now.Case, modelLabel(now.Model)))
		}
	}
	accounted := slices.Clone(r.Results)
	for _, then := range baseline.Results {
		if then.clean() && !slices.ContainsFunc(accounted, then.sameCase) {
			r.Diagnostics, accounted = append(r.Diagnostics, vanished.New(then.Skill, then.Case)), append(accounted, then)
		}
	}
}

func modelLabel(model string) string {
	if model == "" {
		return "(no model)"
	}
	return model
}

// Label names the model, or says that there was none.
func (m ModelTally) Label() string { return modelLabel(m.Model) }
