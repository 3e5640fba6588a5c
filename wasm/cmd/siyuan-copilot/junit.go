package main

import (
	"encoding/xml"
	"fmt"
	"strings"

	"siyuan-copilot/wasm/internal/skilltest"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// junit has a suite for each model, and one more for what is wrong with the run as a whole.
func junit(report *skilltest.Report) string {
	var root struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []junitSuite `xml:"testsuite"`
	}
	for _, model := range report.Models {
		suite := junitSuite{Name: model.Label()}
		for _, result := range report.Results {
			if result.Model == model.Model {
				suite.add(junitCaseOf(result))
			}
		}
		root.Suites = append(root.Suites, suite)
	}
	if err := report.Diagnostics.Err(); err != nil {
		suite := junitSuite{Name: "siyuan-copilot"}
		suite.add(junitCase{Class: suite.Name, Name: "verdict", Error: &junitProblem{err.Error(), report.Diagnostics.Report()}})
		root.Suites = append(root.Suites, suite)
	}
	text, _ := xml.MarshalIndent(root, "", "  ") // these types always encode
	return xml.Header + string(text) + "\n"
}

func (s *junitSuite) add(c junitCase) {
	s.Tests, s.Cases = s.Tests+1, append(s.Cases, c)
	if c.Error != nil {
		s.Errors++
	} else if c.Failure != nil {
		s.Failures++
	}
}

func junitCaseOf(result skilltest.Result) junitCase {
	c := junitCase{Class: result.Skill, Name: result.Case}
	var details []string
	var millis int64
	slot := &c.Failure
	for _, outcome := range result.Outcomes {
		if millis += outcome.Millis; outcome.Status != skilltest.Passed {
			details = append(details, outcome.Explain())
		}
		if outcome.Status == skilltest.Broken {
			slot = &c.Error
		}
	}
	if c.Seconds = float64(millis) / 1000; details != nil {
		*slot = &junitProblem{fmt.Sprintf("%d of %d attempts passed", result.Passed, result.Attempts), strings.Join(details, "\n")}
	}
	return c
}
