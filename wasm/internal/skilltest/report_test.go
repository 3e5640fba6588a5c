package skilltest

import (
	"strings"
	"testing"
)

// reportOf reads attempts written as case/model/status.
func reportOf(attempts string) *Report {
	report := NewReport()
	for attempt := range strings.FieldsSeq(attempts) {
		parts := strings.Split(attempt, "/")
		report.Add(Outcome{Skill: "s", Case: parts[0], Model: parts[1], Status: Status(parts[2])})
	}
	return report
}

func TestTheVerdict(t *testing.T) {
	for _, c := range []struct {
		now, then string
		minPass   float64
		want      string
	}{
		{"a/m/passed", "", 1, ""},
		{"", "", 0, "test.nothing-ran"},
		{"a/m/passed a/m/failed", "", 0.5, ""},
		{"a/m/passed a/m/failed", "", 0.51, "test.below-minimum"},
		{"a/m/passed a/n/failed", "", 0.5, "test.below-minimum"},
		{"a/m/broken", "a/m/failed", 0, "test.broken"},
		{"a/m/failed b/m/failed", "a/m/failed", 0, ""},
		{"a/m/failed b/m/passed", "a/m/passed b/m/failed", 0, "test.regressed"},
		{"a/m/passed a/m/failed", "a/m/passed", 0, "test.regressed"},
		{"a/m/passed a/n/failed", "a/m/passed a/n/failed", 0, ""},
		{"a/new/failed", "a/m/passed", 0, "test.regressed"},
		{"a/m/passed", "a/m/passed b/m/passed b/n/passed", 0, "test.vanished"},
	} {
		var baseline *Report
		if c.then != "" {
			var err error
			if baseline, err = ParseReport("b", []byte("\ufeff"+reportOf(c.then).JSON())); err != nil {
				t.Fatal(err)
			}
		}
		report := reportOf(c.now)
		report.Conclude(c.minPass, baseline)
		var codes []string
		for _, d := range report.Diagnostics {
			codes = append(codes, d.Code)
		}
		if strings.Join(codes, " ") != c.want || report.OK != (c.want == "") {
			t.Errorf("%+v: got %v", c, codes)
		}
	}
}

func TestARecordingIsNoBaseline(t *testing.T) {
	if _, err := ParseReport("b", []byte(Recording{}.Text())); !badBaseline.Matches(err) {
		t.Error(err)
	}
}

func TestModelsStandSideBySide(t *testing.T) {
	const want = `small         large         case
1/2           1/1           s: a
0/1           -             s: b
1/3 33%       1/1 100%      all
`
	if got := reportOf("a/small/passed a/small/failed b/small/failed a/large/passed").Table(); got != want {
		t.Errorf("got\n%s", got)
	}
}
