package skilltest

import (
	"fmt"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// Line is one line about an attempt, for a terminal.
func (o Outcome) Line() string {
	return fmt.Sprintf("%-6s  %s: %s  [%s, %d ms]", o.Status, o.Skill, o.Case, modelLabel(o.Model), o.Millis)
}

// Explain says why an attempt did not pass.
func (o Outcome) Explain() string {
	var out strings.Builder
	for _, check := range o.Checks {
		if check.Passed {
			continue
		}
		fmt.Fprintf(&out, "line %d: %s\n%s", check.Line, strings.TrimSpace(check.Type+" "+check.Path), labelled("  expected: ", check.Expected))
		if check.Actual == "" || check.Actual != o.Output && check.Actual != o.Saved {
			out.WriteString(labelled("  actual:   ", check.Actual))
		}
	}
	if len(o.Checks) > 0 || o.Output != "" {
		out.WriteString(labelled("output: ", o.Output))
	}
	if o.Saved != "" {
		out.WriteString(labelled("saved:  ", o.Saved))
	}
	return out.String() + o.Diagnostics.Report()
}

func labelled(label, text string) string {
	if text == "" {
		text = "(nothing)"
	}
	return label + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(label))) + "\n"
}

// Table shows the models side by side. The names of the cases come last, since their width on a terminal is unknown.
func (r *Report) Table() string {
	var out strings.Builder
	row := func(label string, cell func(ModelTally) string) {
		for _, m := range r.Models {
			fmt.Fprintf(&out, "%-*s  ", max(len(m.Label()), len("100/100 100%")), cell(m))
		}
		out.WriteString(label + "\n")
	}
	row("case", func(m ModelTally) string { return m.Label() })
	for i, result := range r.Results {
		if slices.IndexFunc(r.Results, result.sameCase) != i {
			continue
		}
		row(result.Skill+": "+result.Case, func(m ModelTally) string {
			for _, other := range r.Results[i:] {
				if other.sameCase(result) && other.Model == m.Model {
					return fmt.Sprintf("%d/%d", other.Passed, other.Attempts)
				}
			}
			return "-"
		})
	}
	row("all", func(m ModelTally) string {
		return fmt.Sprintf("%d/%d %d%%", m.Passed, m.Attempts, 100*m.Passed/m.Attempts)
	})
	return out.String()
}

// JSON is the report as a file.
func (r *Report) JSON() string { return textutil.IndentedJSON(r, "  ") + "\n" }
